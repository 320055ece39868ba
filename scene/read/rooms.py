"""From floors in a scene to rooms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely
from bpy.types import Context, Object
from mathutils import Matrix
from shapely.affinity import rotate, translate
from shapely.geometry import Polygon
from shapely.geometry.base import BaseGeometry

from ...core.errors import RoomError
from ...core.room import Piece, Ring, Room
from .. import props
from ..move import is_movable
from ..roles import named_category, room_type_of
from .building import HIGHEST, Building, is_building, upright_sides
from .floor import grown, polygons, read_floor
from .openings import read_openings, solid_triangles
from .parts import Part, Survey, array, triangles_of
from .pieces import Found, read_pieces
from .recognise import OBSTACLE
from .result import FACES, SceneRoom
from .things import OPENINGS, Thing, box_of, gather

_NEAR = 100.0  # a room within this distance of the world's origin keeps the world's coordinates
_MARGIN = 0.6  # how far outside a floor its walls, doors and windows are looked for


def read_rooms(context: Context, floors: Sequence[Object]) -> list[SceneRoom]:
    """The rooms on these floors: one each, or several where walls part a floor. Changes nothing."""
    if not floors:
        raise RoomError("Nothing is selected. Select the floor to furnish.")
    survey = Survey(context.evaluated_depsgraph_get())
    return [room for floor in floors for room in _read(survey, floor)]


def owner_of(floor: Object) -> str:
    """What pieces made for this floor store as their owner.

    A stored id would be copied with the floor. Pieces belong to the room that they stand in, so renaming loses nothing.
    """
    return floor.name


def _read(survey: Survey, floor: Object) -> Iterator[SceneRoom]:
    if floor.type not in {"MESH", "CURVE", "SURFACE", "FONT"} and not floor.is_instancer:
        raise RoomError(f'"{floor.name}" is no mesh. Select the floor to furnish.')
    parts = survey.parts_of(floor)
    selected = _selected_faces(floor, parts)
    if props.CATEGORY in floor or (named_category(floor) and parts and np.ptp(box_of(parts), axis=0)[:2].min() < 3):
        raise RoomError(f'"{floor.name}" is a piece of furniture. Select the floor that it stands on.')
    shape, level = read_floor(floor.name, parts, selected)
    centre = np.array(shape.centroid.coords[0])
    origin = np.append(centre.round() * (np.abs(centre).max() > _NEAR), level)
    shape = translate(shape, *-origin[:2])
    x0, y0, x1, y1 = shape.bounds
    near = survey.parts_within((x0 - _MARGIN, y0 - _MARGIN, -0.01), (x1 + _MARGIN, y1 + _MARGIN, HIGHEST), origin)
    strays = _strays(survey, floor, shape, origin) if selected is None else frozenset()
    near = [part for part in near if part.box[1, 2] > 0.002 or props.ROLE in part.obj or props.CATEGORY in part.obj]
    things = [thing for thing in gather(near, floor) if thing.root.name not in strays]
    built = {thing: None for thing in things if is_building(thing, shape)}
    building = Building(triangles_of([part for thing in built for part in thing.parts]))
    rooms = building.rooms(shape, whole=selected is not None)
    if not rooms:
        raise RoomError(f'Walls cover all of "{floor.name}". Select a floor that lies open.')

    others = [thing for thing in things if thing not in built]
    faces = () if selected is None else (len(selected), *np.flatnonzero(selected).tolist())
    blank = SceneRoom(
        Room(room_type=room_type_of(floor)),
        floor.name,
        owner_of(floor),
        Matrix.Translation(origin / survey.unit),
        survey.unit,
    )
    for number, (outline, blocks) in enumerate(rooms, 1):
        height = building.height(outline)
        here = [thing for thing in others if thing.box[0, 2] < height]
        loose = [thing for thing in here if not thing.roles & {*OPENINGS, "ignore"}]
        found = read_pieces(loose, outline, height, origin, survey.unit)
        walls = [*built, *_beside(loose, found, outline)]
        hidden = [upright_sides(*block) for block in blocks]  # a shell has no wall behind what is built in
        triangles = np.concatenate([*map(solid_triangles, walls), *hidden, np.empty((0, 3, 3))])
        room = replace(
            blank.room,
            id=floor.name if len(rooms) == 1 else f"{floor.name} {number}",
            floor=_ring(outline.exterior),
            holes=tuple(_ring(hole) for hole in outline.interiors if Polygon(hole).area > 0.004),
            height=height,
            openings=read_openings(outline, height, triangles, here),
        )
        built_in = [box for block, top in blocks for box in _boxes_in(polygons(block & outline)[0], top, floor.name)]
        yield _with_pieces(
            replace(blank, room=room, faces=faces, strays=strays if number == 1 else frozenset()), found, built_in
        )


def _selected_faces(floor: Object, parts: list[Part]) -> np.ndarray | None:
    """Those selected in Edit Mode, now or at the last press there. None: all."""
    if floor.type != "MESH" or not parts or not (mesh := parts[0].mesh):
        return None
    if floor.data.is_editmode:
        selected = array(mesh.polygons, "select", bool)
    else:
        count, *indices = floor.get(FACES, [0])
        selected = np.isin(np.arange(count if count == len(mesh.polygons) else 0), indices)
    return selected if selected.any() and not selected.all() else None


def _ring(ring: shapely.LinearRing) -> Ring:
    return tuple((round(x, 4), round(y, 4)) for x, y in (ring if ring.is_ccw else ring.reverse()).coords[:-1])


def _beside(things: list[Thing], found: list[Found], outline: Polygon) -> list[Thing]:
    """Nameless things that touch the room from outside, such as the piece of wall under a window."""
    inside = {root for one in found for root in one.thing.roots}
    outside = [thing for thing in things if thing.root not in inside and not (thing.category or thing.roles)]
    outside = [thing for thing in outside if np.ptp(thing.box, axis=0).max() > 0.3]
    boxes = shapely.box(*np.reshape([thing.box[:, :2] for thing in outside], (-1, 4)).T)
    return [thing for thing, near in zip(outside, shapely.dwithin(boxes, outline, 0.1), strict=True) if near]


def _boxes_in(block: Polygon, top: float, handle: str) -> Iterator[Piece]:
    """A built-in block as obstacles: one box, or a few side by side where a corner of it is cut off."""
    a, b = np.array(shapely.oriented_envelope(block).exterior.coords[:2])
    yaw = float(np.arctan2(*(b - a)[::-1]))
    frame, shape = Piece(OBSTACLE, (0, 0, 0), (1, 1, 1), yaw), rotate(block, -yaw, (0, 0), use_radians=True)
    _, bottom, _, end = shape.bounds
    for left, right in pairwise(np.unique(shapely.get_coordinates(shape.simplify(0.02))[:, 0].round(3)).tolist()):
        cuts = [
            shape.intersection(shapely.LineString([(x, bottom), (x, end)])).bounds
            for x in (left + 0.002, right - 0.002)
        ]
        low, high = max(cut[1] for cut in cuts), min(cut[3] for cut in cuts)
        if right - left > 0.03 and high - low > 0.03:
            location = (*frame.to_world((left + right) / 2, (low + high) / 2), 0.0)
            yield Piece(OBSTACLE, location, (right - left, high - low, top), yaw, name="built-in", handle=handle)


def _with_pieces(scene_room: SceneRoom, found: list[Found], built_in: list[Piece]) -> SceneRoom:
    index = {one: i for i, one in enumerate(one for one in found if not one.decor)}
    decor = [
        replace(
            one.piece, pinned=one.piece.pinned or not one.generated, support=index[one.support] if one.support else None
        )
        for one in found
        if one.decor
    ]
    room = replace(scene_room.room, objects=(*(one.piece for one in index), *built_in), decor=tuple(decor))
    return replace(
        scene_room,
        room=room,
        generated=frozenset(one.thing.root.name for one in found if one.generated),
        fixed=frozenset(one.thing.root.name for one in found if not all(map(is_movable, one.thing.roots))),
        loose={
            one.thing.root.name: tuple(root.name for root in one.thing.roots[1:])
            for one in found
            if one.thing.roots[1:]
        },
        styles={one.thing.root.name: one.thing.root[props.STYLE] for one in found if props.STYLE in one.thing.root},
        pins=frozenset(one.thing.root.name for one in found if one.piece.pinned),
    )


def _strays(survey: Survey, floor: Object, shape: BaseGeometry, origin: np.ndarray) -> frozenset[str]:
    """Untouched pieces made for the floor that were left in the void when it was moved or made smaller."""
    reach, strays = grown(shape, 0.05), set()
    for obj in survey.objects:
        if obj.get(props.OWNER) != owner_of(floor):
            continue
        x, y, z = np.multiply(obj.matrix_world.translation, survey.unit) - origin
        on_floor = z > -0.05 and shapely.contains_xy(reach, x, y)
        if (
            not on_floor
            and not obj.get(props.PINNED)
            and props.is_untouched(obj)
            and not _has_ground(survey, obj, floor)
        ):
            strays.add(obj)
    # A piece stays where something of the user's hangs on it, and its decor with it.
    children = [obj for obj in survey.objects if obj.parent in strays and obj not in strays] if strays else []
    held = {obj.parent for obj in children if not (obj.type == "LIGHT" and props.OWNER in obj)}
    return frozenset(obj.name for obj in strays - held if obj.parent is None or obj.parent in strays - held)


def _has_ground(survey: Survey, obj: Object, floor: Object) -> bool:
    spot = np.multiply(obj.matrix_world.translation, survey.unit)
    below = survey.parts_within((0, 0, -HIGHEST), (0, 0, 0.01), spot)
    return any(part.obj != floor and props.OWNER not in part.obj for part in below)
