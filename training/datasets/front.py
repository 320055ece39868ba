"""3D-FRONT's houses as rooms."""

import json
import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ...core.assets.future import CENTIMETRES, INFO, MODEL, future_category, read_info
from ...core.assets.model import z_up
from ...core.assets.wavefront import obj_points
from ...core.errors import RoomError
from ...core.names import category_of_name
from ...core.room import DEFAULT_HEIGHT, Opening, Piece, Room
from .plans import ROOM_TYPES, centred, floor_of, standing_in

SIZES = "model_sizes.json"  # optional: {model id: [width, depth, height] in centimetres}
OPENINGS = {"Door": "door", "Hole": "door", "Window": "window", "BayWindow": "window"}
# How the commonest values of `sourceCategoryId` begin. Plants have no other label, not even in 3D-FUTURE.
_SOURCES = {
    "c352426b": "plant",
    "09393e8c": "plant",
    "0b71b677": "bookcase",
    "c3df3303": "bookcase",
    "1462419b": "dresser",
    "2374eec6": "ceiling_lamp",
    "2dd2368f": "wardrobe",
    "2e336e49": "sideboard",
    "ce4d79f2": "sideboard",
    "30c7fefc": "dining_chair",
    "41ac92b5": "double_bed",
    "5ad47fd2": "side_table",
    "5b4dc4ea": "stool",
    "5c76d84c": "desk",
    "6f6caf36": "bar_stool",
    "78254347": "shelf",
    "9161c9e8": "dining_table",
    "9eaee326": "coffee_table",
    "a1804c08": "tv_stand",
    "c2dcb449": "armchair",
    "d2a64592": "sofa",
    "e7a0801e": "pendant_lamp",
    "f534e29f": "floor_lamp",
}
NARROWEST = 0.4  # of openings; less is the thickness of a wall
REACH = 0.15  # from the outline to the mesh of an opening in it
_FIRST_KEYS = (b'"design_version"', b'"code_version"', b'"furniture"', b'"mesh"', b'"extension"')

Entry = Mapping[str, Any]


class Catalogue:
    """Categories and sizes from 3D-FUTURE where it is at hand; else the less reliable ones in the house's file."""

    def __init__(self, folders: list[Path]) -> None:
        info = next((folder / INFO for folder in folders if (folder / INFO).is_file()), None)
        sizes = next((folder / SIZES for folder in folders if (folder / SIZES).is_file()), None)
        self.folder = info.parent if info else None
        self._info = read_info(info) if info else {}
        try:
            self._sizes = dict(json.loads(sizes.read_bytes())) if sizes else {}
        except (ValueError, TypeError) as error:
            raise RoomError(f"{sizes} is damaged: {error}") from None

    def category(self, item: Entry) -> str | None:
        title, source = str(item.get("title") or ""), _SOURCES.get(str(item.get("sourceCategoryId"))[:8])
        if source == "plant" or title.startswith("plants/"):
            return "plant"
        if item["jid"] in self._info:
            return future_category(self._info[item["jid"]].get("category"))
        return future_category(item.get("category")) or source or category_of_name(title.rpartition("/")[2])

    def size(self, item: Entry) -> np.ndarray | None:
        """Width, depth and height in metres."""
        model = item["jid"]
        if model not in self._sizes and self.folder and model in self._info:
            try:
                size = np.ptp(z_up(obj_points((self.folder / model / MODEL).read_bytes())), axis=0)
                self._sizes[model] = size if size.max() > CENTIMETRES else 100 * size
            except (OSError, ValueError):
                self._sizes[model] = None
        if self._sizes.get(model) is not None:
            return np.array(self._sizes[model], float) / 100
        box = np.ravel(item.get("bbox") or item.get("size") or ()).astype(float)
        # Files that also give `size` have the box with Z up, unless it is nested in a second list.
        upright = "size" in item and np.ndim(item.get("bbox") or ()) < 2
        return None if len(box) != 3 else box if upright else box[[0, 2, 1]]


@lru_cache(maxsize=4)
def find_catalogue(houses: Path, future: Path | None = None) -> Catalogue:
    """Looks in `future`, then beside the houses, above them, and in the 3D-FUTURE folders there."""
    if future and not (future / INFO).is_file():
        raise RoomError(f"{future} has no {INFO}: name the folder of 3D-FUTURE's models")
    near = [houses, houses.parent]
    near += [found for folder in near for found in sorted(folder.glob("3[Dd]-[Ff][Uu][Tt][Uu][Rr][Ee]*"))]
    return Catalogue([future, *near] if future else near)


def is_house(data: object) -> bool:
    return isinstance(data, dict) and {"furniture", "mesh", "scene"} <= data.keys()


def looks_like_house(path: Path) -> bool:
    """From its first bytes, which spares parsing each of thousands of large files twice."""
    if path.suffix.lower() != ".json":
        return False
    with path.open("rb") as file:
        head = file.read(1024)
    return head.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{" and any(key in head for key in _FIRST_KEYS)


def read_house(path: Path, future: Path | None = None) -> list[Room]:
    """The bedrooms, living rooms, dining rooms and studies of a house, each round its own origin.

    One whose floor is unusable has its `error` set. `future` is the folder of 3D-FUTURE, where it is not near by.
    """
    try:
        house = json.loads(path.read_bytes())
        if not is_house(house):
            raise ValueError("it lacks 'furniture', 'mesh' or 'scene'")
        return list(_rooms(house, str(house.get("uid") or path.stem), find_catalogue(path.resolve().parent, future)))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else error
        raise RoomError(f"{path} cannot be read as a 3D-FRONT house: {reason}") from None


def _rooms(house: Entry, uid: str, catalogue: Catalogue) -> Iterator[Room]:
    meshes = {mesh["uid"]: mesh for mesh in house["mesh"]}
    furniture = {item["uid"]: item for item in house["furniture"] if item.get("valid")}
    # A door is a child of only one of its two rooms, so every room is tried against all of them.
    frames = list(_frames(house["mesh"]))
    for entry in house["scene"]["room"]:
        room_type = ROOM_TYPES.get(entry["type"].lower())
        shell = [meshes[child["ref"]] for child in entry["children"] if child["ref"] in meshes]
        floors = [_points(m)[np.reshape(m["faces"], (-1, 3)).astype(int)] for m in shell if m.get("type") == "Floor"]
        if not room_type or not floors:
            continue
        name = f"{uid[:8]}-{entry['instanceid']}"
        try:
            floor = floor_of(np.concatenate(floors))
        except RoomError as error:
            yield Room(id=name, room_type=room_type, error=str(error))
            continue
        tops = [_points(mesh)[:, 2].max(initial=0) for mesh in shell if mesh.get("type") in ("WallInner", "Ceiling")]
        height = round(float(max(tops)), 3) if tops and max(tops) > 2 else DEFAULT_HEIGHT
        pieces = (_piece(c, furniture[c["ref"]], catalogue) for c in entry["children"] if c["ref"] in furniture)
        objects = standing_in(floor, filter(None, pieces))
        openings = _openings(floor, frames) or None
        yield centred(floor, Room(id=name, room_type=room_type, height=height, objects=objects, openings=openings))


def _points(mesh: Entry) -> np.ndarray:
    return z_up(np.array(mesh["xyz"], float).reshape(-1, 3))


def _frames(meshes: list[Entry]) -> Iterator[tuple[str, np.ndarray]]:
    """The kind and the points of each opening, with those of its casing."""
    solid = [(mesh["type"], _points(mesh)) for mesh in meshes if mesh.get("type") in (*OPENINGS, "Pocket")]
    boxes = [(kind, p, (p.min(0) + p.max(0)) / 2) for kind, p in solid if len(p) and np.ptp(p[:, 2]) > NARROWEST]
    for kind, points, middle in boxes:
        if kind in OPENINGS:
            casing = [p for other, p, centre in boxes if other == "Pocket" and math.dist(middle, centre) < 0.3]
            yield OPENINGS[kind], np.concatenate([points, *casing])


def _piece(child: Entry, item: Entry, catalogue: Catalogue) -> Piece | None:
    category = catalogue.category(item)
    if category is None or (size := catalogue.size(item)) is None:
        return None
    x, y, z, w = map(float, child["rot"])
    size = size * np.abs(z_up(np.array(child["scale"], float)))
    if x * x + z * z > 0.01:  # tipped over
        return None
    yaw = 2 * math.atan2(y, w) + (math.pi if child["scale"][2] < 0 else 0)
    return Piece(category, tuple(z_up(np.array(child["pos"], float))), tuple(size), yaw)


def _openings(floor: shapely.Polygon, frames: list[tuple[str, np.ndarray]]) -> tuple[Opening, ...]:
    """Each frame as the longest stretch of a wall that it lies along. Of those that overlap, the largest stays."""
    found = []
    for kind, points in frames:
        sill, top = max(0.0, round(float(points[:, 2].min()), 2)), round(float(points[:, 2].max()), 2)
        spans = [_span(a, b, points[:, :2]) for a, b in pairwise(np.array(floor.exterior.coords))]
        if line := max(filter(None, spans), key=lambda line: line.length, default=None):
            door = kind == "door" and sill < 0.3  # a hole higher up is a hatch
            found.append((line, Opening("door" if door else "window", line.coords[0], line.coords[1], sill, top)))
    kept: list[tuple[shapely.LineString, Opening]] = []
    for line, opening in sorted(found, key=lambda pair: -pair[0].length * (pair[1].top - pair[1].sill)):
        if all(other.distance(line.centroid) > 0.01 for other, _ in kept):
            kept.append((line, opening))
    return tuple(opening for _, opening in kept)


def _span(start: np.ndarray, end: np.ndarray, points: np.ndarray) -> shapely.LineString | None:
    length = math.dist(start, end)
    along = (end - start) / length
    run, off = (points - start) @ along, (points - start) @ [-along[1], along[0]]
    first, last = max(run.min(), 0), min(run.max(), length)
    if last - first < NARROWEST or off.min() > REACH or off.max() < -REACH:
        return None
    return shapely.LineString([start + first * along, start + last * along])
