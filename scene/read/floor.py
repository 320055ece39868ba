"""The floor in a mesh: its level and its outline, whatever the topology."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry import Polygon
from shapely.geometry.base import BaseGeometry

from ...core.errors import RoomError
from .parts import Part, array, attribute

HEADROOM = 1.8  # a level with less room above it is the underside of a slab
SEAM = 0.012  # gaps up to twice this wide, as between tiles, are closed
NARROWEST = 0.9  # of the widest place on a floor
LONGEST = 300.0
_SLOPE = 0.18  # of a face that still counts as level: 10 degrees
_WELD = 1e-4


@dataclass
class Faces:
    """Level faces. A corner stands for the edge from it to the next corner of its face."""

    points: np.ndarray  # [v, 2]
    start: np.ndarray  # [c] the vertex of each corner
    end: np.ndarray  # [c]
    edge: np.ndarray  # [c]
    face: np.ndarray  # [c]
    area: np.ndarray  # [f] seen from above: negative when the face looks down, NaN when it is not level
    low: np.ndarray  # [f]
    high: np.ndarray  # [f]

    @classmethod
    def of(cls, part: Part) -> "Faces":
        assert part.mesh
        start, first = attribute(part.mesh, ".corner_vert"), array(part.mesh.polygons, "loop_start", np.int32)
        counts = np.diff(first, append=len(start))
        end = np.roll(start, -1)
        end[first + counts - 1] = start[first]
        x, y, z = np.ascontiguousarray((part.points - (*part.points[0, :2], 0)).T)
        dx, dy, heights = x[end] - x[start], y[end] - y[start], z[start]
        area = np.add.reduceat((x[start] + dx / 2) * dy, first)
        low, high = np.minimum.reduceat(heights, first), np.maximum.reduceat(heights, first)
        if (sloped := high - low > _WELD).any():
            middle = (heights + z[end]) / 2
            upright = np.hypot(np.add.reduceat(middle * dx, first), np.add.reduceat(middle * dy, first))
            area[sloped & (upright >= _SLOPE * np.abs(area))] = np.nan
        face = np.repeat(np.arange(len(first), dtype=np.int32), counts)
        return cls(part.points[:, :2], start, end, attribute(part.mesh, ".corner_edge"), face, area, low, high)

    def rim(self, chosen: np.ndarray) -> np.ndarray:
        """The edges round the chosen faces, [n, 2, 2], with the faces on their left. Inner edges cancel."""
        turn = np.where(self.area < 0, -1.0, 1.0) * chosen
        net = np.bincount(self.edge, np.where(self.start < self.end, 1.0, -1.0) * turn[self.face])
        corners = np.flatnonzero((net != 0)[self.edge] & chosen[self.face])
        start, end, down = self.start[corners], self.end[corners], turn[self.face[corners]] < 0
        return self.points.take(np.stack([np.where(down, end, start), np.where(down, start, end)], 1), axis=0)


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
    edges = np.rint((edges - origin) / _WELD)
    # Edges of unmerged faces cancel too: two that run both ways between the same points have the same middle.
    middle, step = (edges[:, 0] + edges[:, 1]).astype(np.int64), (edges[:, 1] - edges[:, 0]).astype(np.int64)
    way = np.sign(step[:, 0] * 2**24 + step[:, 1])
    key = (middle[:, 0] * 2**24 + middle[:, 1]) * 8191 + (step[:, 0] * 2**24 + step[:, 1]) * way * 6_700_417
    order = np.argsort(key)
    first = np.flatnonzero(np.diff(key[order], prepend=key[order[0]] - 1))
    net = np.add.reduceat(way[order], first)
    left = order[first[net != 0]]
    edges, times = edges[left] * _WELD + origin, net[net != 0] * way[left]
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


def read_floor(name: str, parts: list[Part], selected: np.ndarray | None = None) -> tuple[BaseGeometry, float]:
    """The floor's shape and its height in world metres. `selected` limits it to some faces of the first part."""
    parts = [part for part in parts[: None if selected is None else 1] if part.mesh and part.mesh.polygons]
    if not parts:
        raise RoomError(f'"{name}" has no faces. Select a floor mesh, or fill its outline (F in Edit Mode).')
    if not all(part.is_finite for part in parts):
        raise RoomError(f'"{name}" has coordinates that are not numbers (NaN). Check its transform and modifiers.')
    size = np.ptp(np.concatenate([part.box for part in parts]), axis=0)
    meshes = [Faces.of(part) for part in parts]
    if selected is not None:
        meshes[0].area[~selected] = np.nan
    area, low, high = (np.concatenate([getattr(mesh, key) for mesh in meshes]) for key in ("area", "low", "high"))
    area = np.abs(area)
    splits = np.cumsum([len(mesh.area) for mesh in meshes])[:-1]

    floor: BaseGeometry = Polygon()
    level = twisted = rise = 0.0
    for chosen in _levels(area, low, high):
        top = _top(high[chosen], area[chosen])
        if not floor.is_empty and top - level >= HEADROOM:
            break
        edges = np.concatenate([mesh.rim(some) for mesh, some in zip(meshes, np.split(chosen, splits), strict=True)])
        if len(edges) and (length := np.ptp(edges, axis=(0, 1)).max()) > LONGEST:
            raise _wrong_size(name, length)
        shape, backwards = enclosed(edges)
        shape = grown(shape.simplify(2 * _WELD), SEAM, -2 * SEAM, SEAM)
        if floor.is_empty or shape.intersection(floor).area > floor.area / 2:
            floor, level, twisted, rise = shape, top, backwards, high[chosen].max() - low[chosen].min()

    if twisted > max(0.1, 0.01 * floor.area):
        raise RoomError(f'The outline of "{name}" crosses itself. Untangle its corners in Edit Mode.')
    if grown(floor, -NARROWEST / 2).is_empty:
        raise _no_floor(name, size, floor, selected is not None)
    if rise > 0.12:
        raise RoomError(f'"{name}" is not level: it rises by {rise:.2f} m. Clear its tilt, or select a level part.')
    return floor, level


def _levels(area: np.ndarray, low: np.ndarray, high: np.ndarray) -> list[np.ndarray]:
    """Masks of the faces at each height that has much level area, from the lowest up."""
    level = np.isfinite(area)
    if not level.any():
        return []
    order = np.flatnonzero(level)[np.argsort(low[level], kind="stable")]
    group = np.full(len(area), -1)
    group[order] = np.cumsum(np.append(False, low[order][1:] > np.maximum.accumulate(high[order])[:-1] + 0.01))
    totals = np.bincount(group[level], area[level])
    return [group == index for index in np.flatnonzero(totals >= 0.25 * totals.max())[:8]]


def _top(heights: np.ndarray, areas: np.ndarray) -> float:
    """The height that most of a level lies at or under, so the top of a thin slab."""
    order = np.argsort(heights, kind="stable")
    total = np.cumsum(areas[order])
    return float(heights[order[np.searchsorted(total, 0.8 * total[-1])]])


def _wrong_size(name: str, length: float) -> RoomError:
    across = f"{length / 1000:.3g} km" if length >= 1000 else f"{length:.3g} m"
    return RoomError(
        f'"{name}" is {across} across, too {"large" if length > LONGEST else "small"} for a room. '
        "Check its scale and the Unit Scale under Scene Properties > Units."
    )


def _no_floor(name: str, size: np.ndarray, floor: BaseGeometry, partial: bool) -> RoomError:
    if partial:
        return RoomError(f'The selected faces of "{name}" are too small or not level. Select the whole floor.')
    if size[2] > 1 and size[:2].max() > 1:
        return RoomError(f'"{name}" has no level surface to stand on: it is tilted, or a wall. Select the floor.')
    if 0 < size[:2].max() < 2 and size[:2].min() > 0:
        return _wrong_size(name, size[:2].max())
    if floor.is_empty:
        return RoomError(f'"{name}" has no level area. Check its scale and rotation.')
    return RoomError(f'"{name}" is nowhere {NARROWEST} m wide, too narrow for a room. Select the floor.')
