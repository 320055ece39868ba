"""Things that the model has no category for, and lays out as the nearest one."""

import math

from .draft import Draft, builds
from .kit import split
from .parts import CORNERS, FRONT, PULL, dish, frame, rails, shrunk, urn
from .walls import painting


@builds("obstacle", "white")
def obstacle(m: Draft, w: float, d: float, h: float) -> None:
    m.box("white", w, d, (0, h), 0.005)


@builds("fridge", "white")
def fridge(m: Draft, w: float, d: float, h: float) -> None:
    front = 0.035 - d / 2
    m.box("black", w - 0.04, (front + 0.04, d / 2 - 0.02), (0, h - 0.02), 0)
    m.box("white", w, (front + 0.058, d / 2), (0.04, h), 0.008)
    for low, high in ((0.05, 0.36 * h), (0.36 * h + 0.008, h)) if h > 1.2 else ((0.05, h),):
        m.box("white", w, (front, front + 0.05), (low, high), 0.012)
        z = low + 0.06 if low > 0.4 else high - 0.34
        m.box("steel", (0.05 - w / 2, 0.068 - w / 2), (-d / 2, front), (z, z + 0.28), 0.005)


@builds("filing_cabinet", "muted_paint")
def filing_cabinet(m: Draft, w: float, d: float, h: float) -> None:
    front = PULL - d / 2
    m.box("muted_paint", w, (front + FRONT, d / 2), (0, h))
    for a, b in split(w - 0.02, max(1, round(w / 0.5)), 0.008):
        x = (a + b) / 2
        for low, high in split((0.04, h - 0.012), max(2, round(h / 0.33)), 0.008):
            m.box("muted_paint", (a, b), (front, front + FRONT), (low, high))
            m.box("steel", (x - 0.06, x + 0.06), (-d / 2, front), (high - 0.135, high - 0.12))
            m.box("paper", (x - 0.04, x + 0.04), (front - 0.002, front), (high - 0.09, high - 0.05), 0)


@builds("piano", "screen")
def piano(m: Draft, w: float, d: float, h: float) -> None:
    case, keys = max(d / 2 - 0.36, 0.2 - d / 2) if d < 0.8 else 0.25 - d / 2, min(0.72, 0.7 * h)
    m.box("screen", w - 0.02, (case, d / 2), (0, h - 0.025), 0.006)
    m.box("screen", w, (case - 0.015, d / 2), (h - 0.025, h), 0.006)
    m.box("screen", w - 0.02, (-d / 2, case), (keys - 0.08, keys - 0.018), 0.006)
    m.box("screen", w - 0.14, (0.16 - d / 2, case), (keys - 0.02, keys + 0.05), 0.012)
    for side in (-1, 1):
        x = (side * (w / 2 - 0.07), side * (w / 2 - 0.008))
        m.box("screen", x, (-d / 2, case), (keys - 0.02, keys + 0.055), 0.012)
        m.box("screen", x, (0.02 - d / 2, 0.075 - d / 2), (0, keys - 0.08), 0.006)
    for i, (a, b) in enumerate(split(w - 0.15, 52, 0.0015)):
        m.box("white", (a, b), (0.012 - d / 2, 0.16 - d / 2), (keys - 0.018, keys), 0)
        if i % 7 not in (1, 4) and i < 51:
            m.box("black", (b - 0.006, b + 0.007), (0.065 - d / 2, 0.16 - d / 2), (keys, keys + 0.011), 0)
    for pedal in (-0.09, 0, 0.09):
        m.box("brass", (pedal - 0.015, pedal + 0.015), (case - 0.09, case), (0.04, 0.052))


@builds("bar_cart", "metal")
def bar_cart(m: Draft, w: float, d: float, h: float) -> None:
    for sx, sy in CORNERS:
        x, y = sx * (w / 2 - 0.028), sy * (d / 2 - 0.028)
        m.rod("metal", (x, y, 0.05), (x, y, h), 0.009)
        m.ball("black", (x, y, 0.028), 0.028, sides=10)
    for z in (0.2, h - 0.04):
        m.box("top", w - 0.05, d - 0.05, (z - 0.016, z))
        rails(m, "metal", w - 0.046, d - 0.046, (z + 0.028, z + 0.038), 0.01)
    for i in range(3):
        urn(
            m,
            ("bottle", "clay", "bottle")[i],
            (w * (0.13 * i - 0.3), 0.04 * (i % 2), 0.2),
            0.038,
            min(0.28, 0.4 * h),
            2,
        )
    dish(m, "ceramic", (0.2 * w, 0, 0.2), 0.16 * min(w, 1.5 * d), 0.07)


@builds("trunk", "body")
def trunk(m: Draft, w: float, d: float, h: float) -> None:
    for z in (*split((0, 0.78 * h), 3), (0.79 * h, h - 0.002)):
        m.box("body", w - 0.006, d - 0.012, z, 0.005)
    for x in (-0.32 * w, 0.32 * w):
        m.box("metal", (x - 0.018, x + 0.018), d - 0.006, (0, h), 0.002)
    m.box("metal", 0.05, (-d / 2, 0), (0.68 * h, 0.86 * h))


@builds("fireplace", "stone")
def fireplace(m: Draft, w: float, d: float, h: float) -> None:
    m.box("wood", w, d, (h - 0.05, h), 0.006)
    m.box("stone", w, d, (0, 0.05))
    y = (0.04 - d / 2, d / 2)
    m.box("stone", w - 0.08, y, (0.7 * h, h - 0.05))
    m.box("black", 0.62 * w, (d / 2 - 0.05, d / 2 - 0.01), (0.05, 0.7 * h), 0)
    for side in (-1, 1):
        m.box("stone", (side * 0.3 * w, side * (w / 2 - 0.04)), y, (0.05, 0.7 * h))
        m.box("black", (side * 0.29 * w, side * 0.3 * w), (y[0] + 0.02, y[1] - 0.02), (0.05, 0.7 * h), 0)
        m.rod("bark", (-0.2 * w, side * 0.045, 0.09), (0.2 * w, side * 0.045, 0.09), 0.04)
    m.rod("bark", (-0.17 * w, -0.02, 0.155), (0.17 * w, 0.02, 0.165), 0.037)


@builds("easel", "wood")
def easel(m: Draft, w: float, d: float, h: float) -> None:
    lean = math.atan2(0.45 * d, h)
    m.rod("wood", (0, d / 2 - 0.014, 0), (0, 0, 0.9 * h), 0.014, sides=4)
    for side in (-1, 1):
        m.rod("wood", (side * (w / 2 - 0.014), 0.014 - d / 2, 0), (side * 0.03, -0.03 * d, h), 0.014, sides=4)
    with m.at(0, -0.31 * d - 0.02, 0.42 * h, lean=lean):
        m.box("wood", 0.9 * w, 0.06, (-0.025, 0))
        painting(m, 0.8 * w, 0.02, 0.42 * h)


@builds("folding_screen", "wood")
def folding_screen(m: Draft, w: float, d: float, h: float) -> None:
    count = max(3, round(w / 0.45))
    for i, (a, b) in enumerate(split(w, count)):
        wide = math.hypot(b - a, d - 0.025)
        with m.at((a + b) / 2, turn=(-1) ** i * math.atan2(d - 0.025, b - a)):
            frame(m, "wood", wide, 0.025, (0, h), 0.03)
            m.box("paper", wide - 0.03, 0.004, shrunk((0, h), 0.02), 0)
            for _, z in split((0, h), 6)[:-1]:
                m.box("wood", wide - 0.04, 0.014, (z - 0.005, z + 0.005), 0)


@builds("coat_stand", "leg")
def coat_stand(m: Draft, w: float, d: float, h: float) -> None:
    m.rod("leg", (0, 0, 0.2), (0, 0, h), 0.018)
    for sx, sy in CORNERS:
        m.rod("leg", (sx * w / 2, sy * d / 2, 0.012), (0, 0, 0.3), 0.012)
        z = h - 0.14 - 0.08 * sx * sy
        m.rod("leg", (0, 0, z - 0.12), (0.3 * sx * w, 0.3 * sy * d, z), 0.009)
        m.ball("leg", (0.3 * sx * w, 0.3 * sy * d, z), 0.017, sides=10)
