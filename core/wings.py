"""The wings and ends of a room that its furniture leaves bare, as zones to furnish in a second pass."""

import shapely
from shapely.geometry import LineString, Polygon

from .categories import BEDS, HANGING, SOFAS
from .geometry import floor_polygon, footprints
from .room import ROOM_TYPES, Room
from .zones import GUESTS, Zone, zone_of

WALKWAY, ENTRANCE = 0.7, 1.2  # metres that stay free round furniture, and round a door
NARROWEST, SMALLEST = 1.5, 3.0  # metres, and square metres
WALLED = 0.5  # the least share of a wing's outline that is wall: the open middle of a room is for walking
FOR_A_DESK, FOR_A_TABLE = 4.0, 8.5  # square metres
NOOK = frozenset({"armchair", "bookcase", "sideboard", "side_table", "floor_lamp", "plant"})
OFFICE = frozenset({"desk", "chair", "bookcase", "shelf", "floor_lamp", "plant"})
DINING = frozenset({"dining_table", "dining_chair", "sideboard", "display_cabinet", "plant"})


def bare_wings(room: Room) -> list[Zone]:
    """Largest first. Each is a dining area or a place to work if the room has none yet, and else a nook."""
    if room.room_type not in ROOM_TYPES:  # a desk may be out of place in a type that a user's model adds
        return []
    whole, had = floor_polygon(room), {piece.category for piece in room.objects}
    zones: list[Zone] = []
    lamps = footprints([piece for piece in room.objects if piece.category in HANGING])
    for part in sorted(_bare_parts(room, whole), key=lambda part: -round(part.area, 2)):
        if any(part.intersects(floor_polygon(zone.room)) for zone in zones):  # two may meet at a corner
            continue
        dines = room.room_type == "living_room" and whole.area >= GUESTS["living_room"][1]
        if dines and part.area >= FOR_A_TABLE and "dining_table" not in had:
            kind, menu = "dining_room", DINING
        elif room.room_type != "dining_room" and part.area >= FOR_A_DESK and "desk" not in had:
            kind, menu = "study", OFFICE
        else:
            kind, menu = "study", NOOK
        menu -= had & {"sideboard"}
        had |= menu
        unlit = part.area >= FOR_A_DESK and not shapely.dwithin(part, lamps, ENTRANCE).any()
        zones.append(zone_of(room, part, kind, WALKWAY)._replace(menu=menu | HANGING if unlit else menu))
    return zones


def _bare_parts(room: Room, whole: Polygon) -> list[Polygon]:
    standing = [piece for piece in room.objects if piece.category not in HANGING]
    doors = [LineString([o.start, o.end]) for o in room.openings or () if o.kind == "door"]
    seats = [piece for piece in standing if piece.category in SOFAS | BEDS][:1]
    screens = [piece for piece in standing if piece.category == "tv_stand"]
    used = [
        *footprints(standing, WALKWAY),
        *shapely.buffer(doors, ENTRANCE, cap_style="square"),
        *(shapely.MultiPoint(a.corners() + b.corners()).convex_hull for a in seats for b in screens),
    ]
    free = whole.difference(shapely.union_all(used))
    if free.area < SMALLEST:
        return []
    cores = shapely.get_parts(free.buffer(-NARROWEST / 2, join_style="mitre"))
    parts = shapely.get_parts(shapely.intersection(shapely.buffer(cores, NARROWEST / 2, join_style="mitre"), free))
    return [
        part
        for part in parts
        if part.area >= SMALLEST
        and part.boundary.intersection(whole.boundary.buffer(0.05)).length >= WALLED * part.length
    ]
