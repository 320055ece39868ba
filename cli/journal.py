"""The record of a run's finished rooms, which is what `--resume` goes on from."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..core.atomic import atomic
from ..core.errors import FurnisherError
from ..core.records import read_records
from .inputs import SOURCE, Job
from .outputs import Outputs


class Journal:
    """A room a line, in the order of the jobs: the run's `.jsonl` output, or else a hidden file that goes at the end.

    While the run is unfinished, a hidden marker beside it holds the run's settings.
    """

    def __init__(self, outputs: Outputs) -> None:
        lines = outputs.each("lines")
        first = (lines or outputs.all)[0].path
        self.hidden = not lines
        self.path = first.with_name(f".{first.name}.partial.jsonl") if self.hidden else first
        self.marker = first.with_name(f".{first.name}.unfinished")
        self.length = 0  # in bytes, of what is kept
        self._documents = [output.path for output in outputs.each("json")]
        self._begun = False

    def resume(self, jobs: Iterator[Job], settings: dict[str, Any]) -> Iterator[list[dict[str, Any]]]:
        """The rooms of each job that is done. With no journal left, a finished `.json` output stands for it."""
        before = json.loads(self.marker.read_text(encoding="utf-8")) if self.marker.exists() else settings
        if changed := [name for name in settings if before.get(name, settings[name]) != settings[name]]:
            was = ", ".join(f"{name} = {before[name]}" for name in changed)
            raise FurnisherError(f"the unfinished run had {was}; resume with the same, or use --overwrite")
        adopted = self.hidden and not self.marker.exists() and next(filter(Path.exists, self._documents), None)
        if adopted:
            with atomic(self.path) as temporary, temporary.open("wb") as file:
                file.writelines(_line(record.data) for record in read_records(adopted))
        try:
            yield from (rooms for _, rooms in self.replay(jobs))
        except FurnisherError as error:
            if adopted:
                self.path.unlink()
            raise FurnisherError(f"{adopted or self.path} cannot be resumed: {error}") from None

    def replay(self, jobs: Iterator[Job]) -> Iterator[tuple[Job, list[dict[str, Any]]]]:
        """The jobs that are done, with their rooms. It only reads; what a kill left half written is not counted."""
        if not self.path.exists():
            return
        job, rooms = None, []
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                job, ended = job or next(jobs, None), line.endswith(b"\n")
                rooms.append(room := _parsed(line))
                ours = job is not None and (_is_result(room, job) if room else not ended and line.startswith(b"{"))
                if job is None or not ours:
                    raise FurnisherError(f"its room {number} is not from this input and seed; use --overwrite")
                if room is None or not ended:
                    break
                if len(rooms) >= (_source(room).get("rooms", 1) if job.source else 1):
                    self.length = file.tell()
                    yield job, rooms  # type: ignore[misc]
                    job, rooms = None, []

    def begin(self, settings: dict[str, Any]) -> None:
        """Drops what is not kept. It comes just before the first result, so that a wrong call destroys nothing."""
        if not self._begun:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.length:
                self.path.unlink(missing_ok=True)
            with self.path.open("ab") as file:
                file.truncate(self.length)
            with atomic(self.marker) as temporary:
                temporary.write_text(json.dumps(settings), encoding="utf-8")
            self._begun = True

    def append(self, rooms: Sequence[dict[str, Any]]) -> None:
        with self.path.open("ab") as file:
            if file.tell() != self.length:
                raise FurnisherError(f"another program is writing to {self.path}")
            self.length += file.write(b"".join(map(_line, rooms)))

    def rooms(self) -> Iterator[dict[str, Any]]:
        with self.path.open("rb") as file:
            yield from map(json.loads, file)

    def end(self) -> None:
        for path in (self.marker, *[self.path] * self.hidden):
            path.unlink(missing_ok=True)


def _line(room: Any) -> bytes:
    try:
        return json.dumps(room, separators=(",", ":"), allow_nan=False).encode() + b"\n"
    except ValueError:  # a NaN of the input's would make the whole output unreadable to strict parsers
        return _line(json.loads(json.dumps(room), parse_constant=lambda _: None))


def _parsed(line: bytes) -> dict[str, Any] | None:
    try:
        room = json.loads(line)
    except ValueError:
        return None
    return room if isinstance(room, dict) else None


def _source(room: dict[str, Any]) -> dict[str, Any]:
    source = room.get(SOURCE)
    return source if isinstance(source, dict) else {}


def _is_result(room: dict[str, Any], job: Job) -> bool:
    if job.source:
        return _source(room).get("file") == job.source.path.name
    if job.room:
        return room.get("id") == job.room.id and room.get("seed") == job.room.seed
    return "error" in room
