"""The OUTPUT arguments: their formats, the names of their files, and what may be replaced."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..core.errors import FurnisherError

# Longer endings come first.
FORMATS = {
    **dict.fromkeys((".plan.png", ".plan.jpg"), "plan"),
    **dict.fromkeys((".png", ".jpg", ".jpeg"), "render"),
    **dict.fromkeys((".blend", ".glb", ".usd", ".usda", ".usdc", ".usdz"), "scene"),
    ".jsonl": "lines",
    ".json": "json",
    ".html": "sheet",
}
ROOM_BY_ROOM = ("plan", "render", "scene")
MASKS = (".depth.png", ".instance.png", ".category.png", ".camera.json")


@dataclass(frozen=True)
class Pictures:
    resolution: tuple[int, int] | None = None
    samples: int | None = None
    views: int = 1
    masks: bool = False


@dataclass(frozen=True)
class Output:
    path: Path
    kind: str
    ending: str

    @classmethod
    def of(cls, text: str) -> "Output":
        path = Path(text).expanduser().absolute()
        if text.endswith(("/", os.sep)) or path.is_dir():
            path /= "rooms.jsonl"
        ending = next((ending for ending in FORMATS if path.name.lower().endswith(ending)), None)
        if ending is None:
            raise FurnisherError(f"{text}: an output's name ends in one of {' '.join(FORMATS)}")
        return cls(path, FORMATS[ending], path.name[-len(ending) :])

    @property
    def stem(self) -> str:
        return self.path.name.removesuffix(self.ending)

    def named(self, *parts: str) -> Path:
        return self.path.with_name("-".join((self.stem, *filter(None, parts))) + self.ending)


@dataclass(frozen=True)
class Outputs:
    """Where a run writes. Formats that hold one room get a file for each, numbered unless the run is one job."""

    all: tuple[Output, ...]
    pictures: Pictures
    numbered: bool = False
    replace: bool = False  # a file that exists is written anew; else it is left as it is

    @classmethod
    def of(cls, arguments: Sequence[str], pictures: Pictures) -> "Outputs":
        outputs = cls(tuple(dict.fromkeys(map(Output.of, arguments))), pictures)
        if (pictures.masks or pictures.views > 1) and not outputs.each("render"):
            raise FurnisherError("--masks and --views are for renders; add an output that ends in .png or .jpg")
        if outputs.each("sheet") and not outputs.each("plan"):
            sheet = outputs.each("sheet")[0]
            plans = Output(sheet.path.with_name(f"{sheet.stem}_files") / "room.plan.png", "plan", ".plan.png")
            return replace(outputs, all=(*outputs.all, plans))
        return outputs

    def each(self, *kinds: str) -> list[Output]:
        return [output for output in self.all if output.kind in kinds]

    def file(self, output: Output, number: int, name: Any, part: str = "") -> Path:
        """`name` is the job's, and `part` tells the rooms of a house or scene apart."""
        return output.named(*((f"{number:05}", slug(name)) if self.numbered else ()), part)

    def pattern(self, output: Output) -> Path:
        """An output's files, for a message."""
        if output.kind not in ROOM_BY_ROOM or (not self.numbered and output.path.exists()):
            return output.path
        return output.named("*")

    def views(self, file: Path) -> list[Path]:
        """The renders that stand for `file`."""
        return [file.with_stem(f"{file.stem}-view{n}") if n > 1 else file for n in range(1, self.pictures.views + 1)]

    def wants(self, file: Path) -> bool:
        return self.replace or not os.path.lexists(file)

    def existing(self, parts: bool) -> Iterator[Path]:
        """The files on disk that the run may write. `parts`: it has houses or scenes, whose rooms are numbered too."""
        for output in self.all:
            if output.kind not in ROOM_BY_ROOM:
                yield from filter(os.path.lexists, [output.path])
            elif output.path.parent.is_dir():
                middle = r"-\d{5,}(-.*)?" if self.numbered else r"(-room\d+.*)?" if parts else ""
                endings = [output.ending]
                if output.kind == "render":
                    middle += r"(-view\d+)?" * (self.pictures.views > 1)
                    endings += MASKS * self.pictures.masks
                pattern = re.compile(f"{re.escape(output.stem)}{middle}({'|'.join(map(re.escape, endings))})")
                found = {path for path in output.path.parent.iterdir() if pattern.fullmatch(path.name)}
                # A file system that ignores case may hold the plain name in another spelling.
                yield from sorted(found.union(filter(os.path.lexists, [] if self.numbered else [output.path])))


def slug(name: Any) -> str:
    """A room's id as part of a file name: no separators, no dots, and short."""
    kept = re.sub(r"[^\w-]+", "_", "" if name is None else str(name)[:200]).strip("_-")
    return kept.encode()[:80].decode(errors="ignore")
