"""Turns houses, boxes and scenes into one room file."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from ...core.atomic import atomic
from ...core.categories import KEEP_CLEAR
from ...core.errors import RoomError
from ...core.room import Room
from ...core.roomfile import dump_room
from ...core.zones import type_of_furniture
from .atiss import BOXES, read_boxes
from .front import find_catalogue, looks_like_house, read_house
from .scenes import read_scene


@dataclass
class Tally:
    rooms: Counter[str] = field(default_factory=Counter)  # written, by type
    empty: int = 0
    failed: int = 0


def find_sources(inputs: Sequence[Path]) -> list[Path]:
    """Each once. Folders are searched in name order, and other files in them passed over."""
    found = []
    for path in inputs:
        if path.is_dir():
            files = (f for f in sorted(path.rglob("*")) if not any(p[0] == "." for p in f.relative_to(path).parts))
            found += [
                f for f in files if f.is_file() and (f.name == BOXES or _kind(f) == ".blend" or looks_like_house(f))
            ]
        elif not path.exists():
            raise RoomError(f"{path}: there is no such file or folder")
        elif _kind(path) in (".json", ".npz", ".blend"):
            found.append(path)
        else:
            raise RoomError(f"{path} is no 3D-FRONT house (.json), ATISS room ({BOXES}) or .blend file")
    if not found:
        raise RoomError(f"There is no 3D-FRONT house, {BOXES} or .blend file in {', '.join(map(str, inputs))}")
    return list({path.resolve(): path for path in found}.values())


def convert(sources: Sequence[Path], output: Path, future: Path | None, report: Callable[[str], None]) -> Tally:
    """Writes the furnished rooms, whole or not at all. A source that cannot be read is reported, and the rest go on."""
    tally, ids = Tally(), Counter[object]()
    houses = {path.resolve().parent for path in sources if _kind(path) == ".json"}
    if any(find_catalogue(folder, future).folder is None for folder in houses):
        report("3D-FUTURE's model_info.json was not found, so furniture may be missing: name its folder with --future")
    with atomic(output) as part, part.open("w", encoding="utf-8", newline="") as file:
        for room in _rooms(sources, future):
            kinds = {piece.category for piece in room.objects} - {"obstacle", KEEP_CLEAR}
            if room.error:
                tally.failed += 1
                report(room.error if room.id is None else f"{room.id}: {room.error}")
            elif not kinds:
                tally.empty += 1
            else:
                ids[room.id] += 1
                name = room.id if ids[room.id] == 1 else f"{room.id}-{ids[room.id]}"
                room = replace(room, id=name, room_type=room.room_type or type_of_furniture(kinds))
                file.write(json.dumps(dump_room(room), separators=(",", ":")) + "\n")
                tally.rooms[room.room_type or "untyped"] += 1
        if not tally.rooms:
            raise RoomError("No furnished room was found, so nothing was written")
    return tally


def _kind(path: Path) -> str:
    return path.suffix.lower()


def _rooms(sources: Sequence[Path], future: Path | None) -> Iterator[Room]:
    tqdm.monitor_interval = 0  # its thread would outlive the command inside Blender
    for path in tqdm(sources, unit="file", disable=None, leave=False):
        try:
            if _kind(path) == ".npz":
                yield read_boxes(path)
            else:
                yield from read_house(path, future) if _kind(path) == ".json" else read_scene(path)
        except RoomError as error:
            yield Room(error=str(error))
