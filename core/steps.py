"""Long work as a generator that yields its progress from 0 to 1 and returns its result."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

T = TypeVar("T")
Y = TypeVar("Y")


def finished(steps: Generator[float, None, T]) -> T:
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


def mapped(change: Callable[[float], Y], steps: Generator[float, None, T]) -> Generator[Y, None, T]:
    """The same work with its progress changed. Closing this closes the work."""
    with closing(steps):
        while True:
            try:
                share = next(steps)
            except StopIteration as stop:
                return stop.value
            yield change(share)
