"""The shell of a room: floor, walls, ceiling, skirting, doors and windows."""

import math
from dataclasses import dataclass
from itertools import pairwise

import bpy
import numpy as np
import shapely
from mathutils import Matrix
from shapely.geometry import LineString, Polygon
from shapely.geometry.polygon import orient

from ..core.geometry import floor_polygon
from ..core.room import Opening, Room
from . import finishes, props
from .solids import Solids

WALL = 0.12
COLUMN_AREA = 2.0  # a larger hole is a stairwell, and gets a parapet
PARAPET = 1.0


@dataclass(frozen=True)
class Gap:
    """An opening as cut in its wall. `frame` has its origin at the foot of the middle, and +Y leads into the room."""

    kind: str
    frame: Matrix
    width: float
    sill: float
    top: float
    cut: Polygon

    @property
    def glazed(self) -> bool:
        """A very wide door slides, and is of glass."""
        return self.kind == "window" or self.width >= 1.9

    @property
    def area(self) -> float:
        return self.width * (self.top - self.sill)


def build_shell(room: Room, collection: bpy.types.Collection) -> bpy.types.Object:
    """Builds all of the shell, in the room's coordinates, and returns the floor."""
    floor = build_floor(room, collection)
    build_walls(room, collection, Matrix.Identity(4))
    build_ceiling(room, collection, Matrix.Identity(4))
    return floor


def build_floor(room: Room, collection: bpy.types.Collection) -> bpy.types.Object:
    floor, mesh = floor_polygon(room), Solids(room)
    mesh.sheet(floor, 0, finishes.boards(room))
    obj = mesh.finish("Floor", collection, Matrix.Identity(4))
    _lay_boards(obj.data, floor)
    if room.room_type:
        obj[props.ROOM_TYPE] = room.room_type
    return obj


def build_ceiling(room: Room, collection: bpy.types.Collection, frame: Matrix) -> None:
    """It renders, but does not hide the room from above in a viewport or a glTF viewer."""
    mesh = Solids(room)
    mesh.sheet(Polygon(room.floor).buffer(WALL / 2, join_style="mitre"), room.height, finishes.ceiling(), up=False)
    ceiling = mesh.finish("Ceiling", collection, frame)
    ceiling.display_type, ceiling.hide_select = "WIRE", True


def build_walls(room: Room, collection: bpy.types.Collection, frame: Matrix) -> None:
    """Walls outside the outline, with doors and windows in them. `frame` leads from the room to the scene."""
    floor, outline, paint = floor_polygon(room), Polygon(room.floor), finishes.wall(room)
    walls, skirting, openings = Solids(room), Solids(room), gaps(room)
    solid = outline.buffer(WALL, join_style="mitre", mitre_limit=3).difference(outline)
    for gap in openings:
        part, solid = solid.intersection(gap.cut), solid.difference(gap.cut)
        walls.prism(part, -0.05, gap.sill, paint if gap.sill else finishes.trim())
        walls.prism(part, gap.top, room.height + 0.01, paint)
        fitting = Solids()
        (_window if gap.glazed else _door)(fitting, gap)
        fitting.finish(gap.kind.title(), collection, frame @ gap.frame)[props.ROLE] = gap.kind
    walls.prism(solid, -0.05, room.height + 0.01, paint)
    for hole in map(Polygon, room.holes):
        if hole.area <= COLUMN_AREA:
            walls.prism(hole, 0, room.height, paint)
        else:
            walls.prism(hole.difference(hole.buffer(-0.08, join_style="mitre")), -room.height, PARAPET, paint)
            walls.sheet(hole, -room.height, paint)
    walls.finish("Walls", collection, frame)
    low = shapely.union_all([gap.cut for gap in openings if gap.sill < 0.1])
    skirting.prism(floor.difference(floor.buffer(-0.012, join_style="mitre")).difference(low), 0, 0.09, finishes.trim())
    skirting.finish("Skirting", collection, frame)


def gaps(room: Room) -> list[Gap]:
    """The openings that lie on the outline, less those that an earlier one covers."""
    outline, found = orient(Polygon(room.floor)), list[Gap]()
    for opening in room.openings or ():
        gap = _gap(opening, outline, room.height)
        if gap and not any(_clash(gap, other) for other in found):
            found.append(gap)
    return found


def _clash(gap: Gap, other: Gap) -> bool:
    parallel = gap.frame.col[1].dot(other.frame.col[1]) > 0.9
    return parallel and gap.cut.intersection(other.cut).area > 0.3 * gap.cut.area


def _gap(opening: Opening, outline: Polygon, height: float) -> Gap | None:
    line = LineString([opening.start, opening.end])
    sill, top = max(opening.sill, 0), min(opening.top, height - 0.05)
    if line.length < 0.25 or top - sill < 0.25 or outline.exterior.distance(line) > 0.5:
        return None
    wall = outline.exterior
    start, end = (np.array(wall.interpolate(wall.project(p)).coords[0]) for p in shapely.points(line.coords))
    along = np.subtract(opening.end, opening.start) / line.length
    middle = np.array(wall.interpolate(wall.project(line.centroid)).coords[0])
    inward = np.array([-along[1], along[0]])
    if not shapely.contains_xy(outline, *(middle + 0.03 * inward)):
        along, inward = -along, -inward
    width = max(abs(float((end - start) @ along)), 0.25)
    middle = middle + along * float(((start + end) / 2 - middle) @ along)
    bulge = max(float((start - middle) @ inward), float((end - middle) @ inward), 0)  # of a round wall
    reach = ((-1, -WALL - 0.02), (1, -WALL - 0.02), (1, bulge + 0.02), (-1, bulge + 0.02))
    cut = Polygon([middle + side * width / 2 * along + depth * inward for side, depth in reach])
    frame = Matrix.Translation((*middle, 0)) @ Matrix.Rotation(math.atan2(along[1], along[0]), 4, "Z")
    return Gap(opening.kind, frame, width, sill, top, cut)


def _door(mesh: Solids, gap: Gap) -> None:
    """Closed, with panels, a casing and a handle on each leaf."""
    trim, half = finishes.trim(), gap.width / 2
    mesh.surround((-half - 0.04, half + 0.04), (-WALL, 0.012), (gap.sill, gap.top + 0.04), 0.065, trim, foot=False)
    leaves = [(-half, half)] if gap.width < 1.25 else [(-half, -0.002), (0.002, half)]
    mesh.box((-half, half), (-0.075, -0.05), (gap.sill, gap.top), trim)
    for side, (left, right) in zip((1, -1), leaves, strict=False):
        rail = gap.sill + 0.42 * (gap.top - gap.sill)
        for span in ((gap.sill, rail), (rail, gap.top)):
            mesh.surround((left, right), (-0.05, -0.038), span, min(0.12, gap.width / 4), trim)
        x, z = (right if side > 0 else left) - side * 0.08, rail + 0.14
        mesh.box((x - 0.022, x + 0.022), (-0.038, -0.03), (z - 0.022, z + 0.022), finishes.metal())
        mesh.box((x - 0.008, x + 0.008), (-0.03, -0.004), (z - 0.008, z + 0.008), finishes.metal())
        mesh.box(sorted((x + side * 0.008, x - side * 0.12)), (-0.004, 0.008), (z - 0.008, z + 0.008), finishes.metal())


def _window(mesh: Solids, gap: Gap) -> None:
    """Sashes of about 0.8 m in a frame."""
    trim, half = finishes.trim(), gap.width / 2
    mesh.surround((-half, half), (-0.11, -0.045), (gap.sill, gap.top), 0.03, trim)
    edges = np.linspace(0.03 - half, half - 0.03, max(round(gap.width / 0.8), 1) + 1)
    for span in pairwise(edges):
        mesh.surround(span, (-0.1, -0.055), (gap.sill + 0.03, gap.top - 0.03), 0.032, trim)
    mesh.face(
        [(x, -0.08, z) for x, z in ((-half, gap.sill), (-half, gap.top), (half, gap.top), (half, gap.sill))],
        finishes.glass(),
    )
    if gap.sill > 0.2:
        mesh.box((-half - 0.03, half + 0.03), (-0.05, 0.015), (gap.sill - 0.025, gap.sill + 0.003), trim)


def _lay_boards(mesh: bpy.types.Mesh, floor: Polygon) -> None:
    """UVs that run the boards along the longest wall."""
    edges = np.diff(floor.exterior.coords, axis=0)
    x, y = max(edges, key=np.linalg.norm)
    turn = Matrix.Rotation(-math.atan2(y, x), 2)
    for loop, corner in zip(mesh.loops, mesh.uv_layers.new().data, strict=True):
        corner.uv = turn @ mesh.vertices[loop.vertex_index].co.xy / finishes.BOARDS_SPAN
