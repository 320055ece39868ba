"""Doing a batch of jobs: furnishing their rooms and writing each room's own files. It runs here or on a worker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..core.atomic import atomic
from ..core.batch import explain, furnish_each, seeds
from ..core.errors import FurnisherError, RoomError
from ..core.options import Options
from ..core.room import Room
from ..core.roomfile import dump_room
from .inputs import SOURCE, Job
from .outputs import Output, Outputs


@dataclass(frozen=True)
class Done:
    job: Job
    rooms: list[dict[str, Any]]
    unreadable: bool = False  # the job's house or scene could not be read at all


@dataclass(frozen=True)
class Work:
    """What all jobs of a run share."""

    options: Options
    outputs: Outputs
    floors: tuple[str, ...] = ()  # of a scene; none: all that are found
    up: str | None = None  # of a mesh file
    unit: float = 1.0  # of a mesh file, in metres
    first: int = 0  # jobs with a lower number were done by an earlier run

    def do(self, batch: Sequence[Job]) -> Iterator[Done]:
        """A batch is rooms, or one house or scene. A resumed one is sampled whole again, just as it was."""
        furnished = iter(furnish_each([job.room for job in batch if job.room], self.options))
        for job in batch:
            room = next(furnished) if job.room else None
            if job.number < self.first:
                continue
            if room:
                yield Done(job, [_dump(job, self._write_room(job, room, ""))])
            elif job.source:
                yield self._do_file(job, job.source.path, self._house if job.source.kind == "house" else self._scene)
            else:
                yield Done(job, [job.failure or {}])

    def _do_file(self, job: Job, path: Path, furnish: Callable[[Job, Path], list[Room]]) -> Done:
        try:
            rooms = furnish(job, path)
        except Exception as error:
            if isinstance(error, FurnisherError | OSError) and not isinstance(error, RoomError):
                raise
            return replace(failed(job, explain(error)), unreadable=True)
        sources = ({"file": path.name, "room": n, "rooms": len(rooms)} for n in range(1, len(rooms) + 1))
        return Done(job, [_dump(job, room) | {SOURCE: source} for room, source in zip(rooms, sources, strict=True)])

    def _furnish(self, job: Job, rooms: Sequence[Room]) -> list[Room]:
        rooms = [replace(room, seed=seeds(room.seed, self.options)[job.layout]) for room in rooms]
        furnished = iter(furnish_each([room for room in rooms if not room.error], self.options))
        return [room if room.error else next(furnished) for room in rooms]

    def _house(self, job: Job, path: Path) -> list[Room]:
        from ..training.datasets.front import read_house

        if not (rooms := self._furnish(job, read_house(path))):
            raise RoomError("the house has no room of a type that can be furnished")
        return [self._write_room(job, room, part) for room, part in zip(rooms, parts(len(rooms)), strict=True)]

    def _scene(self, job: Job, path: Path) -> list[Room]:
        from ..scene import files
        from ..scene.export import export_scene
        from ..scene.stage import Stage

        found = files.open_rooms(path, self.floors, self.up, self.unit)
        results = self._furnish(job, [scene_room.for_mode(self.options.mode) for scene_room in found])
        stages = [Stage.of(scene_room, room) for scene_room, room in zip(found, results, strict=True)]
        rooms = [stage.in_world() for stage in stages]
        if any(not room.error for room in results) and self.outputs.each("scene", "render"):
            files.show_results(found, results, self.options.mode)
            for output in self.outputs.each("scene"):
                self._write(self.outputs.file(output, job.number, job.name), export_scene)
        for stage, room, part in zip(stages, rooms, parts(len(rooms)), strict=True):
            if not room.error:
                self._write_plans(job, room, part)
                self._write_renders(job, part, lambda stage=stage: stage)  # type: ignore[misc]
        return rooms

    def _write_room(self, job: Job, room: Room, part: str) -> Room:
        """Writes the files of a room that has no scene of its own."""
        if room.error:
            return room
        try:
            self._write_plans(job, room, part)
            if self.outputs.each("scene", "render"):
                from ..scene.export import export_room
                from ..scene.stage import build_stage

                for output in self.outputs.each("scene"):
                    self._write(self.outputs.file(output, job.number, job.name, part), partial(export_room, room))
                self._write_renders(job, part, partial(build_stage, room, near_origin=True))
        except OSError:
            raise
        except Exception as error:
            return replace(room, error=explain(error))
        return room

    def _write_plans(self, job: Job, room: Room, part: str) -> None:
        for output in self.outputs.each("plan"):
            from ..core.plan import draw_plan

            size = min(self.outputs.pictures.resolution or (800, 800))
            self._write(self._file(output, job, part), lambda path, size=size: draw_plan(room, size).save(path))  # type: ignore[misc]

    def _write_renders(self, job: Job, part: str, stage: Callable[[], Any]) -> None:
        pictures = self.outputs.pictures
        for output in self.outputs.each("render"):
            from ..scene.render import RESOLUTION, render_room

            paths = self.outputs.views(self._file(output, job, part))
            if any(map(self.outputs.wants, paths)):
                settings = {"samples": pictures.samples, "masks": pictures.masks, "device": self.options.device}
                render_room(stage(), paths, resolution=pictures.resolution or RESOLUTION, **settings)  # type: ignore[arg-type]

    def _file(self, output: Output, job: Job, part: str) -> Path:
        return self.outputs.file(output, job.number, job.name, part)

    def _write(self, path: Path, write: Callable[[Path], Any]) -> None:
        if self.outputs.wants(path):
            with atomic(path) as temporary:
                write(temporary)


def parts(count: int) -> list[str]:
    """What tells the files of one job's rooms apart."""
    return [f"room{n}" for n in range(1, count + 1)] if count > 1 else [""]


def failed(job: Job, error: str) -> Done:
    if job.source:
        source = {"file": job.source.path.name, "room": 1, "rooms": 1}
        return Done(job, [_dump(job, Room(id=job.name, error=error)) | {SOURCE: source}])
    return Done(job, [_dump(job, replace(job.room, error=error)) if job.room else job.failure or {}])


def _dump(job: Job, room: Room) -> dict[str, Any]:
    if room.error and Path(job.place).name not in room.error:
        room = replace(room, error=f"{job.place}: {room.error}")
    return dump_room(replace(room, seed=job.room.seed) if job.room else room)
