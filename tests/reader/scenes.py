"""Small scenes for the tests of reading."""

import math

import numpy as np
import pytest
from shapely.geometry import LineString, Polygon

bpy = pytest.importorskip("bpy")

from furnisher.scene.read import read_rooms  # noqa: E402

RECTANGLE = [(0, 0), (5, 0), (5, 4), (0, 4)]
L_SHAPE = [(0, 0), (6, 0), (6, 3), (3, 3), (3, 5), (0, 5)]
_SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def add(name, data=None, at=(0, 0, 0), yaw=0.0, parent=None, **properties):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    obj.location, obj.rotation_euler.z, obj.parent = at, yaw, parent
    for key, value in properties.items():
        obj[key] = value
    return obj


def mesh(name, points, faces, **placement):
    data = bpy.data.meshes.new("Mesh")
    data.from_pydata([tuple(point) for point in points], [], [tuple(face) for face in faces])
    return add(name, data, **placement)


def ngon(outline=RECTANGLE, name="Floor", z=0.0, **placement):
    return mesh(name, [(x, y, z) for x, y in outline], [range(len(outline))], **placement)


def boxes(name, *spans, **placement):
    """One mesh of boxes, each given as x0, x1, y0, y1, z0, z1."""
    points = [(x, y, z) for s in spans for x in s[:2] for y in s[2:4] for z in s[4:]]
    return mesh(name, points, [[8 * i + v for v in side] for i in range(len(spans)) for side in _SIDES], **placement)


def block(name, size, at, **placement):
    x, y, z = size
    return boxes(name, (-x / 2, x / 2, -y / 2, y / 2, 0, z), at=(*at, 0)[:3], **placement)


def backed(name, size, at, seat=0.45, **placement):
    """A seat or a bed that faces -Y."""
    x, y, z = size[0] / 2, size[1] / 2, size[2]
    return boxes(name, (-x, x, -y, y, 0, seat), (-x, x, y - 0.12, y, seat, z), at=(*at, 0)[:3], **placement)


def grid(columns, rows, size=(5, 4), merged=True, name="Floor"):
    xs, ys = np.meshgrid(np.linspace(0, size[0], columns + 1), np.linspace(0, size[1], rows + 1))
    points = np.stack([xs.ravel(), ys.ravel(), 0 * xs.ravel()], 1)
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    faces = first[:, None] + [0, 1, columns + 2, columns + 1]
    if not merged:
        points, faces = points[faces.ravel()], np.arange(faces.size).reshape(-1, 4)
    return mesh(name, points.tolist(), faces.tolist())


def wall_spans(height=2.7, lintel=True):
    """Walls round RECTANGLE, with a doorway at x 1..1.9 in the south and a window at y 1..2.5 in the east."""
    south = [(-0.2, 1, -0.2, 0, 0, height), (1.9, 5.2, -0.2, 0, 0, height), *[(1, 1.9, -0.2, 0, 2.05, height)] * lintel]
    east = [
        (5, 5.2, 0, 1, 0, height),
        (5, 5.2, 2.5, 4, 0, height),
        (5, 5.2, 1, 2.5, 0, 0.9),
        (5, 5.2, 1, 2.5, 2.3, height),
    ]
    return [*south, *east, (-0.2, 5.2, 4, 4.2, 0, height), (-0.2, 0, 0, 4, 0, height)]


def modify(obj, kind, **settings):
    modifier = obj.modifiers.new(kind, kind)
    for key, value in settings.items():
        setattr(modifier, key, value)
    return obj


def instance(name, objects, **placement):
    """Takes the objects out of the scene, and shows them through an empty."""
    collection = bpy.data.collections.new(name)
    for obj in objects:
        bpy.context.scene.collection.objects.unlink(obj)
        collection.objects.link(obj)
    empty = add("Empty", **placement)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    return empty


def read(floor):
    (scene_room,) = read_rooms(bpy.context, [floor])
    return scene_room


def pieces(scene_room):
    return {piece.handle: piece for piece in scene_room.room.objects}


def assert_outline(scene_room, outline, holes=(), z=0.0, within=0.003):
    """The room lies on this outline of the world, in metres."""
    x, y, level = scene_room.frame.translation * scene_room.unit
    room = scene_room.room
    found = Polygon(np.add(room.floor, (x, y)), [np.add(hole, (x, y)) for hole in room.holes])
    assert found.boundary.hausdorff_distance(Polygon(outline, holes).boundary) < within
    assert level == pytest.approx(z, abs=within)


def assert_openings(scene_room, *expected, within=0.01):
    """Each is a kind and its two ends, then perhaps its sill and top."""
    found = list(scene_room.room.openings or ())
    assert sorted(opening.kind for opening in found) == sorted(kind for kind, *_ in expected), found
    for kind, start, end, *heights in expected:
        line = LineString([start, end])
        opening = min(found, key=lambda one: LineString([one.start, one.end]).hausdorff_distance(line))
        assert opening.kind == kind
        assert LineString([opening.start, opening.end]).hausdorff_distance(line) < within, opening
        assert [opening.sill, opening.top][: len(heights)] == pytest.approx(heights, abs=within)


def assert_faces(piece, yaw):
    assert math.cos(piece.yaw - yaw) > 0.9999, (piece.yaw, yaw)
