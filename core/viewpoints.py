"""Where to stand to photograph a room: casts a coarse panorama from many spots and keeps the best views."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from .categories import CATEGORIES, HANGING, KEEP_CLEAR, tagged
from .geometry import floor_polygon, footprint
from .room import Piece, Room, Vector

EYE = 1.35
DROP = 0.17  # the picture's centre lies this slope below the horizon; the camera is level, so walls stay upright
HEADINGS = np.linspace(0, math.tau, 120, endpoint=False)
SLOPES = np.linspace(-1.5, 0.7, 23) + 1e-3  # of the rays, none of them level
MAX_SPOTS, MAX_PIECES = 90, 200
MAIN = tagged("main")


@dataclass(frozen=True)
class Viewpoint:
    location: Vector
    heading: float  # counter-clockwise from +X
    spread: float  # the tangent of half the angle of view, along the picture's longer side


def choose_viewpoints(room: Room, count: int, aspect: float) -> list[Viewpoint]:
    """Each view favours the pieces that the earlier ones missed, and keeps away from them."""
    floor = floor_polygon(room)
    spread = float(np.interp(floor.area, (10, 30), (1.05, 0.85)))
    # Of the decor, only what is large and upright hides anything: a curtain, a TV.
    solid = [p for p in room.objects if p.category != KEEP_CLEAR] + [p for p in room.decor if p.size[2] > 0.7]
    pieces = sorted(solid, key=_interest, reverse=True)[:MAX_PIECES]
    eye, spots = min(EYE, 0.6 * room.height), _spots(floor, solid)
    corners = [np.array(ring.coords) for ring in shapely.get_rings(floor.simplify(0.03))]
    walls = np.concatenate([np.stack([ring[:-1], ring[1:]], 1) for ring in corners])
    half = spread * min(aspect, 1), spread / max(aspect, 1)
    views = [_views(spot, eye, pieces, walls, half) for spot in spots]
    shown, base = (np.stack(part) for part in zip(*views, strict=True))  # [spot, heading, piece], [spot, heading]
    interest = np.array([_interest(piece) for piece in pieces])
    interest /= max(interest.sum(), 1e-9)
    chosen = []
    for _ in range(count):
        spot, turn = np.unravel_index(np.argmax(shown @ interest + base), base.shape)
        chosen.append(Viewpoint((float(spots[spot, 0]), float(spots[spot, 1]), eye), float(HEADINGS[turn]), spread))
        interest = interest * (1 - 0.5 * shown[spot, turn])
        near = np.exp(-np.linalg.norm(spots - spots[spot], axis=1) / math.sqrt(floor.area) * 2)
        base = base - 0.5 * near[:, None] * np.maximum(np.cos(HEADINGS - HEADINGS[turn]), 0) ** 2
    return chosen


def _interest(piece: Piece) -> float:
    if piece.category not in CATEGORIES:
        return 0.02
    return 3.0 if piece.category in MAIN else 0.3 if piece.category in HANGING else min(sum(piece.size[:2]) / 2, 0.9)


def _spots(floor: shapely.Polygon, pieces: list[Piece]) -> np.ndarray:
    """Corners, places along the walls and a grid, clear of what is tall."""
    tall = shapely.union_all([footprint(p, 0.15) for p in pieces if p.top > EYE - 0.35 and p.location[2] < EYE + 0.3])
    inner = floor.buffer(-0.18, join_style="mitre").simplify(0.05)
    step = max(inner.length / 45, 0.35)
    left, bottom, right, top = floor.bounds
    grid = np.stack(np.meshgrid(np.linspace(left, right, 8), np.linspace(bottom, top, 8)), -1).reshape(-1, 2)
    spots = np.concatenate([shapely.get_coordinates(inner.segmentize(step)), grid[shapely.contains_xy(inner, grid)]])
    spots = spots[~shapely.contains_xy(tall, spots)]
    return spots[:: len(spots) // MAX_SPOTS + 1] if len(spots) else shapely.get_coordinates(floor.point_on_surface())


def _views(
    spot: np.ndarray, eye: float, pieces: list[Piece], walls: np.ndarray, half: tuple[float, float]
) -> tuple[np.ndarray, np.ndarray]:
    """For each heading: how well each piece shows (0 to 1), and the worth of the view apart from that."""
    reach = _reach(spot, pieces, eye)  # [heading, slope, piece]
    to_wall = np.broadcast_to(_wall_distance(spot, walls)[:, None, None], (len(HEADINGS), len(SLOPES), 1))
    distances = np.concatenate([reach, to_wall], -1)
    first, depth = distances.argmin(-1), distances.min(-1)

    offsets = np.arange(-len(HEADINGS) // 4 + 1, len(HEADINGS) // 4)
    angles = offsets * HEADINGS[1]
    across, rise = np.tan(angles)[:, None], SLOPES / np.cos(angles)[:, None]
    column, row = np.nonzero((np.abs(across) < half[0]) & (np.abs(rise + DROP) < half[1]))
    rays = (np.arange(len(HEADINGS))[:, None] + offsets[column]) % len(HEADINGS), row  # [heading, ray in the picture]
    area = np.cos(angles[column]) ** -3  # a ray's share of the picture
    area /= area.sum()

    hits = first[rays][..., None] == np.arange(len(pieces))
    whole = hits.sum(1) / np.maximum(np.isfinite(reach).sum((0, 1)), 1)
    share = np.einsum("hrp,r->hp", hits, area)
    toward = np.array(
        [np.dot(p.front, spot - p.location[:2]) / (math.dist(spot, p.location[:2]) + 1e-6) for p in pieces]
    )
    facing = np.interp(toward, (-0.6, 0, 0.6), (0.3, 0.55, 1))
    big_enough = np.minimum(share / [0.1 if p.category in MAIN else 0.02 for p in pieces], 1) ** 0.4
    crowded = np.clip(1.5 - depth[rays], 0, 1) @ area
    deep = np.minimum(to_wall[..., 0][rays], 6) @ area
    lopsided = np.abs(hits.any(-1) @ (area * across[column, 0]))
    return whole * big_enough * facing, 0.03 * deep - 0.9 * crowded - 0.6 * lopsided


def _wall_distance(spot: np.ndarray, walls: np.ndarray) -> np.ndarray:
    dx, dy = np.cos(HEADINGS)[:, None], np.sin(HEADINGS)[:, None]
    (ax, ay), (ex, ey) = (walls[:, 0] - spot).T, (walls[:, 1] - walls[:, 0]).T
    with np.errstate(divide="ignore", invalid="ignore"):
        distance, along = np.stack([np.broadcast_to(ax * ey - ay * ex, (len(dx), len(ax))), ax * dy - ay * dx]) / (
            dx * ey - dy * ex
        )
    return np.where((distance > 0) & (along >= -1e-6) & (along <= 1 + 1e-6), distance, 1e3).min(1)


def _reach(spot: np.ndarray, pieces: list[Piece], eye: float) -> np.ndarray:
    """The level distance at which each ray enters each box; infinite where it misses."""
    boxes = np.array([(*p.location, *p.size, p.yaw) for p in pieces]).reshape(-1, 7)
    x, y, z, width, depth, height, yaw = boxes.T
    cos, sin, turned = np.cos(yaw), np.sin(yaw), HEADINGS[:, None, None] - yaw + 1e-6
    dx, dy = spot[0] - x, spot[1] - y
    slabs = (
        (cos * dx + sin * dy, np.cos(turned), width),
        (cos * dy - sin * dx, np.sin(turned), depth),
        (eye - z - height / 2, SLOPES[:, None], height),
    )
    enter, leave = np.zeros(1), np.full(1, np.inf)
    for origin, direction, size in slabs:
        middle, half = -origin / direction, np.abs(size / 2 / direction)
        enter, leave = np.maximum(enter, middle - half), np.minimum(leave, middle + half)
    return np.where(enter < leave, enter, np.inf)
