"""`furnisher generate`, `complete` and `rearrange`: their arguments."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..api import make_options
from ..core.options import DEVICES, Options
from ..core.room import ROOM_TYPES

MODES = {
    "generate": "keep pins and obstacles, and replace the other furniture",
    "complete": "keep every object, and add what is missing",
    "rearrange": "move the unpinned objects",
}
MAX_PIXELS = 8192
UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}


def add_parser(subparsers: Any) -> None:
    for mode, summary in MODES.items():
        parser = subparsers.add_parser(mode, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False)
        parser.set_defaults(run=run, mode=mode)
        _add_files(parser.add_argument)
        _add_layout(parser.add_argument_group("layout").add_argument, mode)
        _add_pictures(parser.add_argument_group("pictures").add_argument)
        _add_machines(parser.add_argument_group("where it runs").add_argument)


def run(args: argparse.Namespace) -> int:
    from .batch import run_batch
    from .outputs import Outputs, Pictures

    given: dict[str, Any] = {field.name: getattr(args, field.name, None) for field in fields(Options)}
    given["wanted"] = dict(args.wanted or ())
    options = make_options(**given)
    outputs = Outputs.of(args.output, Pictures(args.resolution, args.samples, args.views, args.masks))
    return run_batch(args, options, outputs)


def _add_files(add: Callable[..., Any]) -> None:
    add(
        "input",
        nargs="*",
        type=_path,
        metavar="INPUT",
        help="room files, .blend or mesh files, 3D-FRONT houses, folders; none: a room made to fit --prompt",
    )
    add(
        *("-o", "--output"),
        action="append",
        required=True,
        help="by extension: rooms (.json .jsonl), scenes (.blend .glb .usd), renders (.png .jpg), plans (.plan.png) "
        "or a contact sheet (.html); may be repeated",
    )
    add(
        "--floor", action="append", dest="floors", metavar="NAME", help="a floor object of a scene (default: all found)"
    )
    add("--up", type=str.lower, choices=("y", "z"), help="the up axis of a mesh file (default: its format's)")
    add("--unit", type=str.lower, choices=UNITS, default="m", help="the unit of a mesh file (default: m)")
    add("--resume", action="store_true", help="go on with an unfinished OUTPUT, or start it")
    add("--overwrite", action="store_true", help="replace an OUTPUT that exists")
    add("-q", "--quiet", action="store_true", help="print failures only")


def _add_layout(add: Callable[..., Any], mode: str) -> None:
    add("--room-type", metavar="T", help=", ".join(ROOM_TYPES))
    add("--prompt", metavar="TEXT", help="what the room should have, in English")
    add("--seed", type=int, metavar="N", help="default: the room's own, else 0")
    add("--count", type=int, metavar="K", help="layouts a room, with consecutive seeds")
    if mode == "rearrange":
        add("--gentle", action="store_true", help="only tidy what is roughly in place")
    else:
        add("--density", type=float, metavar="X", help="scales the number of pieces (default 1)")
        add("--no-fill", action="store_false", dest="fill", help="add only what --prompt or --want asks for")
    add("--want", action="append", dest="wanted", type=_want, metavar="CATEGORY=N", help="an exact count; repeatable")
    add("--no-decor", action="store_false", dest="decor", help="no rugs, table lamps, pictures and the like")
    add("--style", help="of the built-in furniture (default: from the prompt, else the seed)")
    add("--library", action="append", dest="libraries", metavar="PATH", help="an asset library; may be repeated")
    add("--weights", metavar="FILE", help="a model other than the bundled one")
    add("--clip", metavar="FOLDER", help="read CLIP's weights from here (default: use them if they were fetched)")
    add("--no-clip", action="store_const", const=False, dest="clip", help="do not use CLIP")
    add("--cache", metavar="FOLDER", help="for library indexes and CLIP")
    add("--raw", action="store_true", help="one sample of the network: no guidance, repair or selection")


def _add_pictures(add: Callable[..., Any]) -> None:
    add("--resolution", type=_resolution, metavar="WxH", help="default: 1280x800 for renders, 800x800 for plans")
    add(
        "--samples",
        type=_up_to(65536),
        metavar="N",
        help="of Cycles (default: 16, or 96 where Blender has no denoiser)",
    )
    add("--views", type=_up_to(32), default=1, metavar="N", help="renders a room, each from another camera")
    add("--masks", action="store_true", help="with each render: depth, instance and category masks, and its camera")


def _add_machines(add: Callable[..., Any]) -> None:
    add("--device", type=str.lower, choices=DEVICES, help="default: auto")
    add(
        "--batch-size",
        type=_up_to(256),
        metavar="N",
        help="rooms sampled together (default: 256, or 64 on a cluster's CPUs)",
    )
    add("--workers", type=_up_to(1024), metavar="N", help="run on N local Dask workers")
    add("--scheduler", metavar="ADDRESS", help="run on a Dask cluster, such as tcp://host:8786")


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _up_to(most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.strip().isdecimal() or not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from 1 to {most}, not {text!r}")
        return int(text)

    return read


def _resolution(text: str) -> tuple[int, int]:
    width, _, height = text.lower().replace("×", "x").partition("x")
    size = _up_to(MAX_PIXELS)(width), _up_to(MAX_PIXELS)(height or width)
    if min(size) < 16:
        raise argparse.ArgumentTypeError("must be at least 16 pixels each way")
    return size


def _want(text: str) -> tuple[str, str]:
    name, _, count = text.partition("=")
    return name, count or "1"
