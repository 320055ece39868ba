"""What a run tells the user, on standard error: a bar with the time left, failures, remarks and a summary."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..core.options import Options
from ..core.roomfile import REPORT

DETAILED = 20  # a run of more jobs only counts its remarks
REMARKS = {"ignored": "not understood", "unmet": "could not be met", "notes": "note"}
tqdm.monitor_interval = 0  # its thread would outlive the command inside Blender


def remarks(room: dict[str, Any]) -> Iterator[str]:
    """What the user should know about a result, a line for each kind."""
    report = room.get(REPORT) if "error" not in room else None
    for key, label in REMARKS.items():
        if isinstance(report, dict) and report.get(key):
            yield f"{label}: {'; '.join(report[key])}"


def index_libraries(options: Options, quiet: bool) -> None:
    """Opens the libraries before the first room, so that a long first indexing shows, and happens only once."""
    from ..core.assets import open_libraries
    from ..core.steps import finished

    with tqdm(total=100, desc="Indexing", bar_format="{l_bar}{bar}| {remaining} left", delay=1, disable=quiet) as bar:
        for share in open_libraries(options):
            bar.update(int(100 * share) - bar.n)
    for library in () if quiet else finished(open_libraries(options)):
        for line in (
            f"{library.name}: {library.summary}",
            *(f"skipped {problem}" for problem in library.problems[:10]),
        ):
            say(line)


class Progress:
    def __init__(self, total: int, quiet: bool) -> None:
        self.total, self.quiet = total, quiet
        self.jobs = self.rooms = self.failed = self.remarked = 0
        self._bar: Any = None

    def skip(self, rooms: Sequence[dict[str, Any]]) -> None:
        """Counts a job that an earlier run did."""
        self.jobs += 1
        self.rooms += len(rooms)
        self.failed += sum("error" in room for room in rooms)
        self.remarked += sum(any(remarks(room)) for room in rooms)

    def start(self, burst: int) -> None:
        """`burst` results come at once; the time left would be far out if it were shown after the first."""
        self._bar = tqdm(
            total=self.total,
            initial=self.jobs,
            unit="room",
            smoothing=0,
            miniters=burst,
            mininterval=0.2 if sys.stderr.isatty() else 10,
            disable=self.quiet or self.total == 1,
        )

    def add(self, rooms: Sequence[dict[str, Any]]) -> None:
        self.skip(rooms)
        self._bar.update()
        for room in rooms:
            name = "" if room.get("id") is None else f"{str(room['id'])[:80]}: "
            if "error" in room:
                say(f"failed: {name}{room['error']}")
            elif self.total <= DETAILED and not self.quiet:
                understood = room.get(REPORT, {}).get("understood")
                for line in (*[f"understood: {'; '.join(understood or ())}"] * bool(understood), *remarks(room)):
                    say(name + line)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def summarise(self, written: Sequence[Path]) -> None:
        if self.quiet:
            return
        if self.remarked and self.total > DETAILED:
            say(f'{self.remarked:,} rooms have remarks, under "{REPORT}" in a .json or .jsonl output')
        files = f": {', '.join(map(str, written))}" if self.rooms > self.failed else ""
        say(f"Furnished {self.rooms - self.failed:,} of {self.rooms:,} room{'s' * (self.rooms > 1)}{files}")


def say(line: str) -> None:
    """Control characters in a room's id or prompt do not reach the terminal."""
    tqdm.write("".join(letter if letter.isprintable() else " " for letter in line), file=sys.stderr)
