"""A furnished room as it stands in the open scene, and building one in an empty scene."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import bpy
from mathutils import Matrix

from ..core.outline import mend
from ..core.room import Piece, Point, Ring, Room
from . import props
from .files import empty_scene
from .place import place_room
from .read import SceneRoom, owner_of
from .shell import build_shell

FAR = 100.0  # metres from the origin; beyond a few times this, single precision shows in a render


@dataclass(frozen=True)
class Stage:
    room: Room  # near the origin
    frame: Matrix  # from the room's coordinates, in metres, to the scene's
    offset: Point = (0.0, 0.0)  # from the room's coordinates to the input's
    loose: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # as in SceneRoom

    @classmethod
    def of(cls, scene_room: SceneRoom, result: Room) -> "Stage":
        x, y, _ = scene_room.frame.translation
        frame = scene_room.frame @ Matrix.Scale(1 / scene_room.unit, 4)
        return cls(result, frame, (x * scene_room.unit, y * scene_room.unit), scene_room.loose)

    def in_world(self) -> Room:
        return shifted(self.room, self.offset)


def build_stage(room: Room, near_origin: bool = False) -> Stage:
    """Replaces the open scene with the room, its shell and its furniture."""
    x, y = room.floor[0] if near_origin and max(map(abs, room.floor[0])) > FAR else (0.0, 0.0)
    room = shifted(mend(room), (-x, -y))
    scene = empty_scene()
    floor = build_shell(room, new_collection(scene, "Room"))
    furniture = new_collection(scene, f"{floor.name} Furniture")
    furniture[props.OWNER] = owner = owner_of(floor)
    place_room(room, furniture, Matrix.Identity(4), owner=owner)
    floor.select_set(True)
    bpy.context.view_layer.objects.active = floor
    bpy.context.view_layer.update()
    return Stage(room, Matrix.Identity(4), (x, y))


def new_collection(scene: bpy.types.Scene, name: str) -> bpy.types.Collection:
    collection = bpy.data.collections.new(name)
    scene.collection.children.link(collection)
    return collection


def shifted(room: Room, by: Point) -> Room:
    def ring(points: Ring) -> Ring:
        return tuple((x + by[0], y + by[1]) for x, y in points)

    def pieces(given: tuple[Piece, ...]) -> tuple[Piece, ...]:
        return tuple(replace(p, location=(*ring((p.location[:2],))[0], p.location[2])) for p in given)

    openings = room.openings and tuple(
        replace(opening, start=ring((opening.start,))[0], end=ring((opening.end,))[0]) for opening in room.openings
    )
    outline = {"floor": ring(room.floor), "holes": tuple(map(ring, room.holes)), "openings": openings}
    return replace(room, objects=pieces(room.objects), decor=pieces(room.decor), **outline)  # type: ignore[arg-type]
