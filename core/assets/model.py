"""What an index knows of a model, and how that is told from its name and its points."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..categories import BEDS, CATEGORIES, SEATS, SOFAS, TABLES
from ..names import category_of_name, name_words
from ..room import Vector
from .colours import Colour, colour_name
from .source import Source

UNITS = (1.0, 0.01, 0.001, 0.0254)
# Libraries say "table", "cabinet" and "chair" for many things. The size decides whether one of these will do.
STAND_INS = {
    "dining_table": ("desk", "coffee_table", "side_table"),
    "cabinet": ("wardrobe", "sideboard", "dresser", "nightstand", "tv_stand"),
    "double_bed": ("single_bed",),
    "chair": ("dining_chair", "armchair"),
    "dining_chair": ("chair",),
    "stool": ("bar_stool",),
    "side_table": ("nightstand",),
    "nightstand": ("side_table",),
    "dresser": ("sideboard", "cabinet"),
    "sideboard": ("cabinet",),
    "bookcase": ("shelf",),
    "shelf": ("bookcase",),
    "ceiling_lamp": ("pendant_lamp",),
}
# With one of these in its name a chair, table or bed is not what a home is furnished with by default.
_SPECIAL = """baby beach billiard changing child children deck doll football fooseball garden hospital massage mezzanine
    outdoor park picnic pool school class technical tennis wheel"""
_SPECIAL_WORDS = frozenset(_SPECIAL.split())
_BACKED = (BEDS | SOFAS | SEATS) - {"bunk_bed", "stool", "corner_sofa"}


class Model(NamedTuple):
    asset: str
    name: str
    category: str | None  # None: only a piece of this name takes it
    size: Vector
    real: bool = True  # False: only the proportions of `size` mean anything
    style: str = ""
    words: str = ""  # of its name, colour and material
    picture: str = ""  # a Source
    bend: int = 0  # a corner sofa's open side, as the sign of X


class Shape(NamedTuple):
    """What a file's reader finds."""

    points: np.ndarray  # [n, 3], Z up
    colour: Colour | None = None
    words: str = ""


def z_up(points: np.ndarray) -> np.ndarray:
    """Y-up points in Blender's axes. What faced +Z faces -Y, and angles about the up axis keep their sign."""
    return points[..., [0, 2, 1]] * [1, -1, 1]


def rotation(source: Source) -> np.ndarray:
    """[3, 3]: from where the file's format puts the model to upright and facing -Y."""
    upright = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]) if source.z_up else np.eye(3)
    turn = np.linalg.matrix_power(np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]]), source.turn % 4)
    return np.diag([-1 if source.mirror else 1, 1, 1]) @ turn @ upright


def home_category(*names: str) -> str | None:
    """The category of the first name that has one, unless the very first says that it is a special kind."""
    if _SPECIAL_WORDS.intersection(name_words(names[0])):
        return None
    return next(filter(None, map(category_of_name, names)), None)


def describe(source: Source, name: str, category: str | None, shape: Shape, *, real: bool = True) -> Model:
    """The model of a source whose axes and scale are settled."""
    points = shape.points @ rotation(source).T
    width, depth, height = size = np.ptp(points, axis=0) * source.scale
    if not np.isfinite(size).all() or size.min() <= 1e-4 * size.max():
        raise ValueError("it has no volume")
    words = name_words(f"{colour_name(shape.colour) if shape.colour else ''} {name} {shape.words}")
    return Model(
        str(source),
        name,
        category,
        (float(f"{width:.5g}"), float(f"{depth:.5g}"), float(f"{height:.5g}")),
        real,
        words=" ".join(dict.fromkeys(words)),
        bend=_open_side(points) if category == "corner_sofa" else 0,
    )


def describe_loose(source: Source, name: str, category: str | None, shape: Shape) -> Model:
    """The model of a file that follows no data set's rules: its front and its unit are read from its shape."""
    points = shape.points @ rotation(source).T
    if not np.isfinite(points).all() or np.ptp(points, axis=0).min() <= 0:
        raise ValueError("it has no volume")
    source = replace(source, turn=front_turn(points, category))
    size = np.ptp(shape.points @ rotation(source).T, axis=0)
    usual = CATEGORIES[category].usual if category else (0.7, 0.7, 0.7)
    unit = min(UNITS, key=lambda unit: abs(np.log(size * unit / usual).mean()) + 0.3 * (unit == UNITS[-1]))
    real = not category or any(plausible(size * unit, kind) for kind in (category, *STAND_INS.get(category, ())))
    return describe(replace(source, scale=unit), name, category, shape, real=real)


def plausible(size: np.ndarray | Vector, category: str) -> bool:
    row = CATEGORIES[category]
    return bool((np.divide(row.low, 1.25) <= size).all() and (size <= np.multiply(row.high, 1.25)).all())


def front_turn(points: np.ndarray, category: str | None) -> int:
    """Quarter turns that bring the front to -Y. It is taken to be there unless the shape clearly says otherwise."""
    if category is None:
        return 0
    unit = _in_box(points)
    if category in _BACKED:  # the highest part is the backrest or the headboard
        top = unit[unit[:, 2] > 0.7]
        x, y = (top.min(axis=0) + top.max(axis=0))[:2] / 2
        if max(abs(x), abs(y)) < 0.45:
            return 0
        return (0 if y > 0 else 2) if abs(y) > abs(x) - 0.15 else (1 if x > 0 else 3)
    (width, depth, _), usual = np.ptp(points, axis=0), CATEGORIES[category].usual
    if usual[0] > 1.5 * usual[1] and depth > (1.05 if category in TABLES else 1.3) * width:
        return 3 if unit[:, 0].mean() > 0 else 1  # doors and handles have more points than a back
    return 0


def _in_box(points: np.ndarray) -> np.ndarray:
    return 2 * (points - points.min(axis=0)) / np.ptp(points, axis=0) - 1


def _open_side(points: np.ndarray) -> int:
    unit = _in_box(points)
    chaise = unit[unit[:, 1] < -0.6, 0]
    return 1 if chaise.max() < 0.1 else -1 if chaise.min() > -0.1 else 0
