"""Unit shapes and face lists. They depend on no size, so each is worked out once."""

import itertools
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np


class Faces(NamedTuple):
    loops: np.ndarray  # the corners of all faces, as indices of points
    sizes: np.ndarray  # corners in each face


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of [n, 3] vectors; np.cross takes several times as long on few of them."""
    return a[:, (1, 2, 0)] * b[:, (2, 0, 1)] - a[:, (2, 0, 1)] * b[:, (1, 2, 0)]


def _faces(faces: Iterable[Sequence[int]]) -> Faces:
    listed = list(faces)
    return Faces(np.array([i for face in listed for i in face], np.int32), np.array(list(map(len, listed)), np.int32))


def _hull(points: np.ndarray, directions: Iterable[Sequence[int]]) -> Faces:
    """The faces of a convex solid that look in these directions."""
    faces = []
    for direction in map(np.array, directions):
        reach = points @ direction
        face = np.flatnonzero(reach > reach.max() - 1e-6)
        spokes = points[face] - points[face].mean(0)
        faces.append(face[np.argsort(np.arctan2(spokes @ np.cross(direction, spokes[0]), spokes @ spokes[0]))].tolist())
    return _faces(faces)


_DIRECTIONS = [d for d in itertools.product((-1, 0, 1), repeat=3) if any(d)]
CUBE_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
CUBE = _hull(CUBE_CORNERS, [d for d in _DIRECTIONS if sum(map(abs, d)) == 1])
CHAMFER_CORNERS = CUBE_CORNERS.repeat(3, 0)
CHAMFER_INSETS = CHAMFER_CORNERS * np.tile(1 - np.eye(3), (8, 1))
CHAMFER = _hull(CHAMFER_CORNERS - 0.1 * CHAMFER_INSETS, _DIRECTIONS)


@cache
def ramp(points: int) -> np.ndarray:
    return np.linspace(0, 1, points)


@cache
def circle(sides: int) -> np.ndarray:
    """[2, sides] cosines and sines. Four sides make a square along the axes."""
    if sides == 4:
        return np.array([[1.0, -1, -1, 1], [1, 1, -1, -1]])
    angles = np.arange(sides) * 2 * np.pi / sides
    return np.array([np.cos(angles), np.sin(angles)])


@cache
def meridian(points: int) -> np.ndarray:
    """The profile of a unit ball."""
    angles = np.linspace(0.15, np.pi - 0.15, points)
    return np.stack((np.sin(angles), -np.cos(angles) / np.cos(0.15)), 1)


@cache
def round_corners(points: int) -> tuple[np.ndarray, np.ndarray]:
    """A rounded rectangle, counter-clockwise: each point's corner as [2, n] signs, and its direction from there."""
    angles = (np.arange(4)[:, None] + ramp(points)).ravel() * np.pi / 2
    return circle(4).repeat(points, 1), np.array([np.cos(angles), np.sin(angles)])


@cache
def corner_cutter(controls: int, rounds: int) -> np.ndarray:
    """Chaikin's subdivision as a matrix."""
    rows = np.eye(controls)
    for _ in range(rounds):
        cuts = np.stack((0.75 * rows[:-1] + 0.25 * rows[1:], 0.25 * rows[:-1] + 0.75 * rows[1:]), 1)
        rows = np.concatenate((rows[:1], cuts.reshape(-1, controls)[1:-1], rows[-1:]))
    return rows


@cache
def polygons(count: int, corners: int) -> Faces:
    return Faces(np.arange(count * corners, dtype=np.int32), np.full(count, corners, np.int32))


@cache
def grid(rows: int, columns: int, count: int = 1, closed: bool = False, caps: bool = False) -> Faces:
    index = np.arange(count * rows * columns, dtype=np.int32).reshape(count, rows, columns)
    ring = np.concatenate((index, index[..., :1]), 2) if closed else index
    quads = np.stack((ring[:, :-1, :-1], ring[:, :-1, 1:], ring[:, 1:, 1:], ring[:, 1:, :-1]), -1).ravel()
    sizes = np.full(len(quads) // 4, 4, np.int32)
    if caps:
        return Faces(np.r_[quads, index[0, 0, ::-1], index[0, -1]], np.r_[sizes, np.full(2, columns, np.int32)])
    return Faces(quads, sizes)


def _welded(points: np.ndarray, faces: Faces) -> tuple[np.ndarray, Faces]:
    unique, index = np.unique(points.reshape(-1, 3).round(9) + 0.0, axis=0, return_inverse=True)
    return unique, Faces(index.ravel().astype(np.int32)[faces.loops], faces.sizes)


@cache
def rounded_cube(spans: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, Faces]:
    """For each point: its place on the inner cube, its direction from there, and how a bulge moves it."""
    steps = np.r_[-2, -1.42, np.sin(np.linspace(-1, 1, spans + 1)) / np.sin(1), 1.42, 2]
    u, v = np.meshgrid(steps, steps)
    sides = [np.stack(face, -1) for face in ((u, v, 2 + 0 * u), (v, u, -2 + 0 * u))]
    cube = np.array([np.roll(side, axis, -1) for side in sides for axis in range(3)])
    points, faces = _welded(cube, grid(len(steps), len(steps), count=6))
    inner = points.clip(-1, 1)
    normals = (points - inner) / np.linalg.norm(points - inner, axis=1, keepdims=True)
    fall = 1 - (0.6 * inner + 0.2 * points) ** 2 * (0.6 + 0.4 * np.abs(inner))
    return inner, normals, inner * np.roll(fall, 1, 1) * np.roll(fall, 2, 1), faces


@cache
def piping(upright: bool) -> tuple[np.ndarray, np.ndarray, Faces]:
    """A cord round a rounded cube's top or front: each point's corner, and its ways to and round the cord."""
    signs, outward = (np.c_[ring, ring[:, 0]][:, :, None] for ring in round_corners(4))
    tilt = np.pi / 4 + np.linspace(-1.9, 1.9, 7)
    rows = [(*signs, 1), (*(outward * 0.5**0.5), 0.5**0.5), (*(outward * np.cos(tilt)), np.sin(tilt))]
    corners, *directions = (np.stack([np.broadcast_to(c, (17, 7)).T for c in row], -1).reshape(-1, 3) for row in rows)
    turn = np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)]) if upright else np.eye(3)
    return corners @ turn, np.array(directions) @ turn, grid(7, 17)


@cache
def pillow() -> tuple[np.ndarray, Faces]:
    """Within the unit cube, its seam in the XZ plane."""
    steps = np.sin(np.linspace(-1, 1, 13) * np.pi / 2)
    u, v = np.meshgrid(steps, steps)
    fill = ((1 - u**2) * (1 - v**2)).clip(0) ** 0.38
    fill *= 1 - 0.1 * v + 0.09 * np.sin(9 * np.arctan2(v, u) + 1) * (u**2 + v**2)  # it sags, and puckers at the seam
    x, z = u * (0.95 + 0.11 * v**2 - 0.06 * v**8), v * (0.93 + 0.13 * u**2 - 0.06 * u**8)
    y = fill / fill.max()
    return _welded(np.array((np.stack((x, -y, z), -1), np.stack((x, y, z), -1)[::-1])), grid(13, 13, count=2))
