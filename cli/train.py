"""`furnisher train`."""

import argparse
from pathlib import Path
from typing import Any

from ..core.errors import FurnisherError
from ..core.options import DEVICES


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "train", help="train or fine-tune a model on furnished rooms", argument_default=argparse.SUPPRESS
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="ROOMS", help="room files")
    parser.add_argument("-o", "--output", required=True, type=Path, help="the .safetensors file to write")
    parser.add_argument("--minutes", type=float, help="how long to train (default: 30)")
    parser.add_argument("--steps", type=int, help="train for this many steps instead")
    parser.add_argument("--from", dest="start_from", type=Path, metavar="WEIGHTS", help="fine-tune these, or 'bundled'")
    parser.add_argument("--teacher", type=Path, metavar="WEIGHTS", help="lay half of the variants out on other floors")
    parser.add_argument("--variants", type=int, help="variants to try of each room (default: 16)")
    parser.add_argument("--scannet", type=Path, metavar="FOLDER", help="also learn from ScanNet's human sentences")
    parser.add_argument("--no-clip", dest="clip", action="store_false", help="train without sentences")
    parser.add_argument("--batch", type=int, help="rooms a step (default: 64, or 512 on CUDA)")
    parser.add_argument("--width", type=int, help="of a new network, a multiple of 6 (default: 192)")
    parser.add_argument("--depth", type=int, help="of a new network (default: 6)")
    parser.add_argument("--device", choices=DEVICES)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--resume", action="store_true", default=False, help="go on from the last checkpoint")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..core.model.weights import BUNDLED
    from ..training.train import Settings, train

    given = {name: value for name, value in vars(args).items() if name in Settings.__dataclass_fields__}
    for name in ("minutes", "steps", "variants", "batch", "width", "depth"):
        if not given.get(name, 1) > 0:
            raise FurnisherError(f"--{name} must be above 0")
    if given.get("width", 6) % 6 or not 0 <= given.get("seed", 0) < 2**32:
        raise FurnisherError("--width must be a multiple of 6, and --seed from 0 to 4294967295")
    if args.output.suffix != ".safetensors":
        raise FurnisherError(f"The output's name must end in .safetensors, not {args.output.name}")
    given = {name: BUNDLED if value == Path("bundled") else value for name, value in given.items()}
    train(args.files, args.output, Settings(**given), args.resume)
    print(f"Wrote {args.output}. Use it with --weights, or choose it in the extension's preferences.")
    return 0
