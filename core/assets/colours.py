"""Plain colour names, for matching the words of a look to a model."""

import colorsys
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np

Colour = tuple[float, float, float]  # sRGB, 0 to 1

_HUES = ((15, "red"), (42, "orange"), (68, "yellow"), (172, "green"), (258, "blue"), (305, "purple"), (345, "pink"))


def colour_name(colour: Colour) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(min(max(part, 0.0), 1.0) for part in colour))
    name = next((name for end, name in _HUES if hue * 360 < end), "red")
    warm = name in ("orange", "yellow")
    if value < 0.17 or (value < 0.27 and saturation < 0.3):
        return "black"
    if saturation < (0.1 if warm else 0.16):
        return "white" if value > 0.8 else "grey"
    if warm and saturation < 0.4 and value > 0.6:
        return "beige"
    if (name == "orange" and (value < 0.75 or saturation < 0.55)) or (
        name == "red" and saturation < 0.55 and value < 0.6
    ):
        return "brown"
    if name == "yellow" and value < 0.6:
        return "beige" if saturation < 0.4 else "green" if hue * 360 > 52 else "brown"
    if name in ("red", "pink"):
        return "pink" if value > 0.7 and (saturation < 0.5 or name == "pink") else "red"
    return name


def from_linear(colour: Sequence[float]) -> Colour:
    red, green, blue = (max(part, 0.0) ** (1 / 2.2) for part in colour[:3])
    return red, green, blue


def picture_colour(file: Path | IO[bytes], *, backdrop: bool = False) -> Colour | None:
    """The median colour of a texture or, with `backdrop`, of the thing in a product photograph."""
    from PIL import Image

    try:
        with Image.open(file) as image:
            image.draft("RGB", (32, 32))
            pixels = np.asarray(image.resize((32, 32), Image.Resampling.NEAREST).convert("RGBA")).reshape(-1, 4) / 255
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    shown = pixels[:, 3] > 0.5
    if backdrop and shown.all():
        shown = np.abs(pixels - pixels[0]).max(axis=1) > 0.04
    return tuple(np.median(pixels[shown, :3], axis=0).tolist()) if shown.any() else None  # type: ignore[return-value]
