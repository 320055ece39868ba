"""Upholstered seating: sofas, corner sofas and armchairs."""

import math

import numpy as np

from ..core.decor.forms import SOFA_ARM, SOFA_DEPTH, back_depth, has_wing, seat_height
from .draft import Draft, builds
from .kit import arc, ends, split
from .parts import legs, rails, shrunk


def _arm(
    m: Draft, role: str, kind: str, x: tuple[float, float], y: tuple[float, float], z: tuple[float, float]
) -> None:
    if kind == "rolled":
        radius, middle = (x[1] - x[0]) / 2, (x[0] + x[1]) / 2
        inward = -math.copysign(0.2 * radius, middle)
        m.cushion(
            role,
            (middle + inward - 0.8 * radius, middle + inward + 0.8 * radius),
            (y[0] + 0.012, y[1]),
            (z[0], z[1] - radius),
            0.025,
        )
        length = y[1] - y[0]
        with m.at(middle, y[1], z[1] - radius, lean=-math.pi / 2):
            roll = [
                (0.7, 0),
                (0.93, 0.008),
                (1, 0.03),
                (1, length - 0.03),
                (0.95, length - 0.008),
                (0.8, length),
                (0.3, length),
            ]
            m.lathe(role, np.multiply(roll, (radius, 1)), sides=20)
    elif kind == "wood":
        middle = (x[0] + x[1]) / 2
        m.slab("wood", x, (y[0], y[1] - 0.02), (z[1] - 0.026, z[1]), 0.025, 0.008)
        for foot, head in ((y[0] + 0.03, y[0] + 0.08), (y[1] - 0.02, y[1] - 0.12)):
            m.rod("wood", (middle, foot, 0), (middle, head, z[1] - 0.02), 0.014, 0.022, 12)
        m.box("wood", (middle - 0.012, middle + 0.012), (y[0] + 0.05, y[1] - 0.06), (z[0], z[0] + 0.05))
    else:
        m.cushion(role, x, y, z, 0.085 if kind == "plump" else 0.028, (0.008, 0, 0.006), "front" * (kind != "plump"))


def _back_cushions(
    m: Draft, role: str, x: tuple[float, float], y: float, z: float, h: float, count: int, thick: float
) -> None:
    """Leaning on a back whose face is at y. They are loose, or stitched in channels."""
    channels = m.variant("loose", mid_century="loose channel") == "channel" or m.says("tufted")
    lean = 0.2
    tall = (h - z + 0.025) / math.cos(lean)
    for span in split(x, max(3, round((x[1] - x[0]) / 0.19)) if channels else count, 0.004):
        with m.at(0, y - thick / 2 - 0.03, z - 0.03, lean=lean):
            if channels:
                m.cushion(role, span, thick, (0, tall), 0.06)
            else:
                m.cushion(
                    role, span, thick + 0.02, (0, tall), 0.04, (0.006, 0.045, 0.012), "front" * (m.style != "modern")
                )


def _couch(m: Draft, role: str, kind: str, w: float, d: float, h: float, widest: float) -> None:
    seat, behind = seat_height(m.piece), back_depth(m.piece)
    arm = min(widest, {"wood": 0.06, "track": 0.12, "rolled": 0.2, "block": 0.2, "plump": SOFA_ARM}[kind])
    lift = {"plump": 0.035, "block": 0.11, "rolled": 0.11, "wood": 0.5 * seat}.get(kind, 0.36 * seat)
    deck = seat - 0.36 * seat
    arm_top = min(h - 0.04, seat + (0.13 if kind in ("wood", "plump") else 0.18))
    back_top, back = max(arm_top, h - 0.09), d / 2 - 0.4 * behind
    front = d / 2 - SOFA_DEPTH if has_wing(m.piece) else -d / 2
    wing = (m.design.wing or 0.4 * w) if has_wing(m.piece) else 0.0
    side, inner = math.copysign(1, wing), shrunk(w, arm)
    corner = bool(wing) and d > 1.95  # the wing has a back of its own
    if corner:
        inner = ends((-side * (w / 2 - arm), side * (w / 2 - 0.4 * behind)))

    run = ends((inner[side < 0], side * w / 2 - wing)) if wing else inner
    blocks = [(run, front, max(1 + (run[1] - run[0] > 1.0), round((run[1] - run[0]) / 0.8)))]
    if wing:
        blocks.append((ends((side * w / 2 - wing, inner[side > 0])), -d / 2, 1))
    for x, y, count in blocks:
        m.cushion(
            "wood" if kind == "wood" else role, shrunk(x, -0.01), (y + 0.015, d / 2 - 0.01), (lift, deck + 0.012), 0.02
        )
        depths = split((y, back - 0.04), round(d / 0.8) if corner and y < front else 1, 0.004)
        for span in split(x, count, 0.004):
            for depth in depths:
                m.cushion(
                    role,
                    span,
                    depth,
                    (deck - 0.012, seat + 0.004),
                    0.055 if kind == "plump" else 0.028,
                    (0.004, 0.008, 0.024),
                    "top" * (m.style != "modern"),
                )
        _back_cushions(m, role, x, back, seat, h, count, 0.55 * behind)

    if kind == "wood":
        m.box("wood", w - 0.04, (d / 2 - 0.03, d / 2), (back_top - 0.06, back_top), 0.008)
        for a, b in split(w - 0.06, max(4, round(w / 0.13))):
            m.rod("wood", ((a + b) / 2, d / 2 - 0.05, deck), ((a + b) / 2, d / 2 - 0.015, back_top - 0.03), 0.009)
    else:
        m.cushion(role, w - 0.03, (back, d / 2), (lift, back_top), 0.06 if kind == "plump" else 0.035)
    for hand in (-1, 1):
        if corner and hand == side:
            m.cushion(role, (side * (w / 2 - 0.4 * behind), side * w / 2), d - 0.004, (lift, back_top - 0.002), 0.035)
            with m.at(turn=-side * math.pi / 2):
                along = ends((side * (behind - d / 2), side * (d / 2 - 0.01)))
                _back_cushions(m, role, along, w / 2 - 0.4 * behind, seat, h, round(d / 0.9), 0.55 * behind)
        else:
            x = ends((hand * (w / 2 - arm), hand * w / 2))
            _arm(m, role, kind, x, (front + 0.005, d / 2 - 0.004), (lift, arm_top))

    feet = [(ends(w), (front, d / 2))] * (kind != "wood")
    if wing:
        feet.append((ends((side * w / 2 - wing, side * w / 2)) if corner else blocks[1][0], (-d / 2, front + 0.14)))
    for across, along in feet:
        if kind == "plump":
            m.box("black", shrunk(across, 0.06), shrunk(along, 0.06), (0, lift + 0.01), 0)
        else:
            legs(m, across, along, lift + 0.01, 0.027, 0.06)
            if kind == "track" and m.style == "mid_century":
                rails(m, "leg", shrunk(across, 0.03), shrunk(along, 0.03), (lift - 0.03, lift + 0.005), 0.06)


@builds("sofa corner_sofa", "sofa")
def sofa(m: Draft, w: float, d: float, h: float) -> None:
    kind = m.variant(
        scandinavian="track block",
        mid_century="track",
        modern="plump block",
        industrial="block track",
        classic="rolled",
    )
    _couch(m, "sofa", "rolled" if m.says("chesterfield") else kind, w, d, h, SOFA_ARM)


@builds("armchair", "chair")
def armchair(m: Draft, w: float, d: float, h: float) -> None:
    kind = m.variant(
        scandinavian="wood barrel",
        mid_century="wood barrel",
        modern="barrel plump",
        industrial="block",
        classic="rolled",
    )
    if kind == "barrel":
        barrel_chair(m, "chair", w, d, h)
        return
    _couch(m, "chair", kind, w, d, h, 0.17 * w)
    if h > 0.95 and kind == "rolled":
        for side in (-1, 1):
            x = (side * (w / 2 - 0.1), side * (w / 2 - 0.02))
            m.cushion(
                "chair", x, (d / 2 - 0.36, d / 2 - 0.01), (seat_height(m.piece) + 0.1, h - 0.03), 0.04, (0, 0.03, 0.02)
            )


def barrel_chair(m: Draft, role: str, w: float, d: float, h: float) -> None:
    """One curved wall is both back and arms."""
    seat, thick = seat_height(m.piece), 0.11
    lift = 0.03 if m.style == "modern" else 0.42 * seat
    x, y = w / 2 - thick / 2 - 0.02, 0.55 * d - thick / 2 - 0.02
    bow = arc(x, y, 0, 180, 17, 0.8) - (0, 0.05 * d)
    path = np.vstack(([(x, 0.08 - d / 2), (x, -0.22 * d)], bow, [(-x, -0.22 * d), (-x, 0.08 - d / 2)]))
    rise = ((path[:, 1] - path[0, 1]) / np.ptp(path[:, 1])) ** 1.5
    low = min(h, seat + 0.15)
    m.band(role, path, lift, low + (h - low) * rise * rise * (3 - 2 * rise), thick, 0.02)
    m.slab(role, w - 0.12, (0.025 - d / 2, 0.1 * d), (lift, 0.66 * seat), 0.05, 0.01)
    m.slab(role, w - 0.14, (-0.3 * d, d / 2 - 0.07), (lift + 0.001, seat - 0.04), 0.4 * min(w, d), 0.01)
    m.cushion(
        role, w - 2 * thick - 0.02, (-d / 2, d / 2 - 0.17), (0.62 * seat, seat + 0.004), 0.05, (0.004, 0.012, 0.02)
    )
    with m.at(0, d / 2 - back_depth(m.piece) + 0.05, seat - 0.03, lean=0.2):
        m.cushion(role, w - 2 * thick - 0.1, 0.15, (0, 0.88 * (h - seat)), 0.05, (0.01, 0.035, 0.015))
    if m.style == "modern":
        m.slab("black", 0.7 * w, 0.7 * d, (0, lift + 0.005), None)
    else:
        legs(m, 0.8 * w, (0.03 - d / 2, 0.3 * d), lift + 0.01, 0.022)
