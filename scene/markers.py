"""Boxes, never rendered, that say where a door, a window or a clear area is, or that an opening is none."""

import math

import bpy
from bpy.types import Object
from mathutils import Matrix, Vector
from mathutils.geometry import intersect_point_line

from ..core.room import Opening, Point
from ..core.roomfile import OPENING_HEIGHTS
from . import props
from .read import SceneRoom

# The usual width, and the bottom and top, in metres.
SIZES = {
    "door": (0.9, *OPENING_HEIGHTS["door"]),
    "window": (1.2, *OPENING_HEIGHTS["window"]),
    "keep_clear": (1.0, 0.0, 0.1),
}
_THICKNESS = 0.1


def is_marker(obj: Object) -> bool:
    return obj.type == "EMPTY" and props.ROLE in obj and props.OWNER in obj


def add_marker_near(rooms: list[SceneRoom], role: str, location: Vector, width: float | None = None) -> Object:
    """A door or window on the wall nearest to a point of the world, or a square of floor round it."""
    usual, sill, top = SIZES[role]
    width = width or usual
    spots = [(room, (room.frame.inverted() @ location * room.unit)) for room in rooms]
    walls = [
        (room, spot, Vector(a), Vector(b))
        for room, spot in spots
        for a, b in zip(room.room.floor, (*room.room.floor[1:], room.room.floor[0]), strict=True)
    ]

    def distance(wall: tuple[SceneRoom, Vector, Vector, Vector]) -> float:
        room, spot, a, b = wall
        near = a.lerp(b, min(max(intersect_point_line(spot.xy, a, b)[1], 0), 1))
        return (spot - near.to_3d() - Vector((0, 0, min(max(spot.z, 0), room.room.height)))).length

    room, spot, a, b = min(walls, key=distance)
    if role == "keep_clear":
        along, middle = (b - a).normalized() * width / 2, spot.xy
        return _box(room, role, tuple(middle - along), tuple(middle + along), width, sill, top)
    length = (b - a).length
    margin = min(width, length) / 2  # the short sides of a round wall do not narrow it
    place = min(max(intersect_point_line(spot.xy, a, b)[1] * length, margin), length - margin)
    start, end = (tuple(a.lerp(b, (place + side * width / 2) / length)) for side in (-1, 1))
    return _box(room, role, start, end, _THICKNESS, sill, top)


def add_marker_over(room: SceneRoom, role: str, opening: Opening) -> Object:
    sill, top = (opening.sill, opening.top) if role in {opening.kind, "ignore"} else SIZES[role][1:]
    return _box(room, role, opening.start, opening.end, _THICKNESS, sill, top)


def _box(room: SceneRoom, role: str, start: Point, end: Point, depth: float, bottom: float, top: float) -> Object:
    """A child of the floor, so that it moves with it."""
    floor, along = bpy.data.objects[room.floor], Vector(end) - Vector(start)
    marker = bpy.data.objects.new("No Opening" if role == "ignore" else role.replace("_", " ").title(), None)
    marker[props.ROLE], marker[props.OWNER] = role, room.owner
    marker.empty_display_type, marker.empty_display_size, marker.hide_render = "CUBE", 0.5, True
    marker.parent, marker.matrix_parent_inverse = floor, floor.matrix_world.inverted_safe()
    middle = Vector((*(Vector(start) + along / 2), (bottom + top) / 2)) / room.unit
    turn = Matrix.Rotation(math.atan2(along.y, along.x), 3, "Z")
    size = Vector((along.length, depth, top - bottom)) / room.unit
    marker.matrix_basis = room.frame @ Matrix.LocRotScale(middle, turn, size)
    local = (collection for collection in floor.users_collection if not collection.library)
    next(local, bpy.context.scene.collection).objects.link(marker)
    return marker
