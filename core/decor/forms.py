"""The shape of a built-in piece, as far as decor depends on it. The furniture is built to these same measures."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from ..categories import BEDS, CATEGORIES, SEATS, SOFAS, tagged
from ..room import Piece, Point, Room

BUILT_IN = "builtin:"  # how a piece's `asset` begins when it names a variant of our own
BOARD = 0.022  # the thickness of a shelf
HUTCH_DEPTH = 0.22
DESK_DEPTH = 0.68  # of each wing of an L-shaped desk
SOFA_DEPTH = 0.88  # of a corner sofa's long seat
SOFA_ARM = 0.22  # the widest arm

# Things that the model lays out under another category, by how their name ends.
SUBSTITUTES = {
    "bench": ("bench",),
    "bean_bag": ("bean bag", "beanbag", "bean bag chair", "beanbag chair", "lazy sofa"),
    "office_chair": tuple(
        f"{k} chair" for k in ["office", "desk", "swivel", "task", "gaming", "executive", "rolling", "computer"]
    ),
    "fridge": ("fridge", "refrigerator", "freezer"),
    "filing_cabinet": ("filing cabinet", "file cabinet"),
    "piano": ("piano",),
    "bar_cart": ("cart", "trolley"),
    "crib": ("crib", "cot"),
    "trunk": ("trunk", "toy box", "toy chest", "blanket chest", "storage chest", "cooler"),
    "console_table": ("console table", "hall table", "entryway table", "sofa table"),
    "fireplace": ("fireplace",),
    "easel": ("easel",),
    "folding_screen": ("folding screen", "shoji screen", "room divider", "privacy screen"),
    "coat_stand": ("coat rack", "coat stand", "hat stand"),
}
SHELVED = ("bookcase", "shelf", "display_cabinet")
_NOT_SUBSTITUTES = ("tv_stand", "desk", "dining_table")  # a TV bench and a lab bench are no seats
_NO_TOP = {"bean_bag", "crib", "easel", "folding_screen", "coat_stand", "plant", "floor_lamp"}
_NO_TOP |= tagged("hanging")


@dataclass(frozen=True)
class Surface:
    """A level area in a piece's own frame."""

    x: Point
    y: Point
    z: float
    headroom: float = math.inf
    oval: bool = False


@lru_cache(maxsize=1024)
def _phrase(name: str | None, look: str | None = None) -> str:
    return " " + " ".join(re.findall(r"[a-z]+", f"{look or ''} {name or ''}".lower())) + " "


def words(piece: Piece) -> list[str]:
    """The words of its look and name."""
    return _phrase(piece.name, piece.look).split()


def says(piece: Piece, *phrases: str) -> bool:
    """Whether its look or name has any of these."""
    text = _phrase(piece.name, piece.look)
    return any(f" {phrase} " in text for phrase in phrases)


def form_of(piece: Piece) -> str:
    """Its category, or the substitute that its name or proportions call for."""
    known = piece.category in CATEGORIES
    if (piece.name or not known) and piece.category not in _NOT_SUBSTITUTES:
        name = _phrase(piece.name or piece.category)
        for form, endings in SUBSTITUTES.items():
            if any(name.endswith(f" {ending} ") for ending in endings):
                return form
    if piece.category == "stool" and piece.size[0] > max(0.75, 1.6 * piece.size[1]):
        return "bench"
    return piece.category


def is_built_in(piece: Piece) -> bool:
    """Whether it is yet to be built from our own parts."""
    return piece.handle is None and (piece.asset or BUILT_IN).startswith(BUILT_IN)


def is_round(piece: Piece) -> bool:
    if says(piece, "round", "circular", "oval"):
        return True
    return not says(piece, "square", "rectangular") and min(piece.size[:2]) >= 0.9 * max(piece.size[:2])


def work_height(piece: Piece) -> float:
    """Of a desk or dressing table. What its box has above that is a hutch or a mirror."""
    return 0.75 if piece.size[2] > 1 and not says(piece, "standing", "drafting") else piece.size[2]


def seat_height(piece: Piece) -> float:
    height = piece.size[2]
    if piece.category == "bar_stool":  # a high one has a back
        return height if height < 0.82 else min(0.76, height - 0.18)
    return min(0.46, 0.58 * height)


def back_depth(piece: Piece) -> float:
    """How much of a sofa's or armchair's depth its back takes."""
    return min(0.34, 0.33 * piece.size[1])


def bed_height(piece: Piece) -> float:
    """The top of the duvet."""
    return min(0.58, 0.56 * piece.size[2])


def bunk_heights(piece: Piece) -> Point:
    """The tops of both duvets."""
    return 0.46, min(piece.size[2] - 0.2, 1.72)


def mattress_width(piece: Piece) -> float:
    return min(piece.size[0] - 0.17, 1.95)


def shelf_levels(piece: Piece) -> list[float]:
    """The upper face of each board of a piece with shelves, its top included."""
    height = piece.size[2]
    low = min(0.1, height / 4)
    if piece.category == "display_cabinet":  # a tall one has cupboards below
        low, height = 0.75 if height > 1.6 else 0.21, height - 0.03
    count = max(1, round((height - low) / 0.37))
    return [low + (height - low) * i / count for i in range(count + 1)]


def shelf_bays(piece: Piece) -> list[Point]:
    """The spans between its uprights."""
    count = max(1, round(piece.size[0] / 0.8))
    step = (piece.size[0] - BOARD) / count
    return [(step * (i - count / 2) + BOARD / 2, step * (i + 1 - count / 2) - BOARD / 2) for i in range(count)]


def has_wing(piece: Piece) -> bool:
    """Whether a sofa or desk is L-shaped."""
    depth = piece.size[1]
    return depth > {"corner_sofa": 1.1, "sofa": 1.3, "desk": 1.1}.get(piece.category, math.inf)


def to_local(piece: Piece, point: tuple[float, ...]) -> Point:
    """The inverse of `Piece.to_world`."""
    x, y = point[0] - piece.location[0], point[1] - piece.location[1]
    cos, sin = math.cos(piece.yaw), math.sin(piece.yaw)
    return cos * x + sin * y, cos * y - sin * x


def wing(piece: Piece, room: Room) -> float:
    """How wide a sofa's chaise or a desk's return may be: positive at +X, negative at -X.

    It is on the side away from what stands within the box, else toward the nearer wall.
    """
    if piece.category != "desk" and not has_wing(piece):
        return 0.0
    width, depth, _ = piece.size
    usual = min(DESK_DEPTH * 0.8 if piece.category == "desk" else 1.05, 0.4 * width)
    spans: list[float] = []
    for other in room.objects:
        if other.category in SEATS | tagged("low"):
            xs, ys = zip(*(to_local(piece, corner) for corner in other.corners(-0.02)), strict=True)
            if min(xs) < width / 2 and max(xs) > -width / 2 and min(ys) < depth / 2 and max(ys) > -depth / 2:
                spans += min(xs), max(xs)
    if spans:
        left, right = min(spans) + width / 2, width / 2 - max(spans)
        return math.copysign(min(usual, max(max(left, right) - 0.06, 0.6 * usual)), right - left)
    left, right = (_wall_distance(piece.to_world(side * width / 2, -depth / 2), piece, side, room) for side in (-1, 1))
    return math.copysign(usual, left - right)


def _wall_distance(start: Point, piece: Piece, side: int, room: Room) -> float:
    """From a point to the outline, going along the piece's X axis to one side."""
    x0, y0 = to_local(piece, start)
    ring = [to_local(piece, corner) for corner in room.floor]
    crossings = (
        side * (ax + (bx - ax) * (y0 - ay) / (by - ay) - x0)
        for (ax, ay), (bx, by) in zip(ring, ring[1:] + ring[:1], strict=True)
        if (ay > y0) != (by > y0)
    )
    return min((distance for distance in crossings if distance > -0.1), default=math.inf)


def surfaces(piece: Piece) -> list[Surface]:
    """Where things can lie on a piece: the main surface first, then its shelves, the handiest first."""
    form = form_of(piece)
    x, y, height = piece.size[0] / 2, piece.size[1] / 2, piece.size[2]
    if form in _NO_TOP:
        return []
    if form == "bunk_bed":
        lower, upper = bunk_heights(piece)
        across, along = (
            ((0.6 - x, x - 0.6), (0.42 - y, y - 0.15)) if x >= y else ((0.15 - x, x - 0.42), (0.6 - y, y - 0.6))
        )
        return [Surface(across, along, lower, upper - lower - 0.35), Surface(across, along, upper)]
    if form in BEDS:
        half = mattress_width(piece) / 2 - 0.06
        return [Surface((-half, half), (0.25 - y, y - 0.72), bed_height(piece))]
    if form in SOFAS or form == "armchair":
        front = y - SOFA_DEPTH if has_wing(piece) else -y
        arm = SOFA_ARM if form in SOFAS else 0.12
        return [Surface((arm - x, x - arm), (front + 0.04, y - back_depth(piece) + 0.04), seat_height(piece))]
    if form in ("chair", "dining_chair", "office_chair", "bar_stool"):
        return [Surface((-0.16, 0.16), (0.08 - y, y - 0.2), seat_height(piece))]
    if form in ("desk", "dressing_table"):
        top = work_height(piece)
        behind = 0.03 if top == height else HUTCH_DEPTH + 0.01 if form == "desk" else 0.08
        front = y - DESK_DEPTH if has_wing(piece) else -y
        return [Surface((0.03 - x, x - 0.03), (front + 0.03, y - behind), top)]
    oval = form in ("coffee_table", "side_table", "stool") or (form == "dining_table" and is_round(piece))
    front = y - min(0.3, y) if form == "piano" else -y
    found = [Surface((0.02 - x, x - 0.02), (front + 0.025, y - 0.01), height - 0.04 * (form == "bar_cart"), oval=oval)]
    if form in SHELVED and is_built_in(piece):
        levels = shelf_levels(piece)
        inset = 0.055 if form == "display_cabinet" else 0.02
        gap = levels[1] - levels[0] - BOARD - 0.01
        for z in sorted(levels[:-1], key=lambda z: abs(z - 1.15)):
            found += [Surface((a + 0.025, b - 0.025), (inset - y, y - 0.02), z, gap) for a, b in shelf_bays(piece)]
    return found
