"""Furnisher: furnishes rooms with a diffusion model. Importing it needs neither Blender nor torch."""

import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import complete, generate, rearrange

__all__ = ["complete", "generate", "rearrange", "register", "unregister"]

_registered = ExitStack()


def register() -> None:
    """Adds the operators, the panels and `blender --command furnisher`. A second call does no harm."""
    import bpy

    from . import operators, panels

    unregister()
    with ExitStack() as undo:
        for cls in (*operators.CLASSES, *panels.CLASSES):
            bpy.utils.register_class(cls)
            undo.callback(bpy.utils.unregister_class, cls)
        undo.callback(bpy.utils.unregister_cli_command, bpy.utils.register_cli_command("furnisher", _command))
        undo.callback(_free_models)
        _registered.push(undo.pop_all())


def unregister() -> None:
    _registered.close()


def _free_models() -> None:
    if engine := sys.modules.get(f"{__name__}.core.engine"):
        engine.forget_engines()


def _command(argv: list[str]) -> int:
    from .cli import main

    return main(argv)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)
