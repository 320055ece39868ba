"""A room as read from a scene, with what ties it to the scene's objects. It holds names only, so it survives undo."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import bpy
from bpy.types import Object
from mathutils import Matrix, Vector

from ...core.options import Mode
from ...core.room import Piece, Room
from .recognise import AXES, turn

FACES = "furnisher_faces"  # on a floor: its number of faces, then the indices of those that were selected


@dataclass(frozen=True)
class SceneRoom:
    room: Room  # each piece's `handle` is its root object's name
    floor: str
    owner: str
    frame: Matrix  # from the room to the world, rigid, in Blender units
    unit: float  # metres in a Blender unit
    generated: frozenset[str] = frozenset()  # the add-on's pieces that are still as placed
    strays: frozenset[str] = frozenset()  # such pieces, made for this floor, that no floor lies under any more
    fixed: frozenset[str] = frozenset()  # pieces that cannot be moved: linked, locked, constrained or animated
    loose: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # a piece's further, unparented, parts
    faces: tuple[int, ...] = ()  # the value for FACES; empty: all of the floor
    pins: frozenset[str] = frozenset()  # what the user pinned; their own decor is `pinned` in `room` without that
    styles: Mapping[str, str] = field(default_factory=dict)  # of the add-on's pieces

    def for_mode(self, mode: Mode) -> Room:
        """The room with everything pinned that the mode must leave where it is, in the style of what stays."""
        objects, decor = self.room.objects, self.room.decor
        held = set(self.fixed)
        if mode == "generate":
            held |= {str(piece.handle) for piece in objects} - self.generated
            staying = [item for item in decor if item.pinned]
        else:
            staying = [item for item in decor if item.handle in self.pins | self.fixed]
        held |= {str(objects[item.support].handle) for item in staying if item.support is not None}
        objects = tuple(replace(piece, pinned=True) if piece.handle in held else piece for piece in objects)
        kept = (str(piece.handle) for piece in objects if piece.pinned or mode != "generate")
        return replace(self.room, objects=objects, style=next(filter(None, map(self.styles.get, kept)), None))

    def piece_of(self, obj: Object) -> Piece | None:
        """The piece or decor that an object is, or is a part of."""
        pieces = {piece.handle: piece for piece in (*self.room.objects, *self.room.decor)}
        pieces |= {name: pieces[handle] for handle, names in self.loose.items() for name in names}
        while obj and obj.name not in pieces:
            obj = obj.parent
        return pieces[obj.name] if obj and obj.name != self.floor else None

    def remember(self) -> None:
        """Stores on the floor which of its faces were read, for when Edit Mode has been left."""
        floor = bpy.data.objects[self.floor]
        if self.faces and not floor.library:
            floor[FACES] = self.faces
        elif FACES in floor:
            del floor[FACES]


def front_axis(scene_room: SceneRoom, piece: Piece, turns: int = 0) -> str:
    """The object's own axis that points to the piece's front, or some quarter turns counter-clockwise of it."""
    front = scene_room.frame.to_3x3() @ Vector((*turn(piece, turns).front, 0))
    axes = Matrix.Rotation(1e-3, 3, "Z") @ bpy.data.objects[piece.handle].matrix_world.to_3x3().normalized()
    return max(AXES, key=lambda name: (axes @ Vector(AXES[name])).dot(front))
