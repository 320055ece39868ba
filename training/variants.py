"""Changes that keep a designer's room right, or nearly so. Repair and judging then finish or reject each result."""

import cmath
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import shapely
from shapely.geometry import LineString, Polygon
from shapely.geometry.polygon import orient

from ..core.categories import BEDS, CATEGORIES, ESSENTIALS, HANGING, SEATS, TABLES, tagged
from ..core.encode import frame_of
from ..core.geometry import floor_polygon, footprint
from ..core.refine.comfort import BEFORE_WINDOW
from ..core.room import Opening, Piece, Point, Ring, Room

OBSTACLE = "obstacle"
DESK_SEATS = {"desk": "chair", "dressing_table": "stool"}
# For a type of room: how many of its variants get a wing, and the wings' types, each with the piece that the room may
# not have yet and the type of the whole.
WINGS: dict[str | None, tuple[float, list[tuple[str, str, str]]]] = {
    "bedroom": (0.08, [("study", "desk", "bedroom")]),
    "kids_room": (0.1, [("study", "desk", "kids_room")]),
    "living_room": (0.6, [("dining_room", "dining_table", "living_dining")] * 3 + [("study", "desk", "living_room")]),
}


def warp(room: Room, move: Callable[[complex], complex], turn: Callable[[complex], complex]) -> Room:
    """Maps every point, and every piece's front. Pieces keep their sizes."""

    def point(p: Sequence[float]) -> Point:
        z = move(complex(p[0], p[1]))
        return z.real, z.imag

    def piece(p: Piece) -> Piece:
        yaw = cmath.phase(1j * turn(complex(*p.front)))
        return replace(p, location=(*point(p.location), p.location[2]), yaw=yaw)

    return replace(
        room,
        floor=tuple(map(point, room.floor)),
        holes=tuple(tuple(map(point, hole)) for hole in room.holes),
        openings=room.openings and tuple(replace(o, start=point(o.start), end=point(o.end)) for o in room.openings),
        objects=tuple(map(piece, room.objects)),
    )


def stretch(room: Room, x: float, y: float) -> Room:
    """Moves the walls, and the pieces in proportion; a negative factor mirrors."""
    sx, sy = math.copysign(1, x), math.copysign(1, y)
    return warp(room, lambda z: complex(z.real * x, z.imag * y), lambda z: complex(z.real * sx, z.imag * sy))


def quarter_turn(room: Room) -> Room:
    return warp(room, lambda z: 1j * z, lambda z: 1j * z)


def tidy(room: Room) -> Room | None:
    """The room centred and square, less doubles, with slips of labelling mended and a seat at each desk; or None."""
    frame = frame_of(room)
    room = warp(room, lambda z: (z - frame.origin) / frame.turn, lambda z: z / frame.turn)
    kinds = {piece.category for piece in room.objects}
    kept: list[Piece] = []
    for piece in room.objects:
        shape = footprint(piece)
        doubles = (p for p in kept if p.category == piece.category)
        if any(shape.intersection(footprint(p)).area > 0.5 * min(shape.area, footprint(p).area) for p in doubles):
            continue
        if piece.category == "nightstand" and not kinds & BEDS:
            piece = replace(piece, category="side_table")
        if piece.category == "dining_chair" and not kinds & TABLES:
            piece = replace(piece, category="chair")
        kept.append(piece)
    seats = [footprint(piece) for piece in kept if piece.category in SEATS]
    for piece in [p for p in kept if p.category in DESK_SEATS and not shapely.dwithin(footprint(p), seats, 0.4).any()]:
        seat = DESK_SEATS[piece.category]
        location = (*piece.to_world(0, -piece.size[1] / 2 - 0.15), 0.0)
        kept.append(Piece(seat, location, CATEGORIES[seat].usual, piece.yaw + math.pi))
    room = replace(room, objects=tuple(kept))
    return room if is_whole(room) and floor_polygon(room).is_valid else None


def is_whole(room: Room) -> bool:
    kinds = [piece.category for piece in room.objects]
    seated = "dining_table" not in kinds or sum(kind in SEATS - {"armchair", "stool"} for kind in kinds) > 1
    return (
        len(kinds) > 1 and seated and all(set(group) & set(kinds) for group in ESSENTIALS.get(room.room_type or "", ()))
    )


class Varier:
    """Draws variants of tidy rooms, with floors and sizes borrowed from all of them."""

    def __init__(self, rooms: Sequence[Room]) -> None:
        self.rooms = rooms
        self.extents = np.array([np.max(room.floor, 0) for room in rooms])
        self.areas = np.array([floor_polygon(room).area for room in rooms])
        self.pieces, self.of_type = defaultdict(list), defaultdict(list)
        for room in rooms:
            self.of_type[room.room_type].append(room)
            for piece in room.objects:
                self.pieces[piece.category].append(piece)

    def similar(self, index: int, rng: np.random.Generator) -> Room:
        """The same design on a stretched floor, or on another room's of about its size."""
        room, extent = self.rooms[index], self.extents[index]
        if rng.random() < 0.35:
            ratios = np.concatenate([self.extents, self.extents[:, ::-1]]) / extent
            other = rng.choice(np.flatnonzero(((ratios > 0.88) & (ratios < 1.15)).all(1)))
            shell = self.rooms[other] if other < len(self.rooms) else quarter_turn(self.rooms[other - len(self.rooms)])
            shell = stretch(shell, *rng.choice([-1, 1], 2))
            room = replace(shell, objects=stretch(room, *ratios[other]).objects, room_type=room.room_type)
        else:
            room = stretch(room, *np.exp(rng.normal(0, 0.07, 2)))
        return furbish(self._resized(room, rng), rng)

    def joined(self, index: int, rng: np.random.Generator) -> Room | None:
        """Sometimes, the room with another opened into it as a wing."""
        room = self.rooms[index]
        kinds, (share, choices) = {piece.category for piece in room.objects}, WINGS.get(room.room_type, (0, []))
        wings = [(wing, whole) for wing, main, whole in choices if main not in kinds]
        if not wings or rng.random() >= share:
            return None
        for k in rng.integers(len(wings), size=12):
            wing, whole = wings[k]
            if others := self.of_type[wing]:
                other = others[rng.integers(len(others))]
                if both := _join(_any_way_round(room, rng), _any_way_round(other, rng), rng):
                    return furbish(self._resized(replace(both, room_type=whole), rng), rng)
        return None

    def elsewhere(self, index: int, rng: np.random.Generator, unusual: bool) -> Room:
        """The room's pieces, still to be laid out, on any floor of about its area. Prompts ask for `unusual` mixes."""
        room, ratios = self.rooms[index], self.areas / self.areas[index]
        low, high = (1.1, 2.6) if unusual else (0.82, 1.15)
        shell = self.rooms[rng.choice(np.append(np.flatnonzero((ratios > low) & (ratios < high)), index))]
        shell = stretch(shell, *np.exp(rng.normal(0, 0.08, 2)))
        if rng.random() < 0.6:
            shell = Room(_plain_floor(floor_polygon(shell).area, rng), height=shell.height)
        pieces = list(room.objects)
        if unusual:
            kinds = [kind for kind in self.pieces if kind not in ("nightstand", "dining_chair", "dining_table")]
            pieces = [p for p in pieces if rng.random() < 0.8 or p.category in BEDS | TABLES]
            for kind in rng.choice(kinds, rng.integers(1, 4)):
                pieces += [self.pieces[kind][0]] * (2 if rng.random() < 0.25 else 1)
        shell = furbish(replace(shell, objects=()), rng)
        return replace(shell, objects=(*pieces, *shell.objects), room_type=room.room_type)

    def _resized(self, room: Room, rng: np.random.Generator) -> Room:
        """Gives some kinds of piece the size of another of their kind, with the back where it was."""
        sizes = {
            kind: self.pieces[kind][rng.integers(len(self.pieces[kind]))].size
            for kind in sorted({piece.category for piece in room.objects})
            if rng.random() < 0.3
        }
        pieces = []
        for piece in room.objects:
            w, d, h = sizes.get(piece.category, piece.size) * np.exp(rng.normal(0, 0.025, 3))
            w = min(w, 1.25 * piece.size[0])
            location = (*piece.to_world(0, (piece.size[1] - d) / 2), 0.0)
            pieces.append(replace(piece, size=(w, d, h), location=location))
        return replace(room, objects=tuple(pieces))


def _any_way_round(room: Room, rng: np.random.Generator) -> Room:
    room = stretch(room, *rng.choice([-1, 1], 2) * np.exp(rng.normal(0, 0.05, 2)))
    return quarter_turn(room) if rng.random() < 0.5 else room


def _join(room: Room, wing: Room, rng: np.random.Generator) -> Room | None:
    """Puts a wing on the room's +X side and takes the wall between them away, with what little stood against it."""
    (x, y), (dx, dy) = np.max(room.floor, 0), np.max(wing.floor, 0)
    shift = complex(x + dx - 0.002, rng.choice([y - dy, 0, y + 2.4 - dy - 2.4 * rng.random()], p=[0.6, 0.2, 0.2]))
    wing = warp(wing, lambda z: z + shift, lambda z: z)
    floors = floor_polygon(room), floor_polygon(wing)
    seam, whole = shapely.intersection(*floors), shapely.union(*floors).simplify(0.05)
    pieces = (*room.objects, *wing.objects)
    loose = [p for p in pieces if p.category not in HANGING and footprint(p).distance(seam) < 0.3]
    if seam.length < 4.4 or whole.geom_type != "Polygon" or whole.interiors or len(loose) > 2:
        return None
    if any(piece.category in tagged("main", "table") for piece in loose):
        return None
    windows = [opening for opening in wing.openings or () if opening.kind == "window"]
    openings = [o for o in (*(room.openings or ()), *windows) if LineString([o.start, o.end]).distance(seam) > 0.1]
    return Room(
        tuple(whole.exterior.coords[:-1]),
        openings=tuple(openings) if any(opening.kind == "door" for opening in openings) else None,
        objects=tuple(piece for piece in pieces if piece not in loose),
        height=room.height,
    )


def _plain_floor(area: float, rng: np.random.Generator) -> Ring:
    """A rectangle or an L, T or U, as artists model them; sometimes slanted or round, as flats seldom are."""
    kind = rng.random()
    if kind < 0.5 and area > 12:
        x, y = rng.uniform(-0.2, 0.4, 2)
        cuts = [[(x, y, 1, 1)], [(x / 2 + 0.45, y, 1, 1), (-1, y, -x / 2 - 0.45, 1)], [(-0.25, y, 0.25, 1)]]
        cut = shapely.union_all([shapely.box(*box) for box in cuts[rng.choice(2 + (area > 18))]])
        corners = np.array((shapely.box(-1, -1, 1, 1) - cut).exterior.coords[:-1])
        corners = corners[:, ::-1] if rng.random() < 0.3 else corners
    elif kind < 0.92:
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], float)
        corners[2:, 0] += rng.uniform(-0.5, 0.5, 2) * (kind > 0.84)
    else:
        sides = rng.choice([5, 6, 8, 16, 24])
        angles = (np.arange(sides) + 0.5) * 2 * math.pi / sides
        corners = np.stack([np.sin(angles), -np.cos(angles)], 1)
    corners *= [rng.uniform(1, 1.6), 1]
    return tuple(map(tuple, corners * math.sqrt(area / Polygon(corners).area)))


def furbish(room: Room, rng: np.random.Generator) -> Room:
    """Perhaps reshapes the outline, and adds openings and an obstacle, each where the pieces leave space."""
    standing = [footprint(p) for p in room.objects if p.category not in HANGING]
    taken = shapely.union_all(standing)
    lines = shapely.MultiLineString([[o.start, o.end] for o in room.openings or ()])
    for _ in range(rng.choice([0, 1, 3], p=[0.6, 0.25, 0.15])):
        room = replace(room, floor=_reshaped(room.floor, taken.union(lines), rng))
    floor = floor_polygon(room)
    if room.openings is None and rng.random() < 0.7:
        dark = (p for p in room.objects if p.size[2] > 1.2 or p.category in BEFORE_WINDOW)
        tall = shapely.union_all([footprint(p) for p in dark if p.category not in HANGING])
        doors = _openings("door", rng.choice([1, 2], p=[0.75, 0.25]), floor, taken, rng)
        tall = shapely.union_all([tall, *(LineString([o.start, o.end]).buffer(0.2) for o in doors)])
        windows = _openings("window", rng.choice([0, 1, 2], p=[0.1, 0.7, 0.2]), floor, tall, rng)
        room = replace(room, openings=(*doors, *windows) if doors else None)
    if rng.random() < 0.15:
        x, y = rng.uniform(floor.bounds[:2], floor.bounds[2:])
        width, depth, height = rng.uniform([0.2, 0.2, 0.5], [1.4, 1.0, 3.0])
        obstacle = Piece(OBSTACLE, (x, y, 0), (width, depth, height), rng.integers(4) * math.pi / 2)
        if not footprint(obstacle, 0.05).intersects(taken.union(lines.buffer(0.9))):
            room = replace(room, objects=(*room.objects, obstacle))
    return replace(room, height=float(np.clip(room.height + rng.normal(0.03, 0.1), 2.3, 4)))


def _reshaped(ring: Ring, taken: shapely.Geometry, rng: np.random.Generator) -> Ring:
    """Cuts a notch or a slant from a corner, or adds an alcove or a rounded bay to a wall."""
    floor, k = Polygon(ring), rng.integers(len(ring))
    a, b = complex(*ring[k - 1]), complex(*ring[k])
    w, d = rng.uniform(0.3, 1.6), rng.uniform(0.25, 1.0)
    kind, way = rng.integers(4), (b - a) / max(abs(b - a), 1e-9)
    middle = b if kind < 2 else a + (b - a) * rng.uniform(0.3, 0.7)
    corners = {
        1: [w, 1j * d, -w, -1j * d],
        3: [complex(w * math.cos(t), d * math.sin(t)) for t in np.arange(10) * math.pi / 5],
    }
    points = [middle + way * z for z in corners.get(int(kind), [w + 1j * d, -w + 1j * d, -w - 1j * d, w - 1j * d])]
    patch = Polygon([(z.real, z.imag) for z in points])
    changed = (floor.difference(patch) if kind < 2 else floor.union(patch)).simplify(0.01)
    if (
        patch.intersects(taken)
        or changed.geom_type != "Polygon"
        or changed.interiors
        or changed.area < 0.8 * floor.area
    ):
        return ring
    return tuple(changed.exterior.coords[:-1])


def _openings(
    kind: Literal["door", "window"], count: int, floor: Polygon, taken: shapely.Geometry, rng: np.random.Generator
) -> list[Opening]:
    corners = np.array(orient(floor).exterior.coords)
    lengths = np.linalg.norm(np.diff(corners, axis=0), axis=1)
    found: list[Opening] = []
    for _ in range(12):
        k = rng.choice(len(lengths), p=lengths / lengths.sum())
        width = rng.uniform(0.8, 1.0) if kind == "door" and (not found or rng.random() < 0.6) else rng.uniform(0.9, 2.4)
        if len(found) < count and lengths[k] > width + 0.1:
            # Doors are mostly near a corner, and windows near the middle.
            at = 0.05 + (lengths[k] - width - 0.1) * (rng.beta(0.4, 0.4) if kind == "door" else rng.beta(3, 3))
            start, end = (tuple(corners[k] + (corners[k + 1] - corners[k]) * s / lengths[k]) for s in (at, at + width))
            zone = LineString([start, end]).buffer(0.8 if kind == "door" else 0.4, cap_style="flat")
            if not zone.intersects(taken):
                sill = 0.0 if kind == "door" else float(rng.choice([0.1, 0.5, 0.9, 0.9]))
                found.append(Opening(kind, start, end, sill, 2.2))
                taken = taken.union(zone)
    return found
