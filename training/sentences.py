"""Sentences about one piece and its place, made for training, and a cache of their CLIP embeddings."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from ..core.atomic import atomic
from ..core.categories import CATEGORIES, HANGING
from ..core.errors import ModelError
from ..core.text.clip import WIDTH, Clip
from ..core.text.wording import PHRASES, plain_sentence, with_article

Key = tuple[str, str | None, str | None]  # the subject's category, a relation's kind, the anchor's category

LOOKS = (
    "white", "black", "grey", "brown", "beige", "blue", "green", "red", "wooden", "oak", "walnut", "metal", "dark wood",
    "modern", "vintage", "rustic",
)  # fmt: skip
FRAMES = (
    "{a} {place}",
    "there is {a} {place}",
    "{a} is placed {place}",
    "the {noun} is {place}",
    "{a} positioned {place}",
    "{place} is {a}",
    "put {a} {place}",
)
LONE_FRAMES = ("{a}", "{a}", "there is {a}", "a room with {a}", "this is {a}")


def sentence_bank(keys: Iterable[Key]) -> dict[Key, list[str]]:
    """Varied sentences for each key, the same on every call. The first is worded as the parser words that key."""
    return {key: _sentences(key) for key in keys}


def _sentences(key: Key) -> list[str]:
    subject, kind, anchor = key
    rng = random.Random(repr(key))
    found = [plain_sentence(_name(subject), kind, anchor and _name(anchor))]
    for attempt in range(3 if anchor else 9):
        # Every other one keeps the parser's frame, as the model meets that most when it is used.
        plain = attempt % 2 == 0
        noun = _noun(subject, rng)
        if rng.random() < 0.4 and subject not in HANGING | {"plant"}:
            noun = f"{rng.choice(LOOKS)} {noun}"
        other = anchor and _noun(anchor, rng)
        if plain:
            found.append(plain_sentence(noun, kind, other))
        else:
            place = rng.choice(PHRASES[kind]).format(f"the {other}") if kind else ""
            found.append(
                rng.choice(FRAMES if kind else LONE_FRAMES).format(a=with_article(noun), noun=noun, place=place)
            )
    return list(dict.fromkeys(found))


def _name(category: str) -> str:
    return category.replace("_", " ")


def _noun(category: str, rng: random.Random) -> str:
    """A name of the category. The table's inverted ones ("lamp floor") are for file names, and nobody says them."""
    nouns = CATEGORIES[category].nouns if category in CATEGORIES else ()
    spoken = [noun for noun in nouns if noun.split()[0] not in ("bed", "cabinet", "lamp", "table", "stool", "sofa")]
    return rng.choice([_name(category), *spoken])


def embed_cached(sentences: Sequence[str], cache_file: Path, clip: Clip | None) -> np.ndarray:
    """[n, 512] float16. What the file lacks is embedded and added to it, so a full one needs no CLIP."""
    empty: dict[str, np.ndarray] = {"keys": np.empty(0, np.int64), "embeddings": np.empty((0, WIDTH), np.float16)}
    stored = load_file(cache_file) if cache_file.exists() else empty
    keys = [int.from_bytes(hashlib.sha256(sentence.encode()).digest()[:8], signed=True) for sentence in sentences]
    known = set(stored["keys"].tolist())
    if new := {key: sentence for key, sentence in zip(keys, sentences, strict=True) if key not in known}:
        if clip is None:
            raise ModelError(f"{len(new)} sentences are not in {cache_file}, so CLIP is needed: run 'furnisher clip'")
        stored = {
            "keys": np.concatenate([stored["keys"], np.array(list(new), np.int64)]),
            "embeddings": np.concatenate([stored["embeddings"], clip.embed(list(new.values())).astype(np.float16)]),
        }
        with atomic(cache_file) as part:
            save_file(stored, part)
    row = {key: i for i, key in enumerate(stored["keys"].tolist())}
    return stored["embeddings"][[row[key] for key in keys]]
