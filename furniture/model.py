"""Joins a kit's parts into the flat arrays of one mesh."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..core.room import Vector
from .kit import Kit
from .palette import Finish
from .topology import cross

# [the axis that a face looks along, its part's longest axis] -> the axes of U and V. Wood grain runs along U.
_U = np.array([[1, 1, 2], [0, 0, 2], [0, 1, 0]])
_V = 3 - _U - np.arange(3)[:, None]


@dataclass(frozen=True)
class Model:
    points: np.ndarray  # [n, 3]
    loops: np.ndarray  # the corners of all faces, as indices of points
    starts: np.ndarray  # each face's first corner
    uv: np.ndarray  # [corners, 2], in metres
    slots: np.ndarray  # each face's index in `finishes`
    finishes: tuple[Finish, ...]
    bulbs: tuple[tuple[Vector, float], ...]  # where, and watts

    @property
    def triangles(self) -> int:
        return len(self.loops) - 2 * len(self.starts)


def assemble(kit: Kit, size: Vector, palette: Mapping[str, Finish]) -> Model:
    """The parts as one model that fills `size` exactly, with its origin at the bottom centre."""
    parts = kit.parts
    counts = np.array([(len(part.points), len(part.faces.loops), len(part.faces.sizes)) for part in parts], np.int32).T
    firsts = np.cumsum(counts[0], dtype=np.int32) - counts[0]
    points = np.concatenate([part.points for part in parts])
    lows, highs = np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)
    low, high = lows.min(0), highs.max(0)
    origin, scale = (*((low + high) / 2)[:2], low[2]), size / np.maximum(high - low, 1e-9)
    points = ((points - origin) * scale).astype(np.float32)

    loops = np.concatenate([part.faces.loops for part in parts]) + firsts.repeat(counts[1])
    sizes = np.concatenate([part.faces.sizes for part in parts])
    starts = np.cumsum(sizes, dtype=np.int32) - sizes

    # A box projection, shifted for each part so that no two boards have the same grain.
    a, b, c = (points.take(loops[starts + k * sizes // 3], 0) for k in range(3))
    facing, grain = np.abs(cross(b - a, c - a)).argmax(1), (highs - lows).argmax(1).repeat(counts[2])
    shifted = (points + (np.arange(len(parts), dtype=np.float32) * 0.377 % 1).repeat(counts[0])[:, None]).ravel()
    uv = np.empty((len(loops), 2), np.float32)
    for column, axes in enumerate((_U, _V)):
        uv[:, column] = shifted.take(3 * loops + axes[facing, grain].repeat(sizes))

    finishes: dict[Finish, int] = {}
    slots = np.array([finishes.setdefault(palette[part.role], len(finishes)) for part in parts], np.int32)
    bulbs = tuple((tuple(((bulb.points[0] - origin) * scale).tolist()), bulb.watts) for bulb in kit.bulbs)
    return Model(points, loops, starts, uv, slots.repeat(counts[2]), tuple(finishes), bulbs)
