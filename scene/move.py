"""Moves a scene's objects rigidly to where a result has them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ..core.room import Piece, Room
from . import props

if TYPE_CHECKING:
    from .read import SceneRoom

_PLACEMENT = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "matrix_parent_inverse")


def is_movable(obj: Object) -> bool:
    """Not where it is linked or locked, or a constraint, a driver or a keyframe would put it back."""
    if obj.library or (obj.override_library and obj.override_library.is_system_override):
        return False
    if any(obj.lock_location[:2]) or any(constraint.enabled for constraint in obj.constraints):
        return False
    return not (obj.animation_data and (obj.animation_data.action or obj.animation_data.drivers))


def move_pieces(scene_room: "SceneRoom", result: Room) -> Callable[[], None]:
    """Moves each piece with what stands on it. Returns what undoes that, which a failure midway does by itself."""
    targets = _targets(scene_room, result)
    untouched = [obj for obj in targets if obj.name in scene_room.generated]
    before = {(obj, key): np.array(getattr(obj, key)) for obj in targets for key in _PLACEMENT}

    def undo() -> None:
        for (obj, key), value in before.items():
            setattr(obj, key, Matrix(value.tolist()) if value.ndim == 2 else value)
        _settle(untouched)

    try:
        for obj in sorted(targets, key=lambda obj: len(_ancestors(obj))):
            if targets.keys() & _ancestors(obj):
                bpy.context.view_layer.update()
            if not np.allclose(obj.matrix_world, targets[obj], rtol=1e-6, atol=1e-5):
                _put(obj, targets[obj])
        _settle(untouched)
    except BaseException:
        undo()
        raise
    return undo


def _settle(untouched: list[Object]) -> None:
    bpy.context.view_layer.update()
    for obj in untouched:
        props.stamp(obj)


def _ancestors(obj: Object) -> list[Object]:
    return [obj.parent, *_ancestors(obj.parent)] if obj.parent else []


def _targets(scene_room: "SceneRoom", result: Room) -> dict[Object, Matrix]:
    """The new world matrix of each piece that moves, and the old one of each that its parent must not take along."""
    room = scene_room.room
    new = {piece.handle: piece for piece in (*result.decor, *result.objects)}
    motions = {piece.handle: _motion(scene_room, piece, new.get(piece.handle, piece)) for piece in room.objects}
    motions.pop(scene_room.floor, None)
    for item in room.decor:
        own = _motion(scene_room, item, new.get(item.handle, item))
        motions[item.handle] = own or (
            motions.get(room.objects[item.support].handle) if item.support is not None else None
        )

    targets, staying = {}, []
    for handle, motion in motions.items():
        for obj in (bpy.data.objects[name] for name in (handle, *scene_room.loose.get(str(handle), ()))):
            if motion and is_movable(obj):
                targets[obj] = motion @ obj.matrix_world
            elif is_movable(obj):
                staying.append(obj)
    return targets | {obj: obj.matrix_world.copy() for obj in staying if targets.keys() & _ancestors(obj)}


def _motion(scene_room: "SceneRoom", old: Piece, new: Piece) -> Matrix | None:
    """The motion in the world that takes one placement to the other, if they differ."""
    if np.allclose((*old.location, old.yaw), (*new.location, new.yaw), rtol=0, atol=1e-6):
        return None
    start, end = (scene_room.frame @ (Vector(piece.location) / scene_room.unit) for piece in (old, new))
    return Matrix.Translation(end) @ Matrix.Rotation(new.yaw - old.yaw, 4, "Z") @ Matrix.Translation(-start)


def _put(obj: Object, world: Matrix) -> None:
    """Changes location and rotation alone. Under a stretched parent those cannot, and its inverse takes the motion."""
    basis, scale = obj.matrix_basis.copy(), obj.scale.copy()
    parent = obj.matrix_world @ basis.inverted_safe() if obj.parent else Matrix.Identity(4)
    wanted = parent.inverted_safe() @ world if obj.parent else world
    change = (wanted @ basis.inverted_safe()).to_3x3()
    if not obj.parent or np.allclose(change @ change.transposed(), np.identity(3), atol=1e-4):
        obj.matrix_basis = wanted @ Matrix.Diagonal(scale).to_4x4().inverted_safe()
        obj.scale = scale
    else:
        obj.matrix_parent_inverse = obj.matrix_parent_inverse @ wanted @ basis.inverted_safe()
