"""After furniture is rearranged, rugs and pictures follow the pieces that they belonged to."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..room import Piece, Room
from . import spots
from .kinds import KINDS
from .space import Box, Space

_NUDGES = sorted(
    itertools.product((0, -0.15, 0.15, -0.3, 0.3, -0.5, 0.5, -0.8, 0.8), repeat=2), key=lambda n: math.hypot(*n)
)
_RUG_HOSTS = ("corner_sofa", "sofa", "double_bed", "single_bed", "bunk_bed", "dining_table", "coffee_table", "desk")


def refit_decor(room: Room, before: Sequence[Piece]) -> Room:
    """Moves the unpinned decor that rests on no furniture. `before` are the room's objects as they stood.

    Nothing is dropped or resized: what has no better place stays where it is.
    """
    space, old = Space(room), [Box(piece) for piece in before]
    loose = [i for i, p in enumerate(room.decor) if p.support is None and not p.pinned and p.category != "curtain"]
    space.decor = [box for i, box in enumerate(space.decor) if i not in loose]
    decor = list(room.decor)
    for i in loose:
        box = Box(decor[i])
        places = _rug if box.piece.category == "rug" else _hanging if box.bottom > 0.1 else _standing
        decor[i] = space.add(next(places(space, box, old), box.piece))
    return replace(room, decor=tuple(decor))


def _carried(piece: Piece, start: Box, end: Piece) -> Piece:
    """The piece after the motion that takes one box to another."""
    x, y = end.to_world(*start.local(*piece.location[:2]))
    z = piece.location[2] + end.location[2] - start.bottom
    return replace(piece, location=(x, y, z), yaw=piece.yaw + end.yaw - start.piece.yaw)


def _has_moved(space: Space, old: list[Box], i: int) -> bool:
    now, then = space.objects[i].piece, old[i].piece
    return (now.location, now.yaw) != (then.location, then.yaw)


def _rug(space: Space, rug: Box, old: list[Box]) -> Iterator[Piece]:
    for i in [i for i in space.those(*_RUG_HOSTS) if i < len(old) and old[i].gap(rug) < 0][:1]:
        if _has_moved(space, old, i):
            piece = _carried(rug.piece, old[i], space.objects[i].piece)
            others = [box for box in space.decor if box.piece.category == "rug"]
            for avoided, nudge in itertools.product((space.swings + others, others), _NUDGES):
                box = Box(replace(piece, location=(*piece.to_world(*nudge), rug.bottom)))
                if not box.hits(avoided) and space.is_inside(box):
                    yield box.piece


def _hanging(space: Space, box: Box, old: list[Box]) -> Iterator[Piece]:
    wall = min(space.walls, key=lambda wall: box.gap(wall.line))
    if box.gap(wall.line) > 0.1:
        return
    # Its bounds as seen from its wall, since the box of a user's picture may face any way.
    left, front, right, back = wall.line.bounds_of(box)
    size = (right - left, back - front, box.piece.size[2])
    middle = (left + right) / 2
    flat = Box(spots.moved(box.piece, (box.x, box.y), box.bottom, wall.line.piece.yaw, size=size))

    def places() -> Iterator[Piece]:
        for i, host in enumerate(old):
            if _has_moved(space, old, i) and host.top < box.bottom and space.wall_behind(host) is wall:
                shift, new = middle - wall.line.local(host.x, host.y)[0], space.objects[i]
                if abs(shift) < host.width and (behind := space.wall_behind(new)):
                    at = behind.line.local(new.x, new.y)[0] + shift
                    hung = spots.on_wall(space, flat.piece, behind, box.bottom, at, 0.03)
                    yield from (p for p in hung if abs(behind.line.local(*p.location[:2])[0] - at) < 0.3)
        if any(a <= left and right <= b for a, b in space.free_spans(wall, box.bottom, box.top, 0.0)):
            yield flat.piece
        for other in sorted(space.walls, key=lambda other: -other.line.width):
            yield from spots.on_wall(space, flat.piece, other, box.bottom)

    for place in places():
        yield box.piece if place is flat.piece else _carried(box.piece, flat, place)


def _standing(space: Space, box: Box, _: list[Box]) -> Iterator[Piece]:
    if box.piece.category in KINDS and box.hits(space.solid, -0.01):
        yield from (_carried(box.piece, box, place) for place in spots.on_floor(space, box.piece))
