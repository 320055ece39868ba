"""The nearest known thing to a noun that the lexicon lacks, by CLIP."""

from collections.abc import Sequence

import numpy as np

from ..categories import CATEGORIES
from .clip import Clip

_THINGS = (
    *CATEGORIES,
    "rug",
    "painting",
    "mirror",
    "table_lamp",
    "vase",
    "sculpture",
    "pillow",
    "throw",
    "basket",
    "box",
)
# A noun that is nearest to one of these is no furnishing.
_OTHERS = (
    "thing",
    "word",
    "person",
    "animal",
    "feeling",
    "place",
    "building",
    "vehicle",
    "machine",
    "tool",
    "food",
    "game",
)
LEAST = 0.32  # the cosine, once what all these nouns share is taken away, under which a likeness is chance


def nearest_categories(nouns: Sequence[str], clip: Clip) -> list[str | None]:
    known = clip.embed([f"a photo of a {name.replace('_', ' ')}" for name in (*_THINGS, *_OTHERS)])
    asked = clip.embed([f"a photo of a {noun}" for noun in nouns])
    asked, known = (
        rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (asked - known.mean(0), known - known.mean(0))
    )
    return [
        _THINGS[row.argmax()] if row.argmax() < len(_THINGS) and row.max() >= LEAST else None for row in asked @ known.T
    ]
