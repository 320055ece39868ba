"""Case furniture: a carcass on legs or a plinth, closed by doors and drawers or open with shelves."""

import itertools

from ..core.decor.forms import BOARD, shelf_bays, shelf_levels
from .draft import Draft, builds
from .kit import split
from .parts import FRONT, PULL, doors, drawers, legs, rails, shrunk, stock

Spans = tuple[tuple[float, float], float, tuple[float, float]]
CASE = "body front top"


def carcass(m: Draft, w: float, d: float, h: float, lift: float) -> Spans:
    """An open-fronted case, `lift` above the floor. Returns where its fronts go: x, their face's y, and z."""
    classic = m.style == "classic"
    half, y = w / 2 - 0.018 * classic, (PULL - 0.004 - d / 2, d / 2)
    if lift < 0.09 or (m.style == "modern" and m.variant("plinth legs") == "plinth"):
        lift = min(lift, 0.07)
        if classic:
            m.box("body", w, (0.006 - d / 2, d / 2), (0, lift), 0.008)
        else:
            m.box(
                "black" if m.style in ("modern", "industrial") else "body",
                w - 0.06,
                (y[0] + 0.04, y[1] - 0.01),
                (0, lift),
            )
    else:
        legs(m, 2 * half, y, lift, 0.026 if classic else 0.021, 0.02 if m.style == "industrial" else 0.045)
        if m.style in ("industrial", "modern"):
            rails(m, "leg", 2 * half - 0.02, shrunk(y, 0.01), (lift - 0.02, lift))
    top = h - (0.028 if classic else BOARD)
    if classic:
        m.box("top" if h < 1.5 else "body", w, d, (top, h), 0.007)
        m.box("body", w - 0.02, (0.01 - d / 2, d / 2), (top - 0.02, top), 0.006)
        top -= 0.02
    else:
        m.box("top" if h < 1.2 and m.style != "modern" else "body", w, y, (top, h))
    m.box("body", 2 * half, y, (lift, lift + BOARD))
    for side in (-1, 1):
        m.box("body", (side * (half - BOARD), side * half), y, (lift + BOARD, top))
    m.box("body", 2 * (half - BOARD), (y[1] - 0.012, y[1] - 0.002), (lift + BOARD, top), 0)
    return shrunk(2 * half, BOARD + 0.003), y[0] + 0.003, (lift + BOARD + 0.003, top - 0.003)


def niche(m: Draft, x: tuple[float, float], y: tuple[float, float], z: tuple[float, float], books: float = 0.5) -> None:
    """Open shelves with things on them."""
    for i, (low, high) in enumerate(split(z, max(1, round((z[1] - z[0]) / 0.34)), FRONT)):
        if i:
            m.box("body", shrunk(x, -0.003), y, (low - FRONT, low))
        for bay in split(x, max(1, round((x[1] - x[0]) / 0.8))):
            stock(m, bay, y, low - 0.003 * (not i), high - low, books)


def _board(m: Draft, x: tuple[float, float], y: float, d: float, z: float) -> None:
    m.box("body", shrunk(x, -0.003), (y, d / 2 - 0.012), (z - FRONT, z))


@builds("nightstand", CASE)
def nightstand(m: Draft, w: float, d: float, h: float) -> None:
    x, y, (low, high) = carcass(m, w, d, h, h * (0.2 if m.style == "classic" else 0.32))
    if high - low > 0.26 and m.variant("open closed") == "open":
        drawers(m, x, y, (high - 0.13, high), 1)
        _board(m, x, y, d, high - 0.133)
        for i, role in enumerate(("second_paint", "paper")):
            m.box(role, 0.2 - 0.02 * i, (y + 0.03, y + 0.18), (low - 0.003 + 0.026 * i, low + 0.022 + 0.026 * i), 0)
    else:
        drawers(m, x, y, (low, high), max(1, round((high - low) / 0.17)))


@builds("dresser", CASE)
def dresser(m: Draft, w: float, d: float, h: float) -> None:
    x, y, (low, high) = carcass(m, w, d, h, 0.08 if m.style == "classic" else 0.15)
    if h > 1.4:  # no one can see into a drawer up there
        doors(m, x, y, (1.0, high))
        high = 0.995
    drawers(m, x, y, (low, high))


@builds("wardrobe", CASE)
def wardrobe(m: Draft, w: float, d: float, h: float) -> None:
    x, y, (low, high) = carcass(m, w, d, h, 0.14 if w < 1.5 and h < 2.15 and m.style != "classic" else 0.07)
    count = max(2, round(w / 0.5))
    if h > 2.3:
        doors(m, x, y, (high - 0.42, high), count=count, handles=False)
        high -= 0.424
    if m.variant("drawers plain", modern="plain") == "drawers":
        for span in split(x, count // 2 if count % 2 == 0 else count, 0.004):
            drawers(m, span, y, (low, low + 0.38), 2)
        low += 0.385
    doors(m, x, y, (low, high), count=count)


@builds("sideboard cabinet", CASE)
def sideboard(m: Draft, w: float, d: float, h: float) -> None:
    x, y, (low, high) = carcass(m, w, d, h, 0.08 if m.style == "classic" or h > 1.4 else min(0.18, 0.22 * h))
    if h > 1.4:  # cupboards below open shelves
        _board(m, x, y, d, 0.85)
        doors(m, x, y, (low, 0.85 - FRONT - 0.003))
        if h > 1.9:
            _board(m, x, y, d, high - 0.45)
            doors(m, x, y, (high - 0.447, high))
            high -= 0.47
        niche(m, x, (y + 0.01, d / 2 - 0.012), (0.853, high))
    elif w > 1.25 and m.variant("bank row", classic="row") == "bank":
        spans = split(x, max(3, round(w / 0.5)), 0.005)
        for i, span in enumerate(spans):
            (doors if i in (0, len(spans) - 1) else drawers)(m, span, y, (low, high))
    elif high - low > 0.55:
        count = max(1, round(w / 0.5))
        for span in split(x, count, 0.004):
            drawers(m, span, y, (high - 0.15, high), 1)
        doors(m, x, y, (low, high - 0.155), count=count)
    else:
        doors(m, x, y, (low, high))


@builds("tv_stand", CASE)
def tv_stand(m: Draft, w: float, d: float, h: float) -> None:
    x, y, (low, high) = carcass(m, w, d, h, 0.07 if m.style == "classic" else min(0.16, 0.3 * h))
    if m.variant("open closed", classic="open", industrial="open") == "closed":
        doors(m, x, y, (low, high), count=2 * max(1, round(w / 1.0)))
        return
    inner = 0.19 * w
    for side, span in ((-1, (x[0], -inner - FRONT - 0.003)), (1, (inner + FRONT + 0.003, x[1]))):
        doors(m, span, y, (low, high))
        m.box("body", (side * inner, side * (inner + FRONT)), (y, d / 2 - 0.012), (low - 0.003, high + 0.003))
    middle = shrunk(2 * inner, 0.003)
    if high - low > 0.28:
        drawers(m, middle, y, (low, low + 0.14), 1)
        low += 0.146 + FRONT
        _board(m, middle, y, d, low - 0.003)
    niche(m, middle, (y + 0.01, d / 2 - 0.012), (low, high), books=0)


@builds("display_cabinet", CASE)
def display_cabinet(m: Draft, w: float, d: float, h: float) -> None:
    x, y, (low, high) = carcass(m, w, d, h, 0.16 if w < 1.5 and m.style != "classic" else 0.07)
    count = max(1, round(w / 0.5))
    levels, inside = shelf_levels(m.piece), y + FRONT + 0.01
    if levels[0] - low > 0.3:
        doors(m, x, y, (low, levels[0] - 0.024), count=count)
        low = levels[0] - 0.02
    for z in levels[:-1]:
        _board(m, x, inside, d, z)
    _stock_shelves(m, (inside, d / 2 - 0.012), 0.15)
    doors(m, x, y, (low, high), "glass", count)


@builds("wall_cabinet", CASE)
def wall_cabinet(m: Draft, w: float, d: float, h: float) -> None:
    m.box("body", w, (PULL + FRONT - d / 2, d / 2), (0, h))
    doors(m, w, PULL - d / 2, (0, h))


def _stock_shelves(m: Draft, y: tuple[float, float], books: float) -> None:
    levels, bays = shelf_levels(m.piece), shelf_bays(m.piece)
    books *= min(1, 22 / (len(bays) * len(levels)))  # a wall of shelves stays light
    for (low, high), bay in itertools.product(itertools.pairwise(levels), bays):
        stock(m, bay, y, low, high - low - BOARD, books)


@builds("bookcase", "body")
def bookcase(m: Draft, w: float, d: float, h: float) -> None:
    if m.style == "industrial":
        _rack(m, w, d, h, 0.9)
        return
    levels, bays = shelf_levels(m.piece), shelf_bays(m.piece)
    m.box("body", w, d, (h - BOARD, h))
    m.box("wood" if m.style == "modern" else "body", w - 0.01, (d / 2 - 0.012, d / 2 - 0.002), (0.02, h - BOARD), 0)
    m.box("body", w - 0.01, (0.02 - d / 2, 0.04 - d / 2), (0, levels[0] - BOARD), 0)
    for left in (-w / 2, *(bay[1] for bay in bays)):
        m.box("body", (left, left + BOARD), (0.004 - d / 2, d / 2), (0, h - BOARD))
    for z in levels[:-1]:
        m.box("body", w - 0.01, (0.008 - d / 2, d / 2 - 0.012), (z - BOARD, z))
    if m.style == "classic":
        for moulding in ((0, levels[0] - 0.004), (h - 0.06, h - BOARD)):
            m.box("body", w, (-d / 2, 0.003 - d / 2), moulding, 0.001)
    _stock_shelves(m, (0.015 - d / 2, d / 2 - 0.012), 0.85)


@builds("shelf", "wood leg")
def shelf(m: Draft, w: float, d: float, h: float) -> None:
    _rack(m, w, d, h, 0.5)


def _rack(m: Draft, w: float, d: float, h: float, books: float) -> None:
    """Boards between posts."""
    levels = shelf_levels(m.piece)
    for z in levels:
        m.box("wood", w - 0.006, d - 0.006, (z - BOARD, z))
    for left, side in itertools.product((-w / 2, *(bay[1] for bay in shelf_bays(m.piece))), (-1, 1)):
        m.box("leg", (left, left + BOARD), (side * (d / 2 - 0.026), side * d / 2), (0, h - 0.002))
    if m.style == "industrial":
        for sx in (-1, 1):
            m.rod(
                "leg",
                (sx * (w / 2 - 0.02), d / 2 - 0.006, levels[0]),
                (sx * (0.02 - w / 2), d / 2 - 0.006, h - 0.03),
                0.004,
            )
    _stock_shelves(m, (0.015 - d / 2, d / 2 - 0.015), books)
