"""Rugs, cushions, throws and curtains."""

import math

import numpy as np

from .draft import Draft, builds
from .kit import curve, split, xyz
from .topology import circle, ramp

_DIAMOND = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)])


def _weave(m: Draft, role: str, centres: np.ndarray, outline: np.ndarray, z: float) -> None:
    """The same flat figure at each centre."""
    points = np.reshape(centres, (-1, 1, 2)) + outline
    m.flat(role, xyz(points[..., 0], points[..., 1], z))


def _border(m: Draft, role: str, outline: np.ndarray, half: np.ndarray, inset: float, width: float, z: float) -> None:
    rings = np.array([outline * (half - inset), outline * (half - inset - width)])
    m.loft(role, xyz(rings[..., 0], rings[..., 1], z), caps=False)


def _lattice(half: np.ndarray, pitch: float) -> tuple[np.ndarray, np.ndarray]:
    """The centres of cells that tile a rectangle, and half a cell."""
    counts = np.maximum(1, np.round(2 * half / pitch)).astype(int)
    x, y = ((2 * np.arange(n) + 1 - n) * h / n for n, h in zip(counts, half, strict=True))
    return np.stack(np.meshgrid(x, y), -1), half / counts


@builds("rug", "rug")
def rug(m: Draft, w: float, d: float, h: float) -> None:
    oval, half, square = m.says("round", "circular", "oval"), np.array((w, d)) / 2, circle(4).T
    step = 0.13 * h  # between layers of the figure: any less, and they flicker in the viewport
    z, unit = h - 2 * step, min(1.0, min(w, d) / 1.8)
    kind = (
        "border"
        if oval
        else m.variant(
            scandinavian="trellis striped",
            mid_century="kilim trellis",
            modern="border striped",
            industrial="kilim persian",
            classic="persian",
        )
    )
    fringe = 0.05 * unit * (kind != "border")
    half[0] -= fringe
    m.slab("rug", 2 * half[0], d, (0, z - step), None if oval else 0.015)
    if fringe:
        tassels = np.stack(
            np.meshgrid((fringe / 2 - w / 2, w / 2 - fringe / 2), (d - 0.04) * (ramp(int(d / 0.025) + 2) - 0.5)), -1
        )
        _weave(m, "linen", tassels, square * (fringe / 2, 0.006), 0.25 * h)
    if kind == "border":
        for inset, width in ((0.1, 0.05), (0.19, 0.012)):
            _border(m, "pattern", circle(48).T if oval else square, half, inset * unit, width * unit, h)
    elif kind == "striped":
        for a, b in split(2 * half[0] - 0.2, max(2, round(w / 0.45))):
            for shift, wide in ((-0.05, 0.005), (0, 0.02), (0.05, 0.005)):
                _weave(m, "pattern", np.array(((a + b) / 2 + shift, 0)), square * (wide, half[1] - 0.006), h)
    elif kind == "trellis":
        centres, cell = _lattice(half - 0.03, 0.5 * unit)
        _weave(m, "pattern", centres, _DIAMOND * cell, z)
        _weave(m, "rug", centres, _DIAMOND * cell * 0.92, z + step)
        _weave(m, "pattern", centres, _DIAMOND * cell * 0.1, h)
    elif kind == "kilim":
        centres, cell = _lattice(half - (0.06, 0.02), 0.3 * unit)
        for role, scale, level in (("pattern", 1, z), ("rug", 0.62, z + step), ("second", 0.3, h)):
            _weave(m, role, centres[:, ::2], _DIAMOND * cell * (0.75, 1) * scale, level)
        for shift in (-0.4, 0, 0.4) * (centres.shape[1] > 1):
            bar = square * (cell[0] * (0.05 if shift else 0.14), half[1] - 0.01)
            _weave(m, "pattern", centres[0, 1::2] * (1, 0) + (shift * cell[0], 0), bar, z)
    else:
        for inset, width in ((0.03, 0.015), (0.07, 0.17), (0.265, 0.015)):
            _border(m, "pattern", square, half, inset * unit, width * unit, z)
        centres, cell = _lattice(half - 0.07 * unit, 0.17 * unit)
        edge = np.concatenate((centres[0], centres[-1], centres[1:-1, 0], centres[1:-1, -1]))
        rosette = circle(24).T * np.tile((1, 0.92, 0.7, 0.92), 6)[:, None]
        _weave(m, "faded", edge, _DIAMOND * cell * 0.92, z + step)
        _weave(m, "pattern", edge, rosette * cell * 0.4, h)
        field, cell = _lattice(half - 0.3 * unit, 0.15 * unit)
        _weave(m, "faded", field, _DIAMOND * cell * 0.6, z)
        medallion = (
            circle(48).T
            * (0.86 + 0.1 * circle(48)[0] ** 8 + 0.1 * circle(48)[1] ** 8 + np.tile((0.04, 0, -0.04, 0), 12))[:, None]
        )
        _weave(m, "pattern", np.zeros(2), medallion * half * 0.42, z + step)
        _weave(m, "faded", np.zeros(2), medallion * half * 0.3, h)


@builds("pillow", "accent second muted")
def pillow(m: Draft, w: float, d: float, h: float) -> None:
    with m.at(lean=0.36):
        m.pillow(("accent", "accent", "muted", "second", "second")[m.design.copy % 5], w, h / 0.94, 0.8 * d)


@builds("throw", "second")
def throw(m: Draft, w: float, d: float, h: float) -> None:
    for i, z in enumerate(split((0, h), 3, -0.1 * h)):
        m.cushion("second", w - 0.012 * i, (0.008 * i - d / 2, d / 2), z, h, (0.004, 0.004, 0.002))


@builds("floor_cushion", "accent")
def floor_cushion(m: Draft, w: float, d: float, h: float) -> None:
    m.cushion("accent", w, d, (0, h), 0.04, (0.015, 0.015, 0.25 * h))


@builds("napkin", "muted")
def napkin(m: Draft, w: float, d: float, h: float) -> None:
    for i, z in enumerate(split((0, h), 2)):
        m.cushion("muted", (-w / 2, w / 2 - 0.008 * i), d - 0.004 * i, z, h)


@builds("curtain", "curtain")
def curtain(m: Draft, w: float, d: float, h: float) -> None:
    """One panel, drawn back, on its own length of track."""
    folds = max(3, round(w / 0.095))
    u, fall = ramp(8 * folds + 1), 1 - ramp(7)[:, None]
    phase = 2 * math.pi * folds * u + 1.1 * fall * np.sin(9 * u + 2 * m.design.copy)
    x = w * (u - 0.5) * (0.93 + 0.07 * fall)
    m.sheet("curtain", xyz(x, d / 2 * np.sin(phase) * (0.55 + 0.45 * fall**0.5), (1 - fall) * (h - 0.02)))
    m.box("white", w, 0.6 * d, (h - 0.025, h))


@builds("bean_bag", "chair")
def bean_bag(m: Draft, w: float, d: float, h: float) -> None:
    radius, z = (
        column[:, None] for column in curve((0.5, 0), (1.02, 0), (1.05, 0.4), (0.85, 0.9), (0.5, 1), (0.02, 1)).T
    )
    cos, sin = circle(40)
    seams = 1 - 0.025 * (np.arange(40) % 5 == 0)
    x, y = radius * cos * seams, radius * sin * seams
    hollow = 0.42 * np.exp(-(x**2 / 0.35 + (y + 0.05) ** 2 / 0.22))
    m.loft("chair", xyz(x * w / 2, y * d / 2, h * z * (0.82 + 0.3 * y - hollow * z)))
