"""Exact plane geometry of rooms and pieces, on shapely."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from shapely.geometry import LineString, Polygon

from .room import Opening, Piece, Room


def floor_polygon(room: Room) -> Polygon:
    return Polygon(np.array(room.floor), [np.array(hole) for hole in room.holes])  # arrays take a faster way in


def footprint(piece: Piece, grow: float = 0.0) -> Polygon:
    return Polygon(piece.corners(grow))


def footprints(pieces: Sequence[Piece], grow: float = 0.0) -> np.ndarray:
    return shapely.polygons(np.array([piece.corners(grow) for piece in pieces]).reshape(-1, 4, 2))


def swing(width: Any) -> Any:
    """How far into the room a door needs the floor, for a float or a tensor: its width, within 0.7 to 0.9 m.

    From 1.3 m on a door slides or has two leaves, and needs the least.
    """
    return 0.7 + (width < 1.3) * (abs(width - 0.7) - abs(width - 0.9) + 0.2) / 2


def door_zone(door: Opening, floor: Polygon) -> Polygon:
    """The floor that stays free for a door."""
    line = LineString([door.start, door.end])
    return line.buffer(swing(line.length), cap_style="flat").intersection(floor)
