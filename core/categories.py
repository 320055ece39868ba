"""What is known of each category, read from the one table `categories.toml`."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .room import Vector

KEEP_CLEAR = "keep_clear"  # an obstacle that may be walked on


@dataclass(frozen=True)
class Category:
    """The columns are explained at the top of the table. The defaults serve a category that a user's model adds."""

    low: Vector = (0.05, 0.05, 0.02)
    usual: Vector = (0.6, 0.6, 0.8)
    high: Vector = (6.0, 6.0, 3.0)
    tags: tuple[str, ...] = ()
    wall: str = "often"
    clearance: float = 0.0
    nests: tuple[str, ...] = ()
    nouns: tuple[str, ...] = ()
    foreign: tuple[str, ...] = ()
    future: tuple[str, ...] = ()
    shapenet: tuple[str, ...] = ()


CATEGORIES = {
    name: Category(**{key: tuple(value) if isinstance(value, list) else value for key, value in row.items()})  # type: ignore[arg-type]
    for name, row in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).items()
}


@functools.cache
def tagged(*tags: str) -> frozenset[str]:
    """The categories that have any of these tags."""
    return frozenset(name for name, category in CATEGORIES.items() if set(tags) & set(category.tags))


BEDS, SOFAS, SEATS, TABLES, STORAGE, HANGING = map(tagged, ("bed", "sofa", "seat", "table", "storage", "hanging"))
DINERS, LOUNGERS = frozenset({"dining_chair", "bar_stool"}), frozenset({"armchair", "chair"})

# A room of a type has one of each of these groups; the first of a group stands for it.
ESSENTIALS: dict[str, tuple[tuple[str, ...], ...]] = {
    "bedroom": (("double_bed", "single_bed", "bunk_bed"),),
    "kids_room": (("single_bed", "double_bed", "bunk_bed"),),
    "living_room": (("sofa", "corner_sofa"),),
    "dining_room": (("dining_table",),),
    "living_dining": (("sofa", "corner_sofa"), ("dining_table",)),
    "study": (("desk",),),
}
