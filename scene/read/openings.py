"""Doors and windows: from the objects that stand for them, and from gaps in the walls."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np
import shapely
from shapely.geometry import LineString, Polygon

from ...core.room import Opening
from .. import props
from ..roles import is_glazing
from .parts import array
from .shapes import Rays, side_lengths
from .things import OPENINGS, Thing

_STEP = 0.12  # between the rays that feel the walls
_ROWS = (0.35, 1.1, 1.5, 1.9)  # their heights
_START, _REACH = 0.03, 0.45  # they start this far inside the room, and end this far outside
_RECESS = 0.035  # a wall that steps back by more holds a closed door or a pane
_WIDEST_DOOR = 2.6  # a wider gap without a lintel is an open side
_NARROWEST = 0.3


def read_openings(room: Polygon, height: float, walls: np.ndarray, things: list[Thing]) -> tuple[Opening, ...] | None:
    """None where the scene shows none. What the user marked counts before what is named, and that before a gap."""
    ring = shapely.geometry.polygon.orient(room).exterior
    found = _Walls(ring, height, walls).gaps() if len(walls) else []
    for thing in sorted(things, key=lambda thing: props.ROLE in thing.root):
        if "ignore" in thing.roles and thing.root.hide_render:
            area = shapely.multipoints(thing.points[:, :2]).convex_hull.buffer(0.1)
            found = [other for other in found if not area.contains(_line(other).centroid)]
        elif thing.roles & OPENINGS and (new := _from_object(thing, ring, height, found)):
            same = [other for other in found if _overlap(new, other)]
            if props.ROLE not in thing.root:
                # The gap is more exact than what fills it, and a leaf than its frame.
                if len(same) == 1 and _line(new).length < _line(same[0]).length + 0.45:
                    new = same[0] if same[0].extra else replace(same[0], kind=new.kind, extra=new.extra)
                new = replace(new, sill=0.0) if new.kind == "door" else new
            found = [*(other for other in found if other not in same), new]
    return tuple(found) or None


def solid_triangles(thing: Thing) -> np.ndarray:
    """A thing's triangles without those whose material makes them a pane or a door."""
    kept = [np.empty((0, 3, 3))]
    for part in thing.parts:
        open_slots = [i for i, m in enumerate(part.mesh.materials if part.mesh else ()) if m and is_glazing(m.name)]
        if part.mesh and 0 < len(open_slots) < len(part.mesh.materials):
            kept.append(
                part.triangles[~np.isin(array(part.mesh.loop_triangles, "material_index", np.int32), open_slots)]
            )
        else:
            kept.append(part.triangles)
    return np.concatenate(kept)


def _line(opening: Opening) -> LineString:
    return LineString([opening.start, opening.end])


def _overlap(a: Opening, b: Opening) -> bool:
    shared = _line(a).buffer(0.15, cap_style="flat").intersection(_line(b)).length
    return shared > 0.4 * min(_line(a).length, _line(b).length) and min(a.top, b.top) > max(a.sill, b.sill)


def _from_object(thing: Thing, ring: LineString, height: float, found: list[Opening]) -> Opening | None:
    points, marked = thing.points, props.ROLE in thing.root
    sill, top = max(float(points[:, 2].min()), 0.0), min(float(points[:, 2].max()), height)
    kind: Literal["door", "window"] = "door" if "door" in thing.roles else "window"
    width = side_lengths(points)[1]
    if not marked and (width < _NARROWEST or top - sill < (1.4 if kind == "door" else 0.25) or sill >= height):
        return None  # a knob or a sill
    flat = points[:: -(-len(points) // 2000), :2]
    away = shapely.distance(shapely.points(flat), ring)
    middle = (flat.min(0) + flat.max(0)) / 2
    if min(away.min(), ring.distance(shapely.Point(middle))) > (1.0 if marked else 0.35):
        return None
    ajar = not marked and kind == "door" and away.max() - away.min() > 0.3
    if ajar and np.ptp(frame := flat[away < away.min() + 0.15], axis=0).max() > 0.55:
        ajar, flat, middle, width = False, frame, (frame.min(0) + frame.max(0)) / 2, 0.0  # it comes with its frame
    anchor = flat[away.argmin()] if ajar else middle
    along = ring.project(shapely.Point(anchor))
    ends = np.array([ring.interpolate((along + step) % ring.length).coords[0] for step in (-0.01, 0, 0.01)])
    way = (ends[2] - ends[0]) / np.linalg.norm(ends[2] - ends[0])
    spread = (flat - ends[1]) @ way
    low, high = spread.min(), spread.max()
    if ajar:  # the leaf closes toward the side that it leans to, unless a gap at its hinge tells
        if any(other.kind == "door" and _line(other).distance(shapely.Point(anchor)) < 0.4 for other in found):
            return None
        low, high = (-width, 0) if low + high < -0.1 else (0, width) if low + high > 0.1 else (-width, width)
    elif high - low < max(_NARROWEST, 0 if marked else 0.6 * width):
        if not marked:
            return None  # it belongs to a wall of the next room
        low, high = -0.45, 0.45
    if kind == "door" or top - sill < 0.25:
        sill, top = (0.0, top if top > 1.4 else 2.1) if kind == "door" else (0.9, 2.1)
    start, end = (ring.interpolate(ring.project(shapely.Point(ends[1] + at * way))).coords[0] for at in (low, high))
    if math.dist(start, end) < _NARROWEST:
        return None
    return Opening(kind, start, end, round(sill, 4), round(top, 4), {"object": thing.root.name})


class _Walls:
    """Feels the walls with level rays, shot outward from the outline. A place on it is its distance along it."""

    def __init__(self, ring: LineString, height: float, triangles: np.ndarray) -> None:
        self.rays, self.height = Rays(triangles), height
        self.corners = np.array(ring.coords)
        steps = np.diff(self.corners, axis=0)
        lengths = np.linalg.norm(steps, axis=1)
        self.ways, self.marks = steps / lengths[:, None], np.append(0, np.cumsum(lengths))
        self.length = ring.length
        # A gap ends at a real corner; along a round wall it goes on.
        bends = (self.ways * np.roll(self.ways, 1, 0)).sum(1) < 0.85
        starts = self.marks[:-1][bends] if bends.any() else self.marks[:1]
        self.sides = list(zip(starts, np.append(starts[1:], starts[0] + self.length), strict=True))

    def spots(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places = places % self.length
        edge = np.minimum(np.searchsorted(self.marks, places, "right") - 1, len(self.ways) - 1)
        return self.corners[edge] + self.ways[edge] * (places - self.marks[edge])[:, None], self.ways[edge]

    def depths(self, places: np.ndarray, heights: np.ndarray) -> np.ndarray:
        """How far behind the outline the wall is, [places, heights]; infinite where there is none."""
        spots, ways = (np.repeat(values, len(heights), 0) for values in self.spots(places))
        outward = np.column_stack([ways[:, 1], -ways[:, 0], np.zeros(len(ways))])
        starts = np.column_stack([spots, np.tile(heights, len(places))]) - _START * outward
        return self.rays.cast(starts, outward, _START + _REACH).reshape(len(places), -1) - _START

    def gaps(self) -> list[Opening]:
        rows = np.array([*_ROWS, self.height - 0.04])
        places = [np.linspace(a + 0.02, b - 0.02, max(round((b - a) / _STEP), 2)) for a, b in self.sides]
        depths = [self.depths(some, rows) for some in places]
        everywhere = np.concatenate(depths)
        walled = np.isfinite(everywhere).any(1).mean()
        reached = np.isfinite(everywhere).mean(0) > walled / 3  # walls may be cut away above some height
        found = []
        for side, along, depth in zip(self.sides, places, depths, strict=True):
            # Open is behind the wall both above or below it and beside it, so no panelling or pilaster counts.
            upright, level = depth.min(1, keepdims=True), depth.min(0, keepdims=True)
            face = np.maximum(*(np.where(np.isfinite(least), least, -1) for least in (upright, level)))
            face = np.where(np.isfinite(upright), face, _REACH)
            is_open = ((depth > face + _RECESS) & reached)[:, :-1]
            state = is_open.any(1).astype(int) + is_open[:, 0]  # shut, a window or a door; the two may adjoin
            for first, stop in pairwise(np.flatnonzero(np.diff(state, prepend=-1, append=-1))):
                if not state[first]:
                    continue
                row, middle = is_open[first:stop].sum(0).argmax(), (first + stop) // 2
                inside = along[first:stop][is_open[first:stop, row]]
                start = along[first] - _STEP / 2 if first and state[first - 1] > state[first] else side[0]
                end = along[stop] - _STEP / 2 if stop < len(state) and state[stop] > state[first] else side[1]
                gap = self._measure((start, end), inside, _ROWS[row], face[middle, row] + _RECESS)
                if not gap or (walled <= 0.6 and not 0 < first < stop < len(state)):
                    continue  # where few walls stand, their ends are no gaps
                if gap.top < self.height or _line(gap).length <= (_WIDEST_DOOR if walled > 0.6 else 1.3):
                    found.append(gap)
        return _joined(found)

    def _measure(self, side: tuple[float, float], inside: np.ndarray, row: float, limit: float) -> Opening | None:
        """The gap that is open at the places `inside` at the height `row`, to the millimetre."""
        reach = np.linspace(0, 1, 16)

        def edge(place: float, height: float, sideways: float, up: float) -> float:
            """The share of the way that is still open."""
            done, span = 0.0, 1.0
            for _ in range(2 if sideways else 3):
                shares = done + span * reach
                places = place + sideways * shares if sideways else np.array([place])
                shut = self.depths(places, height + up * shares if up else np.array([height])).ravel() <= limit
                if not shut.any():
                    return float(shares[-1])
                done, span = float(shares[max(int(shut.argmax()) - 1, 0)]), span / 15
            return done + span / 2

        left, right = max(side[0] + 1e-6 - inside[0], -2 * _STEP), min(side[1] - 1e-6 - inside[-1], 2 * _STEP)
        a, b = inside[0] + left * edge(inside[0], row, left, 0), inside[-1] + right * edge(inside[-1], row, right, 0)
        if b - a < _NARROWEST:
            return None
        place, rise = inside[len(inside) // 2], self.height - 0.01 - row
        sill = row - (row - 0.01) * edge(place, row, 0, 0.01 - row)
        top = row + rise * edge(place, row, 0, rise) + 0.01
        start, end = (tuple(spot) for spot in self.spots(np.array([a, b]))[0].round(4).tolist())
        top = self.height if top > self.height - 0.002 else round(top - 0.01, 3)
        if sill < 0.32 and top > 1.7:
            return Opening("door", start, end, 0.0, top) if b - a >= 0.5 else None
        sill = sill if sill > 0.011 else 0.0
        return Opening("window", start, end, round(sill, 3), top) if top - sill > 0.25 else None


def _joined(gaps: list[Opening]) -> list[Opening]:
    """Panes that only a mullion parts are one window."""
    whole: list[Opening] = []
    for gap in gaps:
        last = whole[-1] if whole else None
        in_line = last and LineString([last.start, gap.end]).distance(shapely.Point(gap.start)) < 0.05
        if last and in_line and last.kind == gap.kind == "window" and math.dist(last.end, gap.start) < 0.16:
            whole[-1] = replace(last, end=gap.end, sill=min(last.sill, gap.sill), top=max(last.top, gap.top))
        else:
            whole.append(gap)
    return whole
