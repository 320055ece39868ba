"""Times reading rooms from Blender scenes, in CPU time: `python benchmarks/reading.py`."""

import time
from collections.abc import Callable

import bpy
import numpy as np
from bpy.types import Object

from furnisher.core.options import Options
from furnisher.core.pipeline import furnish
from furnisher.core.room import Opening, Room
from furnisher.scene.apply import apply_room
from furnisher.scene.read import read_rooms
from furnisher.scene.shell import build_shell

OPENINGS = (Opening("door", (0.3, 0), (1.2, 0), 0, 2.1), Opening("window", (5, 1), (5, 2.6), 0.9, 2.2))
ROOM = Room(((0, 0), (5, 0), (5, 4), (0, 4)), openings=OPENINGS, room_type="bedroom")


def shell() -> Object:
    return build_shell(ROOM, bpy.context.scene.collection)


def furnished() -> Object:
    floor = shell()
    (scene_room,) = read_rooms(bpy.context, [floor])
    apply_room(bpy.context, scene_room, furnish([scene_room.room], Options(clip=False))[0], "generate")
    return floor


def dense(modifier: str | None = None) -> Object:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=708, y_subdivisions=708, size=6, rotation=(0, 0, 0.3))
    floor = bpy.context.object
    if modifier == "EDGE_SPLIT":
        floor.modifiers.new("Unmerge", modifier).split_angle = 0
    elif modifier:
        floor.modifiers.new("Thickness", modifier).thickness = 0.2
    return floor


def crowded(low: tuple[float, ...], high: tuple[float, ...], size: float) -> Object:
    floor = shell()
    bpy.ops.mesh.primitive_cube_add(size=size, location=(9, 9, 0))
    mesh = bpy.context.object.data
    for spot in np.random.default_rng(0).uniform(low, high, (10_000, 3)):
        obj = bpy.data.objects.new(f"Prop {spot[0]}", mesh)
        obj.location = spot
        bpy.context.scene.collection.objects.link(obj)
    return floor


SCENES: dict[str, Callable[[], Object]] = {
    "a room with walls, a door and a window": shell,
    "the same, holding an earlier result": furnished,
    "a floor of 500,000 faces": dense,
    "the same, unmerged": lambda: dense("EDGE_SPLIT"),
    "the same as a slab of 1,000,000": lambda: dense("SOLIDIFY"),
    "a room among 10,000 objects": lambda: crowded((-100, -100, 0), (100, 100, 0.5), 0.5),
    "a room that holds 10,000 objects": lambda: crowded((0, 0, 0), (5, 4, 2), 0.05),
}

if __name__ == "__main__":
    for name, build in SCENES.items():
        bpy.ops.wm.read_factory_settings(use_empty=True)
        floors, times = [build()], []
        bpy.context.view_layer.update()
        for _ in range(5):
            start = time.process_time()
            read_rooms(bpy.context, floors)
            times.append(time.process_time() - start)
        print(f"{name:42}{1000 * np.median(times):7.1f} ms")
