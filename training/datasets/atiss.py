"""The `boxes.npz` files of ATISS, DiffuScene and MiDiffusion as rooms. Nothing pickled in them is loaded."""

import json
from functools import lru_cache
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from ...core.assets.model import z_up
from ...core.categories import HANGING
from ...core.errors import RoomError
from ...core.names import category_of_name
from ...core.room import DEFAULT_HEIGHT, Piece, Room
from .plans import ROOM_TYPES, centred, floor_of, standing_in

BOXES = "boxes.npz"
STATS = "dataset_stats.txt"  # beside the rooms' folders; it names the columns of `class_labels`
MAX_UNPACKED = 256 << 20  # bytes
_ARRAYS = (
    "floor_plan_vertices",
    "floor_plan_faces",
    "floor_plan_centroid",
    "class_labels",
    "translations",
    "sizes",
    "angles",
)
# The labels whose words alone would mislead.
_LABELS = {"lounge_chair": "chair", "lazy_sofa": "armchair", "chaise_longue_sofa": "corner_sofa"}


def read_boxes(path: Path) -> Room:
    labels = _labels(path.resolve().parents[1] / STATS)
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise ValueError(f"it holds over {MAX_UNPACKED >> 20} MB")
        with np.load(path, allow_pickle=False) as file:
            vertices, faces, centroid, classes, centres, halves, angles = (file[key] for key in _ARRAYS)
            name = path.resolve().parent.name
            kind = str(file["scene_type"]) if "scene_type" in file else name.rpartition("_")[2].partition("-")[0]
        if classes.shape[1] not in (len(labels), len(labels) - 1, len(labels) - 2):  # "start" and "end" may be left out
            raise ValueError(f"it has {classes.shape[1]} classes, and {STATS} has {len(labels)}")
        floor = floor_of(z_up(vertices - centroid)[faces.astype(int)])
        rows = zip(classes.argmax(axis=1), z_up(centres), 2 * np.abs(z_up(halves)), angles.ravel(), strict=True)
        pieces = [
            Piece(_category(labels[label], size), (x, y, z - size[2] / 2), tuple(size), float(angle))
            for label, (x, y, z), size, angle in rows
            if labels[label] not in ("start", "end")
        ]
    except Exception as error:  # numpy and zipfile meet damage as many kinds of exception
        raise RoomError(f"{path} cannot be read as ATISS's boxes: {error}") from None
    objects = standing_in(floor, pieces)
    # The files have no ceiling, but lamps hang from it.
    height = max([DEFAULT_HEIGHT, *(round(float(piece.top), 2) for piece in objects if piece.category in HANGING)])
    return centred(floor, Room(id=name, room_type=ROOM_TYPES.get(kind.lower()), height=height, objects=objects))


@lru_cache(maxsize=8)
def _labels(stats: Path) -> list[str]:
    try:
        return [str(label) for label in json.loads(stats.read_bytes())["class_labels"]]
    except (OSError, ValueError, LookupError, TypeError):
        raise RoomError(f"{stats} is missing or has no class_labels, so the boxes' categories are unknown") from None


def _category(label: str, size: np.ndarray) -> str:
    """A label that is no category of ours becomes a new one."""
    if label == "table":  # bedrooms have the one label for all
        return "side_table" if size[:2].max() < 0.9 else "dining_table"
    return _LABELS.get(label) or category_of_name(label) or label
