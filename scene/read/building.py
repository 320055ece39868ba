"""Walls, ceilings and built-in blocks: where they leave room on a floor, and how much of it."""

import numpy as np
import shapely
from shapely.geometry import Polygon
from shapely.geometry.base import BaseGeometry

from ...core.room import DEFAULT_HEIGHT
from .shapes import Rays, enclosed, grown, polygons, side_lengths, spans
from .things import BUILDING, LARGEST, OPENINGS, Thing

HEADROOM, HIGHEST = 1.8, 10.0  # the lowest and the highest ceiling
_TALL = 2.25  # furniture
WALL_HEIGHT = 2.35  # what is thin and as high as this is no furniture
_SKIN = 0.001  # half the thickness given to a wall's faces
_DOORWAY = 1.3  # the widest gap in a wall that still parts two rooms
_SMALLEST = 3.5  # m², of a second room on one floor


def is_building(thing: Thing, floor: BaseGeometry) -> bool:
    """By name, or for the nameless by a size that no furniture has."""
    if thing.category:
        return False
    (x0, y0, bottom), (x1, y1, top) = thing.box.tolist()
    if thing.roles & OPENINGS:  # "Wall_Door" is the wall that has the door
        return "wall" in thing.roles and top >= WALL_HEIGHT and bottom < 0.3 and max(x1 - x0, y1 - y0) > 0.95
    if thing.roles & BUILDING:
        return True
    if thing.roles - {"fixture"} or top < 0.08 or max(x1 - x0, y1 - y0) < 0.5:
        return False
    if top < WALL_HEIGHT and max(x1 - x0, y1 - y0) < 2.8:
        return False
    sides = side_lengths(thing.points)
    if sides[0] > 3 or sides[1] > LARGEST:
        return True
    if bottom > HEADROOM and sides[0] * sides[1] > floor.area / 2:
        return True
    return top >= WALL_HEIGHT and top - bottom > 0.1 and sides[0] <= 0.45 and (bottom < 0.3 or sides[0] < sides[1] / 2)


class Building:
    """The triangles of the building round a floor that lies at z = 0."""

    def __init__(self, triangles: np.ndarray) -> None:
        low, high = spans(triangles[..., 2])
        triangles, low, high = (values[high > 0.08] for values in (triangles, low, high))
        (ax, ay, az), (bx, by, bz) = (np.ascontiguousarray((triangles[:, i] - triangles[:, 0]).T) for i in (1, 2))
        up = ax * by - ay * bx
        area = np.sqrt((ay * bz - az * by) ** 2 + (az * bx - ax * bz) ** 2 + up**2) / 2
        slope = np.abs(up) / np.maximum(2 * area, 1e-12)  # 0 is upright and 1 is level
        self.walls = triangles[slope < 0.3]
        self._wall_low, self._wall_high = spans(self.walls)
        self._overhead = Rays(triangles[(slope >= 0.3) & (high > HEADROOM)])
        self._slopes = triangles[(slope >= 0.3) & (slope <= 0.98) & (low < _TALL) & (high > 1) & (area > 0.01)]
        raised = (slope > 0.98) & (high <= HEADROOM)
        self._raised = np.where((up[raised] < 0)[:, None, None], triangles[raised, ::-1], triangles[raised])

    def height(self, room: Polygon) -> float:
        """Of the ceiling over most of the room, else of the walls round it."""
        x0, y0, x1, y1 = room.bounds
        spots = np.random.default_rng(0).uniform((x0, y0, HEADROOM), (x1, y1, HEADROOM), (48, 3))
        spots = spots[shapely.contains_xy(room, spots[:, 0], spots[:, 1])]
        hits = self._overhead.cast(spots, np.tile((0, 0, 1), (len(spots), 1)), HIGHEST)
        if np.isfinite(hits).sum() > len(spots) / 2:
            return round(HEADROOM + float(np.median(hits[np.isfinite(hits)])), 4)
        beside = shapely.contains_xy(grown(room, 0.3), *((self._wall_low + self._wall_high)[:, :2] / 2).T)
        top = self._wall_high[beside, 2].max(initial=0)
        return round(float(top), 4) if 2.1 <= top <= 6 else DEFAULT_HEIGHT

    def eaves(self, room: Polygon) -> list[tuple[Polygon, float]]:
        """Where a sloping ceiling leaves no room for tall furniture, and how low it comes."""
        a, b = self._slopes, np.roll(self._slopes, -1, 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            share = np.nan_to_num((_TALL - a[..., 2:]) / (b - a)[..., 2:]).clip(0, 1)
        points = np.concatenate([a, a + (b - a) * share], 1)
        lowest = a[np.arange(len(a)), a[..., 2].argmin(1)]
        parts = shapely.convex_hull(
            shapely.multipoints(np.where(points[..., 2:] <= _TALL + 1e-6, points, lowest[:, None]))
        )
        shapes = polygons(grown(shapely.union_all(shapely.force_2d(parts)) & room, -0.1, 0.1)) if len(a) else []
        return [(shape, float(lowest[shapely.intersects(parts, shape), 2].min())) for shape in shapes]

    def rooms(self, floor: BaseGeometry, whole: bool) -> list[tuple[Polygon, list[tuple[Polygon, float]]]]:
        """The rooms that the walls leave of a floor, each with its built-in blocks and their heights.

        Unless the floor is `whole`, it takes in the blocks that it has been modelled round.
        """
        blocks = [(shape, top) for shape, top in self._blocks() if shape.distance(floor) < 0.02]
        boxes = [shape for shape, _ in blocks if shape.area > 0.85 * shapely.oriented_envelope(shape).area]
        for shape, _ in blocks:
            if shape not in boxes:
                floor = floor.difference(shape)
            elif not whole and grown(floor, 0.02).intersection(shape.exterior).length > 0.4 * shape.length:
                floor = grown(floor.union(shape), 0.005, -0.005)
        if len(self.walls):
            top = min(self._wall_high[:, 2].max(), self.height(polygons(floor)[0]) if polygons(floor) else 0) - 0.03
            low = self._section(0.35).difference(grown(shapely.union_all(boxes), 0.01))
            walls = shapely.union(low, self._section(min(2.2, top))) if top > HEADROOM else low
            lintels = self._section(top)  # or beams, so these count only where the walls alone enclose nothing
            inside, walled = _within_walls(floor, walls)
            if not walled and (closed := _within_walls(floor, shapely.union(walls, lintels)))[1]:
                inside = closed[0]
            floor = _without_doorways(inside, lintels)
        found = [room.simplify(0.002) for room in polygons(grown(floor, -0.04, 0.04))]
        found = found[:1] + [room for room in found[1:] if room.area >= _SMALLEST and not grown(room, -0.8).is_empty]
        return [(room, [(s, z) for s, z in blocks if s in boxes and s.intersection(room).area > 0.1]) for room in found]

    def _blocks(self) -> list[tuple[Polygon, float]]:
        """Raised level surfaces that are deeper than a sill, with their heights."""
        edges = np.stack([self._raised, np.roll(self._raised, -1, 1)], 2)[..., :2]
        heights = self._raised[..., 2].max(1)
        steps = np.rint(heights / 0.05)
        tops = []
        for level in (steps == step for step in np.unique(steps)):
            shape = enclosed(edges[level].reshape(-1, 2, 2))[0].simplify(0.001)
            tops += [(part, float(heights[level].max())) for part in polygons(grown(shape, -0.16, 0.16))]
        blocks = polygons(shapely.union_all([shape for shape, _ in tops]))
        return [(block, max(top for shape, top in tops if shape.intersects(block))) for block in blocks]

    def _section(self, height: float) -> BaseGeometry:
        """Where the walls cut a level plane."""
        cut = self.walls[(self._wall_low[:, 2] <= height) & (self._wall_high[:, 2] > height)]
        above = cut[..., 2] > height
        crossing = above != np.roll(above, -1, 1)
        a, b = cut[crossing], np.roll(cut, -1, 1)[crossing]
        ends = a[:, :2] + (b - a)[:, :2] * ((height - a[:, 2]) / (b - a)[:, 2])[:, None]
        return shapely.multilinestrings(ends.round(6).reshape(-1, 2, 2))


def _solid(lines: BaseGeometry) -> BaseGeometry:
    return grown(shapely.line_merge(lines).simplify(_SKIN / 4), _SKIN)


def _within_walls(floor: BaseGeometry, lines: BaseGeometry) -> tuple[BaseGeometry, bool]:
    """Takes from a floor what lies under its walls and outside them, and parts it at their doorways.

    Also tells whether walls enclose a room there, or leave the floor as it is.
    """
    if not lines.intersects(grown(floor, -0.005)):
        return floor, True
    walls = _solid(lines)
    closed = grown(walls, _DOORWAY / 2, -_DOORWAY / 2).union(walls)
    cores = polygons(floor.difference(closed))
    cores = [core for core in cores if not grown(core, -0.25).is_empty]
    # What the closing filled is a niche of the one room that it touches, a doorway, or the inside of a wall.
    filled = polygons(grown(closed.difference(walls).intersection(floor), -0.002, 0.002))
    niches = [gap for gap in filled if _is_niche(gap, cores)]
    rooms = polygons(grown(shapely.union_all([*cores, *niches]), _SKIN / 4, -_SKIN / 4))
    near = grown(closed, 0.01)
    shares = [room.exterior.intersection(near).length / room.exterior.length for room in rooms]
    best = max((share for share, room in zip(shares, rooms, strict=True) if room.area >= _SMALLEST), default=0)
    if best > 0.7:  # what is less enclosed is outdoors
        rooms = [room for share, room in zip(shares, rooms, strict=True) if share > best - 0.2]
    return shapely.MultiPolygon(rooms) if rooms else floor.difference(walls), best > 0.7


def _is_niche(gap: Polygon, cores: list[Polygon]) -> bool:
    touched = [core for core in cores if core.distance(gap) < _SKIN / 2]
    return len(touched) == 1 and not grown(gap, -0.2).is_empty


def _without_doorways(floor: BaseGeometry, lintels: BaseGeometry) -> BaseGeometry:
    """Takes from a floor the thresholds: shallow recesses under a lintel."""
    if not lintels.intersects(grown(floor, -0.005)):
        return floor
    for piece in polygons(floor.difference(_solid(lintels)))[1:]:
        if piece.length < 7 and grown(piece, -0.22).is_empty and piece.distance(floor.boundary) < 0.01:
            floor = floor.difference(grown(piece, 2 * _SKIN))
    return floor
