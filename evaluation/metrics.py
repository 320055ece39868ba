"""The papers' figures that need only boxes."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..core.encode import frame_of
from ..core.geometry import floor_polygon, footprint
from ..core.room import Piece, Room

TOLERANCE = 0.1  # metres that a box may cross a wall, as 3D-FRONT's floors are drawn slightly small


def mean(values: Sequence[float]) -> float:
    return float(np.mean(values)) if values else math.nan


def category_kl(layouts: Sequence[Room], reference: Sequence[Room]) -> float:
    """KL(reference || layouts) between the shares of the categories."""
    p, q = (Counter(piece.category for room in rooms for piece in room.objects) for rooms in (reference, layouts))
    shares = [(p[name] / p.total(), q[name] / max(q.total(), 1)) for name in p]
    return sum(a * math.log((a + 1e-6) / (b + 1e-6)) for a, b in shares)


def out_of_bounds(room: Room) -> list[bool]:
    floor = floor_polygon(room).buffer(0)
    return [footprint(piece, -TOLERANCE).difference(floor).area > 1e-5 for piece in room.objects]


def box_iou(a: Piece, b: Piece) -> float:
    height = max(min(a.top, b.top) - max(a.location[2], b.location[2]), 0)
    shared = height and height * footprint(a).intersection(footprint(b)).area
    return shared / (math.prod(a.size) + math.prod(b.size) - shared)


def mean_iou(room: Room) -> float:
    return mean([box_iou(a, b) for a, b in combinations(room.objects, 2)] or [0.0])


def diversity(room: Room, inside: Sequence[bool]) -> tuple[float, float]:
    """The standard deviations of the positions, along the room's own axes, and of the sizes of the pieces inside."""
    pieces = [piece for piece, kept in zip(room.objects, inside, strict=True) if kept]
    if not pieces:
        return 0.0, 0.0
    frame = frame_of(room)
    places = np.array([frame.inward(piece.location) for piece in pieces])
    return float(places.real.std() + places.imag.std()) / 2, float(np.std([p.size for p in pieces], axis=0).mean())


def box_figures(layouts: Sequence[Room], reference: Sequence[Room], *, floors: bool) -> dict[str, float]:
    outside = [out_of_bounds(room) if floors else [False] * len(room.objects) for room in layouts]
    spreads = [diversity(room, [not out for out in outs]) for room, outs in zip(layouts, outside, strict=True)]
    return {
        "KL x 0.01": 100 * category_kl(layouts, reference),
        "objects": mean([len(room.objects) for room in layouts]),
        "OOB %": 100 * mean([out for outs in outside for out in outs]) if floors else math.nan,
        "IoU %": 100 * mean([mean_iou(room) for room in layouts]),
        "position": mean([position for position, _ in spreads]),
        "size": mean([size for _, size in spreads]),
    }
