"""Times a library of 16,000 models, laid out as 3D-FUTURE is: indexing it, opening its index, and choosing for a room.

python benchmarks/libraries.py ROOMS.jsonl
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from furnisher.core.assets import choose_assets, library
from furnisher.core.categories import CATEGORIES
from furnisher.core.options import Options
from furnisher.core.refine.walkways import is_valid
from furnisher.core.roomfile import read_rooms
from furnisher.core.steps import finished

MODELS, STYLES = 16_000, 19


def build(root: Path) -> None:
    """Boxes whose sizes scatter round their category's usual one."""
    rng, rows, info = np.random.default_rng(0), [row for row in CATEGORIES.values() if row.future], []
    for number in range(MODELS):
        row = rows[number % len(rows)]
        width, depth, height = row.usual * np.exp(rng.normal(size=3) * np.log(np.divide(row.high, row.low)) / 4)
        corners = "".join(f"v {x} {y} {z}\n" for x, y, z in product((0, width), (0, height), (0, depth)))
        (folder := root / f"{number:036}").mkdir(parents=True)
        (folder / "raw_model.obj").write_text(corners + "f 1 2 4 3\n")
        style = f"style {int(STYLES * rng.random() ** 2)}"
        info.append({"model_id": folder.name, "category": row.future[0], "style": style, "material": "Wood"})
    (root / "model_info.json").write_text(json.dumps(info))


def report(what: str, jobs: list[Callable[[], object]]) -> None:
    times = []
    for job in jobs:
        start = time.process_time()
        job()
        times.append(1000 * (time.process_time() - start))
    print(f"{what:28} median {np.median(times):8.1f} ms, 95% under {np.percentile(times, 95):8.1f} ms of CPU time")


def main() -> None:
    rooms = list(islice(filter(is_valid, read_rooms(sys.argv[1])), 200))
    with TemporaryDirectory() as scratch:
        root, cache = Path(scratch, "models"), Path(scratch, "cache")
        options = Options(libraries=(root,), cache=cache)

        def reopen() -> None:
            library._opened.clear()
            finished(library.open_library(root, cache))

        build(root)
        report("indexing", [reopen])
        report("opening the cached index", [reopen] * 9)
        jobs = [partial(choose_assets, room, options, None, range(len(room.objects))) for room in rooms]
        report("choosing for the first room", [jobs[0]])
        report("choosing for a room", [*jobs[1:]])
        pieces = [piece for job in jobs for piece in job().objects]
        print(f"{np.mean([bool(piece.asset) for piece in pieces]):.0%} of {len(pieces)} pieces got a model")


if __name__ == "__main__":
    main()
