"""The styles of the built-in furniture, and the words that ask for each."""

import random

from ..errors import FurnisherError
from ..room import Room

_WORDS = {
    "scandinavian": "scandi, nordic, japandi, japanese, zen, coastal, boho, bohemian, airy, natural, cozy, cosy",
    "mid_century": "mid century, midcentury, mid century modern, retro, vintage, art deco, eclectic, danish",
    "modern": "contemporary, minimalist, minimal, sleek, luxury, luxurious, futuristic",
    "industrial": "loft, urban, rustic, warehouse, steampunk",
    "classic": "traditional, farmhouse, country, cottage, victorian, antique, colonial, french, elegant, formal",
}
STYLES = tuple(_WORDS)
STYLE_WORDS = {word: style for style, words in _WORDS.items() for word in (style, *words.split(", "))}


def choose_style(room: Room, asked: str | None) -> str:
    """The style that was asked for, else the room's own, else one drawn from its seed."""
    style = _named(asked or room.style)
    if asked and not style:
        raise FurnisherError(f"There is no style {asked!r}. The styles are {', '.join(STYLES)}.")
    return style or random.Random(f"style {room.seed or 0}").choice(STYLES)


def _named(word: str | None) -> str | None:
    return STYLE_WORDS.get(" ".join((word or "").lower().replace("_", " ").replace("-", " ").split()))
