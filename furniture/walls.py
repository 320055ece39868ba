"""What hangs on a wall. Pictures are composed of flat shapes in the room's colours, so they show in Solid view."""

import itertools
import math

import numpy as np

from .draft import Draft, builds
from .kit import arc, xyz
from .parts import frame
from .topology import circle, ramp

Shapes = list[tuple[str, np.ndarray]]  # a role and an outline within ±1, from back to front
_INKS = ("accent_paint", "muted_paint", "second_paint")


def _landscape(m: Draft, aspect: float) -> Shapes:
    x, draw = 1 - 2 * ramp(25), m.random.uniform
    sun = circle(28).T * np.array((1, aspect)) * 0.2 / max(aspect, 1) ** 0.7 + (draw(-0.5, 0.5), 0.52)
    shapes = [("accent_paint", sun)]
    for level, role in ((0.1, "muted_paint"), (-0.2, "clay"), (-0.45, "second_paint"), (-0.76, "black")):
        ridge = level + 0.14 * np.sin(draw(1.5, 3) * x + draw(0, 6)) + 0.04 * np.sin(6 * x + draw(0, 6))
        shapes.append((role, np.vstack(([(-1, -1), (1, -1)], np.c_[x, ridge]))))
    return shapes


def _arches(m: Draft, aspect: float) -> Shapes:
    shapes, side = [], m.random.choice((-0.12, 0.12))
    for i, role in enumerate(("accent_paint", "paper", "muted_paint", "paper", "second_paint")):
        half = 0.68 - 0.125 * i
        bow = arc(half, min(half * aspect, 1.3 * half), 0, 180, 19, at=(side, -0.3 if aspect > 1 else -0.15))
        shapes.append((role, np.vstack(([(side - half, -0.82), (side + half, -0.82)], bow))))
    return [*shapes, ("black", circle(24).T * np.array((1, aspect)) * 0.14 / max(aspect, 1) + (-4.6 * side, 0.68))]


def _pebbles(m: Draft, _: float) -> Shapes:
    draw, (cos, sin) = m.random.uniform, circle(32)
    shapes = []
    for role, x, y, size in (
        ("muted_paint", -0.2, 0.25, 0.6),
        ("accent_paint", 0.3, -0.1, 0.48),
        ("second_paint", -0.25, -0.48, 0.36),
        ("black", 0.48, 0.55, 0.15),
    ):
        angles = np.arctan2(sin, cos)
        radius = size * (1 + 0.1 * np.sin(2 * angles + draw(0, 6)) + 0.06 * np.sin(3 * angles + draw(0, 6)))
        shapes.append((role, np.c_[x + radius * cos, y + radius * sin]))
    return shapes


def _sprig(m: Draft, _: float) -> Shapes:
    count, plump = ((7, 0.17), (15, 0.09), (9, 0.33))[m.design.copy % 3]
    t, bend, along = ramp(count + 2), (0.25, -0.1, -0.25)[m.design.copy % 3], ramp(9)
    stem = np.c_[bend * (t**2 - 0.3), 1.35 * t - 0.85]
    shapes = [("muted_paint", circle(32).T * (0.66, 0.52) + (-0.4 * bend, 0.05))]
    shapes.append(("leaf_print", np.vstack((np.add(stem, (0.012, 0)), np.add(stem[::-1], (-0.012, 0))))))
    blade = np.r_[along, along[-2:0:-1]] - 1j * plump * circle(16)[1]
    for i, (x, y) in enumerate(stem[2:]):
        leaf = (
            blade
            * (0.68 - 0.6 * plump - 0.2 * i / count)
            * np.exp(1j * (math.pi / 2 + 0.9 * (-1) ** i * (i < count - 1)))
        )
        shapes.append(("leaf_print", np.c_[x + leaf.real, y + leaf.imag]))
    return shapes


def _tiles(m: Draft, aspect: float) -> Shapes:
    columns, rows = max(2, round(3 * math.sqrt(aspect))), max(2, round(3 / math.sqrt(aspect)))
    quarter, shapes = np.vstack(([(0, 0)], arc(2, 2, 0, 90, 11))) - 1, []
    for i in range(columns * rows):
        turned = (quarter @ (1, 1j)) * 1j ** m.random.randrange(4)
        cell = np.c_[turned.real + 2 * (i % columns) + 1, turned.imag + 2 * (i // columns) + 1] / (columns, rows) - 1
        shapes.append((m.random.choice((*_INKS, *_INKS, "black")), 0.9 * cell))
    return shapes


_SUBJECTS = {"landscape": _landscape, "arches": _arches, "abstract": _pebbles, "botanical": _sprig, "geometric": _tiles}


@builds("painting", "accent_paint")
def painting(m: Draft, w: float, d: float, h: float) -> None:
    edge = min(0.04 if m.style == "classic" else 0.016, 0.08 * min(w, h))
    frame(m, {"classic": "brass", "modern": "black", "industrial": "black"}.get(m.style, "wood"), w, d, (0, h), edge)
    m.box("paper", w - edge, (0, d / 2 - 0.001), (edge / 2, h - edge / 2), 0)
    margin = edge + 0.08 * min(w, h)
    x, z = w / 2 - margin, h / 2 - margin
    if w > 1.25 * h:
        subject = m.variant(
            "landscape geometric", classic="landscape", modern="abstract landscape", scandinavian="landscape"
        )
    else:
        subject = m.variant("abstract arches geometric", classic="botanical", scandinavian="botanical arches abstract")
    shapes = _SUBJECTS[subject](m, x / z)
    # Each change of colour lies a little farther out, far enough not to flicker in the viewport.
    layers = np.cumsum([True, *(a[0] != b[0] for a, b in itertools.pairwise(shapes))])
    for (role, outline), out in zip(shapes, 0.35 * d * layers / layers[-1], strict=True):
        m.flat(role, xyz(outline[:, 0] * x, -out, h / 2 + outline[:, 1] * z)[None])


@builds("photo_frame", "wood black brass")
def photo_frame(m: Draft, w: float, d: float, h: float) -> None:
    if d < 0.04:
        painting(m, w, d, h)
        return
    with m.at(y=0.007 - d / 2, lean=0.2):
        painting(m, w, 0.014, h)
    m.rod("black", (0, d / 2 - 0.004, 0), (0, 0.016 + 0.12 * h - d / 2, 0.6 * h), 0.004, sides=4)


@builds("wall_clock clock", "metal")
def clock(m: Draft, w: float, d: float, h: float) -> None:
    r, face = w / 2, d / 2 - 0.008
    with m.at(z=h - r, lean=-math.pi / 2):
        m.lathe("metal", [(r, -d / 2), (r, d / 2), (0.93 * r, d / 2), (0.93 * r, face - 0.002)], sides=32)
        m.lathe("paper", [(0.93 * r, face - 0.001), (0.93 * r, face)], sides=32)
        marks = [(i * math.pi / 6, 0.72, 0.85) for i in range(12)]
        for turn, start, end in (*marks, (1.0, -0.1, 0.48), (-1.05, -0.1, 0.7)):
            with m.at(turn=turn):
                m.box("black", 0.04 * r, (start * r, end * r), (face, face + 0.002), 0)
    for side in (-1, 1) * (h > w):
        m.rod("metal", (side * 0.65 * r, 0, 0), (side * 0.45 * r, 0, h - 1.7 * r), 0.004)


@builds("wall_shelf", "wood")
def wall_shelf(m: Draft, w: float, d: float, h: float) -> None:
    m.slab("wood", w, d, (0, h), 0.01)


@builds("board", "wood")
def board(m: Draft, w: float, d: float, h: float) -> None:
    ground = "white" if m.says("whiteboard", "calendar") else "black" if m.says("blackboard", "chalkboard") else "clay"
    frame(m, "steel" if ground == "white" else "wood", w, d, (0, h), 0.022)
    m.box(ground, w - 0.02, (0, d / 2 - 0.001), (0.01, h - 0.01), 0)
    for i in range(5):
        with m.at(w * (0.16 * i - 0.32), -0.001, h * m.random.uniform(0.3, 0.7), roll=m.random.uniform(-0.1, 0.1)):
            m.box(("paper", *_INKS)[i % 4], 0.1 * w, 0.001, 0.18 * h, 0)
