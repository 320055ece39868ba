"""What acts on the selected pieces: pin, re-roll and swap; and Clear."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, Object

from ..core.categories import CATEGORIES
from ..core.errors import LibraryError, RoomError
from ..core.options import Options
from ..core.room import Piece, Room
from ..scene import props, survey
from ..scene.target import last_floors, select_only, selection
from .furnish import furnish, leave_edit_mode, press_options, replaceable, without
from .job import Job, Plain, Steps, labelled
from .preferences import computer_options
from .results import counted
from .settings import MAX_SEED

if TYPE_CHECKING:
    from ..scene.read import SceneRoom

NO_PIECE = "Select some furniture in a room"


def pieces_among(objects: list[Object], scene_room: "SceneRoom") -> dict[Any, Piece]:
    return {piece.handle: piece for piece in map(scene_room.piece_of, objects) if piece}


def selected_pieces(context: Context) -> list[tuple["SceneRoom", dict[Any, Piece]]]:
    """Each room that has selected pieces, with those by handle."""
    found = [(room, pieces_among(selection(context), room)) for room in survey.read_target(context)]
    if not any(pieces for _, pieces in found):
        raise RoomError(f"{NO_PIECE}.")
    return [(room, pieces) for room, pieces in found if pieces]


def selected_roots(context: Context) -> list[Object]:
    """The objects that stand for what is selected: of a piece its root, and of anything else but a floor itself."""
    try:
        rooms = survey.read_target(context)
    except RoomError:
        rooms = []
    roots = []
    for obj in selection(context):
        piece = next(filter(None, (room.piece_of(obj) for room in rooms)), None)
        if piece or obj.name not in {room.floor for room in rooms}:
            roots.append(bpy.data.objects[piece.handle] if piece else obj)
    return list(dict.fromkeys(roots))


def editable(objects: list[Object]) -> list[Object]:
    if linked := next((obj for obj in objects if obj.library), None):
        raise RoomError(f'"{linked.name}" is linked from another file. Make it local, or give it a library override.')
    return objects


class OnPieces:
    @classmethod
    def why_not(cls, context: Context) -> str | None:
        if context.mode != "OBJECT":
            return "Leave Edit Mode first" if context.mode.startswith("EDIT") else "Switch to Object Mode first"
        selected = selection(context)
        if selected and getattr(context, "furnisher_panel", None):
            selected = [obj for obj in selected[:300] if obj.name not in survey.snapshot().floors]
        return None if selected else NO_PIECE


class Pin(OnPieces, Plain):
    bl_idname = "furnisher.pin"
    bl_label = "Pin"
    pinned: BoolProperty(name="Pinned", default=True, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        if properties.pinned:
            return "Hold the selected pieces where they are through every press"
        return "Let the selected pieces be moved or replaced again"

    def run(self, context: Context) -> None:
        if not (roots := editable(selected_roots(context))):
            raise RoomError(f"{NO_PIECE}.")
        for obj in roots:
            obj[props.PINNED] = self.pinned
        self.report({"INFO"}, f"{'Pinned' if self.pinned else 'Unpinned'} {counted(len(roots), 'piece')}")


class Reroll(OnPieces, Job):
    """Make the selected pieces anew while all else is held. Those that are yours only get a new place"""

    bl_idname = "furnisher.reroll"
    bl_label = "Re-roll"

    def steps(self, context: Context) -> Steps[None]:
        from ..scene.apply import apply_rooms

        settings = context.scene.furnisher
        seed = (settings.seed + 1000 * (settings.last.rolls + 1)) % MAX_SEED
        options = replace(press_options(context, settings, "complete"), room_type=None, prompt=None, seed=seed)
        results, moved = [], []
        for scene_room, pieces in selected_pieces(context):
            room = scene_room.for_mode("rearrange")
            free = {p.handle for p in room.objects if p.handle in pieces and p.category in CATEGORIES and not p.pinned}
            new = free & replaceable(scene_room)
            if own := free - new:
                room = yield from _with_others_held(
                    room, own, replace(options, mode="rearrange", wanted={}, gentle=False)
                )
                moved += [bpy.data.objects[handle] for handle in own]
            if new:
                counts = Counter(piece.category for piece in room.objects)
                wanted = {pieces[handle].category: counts[pieces[handle].category] for handle in sorted(new, key=str)}
                room = yield from _with_others_held(without(room, new), (), replace(options, wanted=wanted, fill=False))
                if short := counts - Counter(piece.category for piece in room.objects):
                    raise RoomError(f"No other place was found for the {next(iter(short)).replace('_', ' ')}.")
            if free:
                results.append((scene_room, room))
        if not results:
            raise RoomError("The selection is pinned, decor or an obstacle. Select furniture that is not pinned.")
        placed = apply_rooms(context, results, "rearrange")
        settings.last.rolls += 1
        select_only(context, [*moved, *_furniture(placed)])


def _with_others_held(room: Room, free: Collection[Hashable], options: Options) -> Steps[Room]:
    pins = {piece.handle for piece in room.objects if piece.pinned}
    held = tuple(replace(piece, pinned=piece.handle not in free) for piece in room.objects)
    (result,) = yield from furnish([replace(room, objects=held)], options)
    if result.error:
        raise RoomError(result.error)
    objects = tuple(replace(piece, pinned=piece.handle in pins) for piece in result.objects)
    # The rest of the room gets no more decor.
    new = {i for i, piece in enumerate(objects) if piece.handle is None}
    return replace(result, objects=objects, decor=tuple(d for d in result.decor if d.handle or d.support in new))


def _furniture(placed: list[Object]) -> list[Object]:
    return [obj for obj in placed if props.CATEGORY in obj and not obj.get(props.DECOR)]


class Swap(OnPieces, Job):
    """Give the selected pieces the next-best model, at the same place and size"""

    bl_idname = "furnisher.swap"
    bl_label = "Swap"

    def steps(self, context: Context) -> Steps[None]:
        from ..core.assets import open_libraries
        from ..scene.apply import apply_rooms

        options, results, theirs = computer_options(context), [], []
        yield from labelled("Indexing libraries", open_libraries(options))
        for scene_room, pieces in selected_pieces(context):
            room = scene_room.room
            ours = {handle for handle in pieces if props.SIZE in bpy.data.objects[handle]} - scene_room.fixed
            objects = [_next_model(p, options) if p.handle in ours else p for p in room.objects]
            swapped = {i: room.objects[i].handle for i, piece in enumerate(objects) if piece.handle is None}
            # What the add-on set on a piece is set on the new model's surface.
            decor = [
                replace(item, handle=None) if item.support in swapped and item.handle in scene_room.generated else item
                for item in room.decor
            ]
            theirs += [handle not in scene_room.generated for handle in swapped.values()]
            scene_room = replace(scene_room, generated=scene_room.generated.union(map(str, swapped.values())))
            if swapped:
                first = bpy.data.objects[next(iter(swapped.values()))]
                palette = {"style": first[props.STYLE], "seed": int(first[props.SEED])}
                results.append((scene_room, replace(room, objects=tuple(objects), decor=tuple(decor), **palette)))
        if not theirs:
            raise LibraryError(
                "There is no other model for the selection. Swap works on furniture that Furnisher placed; "
                "add libraries in its preferences for more models."
            )
        placed = _furniture(apply_rooms(context, results, "complete"))
        for obj, touched in zip(placed, theirs, strict=True):
            if touched:
                del obj[props.STAMP]
        select_only(context, placed)


def _next_model(piece: Piece, options: Options) -> Piece:
    """The libraries' models in their order, then the built-in ones, and round again."""
    from ..core.assets import next_best
    from ..furniture import variants

    obj = bpy.data.objects[piece.handle]
    built_in = variants(piece, obj[props.STYLE], int(obj[props.SEED]))
    assets = [*(other.asset for other in next_best(piece, options)), *built_in]
    current = piece.asset or built_in[0]
    following = assets[(assets.index(current) + 1) % len(assets) if current in assets else 0]
    return piece if following == current else replace(piece, asset=following, handle=None)


class Clear(Plain):
    """Remove what Furnisher placed on the floor. Pieces that you pinned, moved or edited stay"""

    bl_idname = "furnisher.clear"
    bl_label = "Clear"

    @classmethod
    def why_not(cls, context: Context) -> str | None:
        return None if selection(context) or last_floors(context) else "Select a furnished floor"

    def run(self, context: Context) -> None:
        from ..scene.apply import apply_rooms

        rooms = survey.read_target(context)
        results = [(room, without(room.room, replaceable(room))) for room in rooms]
        before = len(bpy.data.objects)
        leave_edit_mode(context)
        apply_rooms(context, results, "generate")
        last = context.scene.furnisher.last
        last.summary = ""
        last.lines.clear()
        self.report({"INFO"}, f"Removed {counted(before - len(bpy.data.objects), 'object')}")


CLASSES = (Pin, Reroll, Swap, Clear)
