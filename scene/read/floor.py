"""The floor in a mesh: its level and its outline, whatever the topology."""

from dataclasses import dataclass

import numpy as np
from shapely.geometry import Polygon
from shapely.geometry.base import BaseGeometry

from ...core.errors import RoomError
from .parts import Part, array, attribute
from .shapes import WELD, enclosed, grown

STOREY = 2.05  # a level with less room above it is the underside of a slab
STEP = 0.35  # a wide level up to this much higher than a floor is another floor
SEAM = 0.012  # gaps up to twice this wide, as between tiles, are closed
NARROWEST = 0.9  # of the widest place on a floor
LONGEST = 300.0
_SLOPE = 0.18  # of a face that still counts as level: 10 degrees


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
        if (sloped := high - low > WELD).any():
            middle = (heights + z[end]) / 2
            upright = np.hypot(np.add.reduceat(middle * dx, first), np.add.reduceat(middle * dy, first))
            steepest = np.where(high - low < 0.005, 2, _SLOPE)  # the grain of a fine mesh may be steep
            area[sloped & (upright >= steepest * np.abs(area))] = np.nan
        face = np.repeat(np.arange(len(first), dtype=np.int32), counts)
        return cls(part.points[:, :2], start, end, attribute(part.mesh, ".corner_edge"), face, area, low, high)

    def rim(self, chosen: np.ndarray) -> np.ndarray:
        """The edges round the chosen faces, [n, 2, 2], with the faces on their left. Inner edges cancel."""
        turn = np.where(self.area < 0, -1.0, 1.0) * chosen
        net = np.bincount(self.edge, np.where(self.start < self.end, 1.0, -1.0) * turn[self.face])
        corners = np.flatnonzero((net != 0)[self.edge] & chosen[self.face])
        start, end, down = self.start[corners], self.end[corners], turn[self.face[corners]] < 0
        return self.points.take(np.stack([np.where(down, end, start), np.where(down, start, end)], 1), axis=0)


@dataclass(frozen=True)
class Level:
    shape: BaseGeometry
    height: float
    twisted: float = 0.0  # the area that its outline winds round backwards
    rise: float = 0.0


def read_floor(name: str, parts: list[Part], selected: np.ndarray | None = None) -> list[Level]:
    """The floor in world metres: one level, or a few a step apart. `selected` picks faces of the first part."""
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

    floors: list[Level] = []
    for chosen in _levels(area, low, high):
        top = _top(high[chosen], area[chosen])
        if floors and top - floors[-1].height >= STOREY:
            break
        edges = np.concatenate([mesh.rim(some) for mesh, some in zip(meshes, np.split(chosen, splits), strict=True)])
        if len(edges) and (length := np.ptp(edges, axis=(0, 1)).max()) > LONGEST:
            raise _wrong_size(name, length)
        shape, twisted = enclosed(edges)
        shape = grown(shape.simplify(2 * WELD), SEAM, -2 * SEAM, SEAM)
        bare = [floor for floor in floors if shape.intersection(floor.shape).area < floor.shape.area / 2]
        if not bare or len(bare) < len(floors) or (top - bare[-1].height <= STEP and shape.area > 6):
            floors = [*bare, Level(shape, top, twisted, high[chosen].max() - low[chosen].min())]

    main = max(floors, key=lambda floor: floor.shape.area, default=Level(Polygon(), 0))
    if main.twisted > max(0.1, 0.01 * main.shape.area):
        raise RoomError(f'The outline of "{name}" crosses itself. Untangle its corners in Edit Mode.')
    if grown(main.shape, -NARROWEST / 2).is_empty:
        raise _no_floor(name, size, main.shape, selected is not None)
    if main.rise > 0.12:
        raise RoomError(
            f'"{name}" is not level: it rises by {main.rise:.2f} m. Clear its tilt, or select a level part.'
        )
    return [floor for floor in floors if not grown(floor.shape, -NARROWEST / 2).is_empty]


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
