"""Checks a room's outline and pieces before any work is done, and mends harmless flaws in the outline."""

import math
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry import Polygon

from .categories import CATEGORIES, HANGING, SEATS, TABLES
from .errors import RoomError
from .geometry import floor_polygon, footprint
from .room import Piece, Room

AREA, HEIGHT = (2.0, 2500.0), (1.8, 30.0)  # square metres and metres
LONGEST, NARROWEST = 200.0, 0.8
MAX_CORNERS, MAX_OBJECTS = 20_000, 2_000
SLIVER = 0.005


def label(piece: Piece) -> str:
    """What to call a piece in a message."""
    return piece.handle if isinstance(piece.handle, str) else (piece.name or piece.category).replace("_", " ")


def mend(room: Room) -> Room:
    """The room with a simple outline, free of spikes and slivers."""
    if sum(map(len, (room.floor, *room.holes))) > MAX_CORNERS:
        raise RoomError(f"The outline has over {MAX_CORNERS:,} corners: simplify it")
    if not all(np.isfinite(ring).all() for ring in (room.floor, *room.holes)):
        raise RoomError("The outline has a coordinate that is not a number")
    if len(set(room.floor)) < 3:
        raise RoomError("The floor has no area: its outline needs three different corners")
    width, depth = np.ptp(room.floor, axis=0)
    span = f"{width:.3g} x {depth:.3g} m"
    if max(width, depth) > LONGEST:
        raise RoomError(f"The floor is {span}, and the limit is {LONGEST:g} m a side: check the unit scale")
    floor = Polygon(room.floor)
    if not floor.is_valid:
        floor = _one_part(
            shapely.make_valid(floor), "The outline crosses itself: put its corners in order round the room"
        )
    if holes := [shapely.make_valid(Polygon(hole)) for hole in room.holes if len(set(hole)) > 2]:
        floor = _one_part(
            floor.difference(shapely.union_all(holes)), "The holes cut the floor in two: furnish each part apart"
        )
    if floor.area < AREA[0]:
        raise RoomError(f"The floor is {span}, and a room needs {AREA[0]:g} m²: check the unit scale")
    if floor.area > AREA[1]:
        raise RoomError(f"The floor is {floor.area:,.0f} m², and the limit is {AREA[1]:,.0f} m²: check the unit scale")
    if shapely.maximum_inscribed_circle(floor, 0.02).length < NARROWEST / 2 - 0.02:
        raise RoomError(f"The floor is nowhere {NARROWEST:g} m wide: is it the top of a wall, or the unit scale off?")
    opened = floor.buffer(-SLIVER, join_style="mitre").buffer(SLIVER, join_style="mitre")
    if floor.length - opened.length > 0.02:
        floor = max(shapely.get_parts(opened), key=lambda part: part.area)
    return replace(
        room, floor=tuple(floor.exterior.coords[:-1]), holes=tuple(tuple(ring.coords[:-1]) for ring in floor.interiors)
    )


def _one_part(shape: shapely.Geometry, complaint: str) -> Polygon:
    parts = sorted(shapely.get_parts(shapely.get_parts(shape)), key=lambda part: -part.area)
    if not parts or parts[0].area < 1e-9:
        raise RoomError("The floor has no area: its corners lie on a line, or holes cover it")
    if sum(part.area for part in parts[1:]) > 0.02 * parts[0].area:
        raise RoomError(complaint)
    return parts[0]


def check_contents(room: Room) -> None:
    if not HEIGHT[0] <= room.height <= HEIGHT[1]:
        raise RoomError(
            f"The ceiling is at {room.height:.3g} m, outside {HEIGHT[0]:g} to {HEIGHT[1]:g} m: check the unit scale"
        )
    if len(room.objects) > MAX_OBJECTS:
        raise RoomError(f"The room has {len(room.objects):,} objects, and the limit is {MAX_OBJECTS:,}")
    for piece in room.objects:
        if not all(map(math.isfinite, (*piece.location, *piece.size, piece.yaw))):
            raise RoomError(f"The {label(piece)} has a location, size or angle that is not a number")
        if piece.category in CATEGORIES and not 0 < min(piece.size) <= max(piece.size) < HEIGHT[1]:
            raise RoomError(
                f"The {label(piece)} measures {' x '.join(f'{s:.3g}' for s in piece.size)} m: check the unit scale"
            )


def check_held(room: Room, held: list[Piece]) -> list[str]:
    """Notes on furniture that stays where it is though it overlaps. A pin that is plainly misplaced is refused."""
    held = [piece for piece in held if piece.category in CATEGORIES]
    if not held:
        return []
    notes, shapes = [], np.array([footprint(piece, -0.02) for piece in held])
    if room.floor:
        inside = shapely.area(shapely.intersection(shapes, floor_polygon(room))) / shapely.area(shapes)
        for piece, share in zip(held, inside, strict=True):
            if share < 0.3 and piece.pinned:
                raise RoomError(f"The pinned {label(piece)} lies outside the floor: move it in, or unpin it")
            if share < 0.95:
                notes.append(f"The {label(piece)} reaches outside the floor, and was left there")
    for i, j in shapely.STRtree(shapes).query(shapes, "intersects").T:
        a, b = held[i], held[j]
        kinds = {a.category, b.category}
        nests = (kinds & SEATS and kinds & TABLES) or "corner_sofa" in kinds or kinds & HANGING
        if i < j and not nests and min(a.top, b.top) - max(a.location[2], b.location[2]) > 0.1:
            if (
                a.pinned
                and b.pinned
                and shapes[i].intersection(shapes[j]).area > 0.4 * max(shapes[i].area, shapes[j].area)
            ):
                raise RoomError(f"The pinned {label(a)} and {label(b)} overlap: move or unpin one of them")
            notes.append(f"The {label(a)} and the {label(b)} overlap, and were left so")
    return notes[:5]
