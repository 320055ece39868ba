"""Rooms that the add-on builds itself: the example, and a floor for a prompt that had none."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix, Vector

from ..core.room import Opening, Room
from .apply import all_or_nothing, apply_room
from .markers import add_marker_over
from .read import SceneRoom, owner_of
from .shell import build_floor, build_shell
from .target import unit_of, world_box

EXAMPLE = Room(
    floor=((-2.6, -2.1), (2.6, -2.1), (2.6, 1.2), (1.7, 1.2), (1.7, 2.1), (-2.6, 2.1)),
    openings=(
        Opening("door", (1.4, -2.1), (2.3, -2.1), 0.0, 2.1),
        Opening("window", (-2.6, -0.8), (-2.6, 0.8), 0.9, 2.2),
    ),
)
_SPACE = np.array([(-3.0, -2.5, 0.02), (3.0, 2.5, 2.6)])  # what the example takes, in metres round its middle


def add_example(context: Context, name: str) -> Object:
    """Builds the example at the 3D cursor, or beside what is there, and returns its floor."""
    unit, place = unit_of(context), np.array(context.scene.cursor.location)
    boxes = [world_box(obj) for obj in context.view_layer.objects if obj.type == "MESH" and obj.visible_get()]
    for low, high in sorted(boxes, key=lambda box: box[0, 0]):
        space = place + _SPACE / unit
        if (low < space[1]).all() and (high > space[0] - (0, 0, 0.1 / unit)).all():
            place[0] += high[0] - space[0, 0] + 0.5 / unit
    with all_or_nothing():
        collection = _new_collection(context, name)
        floor = build_shell(EXAMPLE, collection)
        _carry(context, collection, Vector(place))
    return floor


def add_floorless(context: Context, result: Room) -> tuple[Object, list[Object]]:
    """Places a layout that was made round the origin, and its floor, at the 3D cursor."""
    with all_or_nothing():
        collection, cursor = _new_collection(context, "Room"), context.scene.cursor.location
        floor = build_floor(replace(result, room_type=None), collection)
        _carry(context, collection, cursor)
        room = SceneRoom(Room(), floor.name, owner_of(floor), Matrix.Translation(cursor), unit_of(context))
        for opening in result.openings or ():
            add_marker_over(room, opening.kind, opening)
        return floor, apply_room(context, room, result, "generate")


def _new_collection(context: Context, name: str) -> bpy.types.Collection:
    collection = bpy.data.collections.new(name)
    context.scene.collection.children.link(collection)
    return collection


def _carry(context: Context, collection: bpy.types.Collection, place: Vector) -> None:
    """From metres round the origin to the scene's units round a place."""
    for obj in collection.objects:
        obj.matrix_world = Matrix.Translation(place) @ Matrix.Scale(1 / unit_of(context), 4) @ obj.matrix_basis
    context.view_layer.update()
