"""What an index knows of a model, and how that is told from its name and its points."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..categories import CATEGORIES, HANGING
from ..front import front_scores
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
_SPECIAL = """baby beach billiard changing child children class clothes deck doll filing folding football garden
    hospital massage mezzanine opened outdoor park picnic pool ryokan school technical tennis wheelchair"""
SPECIAL_WORDS = frozenset(_SPECIAL.split())
_FRONTLESS = {"dining_table", "coffee_table", "stool", "plant", "floor_lamp", "corner_sofa", *HANGING}


class Model(NamedTuple):
    asset: str
    name: str
    category: str | None  # None: only a piece of this name takes it
    size: Vector
    real: bool = True  # False: only its proportions are known, and `size` is a guess
    style: str = ""
    words: str = ""  # of its name, colour and material
    picture: str = ""  # a Source
    bend: int = 0  # a corner sofa's open side, as the sign of X


class Shape(NamedTuple):
    """What a file's reader finds."""

    points: np.ndarray  # [n, 3], Z up
    colour: Colour | None = None
    words: str = ""
    faces: np.ndarray = np.empty((0, 3), int)  # triangles; only loose files need them


def fans(corners: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Triangles [n, 3] of polygons, given all their corners in a row and how many each has."""
    first, at = np.repeat(counts.cumsum() - counts, counts), np.arange(len(corners))
    third = at[at - first >= 2]
    return corners[np.stack([first[third], third - 1, third], axis=1)]


def z_up(points: np.ndarray) -> np.ndarray:
    """Y-up points in Blender's axes. What faced +Z faces -Y, and angles about the up axis keep their sign."""
    return points[..., [0, 2, 1]] * [1, -1, 1]


def area(triangles: np.ndarray) -> float:
    """Of [n, 3, 3]."""
    a, b, c = triangles.swapaxes(0, 1)
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)


def rotation(source: Source) -> np.ndarray:
    """[3, 3]: from where the file's format puts the model to upright and facing -Y."""
    upright = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]) if source.z_up else np.eye(3)
    turn = np.linalg.matrix_power(np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]]), source.turn % 4)
    return np.diag([-1 if source.mirror else 1, 1, 1]) @ turn @ upright


def home_category(*names: str) -> str | None:
    """The category of the first name that has one, unless the very first says that it is a special kind."""
    if SPECIAL_WORDS.intersection(name_words(names[0])):
        return None
    return next(filter(None, map(category_of_name, names)), None)


def describe(source: Source, name: str, category: str | None, shape: Shape, *, real: bool = True) -> Model:
    """The model of a source whose axes and scale are settled."""
    points = shape.points @ rotation(source).T
    width, depth, height = size = np.ptp(points, axis=0) * source.scale
    if not np.isfinite(size).all() or size.min() <= 1e-4 * size.max():
        raise ValueError("it has no volume")
    unit = _in_box(points)
    if category == "sofa" and depth > 0.5 * width and _open_side(unit):
        category = "corner_sofa"
    elif category == "chair" and "bar" in name_words(name):
        category = "bar_stool"
    colour = colour_name(shape.colour) if shape.colour else ""
    base = "swivel" if category == "chair" and _has_pedestal(unit) else ""
    words = name_words(f"{colour} {name} {base} {shape.words}")
    return Model(
        str(source),
        name,
        category,
        (float(f"{width:.5g}"), float(f"{depth:.5g}"), float(f"{height:.5g}")),
        real,
        words=" ".join(dict.fromkeys(words)),
        bend=_open_side(unit) if category == "corner_sofa" else 0,
    )


def describe_loose(source: Source, name: str, category: str | None, shape: Shape) -> Model:
    """The model of a file that follows no data set's rules: its front and its unit are read from its shape."""
    points = shape.points @ rotation(source).T
    if not np.isfinite(points).all() or np.ptp(points, axis=0).min() <= 0:
        raise ValueError("it has no volume")
    if category and len(shape.faces) and category not in _FRONTLESS:
        # The format's rule holds unless the shape clearly says otherwise.
        scores = front_scores(points[shape.faces], category) + np.array([1, 0, 0, 0])
        source = replace(source, turn=-int(scores.argmax()) % 4)
    source = lengthwise(source, shape.points, category)
    size = np.ptp(shape.points @ rotation(source).T, axis=0)
    usual = CATEGORIES[category].usual if category else (0.7, 0.7, 0.7)
    unit = min(UNITS, key=lambda unit: abs(np.log(size * unit / usual).mean()) + 0.3 * (unit == UNITS[-1]))
    real = not category or any(plausible(size * unit, kind) for kind in (category, *STAND_INS.get(category, ())))
    return describe(replace(source, scale=unit), name, category, shape, real=real)


def plausible(size: np.ndarray | Vector, category: str) -> bool:
    row = CATEGORIES[category]
    return bool((np.divide(row.low, 1.25) <= size).all() and (size <= np.multiply(row.high, 1.25)).all())


def lengthwise(source: Source, points: np.ndarray, category: str | None) -> Source:
    """Turns a table or a bunk bed so that its width is its long side, on which libraries do not agree."""
    points = points @ rotation(source).T
    width, depth, _ = np.ptp(points, axis=0)
    if category not in ("dining_table", "coffee_table", "bunk_bed") or depth <= 1.05 * width:
        return source
    ladder_right = points[:, 0].mean() > points[:, 0].min() + width / 2
    return replace(source, turn=(source.turn + (3 if ladder_right else 1)) % 4)


def _in_box(points: np.ndarray) -> np.ndarray:
    return 2 * (points - points.min(axis=0)) / np.ptp(points, axis=0) - 1


def _has_pedestal(unit: np.ndarray) -> bool:
    legs = np.abs(unit[np.abs(unit[:, 2] + 0.55) < 0.12, :2])
    return bool(len(legs) and legs.max() < 0.5)


def _open_side(unit: np.ndarray) -> int:
    chaise = unit[unit[:, 1] < -0.6, 0]
    return 1 if chaise.max() < 0.1 else -1 if chaise.min() > -0.1 else 0
