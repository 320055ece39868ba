"""Geometry on the arrays that meshes are read into."""

import numpy as np
import shapely
from mathutils.bvhtree import BVHTree
from shapely.geometry import Polygon
from shapely.geometry.base import BaseGeometry

WELD = 1e-4  # points nearer than this are one
_FEW = 5000  # triangles, for which one tree is cheaper than sifting them for each set of rays


def polygons(shape: BaseGeometry) -> list[Polygon]:
    """The polygons in any shape, largest first."""
    parts = [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and not part.is_empty]
    return sorted(parts, key=lambda part: -part.area)


def grown(shape: BaseGeometry, *distances: float) -> BaseGeometry:
    """Offsets with sharp corners, one after another: (d, -d) closes gaps and (-d, d) removes slivers."""
    for distance in distances:
        with np.errstate(divide="ignore", invalid="ignore"):  # GEOS's, on the way to a sound mitre
            shape = shapely.buffer(shape, distance, join_style="mitre", cap_style="square")
    return shape


def enclosed(edges: np.ndarray) -> tuple[BaseGeometry, float]:
    """What directed edges wind round counter-clockwise, and the area that they wind round the other way."""
    if not len(edges):
        return Polygon(), 0.0
    origin = edges[0, 0].round()
    edges = np.rint((edges - origin) / WELD)
    # Edges of unmerged faces cancel too: two that run both ways between the same points have the same middle.
    middle, step = (edges[:, 0] + edges[:, 1]).astype(np.int64), (edges[:, 1] - edges[:, 0]).astype(np.int64)
    way = np.sign(step[:, 0] * 2**24 + step[:, 1])
    key = (middle[:, 0] * 2**24 + middle[:, 1]) * 8191 + (step[:, 0] * 2**24 + step[:, 1]) * way * 6_700_417
    order = np.argsort(key)
    first = np.flatnonzero(np.diff(key[order], prepend=key[order[0]] - 1))
    net = np.add.reduceat(way[order], first)
    left = order[first[net != 0]]
    edges, times = edges[left] * WELD + origin, net[net != 0] * way[left]
    if not len(edges):
        return Polygon(), 0.0

    lines = shapely.linestrings(edges)
    cells = shapely.get_parts(shapely.polygonize([shapely.node(shapely.multilinestrings(lines))]))
    inside = shapely.get_coordinates(shapely.point_on_surface(cells))
    rays = shapely.box(inside[:, 0], inside[:, 1], edges[..., 0].max() + 1, inside[:, 1])
    cell, line = shapely.STRtree(lines).query(rays)
    a, b = edges[line, 0] - inside[cell], edges[line, 1] - inside[cell]
    rising = (b[:, 1] > 0).astype(int) - (a[:, 1] > 0)
    crossed = rising * (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) > 0
    winding = np.bincount(cell, crossed * rising * times[line], len(cells))
    return shapely.coverage_union_all(cells[winding > 0]), float(shapely.area(cells[winding < 0]).sum())


def side_lengths(points: np.ndarray) -> list[float]:
    """The short and the long side of the smallest rectangle round points, seen from above."""
    angle = tightest_angle(points)
    return sorted(np.ptp(turned(points, -angle)[:, :2], axis=0).tolist())


def turned(points: np.ndarray, angle: float) -> np.ndarray:
    cos, sin = np.cos(angle), np.sin(angle)
    return points @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


_COMPASS = np.array([f(np.arange(48) * np.pi / 24 + 0.01) for f in (np.cos, np.sin)])


def tightest_angle(points: np.ndarray, preferred: float = 0.0) -> float:
    """The angle of the smallest rectangle round points, or `preferred` where that is nearly as good."""
    flat = points[:: -(-len(points) // 50_000), :2]
    hull = flat[(_COMPASS.T @ flat.T).argmax(1)]
    steps = np.roll(hull, -1, 0) - hull
    angles = np.append(preferred, np.arctan2(steps[:, 1], steps[:, 0]))
    along, across = hull @ [np.cos(angles), np.sin(angles)], hull @ [-np.sin(angles), np.cos(angles)]
    areas = np.ptp(along, axis=0) * np.ptp(across, axis=0)
    if areas[0] <= 1.06 * areas.min():
        return preferred
    return float(preferred + (angles[areas.argmin()] - preferred + np.pi / 4) % (np.pi / 2) - np.pi / 4)


def upright_sides(shape: Polygon, top: float) -> np.ndarray:
    """The triangles of a prism's sides."""
    corners = np.array(shape.exterior.coords)
    a, b, c, d = (np.insert(ends, 2, z, 1) for z in (0, top) for ends in (corners[:-1], corners[1:]))
    return np.concatenate([np.stack([a, b, d], 1), np.stack([a, d, c], 1)])


def spans(triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and the greatest of each triangle's three corners; much faster than `min(1)` and `max(1)`."""
    a, b, c = triangles.swapaxes(0, 1)
    return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)


class Rays:
    """Casts rays at triangles. Of a dense mesh, only those that the rays can reach are put in a tree."""

    def __init__(self, triangles: np.ndarray) -> None:
        self._triangles, self._tree = triangles, _tree(triangles) if len(triangles) <= _FEW else None
        self._low, self._high = (np.ascontiguousarray(ends.T) for ends in spans(triangles))

    def cast(self, starts: np.ndarray, ways: np.ndarray, reach: float) -> np.ndarray:
        """The distance to each ray's first hit; infinite where there is none within `reach`."""
        tree = self._tree or _tree(self._triangles[self._near(starts, starts + ways * reach)])
        hits = [tree.ray_cast(start, way, reach)[3] for start, way in zip(starts.tolist(), ways.tolist(), strict=True)]
        return np.nan_to_num(np.array(hits, float), nan=np.inf)

    def _near(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The triangles whose extent on each axis meets that of some ray."""
        near = np.arange(len(self._triangles))
        for axis in (2, 0, 1):
            firsts, lasts = (np.sort(pick(starts, ends)[:, axis]) for pick in (np.minimum, np.maximum))
            begun = np.searchsorted(firsts, self._high[axis, near] + WELD)
            near = near[begun > np.searchsorted(lasts, self._low[axis, near] - WELD)]
        return near


def _tree(triangles: np.ndarray) -> BVHTree:
    corners = np.arange(3 * len(triangles)).reshape(-1, 3)
    return BVHTree.FromPolygons(triangles.reshape(-1, 3).tolist(), corners.tolist(), all_triangles=True)
