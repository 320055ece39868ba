"""The styles of the built-in furniture, and the words that ask for each."""

import math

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
    """The style that was asked for, else the room's own, else its seed's: consecutive seeds step through all."""
    style = _named(asked or room.style)
    if asked and not style:
        raise FurnisherError(f"There is no style {asked!r}. The styles are {', '.join(STYLES)}.")
    # The outline counts too, so that the rooms of a batch differ although they share a seed.
    outline = sum(map(math.dist, room.floor, room.floor[1:] + room.floor[:1]))
    return style or STYLES[((room.seed or 0) + int(math.e * outline)) % len(STYLES)]


def _named(word: str | None) -> str | None:
    return STYLE_WORDS.get(" ".join((word or "").lower().replace("_", " ").replace("-", " ").split()))
