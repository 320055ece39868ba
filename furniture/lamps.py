"""Lamps. Each has a bulb, which becomes a light in the scene."""

import math

import numpy as np

from .draft import Draft, builds
from .kit import arc, curve, xyz
from .parts import urn
from .topology import ramp


def _shade(m: Draft, radius: float, z: tuple[float, float], watts: float, taper: float = 0.0) -> None:
    """Cloth, open above and below; pleated in the classic style."""
    taper = taper or {"classic": 0.6, "scandinavian": 0.72, "mid_century": 0.85}.get(m.style, 1.0)
    steps = np.arange(72 if m.style == "classic" else 32)
    radii = radius * np.array([[1], [taper]]) * (1 - 0.035 * (steps % 2) * (m.style == "classic"))
    angles = steps * 2 * math.pi / len(steps)
    m.loft("shade", xyz(radii * np.cos(angles), radii * np.sin(angles), np.array(z)[:, None]), caps=False)
    m.bulb(0, 0, z[0] + 0.55 * (z[1] - z[0]), watts)


def _dome(m: Draft, radius: float, z: tuple[float, float], watts: float, role: str = "metal") -> None:
    """An opaque shade that shines downward, white within."""
    outside = arc(radius, z[1] - z[0], 0, 84, 8, at=(0, z[0]))
    m.lathe(role, [*outside, (0.001, z[1])], sides=28, caps=False)
    m.lathe(
        "shade",
        [(0.001, z[1] - 0.004), *(outside[::-1] * (0.97, 1) - (0, 0.003))[:-1], (radius, z[0])],
        sides=28,
        caps=False,
    )
    m.bulb(0, 0, z[0] + 0.25 * (z[1] - z[0]), watts)


def _foot(m: Draft, radius: float, role: str = "metal") -> None:
    m.lathe(role, [(radius, 0), (radius, 0.014), (radius - 0.006, 0.02), (0.015, 0.024)], sides=24)


@builds("table_lamp", "ceramic metal")
def table_lamp(m: Draft, w: float, d: float, h: float) -> None:
    radius = min(w, d) / 2
    if m.says("desk", "task", "reading") and d > 1.2 * w:
        with m.at(y=d / 2 - radius):
            _foot(m, radius * 0.9)
        head = (0, radius - d / 2, h - 0.03)
        elbow = (0, d / 2 - 0.012, 0.62 * h)
        for a, b in (((0, d / 2 - radius, 0.02), elbow), (elbow, (0, head[1], h - 0.008))):
            m.rod("metal", a, b, 0.006)
        m.ball("metal", elbow, 0.012, sides=10)
        with m.at(*head[:2]):
            _dome(m, radius, (h - 0.11, h - 0.012), 1.2)
    elif m.variant("urn", mid_century="mushroom urn", modern="mushroom urn", industrial="stem") == "mushroom":
        m.lathe("metal", [(0.42 * radius, 0), (0.42 * radius, 0.36 * h), (0.04 * radius, 0.6 * h)], sides=24)
        _dome(m, radius, (0.6 * h, h), 2.5)
    else:
        if m.style == "industrial":
            _foot(m, 0.55 * radius)
        else:
            urn(m, "ceramic", (0, 0, 0), 0.58 * radius, 0.52 * h, m.design.seed)
        m.rod("metal", (0, 0, 0.02), (0, 0, 0.62 * h), 0.007)
        _shade(m, radius, (0.56 * h, h), 4)


@builds("floor_lamp", "metal leg")
def floor_lamp(m: Draft, w: float, d: float, h: float) -> None:
    if d > 1.35 * w:
        with m.at(turn=-math.pi / 2):
            floor_lamp(m, d, w, h)
    elif w > 1.35 * d:
        radius = min(d / 2, 0.21)
        base, head = (radius - w / 2, d / 2 - radius), (w / 2 - radius, radius - d / 2)
        with m.at(*base):
            _foot(m, radius, "stone")
        drop = h - 0.2 * math.dist(base, head) - 0.03
        m.tube("metal", curve((*base, 0.02), (*base, 0.6 * h), (*base, h), (*head, h), (*head, drop), rounds=3), 0.01)
        with m.at(*head):
            _dome(m, radius, (drop - 0.85 * radius, drop + 0.005), 8)
    else:
        radius, low = min(w / 2, 0.27), h - min(0.32, 0.7 * w)
        if w > 0.55 or (
            w > 0.36
            and m.variant("stem", scandinavian="tripod", mid_century="tripod stem", industrial="tripod stem")
            == "tripod"
        ):
            with m.spread(w, d):
                for angle in (math.pi / 2, 7 * math.pi / 6, 11 * math.pi / 6):
                    x, y = math.cos(angle), math.sin(angle)
                    m.rod("leg", (w / 2 * x, w / 2 * y, 0), (0.018 * x, 0.018 * y, low - 0.03), 0.009, 0.014)
            m.lathe(
                "metal", [(0.038, low - 0.07), (0.036, low - 0.02), (0.01, low - 0.015), (0.01, low + 0.06)], sides=12
            )
        else:
            _foot(m, 0.68 * radius)
            m.rod("metal", (0, 0, 0.02), (0, 0, low + 0.06), 0.01)
            for z in (0.08, 0.45 * h, low - 0.06) * (m.style == "classic"):
                m.ball("metal", (0, 0, z), 0.022, 1.4)
        _shade(m, radius, (low, h), 10)


def _hanger(m: Draft, low: float, h: float, radius: float = 0.004) -> None:
    m.rod("metal", (0, 0, low), (0, 0, h - 0.02), radius)
    m.lathe("metal", [(0.02, h - 0.03), (0.05, h - 0.022), (0.052, h)], sides=16)


def _pendant(m: Draft, radius: float, h: float, watts: float) -> None:
    kind = m.variant(
        scandinavian="lantern dome", mid_century="lantern dome", modern="drum dome", industrial="dome", classic="drum"
    )
    tall = min({"lantern": 1.3 if radius > 0.15 else 2, "dome": 0.9, "drum": 0.85}[kind] * radius, 0.38, 0.75 * h)
    if kind == "dome":
        _dome(m, radius, (0, tall), watts, "white" if m.style == "scandinavian" else "metal")
        m.rod(
            "wood" if m.style == "scandinavian" else "metal",
            (0, 0, tall - 0.005),
            (0, 0, min(tall + 0.05, h)),
            0.024,
            0.016,
            12,
        )
    elif kind == "lantern":
        ribs = arc(radius, tall / 2, -66, 76, 21) * np.c_[1 - 0.012 * (np.arange(21) % 2), np.ones(21)]
        m.lathe("shade", ribs - (0, ribs[0, 1]), sides=28, caps=False)
        tall = np.ptp(ribs[:, 1])
        m.rod("metal", (0, 0, tall - 0.004), (0, 0, tall + 0.008), ribs[-1, 0] + 0.003, sides=16)
        m.bulb(0, 0, 0.12 * tall, watts)
    else:
        _shade(m, radius, (0, tall), watts)
        for x, y in ((1, 0), (-0.5, 0.87), (-0.5, -0.87)):
            reach = radius * (0.58 if m.style == "classic" else 0.99)
            m.rod("metal", (0, 0, tall - 0.005), (x * reach, y * reach, tall - 0.005), 0.003)
    _hanger(m, tall - 0.006, h)


def _chandelier(m: Draft, w: float, d: float, h: float) -> None:
    count, tall = 6 if w < 1.0 else 8, min(0.42, 0.7 * h)
    candles = m.style in ("classic", "industrial")
    globe = min(0.07, tall / 3, min(w, d) / 6.5)
    x, y = w / 2 - globe, d / 2 - globe
    for i, (px, py) in enumerate(
        arc(x, y, 0, 360, count + 1)[:-1] * (1, 1 / math.sin(math.pi / 3) if count == 6 else 1)
    ):
        if candles:
            z = 0.45 * tall
            m.tube("metal", curve((0, 0, z), (0.3 * px, 0.3 * py, 0), (px, py, -0.02), (px, py, z)), 0.006)
            m.lathe("metal", [(0.008, z - 0.012), (0.03, z), (0.012, z + 0.002)], (px, py, 0), 10)
            m.rod("paper", (px, py, z), (px, py, 0.72 * tall), 0.01)
            m.lathe("shade", [(globe, 0.68 * tall), (0.55 * globe, tall)], (px, py, 0), 16, caps=False)
        else:
            z = globe + (tall - 2 * globe) * 0.6 * (i % 2)
            m.rod("metal", (0, 0, 0.4 * tall), (px, py, z), 0.006)
            m.ball("glow", (px, py, z), globe, sides=16)
    m.ball("metal", (0, 0, 0.42 * tall), 0.035, 1.5)
    _hanger(m, 0.4 * tall, h, 0.008)
    m.bulb(0, 0, -0.04, 22)


@builds("pendant_lamp", "metal white")
def pendant_lamp(m: Draft, w: float, d: float, h: float) -> None:
    if d > 1.6 * w:
        with m.at(turn=math.pi / 2):
            pendant_lamp(m, d, w, h)
    elif w > 1.6 * d and d < 0.5 and not m.says("chandelier"):
        count = min(5, max(2, int(w / (1.35 * d))))
        for x in (w - d) * (ramp(count) - 0.5):
            with m.at(x):
                _pendant(m, d / 2, h - 0.004, 20 / count)
        m.box("metal", w - d + 0.11, min(0.11, d), (h - 0.02, h))
    elif max(w, d) > 0.72 or (m.says("chandelier") and min(w, d) > 0.3):
        _chandelier(m, w, d, h)
    else:
        _pendant(m, w / 2, h, 18)


@builds("ceiling_lamp", "metal")
def ceiling_lamp(m: Draft, w: float, d: float, h: float) -> None:
    if h > 0.24:
        pendant_lamp(m, w, d, h)
        return
    tall, corner = min(h, 0.14), None if min(w, d) > 0.8 * max(w, d) and not m.says("square") else 0.06
    rim = "wood" if m.style == "scandinavian" else "metal"
    m.slab(rim, w, d, (0.62 * tall, tall), corner)
    m.slab("glow", w - 0.03, d - 0.03, (0, 0.65 * tall), corner, 0.3 * tall)
    if tall < h:
        _hanger(m, tall, h, 0.012)
    m.bulb(0, 0, -0.25, 16)


@builds("sconce", "metal")
def sconce(m: Draft, w: float, d: float, h: float) -> None:
    y = w / 2 - d / 2
    with m.at(0, d / 2, 0.18 * h, lean=-math.pi / 2):
        _foot(m, 0.18 * h)
    m.tube("metal", curve((0, d / 2 - 0.01, 0.18 * h), (0, y, 0.15 * h), (0, y, 0.55 * h)), 0.006)
    with m.at(y=y):
        _shade(m, w / 2, (0.48 * h, h), 2)


@builds("candle", "paper")
def candle(m: Draft, w: float, d: float, h: float) -> None:
    held = m.says("candlestick", "holder", "candelabra")
    low, radius = (0.4 * h, 0.14 * w) if held else (0.008, 0.4 * w)
    stem = [(0.08 * w, 0.02), (0.08 * w, low - 0.02), (0.22 * w, low)] * held
    m.lathe("metal", [(w / 2, 0), (w / 2, 0.008), *stem], sides=16)
    m.rod("paper", (0, 0, low), (0, 0, h - 0.026), radius, sides=16)
    m.ball("glow", (0, 0, h - 0.012), 0.005, 2.4, 10)
