"""What is free in a room. Plain arithmetic on a few boxes: shapely's calls would cost more than all of the decor."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ..categories import HANGING, KEEP_CLEAR
from ..room import Piece, Point, Ring, Room
from .kinds import KINDS

Rect = tuple[float, float, float, float]  # left, front, right, back


class Box:
    """A piece with what overlap tests need."""

    __slots__ = ("bottom", "cos", "depth", "piece", "radius", "sin", "top", "width", "x", "y")

    def __init__(self, piece: Piece) -> None:
        self.piece, (self.x, self.y, self.bottom) = piece, piece.location
        self.width, self.depth, self.top = piece.size[0] / 2, piece.size[1] / 2, self.bottom + piece.size[2]
        self.cos, self.sin, self.radius = math.cos(piece.yaw), math.sin(piece.yaw), math.hypot(self.width, self.depth)

    def local(self, x: float, y: float) -> Point:
        x, y = x - self.x, y - self.y
        return self.cos * x + self.sin * y, self.cos * y - self.sin * x

    def bounds_of(self, other: "Box") -> Rect:
        """Of the other's footprint, in this frame."""
        x, y = self.local(other.x, other.y)
        cos, sin = abs(self.cos * other.cos + self.sin * other.sin), abs(self.cos * other.sin - self.sin * other.cos)
        width, depth = cos * other.width + sin * other.depth, sin * other.width + cos * other.depth
        return x - width, y - depth, x + width, y + depth

    def gap(self, other: "Box") -> float:
        """Between footprints; negative where they overlap. Exact where they are square to each other."""
        gaps = []
        for a, b in ((self, other), (other, self)):
            left, front, right, back = a.bounds_of(b)
            x, y = max(left, -right) - a.width, max(front, -back) - a.depth
            gaps.append(math.hypot(x, y) if x > 0 and y > 0 else max(x, y))
        return max(gaps)

    def hits(self, others: Iterable["Box"], margin: float = 0.0) -> bool:
        low, high, reach = self.bottom + 0.003, self.top - 0.003, self.radius + margin
        for other in others:
            if other.top > low and other.bottom < high:
                near = math.hypot(other.x - self.x, other.y - self.y) < reach + other.radius
                if near and self.gap(other) < margin:
                    return True
        return False


class Wall(NamedTuple):
    line: Box  # of no depth, facing into the room
    ends: tuple[Point, Point]


def line_box(a: Point, b: Point, depth: float = 0.0, z: Point = (0.0, 0.0)) -> Box:
    """A box along a line, facing to its left."""
    middle = ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2, z[0])
    return Box(Piece("", middle, (math.dist(a, b), depth, z[1] - z[0]), math.atan2(a[1] - b[1], a[0] - b[0])))


def clipped(a: Point, b: Point, rect: Rect) -> Rect | None:
    """The bounds of the part of a segment that lies in a rectangle."""
    start, stop = 0.0, 1.0
    for axis in (0, 1):
        low, high, step = rect[axis] - a[axis], rect[axis + 2] - a[axis], b[axis] - a[axis]
        if abs(step) > 1e-9:
            first, last = (low / step, high / step) if step > 0 else (high / step, low / step)
            start, stop = max(start, first), min(stop, last)
        elif low >= 0 or high <= 0:
            return None
    if start >= stop:
        return None
    (x0, y0), (x1, y1) = ((a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])) for t in (start, stop))
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _edges(ring: Ring) -> Iterator[tuple[Point, Point]]:
    return zip(ring, ring[1:] + ring[:1], strict=True)


def _twice_area(ring: Ring) -> float:
    x, y = ring[0]
    return sum((a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x) for a, b in _edges(ring))


def _corners(ring: Ring) -> Ring:
    """Counter-clockwise, without the points that lie on a straight wall."""
    ring = tuple(a for a, b in _edges(ring if _twice_area(ring) > 0 else ring[::-1]) if a != b)
    headings = [math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in _edges(ring)]
    return tuple(p for i, p in enumerate(ring) if abs(math.remainder(headings[i] - headings[i - 1], math.tau)) > 1e-3)


class Space:
    """A room as decor is added to it."""

    def __init__(self, room: Room) -> None:
        self.room, self.corners = room, _corners(room.floor)
        self.walls = [Wall(line_box(a, b), (a, b)) for a, b in _edges(self.corners)]
        self.edges = [wall.ends for wall in self.walls] + [edge for hole in room.holes for edge in _edges(hole)]
        self.objects = [Box(piece) for piece in room.objects]
        self.decor = [Box(piece) for piece in room.decor]
        self.overhead = [box for box in self.objects if box.piece.category in HANGING or box.bottom > 0.3]
        self.solid = [box for box in self.objects if box.piece.category != KEEP_CLEAR]
        openings = room.openings or ()
        self.windows = [line_box(o.start, o.end, 0.2, (o.sill, o.top)) for o in openings if o.kind == "window"]
        self.doors = [line_box(o.start, o.end, 0.2, (0.0, o.top)) for o in openings if o.kind == "door"]
        self.area = abs(_twice_area(room.floor)) / 2

    @cached_property
    def swings(self) -> list[Box]:
        """The floor that doors need, on both sides of each."""
        from ..geometry import swing

        doors = (o for o in self.room.openings or () if o.kind == "door")
        return [line_box(o.start, o.end, 2 * swing(math.dist(o.start, o.end)), (0.0, o.top)) for o in doors]

    @cached_property
    def centre(self) -> Point:
        from ..geometry import floor_polygon

        return floor_polygon(self.room).centroid.coords[0]

    def add(self, piece: Piece) -> Piece:
        self.decor.append(Box(piece))
        return piece

    def those(self, *categories: str) -> list[int]:
        """Indices of furniture, in the order of the categories."""
        return [i for category in categories for i, piece in enumerate(self.room.objects) if piece.category == category]

    def contains(self, x: float, y: float) -> bool:
        crossings = (
            ax + (bx - ax) * (y - ay) / (by - ay) > x for (ax, ay), (bx, by) in self.edges if (ay > y) != (by > y)
        )
        return sum(crossings) % 2 == 1

    def is_inside(self, box: Box) -> bool:
        if box.top > self.room.height + 1e-6 or not self.contains(box.x, box.y):
            return False
        rect = (-box.width, -box.depth, box.width, box.depth)
        return not any(clipped(box.local(*a), box.local(*b), rect) for a, b in self.edges)

    def covers_opening(self, box: Box, reach: float = 0.0) -> bool:
        """Whether it stands before a door or window, up to `reach` farther into the room than 10 cm."""
        for opening in (*self.windows, *self.doors):
            if opening.top > box.bottom and opening.bottom < box.top:
                left, front, right, back = opening.bounds_of(box)
                if max(left, -right) < opening.width and max(front, -back) < opening.depth + reach:
                    return True
        return False

    def wall_behind(self, box: Box, within: float = 0.4) -> Wall | None:
        for wall in self.walls:
            if wall.line.cos * box.cos + wall.line.sin * box.sin > 0.98:
                x, y = wall.line.local(box.x, box.y)
                if abs(x) < wall.line.width and -0.2 < -y - box.depth < within:
                    return wall
        return None

    def free_spans(self, wall: Wall, low: float, high: float, margin: float, reach: float = 0.7) -> list[Point]:
        """Stretches of a wall, in its own frame, that nothing within `reach` of it hides between two heights."""
        line, taken = wall.line, []
        for group, slack, far in (
            (self.doors + self.windows, 0.1, 0.2),
            (self.solid, 0.0, reach),
            (self.decor, 0.0, reach),
        ):
            for box in group:
                if box.top + slack > low and box.bottom - slack < high:
                    if group is self.decor and _is_small(box.piece):
                        continue
                    left, front, right, back = line.bounds_of(box)
                    if back > -far and front < 0.2:
                        taken.append((left - margin, right + margin))
        spans, start, end = [], margin - line.width, line.width - margin
        for left, right in (*sorted(taken), (end, end)):
            if min(left, end) > start:
                spans.append((start, min(left, end)))
            start = max(start, right)
        return spans


def _is_small(piece: Piece) -> bool:
    """A vase or a lamp may stand before a picture."""
    kind = KINDS.get(piece.category)
    return piece.support is not None and (not kind or kind.place != "wall") and piece.size[0] < 0.5
