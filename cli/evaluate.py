"""`furnisher evaluate`."""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..api import make_options
from ..core.errors import FurnisherError
from ..core.options import DEVICES, Options
from ..core.room import Room
from ..core.roomfile import read_rooms
from .clip import check_online

REPORTS = ("layouts", "relations", "clip-score")
TASKS = ("synthesis", "complete-1", "complete-3", "arrangement", "floor-free")
STAGES = ("raw", "finished")
MOST_LAYOUTS = 10_000  # KID compares every pair of them


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser("evaluate", help="measure a model as the papers do, and print Markdown tables")
    add = parser.add_argument
    add(
        "rooms",
        type=Path,
        metavar="ROOMS",
        help="held-out designers' rooms; for the prompt reports, rooms with prompts",
    )
    add("--report", choices=REPORTS, default=REPORTS[0], help="default: layouts")
    add("--train", type=Path, metavar="ROOMS", help="the training rooms, for near copies and the designers' floor")
    add("--task", action="append", dest="tasks", choices=TASKS, help="may be repeated (default: all)")
    add("--stage", action="append", dest="stages", choices=STAGES, help="default: both")
    add("--no-images", action="store_false", dest="images", help="leave out FID, KID and CA, and download nothing")
    add("--limit", type=int, metavar="N", help="a random N of the rooms")
    add("--count", type=int, metavar="K", help="layouts a room (default 1)")
    add("--seed", type=int, default=0, metavar="N")
    add("--weights", metavar="FILE", help="a model other than the bundled one")
    add("--clip", metavar="FOLDER", help="read CLIP's weights from here (default: the fetched ones)")
    add("--cache", metavar="FOLDER", help="where CLIP was fetched to")
    add("--device", type=str.lower, choices=DEVICES, help="default: auto")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    names = ("count", "seed", "weights", "clip", "cache", "device")
    options = make_options("generate", **{name: getattr(args, name) for name in names})
    if args.limit is not None and args.limit < 1:
        raise FurnisherError("--limit must be at least 1")
    rooms = _designed(args.rooms, "held out") if args.report == "layouts" else _prompted(args.rooms)
    if args.limit is not None and args.limit < len(rooms):
        rooms = random.Random(0).sample(rooms, args.limit)
    if len(rooms) * options.count > MOST_LAYOUTS:
        raise FurnisherError(f"That is over {MOST_LAYOUTS:,} layouts a task: lower --count, or give a --limit")
    for text in (_layouts if args.report == "layouts" else _prompts)(rooms, options, args):
        print(text, flush=True)
    return 0


def _designed(path: Path, label: str) -> list[Room]:
    rooms = [room for room in read_rooms(path) if room.floor and room.objects and room.room_type]
    if not rooms:
        raise FurnisherError(f"{path} has no room with a floor, a room_type and objects")
    return [replace(room, id=f"{label} {i}") for i, room in enumerate(rooms)]


def _prompted(path: Path) -> list[Room]:
    rooms = [room for room in read_rooms(path) if room.prompt and room.prompt.strip()]
    if not rooms:
        raise FurnisherError(f"{path} has no room with a prompt")
    return rooms


def _need(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise FurnisherError(f"This report needs {module}: install Furnisher with its '{extra}' extra")


def _layouts(rooms: list[Room], options: Options, args: argparse.Namespace) -> Iterator[str]:
    from ..core.model.device import choose_device
    from ..evaluation.layouts import LayoutReport
    from ..evaluation.pictures import Features

    training = _designed(args.train, "training") if args.train else []
    if args.images:
        _need("timm", "evaluate")
        _need("sklearn", "evaluate")
        check_online()
    features = Features(choose_device(options.device)[0]) if args.images else None
    tasks, stages = (list(dict.fromkeys(given)) for given in (args.tasks or TASKS, args.stages or STAGES))
    return LayoutReport(rooms, training, options, features).tables(tasks, stages)


def _prompts(rooms: list[Room], options: Options, args: argparse.Namespace) -> Iterator[str]:
    from ..core.text import load_clip
    from ..evaluation.prompts import clip_report, relation_report

    if (clip := load_clip(options)) is None:
        raise FurnisherError("This report needs CLIP: run 'furnisher clip' first")
    if args.report == "relations":
        yield relation_report(rooms, options)
    else:
        _need("bpy", "blender")
        yield clip_report(rooms, options, clip)
