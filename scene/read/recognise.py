"""A thing's box, its category where only its size tells, and its front."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely
from mathutils import Vector
from shapely.affinity import rotate
from shapely.geometry import Polygon

from ...core.categories import BEDS, CATEGORIES, SEATS, TABLES, Category
from ...core.front import front_scores, misfit
from ...core.room import Piece
from .. import props
from .parts import triangles_of
from .shapes import tightest_angle, turned
from .things import Thing

OBSTACLE = "obstacle"
AXES = {"-Y": (0, -1, 0), "+X": (1, 0, 0), "+Y": (0, 1, 0), "-X": (-1, 0, 0), "+Z": (0, 0, 1), "-Z": (0, 0, -1)}
# A plain noun ("bed", "table") stands for the first of a family; its size may say which it is.
_FAMILIES = (
    ("double_bed", "single_bed", "bunk_bed"),
    ("dining_table", "coffee_table", "side_table"),
    ("sofa", "corner_sofa", "armchair"),
    ("cabinet", "wardrobe"),
)
# What a size alone may mean. Small boxes could be anything, so those need a neighbour or a shape as well.
_BY_SIZE = (*("double_bed", "single_bed", "sofa", "corner_sofa", "wardrobe", "bookcase", "dining_table"),
            *("desk", "coffee_table", "tv_stand", "sideboard", "dresser"))  # fmt: skip
_BY_SHAPE = ("chair", "armchair")


def box_round(thing: Thing) -> Piece:
    """The tightest upright box, turned as the object is where that is as good, as an obstacle."""
    root, (low, high) = thing.root, thing.box.tolist()
    if high[0] - low[0] < 0.2 and high[1] - low[1] < 0.2 and not thing.category:
        yaw, middle = 0.0, [(a + b) / 2 for a, b in zip(low, high, strict=True)]
    else:
        axis = max((root.matrix_world.col[i].xyz.normalized() for i in (0, 1)), key=lambda a: round(a.xy.length, 3))
        points = thing.points
        yaw = math.atan2(axis.y, axis.x)
        yaw = yaw if props.SIZE in root else tightest_angle(points, yaw)
        aligned = turned(points, -yaw).T.copy()
        low, high = aligned.min(1).tolist(), aligned.max(1).tolist()
        middle = turned(np.add(low, high) / 2, yaw).tolist()
    bottom = low[2] if low[2] > 0.03 else 0.0  # what is sunk in the floor, or nearly on it, stands on it
    size = (max(high[0] - low[0], 0.005), max(high[1] - low[1], 0.005), max(high[2] - bottom, 0.002))
    return Piece(OBSTACLE, (middle[0], middle[1], bottom), size, yaw, handle=root.name)


def turn(piece: Piece, quarters: int) -> Piece:
    """The same box with another side as its front."""
    width, depth, height = piece.size
    size = (depth, width, height) if quarters % 2 else piece.size
    return replace(piece, size=size, yaw=math.remainder(piece.yaw + quarters * math.pi / 2, math.tau))


def _height(piece: Piece, category: str) -> float:
    """Beds are often modelled without their headboard."""
    return max(piece.size[2], 0.9) if category in BEDS and piece.size[2] > 0.25 else piece.size[2]


def _misfit(piece: Piece, category: str) -> float:
    """Either way round."""
    width, depth, height = *piece.size[:2], _height(piece, category)
    return min(misfit((width, depth, height), category), misfit((depth, width, height), category))


def narrowed(piece: Piece, category: str) -> str:
    """The member of a named category's family that has the piece's size."""
    family = next((family for family in _FAMILIES if family[0] == category), (category,))
    return min(family, key=lambda name: _misfit(piece, name) + (0 if name == category else 0.04))


def category_by_size(thing: Thing, piece: Piece, others: Sequence[Piece]) -> str:
    if thing.box[0, 2] < -0.2:
        return OBSTACLE
    if _misfit(piece, "nightstand") < 0.05 and any(o.category in BEDS and _gap(piece, o) < 0.3 for o in others):
        return "nightstand"
    if not (fitting := [name for name in (*_BY_SIZE, *_BY_SHAPE) if _misfit(piece, name) < 0.06]):
        return OBSTACLE
    triangles = _own_triangles(thing, piece)
    flat = np.abs(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2]) / 2
    heights, area = triangles[..., 2].min(1), piece.size[0] * piece.size[1]
    topped = flat[heights > piece.top - 0.06].sum() > 0.6 * area
    seat = not topped and flat[(heights > 0.3) & (heights < 0.58)].sum() > 0.5 * area
    sides = sorted(piece.size[:2])

    def unusual(name: str) -> float:
        *usual, height = CATEGORIES[name].usual
        shaped = 0.5 * (topped != ("surface" in CATEGORIES[name].tags)) if len(triangles) > 12 else 0
        return float(np.abs(np.log(np.divide([*sides, _height(piece, name)], [*sorted(usual), height]))).sum()) + shaped

    best = min((name for name in fitting if seat or name not in _BY_SHAPE), key=unusual, default=OBSTACLE)
    return best if best != OBSTACLE and unusual(best) < (0.6 if topped and sides[1] < 1.25 else 0.9) else OBSTACLE


def _gap(a: Piece, b: Piece) -> float:
    return float(Polygon(a.corners()).distance(Polygon(b.corners())))


def _own_triangles(thing: Thing, piece: Piece) -> np.ndarray:
    return turned(triangles_of(thing.parts) - (*piece.location[:2], 0), -piece.yaw)


def facing(thing: Thing, piece: Piece, room: Polygon, others: Sequence[Piece]) -> Piece:
    """The piece turned to its front: the one that the user chose, else by its shape, its walls and its table."""
    turns = [turn(piece, quarters) for quarters in range(4)]
    fronts = np.array([(*one.front, 0) for one in turns])

    def toward(axis: str) -> np.ndarray:
        return fronts @ turned(np.array((thing.root.matrix_world.to_3x3() @ Vector(AXES[axis])).normalized()), 1e-3)

    stated = str(thing.root.get(props.FRONT, "-Y" if props.SIZE in thing.root else "")).upper()
    if (stated := stated if stated in AXES else f"+{stated}") in AXES:
        return turns[toward(stated).argmax()]
    scores = 0.3 * (toward("-Y") + toward("+Z")).clip(0) - 2 * np.array([misfit(t.size, piece.category) for t in turns])
    if len(triangles := _own_triangles(thing, piece)):
        scores += front_scores(triangles, piece.category)
    weight = {"always": 0.9, "often": 0.7, "free": 0.2}[CATEGORIES.get(piece.category, Category()).wall]
    behind = np.array([[t.to_world(x * t.size[0], t.size[1] / 2 + 0.25) for x in (-0.25, 0.25)] for t in turns])
    walled = ~shapely.contains_xy(room, behind[..., 0], behind[..., 1]).any(1)
    scores += weight * (walled - 1.0 * np.roll(walled, 2))
    if piece.category in SEATS:
        tables = [Polygon(other.corners()) for other in others if other.category in TABLES]
        ahead = shapely.points([t.to_world(0, -t.size[1] / 2 - 0.3) for t in turns])
        scores += 0.9 * shapely.intersects(shapely.union_all(tables), ahead)
    return turns[scores.argmax()]


def boxes_in(block: Polygon, base: float, top: float, handle: str) -> Iterator[Piece]:
    """A built-in block as obstacles: one box, or a few side by side where a corner of it is cut off."""
    a, b = np.array(shapely.oriented_envelope(block).exterior.coords[:2])
    yaw = float(np.arctan2(*(b - a)[::-1]))
    frame, shape = Piece(OBSTACLE, (0, 0, 0), (1, 1, 1), yaw), rotate(block, -yaw, (0, 0), use_radians=True)
    _, bottom, _, end = shape.bounds
    for left, right in pairwise(np.unique(shapely.get_coordinates(shape.simplify(0.02))[:, 0].round(3)).tolist()):
        cuts = [
            shape.intersection(shapely.LineString([(x, bottom), (x, end)])).bounds
            for x in (left + 0.002, right - 0.002)
        ]
        low, high = max(cut[1] for cut in cuts), min(cut[3] for cut in cuts)
        if right - left > 0.03 and high - low > 0.03:
            location = (*frame.to_world((left + right) / 2, (low + high) / 2), base)
            yield Piece(OBSTACLE, location, (right - left, high - low, top - base), yaw, name="built-in", handle=handle)
