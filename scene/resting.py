"""Drops decor onto the real surface of a library's or the user's model, whose shape the layout did not know."""

import itertools
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..core.decor.forms import to_local
from ..core.decor.kinds import KINDS, UNKNOWN
from ..core.decor.space import Box
from ..core.room import Piece
from . import props

_PROBES = np.array([(0, 0), (-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.3  # under a thing, as shares of its size
_STEPS = sorted(itertools.product(np.linspace(-1, 1, 7), repeat=2), key=lambda step: np.hypot(*step))


class Support:
    """A piece's triangles in its own frame, in metres."""

    def __init__(self, root: Object, piece: Piece, frame: Matrix, unit: float) -> None:
        self.piece = piece
        self.rested: list[tuple[Box, Box]] = []  # as planned, and as placed
        own = Matrix.Translation(piece.location) @ Matrix.Rotation(piece.yaw, 4, "Z")
        to_own = own.inverted() @ Matrix.Scale(unit, 4) @ frame.inverted()
        found = [_triangles(mesh, to_own @ matrix) for mesh, matrix in _meshes(root)]
        self.triangles = np.concatenate([np.empty((0, 3, 3), np.float32), *found])
        a, b, c = self.triangles.transpose(1, 0, 2)
        self.low, self.high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)

    def rest(self, thing: Piece) -> Piece:
        """The thing on the nearest level, free spot of the model."""
        planned = Box(thing)
        for below, placed in self.rested:
            if below.bottom < planned.bottom <= below.top + 1e-3 and below.gap(planned) < 0:  # it goes with its pile
                shifts = zip(thing.location, below.piece.location, placed.piece.location, strict=True)
                x, y, z = (own + new - old for own, old, new in shifts)
                return self._record(planned, replace(thing, location=(x, y, z)))
        start, level = np.array(to_local(self.piece, thing.location)), thing.location[2] - self.piece.location[2]
        play = np.maximum(np.subtract(self.piece.size[:2], thing.size[:2]) / 2 - 0.02, 0)
        grid = sorted((play * step for step in _STEPS), key=lambda spot: np.hypot(*(spot - start)))
        soft = KINDS.get(thing.category, UNKNOWN).place == "soft"
        best, least = thing, np.inf
        for spot in (start, *grid):
            z, unevenness = self._level(spot, thing, level)
            moved = replace(thing, location=(*self.piece.to_world(*spot.tolist()), self.piece.location[2] + z))
            crowded = Box(moved).hits(placed for _, placed in self.rested)
            cost = max(unevenness - (0.08 if soft else 0.012), 0) + crowded + max(abs(z - level) - 0.35, 0) / 10
            if cost < least:
                best, least = moved, cost
            if not least:
                break
        return self._record(planned, best)

    def _record(self, planned: Box, placed: Piece) -> Piece:
        self.rested.append((planned, Box(placed)))
        return placed

    def _level(self, spot: np.ndarray, thing: Piece, planned: float) -> tuple[float, float]:
        """The height of the surface at a spot, and how much it varies under the thing."""
        turned = Piece("", (spot[0], spot[1], 0), thing.size, thing.yaw - self.piece.yaw)
        probes = np.array([turned.to_world(*probe) for probe in _PROBES * thing.size[:2]])
        (left, front), (right, back) = probes.min(0), probes.max(0)
        near = (
            (self.low[:, 0] <= right)
            & (self.high[:, 0] >= left)
            & (self.low[:, 1] <= back)
            & (self.high[:, 1] >= front)
        )
        hits = _hits(self.triangles[near], probes)
        # Of the surfaces under its centre that have room above them, the one nearest to the plan.
        levels = np.unique(hits[0][np.isfinite(hits[0])])
        levels = levels[np.diff(levels, append=np.inf) > thing.size[2]]
        if not len(levels):
            return planned, np.inf
        z = levels[np.abs(levels - planned).argmin()] if levels[-1] > planned + thing.size[2] else levels[-1]
        tops = np.where(hits < z + thing.size[2], hits, -np.inf).max(1)
        in_the_way = self.high[near, 2][self.low[near, 2] < z + thing.size[2]]
        return float(z), float(min(in_the_way.max() - tops.min(), 0.9))


def _meshes(root: Object) -> list[tuple[bpy.types.Mesh, Matrix]]:
    """Of an object with its parts and instances, but not the decor on it."""
    if props.SIZE in root and root.type == "MESH" and not root.modifiers:
        return [(root.data, root.matrix_world)]
    members = {root, *(obj for obj in root.children_recursive if props.CATEGORY not in obj)}
    return [
        (instance.object.data, instance.matrix_world.copy())
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.object.type == "MESH" and (instance.parent or instance.object).original in members
    ]


def _triangles(mesh: bpy.types.Mesh, matrix: Matrix) -> np.ndarray:
    corners = np.empty(3 * len(mesh.loop_triangles), np.int32)
    mesh.loop_triangles.foreach_get("vertices", corners)
    rows = np.array(matrix, np.float32)
    return (props.points_of(mesh) @ rows[:3, :3].T + rows[:3, 3]).take(corners, 0).reshape(-1, 3, 3)


def _hits(triangles: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """[probes, triangles]: the height at which an upright line meets each, or -inf."""
    x, y = (triangles[None, :, :, axis] - probes[:, axis, None, None] for axis in (0, 1))
    weights = np.roll(x, -1, 2) * np.roll(y, -2, 2) - np.roll(y, -1, 2) * np.roll(x, -2, 2)
    area = weights.sum(2)
    inside = (np.abs(area) > 1e-10) & (weights * np.sign(area)[..., None] >= -1e-10).all(2)
    return np.where(inside, (weights * triangles[:, :, 2]).sum(2) / np.where(inside, area, 1), -np.inf)
