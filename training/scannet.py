"""ScanNet's scans, with the sentences that people wrote about their objects, as rooms without a floor."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core.categories import CATEGORIES
from ..core.errors import RoomError
from ..core.room import Piece, Room

ROOM_TYPE = {
    "Bedroom / Hotel": "bedroom",
    "Living room / Lounge": "living_room",
    "Dining Room": "dining_room",
    "Office": "study",
}
# A label's candidates, of which its size picks one.
LABELS = {noun: (name,) for name, category in CATEGORIES.items() for noun in category.nouns} | {
    "bed": ("double_bed", "single_bed"),
    "couch": ("sofa", "corner_sofa"),
    "table": ("dining_table", "coffee_table", "side_table"),
    "round table": ("dining_table", "coffee_table", "side_table"),
    "lamp": ("floor_lamp",),
    "bench": ("stool",),
    "file cabinet": ("cabinet",),
    "cabinets": ("cabinet",),
    "wardrobe closet": ("wardrobe",),
    "wardrobe cabinet": ("wardrobe",),
}
MAX_DRIFT = 0.5  # metres between an oriented box and the scanned points that it was fitted to
MAX_LIFT = 0.35  # above this a box is on a wall or on other furniture
SLACK = 1.4  # how far a size may be outside its category's range
MIN_PIECES = 3


def read_scans(folder: Path) -> list[Room]:
    """The scans of `objects.jsonl` that have furniture and sentences. A piece's are in `extra["sentences"]`."""
    sentences = defaultdict(list)
    rooms = []
    try:
        for row in _rows(folder / "descriptions.jsonl"):
            sentences[row["scan_id"], row["object_id"]].append(" ".join(row["text"].lower().split()))
        for scan in _rows(folder / "objects.jsonl"):
            found = (_piece(thing, sentences[scan["scan_id"], thing["id"]]) for thing in scan["objects"])
            pieces = tuple(filter(None, found))
            if len(pieces) >= MIN_PIECES and any(piece.extra["sentences"] for piece in pieces):
                rooms.append(Room(id=scan["scan_id"], room_type=ROOM_TYPE.get(scan["scene_type"]), objects=pieces))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise RoomError(f"{folder} does not hold ScanNet's objects.jsonl and descriptions.jsonl: {error}") from error
    return rooms


def _rows(file: Path) -> Iterator[dict[str, Any]]:
    return (json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip())


def _piece(thing: dict[str, Any], sentences: list[str]) -> Piece | None:
    if not thing["obb"] or thing["label"] not in LABELS:
        return None
    x, y, z, depth, width, height = thing["obb"]
    size = width, depth, height
    if min(size) <= 0 or math.dist((x, y), thing["center_position"][:2]) > MAX_DRIFT or z - height / 2 > MAX_LIFT:
        return None
    category = min(LABELS[thing["label"]], key=lambda name: _misfit(size, name))
    if _misfit(size, category) > SLACK:
        return None
    yaw = math.remainder(thing["rot_angle"] - math.pi / 2, math.tau)  # it faces rot_angle + pi from +X
    return Piece(category, (x, y, 0.0), size, yaw, extra={"sentences": sentences})


def _misfit(size: tuple[float, ...], category: str) -> float:
    """The largest factor by which a size is outside the category's range."""
    row = CATEGORIES[category]
    return max(max(low / value, value / high) for low, value, high in zip(row.low, size, row.high, strict=True))
