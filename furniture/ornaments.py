"""Small things for tables, shelves and the floor."""

import math

import numpy as np

from .draft import Draft, builds
from .kit import arc, curve, split, xyz
from .parts import dish, lying_book, rails
from .topology import circle

_COVERS = ("second_paint", "paper", "accent_paint", "muted_paint")

# Things that are turned whole: a role, and (radius, z) as shares of the box.
_TURNED = {
    "plate": ("ceramic", [(0.55, 0), (0.7, 0.3), (1, 0.85), (1, 1), (0.7, 0.5), (0.6, 0.3)]),
    "coaster": ("clay", [(0.97, 0), (1, 0.3), (1, 0.8), (0.96, 1)]),
    "glass": (
        "glass",
        [
            (0.85, 0),
            (0.1, 0.04),
            (0.08, 0.42),
            (0.7, 0.52),
            (1, 0.68),
            (0.95, 0.85),
            (0.78, 1),
            (0.74, 1),
            (0.9, 0.68),
            (0.1, 0.46),
        ],
    ),
    "bottle": (
        "bottle",
        [(0.9, 0), (1, 0.02), (1, 0.56), (0.85, 0.64), (0.45, 0.72), (0.35, 0.78), (0.35, 0.96), (0.4, 0.96), (0.4, 1)],
    ),
    "jar": (
        "ceramic",
        [(0.8, 0), (1, 0.1), (1, 0.66), (0.8, 0.78), (0.86, 0.79), (0.86, 0.85), (0.15, 0.9), (0.22, 0.97), (0.1, 1)],
    ),
    "bin": ("metal", [(0.78, 0), (1, 0.98), (1, 1), (0.96, 1), (0.75, 0.04)]),
    "basket": (
        "cane",
        [(0.72, 0), (0.92, 0.18), (1, 0.5), (0.95, 0.8), (0.88, 0.96), (0.9, 1), (0.84, 1), (0.9, 0.5), (0.7, 0.06)],
    ),
}


def _turned(m: Draft, w: float, d: float, h: float) -> None:
    role, profile = _TURNED[m.design.category]
    m.lathe(role, np.multiply(profile, (w / 2, h)), sides=24)


for _kind, (_role, _) in _TURNED.items():
    builds(_kind, _role)(_turned)


@builds("book", " ".join(_COVERS[::2]))
def book(m: Draft, w: float, d: float, h: float) -> None:
    """A taller box holds a pile."""
    for i, z in enumerate(split((0, h), max(1, round(h / 0.03)))):
        shrink = max(0.7, 1 - 0.09 * i)
        with m.at(turn=m.random.uniform(-0.09, 0.09) * bool(i)):
            lying_book(m, _COVERS[(i + m.design.copy * 2) % 4], w * shrink, d * shrink, z)


@builds("magazine record", "second_paint accent_paint")
def magazine(m: Draft, w: float, d: float, h: float) -> None:
    m.box("paper", w, d, (0, 0.8 * h), 0)
    m.box(_COVERS[2 * m.design.copy % 4], w, d, (0.8 * h, 0.9 * h), 0)
    cos, sin = circle(20) * 0.26 * min(w, d)
    m.flat("muted_paint", xyz(cos, sin - 0.1 * d, h)[None])
    m.box("paper", 0.8 * w, (0.3 * d, 0.42 * d), (0.9 * h, h), 0)


@builds("bowl", "ceramic")
def bowl(m: Draft, w: float, d: float, h: float) -> None:
    fruit = m.says("fruit")
    dish(m, "ceramic", (0, 0, 0), w / 2, 0.7 * h if fruit else h, 24)
    for x, y in (circle(5).T * 0.2 * w).tolist() * fruit:
        m.ball("fruit", (x, y, h - 0.125 * w), 0.125 * w)


@builds("tray", "wood")
def tray(m: Draft, w: float, d: float, h: float) -> None:
    m.box("wood", w - 0.004, d - 0.004, (0, 0.25 * h), 0)
    rails(m, "wood", w, d, (0, h), 0.008)


@builds("box", "muted_paint")
def box(m: Draft, w: float, d: float, h: float) -> None:
    m.box("muted_paint", w - 0.006, d - 0.006, (0, 0.8 * h))
    m.box("muted_paint", w, d, (0.75 * h, h))
    m.box("metal", 0.2 * w, (-d / 2, 0), (0.35 * h, 0.55 * h), 0)


def _cup(m: Draft, role: str, x: float, r: float, h: float) -> None:
    m.lathe(role, [(0.8 * r, 0), (r, 0.12 * h), (r, h), (0.9 * r, h), (0.88 * r, 0.15 * h)], (x, 0, 0), 16)


def _handle(m: Draft, x: float, reach: float, h: float) -> None:
    loop = arc(reach, 0.28 * h, -100, 100, 9)
    m.tube("ceramic", xyz(x + loop[:, 0], 0, 0.52 * h + loop[:, 1]), 0.005)


@builds("mug", "ceramic")
def mug(m: Draft, w: float, d: float, h: float) -> None:
    _cup(m, "ceramic", (d - w) / 2, d / 2, h)
    _handle(m, d - w / 2, max(w - d - 0.005, 0.01), h)


@builds("pen_holder", "metal")
def pen_holder(m: Draft, w: float, d: float, h: float) -> None:
    _cup(m, "metal", 0, w / 2, 0.6 * h)
    for i, (x, y) in enumerate(circle(5).T * 0.4 * w):
        m.rod(_COVERS[i % 4], (-0.5 * x, -0.5 * y, 0.1 * h), (x, y, h - 0.008 * i), 0.0035, sides=6)


@builds("teapot", "ceramic")
def teapot(m: Draft, w: float, d: float, h: float) -> None:
    r = d / 2
    m.lathe("ceramic", curve((0.6 * r, 0), (1.1 * r, 0.15 * h), (r, 0.7 * h), (0.4 * r, 0.84 * h), (0.01, 0.88 * h)))
    m.ball("wood", (0, 0, 0.93 * h), 0.07 * h, sides=10)
    spout = curve((-0.8 * r, 0, 0.3 * h), (-0.42 * w, 0, 0.35 * h), (0.006 - w / 2, 0, 0.76 * h))
    m.tube("ceramic", spout, np.linspace(0.017, 0.007, len(spout)))
    _handle(m, 0.85 * r, w / 2 - 0.85 * r, 0.9 * h)


@builds("sculpture", "metal")
def sculpture(m: Draft, w: float, d: float, h: float) -> None:
    m.box("stone", 0.6 * w, d, (0, 0.16 * h))
    loop = arc(0.42 * w, 0.38 * h, -90, 270, 25)
    swell = 0.08 * w * (1 + 0.55 * np.cos(np.linspace(0, 2 * math.pi, 25)))
    m.tube("metal", xyz(loop[:, 0], 0.15 * d * np.sin(np.linspace(0, 4 * math.pi, 25)), 0.58 * h + loop[:, 1]), swell)


@builds("globe", "sea")
def globe(m: Draft, w: float, d: float, h: float) -> None:
    r = w / 2 - 0.004
    m.lathe("wood", [(0.6 * r, 0), (0.6 * r, 0.015), (0.1 * r, 0.03), (0.08 * r, h - 2 * r)])
    with m.at(z=h - r - 0.01, roll=0.4):
        m.ball("sea", (0, 0, 0), r - 0.006, sides=24)
        cos, sin = circle(16)
        for turn, lean, size in (
            (0.2, 0.9, 0.55),
            (0.5, 1.8, 0.4),
            (-1.5, 0.8, 0.45),
            (-1.2, 2.0, 0.36),
            (2.2, 1.0, 0.6),
        ):
            reach = size * np.linspace(1, 0.02, 5)[:, None] * (1 + 0.25 * np.sin(3 * np.arctan2(sin, cos) + 5 * turn))
            with m.at(turn=turn, lean=-lean):
                m.loft(
                    "muted_paint",
                    (r - 0.004) * xyz(np.sin(reach) * cos, np.sin(reach) * sin, np.cos(reach)),
                    caps=False,
                )
        ring = arc(r, r, -100, 100, 17)
        m.tube("brass", xyz(ring[:, 0], 0, ring[:, 1]), 0.004)


@builds("toy", "plush")
def teddy(m: Draft, w: float, d: float, h: float) -> None:
    """Built 0.26 m high; the box scales it."""
    m.ball("plush", (0, 0.02, 0.075), 0.062, 1.2)
    m.ball("plush", (0, 0.012, 0.19), 0.054)
    m.ball("paper", (0, -0.034, 0.178), 0.022, sides=10)
    m.ball("black", (0, -0.054, 0.184), 0.007, sides=6)
    for side in (-1, 1):
        m.ball("plush", (side * 0.042, 0.015, 0.238), 0.021, sides=10)
        m.ball("black", (side * 0.02, -0.035, 0.206), 0.005, sides=6)
        for a, b in (((0.03, 0, 0.026), (0.065, -0.055, 0.026)), ((0.045, 0.015, 0.125), (0.08, -0.015, 0.08))):
            m.rod("plush", (side * a[0], *a[1:]), (side * b[0], *b[1:]), 0.022)
            m.ball("plush", (side * b[0], *b[1:]), 0.025, sides=10)


@builds("object", "muted_paint")
def unknown(m: Draft, w: float, d: float, h: float) -> None:
    """Stands for a small thing that has no model."""
    m.cushion("muted_paint", w, d, (0, h), 0.012)
