"""What kind of room a floor is, and how one larger than any that the model has seen divides into zones."""

import itertools
import math
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry import LineString, Polygon

from .categories import BEDS, SOFAS
from .encode import frame_of
from .geometry import floor_polygon
from .room import Room

LARGEST = {"living_room": 72.0, "living_dining": 80.0}  # square metres that are still one zone
LARGEST_OTHER, ZONE_AREA, SMALLEST, AISLE = 48.0, 32.0, 5.0, 0.9
# The first zone's type, then the others' in turn. A type that is not listed fills all its zones.
ZONE_TYPES = {
    "living_dining": ("living_room", "dining_room", "living_room", "study"),
    "living_room": ("living_room", "living_room", "study"),
    "bedroom": ("bedroom", "living_room", "study"),
    "kids_room": ("kids_room", "study", "living_room"),
    "study": ("study", "study", "living_room"),
}
GUESTS = {"living_room": ("dining_table", 24.0), "study": ("sofa", 13.0)}  # and the square metres that each needs


class Zone(NamedTuple):
    room: Room  # the zone's own outline, openings and type
    reach: Polygon  # with the aisles round it
    menu: frozenset[str] | None = None  # the only categories that it takes


def type_of_furniture(kinds: Collection[str]) -> str | None:
    sofa, table = bool(SOFAS.intersection(kinds)), "dining_table" in kinds
    guesses = {
        "kids_room": "bunk_bed" in kinds,
        "bedroom": bool((BEDS | {"nightstand"}).intersection(kinds)),
        "living_dining": sofa and table,
        "living_room": sofa,
        "dining_room": table,
        "study": "desk" in kinds,
    }
    return next((name for name, fits in guesses.items() if fits), None)


def type_of_floor(area: float) -> str:
    return "study" if area < 7.5 else "bedroom" if area < 20 else "living_room" if area < 27 else "living_dining"


def divide(room: Room, together: bool) -> list[Zone]:
    """The room's zones, the main one first. Pieces that were asked for `together` keep a larger room whole."""
    whole = floor_polygon(room)
    if whole.area <= (max(LARGEST.values()) if together else LARGEST.get(room.room_type or "", LARGEST_OTHER)):
        return [Zone(room, whole)]
    angle = np.angle(frame_of(room).turn)
    square = affinity.rotate(whole, -angle, (0, 0), use_radians=True)
    parts = [
        affinity.rotate(part, angle, (0, 0), use_radians=True)
        for part in _cut(square, math.ceil(whole.area / ZONE_AREA))
    ]
    if not parts:
        return [Zone(room, whole)]
    held = [
        type_of_furniture({p.category for p in room.objects if shapely.contains_xy(part, *p.location[:2])})
        for part in parts
    ]
    first, *rest = ZONE_TYPES.get(room.room_type or "", (room.room_type,) * 2)
    walls = whole.boundary.buffer(0.05)
    walled = [part.boundary.intersection(walls).length / part.length for part in parts]
    order = sorted(
        range(len(parts)), key=lambda k: (held[k] not in (first, room.room_type), bool(held[k]), -round(walled[k], 2))
    )
    zones = []
    for k, kind in zip(order, itertools.chain([first], itertools.cycle(rest)), strict=False):
        # A study is mostly shelves, so a zone with hardly a wall takes a table instead.
        kind = held[k] or ("dining_room" if kind == "study" != room.room_type and walled[k] < 0.2 else kind)
        zones.append(zone_of(room, parts[k], kind, AISLE))
    return zones


def zone_of(room: Room, part: Polygon, room_type: str | None, aisle: float) -> Zone:
    reach = part.buffer(aisle, join_style="mitre").intersection(floor_polygon(room))
    openings = room.openings and tuple(o for o in room.openings if reach.distance(LineString([o.start, o.end])) < 0.1)
    floor, *holes = (tuple(ring.coords[:-1]) for ring in (part.exterior, *part.interiors))
    return Zone(replace(room, floor=floor, holes=tuple(holes), openings=openings, room_type=room_type), reach)


def _cut(shape: shapely.Geometry, count: int) -> list[Polygon]:
    """Halves the longer side, at a corner of the outline where one is near, and leaves an aisle in the cut."""
    if count == 1 or shape.is_empty:
        return [part for part in shapely.get_parts(shape) if part.area > SMALLEST and not part.buffer(-0.9).is_empty]
    low, high = np.reshape(shape.bounds, (2, 2))
    axis, share = int((high - low).argmax()), count // 2 / count

    def slab(start: float, end: float) -> shapely.Geometry:
        a, b = low - 1, high + 1
        a[axis], b[axis] = start, end
        return shapely.box(*a, *b).intersection(shape)

    corners = np.unique(shapely.get_coordinates(shape.simplify(0.3))[:, axis].round(3))
    places = [(at, 0.1) for at in corners] + [(at, 0.0) for at in np.linspace(low[axis], high[axis], 25)]
    at = min(
        places, key=lambda p: abs(slab(low[axis] - 1, p[0]).area / shape.area - share) - p[1] / math.sqrt(count / 2)
    )[0]
    sides = slab(low[axis] - 1, at - AISLE / 2), slab(at + AISLE / 2, high[axis] + 1)
    return _cut(sides[0], count // 2) + _cut(sides[1], count - count // 2)
