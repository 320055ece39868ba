"""What to do when torch or another library cannot be loaded."""

import sys
from importlib import import_module
from types import ModuleType

from .errors import ModelError


def require(name: str) -> ModuleType:
    """Imports a library, or raises a ModelError with advice."""
    try:
        return import_module(name)
    except Exception as error:  # a native library that fails to load raises nearly anything
        raise ModelError(load_failure(error, name)) from error


def load_failure(error: BaseException, name: str = "torch") -> str:
    cause = str(error).strip().partition("\n")[0][:200]
    if "WinError 1114" in cause or "WinError 126" in cause:
        advice = (
            "Install Microsoft's Visual C++ Redistributable. With Blender 5.0 or older, use Furnisher's zip for "
            "Python 3.11, whose torch 2.8 suits Blender's own runtime, and disable add-ons that bring a newer torch"
        )
    elif isinstance(error, ModuleNotFoundError):
        python = ".".join(map(str, sys.version_info[:2]))
        advice = f"Install the Furnisher zip that is made for this system and Python {python}, then restart Blender"
    else:
        advice = f"Disable other add-ons that bring their own {name}, install Furnisher again, then restart Blender"
    return f"{name} could not be loaded ({cause}). {advice}"
