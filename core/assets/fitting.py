"""Gives pieces the sizes of their models without undoing the layout."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import shapely

from ..categories import BEDS, HANGING, KEEP_CLEAR, SEATS, SOFAS, TABLES, tagged
from ..geometry import door_zone, floor_polygon, footprint
from ..room import Piece, Point, Room, Vector

TOUCH = 0.08  # a wall or a neighbour this near to a side holds that side
ATTACHED = 0.35  # a seat or a nightstand this near to its table or bed goes with it
HEADROOM = 2.0
HIDES_WINDOW = 1.5  # a taller piece may
_TALL = tagged("tall", "storage")


def local(host: Piece, point: Sequence[float]) -> Point:
    x, y, (cos, sin) = (
        point[0] - host.location[0],
        point[1] - host.location[1],
        (math.cos(host.yaw), math.sin(host.yaw)),
    )
    return cos * x + sin * y, cos * y - sin * x


def tallest(room: Room, index: int) -> float:
    """The most height that a piece can take."""
    piece = room.objects[index]
    near = [
        other
        for i, other in enumerate(room.objects)
        if i != index
        and math.dist(piece.location[:2], other.location[:2]) < sum(math.hypot(*p.size[:2]) for p in (piece, other)) / 2
    ]
    if piece.category in HANGING:
        limit = piece.top - max([HEADROOM, *(other.top + 0.05 for other in near if other.category not in HANGING)])
    else:
        above = (other.location[2] for other in near if other.location[2] > piece.top - 0.03)
        limit = min([room.height, *above]) - 0.02 - piece.location[2]
        if piece.category in _TALL and piece.size[2] <= HIDES_WINDOW:
            limit = min(limit, HIDES_WINDOW)
    return max(limit, piece.size[2])


def bend(room: Room, index: int) -> int:
    """The side of a corner sofa on which something stands in its box."""
    sofa = room.objects[index]
    if sofa.category == "corner_sofa":
        for other in room.objects:
            if (
                other is not sofa
                and other.location[2] < sofa.top
                and footprint(sofa, -0.03).intersects(footprint(other))
            ):
                return 1 if local(sofa, other.location)[0] > 0 else -1
    return 0


def _follows(piece: Piece, host: Piece) -> bool:
    if not (
        (piece.category in SEATS and host.category in TABLES)
        or (piece.category in ("nightstand", "side_table") and host.category in BEDS | SOFAS)
    ):
        return False
    return footprint(piece).distance(footprint(host)) < ATTACHED


def _spreads(new: Piece, old: Piece) -> bool:
    """A corner sofa may do so inside its own box, where a table stands."""
    return new is not old and (new.category == "corner_sofa" or not footprint(old, 0.001).covers(footprint(new)))


class Fitting:
    """A room's pieces while they are resized. Only the `movable` ones change."""

    def __init__(self, room: Room, movable: Collection[int]) -> None:
        self.pieces, self._room, self._movable = list(room.objects), room, movable
        self.disturbed = False  # whether a piece has taken floor that it did not have

    def resize(self, indices: Sequence[int], asset: str, size: Vector) -> bool:
        """Gives these pieces a model, or none of them where there is no room for it."""
        pieces, reshaped = list(self.pieces), False
        for index in indices:
            old = pieces[index]
            z = old.top - size[2] if old.category in HANGING and size[2] != old.size[2] else old.location[2]
            pieces[index] = replace(old, asset=asset, size=size, location=(*old.location[:2], z))
            if size[:2] != old.size[:2]:
                reshaped = True
                if not self._settle(pieces, index, old):
                    return False
        spread = [i for i, new in enumerate(pieces) if reshaped and _spreads(new, self.pieces[i])]
        if spread and not self._has_room(pieces, spread):
            return False
        self.pieces, self.disturbed = pieces, self.disturbed or bool(spread)
        return True

    def _settle(self, pieces: list[Piece], index: int, old: Piece) -> bool:
        """Keeps the sides that a wall or a neighbour holds, and takes along the pieces that belong to this one."""
        more_x, more_y = ((new - was) / 2 for new, was in zip(pieces[index].size[:2], old.size[:2], strict=True))
        others = [piece for i, piece in enumerate(pieces) if i != index]
        followers = [i for i, piece in enumerate(pieces) if _follows(piece, old)]
        held_x, held_y = self._held(old, [p for p in others if not _follows(p, old)])
        shift = -held_x * more_x, -held_y * more_y
        moves = {index: shift}
        for i in followers:
            if i not in self._movable:
                return False
            x, _ = local(old, pieces[i].location)
            if pieces[i].category in SEATS:  # it backs away as the edge before it comes nearer
                fx, fy = local(replace(old, location=(0, 0, 0)), pieces[i].front)
                way = abs(fx) * more_x + abs(fy) * more_y
                spacing = x * max(more_x, 0) / (old.size[0] / 2) * fy * fy  # a row spreads along a longer table
                moves[i] = shift[0] - fx * way + spacing, shift[1] - fy * way
            elif abs(x) > old.size[0] / 2 - 0.1:
                moves[i] = shift[0] + math.copysign(1, x) * more_x, 0
        for i, piece in enumerate(pieces):
            if piece.category in HANGING and i != index and i in self._movable:
                x, y = local(old, piece.location)
                if abs(x) < old.size[0] / 2 and abs(y) < old.size[1] / 2 and old.category not in HANGING:
                    moves[i] = shift
        for i, move in moves.items():
            x, y = replace(old, location=pieces[i].location).to_world(*move)
            pieces[i] = replace(pieces[i], location=(x, y, pieces[i].location[2]))
        return True

    def _held(self, piece: Piece, others: list[Piece]) -> tuple[int, int]:
        """Along X and Y, the sign of the side that stays where it is; 0 where the middle does."""
        if piece.category in HANGING:
            return 0, 0
        hosts = [other for other in others if _follows(piece, other)]
        if hosts and piece.category in SEATS:
            return 0, 1
        x, y = (side / 2 + TOUCH for side in piece.size[:2])
        probes = np.array([piece.to_world(*p) for p in ((x, 0), (-x, 0), (0, y), (0, -y))])
        right, left, back, front = map(int, ~shapely.contains_xy(floor_polygon(self._room), *probes.T))
        across = right - left if not hosts else 1 if local(piece, hosts[0].location)[0] > 0 else -1
        return across, back or -front

    def _has_room(self, pieces: list[Piece], spread: list[int]) -> bool:
        """Whether the floor that the pieces newly take was free."""
        floor = floor_polygon(self._room)
        doors = [door_zone(door, floor) for door in self._room.openings or () if door.kind == "door"]
        was, now = (shapely.polygons([p.corners(-0.005) for p in state]) for state in (self.pieces, pieces))
        for i in spread:
            piece = pieces[i]
            level = [
                (j != i and min(piece.top, other.top) > max(piece.location[2], other.location[2]))
                or (other.category == KEEP_CLEAR and piece.category not in HANGING)
                for j, other in enumerate(pieces)
            ]
            barred = doors if piece.category not in HANGING else []
            before, after = (
                np.array([not floor.covers(shapes[i]), *shapely.intersects(shapes[i], [*shapes[level], *barred])])
                for shapes in (was, now)
            )
            if (after & ~before).any():
                return False
        return True
