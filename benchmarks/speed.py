"""The time of a warm press, and rooms a second in a batch, beside a stand-in for MiDiffusion's sampler.

    python benchmarks/speed.py [ROOMS.jsonl] [--prompts PROMPTS.jsonl] [--baseline SCRIPT] [--device cuda]

Without ROOMS the floors are seeded rectangles and L shapes. `SCRIPT DEVICE BATCH` prints its seconds a room.
"""

import argparse
import importlib.util
import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from memory import room as made_up_room

import furnisher
from furnisher.core.options import Options
from furnisher.core.roomfile import parse_room

RoomDict = dict[str, Any]
PRESSES = 60


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def through_api(room: RoomDict, device: str, clip: bool = False) -> float:
    return timed(lambda: furnisher.generate(room, device=device, clip=clip))


def through_button(room: RoomDict, device: str) -> float:
    """A press that replaces an earlier result, with the scene read and updated."""
    import bpy

    from furnisher.scene.shell import build_shell

    bpy.data.batch_remove(list(bpy.data.objects))
    floor = build_shell(parse_room(room), bpy.context.scene.collection)
    bpy.context.view_layer.update()
    bpy.context.view_layer.objects.active = floor
    floor.select_set(True)
    bpy.context.window_manager.furnisher.device = device.upper()

    def press(seed: int) -> None:
        assert bpy.ops.furnisher.generate(room_type=room["room_type"].upper(), seed=seed) == {"FINISHED"}
        bpy.context.view_layer.update()

    press(1)
    return timed(lambda: press(2))


def report(name: str, times: Sequence[float], baseline: float | None) -> None:
    median, mean, slow = np.median(times), np.mean(times), np.percentile(times, 90)
    ratio = f"; {baseline / median:.0f} and {baseline / mean:.0f} times the baseline" if baseline else ""
    print(f"{name}: median {median * 1e3:.0f} ms, mean {mean * 1e3:.0f} ms, 90% under {slow * 1e3:.0f} ms{ratio}")


def read(file: Path) -> list[RoomDict]:
    return [json.loads(line) | {"objects": []} for line in file.read_text(encoding="utf-8").splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rooms", nargs="?", type=Path)
    parser.add_argument("--prompts", type=Path)
    parser.add_argument("--baseline", type=Path)
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    rooms, device = read(args.rooms) if args.rooms else [made_up_room(k) for k in range(512)], args.device
    one = sixteen = None
    if args.baseline:
        one, sixteen = (float(subprocess.check_output([sys.executable, args.baseline, device, n])) for n in ("1", "16"))
        print(f"baseline: {one:.2f} s a room at batch 1, {sixteen:.3f} s at batch 16")

    def batch() -> None:
        furnisher.generate(rooms, device=device)

    if device == "cpu":
        furnisher.generate(rooms[0], device=device)
    else:
        batch()  # a GPU records each shape when it first meets it
    each = timed(batch) / len(rooms)
    print(f"batch: {1 / each:.1f} rooms a second" + (f"; {sixteen / each:.0f} times the baseline" if sixteen else ""))
    report("press, Python API", [through_api(room, device) for room in rooms[:PRESSES]], one)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"peak memory: {peak:.0f} MB")
    if importlib.util.find_spec("bpy"):
        furnisher.register()
        report("press, button", [through_button(room, device) for room in rooms[:PRESSES]], one)
    if args.prompts:
        prompted = read(args.prompts)
        from furnisher.core.text import load_clip

        for clip in (False, True) if load_clip(Options()) else (False,):
            through_api(prompted[-1], device, clip)
            report(f"press with a prompt, CLIP {clip}", [through_api(room, device, clip) for room in prompted], None)
        typed = [
            {**room, "prompt": None, "room_type": furnisher.generate(room, raw=True)["room_type"]} for room in prompted
        ]
        report("the same rooms with no prompt", [through_api(room, device) for room in typed], None)


if __name__ == "__main__":
    main()
