"""The solids that every piece is made of, as numpy arrays. Each part has a role, which the palette gives a finish."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import topology
from .topology import Faces, circle

Place = Sequence[float] | np.ndarray
Span = float | tuple[float, float]  # (from, to), or a full size about zero


@dataclass
class Part:
    role: str
    points: np.ndarray
    faces: Faces


@dataclass
class Bulb:
    points: np.ndarray  # [1, 3]
    watts: float


def ends(span: Span) -> tuple[float, float]:
    if isinstance(span, tuple):
        return span if span[0] <= span[1] else (span[1], span[0])
    return -span / 2, span / 2


def split(span: Span, count: int, gap: float = 0.0) -> list[tuple[float, float]]:
    """Equal spans with a gap between them."""
    low, high = ends(span)
    step = (high - low + gap) / count
    return [(low + i * step, low + (i + 1) * step - gap) for i in range(count)]


def xyz(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> np.ndarray:
    """Points from coordinates that broadcast together."""
    points = np.empty((*np.broadcast(x, y, z).shape, 3))
    points[..., 0], points[..., 1], points[..., 2] = x, y, z
    return points


def _centre_and_half(x: Span, y: Span, z: Span) -> tuple[tuple[float, ...], tuple[float, ...]]:
    (a, b), (c, d), (e, f) = ends(x), ends(y), ends(z)
    return ((a + b) / 2, (c + d) / 2, (e + f) / 2), ((b - a) / 2, (d - c) / 2, (f - e) / 2)


class Kit:
    """Collects parts. X is to the right, -Y the front, Z up."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.bulbs: list[Bulb] = []

    @contextmanager
    def _changed(self, change: Callable[[np.ndarray], np.ndarray]) -> Iterator[None]:
        parts, bulbs = len(self.parts), len(self.bulbs)
        yield
        for made in (self.parts[parts:], self.bulbs[bulbs:]):
            for thing in made:
                thing.points = change(thing.points)

    def at(
        self, x: float = 0, y: float = 0, z: float = 0, turn: float = 0, lean: float = 0, roll: float = 0
    ) -> AbstractContextManager[None]:
        """A block whose parts are rolled about Y, leaned backward, turned about Z and moved, in that order."""
        ct, st, cl, sl, cr, sr = (f(angle) for angle in (turn, lean, roll) for f in (math.cos, math.sin))
        rows = ((cr, -sr * sl, -sr * cl), (0, cl, -sl), (sr, cr * sl, cr * cl))
        matrix = np.array([(ct * a - st * b, st * a + ct * b, c) for a, b, c in rows])
        shift = np.array((x, y, z))
        return self._changed(lambda points: points @ matrix + shift)

    @contextmanager
    def spread(self, width: float, depth: float, top: float | None = None) -> Iterator[None]:
        """A block that is stretched, each side by itself, to touch a box. What is on the Z axis stays there."""
        reach: list[np.ndarray] = []
        first = len(self.parts)
        with self._changed(lambda points: points * np.where(points < 0, *reach)):
            yield
            points = np.concatenate([part.points for part in self.parts[first:]])
            low, high = np.maximum(-points.min(0), 1e-3), np.maximum(points.max(0), 1e-3)
            reach += (np.array((width / 2, depth / 2, z)) / far for far, z in ((low, low[2]), (high, top or high[2])))

    def bulb(self, x: float, y: float, z: float, watts: float) -> None:
        self.bulbs.append(Bulb(np.array([[x, y, z]], float), watts))

    def box(self, role: str, x: Span, y: Span, z: Span, bevel: float = 0.003) -> None:
        centre, half = _centre_and_half(x, y, z)
        if bevel:
            inset = topology.CHAMFER_INSETS * min(bevel, 0.6 * min(half))
            self.parts.append(Part(role, topology.CHAMFER_CORNERS * half - inset + centre, topology.CHAMFER))
        else:
            self.parts.append(Part(role, topology.CUBE_CORNERS * half + centre, topology.CUBE))

    def cushion(
        self, role: str, x: Span, y: Span, z: Span, radius: float = 0.04, puff: ArrayLike = 0.0, piped: str = ""
    ) -> None:
        """An upholstered block. `puff` is how far its faces bulge along each axis, within the spans.

        `piped` names a face that is edged with a cord: "top" or "front".
        """
        centre, half = _centre_and_half(x, y, z)
        bulge = np.minimum(puff, np.multiply(half, 0.6))
        core = half - bulge
        radius = min(radius, 0.95 * core.min())
        inner, normals, dome, faces = topology.rounded_cube(4 if bulge.any() else 1)
        self.parts.append(Part(role, inner * (core - radius) + normals * radius + dome * bulge + centre, faces))

        if piped:
            corners, directions, faces = topology.piping(piped == "front")
            self.parts.append(
                Part(role, corners * (core - radius) + directions[0] * radius + directions[1] * 0.0045 + centre, faces)
            )

    def pillow(self, role: str, width: float, height: float, thickness: float) -> None:
        """A stuffed pillow with pinched corners, standing on its edge at the origin."""
        points, faces = topology.pillow()
        self.parts.append(Part(role, points * (width / 2, thickness / 2, height / 2) + (0, 0, height / 2), faces))

    def sheet(self, role: str, points: np.ndarray) -> None:
        """An open surface through [rows, columns, 3] points, or several through [count, rows, columns, 3]."""
        count = len(points) if points.ndim == 4 else 1
        self.parts.append(Part(role, points.reshape(-1, 3), topology.grid(*points.shape[-3:-1], count=count)))

    def loft(self, role: str, rings: np.ndarray, caps: bool = True) -> None:
        """A solid through [rings, points, 3], each ring counter-clockwise when seen from the next."""
        self.parts.append(Part(role, rings.reshape(-1, 3), topology.grid(*rings.shape[:2], closed=True, caps=caps)))

    def flat(self, role: str, outlines: np.ndarray) -> None:
        """One face for each outline of [count, points, 3]."""
        self.parts.append(Part(role, outlines.reshape(-1, 3), topology.polygons(*outlines.shape[-3:-1])))

    def lathe(
        self,
        role: str,
        profile: ArrayLike,
        at: Sequence[float] = (0, 0, 0),
        sides: int = 20,
        squash: float = 1.0,
        caps: bool = True,
    ) -> None:
        """(radius, z) pairs, from the bottom up, turned about Z. `squash` is depth over width."""
        radius, z = np.asarray(profile, float).T[:, :, None]
        cos, sin = circle(sides)
        self.loft(role, xyz(radius * cos + at[0], radius * (squash * sin) + at[1], z + at[2]), caps)

    def ball(self, role: str, at: Sequence[float], radius: float, tall: float = 1.0, sides: int = 12) -> None:
        self.lathe(role, topology.meridian(sides // 2 + 1) * (radius, radius * tall), at, sides)

    def rod(self, role: str, a: Place, b: Place, radius: float, end: float = 0, sides: int = 10) -> None:
        """From a to b, tapering to the radius `end`. A steep rod is cut level, as a leg is."""
        dx, dy, dz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
        run = math.hypot(dx, dy)
        if abs(dz) >= 1.5 * run:
            axes = ((1.0, 0.0, 0.0), (0.0, math.copysign(1, dz), 0.0))
        else:
            slope = dz / math.hypot(run, dz) / run
            axes = ((-dy / run, dx / run, 0.0), (-dx * slope, -dy * slope, run / math.hypot(run, dz)))
        ring = circle(sides).T @ axes
        self.loft(role, np.array((ring * radius + a, ring * (end or radius) + b)))

    def tube(self, role: str, path: ArrayLike, radius: ArrayLike, sides: int = 9) -> None:
        """A round section along a path that lies roughly in one plane."""
        points = np.asarray(path, float)
        ahead = np.concatenate((points[1:], points[-1:])) - np.concatenate((points[:1], points[:-1]))
        ahead /= np.linalg.norm(ahead, axis=1, keepdims=True) + 1e-12
        side = np.linalg.eigh(ahead.T @ ahead)[1][:, 0]  # the direction that the path follows least
        side = side - ahead * (ahead @ side)[:, None]
        up = topology.cross(ahead, side)
        cos, sin = circle(sides)[:, :, None]
        self.loft(role, points[:, None] + np.reshape(radius, (-1, 1, 1)) * (side[:, None] * cos + up[:, None] * sin))

    def slab(self, role: str, x: Span, y: Span, z: Span, corner: float | None = 0.02, under: float = 0.003) -> None:
        """A board with round corners, or an oval one for None. Its lower edge is cut back by `under`."""
        (cx, cy, cz), (hx, hy, hz) = _centre_and_half(x, y, z)
        edge = min(0.003, hz / 2)
        inset = np.array([under, 0, 0, edge, 2 * edge])[:, None]
        heights = cz + np.array([-hz, min(under, 1.2 * hz) - hz, hz - edge, hz, hz])[:, None]
        if corner is None:
            cos, sin = circle(48 if hx > 0.3 else 28)
            self.loft(role, xyz(cx + (hx - inset) * cos, cy + (hy - inset) * sin, heights))
            return
        corner = min(corner, 0.98 * hx, 0.98 * hy)
        signs, (cos, sin) = topology.round_corners(9 if corner > 0.07 else 4)
        radius, straight = np.maximum(corner - inset, 0.001), np.maximum(corner, inset + 0.001)
        across, along = (hx - straight) * signs[0] + radius * cos, (hy - straight) * signs[1] + radius * sin
        self.loft(role, xyz(cx + across, cy + along, heights))

    def band(
        self, role: str, path: np.ndarray, low: ArrayLike, high: ArrayLike, thickness: float, flare: float = 0
    ) -> None:
        """A padded or bent wall along a counter-clockwise [points, 2] path, leaning out by `flare` at its top."""
        ahead = np.gradient(path, axis=0)
        ahead /= np.linalg.norm(ahead, axis=1, keepdims=True)
        # Two shrinking rings round off each end.
        index = np.r_[0, 0, np.arange(len(path)), -1, -1]
        beyond, fullness = np.zeros(len(index)), np.ones(len(index))
        beyond[[0, 1, -2, -1]], fullness[[0, 1, -2, -1]] = (-0.48, -0.3, 0.3, 0.48), (0.3, 0.8, 0.8, 0.3)
        bottom, top = (np.broadcast_to(z, len(path))[index, None] for z in (low, high))
        ahead, centre = ahead[index], path[index] + ahead[index] * (beyond * thickness)[:, None]
        signs, (cos, sin) = topology.round_corners(4)
        radius = 0.45 * np.minimum(thickness, top - bottom)
        z = (bottom + top) / 2 + ((top - bottom) / 2 - radius) * signs[1] + radius * sin * fullness[:, None]
        out = ((thickness / 2 - radius) * signs[0] + radius * cos) * fullness[:, None]
        out = flare * (z - z.min()) / np.ptp(z) - out
        self.loft(role, xyz(centre[:, :1] + out * ahead[:, 1:], centre[:, 1:] - out * ahead[:, :1], z))


def arc(
    x: float, y: float, start: float, stop: float, points: int = 15, square: float = 1.0, at: ArrayLike = (0, 0)
) -> np.ndarray:
    """[points, 2] on an ellipse with these half axes, in degrees. A `square` under 1 fills out its corners."""
    angles = np.radians(start + (stop - start) * topology.ramp(points))
    unit = np.stack((np.cos(angles), np.sin(angles)), 1)
    return unit / ((np.abs(unit) ** (2 / square)).sum(1, keepdims=True) ** (square / 2)) * (x, y) + at


def curve(*controls: Sequence[float], rounds: int = 2) -> np.ndarray:
    """A smooth line from the first control point to the last, by cutting corners."""
    return topology.corner_cutter(len(controls), rounds) @ np.asarray(controls, float)
