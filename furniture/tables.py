"""Tables and desks. Legs keep to the corners or the centre, so that seats can be tucked in."""

import math

import numpy as np

from ..core.decor.forms import BOARD, DESK_DEPTH, HUTCH_DEPTH, has_wing, is_round, work_height
from .draft import Draft, builds
from .kit import Span, curve, ends, split
from .parts import CORNERS, FRONT, PULL, drawers, frame, leg, legs, rails, reeded_drum, shrunk, stock


def _top(m: Draft, x: Span, y: Span, h: float, oval: bool = False, corner: float = 0.0) -> float:
    """Returns the height of its underside."""
    thickness, usual, under = {
        "scandinavian": (0.028, 0.045, 0.008),
        "mid_century": (0.026, 0.09, 0.022),
        "modern": (0.03, 0.02, 0.003),
        "industrial": (0.042, 0.006, 0.003),
        "classic": (0.03, 0.02, 0.012),
    }[m.style]
    if m.style == "industrial" and not oval and not m.says("glass", "marble"):
        for plank in split(y, max(2, round((ends(y)[1] - ends(y)[0]) / 0.19))):
            m.box("top", x, plank, (h - thickness, h), 0.002)
    else:
        m.slab("top", x, y, (h - thickness, h), None if oval else corner or usual, under)
    return h - thickness


def _underframe(m: Draft, x: Span, y: Span, z: float, radius: float, apron: float = 0.06) -> None:
    span = ends(x)[1] - ends(x)[0]
    radius *= min(max(0.62 + 0.26 * span, 0.7), 1.35)
    inset = radius + (0.035 if m.style in ("scandinavian", "mid_century", "classic") else 0.002)
    legs(m, x, y, z, radius, inset)
    splay = {"mid_century": min(0.07, 0.2 * z), "scandinavian": 0.02}.get(m.style, 0) * min(1, span)
    height = apron * (0.5 if m.style in ("industrial", "modern") else 1)
    rails(m, "leg", shrunk(x, inset - 0.01 + splay), shrunk(y, inset - 0.01 + 0.6 * splay), (z - height, z))


def _pedestal(m: Draft, w: float, d: float, z: float, girth: float) -> None:
    """A central support for a round top. `girth` is its foot's share of the top."""
    radius, squash = girth * w / 2, d / w
    kind = m.variant(
        scandinavian="legs fluted", mid_century="tulip legs", modern="fluted cone", industrial="cross", classic="turned"
    )
    if kind == "fluted":
        reeded_drum(m, "wood", (0, 0), 0.8 * radius, (0, z), squash)
    elif kind == "cone":
        m.lathe("wood", [(radius - 0.004, 0), (radius, 0.006), (0.5 * radius, z)], sides=32, squash=squash)
    elif kind == "tulip":
        stem = curve((radius, 0.012), (0.04, 0.04), (0.025, 0.5 * z), (0.035, z - 0.04), (0.5 * radius, z))
        m.lathe("metal" if z < 0.65 else "white", [(radius, 0), *stem], sides=28, squash=squash)
    elif kind == "turned":
        column = [
            (0.7, 0.2),
            (1, 0.24),
            (1, 0.33),
            (0.6, 0.37),
            (1.1, 0.48),
            (1, 0.58),
            (0.55, 0.8),
            (0.9, 0.86),
            (0.6, 0.9),
            (1.4, 1),
        ]
        m.lathe("leg", np.multiply(column, (0.025 + 0.045 * min(w, d), z)), sides=16)
    reach = 0.72 * max(radius, 0.5 * w * (girth > 0.6) * 0.85)
    for sx, sy in CORNERS:
        x, y = sx * reach, sy * reach * squash
        if kind == "turned":
            m.tube(
                "leg",
                curve((0, 0, 0.28 * z), (0.5 * x, 0.5 * y, 0.3 * z), (0.75 * x, 0.75 * y, 0.03), (x, y, 0.018)),
                0.018,
            )
            m.ball("leg", (x, y, 0.02), 0.024, 0.83, 10)
        elif kind == "cross":
            m.rod("leg", (x, y, 0), (x, y, z), 0.013, sides=4)
            for level in (0.013, z - 0.013):
                m.rod("leg", (0, 0, level), (x, y, level), 0.012, sides=4)
        elif kind == "legs":
            m.rod("leg", (1.1 * x, 1.1 * y, 0), (0.75 * x, 0.75 * y, z), 0.013, 0.016 + 0.01 * min(w, 1), 12)
            m.rod("leg", (0, 0, z - 0.02), (0.75 * x, 0.75 * y, z - 0.02), 0.016, sides=4)


@builds("dining_table", "top leg")
def dining_table(m: Draft, w: float, d: float, h: float) -> None:
    oval = is_round(m.piece)
    twin = not oval and m.style == "modern" and w > 1.5 and d > 0.8
    z = _top(m, w, d, h, oval, 0.16 * twin)
    if oval:
        _pedestal(m, w, d, z, 0.48)
    elif twin:
        for side in (-1, 1):
            reeded_drum(m, "wood", (side * (w / 2 - 0.48), 0), min(0.2, d / 2 - 0.25), (0, z))
    else:
        _underframe(m, w, d, z, 0.034 if m.style != "mid_century" else 0.03)


@builds("coffee_table side_table", "top leg")
def low_table(m: Draft, w: float, d: float, h: float) -> None:
    square = m.says("square", "rectangular")
    if is_round(m.piece):
        _pedestal(m, w, d, _top(m, w, d, h, oval=True), 0.72)
    elif (
        not square
        and w > d
        and m.variant("plain", scandinavian="pill plain", mid_century="pill", modern="pill plain") == "pill"
    ):
        z = _top(m, w, d, h, corner=d / 2)
        if m.style == "modern" and w > 1.5 * d:
            for side in (-1, 1):
                reeded_drum(m, "wood", (side * (w - d) / 2 * 0.95, 0), min(0.3 * d, 0.4 * (w - d)), (0, z))
        else:
            _underframe(m, w - 0.3 * d, 0.8 * d, z, 0.022, 0.04)
    else:
        z = _top(m, w, d, h)
        _underframe(m, w, d, z, 0.024, 0.05)
        if h > 0.34 and m.style != "mid_century":
            inset = 0.03 if m.style in ("industrial", "modern") else 0.11
            m.box("wood", w - inset, d - inset, (0.12, 0.138))
            for i, role in enumerate(("muted_paint", "second_paint")):
                m.box(
                    role,
                    (-0.22 * w, min(0.2 - 0.22 * w, 0.3 * w) - 0.01 * i),
                    min(0.24, 0.5 * d),
                    (0.138 + 0.022 * i, 0.159 + 0.022 * i),
                    0,
                )


def _writing_table(m: Draft, w: float, y: tuple[float, float], h: float) -> None:
    """A top over shallow drawers, on four legs."""
    z = _top(m, w, y, h, corner=0.02)
    x, front, low = shrunk(w, 0.025), y[0] + PULL + 0.004, z - 0.085
    m.box("body", x, (front + FRONT, y[1] - 0.02), (low, z))
    for span in split(x, max(1, round(w / 0.55)), 0.004):
        drawers(m, span, front, (low, z - 0.003), 1)
    legs(m, x, (front + 0.01, y[1] - 0.02), low, 0.025, 0.028)


@builds("console_table", "top body front leg")
def console_table(m: Draft, w: float, d: float, h: float) -> None:
    _writing_table(m, w, ends(d), h)


@builds("desk", "top body front leg")
def desk(m: Draft, w: float, d: float, h: float) -> None:
    top, side = work_height(m.piece), math.copysign(1, m.design.wing)
    y = (d / 2 - DESK_DEPTH, d / 2) if has_wing(m.piece) else ends(d)
    if has_wing(m.piece):
        x = ends((side * (w / 2 - (abs(m.design.wing) or 0.5)), side * w / 2))
        _underframe(m, w, y, _top(m, w, y, top, corner=0.006), 0.026, 0.05)
        z = _top(m, x, (-d / 2, y[0]), top, corner=0.006)
        with m.at((x[0] + x[1]) / 2, 0.22 - d / 2, turn=-side * math.pi / 2):
            _drawer_stack(m, (-0.2, 0.2), shrunk(x[1] - x[0], 0.01), z)
    elif w > 1.45 and abs(m.design.wing) > 0.42:
        z = _top(m, w, y, top, corner=0.02)
        _drawer_stack(m, ends((side * (w / 2 - 0.4), side * (w / 2 - 0.02))), shrunk(y, 0.015), z)
        for sy in (-1, 1):
            leg(m, side * (0.05 - w / 2), sy * (d / 2 - 0.05), z, 0.026, (-side, 0.6 * sy))
        m.box("leg", w - 0.2, (d / 2 - 0.1, d / 2 - 0.08), (z - 0.06, z))
    else:
        _writing_table(m, w, y, top)
    if top < h:
        back = (d / 2 - HUTCH_DEPTH, d / 2 - 0.004)
        m.box("body", w - 0.02, back, (h - BOARD, h))
        m.box("body", w - 0.04, (d / 2 - 0.016, d / 2 - 0.006), (top, h - BOARD), 0)
        bays = split(w - 0.02 - 2 * BOARD, max(2, round(w / 0.6)), BOARD)
        for left in (0.01 - w / 2, *(bay[1] for bay in bays)):
            m.box("body", (left, left + BOARD), back, (top, h - BOARD))
        for bay in bays:
            for i, (low, high) in enumerate(split((top, h - BOARD), max(1, round((h - top) / 0.36)), BOARD)):
                if i:
                    m.box("body", bay, back, (low - BOARD, low))
                stock(m, bay, (back[0], back[1] - 0.012), low, high - low)


def _drawer_stack(m: Draft, x: tuple[float, float], y: tuple[float, float], z: float) -> None:
    low, front = 0.16, y[0] + PULL
    m.box("body", x, (front + FRONT, y[1]), (low, z))
    drawers(m, x, front, (low, z - 0.004), 3)
    legs(m, x, (front, y[1]), low, 0.02)


@builds("dressing_table", "top body front leg")
def dressing_table(m: Draft, w: float, d: float, h: float) -> None:
    top = work_height(m.piece)
    _writing_table(m, w, ends(d), top)
    if top < h:
        tall = h - top - 0.015
        m.box("metal", 0.16, (d / 2 - 0.075, d / 2 - 0.01), (top, top + 0.03))
        with m.at(0, d / 2 - 0.04, top + 0.015):
            looking_glass(m, min(0.75 * w, tall, 0.7), 0.026, tall)


@builds("mirror", "metal wood")
def looking_glass(m: Draft, w: float, d: float, h: float) -> None:
    oval = is_round(m.piece) if m.says("round", "circular", "oval") else abs(w - h) < 0.05
    if m.says("square", "rectangular") or (m.style == "classic" and not oval):
        frame(m, "metal", w, d, (0, h), 0.04)
        m.box("mirror", w - 0.04, (0, d / 2 - 0.001), (0.02, h - 0.02), 0)
        return
    with m.at(z=h / 2, lean=-math.pi / 2):
        corner = None if oval else min(w, h) / 2
        m.slab("wood" if m.style == "scandinavian" else "metal", w, h, (-d / 2, d / 2 - 0.002), corner)
        m.slab("mirror", w - 0.03, h - 0.03, (0, d / 2), corner)
