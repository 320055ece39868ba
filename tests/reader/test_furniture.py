import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reader.scenes import add, assert_faces, backed, block, boxes, bpy, instance, ngon, pieces, read
from shapely.geometry import Point, Polygon

from furnisher.scene.read import front_axis

pytestmark = pytest.mark.usefixtures("blender")
SOFA, BED = (2.1, 0.9, 0.85), (1.7, 2.1, 1.0)
NAMES = st.sampled_from(["Cube", "Cube", "Sofa", "Table", "Lamp", "Door", "Mirror", "Rug", "Crate"])


@pytest.mark.parametrize(
    ("name", "size", "category"),
    [
        ("Sofa.001", SOFA, "sofa"),
        ("SM_Bed_01", BED, "double_bed"),
        ("Bed", (0.95, 2, 0.5), "single_bed"),
        ("Stuhl", (0.5, 0.5, 0.9), "chair"),
        ("Table", (1.1, 0.6, 0.42), "coffee_table"),
        ("Lamp", (0.4, 0.4, 1.6), "floor_lamp"),
        ("Cube", (1.6, 2, 0.5), "double_bed"),
        ("Cube", SOFA, "sofa"),
        ("PAX", (1.5, 0.6, 2.1), "wardrobe"),
        ("Cube", (1.3, 0.65, 0.75), "desk"),
        ("Cube", (1, 1, 1), "obstacle"),
        ("Cube", (0.5, 0.5, 0.5), "obstacle"),
        ("Cube", (0.4, 0.4, 2.6), "obstacle"),
        ("Piano", (1.5, 0.6, 1.1), "obstacle"),
        ("Radiator", (1.2, 0.1, 0.6), "obstacle"),
    ],
)
def test_category_by_name_or_size(name, size, category):
    block(name, size, (2.5, 2))
    (piece,) = read(ngon()).room.objects
    assert (piece.category, piece.handle, piece.pinned) == (category, name, False)
    assert (*piece.location, *piece.size) == pytest.approx((2.5, 2, 0, *size), abs=1e-5)


@pytest.mark.parametrize(("stated", "category"), [("desk", "desk"), ("Double Bed", "double_bed"), ("harp", "harp")])
def test_the_property_counts_before_the_name(stated, category):
    block("Sofa", SOFA, (2.5, 2), furnisher_category=stated, furnisher_pinned=True)
    (piece,) = read(ngon()).room.objects
    assert (piece.category, piece.pinned) == (category, True)


def test_shape_and_neighbours_tell_small_nameless_pieces():
    block("A", BED, (2.5, 2.95)), block("B", (0.45, 0.4, 0.5), (1.3, 3.8)), backed("C", (0.5, 0.55, 0.9), (4, 1))
    assert [piece.category for piece in read(ngon()).room.objects] == ["double_bed", "nightstand", "chair"]


@pytest.mark.parametrize("yaw", [0, 0.6, math.pi / 2, math.pi, -2.2])
@pytest.mark.parametrize("how", ["rotated", "applied", "mirrored", "y up in cm"])
def test_the_front_is_found_whatever_the_transform(yaw, how):
    from mathutils import Matrix

    sofa = backed("Sofa", SOFA, (0, 0))
    world = Matrix.Translation((2.5, 2, 0)) @ Matrix.Rotation(yaw, 4, "Z")
    own = {
        "rotated": world,
        "applied": Matrix.Translation((-7, 3, 1)),
        "mirrored": world @ Matrix.Diagonal((1, -2, 0.5, 1)),
        "y up in cm": world @ Matrix.Rotation(math.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4),
    }[how]
    sofa.data.transform(own.inverted() @ world)
    sofa.matrix_world = own
    floor = ngon()
    scene_room = read(floor)
    (piece,) = scene_room.room.objects
    assert (*piece.location, *piece.size) == pytest.approx((2.5, 2, 0, *SOFA), abs=1e-4)
    assert_faces(piece, yaw)
    for turns in (1, 2, 3):
        sofa["furnisher_front"] = front_axis(scene_room, piece, turns)
        assert_faces(read(floor).room.objects[0], yaw + turns * math.pi / 2)


def test_plain_boxes_face_away_from_their_wall_or_toward_their_table():
    (
        block("Wardrobe", (0.6, 1.8, 2.1), (4.7, 2)),
        block("Sofa", SOFA, (2, 0.45)),
        block("Table", (1.4, 0.8, 0.75), (2, 2.7)),
    )
    block("Chair", (0.5, 0.5, 0.9), (1.15, 2.7))
    found = pieces(read(ngon()))
    for name, yaw in (("Wardrobe", -math.pi / 2), ("Sofa", math.pi), ("Chair", math.pi / 2)):
        assert_faces(found[name], yaw)
    assert found["Chair"].category == "dining_chair"


def test_an_open_bookcase_faces_its_open_side():
    boards = [(-0.5, 0.5, -0.17, 0.17, z, z + 0.02) for z in np.linspace(0, 1.9, 6)]
    boxes("Bookcase", (-0.5, 0.5, -0.17, -0.16, 0, 1.92), *boards, at=(2.5, 2, 0))
    assert_faces(read(ngon()).room.objects[0], math.pi)


def sofa_parts(parent=None, names=("Cube", "Cube")):
    return [
        block(names[0], (2.1, 0.9, 0.45), (0, 0), parent=parent),
        block(names[1], (2.1, 0.1, 0.4), (0, 0.4, 0.45), parent=parent),
    ]


@pytest.mark.parametrize("how", ["named root", "named children", "nameless", "instance", "under a scene root"])
def test_a_hierarchy_or_an_instance_is_one_piece(how):
    floor = ngon()
    if how == "instance":
        root = instance("Sofa", sofa_parts(), at=(2.5, 2, 0), yaw=1)
    else:
        root = add("Empty" if how in {"named children", "nameless"} else "Sofa", at=(2.5, 2, 0), yaw=1)
        parts = sofa_parts(root, ("Sofa_seat", "Sofa_back") if how == "named children" else ("Cube", "Cube"))
    if how == "under a scene root":
        floor.parent = root.parent = add("RootNode")
    scene_room = read(floor)
    (piece,) = scene_room.room.objects
    assert (piece.category, piece.handle, scene_room.room.decor) == ("sofa", root.name, ())
    assert piece.size == pytest.approx(SOFA, abs=1e-4)
    assert_faces(piece, 1)
    assert scene_room.piece_of(root if how == "instance" else parts[1]) == piece
    assert scene_room.piece_of(floor) is None


@pytest.mark.parametrize("group", ["Furniture", "Chairs", "Floor"])
def test_a_group_of_pieces_is_several(group):
    floor = ngon()
    parent = floor if group == "Floor" else add(group)
    for x in (1, 2, 3):
        backed("Chair", (0.5, 0.5, 0.9), (x, 2), parent=parent)
    assert [piece.category for piece in read(floor).room.objects] == ["chair"] * 3


def test_loose_legs_and_a_top_are_one_table():
    block("Cube", (1.7, 0.9, 0.04), (2.5, 2, 0.71))
    legs = [block("Cylinder", (0.05, 0.05, 0.71), (2.5 + x, 2 + y)) for x in (-0.8, 0.8) for y in (-0.4, 0.4)]
    scene_room = read(ngon())
    (table,) = scene_room.room.objects
    assert (table.category, table.size) == ("dining_table", pytest.approx((1.7, 0.9, 0.75)))
    assert scene_room.piece_of(legs[2]) == table


def test_rugs_paintings_and_what_stands_on_furniture_are_pinned_decor():
    block("Cube", (3, 2, 0.02), (2.5, 2)), block("Painting", (0.8, 0.03, 0.6), (2, 3.98, 1.4))
    desk = block("Desk", (1.4, 0.7, 0.75), (2, 3.65))
    block("Table lamp", (0.3, 0.3, 0.5), (-0.5, 0, 0.75), parent=desk), block("Thing", (0.3, 0.3, 0.2), (2, 3.6, 0.75))
    block("Vase", (0.1, 0.1, 0.3), (2, 3.6, 0.95))
    room = read(ngon()).room
    assert [(piece.category, piece.size[2]) for piece in room.objects] == [("desk", 0.75)]
    decor = [(item.category, item.support) for item in room.decor if item.pinned]
    assert decor == [("rug", None), ("painting", None), ("table_lamp", 0), ("object", 0), ("vase", 0)]


def test_keep_clear_and_ignored_and_outside_things():
    block("Area", (2, 1, 0), (1, 1), furnisher_role="keep_clear"), block("Sofa", SOFA, (3, 3), furnisher_role="ignore")
    add("Spot", at=(4, 1, 0), furnisher_role="keep_clear").empty_display_size = 0.4
    block("Bed", BED, (6, 2)), block("Desk", (1.2, 0.6, 0.75), (2, 2, -3))
    block("Counter", (1, 3, 0.9), (2.5, -1))
    found = pieces(read(ngon()))
    assert {name: (piece.category, *np.round(piece.size[:2], 3)) for name, piece in found.items()} == {
        "Area": ("keep_clear", 2, 1),
        "Spot": ("keep_clear", 0.8, 0.8),
        "Counter": ("obstacle", 1, 0.5),
    }


def test_hidden_furniture_counts_while_it_renders():
    shown, hidden, gone = (block("Chair", (0.5, 0.5, 0.9), (x, 2)) for x in (1, 2, 3))
    bpy.context.view_layer.update()
    hidden.hide_set(True), gone.hide_set(True)
    gone.hide_render = True
    assert list(pieces(read(ngon()))) == [shown.name, hidden.name]


def test_generate_pins_what_is_the_users():
    block("Sofa", SOFA, (2, 3.5)), block("Cube", BED, (2, 1.2))
    scene_room = read(ngon())
    assert [piece.pinned for piece in scene_room.for_mode("generate").objects] == [True, True]
    assert [piece.pinned for piece in scene_room.for_mode("rearrange").objects] == [False, False]
    assert not scene_room.generated


def test_the_fronts_of_a_real_kit(data):
    floor, wrong = ngon(), []
    names = (
        "bedDouble",
        "bedSingle",
        "chair",
        "chairDesk",
        "chairRounded",
        "loungeChair",
        "loungeSofa",
    )
    for index, name in enumerate((*names, "loungeDesignSofa", "cabinetTelevision", "cabinetBedDrawer")):
        bpy.ops.import_scene.gltf(filepath=str(data / "kenney" / f"{name}.glb"))
        imported = list(bpy.context.selected_objects)
        root = add(name, at=(2.5, 2, 0), yaw=index)
        root.scale = (1.8, 1.8, 1.8)
        for obj in imported:
            obj.parent = obj.parent or root
            obj.rotation_mode = "XYZ"
            obj.rotation_euler.z += math.pi * (obj.parent == root)
        (piece,) = read(floor).room.objects
        wrong += [name] * (math.cos(piece.yaw - index - math.pi) < 0.999)
        bpy.data.batch_remove([root, *imported])
    assert not wrong


@given(
    st.lists(
        st.tuples(*[st.floats(-1, 5)] * 2, st.sampled_from([0, 0.2, 0.5, 1, 2.2]), *[st.floats(0, 2)] * 3, NAMES),
        max_size=12,
    )
)
def test_any_clutter_reads_as_a_sound_room_that_loses_nothing_in_the_way(rows):
    bpy.data.batch_remove(bpy.data.objects)
    made = [block(name, size, (x, y, z)) for x, y, z, *size, name in rows]
    scene_room = read(ngon())
    room = scene_room.room
    assert all(min(piece.size) > 0 for piece in (*room.objects, *room.decor))
    assert all(item.support is None or item.support < len(room.objects) for item in room.decor)
    for obj, (x, y, z, *size, name) in zip(made, rows, strict=True):
        if 0.5 < x < 4.5 and 0.5 < y < 3.5 and z == 0 and min(size) > 0.2 and name != "Door":
            assert scene_room.piece_of(obj) or not Polygon(room.floor, room.holes).contains(Point(x, y))


def test_a_bed_on_a_dais_is_furniture_and_fog_is_nothing():
    block("Dais", (2.5, 2.5, 0.2), (1.25, 1.25)), backed("Bed", BED, (1.2, 1.3, 0.2)), block("Fog", (9, 9, 6), (2, 2))
    room = read(ngon()).room
    assert ([piece.category for piece in room.objects], room.height) == (["double_bed", "obstacle"], 2.6)
