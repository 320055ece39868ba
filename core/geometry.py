"""Exact plane geometry of rooms and pieces, on shapely."""

from shapely.geometry import LineString, Polygon

from .room import Opening, Piece, Room

DOOR_DEPTH = 0.9  # the most floor that a door's swing takes


def floor_polygon(room: Room) -> Polygon:
    return Polygon(room.floor, room.holes)


def footprint(piece: Piece, grow: float = 0.0) -> Polygon:
    return Polygon(piece.corners(grow))


def swing(width: float) -> float:
    """How far into the room a door of this width needs the floor. Wide ones slide or have two leaves."""
    return max(width, 0.7) if width <= DOOR_DEPTH else DOOR_DEPTH if width < 1.3 else 0.7


def door_zone(door: Opening, floor: Polygon) -> Polygon:
    """The floor that stays free for a door."""
    line = LineString([door.start, door.end])
    return line.buffer(swing(line.length), cap_style="flat").intersection(floor)
