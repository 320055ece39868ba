"""Chairs and stools. None has arms at the front, where it goes under a table."""

import math

import numpy as np

from ..core.decor.forms import is_round, seat_height
from .draft import Draft, builds
from .kit import arc, curve, split, xyz
from .parts import CORNERS, leg, legs, rails
from .sofas import barrel_chair


def _splayed_legs(m: Draft, w: float, d: float, z: float, rung: float = 0.0) -> None:
    """Feet at the box's corners, with rungs between the legs at that share of their height."""
    radius = (0.011 if m.style in ("modern", "industrial") else 0.017) * max(1, w / 0.55)
    feet = [
        np.array((sx * (w / 2 - 0.012), sy * (d / 2 - 0.012), 0)) for sx, sy in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]
    heads = [foot * (0.7, 0.58, 0) + (0, -0.03, z) for foot in feet]
    for foot, head in zip(feet, heads, strict=True):
        m.rod("leg", foot, head, 0.68 * radius, radius)
    if rung:
        joints = [foot + rung * (head - foot) for foot, head in zip(feet, heads, strict=True)]
        for i in range(4):
            m.rod("leg", joints[i - 1], joints[i], 0.008)


def _shell(m: Draft, w: float, d: float, seat: float, h: float) -> None:
    """A padded seat with a back that curves round it."""
    path = arc(w / 2 - 0.04, 0.42 * d - 0.06, -5, 185, 17, 0.72, (0, 0.08 * d))
    outline = np.vstack((path[1:-1], arc(w / 2 - 0.03, 0.58 * d - 0.005, 180, 360, 21, 0.4, (0, 0.08 * d))))
    shrink, drop = np.array(
        [(0.8, 0.085), (0.96, 0.075), (1, 0.05), (0.99, 0.025), (0.93, 0.008), (0.75, 0.001), (0.3, 0)]
    ).T[:, :, None]
    m.loft("seat", xyz(outline[:, 0] * shrink, outline[:, 1] * shrink, seat - drop))
    rise = np.sin(np.linspace(0, math.pi, len(path))) ** 0.7
    m.band("seat", path, seat - 0.07, seat + (h - seat) * (0.3 + 0.7 * np.minimum(1, 1.08 * rise)), 0.04, 0.03)


def _spindle(m: Draft, w: float, d: float, seat: float, h: float) -> None:
    m.slab("wood", w - 0.03, (0.01 - d / 2, d / 2 - 0.06), (seat - 0.032, seat), 0.11, 0.016)
    _splayed_legs(m, w, d, seat - 0.02, 0.42)
    rail = arc(w / 2 - 0.012, 0.13, 25, 155, 13, at=(0, d / 2 - 0.142))
    m.band("wood", rail, h - 0.07, h, 0.02)
    for x, y in rail[1::2] if w < 0.46 else rail[::2]:
        m.rod("wood", (0.76 * x, y - 0.075, seat - 0.01), (0.97 * x, y, h - 0.05), 0.009, 0.006)


def _bow(m: Draft, w: float, d: float, seat: float, h: float) -> None:
    """Round legs that rise to a bent back, over a padded seat."""
    radius = 0.012 if m.style in ("modern", "industrial") else 0.017
    x, back = w / 2 - 0.03, d / 2 - 0.09
    for side in (-1, 1):
        m.rod(
            "leg",
            (side * (x + 0.015), 0.015 - d / 2, 0),
            (side * (x - 0.01), 0.05 - d / 2, seat - 0.04),
            0.7 * radius,
            radius,
        )
        post = curve(
            (side * x, d / 2 - 0.015, 0), (side * (x - 0.03), back - 0.05, seat), (side * (x - 0.02), back, h - 0.04)
        )
        m.tube("leg", post, radius * np.array([0.7, 0.9, 1, 1, 0.9, 0.75]))
        m.rod("leg", (side * x, 0.035 - d / 2, 0.5 * seat), (side * (x - 0.015), back + 0.012, 0.5 * seat), 0.008)
    rails(m, "leg", 2 * x - 0.03, (0.045 - d / 2, back - 0.015), (seat - 0.08, seat - 0.04))
    m.cushion("seat", 2 * x, (0.01 - d / 2, back - 0.03), (seat - 0.05, seat), 0.02, (0.004, 0.008, 0.01))
    path = arc(w / 2 - 0.018, 0.13, 15, 165, 13, 0.85, (0, back - 0.085))
    swell = np.sin(np.linspace(0.5, math.pi - 0.5, len(path)))
    m.band(
        "seat" if m.style == "modern" else "wood",
        path,
        h - 0.04 - 0.11 * swell,
        h - 0.02 + 0.02 * swell,
        0.04 if m.style == "modern" else 0.018,
        0.012,
    )


def _framed(m: Draft, w: float, d: float, seat: float, h: float, back: str) -> None:
    """A joiner's chair whose back is a cross, a ladder or a pad."""
    x, y, lean = w / 2 - 0.022, d / 2 - 0.085, math.atan2(0.065, h - seat)
    for side in (-1, 1):
        leg(m, side * x, 0.03 - d / 2, seat - 0.045, 0.02)
        m.rod("leg", (side * x, d / 2 - 0.016, 0), (side * x, y, seat - 0.04), 0.012, 0.016, 4)
    rails(m, "leg", 2 * x + 0.02, (0.02 - d / 2, y + 0.01), (seat - 0.095, seat - 0.042))
    m.cushion("seat", w, (-d / 2, y - 0.01), (seat - 0.055, seat), 0.02, (0.003, 0.003, 0.012))
    tall = (h - seat + 0.04) / math.cos(lean)
    with m.at(0, y, seat - 0.045, lean=lean):
        for side in (-1, 1):
            m.box("leg", (side * (x - 0.016), side * (x + 0.016)), 0.03, (0, tall))
        if back == "padded":
            m.cushion("seat", 2 * x - 0.02, 0.06, (0.12, tall), 0.02, (0, 0.012, 0))
            return
        for z in (
            split((0.15, tall - 0.005), 3 if tall > 0.4 else 2, 0.06)
            if back == "ladder"
            else ((0.12, 0.15), (tall - 0.075, tall - 0.005))
        ):
            m.box("wood", 2 * x, 0.018, z)
        for side in (-1, 1) * (back == "cross"):
            m.rod(
                "wood",
                (side * (x - 0.02), side * 0.001, 0.14),
                (side * (0.02 - x), side * 0.001, tall - 0.06),
                0.008,
                sides=4,
            )


@builds("dining_chair chair", "seat wood leg")
def chair(m: Draft, w: float, d: float, h: float) -> None:
    if m.design.category == "chair" and min(w, d) > 0.7:
        barrel_chair(m, "seat", w, d, h)
        return
    seat = seat_height(m.piece)
    kind = m.variant(
        scandinavian="spindle bow",
        mid_century="bow shell",
        modern="shell bow",
        industrial="ladder shell",
        classic="cross padded",
    )
    if min(w, d) > 0.56 or m.says("upholstered", "velvet"):
        kind = "padded" if m.style == "classic" else "shell"
    if kind == "shell":
        _shell(m, w, d, seat, h)
        _splayed_legs(m, w, d, seat - 0.07)
    elif kind in ("spindle", "bow"):
        (_spindle if kind == "spindle" else _bow)(m, w, d, seat, h)
    else:
        _framed(m, w, d, seat, h, kind)


@builds("office_chair", "seat")
def office_chair(m: Draft, w: float, d: float, h: float) -> None:
    seat = seat_height(m.piece)
    with m.spread(w, d):
        for i in range(5):
            with m.at(turn=i * 2 * math.pi / 5):
                m.rod("metal", (0, 0, 0.115), (0, 0.29, 0.07), 0.019, 0.012)
                m.ball("black", (0, 0.285, 0.028), 0.028, sides=10)
    m.lathe(
        "metal", [(0.03, 0.085), (0.03, 0.24), (0.017, 0.245), (0.017, seat - 0.11), (0.09, seat - 0.075)], sides=12
    )
    x, y = min(w / 2 - 0.05, 0.26), min(d / 2 - 0.1, 0.24)
    m.cushion("seat", 2 * x, (-y - 0.05, y), (seat - 0.085, seat), 0.035, (0.008, 0.012, 0.012))
    m.tube("metal", curve((0, 0, seat - 0.09), (0, y + 0.03, seat - 0.1), (0, y + 0.05, seat + 0.2)), 0.016)
    with m.at(0, y - 0.01, seat + 0.05, lean=math.atan2(0.06, h - seat)):
        for z in split((0, h - seat - 0.05), max(2, round((h - seat) / 0.13)), -0.012):
            m.band("seat", arc(x, 0.06, 25, 155, 7) - (0, 0.045), *z, 0.048)
    for side in (-1, 1):
        out, top = side * (x + 0.025), min(seat + 0.19, h - 0.05)
        m.tube("metal", curve((0.8 * out, 0.05, seat - 0.08), (out, 0.05, seat - 0.07), (out, 0.05, top - 0.01)), 0.01)
        m.cushion("black", (out - 0.022, out + 0.022), (-0.04, y - 0.04), (top - 0.022, top), 0.01)


@builds("bar_stool", "seat leg")
def bar_stool(m: Draft, w: float, d: float, h: float) -> None:
    seat = seat_height(m.piece)
    _splayed_legs(m, w, d, seat - 0.05, 0.36)
    if seat < h:
        _shell(m, w, d, seat, h)
    else:
        _pad(m, "seat", 0.9 * w, 0.9 * d, (seat - 0.06, seat))


def _pad(m: Draft, role: str, w: float, d: float, z: tuple[float, float]) -> None:
    """A round cushion."""
    r, edge = w / 2, min(0.07, (z[1] - z[0]) / 2, w / 7)
    side = curve(
        (r - 1.4 * edge, z[0]),
        (r, z[0]),
        (r, z[0] + edge),
        (r, z[1] - edge),
        (r, z[1] - 0.004),
        (r - 1.6 * edge, z[1] - 0.002),
    )
    m.lathe(role, [*side, (0.4 * r, z[1])], sides=28, squash=d / w)


@builds("stool", "chair")
def stool(m: Draft, w: float, d: float, h: float) -> None:
    pouf = m.says("pouf", "pouffe")
    if not (pouf or is_round(m.piece)):
        lift = 0.04 if m.style == "modern" else h - min(0.2, 0.45 * h) if w > 0.55 else h - 0.11
        m.cushion("chair", w, d, (lift, h), 0.045, (0.004, 0.004, 0.012))
        legs(m, w, d, lift + 0.015, 0.021, 0.045)
    elif pouf or m.variant("legs", modern="drum", scandinavian="pouf legs", mid_century="drum legs") == "pouf":
        ribs = np.arange(96)
        radius, z = curve((0.3, 0), (1, 0), (1.04, 0.5), (1, 1), (0.5, 1), (0.02, 0.99)).T[:, :, None]
        radius = radius * (1 - 0.035 * (ribs % 4 == 0) - 0.008 * (ribs % 2))
        m.loft(
            "chair",
            xyz(radius * np.cos(ribs * math.pi / 48) * w / 2, radius * np.sin(ribs * math.pi / 48) * d / 2, z * h),
        )
    elif m.variant("legs", modern="drum", mid_century="drum legs") == "drum":
        m.slab("metal", w - 0.03, d - 0.03, (0, 0.06), None)
        _pad(m, "chair", w, d, (0.05, h))
    else:
        _pad(m, "chair", w, d, (h - 0.11, h))
        for sx, sy in CORNERS:
            leg(m, 0.3 * sx * w, 0.3 * sy * d, h - 0.1, 0.02, (0.7 * sx, 0.7 * sy))


@builds("bench", "chair wood leg")
def bench(m: Draft, w: float, d: float, h: float) -> None:
    seat = h if h < 0.7 else 0.45
    pad = 0.0 if m.says("wood", "wooden", "oak", "picnic") else 0.085
    legs(m, w, d, seat - pad - 0.02, 0.02 + 0.012 * d, 0.045)
    m.slab("wood", w, d, (seat - pad - 0.035, seat - pad), 0.03)
    for span in split(w - 0.01, max(1, round(w / 0.42)) if m.style in ("mid_century", "industrial") else 1) * bool(pad):
        m.cushion("chair", span, d - 0.01, (seat - pad - 0.008, seat), 0.03, (0.002, 0.002, 0.01))
    if seat < h:
        m.box("wood", w - 0.04, (d / 2 - 0.035, d / 2 - 0.01), (h - 0.07, h), 0.006)
        for a, b in split(w - 0.04, round(w / 0.11) + 1):
            m.rod("wood", ((a + b) / 2, d / 2 - 0.03, seat - pad - 0.01), ((a + b) / 2, d / 2 - 0.022, h - 0.05), 0.009)
