"""Which floors a press means: the selected ones, those that selected things stand on, or those of the last press."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import bpy
import numpy as np
from bpy.types import Context, Object

from ..core.errors import RoomError
from . import props
from .roles import named_category, named_kind, roles_of

if TYPE_CHECKING:
    from .read import SceneRoom

MAX_FLOORS = 256
NO_FLOOR = "Select a floor, or write a prompt to furnish round the 3D cursor"
_SURFACES = {"MESH", "CURVE", "SURFACE", "FONT"}
_BUILDING = {"wall", "ceiling", "floor"}
_STOREY = 2.55  # what starts this many metres above a floor may stand on the next one
_REACH = 0.5  # metres beyond a floor's box within which a door, or a piece that was dragged off, belongs to it


def unit_of(context: Context) -> float:
    """Metres in a Blender unit."""
    units = context.scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def selection(context: Context) -> list[Object]:
    """Works in timers too, where `context.selected_objects` does not."""
    objects = context.view_layer.objects
    editing = objects.active and objects.active.mode == "EDIT" and not objects.active.select_get()
    return [*objects.selected, *([objects.active] if editing else [])]


def select_only(context: Context, objects: Iterable[Object]) -> None:
    for obj in list(context.view_layer.objects.selected):
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
        context.view_layer.objects.active = obj


def last_floors(context: Context) -> list[Object]:
    return _named(context, context.scene.furnisher.last.floors.keys())


def target_floors(context: Context, prompt: str = "") -> list[Object]:
    """Empty where nothing is selected, and there was no press yet or a prompt is to go where the 3D cursor now is."""
    if not (selected := selection(context)):
        floors, cursor = last_floors(context), context.scene.cursor.location
        moved = tuple(cursor) != tuple(context.scene.furnisher.last.cursor)
        return [] if prompt.strip() and moved and not _floor_under(context, np.array([cursor] * 2), floors) else floors

    known = list(dict.fromkeys([*_furnished(context), *filter(_is_named_floor, selected)]))
    beside_floor = any(obj in known for obj in selected)
    unnamed = [obj for obj in selected if obj not in known and not _is_named_thing(context, obj)]
    if not known and any(_has_size_of_furniture(context, obj) for obj in unnamed):
        known = _search(context)
    surfaces = [obj for obj in selected if obj in known] + [
        obj for obj in unnamed if obj not in known and not _stands_on(context, obj, known, beside_floor)
    ]
    things = list(set(selected).difference(surfaces))
    surfaces = [obj for obj in surfaces if obj.type in _SURFACES or obj.is_instancer]
    floors = [obj for obj in surfaces if obj in known or not roles_of(obj) & {"wall", "ceiling"}]
    floors = floors or _floors_of(context, things, known) or surfaces
    if len(floors) > MAX_FLOORS:
        raise RoomError(f"{len(floors):,} objects are selected. Select the floors alone, {MAX_FLOORS} at most.")
    if not floors:
        what = "stands on no floor that was found" if things else "is no mesh"
        raise RoomError(f'"{next(iter(things or selected)).name}" {what}. Select the floor to furnish.')
    return sorted(floors, key=lambda obj: obj.name)


def pins_outside(context: Context, rooms: Sequence["SceneRoom"]) -> list[str]:
    """Pinned pieces that were made for these floors, or stand just off them, and are in no room."""
    floors, inside = _named(context, {room.floor for room in rooms}), {pin for room in rooms for pin in room.pins}
    others = [floor for floor in _furnished(context) if floor not in floors]
    pinned = (obj for obj in context.view_layer.objects if obj.get(props.PINNED) and obj.name not in inside)
    return [
        obj.name
        for obj in pinned
        if obj.visible_get()
        and not any(room.piece_of(obj) for room in rooms)
        and not _floor_under(context, world_box(obj), others)
        and (obj.get(props.OWNER) in {room.owner for room in rooms} or _floor_under(context, world_box(obj), floors, 3))
    ]


def world_box(obj: Object) -> np.ndarray:
    """The lowest and the highest corner."""
    matrix = np.array(obj.matrix_world)
    corners = np.array(obj.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]
    return np.array([corners.min(0), corners.max(0)])


def _named(context: Context, names: Iterable[object]) -> list[Object]:
    found = (bpy.data.objects.get(name) for name in names if isinstance(name, str))
    return [obj for obj in found if obj and obj.visible_get(view_layer=context.view_layer)]


def _furnished(context: Context) -> list[Object]:
    return [*last_floors(context), *_named(context, [one.get(props.OWNER) for one in bpy.data.collections])]


def _lineage(obj: Object | None) -> Iterator[Object]:
    while obj:
        yield obj
        obj = obj.parent


def _is_named_floor(obj: Object) -> bool:
    return props.ROOM_TYPE in obj or "floor" in roles_of(obj)


def _size(context: Context, obj: Object) -> np.ndarray:
    return np.ptp(world_box(obj), axis=0) * unit_of(context)


def _is_named_thing(context: Context, obj: Object) -> bool:
    """Whether its properties or its name make it something in a room. A wide "Kitchen" or "Entrance" is a floor."""
    if any(key in obj for key in (props.OWNER, props.CATEGORY, props.ROLE)) or any(map(named_category, _lineage(obj))):
        return True
    roles = roles_of(obj)
    return bool(roles) and not roles & _BUILDING and _size(context, obj)[:2].min() < 2


def _has_size_of_furniture(context: Context, obj: Object) -> bool:
    width, depth, height = _size(context, obj)
    return bool(0.35 < height < 2.3 and width * depth < 8 and max(width, depth) < 4)


def _stands_on(context: Context, obj: Object, floors: list[Object], beside_floor: bool) -> bool:
    """Whether it is something on one of the floors.

    A flat scrap or a wall is, if a floor is selected with it. Alone it was meant as a floor, and gets its message.
    """
    if obj.type not in _SURFACES and not obj.is_instancer and not obj.children:
        return False
    if not _floor_under(context, world_box(obj), floors):
        return False
    width, depth, height = _size(context, obj)
    small = width * depth < 3 and (beside_floor or (height > 0.01 and max(width, depth) < 2.5) or bool(obj.children))
    return bool(small or named_kind(obj) or _has_size_of_furniture(context, obj))


def _floor_under(context: Context, box: np.ndarray, floors: list[Object], reach: float = _REACH) -> Object | None:
    """The nearest below the box's middle. Where the boxes of two floors hold it, that with a face there wins."""
    middle, unit, ranked = box.mean(0), unit_of(context), []
    for floor in floors:
        low, high = world_box(floor)
        outside = float(np.maximum(low - middle, middle - high)[:2].clip(0).max()) * unit
        bottom, top = (box[:, 2] - low[2]) * unit
        if outside <= reach and top > -0.1 and bottom < _STOREY:
            ranked.append((top, outside, floor))
    storey = [row for row in ranked if row[0] < min(drop for drop, _, _ in ranked) + 1.5]
    if len(storey) > 1:
        storey = [row for row in storey if _has_face_under(row[2], middle)] or storey
    return min(storey, key=lambda row: row[1])[2] if storey else None


def _has_face_under(floor: Object, point: np.ndarray) -> bool:
    inverse = np.array(floor.matrix_world.inverted_safe())
    start = inverse @ (*point[:2], world_box(floor)[1, 2] + 1, 1)
    return floor.type == "MESH" and bool(floor.data.polygons) and floor.ray_cast(start[:3], -inverse[:3, 2])[0]


def _floors_of(context: Context, things: list[Object], known: list[Object]) -> list[Object]:
    floors = {_floor_under(context, world_box(obj), known) for obj in things} - {None}
    floors = floors or set(_named(context, {obj.get(props.OWNER) for obj in things if props.OWNER in obj}))
    if things and not floors:
        found = _search(context)
        floors = {_floor_under(context, world_box(obj), found) for obj in things} - {None}
    return list(floors)


def _search(context: Context) -> list[Object]:
    from .read import find_floors

    try:
        return find_floors(context.scene)
    except RoomError:
        return []
