"""The Python API (docs/api.md): rooms in and out as dicts in the room format. It needs no bpy."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from .core.batch import BATCH, batches, furnish_each, seeds
from .core.errors import FurnisherError, RoomError
from .core.fields import FieldError, Fields, at, expected, flag, list_of, positive, text, whole
from .core.options import DEVICES, Mode, Options
from .core.room import Room
from .core.roomfile import category, dump_failure, dump_room, parse_room, room_type

MAX_COUNT = 1_000_000
Rooms = Mapping[str, Any] | Iterable[Mapping[str, Any]]


def generate(room: Rooms, **options: Any) -> Any:
    """Furnishes a room anew, keeping its pins and obstacles.

    One room gives one dict, or raises FurnisherError. Several rooms, or `count` above 1, give a list in which a room
    that failed has an `error`. The options are the fields of `Options`.
    """
    return _furnish(room, make_options("generate", **options))


def complete(room: Rooms, **options: Any) -> Any:
    """Keeps every object and adds what is missing. Arguments and result are those of `generate`."""
    return _furnish(room, make_options("complete", **options))


def rearrange(room: Rooms, **options: Any) -> Any:
    """Moves the unpinned objects. Arguments and result are those of `generate`."""
    return _furnish(room, make_options("rearrange", **options))


def make_options(mode: Mode, **given: Any) -> Options:
    """Checked options from plain values; None leaves a default."""
    readers: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(("fill", "gentle", "raw", "decor"), flag),
        **dict.fromkeys(("prompt", "style"), text),
        **dict.fromkeys(("cache", "weights"), _path),
        "room_type": room_type,
        "seed": whole,
        "count": _count,
        "density": positive,
        "wanted": _wanted,
        "libraries": lambda paths: list_of(_path, 1000)([paths] if isinstance(paths, str | os.PathLike) else paths),
        "clip": lambda value: value if isinstance(value, bool) else _path(value),
        "device": _device,
    }
    fields = Fields(given)
    try:
        taken = {name: fields.take(name, read, None) for name, read in readers.items()}
    except FieldError as error:
        raise FurnisherError(str(error)) from None
    if fields.rest:
        raise FurnisherError(f"there is no option {', '.join(fields.rest)}; the options are {', '.join(readers)}")
    return dataclasses.replace(Options(mode), **{name: value for name, value in taken.items() if value is not None})


def _furnish(rooms: Rooms, options: Options) -> Any:
    if isinstance(rooms, str | bytes) or not isinstance(rooms, Iterable):
        raise RoomError("give a room as a dict, or a list of them; to read a file, use json.load")
    one = isinstance(rooms, Mapping)
    results: list[dict[str, Any]] = []
    jobs = (job for data in ([rooms] if one else rooms) for job in _jobs(data, options))
    for batch in batches(jobs, BATCH):
        furnished = iter(furnish_each([job for job in batch if isinstance(job, Room)], options))
        results += [dump_room(next(furnished)) if isinstance(job, Room) else job for job in batch]
    if one and len(results) == 1:
        if "error" in results[0]:
            raise RoomError(results[0]["error"])
        return results[0]
    return results


def _jobs(data: Any, options: Options) -> Iterable[Room | dict[str, Any]]:
    try:
        room = parse_room(data)
    except RoomError as error:
        return [dump_failure(data, str(error)) for _ in range(options.count)]
    return (dataclasses.replace(room, seed=seed) for seed in seeds(room.seed, options))


def _path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise expected("a path", value)
    return Path(value).expanduser().absolute()


def _count(value: Any) -> int:
    if not str(value).isdecimal() or not 1 <= whole(value) <= MAX_COUNT:
        raise expected(f"from 1 to {MAX_COUNT:,}", value)
    return whole(value)


def _wanted(value: Any) -> dict[str, int]:
    return {category(name): at(name, whole, count) for name, count in Fields(value).rest.items()}


def _device(value: Any) -> str:
    if (name := str(value).strip().lower()) not in DEVICES:
        raise expected(f"one of {', '.join(DEVICES)}", value)
    return name
