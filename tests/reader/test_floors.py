import math
from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from reader.scenes import (
    L_SHAPE,
    RECTANGLE,
    add,
    assert_outline,
    block,
    boxes,
    bpy,
    grid,
    instance,
    mesh,
    modify,
    ngon,
    read,
    wall_spans,
)
from shapely.affinity import rotate, translate
from shapely.geometry import Polygon

from furnisher.core.errors import RoomError
from furnisher.scene.read import find_floors, read_rooms

pytestmark = pytest.mark.usefixtures("blender")
HOLE = [(1, 1), (2, 1), (2, 2), (1, 2)]


def curve(*rings, **settings):
    data = bpy.data.curves.new("Curve", "CURVE")
    for key, value in {"dimensions": "2D", "fill_mode": "BOTH", **settings}.items():
        setattr(data, key, value)
    for ring in rings:
        spline = data.splines.new("POLY")
        spline.points.add(len(ring) - 1)
        spline.points.foreach_set("co", [value for x, y in ring for value in (x, y, 0, 1)])
        spline.use_cyclic_u = True
    return add("Floor", data)


def scaled(obj, *scale):
    obj.scale = scale
    return obj


def nodes(as_instance):
    obj = mesh("Floor", [], [], at=(2.5, 2, 0))
    tree = bpy.data.node_groups.new("Floor", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    kinds = ["GeometryNodeMeshGrid", *["GeometryNodeGeometryToInstance"] * as_instance, "NodeGroupOutput"]
    chain = [tree.nodes.new(kind) for kind in kinds]
    chain[0].inputs[0].default_value, chain[0].inputs[1].default_value = 5, 4
    for source, target in pairwise(chain):
        tree.links.new(source.outputs[0], target.inputs[0])
    return modify(obj, "NODES", node_group=tree)


def mixed_normals():
    obj = grid(6, 5)
    for face in list(obj.data.polygons)[::3]:
        face.flip()
    return obj


def upright_as_imported():
    obj = mesh("Floor", [(x, 0, -y) for x, y in RECTANGLE], [range(4)])
    obj.rotation_euler.x = math.pi / 2
    return obj


FLOORS = {
    "n-gon": ngon,
    "flipped": lambda: ngon(RECTANGLE[::-1]),
    "mixed normals": mixed_normals,
    "grid": lambda: grid(30, 20),
    "triangles": lambda: modify(grid(7, 5), "TRIANGULATE"),
    "unmerged": lambda: grid(9, 7, merged=False),
    "doubled": lambda: mesh("Floor", [(x, y, 0) for x, y in RECTANGLE * 2], [range(4), range(7, 3, -1)]),
    "overlapping": lambda: boxes("Floor", (0, 3, 0, 4, -0.1, 0), (2, 5, 0, 4, -0.1, 0)),
    "planks": lambda: boxes("Floor", *[(0, 5, y + 0.002, y + 0.198, -0.02, 0) for y in np.arange(20) * 0.2]),
    "slab": lambda: boxes("Floor", (0, 5, 0, 4, -0.3, 0)),
    "thin slab": lambda: boxes("Floor", (0, 5, 0, 4, -0.008, 0)),
    "solidified": lambda: modify(ngon(), "SOLIDIFY", thickness=0.2),
    "scaled cube": lambda: scaled(boxes("Cube", (-1, 1) * 3, at=(2.5, 2, -0.1)), 2.5, 2, 0.1),
    "cube as a room": lambda: scaled(boxes("Cube", (-1, 1) * 3, at=(2.5, 2, 1.4)), 2.5, 2, 1.4),
    "negative scale": lambda: scaled(boxes("Floor", (-5, 0, 0, 4, 0, 0.2)), -1, 1, -1),
    "y up": upright_as_imported,
    "curve": lambda: curve(RECTANGLE),
    "mirrored": lambda: modify(ngon([(0, -2), (2.5, -2), (2.5, 2), (0, 2)], at=(2.5, 2, 0)), "MIRROR"),
    "array": lambda: modify(ngon([(0, 0), (1, 0), (1, 4), (0, 4)]), "ARRAY", count=5),
    "nodes": lambda: nodes(False),
    "instances of nodes": lambda: nodes(True),
    "parented": lambda: ngon(
        [(x / 2, y / 2) for x, y in RECTANGLE], at=(-1, 0, 0), parent=scaled(add("House", at=(2, 0, 0)), 2, 2, 2)
    ),
    "collection instance": lambda: instance("Storey", [ngon(at=(-3, 0, 0))], at=(3, 0, 0)),
    "spike": lambda: ngon([(0, 0), (5, 0), (5, 2), (7, 2.001), (5, 2.002), (5, 4), (0, 4)]),
    "sliver": lambda: ngon([(0, 0), (5.002, 0), (5, -0.002), (5, 4), (0, 4)]),
    "shell": lambda: boxes("Room", (-0.2, 5.2, -0.2, 4.2, -0.2, 0), (-0.2, 5.2, -0.2, 4.2, 2.7, 2.9), *wall_spans()),
    "shell without a ceiling": lambda: boxes("Room", (-0.2, 5.2, -0.2, 4.2, -0.2, 0), *wall_spans(lintel=False)),
}


@pytest.mark.parametrize("kind", FLOORS)
def test_any_kind_of_floor_is_read_and_found(kind):
    floor = FLOORS[kind]()
    scene_room = read(floor)
    assert_outline(scene_room, RECTANGLE, within=0.005)
    assert len(scene_room.room.floor) == 4
    assert scene_room.room.objects == ()
    assert find_floors(bpy.context.scene) == [floor]


def test_holes_stay_holes():
    assert_outline(read(curve(L_SHAPE, HOLE, extrude=0.05)), L_SHAPE, [HOLE], z=0.05)


def test_a_round_floor_keeps_its_shape():
    circle = shapely.Point(0, 0).buffer(3).exterior.coords[:-1]
    assert_outline(read(ngon(circle)), circle)


@given(
    st.lists(st.tuples(*[st.integers(0, 3)] * 2, *[st.integers(4, 9)] * 2), min_size=1, max_size=4),
    st.floats(-math.pi, math.pi),
    st.sampled_from([0, 30, 4000]),
    st.booleans(),
)
def test_any_outline_at_any_angle_and_place(rectangles, yaw, far, triangulated):
    shape = shapely.union_all([shapely.box(*corners) for corners in rectangles])
    floor = ngon(shape.exterior.coords[:-1], at=(far, -far, far / 10), yaw=yaw)
    scene_room = read(modify(floor, "TRIANGULATE") if triangulated else floor)
    bpy.data.objects.remove(floor)
    assert_outline(scene_room, translate(rotate(shape, yaw, (0, 0), True), far, -far).exterior.coords, z=far / 10)
    assert np.abs(scene_room.room.floor).max() < 100


@pytest.mark.parametrize("unit", [0.001, 0.01, 0.3048])
def test_unit_scale_is_honoured(unit):
    bpy.context.scene.unit_settings.scale_length = unit
    block("Sofa", np.divide((2, 0.9, 0.8), unit), (2 / unit, 3.5 / unit, 1 / unit))
    scene_room = read(ngon(np.divide(RECTANGLE, unit), z=1 / unit))
    assert_outline(scene_room, RECTANGLE, z=1)
    (sofa,) = scene_room.room.objects
    assert (*sofa.location, *sofa.size) == pytest.approx((2, 3.5, 0, 2, 0.9, 0.8), abs=1e-4)


def test_faces_selected_in_edit_mode_are_the_floor_and_are_remembered():
    import bmesh

    floor = grid(5, 4)
    bpy.context.view_layer.objects.active = floor

    def edit(select):
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="DESELECT")
        for face in bmesh.from_edit_mesh(floor.data).faces:
            if select(face.calc_center_median()):
                face.select = True
        bmesh.update_edit_mesh(floor.data)
        scene_room = read(floor)
        bpy.ops.object.mode_set(mode="OBJECT")
        return scene_room

    part = [(0, 0), (3, 0), (3, 4), (0, 4)]
    scene_room = edit(lambda centre: centre.x < 3)
    assert_outline(scene_room, part)
    assert_outline(read(floor), RECTANGLE)
    scene_room.remember()
    assert_outline(read(floor), part)
    edit(lambda centre: False).remember()
    assert_outline(read(floor), RECTANGLE)


@pytest.mark.parametrize("lintel", [True, False])
@pytest.mark.parametrize("margin", [0.2, 0.5, 20])
def test_what_lies_under_and_outside_the_walls_is_no_floor(margin, lintel):
    boxes("Cube", *wall_spans(lintel=lintel))
    floor = boxes("Ground", (-margin, 5 + margin, -margin, 4 + margin, -0.2, 0))
    assert_outline(read(floor), RECTANGLE)


def test_walls_part_a_floor_into_rooms():
    boxes("Walls", *wall_spans(), (2.4, 2.5, 0, 2, 0, 2.7), (2.4, 2.5, 2.9, 4, 0, 2.7))
    block("Desk", (1.2, 0.6, 0.75), (1, 3.7))
    east, west = read_rooms(bpy.context, [ngon()])
    assert_outline(east, shapely.box(2.5, 0, 5, 4).exterior.coords)
    assert_outline(west, shapely.box(0, 0, 2.4, 4).exterior.coords)
    assert [len(one.room.objects) for one in (east, west)] == [0, 1]
    assert sorted(opening.kind for opening in east.room.openings) == ["door", "window"]


def test_a_column_is_a_hole_and_a_beam_is_nothing():
    boxes("Column", (1, 2, 1, 2, 0, 2.7))
    boxes("Beam", (3, 3.3, 0, 4, 2.4, 2.7))
    scene_room = read(ngon())
    assert_outline(scene_room, RECTANGLE, [HOLE])
    assert scene_room.room.objects == ()


def test_several_floors_each_have_their_type_and_their_things():
    floors = [ngon(name="Bedroom floor"), ngon(z=3, furnisher_room_type="STUDY"), ngon(at=(5, 0, 0), name="Floor B")]
    block("Desk", (1.2, 0.6, 0.75), (1, 3.7, 3))
    rooms = [one.room for one in read_rooms(bpy.context, floors)]
    assert [(room.room_type, len(room.objects)) for room in rooms] == [("bedroom", 0), ("study", 1), (None, 0)]
    assert rooms[0].height == 3
    assert set(find_floors(bpy.context.scene)) == set(floors)


def test_nameless_floors_are_found_and_the_ground_a_rug_and_a_ceiling_are_not():
    floors = [ngon(name="Plane"), ngon(name="Plane", at=(6, 0, 0))]
    ngon(np.multiply(RECTANGLE, 30), "Plane", z=-0.3), ngon(name="Plane", z=2.6), block("Cube", (3, 2, 0.02), (2, 2))
    assert find_floors(bpy.context.scene) == floors


def test_a_scene_without_a_floor_says_so():
    ngon(np.multiply(RECTANGLE, 1000), "Plane")
    with pytest.raises(RoomError, match=r"No floor was found.*5 km"):
        find_floors(bpy.context.scene)


def tilted(angle):
    floor = ngon()
    floor.rotation_euler.x = angle
    return floor


BAD = {
    "no mesh": lambda: add("Sun", bpy.data.lights.new("Sun", "SUN")),
    "no faces": lambda: mesh("Floor", [(0, 0, 0), (1, 0, 0)], []),
    "has no faces": lambda: curve(RECTANGLE, dimensions="3D", fill_mode="FULL"),
    "no level area": lambda: ngon([(0, 0), (2, 0), (4, 0)]),
    "level area": lambda: scaled(ngon(), 0, 0, 0),
    "tilted, or a wall": lambda: boxes("Cube", (0, 4, 0, 0.2, 0, 2.6)),
    "or a wall": lambda: boxes("Walls", *wall_spans()),
    "a wall": lambda: tilted(math.pi / 2),
    "not level": lambda: tilted(0.1),
    "is tilted": lambda: tilted(0.5),
    "crosses itself": lambda: ngon([(0, 0), (5, 4), (5, 0), (0, 4)]),
    "outline .* crosses": lambda: ngon([(0, 0), (6, 5), (6, 1), (0, 2)], z=0.3, yaw=1),
    "0.3 m across, too small.*Unit Scale": lambda: ngon(np.multiply(RECTANGLE, 0.06)),
    "0.005 m across, too small": lambda: ngon(np.multiply(RECTANGLE, 0.001)),
    "40 km across, too large.*Unit Scale": lambda: ngon(np.multiply(RECTANGLE, 8000)),
    "too narrow": lambda: ngon([(0, 0), (9, 0), (9, 0.5), (0, 0.5)]),
    "NaN": lambda: ngon([(0, 0), (5, 0), (math.nan, 4), (0, 4)]),
    "not numbers": lambda: ngon(at=(math.nan, 0, 0)),
    "piece of furniture": lambda: block("Bed", (1.8, 2.1, 0.5), (0, 0)),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_floor_is_refused_with_its_cause(message):
    with pytest.raises(RoomError, match=message):
        read(BAD[message]())


def test_no_selection_is_refused():
    with pytest.raises(RoomError, match="Select the floor"):
        read_rooms(bpy.context, [])


def test_a_broken_object_does_not_spoil_the_room():
    mesh("Cube", [(1, 1, 0), (2, 1, 1), (math.nan, 2, 1), (2, 2, 0)], [range(4)])
    block("Sofa", (2, 1, 1), (math.inf, 0))
    assert np.isfinite([(*piece.location, *piece.size) for piece in read(ngon()).room.objects]).all()


def test_a_block_in_the_floors_own_mesh_is_an_obstacle():
    slab, block = (-0.2, 5.2, -0.2, 4.2, -0.2, 0), (0, 2, 3, 4, 0, 0.8)
    scene_room = read(boxes("Room", slab, block, *wall_spans()))
    assert_outline(scene_room, RECTANGLE)
    (piece,) = scene_room.room.objects
    assert (piece.category, piece.top) == ("obstacle", pytest.approx(0.8))
    assert Polygon(piece.corners()).bounds == pytest.approx((0, 3, 2, 4), abs=0.005)


def test_a_shell_with_built_in_blocks(data):
    bpy.ops.wm.obj_import(filepath=str(data / "floors/bedroom.obj"))
    room = read(*find_floors(bpy.context.scene)).room
    assert (Polygon(room.floor).area, room.height) == pytest.approx((23.82, 3), abs=0.01)
    assert {round(piece.size[2], 2) for piece in room.objects} == {0.39, 1.24}
    covered = shapely.union_all([Polygon(piece.corners()) for piece in room.objects])
    assert covered.area == pytest.approx(7.85, abs=0.05)
    assert Polygon(room.floor).buffer(0.005).contains(covered)
    assert [(one.kind, one.sill) for one in room.openings] == [("door", 0), ("window", pytest.approx(0.545, abs=0.01))]


def test_a_shell_with_trim_a_door_and_lights(data):
    bpy.ops.import_scene.gltf(filepath=str(data / "floors/living_room.gltf"))
    scene_room = read(*find_floors(bpy.context.scene))
    assert_outline(scene_room, shapely.box(-3, -3, 3, 3).exterior.coords)
    assert scene_room.room.height == pytest.approx(3.2)
    assert sorted(opening.kind for opening in scene_room.room.openings) == ["door", "window"]
    assert [piece.category for piece in scene_room.room.objects] == ["ceiling_lamp"] * 4


def test_the_corner_of_a_slab_outside_the_walls_is_no_room():
    edges = shapely.Polygon(L_SHAPE).buffer(0.1, join_style="mitre").exterior.coords
    for (x0, y0), (x1, y1) in pairwise(edges):
        boxes("Wall", (min(x0, x1) - 0.1, max(x0, x1) + 0.1, min(y0, y1) - 0.1, max(y0, y1) + 0.1, 0, 2.6))
    assert_outline(read(boxes("Slab", (-0.2, 6.2, -0.2, 5.2, -0.2, 0))), L_SHAPE)


def test_a_wide_and_high_opening_does_not_let_the_ground_in():
    boxes("Walls", *wall_spans()[3:], (-0.2, 1, -0.2, 0, 0, 2.7), (4, 5.2, -0.2, 0, 0, 2.7), (1, 4, -0.2, 0, 2.4, 2.7))
    assert_outline(read(boxes("Ground", (-9, 9, -9, 9, -0.2, 0))), RECTANGLE)


def test_a_floor_with_a_step_is_two_rooms():
    floor = boxes("Floor", (0, 5, 0, 4, -0.2, 0), (5, 11, 0, 4, -0.2, 0.18))
    low, high = read_rooms(bpy.context, [floor])
    assert_outline(low, RECTANGLE)
    assert_outline(high, shapely.box(5, 0, 11, 4).exterior.coords, z=0.18)


def test_the_default_cube_made_wide_is_a_slab():
    assert_outline(read(boxes("Cube", (0, 5, 0, 4, -2, 0))), RECTANGLE)


def test_a_dense_shell_reads_like_a_plain_one():
    shell = FLOORS["shell"]()
    plain = read(shell).room
    dense = read(modify(shell, "SUBSURF", subdivision_type="SIMPLE", levels=4)).room
    assert (dense.height, dense.openings) == (plain.height, plain.openings)
    assert len(dense.openings) == 2


def test_the_low_part_of_a_sloping_ceiling_is_an_obstacle_overhead():
    mesh("Roof", [(0, 0, 1.25), (5, 0, 1.25), (5, 4, 5.25), (0, 4, 5.25)], [range(4)])
    (piece,) = read(ngon()).room.objects
    assert (*Polygon(piece.corners()).bounds, piece.location[2]) == pytest.approx((0, 0, 5, 1, 1.25), abs=0.01)
