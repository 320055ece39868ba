"""The last check of a candidate, on the true outline: can a person come in and get to everything?"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry import Polygon

from ..categories import BEDS, CATEGORIES, HANGING, KEEP_CLEAR, SEATS, SOFAS, STORAGE, TABLES, tagged
from ..encode import encode_layout, encode_site, frame_of
from ..geometry import floor_polygon, footprints
from ..room import Opening, Piece, Room
from .judge import judge

PERSON, ARM, DOORWAY, OPENING_DEPTH = 0.51, 0.44, 0.61, 0.45
SQUEEZE = 0.28  # metres to edge through to a seat
POCKET = 0.9  # square metres to stand in; a smaller corner may be shut off


class Access(NamedTuple):
    """Keys of the pieces at fault."""

    broken: set[int]  # off the floor, or blocking a door
    awkward: set[int]  # cutting the way to a door, a piece or a part of the floor, or keeping a cupboard shut


def _door_blockers(door: Opening, floor: Polygon, shapes: np.ndarray) -> list[int]:
    """Nothing, where a doorway's square of floor is free somewhere along the door; else what takes the best one."""
    start, way = np.array(door.start), np.subtract(door.end, door.start)
    width = np.hypot(*way)
    if not shapely.dwithin(shapes, shapely.LineString([door.start, door.end]), DOORWAY).any():
        return []
    starts = start + np.linspace(0, max(1 - DOORWAY / width, 0), 12)[:, None] * way
    lines = shapely.linestrings(np.stack([starts, starts + way * min(DOORWAY / width, 1)], 1))
    squares = shapely.intersection(shapely.buffer(lines, DOORWAY, cap_style="flat"), floor)
    hits = shapely.intersects(squares[:, None], shapes)
    return np.flatnonzero(hits[hits.sum(1).argmin()]).tolist()


def _sealed(parts: np.ndarray, walkway: Polygon, floor: Polygon, fixed: np.ndarray) -> list[Polygon]:
    """The large parts of the walkable floor that only movable pieces keep apart from the walkway."""
    pockets = [part for part in parts if part is not walkway and part.area > POCKET]
    if not pockets:
        return []
    before = shapely.get_parts(floor.difference(shapely.union_all(fixed)).buffer(-PERSON / 2, quad_segs=4))
    return [
        pocket for pocket in pockets if shapely.intersects(before[shapely.intersects(before, walkway)], pocket).any()
    ]


def _shut_in(seats: np.ndarray, walkway: Polygon, free: Polygon) -> list[Polygon]:
    """The seats that nobody gets to, even sideways."""
    seats = seats[~shapely.dwithin(walkway, seats, ARM)]
    if not len(seats):
        return []
    gaps = shapely.get_parts(free.buffer(-SQUEEZE / 2, quad_segs=2))
    return [*seats[~shapely.dwithin(gaps[shapely.intersects(gaps, walkway), None], seats, ARM).any(0)]]


def check_access(
    floor: Polygon, openings: Sequence[Opening], pieces: Mapping[int, Piece], fixed: Sequence[Piece] = ()
) -> Access:
    """Judges `pieces`. The `fixed` ones are in the way too, but are never blamed."""
    keys, everything = list(pieces), [*pieces.values(), *fixed]
    shapes = footprints(everything)
    inner = footprints(list(pieces.values()), -0.018)
    broken = {keys[i] for i in np.flatnonzero(~shapely.covers(floor, inner))}
    stands = np.array([p.location[2] < 1.5 and p.category not in {*HANGING, KEEP_CLEAR} for p in everything], bool)
    movable = np.flatnonzero(stands[: len(keys)])
    doors = [opening for opening in openings if opening.kind == "door" and opening.start != opening.end]
    for door in doors:
        broken |= {keys[movable[i]] for i in _door_blockers(door, floor, inner[movable])}
    if not len(movable):
        return Access(broken, set())

    free = floor.difference(shapely.union_all(shapes[stands]))
    lines = shapely.linestrings(np.array([[door.start, door.end] for door in doors]).reshape(-1, 2, 2))
    parts = shapely.get_parts(free.buffer(-PERSON / 2, quad_segs=4))
    walkway = max(parts, key=lambda part: (shapely.dwithin(part, lines, ARM).sum(), part.area), default=Polygon())
    reach = np.array([2 * ARM if p.category in TABLES else ARM for p in everything])
    visited = stands & [p.category in BEDS | SOFAS | STORAGE | TABLES for p in everything]
    unreached = [
        *lines[~shapely.dwithin(walkway, lines, ARM)],
        *shapes[visited & ~shapely.dwithin(walkway, shapes, reach)],
        *_shut_in(shapes[[i for i in movable if everything[i].category in SEATS]], walkway, free),
    ]
    # From the floor beside a place, the shortest way to the walkway leads through the narrows.
    cut_off = [
        max(parts[shapely.dwithin(parts, place, ARM)], key=shapely.area, default=place.centroid) for place in unreached
    ]
    cut_off += _sealed(parts, walkway, floor, shapes[len(keys) :][stands[len(keys) :]])
    for piece in everything:
        if piece.category in STORAGE and piece.location[2] < 1.5:
            x, y = piece.size[0] / 2, piece.size[1] / 2
            corners = (-x, -y), (x, -y), (x, -y - OPENING_DEPTH), (-x, -y - OPENING_DEPTH)
            ahead = Polygon([piece.to_world(*corner) for corner in corners])
            if ahead.intersection(free).area < 0.72 * ahead.area:
                cut_off.append(ahead.centroid)

    # The blame goes to the piece, least of all a main one, that lies most in the way from there to the walkway.
    awkward = set()
    lesser = np.array([0.5 * (everything[i].category in tagged("main", "matched", "sofa")) for i in movable])
    for place in cut_off:
        way = place if walkway.is_empty else shapely.shortest_line(place, walkway)
        awkward.add(keys[movable[(shapely.distance(way, shapes[movable]) + lesser).argmin()]])
    return Access(broken, awkward)


def is_valid(room: Room) -> bool:
    """No unpinned piece collides, leaves the floor or blocks a door."""
    frame = frame_of(room)
    pieces = [piece for piece in room.objects if piece.category in CATEGORIES]
    layout = encode_layout(pieces, frame, list(CATEGORIES))
    for slot, piece in enumerate(pieces):
        layout.known[0, slot] = piece.pinned
    site = encode_site(room, [piece for piece in room.objects if piece.category not in CATEGORIES], frame, ())
    loose = {slot: piece for slot, piece in enumerate(pieces) if not piece.pinned}
    return not (
        judge(layout, site).broken.any() or check_access(floor_polygon(room), room.openings or (), loose).broken
    )
