"""Beds, made up with a draped duvet, a throw and pillows."""

import math

import numpy as np

from ..core.decor.forms import bed_height, bunk_heights, mattress_width
from .draft import Draft, builds
from .kit import arc, ends, split, xyz
from .parts import CORNERS, flutes, frame, legs, rails
from .topology import ramp

_ROLL = 0.07  # the radius with which bedding goes over the mattress's edge


def _over_edge(hang: float) -> np.ndarray:
    """Distances along cloth that goes round the edge and then hangs."""
    bend = _ROLL * math.pi / 2
    return np.r_[bend * ramp(4)[1:], bend + max(hang - _ROLL, 0.01) * ramp(4)[1:]]


def _drape(
    m: Draft, role: str, half: float, foot: float, top: float, y: tuple[float, float], hang: float, layer: float
) -> None:
    """Cloth over the span `y` of a bed whose flat top reaches to x = ±half and y = foot.

    All layers share one field of creases, so one lies on another `layer` metres lower.
    """
    over = _over_edge(hang)
    u = np.r_[-half - over[::-1], half * (2 * ramp(29) - 1), half + over]
    rows = y[0] + (y[1] - y[0]) * ramp(max(4, round((y[1] - y[0]) / 0.05)))
    first = foot - over[::-1] if y[0] <= foot else y[0] - np.array([0.012, 0.018, 0.012])
    v = np.r_[first, rows, y[1] + np.array([0.012, 0.018, 0.012])][:, None]
    lift = np.full(v.shape, layer, float)
    lift[-3:, 0] -= (0.004, 0.014, 0.04)  # a rolled hem
    if y[0] > foot:
        lift[:3, 0] -= (0.04, 0.014, 0.004)

    x, along = u.clip(-half, half), np.maximum(v, foot)
    dx, dy = u - x, v - along
    beyond = np.hypot(dx, dy) + 1e-9
    angle = np.minimum(beyond / _ROLL, math.pi / 2)
    drop = np.minimum(beyond - angle * _ROLL, hang - _ROLL + 0.05)
    phase = m.design.seed % 17
    folds = np.sin(13 * (along + x) + 5 * np.arctan2(-dy, np.abs(dx) + 1e-9) + 2 * np.sin(5 * (along - x) + phase))
    ridges = (1 - np.abs(np.sin(5.5 * v + 2.5 * u + 1.3 * np.sin(3.1 * u + phase)))) ** 2 * np.sin(
        2.3 * u - 3 * v + phase
    )
    creases = 0.006 * np.sin(7 * u + 4 * v + 2.2 * np.sin(5 * v + phase)) + 0.016 * ridges
    radius = _ROLL + lift + creases + drop * (0.04 + 0.09 * folds)
    out = radius * np.sin(angle) / beyond
    m.sheet(role, xyz(x + dx * out, along + dy * out, top - _ROLL + radius * np.cos(angle) - drop))


def _bedding(m: Draft, width: float, y: tuple[float, float], top: float, ceiling: float, hang: float) -> None:
    """`top` is the duvet's, and no pillow rises above `ceiling`."""
    sheet = top - 0.04
    m.cushion("linen", width - 0.03, (y[0] + 0.035, y[1]), (sheet - 0.22, sheet), 0.085)
    half, foot, fold = width / 2 + 0.015 - _ROLL, y[0] + _ROLL, y[1] - 0.62
    _drape(m, "duvet", half, foot, top, (foot, fold - 0.03), hang, 0)
    _drape(m, "linen", half, foot, top, (fold - 0.26, fold), hang - 0.02, 0.024)
    _drape(m, m.variant("second accent"), half, foot, top, (foot + 0.08, foot + 0.62), hang + 0.03, 0.013)

    room = ceiling - sheet
    places = split(width - 0.08, 2 if width > 1.25 else 1, 0.03)
    for a, b in places:
        middle, wide = (a + b) / 2, min(b - a, 0.76)
        for role, size, away, steep in (("linen", 0.47, 0.25, 0.42), ("muted", 0.43, 0.44, 0.55)):
            lean = max(steep, math.acos(min(1, max(0.05, (room - 0.06) / size))))
            if role == "muted" and lean > 1.0:
                continue
            base = y[1] - max(away, size * math.sin(lean) + away - 0.22)
            with m.at(middle, base, sheet - 0.01 + 0.05 * math.sin(lean), m.random.uniform(-0.04, 0.04), lean):
                m.pillow(role, wide - 0.07 * (role == "muted"), size, 0.19)
    if room > 0.34:
        with m.at(0, y[1] - 0.6, sheet + 0.015, 0.04, 0.55):
            m.pillow("accent", min(0.56, 0.5 * width), 0.32, 0.15)


def _spindles(m: Draft, role: str, w: float, y: float, z: tuple[float, float], radius: float) -> None:
    for side in (-1, 1):
        m.rod(role, (side * (w / 2 - 2 * radius), y, 0), (side * (w / 2 - 2 * radius), y, z[1]), 2 * radius, sides=12)
    for level in (z[0], z[1] - 0.04):
        m.rod(role, (2 * radius - w / 2, y, level), (w / 2 - 2 * radius, y, level), 1.7 * radius)
    for _, x in split(w - 4 * radius, round(w / 0.11) + 1)[:-1]:
        m.rod(role, (x, y, z[0]), (x, y, z[1] - 0.04), radius)


def _headboard(m: Draft, kind: str, w: float, back: float, h: float) -> float:
    """Returns the y of its face."""
    if kind == "channel":
        for span in split(w, max(4, round(w / 0.2)), -0.004):
            m.cushion("bed", span, (back - 0.1, back), (0.03, h), 0.045)
    elif kind == "upholstered":
        for span in split(w, 2 if w > 1.5 else 1, 0.002):
            m.cushion("bed", span, (back - 0.11, back), (0.03, h), 0.04, (0, 0.012, 0))
    elif kind == "arched":
        outline = np.vstack(([(w / 2, 0.03)], arc(w / 2, 0.22, 0, 180, 21, 0.8, (0, h - 0.22)), [(-w / 2, 0.03)]))
        for role, steps in (
            ("wood", ((0, 0), (0, 0.06), (0.008, 0.068))),
            ("bed", ((0.05, 0.06), (0.055, 0.085), (0.08, 0.1), (0.12, 0.103))),
        ):
            inset, out = np.array(steps).T[:, :, None]
            m.loft(role, xyz(outline[:, 0] * (1 - 2 * inset / w), back - out, outline[:, 1] * (1 - inset / h)))
    elif kind in ("spindle", "metal"):
        _spindles(
            m,
            "wood" if kind == "spindle" else "metal",
            w,
            back - 0.022,
            (0.3, h),
            0.011 if kind == "spindle" else 0.008,
        )
    elif kind == "cane":
        frame(m, "wood", w, (back - 0.04, back), (0, h), 0.065)
        m.box("wood", 0.05, (back - 0.038, back - 0.002), (0.06, h - 0.06))
        m.box("cane", w - 0.1, (back - 0.025, back - 0.015), (0.05, h - 0.05), 0)
    elif kind == "fluted":
        m.box("wood", w, (back - 0.045, back), (0, h))
        flutes(m, "wood", w - 0.01, back - 0.053, (0, h - 0.005), 0.045)
    else:
        for z in split((0.2, h), max(2, round(h / 0.24)), 0.004):
            m.box("wood", w - 0.01, (back - 0.05, back - 0.02), z)
        for side in (-1, 1):
            m.box("leg", (side * (w / 2 - 0.035), side * w / 2), (back - 0.055, back), (0, h))
    return back - (0.1 if kind in ("channel", "upholstered", "arched") else 0.055)


@builds("double_bed single_bed", "bed duvet")
def bed(m: Draft, w: float, d: float, h: float) -> None:
    top, width, canopy = bed_height(m.piece), mattress_width(m.piece), h > 1.75
    kind = m.variant(
        scandinavian="cane upholstered spindle", mid_century="channel fluted cane", modern="upholstered channel",
        industrial="metal planks", classic="arched",
    )  # fmt: skip
    if m.says("wood", "wooden", "oak", "walnut", "pine") and kind in ("channel", "upholstered", "metal"):
        kind = "fluted"
    head = _headboard(m, kind, w - 0.08 * canopy, d / 2 - 0.004 * canopy, 1.2 if canopy else h)
    outer, deck = min(w - 0.02, width + 0.3 + canopy), top - 0.25
    lift = 0.04 if m.style == "modern" else 0.5 * deck
    y = (0.008 - d / 2 if canopy else -d / 2, head + 0.02)
    if kind in ("channel", "upholstered", "arched"):
        m.cushion("bed", outer, y, (lift, deck + 0.02), 0.035)
    else:
        m.slab("metal" if kind == "metal" else "wood", outer, y, (lift, deck + 0.01), 0.025)
    legs(m, outer, y, lift + 0.01, 0.032, 0.14 if m.style == "modern" else 0.07)
    _bedding(m, width, (0.06 - d / 2, head), top, h, 0.24)
    if canopy:
        role = "metal" if m.style in ("industrial", "modern") else "wood"
        for sx, sy in CORNERS:
            m.box(role, (sx * (w / 2 - 0.05), sx * w / 2), (sy * (d / 2 - 0.05), sy * d / 2), (0, h - 0.05))
        rails(m, role, w, d, (h - 0.05, h), 0.05)


@builds("bunk_bed", "wood")
def bunk_bed(m: Draft, w: float, d: float, h: float) -> None:
    """Its long side, with the ladder, is the front."""
    if d > w:
        with m.at(turn=math.pi / 2):
            bunk_bed(m, d, w, h)
        return
    lower, upper = (z - 0.22 for z in bunk_heights(m.piece))
    ladder = min(0.3, max(0.04, d - 1.25))
    y = (ladder - d / 2, d / 2)
    for sx, edge in ((sx, edge) for sx in (-1, 1) for edge in ((y[0], y[0] + 0.055), (y[1] - 0.055, y[1]))):
        m.box("wood", (sx * (w / 2 - 0.055), sx * w / 2), edge, (0, h), 0.006)
    inside = (y[0] + 0.012, y[1] - 0.012)
    for deck, roof in ((lower, upper - 0.2), (upper, h)):
        rails(m, "wood", w - 0.024, inside, (deck - 0.1, deck + 0.04), 0.028)
        m.box("wood", w - 0.06, (y[0] + 0.03, y[1] - 0.03), (deck - 0.05, deck - 0.03), 0)
        with m.at(0, (y[0] + y[1]) / 2, turn=math.pi / 2):
            _bedding(m, y[1] - y[0] - 0.16, (0.07 - w / 2, w / 2 - 0.05), deck + 0.22, min(roof, deck + 0.42), 0.16)
    steps = (w / 2 - 0.58, w / 2 - 0.14)
    for z in ((h - 0.08, h - 0.015), ((upper + h) / 2 - 0.02, (upper + h) / 2 + 0.035), (0.52, 0.6)):
        for side in (-1, 1):
            m.box("wood", (side * (w / 2 - 0.04), side * (w / 2 - 0.015)), inside, z)
        m.box("wood", w - 0.06, (y[1] - 0.04, y[1] - 0.015), z)
        if z[0] > upper:
            m.box("wood", (0.03 - w / 2, steps[0]), (y[0] + 0.015, y[0] + 0.04), z)
    for x in steps:
        m.rod("wood", (x, 0.018 - d / 2, 0), (x, y[0] - 0.006, h - 0.015), 0.018, sides=4)
    for _, rung in split((0, upper), round(upper / 0.27)):
        at = 0.018 - d / 2 + (ladder - 0.024) * rung / h
        m.rod("wood", (steps[0], at, rung), (steps[1], at, rung), 0.015)


@builds("crib", "body")
def crib(m: Draft, w: float, d: float, h: float) -> None:
    for side in (-1, 1):
        _spindles(m, "body", w, side * (d / 2 - 0.02), (0.22 * h, h), 0.01)
        with m.at(turn=math.pi / 2):
            _spindles(m, "body", d - 0.001, side * (w / 2 - 0.021), (0.22 * h, h - 0.001), 0.01)
    m.cushion("linen", w - 0.07, d - 0.07, (0.22 * h, 0.22 * h + 0.13), 0.03)
    x, y = (ends(w - 0.09), (0.05 - d / 2, 0)) if d > w else ((0.05 - w / 2, 0), ends(d - 0.09))
    m.cushion("muted", x, y, (0.22 * h + 0.1, 0.22 * h + 0.155), 0.02, (0, 0, 0.01))
