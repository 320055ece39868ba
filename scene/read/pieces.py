"""Sorts the things in a room into furniture, obstacles and decor."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from bpy.types import Object
from shapely.geometry import Polygon

from ...core.categories import CATEGORIES, HANGING, KEEP_CLEAR, TABLES
from ...core.decor.kinds import KINDS
from ...core.names import category_of_name
from ...core.room import Piece
from .. import props
from ..roles import named_kind
from .recognise import OBSTACLE, box_round, category_by_size, facing, narrowed
from .things import Thing

RUG_HEIGHT = 0.06
OVERHEAD = 2.05  # what starts above this is in no one's way


@dataclass(eq=False)
class Found:
    thing: Thing
    piece: Piece
    generated: bool  # and untouched since
    decor: bool = False
    support: "Found | None" = None

    @property
    def stated(self) -> bool:
        return props.CATEGORY in self.thing.root or props.ROLE in self.thing.root


def read_pieces(things: list[Thing], room: Polygon, height: float, origin: np.ndarray, unit: float) -> list[Found]:
    """What is in the room, in the order of the objects' names."""
    found = [_measure(thing, origin, unit) for thing in sorted(things, key=lambda thing: thing.root.name)]
    found = _inside(found, room, height)
    for one in found:
        _name(one, room, height)
    found = _merge_loose_parts(found)
    _find_supports(found)
    found = [one for one in found if one.decor or one.stated or _is_in_the_way(one.piece)]

    standing = sorted((one for one in found if not one.decor), key=lambda one: -_area(one.piece))
    for one in standing:
        if one.piece.category == OBSTACLE and not (one.stated or one.thing.roles) and one.piece.location[2] == 0:
            category = category_by_size(one.thing, one.piece, [other.piece for other in standing])
            one.piece = replace(one.piece, category=category)
    for one in standing:
        if not one.generated and (one.piece.category in CATEGORIES or props.FRONT in one.thing.root):
            others = [other.piece for other in standing]
            one.piece = facing(one.thing, one.piece, room, others)
            if one.piece.category == "chair" and not one.stated and _is_at_dining_table(one.piece, others):
                one.piece = replace(one.piece, category="dining_chair")
        elif one.piece.category == OBSTACLE:
            one.piece = replace(one.piece, name=one.piece.name or one.thing.root.name)
    return found


def _measure(thing: Thing, origin: np.ndarray, unit: float) -> Found:
    root = thing.root
    generated = props.SIZE in root and props.is_untouched(root)
    piece = _as_placed(root, origin, unit) if generated else box_round(thing)
    name, look, asset = (str(root.get(key, "")) or None for key in (props.NAME, props.LOOK, props.ASSET))
    piece = replace(piece, pinned=bool(root.get(props.PINNED)), name=name, look=look, asset=asset)
    return Found(thing, piece, generated, bool(root.get(props.DECOR)))


def _as_placed(obj: Object, origin: np.ndarray, unit: float) -> Piece:
    matrix = obj.matrix_world
    x, y, z = (round(value * unit - start, 6) for value, start in zip(matrix.translation, origin.tolist(), strict=True))
    yaw = math.atan2(-matrix[0][1], matrix[1][1])  # of its Y axis, which mirroring a piece leaves as it is
    return Piece(OBSTACLE, (x, y, 0.0 if abs(z) < 1e-3 else z), tuple(obj[props.SIZE]), yaw, handle=obj.name)


def _inside(found: list[Found], room: Polygon, height: float) -> list[Found]:
    """Furniture belongs to the room that holds most of it; an obstacle counts wherever it reaches in."""
    boxes = shapely.polygons(np.reshape([one.piece.corners() for one in found], (-1, 4, 2)))
    share = np.where(shapely.contains(room, boxes), 1.0, 0.0)
    share[share == 0] = shapely.area(shapely.intersection(boxes[share == 0], room)) / shapely.area(boxes[share == 0])
    kept = []
    for one, part, box in zip(found, share, boxes, strict=True):
        if one.piece.location[2] >= height or (one.piece.top < 0.004 and not one.stated):
            continue
        if part < 0.5 and not (one.decor and room.distance(box.centroid) < 0.02):
            reach = box.intersection(room)
            if reach.buffer(-0.02).is_empty:
                continue
            if not one.piece.pinned:
                one.thing.category, one.thing.roles = None, one.thing.roles | {"fixture"}
                one.generated, one.piece = False, _clipped(one.piece, reach)
        kept.append(one)
    return kept


def _clipped(piece: Piece, shape: Polygon) -> Piece:
    """The part of a box that lies in a shape."""
    x0, y0, x1, y1 = shapely.affinity.rotate(shape, -piece.yaw, piece.location[:2], use_radians=True).bounds
    middle = piece.to_world((x0 + x1) / 2 - piece.location[0], (y0 + y1) / 2 - piece.location[1])
    return replace(piece, location=(*middle, piece.location[2]), size=(x1 - x0, y1 - y0, piece.size[2]))


def _name(one: Found, room: Polygon, height: float) -> None:
    """Gives a piece the category that its property, its name or its plain shape says."""
    piece, roles, category = one.piece, one.thing.roles, one.thing.category
    bottom = piece.location[2]
    hangs = bottom > 1 and piece.top > height - 0.3
    if KEEP_CLEAR in roles or category == KEEP_CLEAR:
        category, piece = KEEP_CLEAR, replace(piece, location=(*piece.location[:2], 0.0))
        piece = replace(piece, size=(*piece.size[:2], max(one.piece.top, OVERHEAD)))
    elif category:
        category = category if one.stated else narrowed(piece, category)
        one.decor |= category in KINDS and category not in CATEGORIES and not (bottom == 0 and piece.top > 0.3)
    elif hangs and ("lamp" in roles or (not roles and _may_be_lamp(piece, room))):
        category = "ceiling_lamp" if piece.size[2] < 0.35 else "pendant_lamp"
    elif "lamp" in roles and bottom == 0 and piece.top > 1:
        category = "floor_lamp"
    elif piece.top <= RUG_HEIGHT:
        category, one.decor = "rug", True
    elif _is_wall_kind(kind := named_kind(one.thing.root)) and min(piece.size[:2]) < 0.2:
        one.decor = kind == "curtain" or (bottom > 0 and room.boundary.dwithin(shapely.Point(piece.location[:2]), 0.2))
        category = kind if one.decor else None
    one.piece = replace(piece, category=category or OBSTACLE)


def _may_be_lamp(piece: Piece, room: Polygon) -> bool:
    return 0.15 < min(piece.size[:2]) <= max(piece.size[:2]) < 1.5 and room.contains(Polygon(piece.corners(0.3)))


def _is_wall_kind(kind: str | None) -> bool:
    return kind in KINDS and KINDS[kind].place == "wall"


def _area(piece: Piece) -> float:
    return piece.size[0] * piece.size[1]


def _pairs(hosts: list[Found], guests: list[Found]) -> list[tuple[Found, Found]]:
    """Each guest with every host whose footprint holds its centre; the largest hosts first."""
    if not hosts or not guests:
        return []
    tree = shapely.STRtree(shapely.points([one.piece.location[:2] for one in guests]))
    hosts = sorted(hosts, key=lambda one: -_area(one.piece))
    pairs = tree.query(shapely.polygons([one.piece.corners(0.01) for one in hosts]), "contains").T.tolist()
    return [(hosts[i], guests[j]) for i, j in pairs if hosts[i] is not guests[j]]


def _merge_loose_parts(found: list[Found]) -> list[Found]:
    """Legs, a base or a seat that are objects of their own, and lie within a piece, are part of it."""
    loose = [one for one in found if not (one.decor or one.stated or one.thing.roles)]
    standing = [one for one in loose if one.piece.location[2] == 0]
    merged: dict[Found, None] = {}
    grown: dict[Found, None] = {}
    for host, guest in _pairs([one for one in loose if _area(one.piece) > 0.1 and one.piece.location[2] < 1], standing):
        if host not in merged and guest not in merged and guest not in grown and _is_part(guest, host):
            host.thing.roots += guest.thing.roots
            host.thing.parts += guest.thing.parts
            merged[guest] = grown[host] = None
    for host in grown:
        del host.thing.box
        box = box_round(host.thing)
        host.piece = replace(host.piece, location=box.location, size=box.size, yaw=box.yaw)
    return [one for one in found if one not in merged]


def _is_part(guest: Found, host: Found) -> bool:
    part, whole = guest.piece, host.piece
    if guest.thing.category not in {None, host.thing.category}:
        return False
    if guest.thing.category and whole.location[2] == 0 and part.top > 0.8 * CATEGORIES[part.category].low[2]:
        return False  # "Sofa_base" is a part, and a second sofa is not
    return part.top > whole.location[2] - 0.03 and Polygon(whole.corners(0.03)).contains(Polygon(part.corners()))


def _find_supports(found: list[Found]) -> None:
    """What stands on or in a piece, or on a pile there, is decor. So is what the add-on parented to a piece."""
    pieces = {one.thing.root: one for one in found if not one.decor and _is_in_the_way(one.piece)}
    for one in found:
        one.support = pieces.get(one.thing.root.parent) if one.decor and one.generated else None
    hosts = [one for one in found if one.piece.category != KEEP_CLEAR]
    guests = [one for one in found if one.piece.location[2] > 0.1 and not one.generated]
    guests = [
        g for g in guests if g.piece.category not in HANGING and not (g.decor and _is_wall_kind(g.piece.category))
    ]
    for host, guest in sorted(_pairs(hosts, guests), key=lambda pair: pair[0].piece.location[2]):
        rests = host.piece.location[2] < guest.piece.location[2] <= host.piece.top + 0.06
        if host.piece.category == OBSTACLE and host.piece.top < 0.45 and guest.piece.category in CATEGORIES:
            continue  # a bed on a dais is still the room's bed
        if rests and not guest.support and (host.support or _area(guest.piece) < 1.6 * _area(host.piece)):
            guest.support = host.support or pieces.get(host.thing.root)
    for one in found:
        if one.support and one.support.support:
            one.support = one.support.support
        if one.support and not one.decor:
            name = one.thing.root.name
            kind = one.piece.category if one.stated else named_kind(one.thing.root) or category_of_name(name)
            one.decor, one.piece = True, replace(one.piece, category=kind or "object")


def _is_in_the_way(piece: Piece) -> bool:
    return piece.category != OBSTACLE or (piece.location[2] < OVERHEAD and max(piece.size) > 0.15)


def _is_at_dining_table(chair: Piece, others: list[Piece]) -> bool:
    ahead = shapely.Point(chair.to_world(0, -chair.size[1] / 2 - 0.3))
    tables = [other for other in others if other.category in TABLES and Polygon(other.corners()).contains(ahead)]
    return any(table.category == "dining_table" for table in tables)
