"""Parts that many pieces share, each in the manner of the room's style."""

import itertools

import numpy as np

from .draft import Draft
from .kit import Span, ends, split, xyz

CORNERS = tuple(itertools.product((-1, 1), repeat=2))
PULL = 0.024  # how far a handle stands out
FRONT = 0.018  # the thickness of a door
BOOKS = ("paper", "paper", "muted_paint", "muted_paint", "accent_paint", "second_paint", "clay", "black")
# A turned leg: radius and height as shares of its own.
_TURNED = np.array(
    [(0.45, 0), (0.62, 0.04), (0.45, 0.08), (0.62, 0.3), (0.9, 0.6), (0.95, 0.68), (0.6, 0.74), (1, 0.78), (0.7, 0.82)]
)


def leg(
    m: Draft, x: float, y: float, top: float, radius: float, out: tuple[float, float] = (0, 0), role: str = "leg"
) -> None:
    """A leg whose foot is at (x, y). `out` is the way in which it may splay."""
    if m.style == "classic":
        m.lathe(role, _TURNED * (radius * 1.2, top), (x, y, 0), 10)
        m.box(role, (x - radius, x + radius), (y - radius, y + radius), (0.82 * top, top))
    elif m.style in ("industrial", "modern"):
        half = radius * (0.65 if m.style == "industrial" else 0.48)
        m.box(role, (x - half, x + half), (y - half, y + half), (0, top), 0.002)
    else:
        splay = min(0.07, top * 0.2) if m.style == "mid_century" else min(0.02, top * 0.06)
        m.rod(role, (x, y, 0), (x - out[0] * splay, y - out[1] * splay, top), 0.58 * radius, radius, 12)


def legs(m: Draft, x: Span, y: Span, top: float, radius: float = 0.022, inset: float = 0.04, role: str = "leg") -> None:
    """At the corners, and in the middle of a long low piece."""
    (left, right), (front, back) = ends(x), ends(y)
    for sx, sy in CORNERS:
        at = (right - inset if sx > 0 else left + inset, back - inset if sy > 0 else front + inset)
        leg(m, *at, top, radius, (sx * min(1, right - left), 0.6 * sy * min(1, 2 * (back - front))), role)
    if right - left > 2.1 and top < 0.3:
        for middle in (front + inset + 0.04, back - inset - 0.04):
            leg(m, (left + right) / 2, middle, top, radius, role=role)


def rails(m: Draft, role: str, x: Span, y: Span, z: Span, thickness: float = 0.02) -> None:
    """Four boards round a level rectangle."""
    (left, right), (front, back) = ends(x), ends(y)
    for span in ((front, front + thickness), (back - thickness, back)):
        m.box(role, x, span, z, 0.002)
    for span in ((left, left + thickness), (right - thickness, right)):
        m.box(role, span, (front + thickness, back - thickness), z, 0.002)


def frame(m: Draft, role: str, x: Span, y: Span, z: Span, width: float) -> None:
    """Stiles and rails round an upright rectangle."""
    (left, right), (low, high) = ends(x), ends(z)
    for span in ((left, left + width), (right - width, right)):
        m.box(role, span, y, z, 0.002)
    for span in ((low, low + width), (high - width, high)):
        m.box(role, (left + width, right - width), y, span, 0.002)


def shrunk(span: Span, by: float) -> tuple[float, float]:
    low, high = ends(span)
    return low + by, high - by


def flutes(m: Draft, role: str, x: Span, y: float, z: Span, pitch: float = 0.032) -> None:
    """Upright reeds whose crests are at y."""
    left, right = ends(x)
    steps = np.arange(3 * max(1, round((right - left) / pitch)) + 1)
    across, depth = left + (right - left) * steps / steps[-1], y + 0.007 * (steps % 3 == 0)
    m.sheet(role, xyz(across, depth, np.array(ends(z))[:, None]))


def reeded_drum(m: Draft, role: str, at: tuple[float, float], radius: float, z: Span, squash: float = 1.0) -> None:
    steps = np.arange(3 * max(12, round(radius * 150)))
    angles, radii = steps * 2 * np.pi / len(steps), radius - 0.008 * (steps % 3 == 0)
    x, y = at[0] + radii * np.cos(angles), at[1] + squash * radii * np.sin(angles)
    m.loft(role, xyz(x, y, np.array(ends(z))[:, None]))


def pull(m: Draft, x: float, y: float, z: float, length: float, upright: bool = False) -> None:
    """A handle on a face at y."""
    knob = m.variant("bar", scandinavian="knob", mid_century="bar knob", classic="knob") == "knob"
    if knob and length < 0.25:
        profile = [(0.006, 0), (0.006, 0.01), (0.015, 0.015), (0.015, 0.02), (0.009, PULL)]
        with m.at(x, y, z, lean=-np.pi / 2):
            m.lathe("wood" if m.style == "scandinavian" else "metal", profile, sides=10)
        return
    role, half = "wood" if m.style == "scandinavian" else "metal", length / 2
    for along, out in (
        ((-half, half), (y - PULL, y - PULL + 0.009)),
        *((s, (y - PULL + 0.009, y)) for s in ((0.012 - half, 0.02 - half), (half - 0.02, half - 0.012))),
    ):
        across, up = ((-0.005, 0.005), along) if upright else (along, (-0.005, 0.005))
        m.box(role, (x + across[0], x + across[1]), out, (z + up[0], z + up[1]), 0)


def face(m: Draft, x: Span, y: float, z: Span, kind: str) -> None:
    """A door or drawer front whose outer face is at y: flat, panel, fluted, cane, planks or glass."""
    (left, right), (low, high) = ends(x), ends(z)
    border = min(0.06, 0.2 * (right - left), 0.2 * (high - low))
    if kind in ("panel", "cane", "glass"):
        frame(m, "front", x, (y, y + FRONT), z, border * (0.6 if kind == "glass" else 1))
        pane = xyz(shrunk(x, border / 2), y + 0.009, np.array(shrunk(z, border / 2))[:, None])
        m.sheet("front" if kind == "panel" else kind, pane)
    elif kind == "fluted":
        m.box("front", x, (y + 0.0075, y + FRONT), z, 0)
        flutes(m, "front", x, y, z, 0.032 if high - low < 1 else 0.055)
    else:
        for board in split(x, max(1, round((right - left) / 0.13)) if kind == "planks" else 1):
            m.box("front", board, (y, y + FRONT), z, 0.0025)


def doors(m: Draft, x: Span, y: float, z: Span, kind: str = "", count: int = 0, handles: bool = True) -> None:
    """As many as suit the width, hung in pairs."""
    (left, right), (low, high) = ends(x), ends(z)
    kind = kind or m.variant(
        scandinavian="cane flat fluted",
        mid_century="flat cane fluted",
        modern="fluted flat",
        industrial="planks",
        classic="panel",
    )
    count = count or max(1, round((right - left) / 0.48))
    tall = high - low > 1.0
    height = (
        min(max(1.05, low + 0.2), high - 0.2)
        if tall
        else high - min(0.12, (high - low) / 2)
        if low < 0.8
        else low + 0.12
    )
    for i, (a, b) in enumerate(split(x, count, 0.004)):
        face(m, (a, b), y, z, kind)
        if handles:
            opens_right = i % 2 == 0 and (i < count - 1 or count == 1)
            pull(m, b - 0.028 if opens_right else a + 0.028, y + 0.002, height, 0.3 if tall else 0.11, upright=True)


def drawers(m: Draft, x: Span, y: float, z: Span, rows: int = 0) -> None:
    """Rows and columns as suit the size."""
    (left, right), (low, high) = ends(x), ends(z)
    kind = m.variant("flat", modern="fluted flat", classic="panel")
    for a, b in split(x, max(1, round((right - left) / 0.75)), 0.005):
        for bottom, top in split(z, rows or max(1, round((high - low) / 0.21)), 0.005):
            face(m, (a, b), y, (bottom, top), kind)
            for share in (0.25, 0.75) if b - a > 0.65 else (0.5,):
                pull(m, a + share * (b - a), y + 0.002 + 0.007 * (kind == "panel"), (bottom + top) / 2, 0.12)


def lying_book(m: Draft, role: str, x: Span, y: Span, z: Span) -> None:
    """With its spine to the left."""
    (left, right), (low, high) = ends(x), ends(z)
    cover = min(0.003, (high - low) / 5)
    for span in ((low, low + cover), (high - cover, high)):
        m.box(role, x, y, span, 0)
    m.box(role, (left, left + cover), y, shrunk(z, cover), 0)
    m.box("paper", (left + cover, right - 0.004), shrunk(y, 0.004), shrunk(z, cover), 0)


def urn(m: Draft, role: str, at: tuple[float, float, float], radius: float, height: float, shape: int = 0) -> None:
    profile = (
        [(0.5, 0), (0.85, 0.14), (1, 0.36), (0.9, 0.58), (0.5, 0.76), (0.32, 0.86), (0.36, 1)],
        [(0.7, 0), (0.92, 0.1), (1, 0.4), (0.96, 0.66), (0.75, 0.84), (0.52, 0.92), (0.52, 1)],
        [(0.85, 0), (1, 0.06), (0.98, 0.45), (0.7, 0.6), (0.36, 0.7), (0.28, 0.8), (0.3, 1)],
    )[shape % 3]
    mouth = 0.8 * profile[-1][0]
    m.lathe(role, np.multiply([*profile, (mouth, 1), (mouth, 0.8)], (radius, height)), at, 14)


def dish(m: Draft, role: str, at: tuple[float, float, float], radius: float, height: float, sides: int = 16) -> None:
    profile = [(0.4, 0), (0.72, 0.25), (0.92, 0.62), (1, 1), (0.95, 1), (0.86, 0.62), (0.66, 0.32), (0.3, 0.15)]
    m.lathe(role, np.multiply(profile, (radius, height)), at, sides)


def stock(m: Draft, x: Span, y: Span, z: float, headroom: float, books: float = 0.7) -> None:
    """Fills a shelf with runs of books, piles, pots and boxes, clear of the decor that stands on it."""
    (left, right), (front, back), draw = shrunk(x, 0.012), ends(y), m.random.uniform
    if any(a < right and b > left and abs(level - z) < 0.05 for a, b, level in m.design.taken) or headroom < 0.1:
        return
    depth, middle = min(0.19, back - front - 0.02), (front + back) / 2
    front = max(front + 0.01, middle - 0.11)
    kinds = ["pile", "urn", "box", "dish"]
    m.random.shuffle(kinds)
    run = draw(0.35, 0.7) * (right - left) if draw(0, 1) < books else 0.0
    from_left = (round(z / 0.37) + round(left / 0.8) + (draw(0, 1) < 0.15)) % 2  # they zigzag down a bookcase
    if run:
        _row_of_books(m, (left, left + run) if from_left else (right - run, right), front, depth, z, headroom)
        left, right = (left + run, right) if from_left else (left, right - run)
    for (a, b), kind in zip(split((left, right), max(1, int((right - left) / 0.28))), kinds, strict=False):
        centre, room = (a + b) / 2, min(b - a - 0.04, 0.24)
        if room < 0.09:
            continue
        if kind == "pile" and room > 0.17:
            for level in range(m.random.randint(2, min(4, int(headroom / 0.035)))):
                half = room / 2 - 0.006 * level - draw(0, 0.008)
                span = (z + 0.03 * level, z + 0.03 * level + 0.029)
                m.box(
                    m.random.choice(BOOKS),
                    (centre - half, centre + half),
                    (front + draw(0, 0.01), front + depth),
                    span,
                    0,
                )
        elif kind == "box" and room > 0.17:
            span, top = (centre - room / 2, centre + room / 2), z + min(0.16, 0.7 * headroom)
            m.box("cane", span, (front, front + depth), (z, top), 0.008)
        elif kind == "dish":
            dish(m, m.random.choice(("ceramic", "black", "clay")), (centre, middle, z), min(room, depth) / 2, 0.065, 14)
        else:
            role, radius = m.random.choice(("ceramic", "ceramic", "clay", "second_paint")), min(room, depth, 0.13) / 2
            urn(m, role, (centre, middle, z), radius, min(0.24, headroom * draw(0.55, 0.8)), m.random.randrange(3))


def _row_of_books(m: Draft, x: tuple[float, float], front: float, depth: float, z: float, headroom: float) -> None:
    at, draw = x[0], m.random.uniform
    role, tall = "paper", 0.22
    while at < x[1] - 0.02:
        if at == x[0] or draw(0, 1) < 0.55:  # else it is the next of a series
            role, tall = m.random.choice(BOOKS), min(headroom - 0.02, draw(0.18, 0.26))
        end, spine = min(at + draw(0.018, 0.04), x[1]), front + draw(0, 0.014)
        m.box(role, (at, end - 0.0015), (spine, front + depth), (z, z + tall), 0)
        if end - at > 0.03:
            label = xyz((at + 0.005, end - 0.006), spine - 0.0005, np.array([[0.62], [0.82]]) * tall + z)
            m.sheet("clay" if role in ("paper", "muted_paint") else "muted_paint", label)
        at = end
