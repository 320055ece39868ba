"""Opening .blend and mesh files for a headless run."""

import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path

import bpy
from mathutils import Matrix

from ..core.errors import RoomError
from ..core.options import Mode
from ..core.room import Room
from .apply import apply_rooms
from .read import SceneRoom, find_floors, read_rooms

# By extension: the importer, and the axis that it takes to be up.
IMPORTERS = {
    **dict.fromkeys((".glb", ".gltf"), ("import_scene.gltf", "y")),
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), ("wm.usd_import", None)),
    ".fbx": ("import_scene.fbx", None),
    ".obj": ("wm.obj_import", "y"),
    ".ply": ("wm.ply_import", "z"),
    ".stl": ("wm.stl_import", "z"),
}


@contextmanager
def hushed() -> Iterator[None]:
    """Drops what Blender prints to standard output as it loads, saves and renders."""
    sys.stdout.flush()
    saved = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def run_operator(name: str, **arguments: object) -> None:
    """Runs a file operator quietly. Its failure is a RoomError."""
    group, operator = name.split(".")
    try:
        with hushed(), chdir(Path.cwd()):  # writing .usdz leaves Blender 4.2 in another folder
            status = getattr(getattr(bpy.ops, group), operator)(**arguments)
    except AttributeError:
        raise RoomError(f"this build of Blender has no {name}") from None
    except RuntimeError as error:
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        raise RoomError(f"Blender says: {lines[-1].removeprefix('Error: ') if lines else error}") from None
    if "FINISHED" not in status:
        raise RoomError(f"Blender's {name} gave up")


def empty_scene() -> bpy.types.Scene:
    """Unlike loading the factory settings, this leaves the preferences, and so this extension, as they are."""
    run_operator("wm.read_homefile", use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def open_rooms(path: Path, floors: Sequence[str] = (), up: str | None = None, unit: float = 1.0) -> list[SceneRoom]:
    """Opens a file without running its scripts, and reads the rooms on the named floors, or on all that it finds."""
    if path.suffix.lower() == ".blend":
        run_operator("wm.open_mainfile", filepath=str(path), use_scripts=False, load_ui=True)
    else:
        _import(path, up, unit)
    scene = bpy.context.scene
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    if missing := [name for name in floors if name not in scene.objects]:
        raise RoomError(f"the scene has no object called {missing[0]!r}")
    if not (found := [scene.objects[name] for name in floors] or find_floors(scene)):
        raise RoomError("no floor was found; name one with --floor, and for a mesh file check --up and --unit")
    return read_rooms(bpy.context, found)


def show_results(found: Sequence[SceneRoom], results: Sequence[Room], mode: Mode) -> None:
    """Applies the rooms that did not fail to the open scene."""
    with hushed():
        apply_rooms(bpy.context, [pair for pair in zip(found, results, strict=True) if not pair[1].error], mode)


def _import(path: Path, up: str | None, unit: float) -> None:
    scene = empty_scene()
    importer, assumed = IMPORTERS[path.suffix.lower()]
    run_operator(importer, filepath=str(path))
    turn = 0 if up is None or assumed in (None, up) else math.pi / 2 if up == "y" else -math.pi / 2
    if turn or unit != 1:
        bpy.context.view_layer.update()
        for obj in scene.objects:
            if obj.parent is None:
                obj.matrix_world = Matrix.Scale(unit, 4) @ Matrix.Rotation(turn, 4, "X") @ obj.matrix_world
    bpy.context.view_layer.update()
