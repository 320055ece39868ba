"""Seamless images for the finishes, made from filtered noise. They are plain images so that exports keep them."""

import io
from functools import cache, lru_cache

import numpy as np

from .palette import Finish

_SIDE = 512
# Metres of surface that one image covers.
TILE = {"wood": 1.0, "stone": 1.2, "cane": 0.25, "wool": 0.8, "weave": 0.6, "hide": 0.6}


def _noise(seed: int, along: float, across: float) -> np.ndarray:
    """Of unit variance, with about this many features along U and across it."""
    rng = np.random.default_rng(seed)
    v, u = np.fft.fftfreq(_SIDE, 1 / _SIDE)[:, None], np.fft.rfftfreq(_SIDE, 1 / _SIDE)
    gain = np.exp(-((u / along) ** 2)) * np.exp(-((v / across) ** 2))
    field = np.fft.irfft2(gain * (rng.random(gain.shape) - 0.5 + 1j * (rng.random(gain.shape) - 0.5)))
    return (field - field.mean()) / field.std()


@cache
def _pattern(kind: str) -> np.ndarray:
    """Brightness, or height for the kinds that are only relief, about a mean of zero."""
    v, u = np.mgrid[:_SIDE, :_SIDE] * (2 * np.pi / _SIDE)
    if kind == "wood":
        rings = (22 * v / (2 * np.pi) + 0.8 * _noise(1, 1.2, 5)) % 1
        field = 0.04 * _noise(2, 1.2, 12) + 0.035 * _noise(3, 7, 200) - 0.11 * rings**3
    elif kind == "stone":
        veins = np.abs(np.sin(u + v + 0.8 * _noise(4, 3, 3) + 0.12 * _noise(5, 18, 18)))
        field = -0.14 * np.exp(-12 * veins) - 0.06 * np.exp(-3 * veins)
    elif kind == "cane":
        field = 0.2 * np.sin(16 * u) * np.sin(16 * v) - 0.3 * (np.abs(np.sin(16 * v)) < 0.3)
    elif kind == "wool":
        field = 0.06 * _noise(6, 110, 110) + 0.022 * _noise(7, 5, 70)
    elif kind == "weave":
        field = 0.06 * (_noise(8, 30, 130) + _noise(9, 130, 30)) + 0.9 * _noise(10, 5, 2)
    else:
        field = 0.008 * _noise(11, 120, 120) + 0.42 * np.hypot(_noise(12, 4, 2), 0.25)
    return (field - field.mean()).astype(np.float32)


@cache
def _levels(kind: str) -> np.ndarray:
    return (128 + 255 * _pattern(kind)).clip(0, 255).astype(np.uint8)


def _jpeg(pixels: np.ndarray) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=88)
    return file.getvalue()


@lru_cache(maxsize=64)
def colour_map(finish: Finish) -> bytes:
    """A JPEG whose mean is the finish's colour. Darker grain is also richer."""
    brightness = 1 + (np.arange(256)[:, None] - 128) / 255 * (np.array((0.9, 1, 1.15)) if finish.kind == "wood" else 1)
    return _jpeg((255 * brightness * finish.rgb).clip(0, 255).astype(np.uint8).take(_levels(finish.kind), 0))


def swatch(finish: Finish) -> bytes:
    return _jpeg(np.full((8, 8, 3), list(bytes.fromhex(finish.colour)), np.uint8))


@cache
def normal_map(kind: str) -> bytes:
    height = 255 * _pattern(kind)
    du, dv = (np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0))
    return _jpeg(np.stack((128 + 1.5 * du, 128 - 1.5 * dv, np.full_like(du, 250)), -1).clip(0, 255).astype(np.uint8))
