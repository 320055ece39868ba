"""One run of `generate`, `complete` or `rearrange`: checks, jobs, journal, and the outputs that hold all rooms."""

import argparse
import importlib.util
import json
import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from ..core.atomic import atomic
from ..core.batch import BATCH, WORKER_BATCH, batches
from ..core.errors import FurnisherError, RoomError
from ..core.options import Options
from .cluster import on_cluster
from .furnish import UNITS
from .inputs import Job, Source, find_sources, jobs
from .journal import Journal
from .outputs import Outputs
from .progress import Progress, index_libraries
from .sheet import write_sheet
from .work import Done, Work


def run_batch(args: argparse.Namespace, options: Options, outputs: Outputs) -> int:
    journal = Journal(outputs)
    unfinished = args.resume and journal.marker.exists()
    sources = find_sources(args.input, options, ignore=[output.path for output in outputs.all if unfinished])
    total = sum(source.size for source in sources) * options.count
    outputs = replace(outputs, numbered=total > 1, replace=args.overwrite or unfinished)
    _check_bpy(sources, outputs, remote=bool(args.scheduler))
    _check_outputs(sources, options, outputs, journal, allowed=args.overwrite or args.resume)
    work = Work(options, outputs, tuple(args.floors or ()), args.up, UNITS[args.unit])
    settings = _settings(work)

    with closing(Progress(total, quiet=args.quiet)) as progress:
        for rooms in journal.resume(jobs(sources, options), settings) if args.resume else ():
            progress.skip(rooms)
        work = replace(work, first=progress.jobs)
        if work.first < total:
            with closing(_results(args, work, sources, progress)) as results:
                for done in results:
                    if done.unreadable and len(sources) == 1:
                        raise RoomError(done.rooms[0]["error"])
                    journal.begin(settings)
                    journal.append(done.rooms)
                    progress.add(done.rooms)
        journal.begin(settings)
        grown = replace(outputs, replace=outputs.replace or 0 < work.first < total)
        _write_collections(sources, options, grown, journal, progress.rooms)
        journal.end()
    progress.summarise([outputs.pattern(output) for output in outputs.all])
    return 1 if progress.failed else 0


def _results(
    args: argparse.Namespace, work: Work, sources: Sequence[Source], progress: Progress
) -> Generator[Done, None, None]:
    """Of the jobs that are left, in order."""
    if work.options.libraries and not args.scheduler:
        index_libraries(work.options, args.quiet)
    remote = bool(args.workers or args.scheduler)
    size = args.batch_size or (WORKER_BATCH if remote and work.options.device != "cuda" else BATCH)
    singly = work.outputs.each("scene", "render") or any(source.kind in ("house", "scene") for source in sources)
    progress.start(burst=1 if singly else size)
    todo = (batch for batch in _batches(jobs(sources, work.options), size) if batch[-1].number >= work.first)
    if remote:
        yield from on_cluster(work, todo, args.workers, args.scheduler)
    else:
        yield from (done for batch in todo for done in work.do(batch))


def _batches(stream: Iterable[Job], size: int) -> Iterator[list[Job]]:
    for is_file, run in groupby(stream, lambda job: job.source is not None):
        yield from batches(run, 1 if is_file else size)


def _settings(work: Work) -> dict[str, Any]:
    """What a resumed run must share with the first."""
    settings = asdict(work.options) | asdict(work.outputs.pictures) | {"floors": work.floors, "up": work.up}
    settings |= {"unit": work.unit, "outputs": sorted(output.path.name for output in work.outputs.all)}
    return json.loads(json.dumps({k: v for k, v in settings.items() if k not in ("device", "cache")}, default=str))


def _check_bpy(sources: Sequence[Source], outputs: Outputs, remote: bool) -> None:
    needed = outputs.each("scene", "render") or any(source.kind == "scene" for source in sources)
    if needed and not remote and importlib.util.find_spec("bpy") is None:
        raise FurnisherError(
            "scenes and renders need Blender: install furnisher[blender], or run "
            "`blender --background --command furnisher ...`; room files and plans (.plan.png) work without it"
        )


def _check_outputs(
    sources: Sequence[Source], options: Options, outputs: Outputs, journal: Journal, allowed: bool
) -> None:
    def identity(path: Path) -> tuple[int, int]:
        status = path.stat()
        return status.st_dev, status.st_ino

    read = [*(source.path for source in sources if source.kind not in ("other", "prompt")), *options.libraries]
    inputs = {identity(path) for path in read if path.exists()}
    existing = list(outputs.existing(parts=any(source.kind in ("house", "scene") for source in sources)))
    for path in existing:
        if path.exists() and identity(path) in inputs:
            raise FurnisherError(f"{path} is an input, and inputs are never overwritten; choose another output")
    if not allowed and (taken := existing or [journal.path] * journal.marker.exists() * journal.path.exists()):
        raise FurnisherError(f"{taken[0]} exists; use --resume to go on with it, or --overwrite to replace it")
    for output in outputs.all:
        folder = next(parent for parent in output.path.parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise FurnisherError(f"{output.path} cannot be written: {folder} is not a folder that you may write to")


def _write_collections(
    sources: Sequence[Source], options: Options, outputs: Outputs, journal: Journal, rooms: int
) -> None:
    for output in outputs.each("lines", "json", "sheet"):
        if output.path != journal.path and outputs.wants(output.path):
            with (
                atomic(output.path) as temporary,
                temporary.open("w", encoding="utf-8", errors="replace", newline="") as file,
            ):
                if output.kind == "sheet":
                    write_sheet(file, output, outputs, journal.replay(jobs(sources, options)))
                elif output.kind == "json":
                    _write_json(file, journal.rooms(), listed=rooms > 1 or any(source.listed for source in sources))
                else:
                    with journal.path.open(encoding="utf-8") as lines:
                        file.writelines(lines)


def _write_json(file: TextIO, rooms: Iterable[dict[str, Any]], listed: bool) -> None:
    """A line for each field, and for each piece and opening."""

    def value(field: Any) -> str:
        if isinstance(field, list) and field and all(isinstance(entry, dict) for entry in field):
            return "[\n" + ",\n".join(f"    {json.dumps(entry)}" for entry in field) + "\n  ]"
        return json.dumps(field)

    file.write("[" * listed)
    for index, room in enumerate(rooms):
        fields = ",\n".join(f"  {json.dumps(name)}: {value(field)}" for name, field in room.items())
        file.write(", " * bool(index) + f"{{\n{fields}\n}}")
    file.write("]" * listed + "\n")
