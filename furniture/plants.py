"""House plants and cut branches, leaf by leaf."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .draft import Draft, builds
from .kit import curve, xyz
from .parts import urn
from .topology import ramp

GOLDEN = 2.39996  # the turn from one leaf to the next
# Half widths from stalk to tip.
OVAL = np.array([0.04, 0.55, 0.9, 1, 0.88, 0.55, 0.03])
FIDDLE = np.array([0.04, 0.5, 0.62, 0.82, 1, 0.88, 0.5, 0.05])
BLADE = np.array([0.5, 0.85, 1, 0.9, 0.6, 0.03])
SMALL = np.array([0.08, 0.95, 0.85, 0.04])


def _leaves(
    m: Draft,
    roles: str,
    shape: np.ndarray,
    base: np.ndarray,
    turn: ArrayLike,
    pitch: ArrayLike,
    length: ArrayLike,
    width: float,
    droop: float,
) -> None:
    """Leaves that start at `base` [n, 3], rising by `pitch` and bending down by `droop`. `width` is over length."""
    noise = np.random.default_rng(m.random.getrandbits(32)).uniform(-1, 1, (4, len(base), 1, 1))
    turn, pitch, length = (np.reshape(value, (-1, 1, 1)) for value in (turn, pitch, length))
    length, t = length * (1 + 0.15 * noise[0]), ramp(len(shape))[:, None]
    slope = pitch + 0.18 * noise[1] - droop * (1 + 0.4 * noise[2]) * t
    step = length / (len(shape) - 1) * (t > 0)
    across = np.array([1, 0, -1] if len(shape) < 7 else [1, 0.55, 0, -0.55, -1]) * shape[:, None] * width * length / 2
    fold = np.abs(across) * (0.3 + 0.14 * np.sin(14 * t + 3 * noise[0])) + 0.4 * across * noise[3]
    out = np.cumsum(step * np.cos(slope), 1) - fold * np.sin(slope)
    up = np.cumsum(step * np.sin(slope), 1) + fold * np.cos(slope)
    cos, sin = np.cos(turn), np.sin(turn)
    points = xyz(out * cos - across * sin, out * sin + across * cos, up) + base[:, None, None]
    for i, role in enumerate(names := roles.split()):
        m.sheet(role, points[i :: len(names)])


def _along(path: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return np.stack([np.interp(shares, ramp(len(path)), column) for column in path.T], 1)


def _stem(m: Draft, role: str, start: ArrayLike, turn: float, reach: float, top: float, radius: float) -> np.ndarray:
    """It rises, then arches outward."""
    x, y, z = np.asarray(start)
    dx, dy = reach * math.cos(turn), reach * math.sin(turn)
    path = curve((x, y, z), (x + 0.2 * dx, y + 0.2 * dy, z + 0.7 * (top - z)), (x + dx, y + dy, top))
    m.tube(role, path, radius * (1 - 0.55 * ramp(len(path))), 5)
    return path


def _fig(m: Draft, r: float, low: float, h: float) -> None:
    size = min(0.34, 0.8 * r)
    for k, top in enumerate((h - 0.6 * size, low + 0.68 * (h - low), low + 0.5 * (h - low))[: 2 + (r > 0.28)]):
        path = _stem(m, "bark", (0, 0, low), k * GOLDEN, max(r - 0.8 * size, 0.03) * (0.5 if k == 0 else 1), top, 0.012)
        t = ramp(max(6, round((top - low) / size * 5)))
        _leaves(
            m,
            "leaf leaf young_leaf",
            FIDDLE,
            _along(path, 0.36 + 0.64 * t),
            np.arange(len(t)) * GOLDEN + k,
            0.5 + 0.7 * t**2,
            size * (1 - 0.2 * t),
            0.66,
            0.8,
        )


def _paradise(m: Draft, r: float, low: float, h: float) -> None:
    t = ramp(11)
    size, turns = min(0.55, 0.42 * (h - low), 1.5 * r), np.arange(11) * GOLDEN
    tips = [
        _stem(
            m,
            "young_leaf",
            (0.02 * math.cos(a), 0.02 * math.sin(a), low),
            a,
            r * (0.45 - 0.3 * s),
            low + (h - low - 0.85 * size) * (0.35 + 0.65 * s),
            0.008,
        )[-1]
        for a, s in zip(turns, t, strict=True)
    ]
    _leaves(m, "leaf leaf young_leaf", OVAL, np.array(tips), turns, 1.1 + 0.35 * t, size, 0.45, 0.85)


def _palm(m: Draft, r: float, low: float, h: float) -> None:
    t = ramp(13)
    bases, turns = [], []
    for i, s in enumerate(ramp(10)):
        path = _stem(
            m, "young_leaf", (0, 0, low), i * GOLDEN, r * (0.85 - 0.5 * s), low + (h - low) * (0.45 + 0.5 * s), 0.006
        )
        for side in (-1, 1):
            bases.append(_along(path, 0.38 + 0.62 * t))
            turns.append(i * GOLDEN + side * (1.3 - 1.1 * t**2))
    length = np.tile(min(0.42, 0.85 * r) * (1 - 0.4 * t**2), 20)
    _leaves(m, "leaf young_leaf", SMALL, np.concatenate(bases), np.concatenate(turns), 0.55, length, 0.13, 0.9)


def _olive(m: Draft, r: float, low: float, h: float, branches: int = 0, size: float = 0) -> None:
    tall, branches, size = h - low, branches or round(10 + 30 * r), size or 0.06 + 0.12 * r
    trunk = curve(
        (0, 0, low),
        (0.06 * r, 0, low + 0.25 * tall),
        (-0.07 * r, 0.04 * r, low + 0.5 * tall),
        (0, 0, low + 0.78 * tall),
    )
    m.tube("bark", trunk, min(0.018, 0.03 * tall + 0.003) * (1 - 0.65 * ramp(len(trunk))))
    shares, bases = ramp(branches), []
    for i, (s, start) in enumerate(zip(shares, _along(trunk, 0.48 + 0.52 * shares), strict=True)):
        path = _stem(
            m, "bark", start, i * GOLDEN, r * (0.9 - 0.6 * s**2), start[2] + tall * m.random.uniform(0.1, 0.24), 0.004
        )
        bases.append(_along(path, 0.25 + 0.75 * ramp(22)))
    turns = np.arange(22 * branches) * GOLDEN
    _leaves(
        m,
        "grey_leaf grey_leaf leaf",
        SMALL,
        np.concatenate(bases),
        turns,
        0.5 + 0.5 * np.sin(1.7 * turns),
        size,
        0.3,
        0.5,
    )


def _rosette(m: Draft, r: float, low: float, h: float, kind: str) -> None:
    """Leaves straight from the soil: a snake plant, a succulent or a fern."""
    count, shape, flat, width, droop = {
        "snake": (15, BLADE, 1.25, 0.075 / max(h - low, 0.4), 0.1),
        "succulent": (26, BLADE, 0.35, 0.36, -0.3),
        "fern": (34, BLADE, 0.85, 0.17, 1.3),
    }[kind]
    t, turns = ramp(count), np.arange(count) * GOLDEN
    base = xyz(0.25 * r * (1 - t) * np.cos(turns), 0.25 * r * (1 - t) * np.sin(turns), low)
    _leaves(
        m, "leaf young_leaf", shape, base, turns, flat + (1.5 - flat) * t, (h - low) * (0.7 + 0.3 * t), width, droop
    )


def _bush(m: Draft, r: float, low: float, h: float) -> None:
    t, turns = ramp(30), np.arange(30) * GOLDEN
    reach, tops = 0.55 * r * np.sqrt(1 - t), low + (h - low) * (0.25 + 0.6 * t)
    tips = xyz(reach * np.cos(turns), reach * np.sin(turns), tops)
    for tip in tips[::2]:
        m.rod("young_leaf", (0, 0, low), tip, 0.0016, sides=3)
    _leaves(m, "leaf young_leaf young_leaf", OVAL, tips, turns, 0.1 + 0.8 * t, 0.62 * r, 0.7, 0.9)


def _pot(m: Draft, radius: float, top: float) -> None:
    kind = m.variant("tapered", scandinavian="basket round", mid_century="stand round", modern="round tapered")
    low = 0.3 * top * (kind == "stand" and top > 0.2)
    wall = {
        "tapered": [(0.72, 0), (0.94, 0.84), (1, 0.85), (1, 1)],
        "stand": [(0.8, 0), (0.88, 0.05), (0.88, 1)],
    }.get(kind, [(0.62, 0), (0.86, 0.14), (0.98, 0.38), (1, 0.62), (0.96, 0.85), (0.9, 1)])
    lip = wall[-1][0] - 0.08
    m.lathe(
        "cane" if kind == "basket" else "pot",
        np.multiply([*wall, (lip, 1), (lip, 0.85)], (radius, top - low)),
        (0, 0, low),
        24,
    )
    m.lathe("soil", [(lip * radius, 0.9 * top), (0.1 * radius, 0.93 * top)], sides=12)
    for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)) * bool(low):
        m.rod(
            "wood", (0.95 * x * radius, 0.95 * y * radius, 0), (0.95 * x * radius, 0.95 * y * radius, 0.7 * top), 0.011
        )
        m.rod("wood", (0, 0, low - 0.011), (0.95 * x * radius, 0.95 * y * radius, low - 0.011), 0.01, sides=4)


@builds("plant", "pot")
def plant(m: Draft, w: float, d: float, h: float) -> None:
    r, small = min(w, d) / 2, h < 0.6
    top = min(0.38 * h if small else 0.25 * h, 0.4)
    _pot(m, min(0.56 * r, 0.62 * top), top)
    kind = (
        m.variant("bush fern succulent")
        if small
        else m.variant(
            "fig paradise", scandinavian="olive fig", modern="olive paradise", industrial="fig palm", classic="palm fig"
        )
    )
    if m.says("snake", "cactus") or (h > 2.2 * w and h < 1.1):
        kind = "snake"
    with m.spread(w, d, h):
        if m.says("bonsai"):
            _olive(m, r, 0.9 * top, h, 8, 0.3 * r)
        elif kind in ("snake", "succulent", "fern"):
            _rosette(m, r, 0.9 * top, h, kind)
        else:
            {"fig": _fig, "paradise": _paradise, "palm": _palm, "olive": _olive, "bush": _bush}[kind](
                m, r, 0.9 * top, h
            )


@builds("vase", "ceramic")
def vase(m: Draft, w: float, d: float, h: float) -> None:
    r, flowers = (
        min(w, d) / 2,
        m.says("flower", "flowers", "bouquet", "centerpiece") or m.variant("leaves flowers") == "flowers",
    )
    urn(m, "ceramic", (0, 0, 0), min(0.6 * r, 0.19 * h), 0.44 * h, m.design.seed + m.design.copy)
    with m.spread(w, d, h):
        count = 11 if flowers else 8
        paths = [
            _stem(
                m,
                "young_leaf" if flowers else "bark",
                (0, 0, 0.3 * h),
                i * GOLDEN,
                r * (0.85 - 0.6 * s),
                h * (0.62 + 0.34 * s),
                0.002,
            )
            for i, s in enumerate(ramp(count))
        ]
        shares = 0.5 + (0.25 * ramp(2) if flowers else 0.5 * ramp(8))
        base = np.concatenate([_along(path, shares) for path in paths])
        _leaves(
            m,
            "leaf" if flowers else "grey_leaf",
            SMALL,
            base,
            np.arange(len(base)) * GOLDEN,
            0.6,
            0.13 * h,
            0.35 if flowers else 0.6,
            0.6,
        )
        if flowers:
            heads = np.array([path[-1] for path in paths]).repeat(10, 0)
            petals = np.arange(len(heads))
            _leaves(m, "paper", SMALL, heads, petals * GOLDEN, 0.2 + 0.1 * (petals % 10), 0.085 * h, 0.85, -0.9)
