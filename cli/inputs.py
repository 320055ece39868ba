"""From the INPUT arguments to a stream of jobs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from ..core.batch import explain, seeds
from ..core.errors import FurnisherError, RoomError
from ..core.fields import squash
from ..core.options import Options
from ..core.records import Record, read_records
from ..core.room import Room
from ..core.roomfile import dump_failure, parse_record

ROOM_FILES = (".json", ".jsonl")
SCENE_FILES = (".blend", ".glb", ".gltf", ".obj", ".fbx", ".ply", ".stl", ".usd", ".usda", ".usdc", ".usdz")
ROOM_FIELDS = {"floor", "prompt", "objects", "roomtype", "openings"}
SOURCE = "furnisher_source"  # the field that says which house or scene a room is from


@dataclass(frozen=True)
class Source:
    """An input file. The rooms of a house or a scene are not known until its job runs, so it counts as one."""

    path: Path
    kind: Literal["rooms", "house", "scene", "prompt", "broken", "other"]
    size: int = 1
    listed: bool = False  # a .json file that holds a list
    error: str = ""


@dataclass(frozen=True)
class Job:
    """One layout of a room, or of all the rooms of a house or scene. Its number is its place in the run."""

    number: int
    place: str  # for messages
    room: Room | None = None
    failure: dict[str, Any] | None = None  # the output of a room that could not be read
    source: Source | None = None
    layout: int = 0  # which of the source's `count` layouts

    @property
    def name(self) -> str | int | None:
        return self.source.path.stem if self.source else self.room.id if self.room else None


def find_sources(inputs: Sequence[Path], options: Options, ignore: Sequence[Path]) -> list[Source]:
    """`ignore` has the outputs of the run that is being resumed, which may lie in an input folder."""
    if not inputs:
        if not options.prompt:
            raise FurnisherError("give an INPUT, or a --prompt for a room that gets a floor to fit")
        return [Source(Path(), "prompt")]
    own = {path.resolve() for path in ignore}
    sources = [_survey(path, named) for path, named in _files(inputs) if named or path.resolve() not in own]
    if not any(source.size for source in sources):
        raise RoomError(f"{', '.join(map(str, inputs))} holds no room files, scenes or houses")
    return sources


def jobs(sources: Sequence[Source], options: Options) -> Iterator[Job]:
    unnumbered = (job for source in sources for job in _jobs(source, options))
    return (replace(job, number=number) for number, job in enumerate(unnumbered))


def _files(inputs: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was named itself. Folders are searched in name order, hidden files aside."""
    for path in inputs:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
                if file.suffix.lower() in ROOM_FILES + SCENE_FILES and file.is_file() and not hidden:
                    yield file, False
        elif not path.exists():
            raise RoomError(f"{path}: there is no such file or folder")
        elif path.suffix.lower() not in ROOM_FILES + SCENE_FILES or not path.is_file():
            raise RoomError(f"{path}: an input is a folder or a file that ends in {' '.join(ROOM_FILES + SCENE_FILES)}")
        else:
            yield path, True


def _survey(path: Path, named: bool) -> Source:
    """What a file holds. One that is unreadable stops the run if it was named, and else counts as a failed room."""
    if path.suffix.lower() in SCENE_FILES:
        return Source(path, "scene")
    try:
        return _survey_json(path, named)
    except (RoomError, OSError) as error:
        if named:
            raise
        return Source(path, "broken", error=explain(error))


def _survey_json(path: Path, named: bool) -> Source:
    from ..training.datasets.front import is_house, looks_like_house

    if looks_like_house(path):
        return Source(path, "house")
    first, size, objects, rooms = None, 0, False, False
    for record in read_records(path):
        first, size = first or record, size + 1
        if isinstance(record.data, dict):
            if size == 1 and path.suffix.lower() == ".json" and is_house(record.data):
                return Source(path, "house")
            objects, rooms = True, rooms or not ROOM_FIELDS.isdisjoint(map(squash, record.data))
    if not named and not rooms and not (first and first.error):
        return Source(path, "other", size=0)
    if first is None:
        raise RoomError(f"{path} holds no rooms")
    if not objects:
        parse_record(first)
    return Source(path, "rooms", size, listed=first.listed)


def _jobs(source: Source, options: Options) -> Iterator[Job]:
    layouts = range(options.count)
    if source.kind == "rooms":
        for record in read_records(source.path):
            yield from _room_jobs(record, options)
    elif source.kind == "prompt":
        yield from (Job(0, "--prompt", room=Room(seed=seed)) for seed in seeds(None, options))
    elif source.kind == "broken":
        yield from (Job(0, str(source.path), failure=dump_failure(None, source.error)) for _ in layouts)
    elif source.kind != "other":
        found = replace(source, path=source.path.absolute())
        yield from (Job(0, str(source.path), source=found, layout=layout) for layout in layouts)


def _room_jobs(record: Record, options: Options) -> Iterator[Job]:
    place = record.place()
    try:
        room = parse_record(record)
    except RoomError as error:
        return iter([Job(0, place, failure=dump_failure(record.data, str(error)))] * options.count)
    return (Job(0, place, room=replace(room, seed=seed)) for seed in seeds(room.seed, options))
