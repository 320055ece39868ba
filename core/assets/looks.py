"""How well models answer to a look such as "green velvet": by their words, and with CLIP by their pictures."""

import hashlib
import io
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZipFile

import numpy as np

from ..atomic import atomic
from ..names import name_words
from .model import Model
from .sh3f import read_member
from .source import Source

if TYPE_CHECKING:
    from ..text.clip import Clip

# The plain names that the index gives to colours, and the words that mean them.
_COLOURS = {
    "white": "ivory",
    "black": "ebony",
    "grey": "gray charcoal silver slate",
    "brown": "chocolate cognac bronze",
    "beige": "cream tan taupe sand",
    "red": "burgundy maroon crimson",
    "pink": "blush coral rose",
    "orange": "terracotta rust",
    "yellow": "mustard gold golden ochre",
    "green": "olive sage emerald mint",
    "blue": "navy teal turquoise",
    "purple": "violet lavender plum",
}
# What libraries say for the words of a look or the name of a style.
_SYNONYMS = {
    "wood plywood": "wooden oak walnut pine teak mahogany cherry birch beech maple ash",
    "cloth fabric": "fabric linen cotton wool boucle upholstered velvet canvas",
    "suede": "velvet plush",
    "metal iron": "metallic steel iron chrome brass copper aluminium aluminum",
    "rattan bamboo": "wicker cane woven",
    "stone marble": "granite concrete",
    "round": "circular oval",
    "desk swivel office": "office task",
    "refrigerator": "fridge",
    "fridge": "refrigerator",
    "nordic japanese minimalist": "scandinavian",
    "vintage retro modern": "century",
    "neoclassical european country": "classic antique ornate",
}
PLAIN_COLOUR = {word: name for name, words in _COLOURS.items() for word in (name, *words.split())}


@lru_cache(maxsize=1024)
def spellings(word: str) -> tuple[str, ...]:
    """The words of a model that answer to this word."""
    others = (other for said, words in _SYNONYMS.items() if word in words.split() for other in said.split())
    return tuple({word, PLAIN_COLOUR.get(word, word), *others})


def asked_colour(look: str | None) -> str | None:
    return next((PLAIN_COLOUR[word] for word in name_words(look or "") if word in PLAIN_COLOUR), None)


def likeness(clip: "Clip", look: str, noun: str, models: Sequence[Model], cache: Path) -> np.ndarray:
    """From 0 to 1 for each model: how much more it resembles "a LOOK NOUN" than "a NOUN".

    A model without a picture is judged by its words. CLIP's two kinds of similarity are on different scales, so each is
    spread out by itself.
    """
    wanted, plain = clip.embed([f"a photo of a {look} {noun}", f"a photo of a {noun}"])
    pictures = _embed_pictures(clip, [model.picture for model in models if model.picture], cache)
    seen = np.array([model.picture in pictures for model in models])
    rows = [pictures[m.picture] if m.picture in pictures else clip.embed([f"a {m.words}"])[0] for m in models]
    scores = np.array(rows) @ (wanted - plain)
    for kind in (seen, ~seen):
        if kind.any():
            spread = np.ptp(scores[kind])
            scores[kind] = (scores[kind] - scores[kind].min()) / spread if spread > 1e-6 else 0.5
    return scores


def _embed_pictures(clip: "Clip", pictures: Sequence[str], cache: Path) -> dict[str, np.ndarray]:
    """Of those that can be read. Each is embedded once and kept in the cache."""
    from PIL import Image

    rows, new = {}, {}
    for picture in pictures:
        with suppress(Exception):  # a damaged picture leaves its model to be judged by words
            source = Source.parse(picture)
            key = hashlib.sha256(f"{picture} {source.path.stat().st_mtime_ns}".encode()).hexdigest()[:24]
            if (file := cache / "pictures" / f"{key}.npy").is_file():
                rows[picture] = np.load(file)
                continue
            with Image.open(io.BytesIO(_read(source))) as image:
                image.draft("RGB", (224, 224))
                layer = image.convert("RGBA")
            new[picture] = file, Image.alpha_composite(Image.new("RGBA", layer.size, "white"), layer).convert("RGB")
    for (picture, (file, _)), row in zip(new.items(), clip.embed_images([i for _, i in new.values()]), strict=True):
        rows[picture] = row
        with suppress(OSError), atomic(file) as part:
            np.save(part, row)
    return rows


def _read(source: Source) -> bytes:
    if not source.item:
        return source.path.read_bytes()
    with ZipFile(source.path) as archive:
        return read_member(archive, source.item[0])
