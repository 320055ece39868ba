"""Writing a file so that it is either whole or not there."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if the block ends well.

    It has the same folder and extension, as exporters need, and is the same each time, so that a second attempt
    clears what a killed one left.
    """
    temporary = path.with_name(f".writing-{path.name}")
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary.unlink(missing_ok=True)
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
