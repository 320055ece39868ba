"""All use of bpy beneath the interface: reading rooms, placing pieces, importing and rendering."""

import atexit
import sys


@atexit.register
def _let_bpy_shut_down() -> None:
    """The bpy module shuts Blender down when it is freed, and 4.2 crashes at exit if it never is.

    The callbacks of properties leak the globals of their modules, and `bpy` in those. Python clears the globals of
    modules that are still alive at the end, so all others are kept alive until then.
    """
    if "bpy" in sys.modules:
        vars(sys)["_furnisher_modules"] = [module for name, module in sys.modules.items() if name != "bpy"]
