"""What the panel and the overlay show of the scene. Drawing only asks for it; a timer reads it soon after."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import bpy
from bpy.app.handlers import persistent
from bpy.types import Context, Object

from ..core.advice import require
from ..core.batch import explain
from .target import target_floors

if TYPE_CHECKING:
    from .read import SceneRoom

DELAY = 0.1  # seconds without a change before the scene is read again
SLOW = 0.3  # a scene that takes longer is read again only for other floors, or on request


@dataclass(frozen=True)
class Snapshot:
    """It holds names only, since undo frees the objects."""

    floors: tuple[str, ...] = ()
    rooms: tuple["SceneRoom", ...] = ()
    problem: str | None = None
    slow: bool = False


_snapshot, _stale = Snapshot(), True


def read_target(context: Context, prompt: str = "") -> list["SceneRoom"]:
    """The rooms that a press would act on, read now."""
    context.view_layer.update()
    return read_floors(context, target_floors(context, prompt))


def read_floors(context: Context, floors: list[Object]) -> list["SceneRoom"]:
    if not floors:
        return []
    require("shapely")
    from .read import read_rooms

    return read_rooms(context, floors)


def snapshot() -> Snapshot:
    """For drawing: it may be a moment old."""
    if _stale and not bpy.app.timers.is_registered(_read):
        bpy.app.timers.register(_read, first_interval=DELAY)
    return _snapshot


def refresh(context: Context) -> Snapshot:
    global _snapshot, _stale
    start, prompt = time.process_time(), context.scene.furnisher.prompt
    try:
        rooms = read_target(context, prompt)
        floors = tuple(dict.fromkeys(room.floor for room in rooms))
        _snapshot = Snapshot(floors, tuple(rooms), slow=bool(_snapshot.rooms) and time.process_time() - start > SLOW)
    except Exception as error:
        _snapshot = Snapshot(problem=explain(error))
    _stale = False
    return _snapshot


def _read() -> None:
    global _stale
    context = bpy.context
    if context.mode.startswith(("OBJECT", "EDIT")) and not (_snapshot.slow and _has_same_floors(context)):
        refresh(context)
    _stale = False
    redraw()


def _has_same_floors(context: Context) -> bool:
    try:
        return tuple(obj.name for obj in target_floors(context, context.scene.furnisher.prompt)) == _snapshot.floors
    except Exception:
        return False


@persistent
def outdate(*_: object) -> None:
    """Puts off a reading that is due, so that none interrupts a drag."""
    global _stale
    _stale = True
    if bpy.app.timers.is_registered(_read):
        bpy.app.timers.unregister(_read)
        bpy.app.timers.register(_read, first_interval=DELAY)


@persistent
def forget(*_: object) -> None:
    """As `outdate`, in a slow scene too."""
    global _snapshot
    _snapshot = Snapshot(_snapshot.floors, _snapshot.rooms, _snapshot.problem)
    outdate()


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type in {"VIEW_3D", "PREFERENCES"}:
                area.tag_redraw()


_HANDLERS = {"depsgraph_update_post": outdate, "undo_post": forget, "redo_post": forget, "load_post": forget}


def watch() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unwatch() -> None:
    for event, handler in _HANDLERS.items():
        if handler in (handlers := getattr(bpy.app.handlers, event)):
            handlers.remove(handler)
    if bpy.app.timers.is_registered(_read):
        bpy.app.timers.unregister(_read)
