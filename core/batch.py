"""Furnishing many rooms, where one room's failure is its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from .advice import require
from .errors import FurnisherError
from .options import Options
from .room import Room

T = TypeVar("T")
BATCH = 256  # rooms of one shape run together, so a large batch has fewer small passes
WORKER_BATCH = 64  # for a cluster's CPUs, so that a short run still spreads


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def seeds(own: int | None, options: Options) -> range:
    """The seeds of the layouts of a room whose own seed is `own`."""
    first = options.seed if options.seed is not None else own or 0
    return range(first, first + options.count)


def furnish_each(rooms: Sequence[Room], options: Options) -> list[Room]:
    """One layout of each room, from the room's own seed. Faults of the whole run raise FurnisherError."""
    require("torch")
    from .pipeline import furnish

    try:
        return furnish(rooms, replace(options, seed=None, count=1)) if rooms else []
    except FurnisherError:
        raise
    except Exception as error:
        if len(rooms) == 1:
            return [replace(rooms[0], error=explain(error))]
        return [result for room in rooms for result in furnish_each([room], options)]


def explain(error: BaseException) -> str:
    """Any exception as a message for the user."""
    if isinstance(error, FurnisherError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"unexpected {type(error).__name__}: {error}"
