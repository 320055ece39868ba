"""From rooms to tensors and back, through a frame in which the room is centred and square to the axes."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
import torch
from shapely.geometry import Polygon
from shapely.geometry.polygon import orient

from .brief import ROOM_RELATIONS
from .categories import KEEP_CLEAR
from .geometry import floor_polygon
from .room import Piece, Room
from .tensors import DOOR, OBSTACLE, OPEN, PAIR_WISHES, WALL, WINDOW, Layout, Site

MAX_WALLS = 48  # a finer outline is simplified for the network; results are checked against the true one
COLUMN_AREA = 1.0  # a smaller hole is an obstacle, with no walls to stand against
FREE_EXTENT = 2.5  # stands in for the half extent of a room with no floor


@dataclass(frozen=True)
class Frame:
    """Points are complex numbers here, and `turn` is a unit one."""

    origin: complex = 0j
    turn: complex = 1 + 0j

    def inward(self, point: Sequence[float]) -> complex:
        return (complex(point[0], point[1]) - self.origin) / self.turn

    def outward(self, point: Sequence[float]) -> complex:
        return complex(point[0], point[1]) * self.turn + self.origin


def _points(ring: Sequence[Sequence[float]]) -> np.ndarray:
    return np.asarray(ring, float) @ np.array([1, 1j])


def frame_of(room: Room) -> Frame:
    if not room.floor:
        return Frame()
    points = _points(room.floor)
    edges = np.roll(points, -1) - points
    angles, lengths = np.angle(edges), np.abs(edges)
    longest = np.argsort(-lengths, kind="stable")[:MAX_WALLS]
    support = (np.cos(4 * (angles[longest, None] - angles)) > 0.999) @ lengths + 1e-3 * lengths[longest]
    turn = cmath.rect(1, (angles[longest[support.argmax()]] + math.pi / 4) % (math.pi / 2) - math.pi / 4)
    x, y = (points / turn).real, (points / turn).imag
    return Frame(complex(x.min() + x.max(), y.min() + y.max()) / 2 * turn, turn)


def _padded(count: int, step: int) -> int:
    """Sizes come in steps that depend on the room alone, so its result never depends on its batch."""
    return max(-(-count // step), 1) * step


def encode_site(
    room: Room, obstacles: Sequence[Piece], frame: Frame, room_types: Sequence[str], whole: Polygon | None = None
) -> Site:
    """A batch of one. Where the room is a zone of a `whole` floor, its edges inside that floor are open."""
    rows: list[tuple[int, complex, complex, float, float, float, float]] = []
    extent, centroid, area = (FREE_EXTENT, FREE_EXTENT), 0j, 0.0

    def add_line(kind: int, start: complex, end: complex, front: complex, bottom: float, top: float) -> None:
        rows.append((kind, (start + end) / 2, front, abs(end - start) / 2, 0.0, bottom, top))

    if room.floor:
        floor = floor_polygon(room)
        area, centroid = floor.area, frame.inward(floor.centroid.coords[0])
        large = [hole for hole in room.holes if Polygon(hole).area >= COLUMN_AREA]
        outline = _simplified(Polygon(room.floor, large))
        rings = [outline.exterior, *outline.interiors]
        if whole:  # an edge that runs on past the end of a wall is open from there
            rings = shapely.remove_repeated_points(shapely.snap(rings, _simplified(whole), 0.02))
        for ring in rings:
            points = shapely.get_coordinates(ring)
            middles = (points[1:] + points[:-1]) / 2
            is_open = (
                shapely.distance(whole.boundary, shapely.points(middles)) > 0.1 if whole else [False] * len(middles)
            )
            corners = [frame.inward(point) for point in points.tolist()]
            for start, end, opened in zip(corners, corners[1:], is_open, strict=False):
                add_line(OPEN if opened else WALL, start, end, 1j * (end - start) / abs(end - start), -1, 99)
        walls = list(rows)
        corners = [frame.inward(point) for point in room.floor]
        extent = max(p.real for p in corners), max(p.imag for p in corners)
        for opening in room.openings or ():
            start, end = frame.inward(opening.start), frame.inward(opening.end)
            if abs(end - start) > 0.05:
                wall = min(walls, key=lambda w: _distance((start + end) / 2, w[1], w[2], w[3]))
                front = 1j * (end - start) / abs(end - start)
                front *= math.copysign(1, (front / wall[2]).real)
                add_line(DOOR if opening.kind == "door" else WINDOW, start, end, front, opening.sill, opening.top)
        for hole in room.holes:
            if hole not in large:
                a, b, c = map(frame.inward, Polygon(hole).minimum_rotated_rectangle.exterior.coords[:3])
                rows.append((OBSTACLE, (a + c) / 2, (c - b) / abs(c - b), abs(b - a) / 2, abs(c - b) / 2, -1, 99))
    for piece in obstacles:
        span = (0.0, max(piece.top, 1.8)) if piece.category == KEEP_CLEAR else (piece.location[2], piece.top)
        front = complex(*piece.front) / frame.turn
        rows.append((OBSTACLE, frame.inward(piece.location), front, piece.size[0] / 2, piece.size[1] / 2, *span))

    table = np.zeros((1, _padded(len(rows), 8), 9), np.float32)
    table[..., 3] = 1
    for i, (kind, centre, front, *rest) in enumerate(rows):
        table[0, i] = kind, centre.real, centre.imag, front.real, front.imag, *rest
    room_type = room_types.index(room.room_type) + 1 if room.room_type in room_types else 0
    fields = (
        *(table[..., 0].astype(np.int64), *np.split(table[..., 1:], 4, -1)),
        *(np.array([room_type], np.int64), np.array([room.openings is not None])),
        *(np.array([v], np.float32) for v in (extent, (centroid.real, centroid.imag), area, room.height)),
    )
    return Site(*map(torch.from_numpy, fields))


def _simplified(outline: Polygon) -> Polygon:
    """Counter-clockwise, with at most MAX_WALLS walls, and curves as chords that a piece can stand against."""
    outline = outline.simplify(0.004)
    edges = np.diff(_points(outline.exterior.coords))
    curved = (np.abs(np.angle(edges / np.roll(edges, 1))) < 0.3).sum() > 10
    tolerance = 0.08 if curved else 0.01
    while (curved or shapely.get_num_coordinates(outline) > MAX_WALLS) and tolerance < 0.3:
        outline, tolerance, curved = outline.simplify(tolerance), tolerance * 1.5, False
    return orient(outline)


def _distance(point: complex, centre: complex, front: complex, half: float) -> float:
    offset = (point - centre) / front
    return math.hypot(offset.real, max(abs(offset.imag) - half, 0))


def encode_layout(pieces: Sequence[Piece], frame: Frame, categories: Sequence[str], spare: int = 0) -> Layout:
    """A batch of one, with nothing known or wished, and `spare` more slots whose category is masked."""
    slots = _padded(len(pieces) + spare, 4)
    table = np.tile(np.array([0, 0, 0, 0.5, 0.5, 0.5, 0, -1, 0], np.float32), (1, slots, 1))
    for i, piece in enumerate(pieces):
        position, front = frame.inward(piece.location), complex(*piece.front) / frame.turn
        category = categories.index(piece.category) + 1
        table[0, i] = category, position.real, position.imag, *piece.size, front.real, front.imag, piece.location[2]
    fields = (
        np.arange(slots)[None] < len(pieces) + spare,
        *(table[..., 0].astype(np.int64), table[..., 1:3], table[..., 3:6], table[..., 6:8], table[..., 8]),
        np.zeros((1, slots, 8), bool),
        np.zeros((1, slots, slots, len(PAIR_WISHES)), bool),
        np.zeros((1, slots, len(ROOM_RELATIONS)), bool),
    )
    return Layout(*map(torch.from_numpy, fields))


def decode_layout(
    layout: Layout, frame: Frame, categories: Sequence[str], given: Sequence[Piece] = ()
) -> dict[int, Piece]:
    """The pieces of a batch of one, by slot. The first slots are `given`, whose known attributes come back exactly."""
    pieces = {}
    rows = zip(*(field[0].tolist() for field in layout[:7]), strict=True)
    for i, (present, category, position, size, front, base, known) in enumerate(rows):
        if present:
            point, facing = frame.outward(position), complex(*front) * frame.turn
            location = round(point.real, 4), round(point.imag, 4), round(base, 4)
            yaw = math.radians(round(math.degrees(math.atan2(facing.real, -facing.imag)), 3)) + 0.0
            name, (w, d, h) = categories[category - 1], (round(s, 4) for s in size)
            if i >= len(given):
                pieces[i] = Piece(name, location, (w, d, h), yaw)
            elif known[1]:
                pieces[i] = given[i]
            else:
                w, d, h = (old if k else new for old, new, k in zip(given[i].size, (w, d, h), known[3:6], strict=True))
                pieces[i] = replace(given[i], category=name, location=location, size=(w, d, h), yaw=yaw)
    return pieces
