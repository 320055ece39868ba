"""What the reports share: furnishing many rooms, and Markdown tables."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tqdm import tqdm

from ..core.batch import BATCH, batches, furnish_each, seeds
from ..core.options import Options
from ..core.room import Room

Row = Mapping[str, str | int | float]


def furnish_all(rooms: Sequence[Room], options: Options, label: str) -> list[Room]:
    """`options.count` results for each room, in order, behind a progress bar."""
    jobs = [replace(room, seed=seed) for room in rooms for seed in seeds(room.seed, options)]
    results: list[Room] = []
    with progress(len(jobs), label) as bar:
        for batch in batches(jobs, BATCH):
            results += furnish_each(batch, options)
            bar.update(len(batch))
    return results


def progress(total: int, label: str) -> tqdm:
    tqdm.monitor_interval = 0  # its thread would outlive the command inside Blender
    return tqdm(total=total, desc=label, unit="room", leave=False, disable=None)


def table(title: str, rows: Sequence[Row]) -> str:
    """A figure that cannot be had is a dash."""

    def cell(value: str | int | float) -> str:
        if isinstance(value, float):
            return "-" if math.isnan(value) else f"{value:.{2 if abs(value) < 10 else 1}f}"
        return str(value)

    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([cell(row.get(c, "-")) for c in columns] for row in rows)]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
