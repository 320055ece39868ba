"""`furnisher clip`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ..core.errors import FurnisherError


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser("clip", help="fetch CLIP's weights (605 MB), which prompts then use")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="default: your cache folder")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from ..core.text.clip import BYTES, REPOSITORY, clip_folder, fetch_clip

    cache = args.cache and args.cache.expanduser()
    if clip_folder(cache) is None:
        check_online()
        print(f"Fetching {REPOSITORY} from huggingface.co", file=sys.stderr)
        tqdm.monitor_interval = 0  # its thread would outlive the command inside Blender
        with tqdm(total=BYTES, unit="B", unit_scale=True, disable=None) as bar:
            for share in fetch_clip(cache):
                bar.update(round(share * BYTES) - bar.n)
    print(f"CLIP is in {clip_folder(cache)}")
    return 0


def check_online() -> None:
    """Inside the Blender program, its online-access setting holds for commands too."""
    bpy = sys.modules.get("bpy")
    if bpy and bpy.app.binary_path and not bpy.app.online_access:
        raise FurnisherError("Blender's online access is off: allow it in the preferences, or pass --online-mode")
