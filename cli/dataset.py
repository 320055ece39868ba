"""`furnisher dataset`."""

import argparse
from pathlib import Path
from typing import Any

from ..core.errors import FurnisherError


def add_parser(subparsers: Any) -> None:
    summary = "turn 3D-FRONT houses, ATISS's boxes.npz folders and furnished .blend files into a room file"
    parser = subparsers.add_parser("dataset", help=summary, description=f"T{summary[1:]}.", allow_abbrev=False)
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="files, or folders to search")
    parser.add_argument("-o", "--output", required=True, type=Path, help="the .jsonl file to write")
    parser.add_argument("--future", type=Path, metavar="FOLDER", help="3D-FUTURE (default: found beside the houses)")
    parser.add_argument("--overwrite", action="store_true", help="replace an OUTPUT that exists")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..training.datasets.convert import convert, find_sources
    from .progress import say

    output = args.output.expanduser()
    if output.suffix.lower() != ".jsonl":
        raise FurnisherError(f"The output's name must end in .jsonl, not {output.name}")
    if output.exists() and not args.overwrite:
        raise FurnisherError(f"{output} exists; use --overwrite to replace it")
    sources = find_sources([path.expanduser() for path in args.inputs])
    tally = convert(sources, output, args.future and args.future.expanduser(), say)
    types = ", ".join(f"{count:,} {name}" for name, count in tally.rooms.most_common())
    say(f"Wrote {tally.rooms.total():,} rooms to {output}: {types}")
    if tally.empty or tally.failed:
        say(f"Left out {tally.empty:,} without furniture and {tally.failed:,} that could not be read")
    return 1 if tally.failed else 0
