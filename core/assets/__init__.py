"""Asset libraries: indexing them, and choosing their models for a room. Importing this is light."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .source import is_library_asset

if TYPE_CHECKING:
    from .choose import choose_assets, next_best
    from .library import Library, open_libraries, open_library

__all__ = ["Library", "choose_assets", "is_library_asset", "next_best", "open_libraries", "open_library"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(".choose" if name in ("choose_assets", "next_best") else ".library", __name__), name)
