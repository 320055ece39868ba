"""From floors in a scene to rooms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely
from bpy.types import Context, Object
from mathutils import Matrix
from shapely.affinity import translate
from shapely.geometry import Polygon

from ...core.errors import RoomError
from ...core.room import Piece, Ring, Room
from .. import props
from ..move import is_movable
from ..roles import named_category, room_type_of
from .building import HIGHEST, Building, is_building
from .floor import Level, read_floor
from .openings import read_openings, solid_triangles
from .parts import Part, Survey, array, triangles_of
from .pieces import Found, read_pieces
from .recognise import boxes_in
from .result import FACES, SceneRoom
from .shapes import polygons, upright_sides
from .strays import find_strays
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


def _read(survey: Survey, floor: Object) -> list[SceneRoom]:
    if floor.type not in {"MESH", "CURVE", "SURFACE", "FONT"} and not floor.is_instancer:
        raise RoomError(f'"{floor.name}" is no mesh. Select the floor to furnish.')
    parts = survey.parts_of(floor)
    if props.CATEGORY in floor or (named_category(floor) and parts and np.ptp(box_of(parts), axis=0)[:2].min() < 3):
        raise RoomError(f'"{floor.name}" is a piece of furniture. Select the floor that it stands on.')
    selected = _selected_faces(floor, parts)
    levels = read_floor(floor.name, parts, selected)
    faces = () if selected is None else (len(selected), *np.flatnonzero(selected).tolist())
    strays = frozenset() if faces else find_strays(survey, floor, owner_of(floor), levels)
    blank = SceneRoom(
        Room(room_type=room_type_of(floor)), floor.name, owner_of(floor), Matrix(), survey.unit, faces=faces
    )
    rooms = [room for level in levels for room in _read_level(survey, floor, level, blank, strays)]
    if not rooms:
        raise RoomError(f'Walls cover all of "{floor.name}". Select a floor that lies open.')
    rooms[0] = replace(rooms[0], strays=strays)
    names = [floor.name] if len(rooms) == 1 else [f"{floor.name} {i + 1}" for i in range(len(rooms))]
    return [replace(one, room=replace(one.room, id=name)) for one, name in zip(rooms, names, strict=True)]


def _read_level(
    survey: Survey, floor: Object, level: Level, blank: SceneRoom, strays: frozenset[str]
) -> Iterator[SceneRoom]:
    centre = np.array(level.shape.centroid.coords[0])
    origin = np.append(centre.round() * (np.abs(centre).max() > _NEAR), level.height)
    shape = translate(level.shape, *-origin[:2])
    x0, y0, x1, y1 = shape.bounds
    near = survey.parts_within((x0 - _MARGIN, y0 - _MARGIN, -0.01), (x1 + _MARGIN, y1 + _MARGIN, HIGHEST), origin)
    near = [part for part in near if part.box[1, 2] > 0.002 or props.ROLE in part.obj or props.CATEGORY in part.obj]
    things = [thing for thing in gather(near, floor) if thing.root.name not in strays]
    built = {thing: None for thing in things if is_building(thing, shape)}
    building = Building(triangles_of([part for thing in built for part in thing.parts]))

    for outline, blocks in building.rooms(shape, whole=bool(blank.faces)):
        height = building.height(outline)
        here = [thing for thing in things if thing not in built and thing.box[0, 2] < height]
        loose = [thing for thing in here if not thing.roles & {*OPENINGS, "ignore"}]
        found = read_pieces(loose, outline, height, origin, survey.unit)
        walls = [solid_triangles(thing) for thing in (*built, *_beside(loose, found, outline))]
        walls += [upright_sides(*block) for block in blocks]  # a shell has no wall behind what is built in
        room = replace(
            blank.room,
            floor=_ring(outline.exterior),
            holes=tuple(_ring(hole) for hole in outline.interiors if Polygon(hole).area > 0.004),
            height=height,
            openings=read_openings(outline, height, np.concatenate([*walls, np.empty((0, 3, 3))]), here),
        )
        solids = [(polygons(block & outline)[0], 0.0, top) for block, top in blocks]
        solids += [(eave, low, height) for eave, low in building.eaves(outline) if low < height - 0.3]
        built_in = [box for solid in solids for box in boxes_in(*solid, floor.name)]
        yield _with_pieces(replace(blank, room=room, frame=Matrix.Translation(origin / survey.unit)), found, built_in)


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
