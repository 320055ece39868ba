"""The settings that the panel, the command line and the Python API share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Mode = Literal["generate", "complete", "rearrange"]
DEVICES = ("auto", "cpu", "cuda", "mps")


@dataclass(frozen=True)
class Options:
    mode: Mode = "generate"
    room_type: str | None = None  # overrides the room's
    prompt: str | None = None  # overrides the room's
    seed: int | None = None  # overrides the room's; 0 where neither has one
    count: int = 1  # layouts a room, with consecutive seeds
    density: float = 1.0  # scales the number of pieces that the model adds
    wanted: Mapping[str, int] = field(default_factory=dict)  # exact counts by category; 0 excludes one
    fill: bool = True  # add pieces beyond those that the prompt or `wanted` asks for
    gentle: bool = False  # rearrange only tidies what is roughly in place
    raw: bool = False  # one sample of the network: no guidance, repair, selection or decor
    decor: bool = True
    style: str | None = None  # of the built-in furniture; None: from the prompt, else the seed
    libraries: tuple[Path, ...] = ()
    cache: Path | None = None  # for library indexes and CLIP; None: the user's cache folder
    clip: Path | bool = True  # True: use CLIP if it has been fetched; a path: read it from there
    weights: Path | None = None
    device: str = "auto"
