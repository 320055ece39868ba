"""Reading checked values out of JSON as people type it, with errors that name the field."""

import math
import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, TypeVar

from .errors import RoomError

T = TypeVar("T")
MAX_NUMBER = 1e8  # above any map coordinate in metres
FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class FieldError(RoomError):
    """`path` leads from the room to the value at fault: ("objects", 2, "size")."""

    def __init__(self, problem: str, path: tuple[str | int, ...] = ()) -> None:
        super().__init__(problem, path)
        self.problem, self.path = problem, path

    def __str__(self) -> str:
        field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return f"{field.lstrip('.') or 'a room'} {self.problem}"


def expected(what: str, value: Any) -> FieldError:
    return FieldError(f"must be {what}, not {reprlib.repr(value)}")


def at(step: str | int, read: Callable[[Any], T], value: Any) -> T:
    """`read(value)`, with `step` added to the path of its error."""
    try:
        return read(value)
    except FieldError as error:
        raise FieldError(error.problem, (step, *error.path)) from None


@lru_cache(maxsize=1024)
def squash(name: str) -> str:
    """What `Double Bed`, `double-bed` and `DoubleBed` have in common."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def spelled(name: str, known: Iterable[str]) -> str:
    """The known name that `name` is a spelling of, else `name`."""
    key = squash(name)
    return next((candidate for candidate in known if candidate.replace("_", "") == key), name)


class Fields:
    """A JSON object whose keys may be in any case. What is not taken from it remains in `rest`."""

    def __init__(self, data: Any) -> None:
        if not isinstance(data, Mapping):
            raise expected("an object in braces", data)
        self.rest = dict(data)
        self._keys = {squash(str(key)): key for key in data}

    def take(self, name: str, read: Callable[[Any], T], default: Any = ...) -> T:
        """A field, which is required unless it has a default. Null and blank text count as absent."""
        key = name if name in self.rest else self._keys.get(squash(name), name)
        value = self.rest.pop(key, None)
        if value is not None and not (isinstance(value, str) and not value.strip()):
            return at(key, read, value)
        if default is ...:
            raise FieldError("is missing", (name,))
        return default


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise expected("text in quotes", value)
    return value


def number(value: Any) -> float:
    try:
        result = float(value) if isinstance(value, float | int | str | Real) and not isinstance(value, bool) else None
    except (ValueError, OverflowError):
        result = None
    if result is None or not math.isfinite(result):
        raise expected("a plain number such as 2.5", value)
    if abs(result) > MAX_NUMBER:
        raise expected(f"within ±{MAX_NUMBER:,.0f}", value)
    return result


def positive(value: Any) -> float:
    if (result := number(value)) <= 0:
        raise expected("above zero", value)
    return result


def whole(value: Any) -> int:
    digits = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if not isinstance(value, Integral | float | str) or not re.fullmatch("[0-9]{1,18}", digits):
        raise expected("a whole number from 0 up, of 18 digits at most", value)
    return int(digits)


def flag(value: Any) -> bool:
    if (result := FLAGS.get(str(value).strip().lower())) is None:
        raise expected("true or false", value)
    return result


def list_of(read: Callable[[Any], T], most: int) -> Callable[[Any], tuple[T, ...]]:
    def read_list(value: Any) -> tuple[T, ...]:
        items = value.tolist() if hasattr(value, "tolist") else value  # numpy arrays, from the Python API
        if not isinstance(items, list | tuple):
            raise expected("a list in square brackets", value)
        if len(items) > most:
            raise FieldError(f"has {len(items):,} entries; the limit is {most:,}")
        return tuple(at(index, read, item) for index, item in enumerate(items))

    return read_list
