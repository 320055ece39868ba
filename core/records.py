"""The JSON values of a room file, one at a time, each knowing where in the file it stands."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from .errors import RoomError

MAX_JSON_BYTES = 64_000_000  # a .json file is held in memory; a .jsonl file may be of any length
MAX_LINE = 4_000_000

_decode = json.JSONDecoder().raw_decode
_gap = re.compile(r"[\s,:\ufeff]*")


@dataclass(frozen=True)
class Record:
    file: Path
    line: int
    source: str = ""
    data: Any = None
    error: str | None = None  # why the source is not JSON
    listed: bool = False  # it is an entry of a list

    def place(self, path: tuple[str | int, ...] = ()) -> str:
        """File and line of the value that `path` leads to, or of the nearest one that exists."""
        start = 0
        for step in path:
            found = next((at for key, at, _, _ in _members(self.source, start) if key == step), None)
            if found is None:
                break
            start = found
        line = self.line + self.source.count("\n", 0, start)
        return f"{self.file}, line {line}"


def read_records(path: Path) -> Iterator[Record]:
    """A bad line of a `.jsonl` file gives a record with `error`; a file that cannot be read raises RoomError."""
    try:
        with path.open("rb") as raw:
            encoding = json.detect_encoding(raw.read(4))
        with path.open(encoding=encoding) as file:
            first = file.readline(80).strip()
            file.seek(0)
            by_line = path.suffix.lower() == ".jsonl" and first != "{" and not first.startswith("[")
            yield from _lines(path, file) if by_line else _document(path, file)
    except OSError as error:
        raise RoomError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise RoomError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def _lines(path: Path, file: TextIO) -> Iterator[Record]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
        if len(line) == MAX_LINE:
            raise RoomError(f"{path}, line {number}: the limit for one room is {MAX_LINE:,} characters")
        if source := line.strip().lstrip("\ufeff"):
            try:
                record = Record(path, number, source, json.loads(source))
            except (ValueError, RecursionError) as error:
                record = Record(path, number, error=_explain(error))
            yield record


def _document(path: Path, file: TextIO) -> Iterator[Record]:
    """One room, a list of them, or several in a row."""
    if path.stat().st_size > MAX_JSON_BYTES:
        raise RoomError(
            f"{path} is over {MAX_JSON_BYTES // 10**6} MB; write a room a line in a .jsonl file, which has no limit"
        )
    source, line, counted = file.read(), 1, 0
    try:
        start = _skip(source, 0)
        while start < len(source):
            data, end = _decode(source, start)
            listed = isinstance(data, list)
            for _, first, last, room in _members(source, start) if listed else [(0, start, end, data)]:
                line, counted = line + source.count("\n", counted, first), first
                yield Record(path, line, source[first:last], room, listed=listed)
            start = _skip(source, end)
    except (ValueError, RecursionError) as error:
        raise RoomError(f"{path}, line {getattr(error, 'lineno', line)}: {_explain(error)}") from None


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        rest, cause = error.doc[error.pos :], error.msg.removesuffix(" at")
        if rest.startswith(("#", "//", "/*", "```")):
            cause = "it allows no comments or code fences"
        elif rest.startswith(("]", "}")) and error.doc[: error.pos].rstrip().endswith(","):
            cause = "remove the comma before the closing bracket"
        return f"not valid JSON at column {error.colno} ({cause})"
    return "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def _skip(source: str, start: int) -> int:
    return _gap.match(source, start).end()  # type: ignore[union-attr]


def _members(source: str, start: int) -> Iterator[tuple[str | int, int, int, Any]]:
    """Key or index, start, end and value of each member of the valid JSON object or list at `start`."""
    opening, index, end = source[start], 0, start + 1
    while opening in "[{" and source[start := _skip(source, end)] not in "]}":
        key: str | int = index
        if opening == "{":
            key, end = _decode(source, start)
            start = _skip(source, end)
        value, end = _decode(source, start)
        yield key, start, end, value
        index += 1
