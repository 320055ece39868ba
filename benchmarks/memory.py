"""Peak memory and speed of `furnisher generate` as a batch grows.

    python benchmarks/memory.py 1000 10000 [-- --raw]

Rooms are seeded rectangles and L shapes of every type. Arguments after `--` go to the command. Linux and macOS only.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from furnisher.core.room import ROOM_TYPES

COMMAND = (sys.executable, "-c", "import sys, furnisher.cli; sys.exit(furnisher.cli.main())")


def room(number: int) -> dict[str, Any]:
    chance = random.Random(number)
    x, y = round(chance.uniform(3.6, 6.5), 2), round(chance.uniform(3.4, 5), 2)
    corner = [[x, y]] if number % 3 else [[x, y - 1], [x - 1, y - 1], [x - 1, y]]
    return {
        "id": number,
        "seed": number,
        "room_type": chance.choice(ROOM_TYPES),
        "floor": [[0, 0], [x, 0], *corner, [0, y]],
        "openings": [
            {"kind": "door", "start": [0.2, 0], "end": [1.1, 0]},
            {"kind": "window", "start": [0.8, y], "end": [2.2, y]},
        ],
    }


def measure(count: int, flags: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        rooms, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        with rooms.open("w") as file:
            file.writelines(json.dumps(room(number)) + "\n" for number in range(count))
        start = time.perf_counter()
        process = subprocess.Popen([*COMMAND, "generate", rooms, "-o", output, "--quiet", *flags])
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"the command ended with {process.returncode}")
        with output.open() as file:
            furnished = sum("error" not in json.loads(line) for line in file)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"| {count:,} | {furnished:,} | {megabytes:,.0f} | {seconds:,.0f} | {usage.ru_utime + usage.ru_stime:,.0f} |"


if __name__ == "__main__":
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    print("| rooms | furnished | peak MB | seconds | CPU seconds |\n| --- | --- | --- | --- | --- |")
    for size in sys.argv[1:split] or ("1000", "10000"):
        print(measure(int(size), sys.argv[split + 1 :]), flush=True)
