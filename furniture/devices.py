"""Screens and other electronics."""

import math

import numpy as np

from .draft import Draft, builds
from .kit import Span, ends, split, xyz
from .parts import shrunk
from .topology import circle


def _display(m: Draft, role: str, w: float, y: Span, z: tuple[float, float]) -> None:
    front = ends(y)[0]
    m.box(role, w, (front + 0.001, ends(y)[1]), z, 0.002)
    m.box("screen", w - 0.014, (front, front + 0.002), shrunk(z, 0.007), 0)


def _keys(m: Draft, role: str, x: Span, y: Span, z: float, columns: int = 13, rows: int = 4) -> None:
    across, along = np.array(split(x, columns, 0.003)), np.array(split(y, rows, 0.003))
    m.flat(role, xyz(across[None, :, (0, 1, 1, 0)], along[:, None, (0, 0, 1, 1)], z).reshape(-1, 4, 3))


@builds("tv", "black")
def tv(m: Draft, w: float, d: float, h: float) -> None:
    """A shallow box means that it hangs on the wall."""
    if d < 0.1:
        _display(m, "black", w, (-d / 2, 0), (0, h))
        m.box("black", 0.5 * w, (0, d / 2), (0.25 * h, 0.75 * h))
        return
    _display(m, "black", w, 0.026, (0.06, h))
    m.box("black", 0.6 * w, (0.01, 0.04), (0.1, 0.55 * h), 0.01)
    for x, y in ((x, y) for x in (-0.34 * w, 0.34 * w) for y in (0.006 - d / 2, d / 2 - 0.006)):
        m.rod("black", (x, y, 0.006), (x, 0, 0.07), 0.006, sides=4)


@builds("monitor", "steel")
def monitor(m: Draft, w: float, d: float, h: float) -> None:
    m.slab("steel", 0.36 * w, d, (0, 0.008), 0.02)
    m.box("steel", 0.07, (0.02, 0.034), (0.004, 0.6 * h))
    _display(m, "steel", w, (0, 0.02), (0.26 * h, h))


@builds("laptop", "steel")
def laptop(m: Draft, w: float, d: float, h: float) -> None:
    hinge = 0.3 * d
    m.slab("steel", w, (-d / 2, hinge), (0, 0.011), 0.01)
    _keys(m, "black", w - 0.04, (-0.15 * d, hinge - 0.015), 0.0115)
    with m.at(0, hinge, 0.008, lean=math.atan2(d / 2 - hinge, h)):
        _display(m, "steel", w, 0.006, (0, math.hypot(h - 0.008, d / 2 - hinge)))


@builds("keyboard remote", "steel")
def keyboard(m: Draft, w: float, d: float, h: float) -> None:
    m.slab("steel" if w > d else "black", w, d, (0, h - 0.0005), 0.008)
    _keys(m, "white", w - 0.016, d - 0.016, h, *((14, 5) if w > d else (3, 8)))


@builds("mouse", "white")
def mouse(m: Draft, w: float, d: float, h: float) -> None:
    m.lathe(
        "white",
        np.multiply([(0.9, 0), (1, 0.2), (0.9, 0.55), (0.6, 0.87), (0.2, 1)], (w / 2, h)),
        sides=16,
        squash=d / w,
    )


@builds("phone tablet", "steel")
def phone(m: Draft, w: float, d: float, h: float) -> None:
    m.slab("steel", w, d, (0, 0.9 * h), 0.01, 0.002)
    m.slab("screen", w - 0.005, d - 0.005, (0.5 * h, h), 0.008, 0.001)


@builds("speaker soundbar game_console", "wood black")
def speaker(m: Draft, w: float, d: float, h: float) -> None:
    m.box("wood" if h > w else "black", w, (0.004 - d / 2, d / 2), (0, h), 0.006)
    m.box("black", w - 0.016, (0.002 - d / 2, 0), (0.008, h - 0.008), 0)
    cos, sin = circle(20)
    for x, z, r in ((0, 0.34 * h, 0.33 * w), (0, 0.76 * h, 0.15 * w)) if h > w else ((0.4 * w, h / 2, 0.1 * h),):
        m.flat("steel", xyz(x + r * cos, 0.001 - d / 2, z + r * sin)[None])
        m.flat("screen", xyz(x + 0.85 * r * cos, -d / 2, z + 0.85 * r * sin)[None])


@builds("printer", "white")
def printer(m: Draft, w: float, d: float, h: float) -> None:
    m.box("white", w, (0.05 - d / 2, d / 2), (0, 0.86 * h), 0.012)
    m.box("black", w - 0.01, (0.055 - d / 2, d / 2 - 0.005), (0.86 * h, h), 0.006)
    m.box("black", 0.65 * w, (0.048 - d / 2, 0), (0.3 * h, 0.55 * h), 0)
    m.box("paper", 0.5 * w, (-d / 2, 0), (0.33 * h, 0.35 * h), 0)


@builds("record_player", "wood")
def record_player(m: Draft, w: float, d: float, h: float) -> None:
    m.box("black", w - 0.04, d - 0.04, (0, 0.15 * h), 0)
    m.box("wood", w, d, (0.15 * h, 0.62 * h), 0.005)
    for role, radius, top in (("steel", 0.45, 0.74), ("screen", 0.44, 0.78), ("accent_paint", 0.14, 0.79)):
        m.rod(role, (-0.08 * w, 0, 0.62 * h), (-0.08 * w, 0, top * h), radius * d, sides=28)
    m.rod("steel", (0.39 * w, 0.3 * d, 0.62 * h), (0.39 * w, 0.3 * d, h), 0.013)
    m.rod("steel", (0.39 * w, 0.36 * d, 0.92 * h), (0.17 * w, -0.22 * d, 0.84 * h), 0.004)
