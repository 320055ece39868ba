"""Generate, Complete and Rearrange, and stepping through their variations."""

import sys
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import bpy
from bpy.props import IntProperty
from bpy.types import Context, Event, Object

from ..core.errors import RoomError
from ..core.options import Mode, Options
from ..core.room import Room
from ..scene import props, survey
from ..scene.target import NO_FLOOR, last_floors, pins_outside, select_only, selection
from .job import Job, Steps, labelled
from .preferences import check_device, computer_options
from .results import record
from .settings import MAX_SEED, chosen, press_properties

if TYPE_CHECKING:
    from ..scene.read import SceneRoom

_SETTINGS = tuple(name for name in press_properties() if name != "room_type")  # which is each floor's own


def furnish(rooms: Sequence[Room], options: Options) -> Steps[list[Room]]:
    """The pipeline, with progress for all that may take long before it."""
    if "torch" not in sys.modules:
        yield "Loading the model", None
    check_device(options.device)
    from ..core.assets import open_libraries
    from ..core.pipeline import furnish_steps
    from ..core.text.clip import clip_folder

    yield from labelled("Indexing libraries", open_libraries(options))
    with_clip = clip_folder(options.cache) if options.clip is True else options.clip
    if options.prompt and with_clip and "open_clip" not in sys.modules:
        yield "Loading CLIP", None
    return (yield from labelled("Furnishing", furnish_steps(rooms, options)))


def without(room: Room, handles: Collection[Hashable]) -> Room:
    """The room less some pieces and what the add-on put on them."""
    kept = [i for i, piece in enumerate(room.objects) if piece.handle not in handles]
    decor = [
        replace(item, support=kept.index(item.support) if item.support in kept else None)
        for item in room.decor
        if item.handle not in handles and (item.pinned or item.support is None or item.support in kept)
    ]
    return replace(room, objects=tuple(room.objects[i] for i in kept), decor=tuple(decor))


def replaceable(scene_room: "SceneRoom") -> set[Hashable]:
    """The add-on's pieces that are untouched, unpinned, and carry nothing of the user's."""
    room = scene_room.for_mode("generate")
    return {piece.handle for piece in (*room.objects, *room.decor) if not piece.pinned} & scene_room.generated


def leave_edit_mode(context: Context) -> None:
    """An undo step of Edit Mode would hold the mesh alone."""
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


class Press(Job):
    """Settings that a call leaves out are the panel's."""

    __annotations__ = press_properties("SKIP_SAVE")
    bl_options = {"REGISTER", "UNDO"}
    mode = cast(Mode, "generate")

    @classmethod
    def why_not(cls, context: Context) -> str | None:
        # A script's call may bring a prompt, which cannot be seen from here, so only the panel's buttons grey out.
        settings = getattr(context, "furnisher_panel", None)
        if not settings or selection(context) or last_floors(context):
            return None
        if cls.mode == "rearrange":
            return "Select a floor with furniture on it"
        return None if settings.prompt.strip() else NO_FLOOR

    def invoke(self, context: Context, event: Event) -> set[str]:
        settings = context.scene.furnisher
        used = settings.last.mode and settings.last.seed == settings.seed
        if used and not settings.keep_seed and not self.properties.is_property_set("seed"):
            self.seed = (settings.seed + 1) % MAX_SEED
        return Job.invoke(self, context, event)

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        own = ("gentle",) if self.mode == "rearrange" else ("fill", "density", "style", "decor")
        for name in ("room_type", "prompt", *own, "seed"):
            self.layout.prop(self, name)

    def read(self, context: Context) -> list["SceneRoom"]:
        return survey.read_target(context, self.prompt)

    def given(self, context: Context, scene_room: "SceneRoom") -> Room:
        return scene_room.for_mode(self.mode)

    def steps(self, context: Context) -> Steps[None]:
        settings = context.scene.furnisher
        for name in _SETTINGS:
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(settings, name))
        options = press_options(context, self, self.mode)
        scene_rooms = self.read(context)
        if not scene_rooms and (self.mode == "rearrange" or not options.prompt):
            raise RoomError(f"Nothing is selected. {'Select the floor' if self.mode == 'rearrange' else NO_FLOOR}.")
        rooms = [self.given(context, scene_room) for scene_room in scene_rooms] or [Room()]
        rooms = [replace(room, room_type=room.room_type or chosen(settings.room_type)) for room in rooms]
        results = yield from furnish(rooms, options)

        outside = [f'"{name}" is pinned but lies outside the floor' for name in pins_outside(context, scene_rooms)]
        floors, placed = self._apply(context, scene_rooms, results)
        settings.seed = self.seed
        if self.options.is_repeat:
            self._adopt(settings, floors)
        results[0] = replace(results[0], notes=(*results[0].notes, *outside))
        record(self, context, self.mode, floors, results, placed)

    def _adopt(self, settings: Any, floors: list[str]) -> None:
        """What was set in Adjust Last Operation holds for the next press too."""
        for name in _SETTINGS:
            setattr(settings, name, getattr(self, name))
        for floor in (bpy.data.objects[name] for name in floors):
            if chosen(self.room_type) and not floor.library:
                floor[props.ROOM_TYPE] = chosen(self.room_type)

    def _apply(self, context: Context, rooms: list["SceneRoom"], results: list[Room]) -> tuple[list[str], list[Object]]:
        """Where walls part a floor, its rooms that fail, such as a passage, are left as they are."""
        from ..scene.apply import apply_rooms
        from ..scene.example import add_floorless

        if not rooms:
            if results[0].error:
                raise RoomError(results[0].error)
            floor, placed = add_floorless(context, results[0])
            select_only(context, [floor])
            return [floor.name], placed
        pairs = list(zip(rooms, results, strict=True))
        done = {room.floor for room, result in pairs if not result.error}
        for room, result in pairs:
            if room.floor not in done and not (done and self.mode == "rearrange"):
                raise RoomError(f"{result.id}: {result.error}")
        leave_edit_mode(context)
        return sorted(done), apply_rooms(context, [pair for pair in pairs if not pair[1].error], self.mode)


def press_options(context: Context, source: Any, mode: Mode) -> Options:
    """`source` has the press properties: an operator, or the scene's settings."""
    wanted: dict[str, int] = {}
    for row in context.scene.furnisher.wanted if mode != "rearrange" else ():
        wanted[row.category.lower()] = wanted.get(row.category.lower(), 0) + row.count
    prompt = source.prompt.strip() or None
    return replace(
        computer_options(context),
        mode=mode,
        room_type=chosen(source.room_type),
        prompt=prompt,
        seed=source.seed,
        density=source.density,
        wanted=wanted,
        fill=source.fill or not (prompt or wanted),
        gentle=source.gentle,
        decor=source.decor,
        style=chosen(source.style),
    )


class Generate(Press):
    """Furnish the floor anew. Your own furniture, and pieces that you pinned, moved or edited, stay"""

    bl_idname = "furnisher.generate"
    bl_label = "Generate"


class Complete(Press):
    """Keep all that is in the room, and add what it lacks"""

    bl_idname = "furnisher.complete"
    bl_label = "Complete"
    mode = "complete"


class Rearrange(Press):
    """Find new places for the room's furniture, your own included. Pinned pieces stay"""

    bl_idname = "furnisher.rearrange"
    bl_label = "Rearrange"
    mode = "rearrange"


class Variation(Press):
    bl_idname = "furnisher.variation"
    bl_label = "Variation"
    step: IntProperty(name="Step", default=1, options={"SKIP_SAVE", "HIDDEN"})

    @property
    def mode(self) -> Mode:  # type: ignore[override]
        return bpy.context.scene.furnisher.last.mode

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return f"Repeat the last press with the {'next' if properties.step > 0 else 'previous'} seed"

    @classmethod
    def why_not(cls, context: Context) -> str | None:
        return None if last_floors(context) else "Press Generate, Complete or Rearrange first"

    def invoke(self, context: Context, event: Event) -> set[str]:
        return Job.invoke(self, context, event)

    def read(self, context: Context) -> list["SceneRoom"]:
        return survey.read_floors(context, last_floors(context))

    def given(self, context: Context, scene_room: "SceneRoom") -> Room:
        """Another Complete takes the place of the last one's pieces."""
        added = context.scene.furnisher.last.added.keys() if self.mode == "complete" else ()
        return without(scene_room.for_mode(self.mode), replaceable(scene_room).intersection(added))

    def steps(self, context: Context) -> Steps[None]:
        last = context.scene.furnisher.last
        if not self.properties.is_property_set("seed"):
            self.seed = (last.seed + self.step) % MAX_SEED
        yield from Press.steps(self, context)


CLASSES = (Generate, Complete, Rearrange, Variation)
