"""A library's index: made once, kept in the cache, and made again where the files have changed."""

import gc
import hashlib
import json
import os
import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from ..atomic import atomic
from ..categories import CATEGORIES
from ..errors import LibraryError
from ..options import Options
from ..steps import mapped
from .blend import measure_blends
from .measure import at_life_size, measure
from .model import Model
from .survey import Survey

VERSION = 2  # of the index; raise it when measuring changes
PAUSE = 0.03  # seconds of work between two reports of progress
GLANCE = 300  # files and folders, the topmost, that are checked before every room

T = TypeVar("T")
_opened: dict[tuple[Path, Path], "Library"] = {}


@dataclass(frozen=True, eq=False)
class Library:
    path: Path
    models: list[Model]
    problems: tuple[str, ...]  # "file: why it was skipped"
    watched: list[str]
    stamps: list[int]

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def summary(self) -> str:
        usable = [model.category for model in self.models if model.category]
        skipped = f"; {len(self.problems):,} skipped, such as {self.problems[0]}" if self.problems else ""
        return f"{len(usable):,} models in {len(set(usable))} categories{skipped}"

    def is_current(self, most: int | None = None) -> bool:
        return list(map(_stamp, self.watched[:most])) == self.stamps[:most]


def library_cache(cache: Path | None) -> Path:
    return (cache or user_cache_path("furnisher", appauthor=False)) / "libraries"


def open_library(path: Path, cache: Path | None = None, *, glance: bool = False) -> Generator[float, None, Library]:
    """Yields progress from 0 to 1. Closing it early keeps what was measured for the next time.

    With `glance`, a library that this process has opened is checked only at its top.
    """
    root, folder = Path(os.path.realpath(Path(path).expanduser())), library_cache(cache)
    known = _opened.get((root, folder))
    if known and known.is_current(GLANCE if glance else None):
        return known
    if not root.exists():
        raise LibraryError(f"There is no library at {path}")
    key = hashlib.sha256(repr((VERSION, str(root), CATEGORIES)).encode()).hexdigest()[:24]
    library = _load(root, folder / f"{key}.json")
    if library is None or not library.is_current():
        library = yield from _index(root, folder / f"{key}.json")
    _opened[root, folder] = library
    return library


def open_libraries(options: Options) -> Generator[float, None, tuple[Library, ...]]:
    """The libraries of a run, at next to no cost once they are open."""
    libraries = []
    for i, path in enumerate(options.libraries):
        share = i / len(options.libraries), (i + 1) / len(options.libraries)
        libraries.append((yield from _between(*share, open_library(path, options.cache, glance=True))))
    return tuple(libraries)


def _between(start: float, end: float, steps: Generator[float, None, T]) -> Generator[float, None, T]:
    return mapped(lambda share: start + (end - start) * share, steps)


def _stamp(path: str) -> int:
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each of 16,000 files costs as much as the call)
    except OSError:
        return 0
    return status.st_mtime_ns ^ (status.st_size << 20)


def _load(root: Path, file: Path) -> Library | None:
    collecting = gc.isenabled()
    gc.disable()  # so many new tuples would set off a full collection, which takes longer than all the rest
    try:
        saved = json.loads(file.read_bytes())
        columns = saved["models"]
        columns[3] = map(tuple, columns[3])
        models = list(map(Model._make, zip(*columns, strict=True)))
        return Library(root, models, tuple(saved["problems"]), saved["watched"], saved["stamps"])
    except (OSError, ValueError, LookupError, TypeError):
        return None
    finally:
        if collecting:
            gc.enable()


def _save(file: Path, data: object) -> None:
    """Without a cache to write to, the index lasts as long as the process."""
    with suppress(OSError), atomic(file) as part:
        part.write_text(json.dumps(data))


def _index(root: Path, file: Path) -> Generator[float, None, Library]:
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
    survey = Survey(root)
    yield from _between(0, 0.02, survey.run(skip=file.parent))
    stamps = {path: _stamp(path) for path in survey.watched}
    results = yield from _between(0.02, 1, _measure_all(survey, stamps, file.with_suffix(".files")))
    models, problems = [], survey.problems
    for found in survey.found:
        place = Path(found.path).relative_to(root.parent if root.is_file() else root).as_posix()
        problems += [f"{place}: {result}" for result in results[found.path] if isinstance(result, str)]
        models += [result for result in results[found.path] if isinstance(result, Model)]
    if not models:
        hint = "it reads 3D-FUTURE, ShapeNetCore, .sh3f, .blend, glTF, OBJ and FBX"
        raise LibraryError(f"Furnisher found no model in {root}: {problems[0] if problems else hint}")
    # Where a library knows no styles it is one itself, so that a game kit is not mixed with scans.
    models = [model._replace(style=model.style or root.name) for model in at_life_size(models)]
    library = Library(root, models, tuple(problems), list(stamps), list(stamps.values()))
    columns = list(zip(*models, strict=True))
    _save(file, {"models": columns, "problems": problems, "watched": library.watched, "stamps": library.stamps})
    return library


def _measure_all(
    survey: Survey, stamps: dict[str, int], file: Path
) -> Generator[float, None, dict[str, list[Model | str]]]:
    """The results by path. `file` remembers them, so that only new, changed and unreadable files are read."""
    keys = {found.path: [stamps[found.path], found.facts] for found in survey.found}
    results: dict[str, list[Model | str]] = {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        results = {path: _results(rows) for path, key, rows in json.loads(file.read_bytes()) if keys.get(path) == key}
    waiting = [found for found in survey.found if found.path not in results]
    blends = [found for found in waiting if found.kind == "blend"]
    try:
        paused = time.monotonic()
        for done, found in enumerate(found for found in waiting if found.kind != "blend"):
            rows = []
            for row in measure(found):
                rows.append(row)
                if time.monotonic() > paused + PAUSE:
                    yield done / len(waiting)
                    paused = time.monotonic()
            results[found.path] = rows
        scratch = file.parent if os.access(file.parent, os.W_OK) else None
        measured = yield from _between(1 - len(blends) / max(len(waiting), 1), 1, measure_blends(blends, scratch))
        results.update(zip((found.path for found in blends), measured, strict=True))
    finally:
        sound = {path: rows for path, rows in results.items() if not rows or not all(type(r) is str for r in rows)}
        _save(file, [(path, keys[path], rows) for path, rows in sound.items()])
    return results


def _results(rows: Iterable[Any]) -> list[Model | str]:
    return [row if isinstance(row, str) else Model(*row)._replace(size=tuple(row[3])) for row in rows]
