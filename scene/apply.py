"""The one all-or-nothing update of a scene: places new pieces, moves kept ones and removes replaced ones."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import bpy
from bpy.types import ID, Collection, Context, LayerCollection, Object

from ..core.errors import RoomError
from ..core.options import Mode
from ..core.room import Room
from . import props
from .move import move_pieces
from .place import place_room
from .read import SceneRoom
from .target import unit_of, world_box

_MADE = ("objects", "collections", "meshes", "lights", "materials", "images", "node_groups")


def apply_room(context: Context, scene_room: SceneRoom, result: Room, mode: Mode) -> list[Object]:
    """Makes the scene show `result` and returns the new objects. After a failure the scene is as it was."""
    return apply_rooms(context, [(scene_room, result)], mode)


def apply_rooms(context: Context, results: Sequence[tuple[SceneRoom, Room]], mode: Mode) -> list[Object]:
    """As `apply_room`, for all of the rooms or none."""
    replaced: set[str] = set()
    for scene_room, result in results:
        if result.error:
            raise RoomError(f"{scene_room.floor}: {result.error}")
        replaced |= {*scene_room.generated} - {piece.handle for piece in (*result.objects, *result.decor)}
        if mode == "generate":
            replaced.update(scene_room.strays)
    old = [bpy.data.objects[name] for name in replaced]
    placed: list[Object] = []
    with all_or_nothing() as undo:
        for scene_room, result in results if mode == "rearrange" else ():
            undo.callback(move_pieces(scene_room, result))
        for obj in old:  # their successors get the plain names
            undo.callback(setattr, obj, "name", obj.name)
            obj.name = "Replaced"
        for scene_room, result in results:
            if any(piece.handle is None for piece in (*result.objects, *result.decor)):
                collection = _collection_for(context, scene_room)
                placed += place_room(result, collection, scene_room.frame, owner=scene_room.owner, unit=scene_room.unit)
    remove_pieces(old)
    for scene_room, _ in results:
        scene_room.remember()
    context.view_layer.update()
    return placed


@contextmanager
def all_or_nothing() -> Iterator[ExitStack]:
    """If the block fails, removes the data that it made and calls what it put on the stack."""

    def blocks() -> set[ID]:
        return {block for kind in _MADE for block in getattr(bpy.data, kind)}

    before = blocks()
    with ExitStack() as undo:
        try:
            yield undo
        except BaseException:
            bpy.data.batch_remove(blocks() - before)
            raise
        undo.pop_all()


def remove_pieces(pieces: Iterable[Object]) -> None:
    """Removes pieces with their lights and the data that only they used. Other children stay where they are."""
    doomed = set(pieces)
    if not doomed:
        return
    doomed.update([obj for obj in bpy.data.objects if obj.parent in doomed and _is_bulb(obj)])
    for obj in [obj for obj in bpy.data.objects if obj.parent in doomed and obj not in doomed]:
        obj.parent, obj.matrix_world = None, obj.matrix_world.copy()
    data = {obj.data for obj in doomed if obj.data}
    materials = {slot.material for obj in doomed for slot in obj.material_slots if slot.material}
    trees = [material.node_tree for material in materials if material.node_tree]
    images = {node.image for tree in trees for node in tree.nodes if node.type == "TEX_IMAGE" and node.image}
    bpy.data.batch_remove(doomed)
    for blocks in (data, materials, images):
        if unused := [block for block in blocks if not block.users]:
            bpy.data.batch_remove(unused)


def _is_bulb(obj: Object) -> bool:
    """A light that the add-on put in a lamp. One that was moved or copied out of the lamp is the user's."""
    if obj.type != "LIGHT" or props.OWNER not in obj:
        return False
    low, high = world_box(obj.parent)
    # A ceiling lamp's light hangs 0.25 m below it.
    slack = (high - low).max() / 4 + 0.3 / unit_of(bpy.context)
    return bool(((low - slack < obj.matrix_world.translation) & (high + slack > obj.matrix_world.translation)).all())


def _collection_for(context: Context, scene_room: SceneRoom) -> Collection:
    """The floor's collection of furniture, or a new one where that is gone or switched off."""

    def shown(layer: LayerCollection) -> Iterator[Collection]:
        for child in layer.children:
            if child.is_visible:
                yield child.collection
                yield from shown(child)

    for collection in shown(context.view_layer.layer_collection):
        if collection.get(props.OWNER) == scene_room.owner and not collection.library:
            return collection
    collection = bpy.data.collections.new(f"{scene_room.floor} Furniture")
    collection[props.OWNER] = scene_room.owner
    context.scene.collection.children.link(collection)
    return collection
