"""The places where a piece of decor could go, the best first. Each function yields it moved there."""

import itertools
import math
from collections.abc import Iterable, Iterator

from ..categories import BEDS, SEATS, SOFAS, STORAGE
from ..room import Piece, Point, Vector
from .forms import Surface, says, surfaces
from .space import Box, Rect, Space, Wall, clipped

EYE = 1.52  # the height of a picture's centre
# Spots on a surface run from -1 to 1, left to right and front to back.
GRID = sorted(
    itertools.product((0, -0.33, 0.33, -0.66, 0.66, -1, 1), (0, 1, -1, 0.5, -0.5)), key=lambda p: math.hypot(*p)
)


def moved(
    thing: Piece, xy: Point, z: float, yaw: float, support: int | None = None, size: Vector | None = None
) -> Piece:
    return Piece(thing.category, (*xy, z), size or thing.size, yaw, name=thing.name, look=thing.look, support=support)


def scaled(thing: Piece, by: float) -> Piece:
    """Smaller or larger; what is flat keeps its thickness."""
    width, depth, height = (round(s * by, 3) if s > 0.06 else s for s in thing.size)
    return moved(thing, (0, 0), 0, 0, size=(width, depth, height))


def on_surface(
    space: Space,
    thing: Piece,
    host: Piece,
    support: int | None,
    surface: Surface,
    spots: Iterable[Point],
    turn: float = 0.0,
) -> Iterator[Piece]:
    cos, sin = abs(math.cos(turn)), abs(math.sin(turn))
    width, depth = cos * thing.size[0] + sin * thing.size[1], sin * thing.size[0] + cos * thing.size[1]
    (left, right), (front, back) = surface.x, surface.y
    play_x, play_y = (right - left - width) / 2, (back - front - depth) / 2
    if min(play_x, play_y) < -0.02 or thing.size[2] > min(
        surface.headroom, space.room.height - host.location[2] - surface.z
    ):
        return
    for u, v in spots:
        x, y = u * max(play_x, 0), v * max(play_y, 0)
        if surface.oval and (u or v):  # pull it in until it clears the rim
            reach = math.hypot((abs(x) + 0.42 * width) / (right - left), (abs(y) + 0.42 * depth) / (back - front)) * 2
            own = math.hypot(0.42 * width / (right - left), 0.42 * depth / (back - front)) * 2
            share = min(1, max(0, 1 - own) / max(reach - own, 1e-6))
            x, y = x * share, y * share
        at = host.to_world((left + right) / 2 + x, (front + back) / 2 + y)
        box = Box(moved(thing, at, host.location[2] + surface.z, host.yaw + turn, support))
        screen = thing.category in ("tv", "monitor")
        if not (
            box.hits(space.decor, 0.012) or box.hits(space.overhead, 0.02) or space.covers_opening(box, 0.5 * screen)
        ):
            yield box.piece


def on_top(space: Space, thing: Piece, host: int, spots: Iterable[Point], turn: float = 0.0) -> Iterator[Piece]:
    piece = space.room.objects[host]
    for surface in surfaces(piece)[:1]:
        yield from on_surface(space, thing, piece, host, surface, spots, turn)


def seats_at(space: Space, table: int) -> list[Box]:
    top = space.objects[table]
    return [box for box in space.objects if box.piece.category in SEATS and top.gap(box) < 0.35]


def on_wall(
    space: Space, thing: Piece, wall: Wall, z: float, toward: float | None = None, margin: float = 0.12
) -> Iterator[Piece]:
    """With its bottom at z: as near as it can be to a place along the wall, else amid each free stretch."""
    (width, depth, height), line = thing.size, wall.line
    if z + height > space.room.height - 0.08 or z < 0:
        return
    spans = [
        (a + width / 2, b - width / 2)
        for a, b in space.free_spans(wall, z - 0.04, z + height, margin)
        if b - a >= width
    ]
    if toward is None:
        places = [(a + b) / 2 for a, b in sorted(spans, key=lambda span: span[0] - span[1])]
    else:
        places = sorted((min(max(toward, a), b) for a, b in spans), key=lambda x: abs(x - toward))
    for x in places:
        box = Box(moved(thing, line.piece.to_world(x, -depth / 2 - 0.002), z, line.piece.yaw))
        if not box.hits(space.decor) and space.is_inside(box):
            yield box.piece


def hanging_height(space: Space, thing: Piece) -> float:
    centre = {"tv": 1.25, "wall_clock": 1.9, "clock": 1.9, "wall_cabinet": 1.8, "wall_shelf": 1.4}.get(
        thing.category, EYE
    )
    return max(0.1, min(centre - thing.size[2] / 2, space.room.height - 0.15 - thing.size[2]))


def over(space: Space, thing: Piece, host: Box, shift: float = 0.0) -> Iterator[Piece]:
    """On the wall behind a piece, centred on it or `shift` to its side."""
    if wall := space.wall_behind(host):
        z = max(host.top + 0.16, min(hanging_height(space, thing), host.top + 0.3 + 0.3 * (host.top < 0.7)))
        x = wall.line.local(host.x, host.y)[0] + shift
        for piece in on_wall(space, thing, wall, z, x, 0.03):
            if abs(wall.line.local(*piece.location[:2])[0] - x) < 0.03:
                yield piece


def beside_windows(space: Space, thing: Piece) -> Iterator[list[Piece]]:
    """For each window, the curtains that have room at its sides: to the floor, or where furniture stands, the sill."""
    for window, wall in itertools.product(space.windows, space.walls):
        left, front, right, back = wall.line.bounds_of(window)
        if front < 0 < back and back - front < 0.3 and max(left, -right) < wall.line.width:
            top = min(space.room.height - 0.005, window.top + 0.6)
            hems = [0.015, *(window.bottom + by for by in (-0.12, 0.0) if window.bottom > 0.5)]
            yield max((_curtains(space, thing, wall, (left, right), hem, top) for hem in hems), key=len)


def _curtains(space: Space, thing: Piece, wall: Wall, edges: Point, hem: float, top: float) -> list[Piece]:
    width, depth, _ = thing.size
    spans, pair = space.free_spans(wall, hem, top, 0.012, depth + 0.03), []
    for (side, edge), (a, b) in itertools.product(zip((-1, 1), edges, strict=True), spans):
        if abs((a if side > 0 else b) - edge) < 0.02 and (wide := min(width, b - a)) > 0.2 and top - hem > 0.3:
            at = wall.line.piece.to_world(edge + side * (wide / 2 + 0.012), -depth / 2 - 0.02)
            pair.append(moved(thing, at, hem, wall.line.piece.yaw, size=(wide, depth, top - hem)))
    return pair


def on_floor(space: Space, thing: Piece, near: Iterable[Box] = ()) -> Iterator[Piece]:
    """Beside these pieces, then along the walls, then out in the room."""
    width, depth = thing.size[0] / 2 + 0.05, thing.size[1] / 2 + 0.05

    def places() -> Iterator[tuple[Point, float]]:
        for box in near:
            x, y = box.width + width, box.depth + depth
            sides = [(side * x, v * (box.depth - depth)) for v in (1, 0, -1) for side in (1, -1)]
            for spot in (*sides, *((u * box.width, side * y) for side in (-1, 1) for u in (0, 0.6, -0.6))):
                yield box.piece.to_world(*spot), box.piece.yaw
        for away in (0, 0.9):
            for line, _ in space.walls:
                count = min(12, int(line.width / 0.25))
                for i in sorted(range(count + 1), key=lambda i: -abs(2 * i - count)):
                    yield (
                        line.piece.to_world((line.width - width) * (2 * i / max(count, 1) - 1), -depth - away),
                        line.piece.yaw,
                    )
        yield space.centre, 0.0

    standing = [box for box in space.decor if box.piece.category != "rug"] + space.objects + space.swings
    for at, yaw in places():
        box = Box(moved(thing, at, 0.0, yaw))
        if not box.hits(standing, 0.01) and space.is_inside(box) and not space.covers_opening(box):
            yield box.piece


def rug_frame(space: Space, host: Box) -> tuple[Box, Rect]:
    """Where a designer would lay a rug for a piece: a frame, and a rectangle in it."""
    category, x, y = host.piece.category, host.width, host.depth
    if category in BEDS and category != "bunk_bed":
        return host, (-x - 0.55, -y - 0.55, x + 0.55, y - 0.65)
    if category in SOFAS:
        front = -y - 1.3
        for table in space.those("coffee_table"):
            left, near, right, _ = host.bounds_of(space.objects[table])
            if max(left, -right) < x and -y - 2.4 < near < 0:
                front = min(near - 0.45, -y - 0.3)
        return host, (-x - 0.2, front, x + 0.2, y - 0.6)
    if category == "desk":
        return host, (-x - 0.3, -y - 1.1, x + 0.3, y + 0.3)
    grow = 0.7 if category == "dining_table" else 0.55
    return host, (-x - grow, -y - grow, x + grow, y + grow)


def laid(space: Space, thing: Piece, frame: Box, rect: Rect, tidy: bool = True) -> Iterator[Piece]:
    """A rug on as much of a rectangle as walls and doors leave. A tidy one also avoids cupboards and other rugs."""
    sides = list(rect)

    def cut(blocked: Rect | None, margin: float) -> None:
        if blocked and all(blocked[i] - margin < sides[i + 2] and blocked[i + 2] + margin > sides[i] for i in (0, 1)):
            options = [(i, blocked[i + 2] + margin) for i in (0, 1)] + [(i + 2, blocked[i] - margin) for i in (0, 1)]
            side, to = min(
                options, key=lambda o: abs(o[1] - sides[o[0]]) / max(sides[o[0] % 2 + 2] - sides[o[0] % 2], 1e-6)
            )
            sides[side] = to

    for a, b in space.edges:
        cut(
            clipped(frame.local(*a), frame.local(*b), (sides[0] - 0.1, sides[1] - 0.1, sides[2] + 0.1, sides[3] + 0.1)),
            0.1,
        )
    for box in space.swings:
        cut(frame.bounds_of(box), 0.01)
    for box in space.solid + space.decor if tidy else ():
        if box is not frame and (box.piece.category in STORAGE or box.piece.category in ("rug", "tv_stand", "shelf")):
            cut(frame.bounds_of(box), 0.06)
    left, front, right, back = sides
    if rect[0] == -rect[2] and min(-left, right) > frame.width + 0.1:  # stay centred where that still shows
        left, right = -min(-left, right), min(-left, right)
    if min(right - left, back - front) >= 0.5:
        at = frame.piece.to_world((left + right) / 2, (front + back) / 2)
        size = (right - left, back - front, thing.size[2])
        if tidy and says(thing, "round", "circular"):
            size = (min(size[:2]), min(size[:2]), size[2])
        if space.contains(*at):
            yield moved(thing, at, 0.0, frame.piece.yaw, size=size)
