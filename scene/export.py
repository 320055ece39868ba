"""Saving the open scene as .blend, glTF or USD."""

import shutil
import tempfile
from pathlib import Path

import bpy
from mathutils import Euler

from ..core.geometry import floor_polygon
from ..core.room import Room
from ..core.viewpoints import choose_viewpoints
from .files import run_operator
from .lighting import add_light, set_sky
from .render import RESOLUTION, add_camera, set_up_cycles
from .stage import build_stage, new_collection


def export_scene(path: Path) -> None:
    """The format is the extension's."""
    suffix = path.suffix.lower()
    if suffix == ".blend":
        run_operator("wm.save_as_mainfile", filepath=str(path), copy=True, compress=True)
    elif suffix == ".glb":
        settings = {"export_extras": True, "export_cameras": True, "export_apply": True, "use_renderable": True}
        run_operator("export_scene.gltf", filepath=str(path), export_format="GLB", use_active_scene=True, **settings)
    elif suffix == ".usdz":  # the archive's scene takes the name of the file, which here may be a temporary one
        with tempfile.TemporaryDirectory() as folder:
            run_operator("wm.usd_export", filepath=f"{folder}/scene.usdz", convert_world_material=False)
            shutil.copyfile(f"{folder}/scene.usdz", path)
    else:
        run_operator("wm.usd_export", filepath=str(path), convert_world_material=False)


def export_room(room: Room, path: Path) -> None:
    """Builds a room with a shell and a camera, and saves it. A .blend file is also lit and set up to render."""
    stage = build_stage(room)
    scene = bpy.context.scene
    studio = new_collection(scene, "Camera and Light")
    (view,) = choose_viewpoints(stage.room, 1, RESOLUTION[0] / RESOLUTION[1])
    scene.camera = add_camera(view, stage.frame, studio)
    if path.suffix.lower() == ".blend":
        set_sky(scene)
        add_light(stage.room, stage.frame, studio)
        set_up_cycles(scene, RESOLUTION, samples=128)
        _frame_viewports(room)
    export_scene(path)


def _frame_viewports(room: Room) -> None:
    """The file opens on a view down into the room."""
    left, bottom, right, top = floor_polygon(room).bounds
    for space in (area.spaces.active for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"):
        space.region_3d.view_location = (left + right) / 2, (bottom + top) / 2, 0.5
        space.region_3d.view_rotation = Euler((0.55, 0, 0.35)).to_quaternion()
        space.region_3d.view_distance = 2 * max(right - left, top - bottom) + room.height
        space.shading.color_type = "TEXTURE"
