"""Finds a library's model files, and what their places in it say of them."""

import csv
import os
import re
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..categories import CATEGORIES
from ..errors import LibraryError
from . import future

MAX_FOLDERS = 200_000
LOOSE = (".glb", ".gltf", ".fbx", ".obj")  # where a kit has a model in several formats, the first is taken
LICENCE = re.compile(r"(?i)(licen[cs]e|credits?|attribution|copying)[^.]*(\.(txt|md))?")
_SHAPENET = {"models/model_normalized.obj": 2, "model.obj": 3}  # the file, and the quarter turns that it needs
_SYNSETS = {synset: name for name, row in CATEGORIES.items() for synset in row.shapenet}
_SYNSET = re.compile(r"\d{8}")


class Found(NamedTuple):
    path: str
    kind: str
    facts: dict[str, Any]


@dataclass
class Survey:
    root: Path
    found: list[Found] = field(default_factory=list)
    watched: list[str] = field(default_factory=list)  # a change to the library changes one of these; upper ones first
    problems: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._info, self._sheet = cache(self._read_info), cache(self._read_sheet)

    def run(self, skip: Path) -> Generator[float, None, None]:
        """The folder `skip` is not entered."""
        if self.root.is_file():
            self._take(self.root, int(any(LICENCE.fullmatch(path.name) for path in self.root.parent.iterdir())))
            self.watched.append(str(self.root))
            return
        queue, seen = [(self.root, 0)], {os.path.realpath(skip), str(self.root)}
        for count, (folder, terms) in enumerate(queue):
            if count > MAX_FOLDERS:
                raise LibraryError(f"{self.root} has over {MAX_FOLDERS:,} folders: name the one with the models")
            if count % 200 == 0:
                yield count / len(queue)
            try:
                entries = sorted((e for e in os.scandir(folder) if not e.name.startswith((".", "__MACOSX"))), key=str)
            except OSError as error:
                self.problems.append(f"{folder.name}: {error.strerror}")
                continue
            if self._take_data_set(folder, {entry.name for entry in entries}):
                continue
            self.watched.append(str(folder))
            terms = 1 if any(LICENCE.fullmatch(entry.name) for entry in entries) else terms and terms + 1
            for entry in entries:
                if entry.is_file():
                    self._take(Path(entry.path), terms)
                elif (
                    entry.is_dir()
                    and (real := os.path.realpath(entry) if entry.is_symlink() else entry.path) not in seen
                ):
                    seen.add(real)
                    queue.append((Path(entry.path), terms))
        self._drop_other_formats()
        self.watched += [found.path for found in self.found]

    def _take(self, path: Path, terms: int) -> None:
        suffix = path.suffix.lower()
        if suffix in (*LOOSE, ".blend", ".sh3f"):
            folders = [*reversed(path.relative_to(self.root).parts[:-1]), self.root.stem][:3]
            kind = "file" if suffix in LOOSE else suffix[1:]
            self.found.append(Found(str(path), kind, {"terms": terms, "folders": folders}))
        elif suffix == ".zip" and not path.with_suffix("").is_dir():
            self.problems.append(f"{path.name}: unpack it first")

    def _take_data_set(self, folder: Path, names: set[str]) -> bool:
        """Whether this is one model's folder in 3D-FUTURE or ShapeNet."""
        if future.MODEL in names or future.NORMALISED in names:
            path = folder / (future.MODEL if future.MODEL in names else future.NORMALISED)
            if future.MODEL not in names:
                self.watched.append(str(folder))
            if facts := future.facts(self._info(folder.parent).get(folder.name)):
                self.found.append(Found(str(path), "3d-future", facts))
            return True
        if not _SYNSET.fullmatch(folder.parent.name):
            return False
        for file, turn in _SHAPENET.items():
            if (folder / file).is_file():
                synset, row = folder.parent.name, self._sheet(folder.parent).get(folder.name, {})
                finer = [other for other in _SYNSET.findall(row.get("wnsynset") or "") if other != synset]
                if category := next(filter(None, map(_SYNSETS.get, (*finer, synset))), None):
                    facts = {
                        "category": category,
                        "turn": turn,
                        "words": f"{row.get('name', '')} {row.get('tags', '')}",
                    }
                    self.found.append(Found(str(folder / file), "shapenet", facts))
                return True
        return False

    def _read_info(self, models: Path) -> dict[str, dict[str, Any]]:
        """The data set's parts unpack into folders of their own, beside or below its list."""
        near = (models / future.INFO, models.parent / future.INFO, *sorted(models.parent.glob(f"3D*/{future.INFO}")))
        for path in near:
            if path.is_file():
                self.watched.append(str(path))
                return future.read_info(path)
        self.problems.append(f"{models.name}: 3D-FUTURE's {future.INFO} is missing; put it beside the models' folders")
        return {}

    def _read_sheet(self, synset: Path) -> dict[str, dict[str, str]]:
        """ShapeNet v1's metadata, where it was downloaded, by model id."""
        path = synset.with_suffix(".csv")
        with suppress(OSError, KeyError, csv.Error), path.open(encoding="utf-8-sig", errors="replace") as lines:
            self.watched.append(str(path))
            return {row["fullId"].rpartition(".")[2]: row for row in csv.DictReader(lines)}
        return {}

    def _drop_other_formats(self) -> None:
        """Kits keep their formats side by side, or in folders that are."""
        loose = {found.path: Path(found.path) for found in self.found if found.kind == "file"}

        def twins(path: Path) -> tuple[Path, str]:
            by_format = re.search(r"(?i)gltf|glb|fbx|obj", path.parent.name)
            return path.parent.parent if by_format else path.parent, path.stem

        worst_first = sorted(loose.values(), key=lambda path: -LOOSE.index(path.suffix.lower()))
        best = {twins(path): path.suffix for path in worst_first}
        dropped = {name for name, path in loose.items() if path.suffix != best[twins(path)]}
        self.found = [found for found in self.found if found.path not in dropped]
