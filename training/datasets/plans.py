"""What the converters of Y-up data sets share: floors from triangles, and rooms round the origin."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import shapely

from ...core.categories import CATEGORIES, HANGING, Category
from ...core.errors import RoomError
from ...core.room import Piece, Point, Ring, Room

# 3D-FRONT's room types, in lower case.
ROOM_TYPES = {
    **dict.fromkeys(("bedroom", "masterbedroom", "secondbedroom", "elderlyroom", "nannyroom"), "bedroom"),
    "kidsroom": "kids_room",
    "livingroom": "living_room",
    "diningroom": "dining_room",
    "livingdiningroom": "living_dining",
    "library": "study",
}
SEAM = 0.01  # gaps and kinks under this, in metres, are artefacts of the mesh
ON_FLOOR = 0.05  # a piece whose bottom is this near the floor stands on it


def floor_of(triangles: np.ndarray) -> shapely.Polygon:
    """The largest connected area that triangles [n, 3, 2 or 3] cover."""
    if not np.isfinite(triangles).all():
        raise RoomError("the floor has coordinates that are not numbers")
    faces = shapely.polygons(triangles[..., :2].round(4))
    area = shapely.union_all(faces[shapely.area(faces) > 1e-8])
    area = area.buffer(SEAM / 2, join_style="mitre").buffer(-SEAM / 2, join_style="mitre")
    if area.area < 1:
        raise RoomError("the floor has no area")
    return max(shapely.get_parts(area), key=lambda part: part.area).normalize().simplify(SEAM / 2)


def standing_in(floor: shapely.Polygon, pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """The furniture that hangs over the floor or stands on it. Miniatures and tabletop plants are left out."""
    kept = []
    for piece in pieces:
        least = np.multiply(CATEGORIES.get(piece.category, Category()).low, 0.9 if piece.category == "plant" else 0.55)
        finite = np.isfinite((*piece.location, *piece.size, piece.yaw)).all()
        if not (finite and shapely.contains_xy(floor, *piece.location[:2])):
            continue
        if piece.category in HANGING:
            kept += [piece] if min(piece.size) > 0.01 else []
        elif abs(piece.location[2]) < ON_FLOOR and (piece.size >= least).all():
            kept.append(replace(piece, category=_by_width(piece), location=(*piece.location[:2], 0.0)))
    return tuple(kept)


def _by_width(piece: Piece) -> str:
    """Designers stretch beds, so their labels do not say for how many they are."""
    if piece.category == "single_bed" and piece.size[0] > CATEGORIES["single_bed"].high[0]:
        return "double_bed"
    return piece.category


def centred(floor: shapely.Polygon, room: Room) -> Room:
    """`room` on this floor, with the middle of the floor's bounds as its origin, in whole millimetres."""
    left, bottom, right, top = floor.bounds

    def point(p: tuple[float, ...]) -> Point:
        return round(float(p[0]) - (left + right) / 2, 3), round(float(p[1]) - (bottom + top) / 2, 3)

    def ring(line: shapely.LinearRing) -> Ring:
        return tuple(map(point, line.coords[:-1]))

    def moved(piece: Piece) -> Piece:
        z, width, depth, height = (round(float(value), 3) for value in (piece.location[2], *piece.size))
        yaw = round(math.remainder(piece.yaw, math.tau), 4)
        return replace(piece, location=(*point(piece.location), z), size=(width, depth, height), yaw=yaw)

    return replace(
        room,
        floor=ring(floor.exterior),
        holes=tuple(map(ring, floor.interiors)),
        openings=room.openings and tuple(replace(o, start=point(o.start), end=point(o.end)) for o in room.openings),
        objects=tuple(map(moved, room.objects)),
    )
