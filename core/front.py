"""Which side of a model is its front, from its shape alone."""

import numpy as np

from .categories import BEDS, CATEGORIES, SEATS, SOFAS, Category
from .room import Vector

FRONTS = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])  # after 0 to 3 quarter turns counter-clockwise
_BACKED = (BEDS - {"bunk_bed"}) | SOFAS | SEATS | {"dressing_table", "desk"}
_MOST_TRIANGLES = 20_000
# Barycentric points that cover a triangle evenly: the centres of the nine that it is cut into.
_SAMPLES = np.array([(a, b, 9 - a - b) for a in range(1, 8) for b in range(1, 9 - a) if a % 3 == b % 3 > 0]) / 9


def misfit(size: Vector, category: str) -> float:
    """How far a size lies outside the category's range, as a sum of log ratios: 0 inside it."""
    row = CATEGORIES.get(category, Category())
    sides = np.maximum(size, 1e-3)
    return float(np.abs(np.log(sides / np.clip(sides, row.low, row.high))).sum())


def front_scores(triangles: np.ndarray, category: str) -> np.ndarray:
    """Evidence that a model faces each of FRONTS; a lead of 1 is clear. `triangles` is [n, 3, 3], Z up, in any unit."""
    low, high = triangles.min((0, 1)), triangles.max((0, 1))
    size = np.maximum(high - low, 1e-9)
    step = -(-len(triangles) // _MOST_TRIANGLES)
    unit = (triangles[::step] - (low + high) / 2) / size * 2  # the box is now -1..1
    normals = np.cross(unit[:, 1] - unit[:, 0], unit[:, 2] - unit[:, 0])
    reach = unit[..., :2] @ FRONTS.T  # [n, 3, 4]

    width, depth, _ = CATEGORIES.get(category, Category()).usual
    scores = 2 * np.log(width / depth) * np.clip(np.log(size[0] / size[1]), -1, 1) * np.array([1, -1, 1, -1])
    if category in _BACKED:  # a backrest, a headboard or a mirror rises at the back
        samples = _SAMPLES @ unit
        weights = np.maximum(samples[..., 2] - 0.3, 0) * np.linalg.norm(normals, axis=1)[:, None]
        scores -= 4 * FRONTS @ (weights.ravel() @ samples[..., :2].reshape(-1, 2)) / max(weights.sum(), 1e-9)
    if category not in BEDS | SOFAS | SEATS:  # a back is one flat board; a front is open, or has handles
        flat = np.minimum((np.abs(normals[:, :2] @ FRONTS.T) * (reach.min(1) > 0.96)).sum(0) * step / 8, 1)
        detail = (reach.min(1) > 0.7).mean(0)
        scores += np.roll(flat, 2) - flat + (detail - np.roll(detail, 2)) / (detail + np.roll(detail, 2) + 0.05)
    return scores


def front_turns(triangles: np.ndarray, category: str) -> int:
    """The model's yaw in quarter turns: 0 when it faces -Y already, or when its shape does not tell."""
    return int(np.argmax(front_scores(triangles, category) + np.array([0.3, 0, 0, 0])))
