"""Pieces that the add-on placed, and moving pieces."""

import math
from dataclasses import replace

import numpy as np
import pytest
from reader.scenes import RECTANGLE, assert_faces, backed, block, bpy, instance, ngon, pieces, read

from furnisher.core.decor import KINDS
from furnisher.core.room import Piece, Room
from furnisher.scene import move
from furnisher.scene.move import move_pieces
from furnisher.scene.place import place_room

pytestmark = pytest.mark.usefixtures("blender")
SOFA = (2.1, 0.9, 0.85)
ROOM = Room(
    objects=(
        Piece("double_bed", (2, 2.9, 0), (1.8, 2.2, 1.1), look="green"),
        Piece("nightstand", (0.7, 3.8, 0), (0.5, 0.4, 0.5), pinned=True),
        Piece("pendant_lamp", (2.5, 2, 2), (0.5, 0.5, 0.6)),
        Piece("stool", (4, 1, 0), (1.1, 0.4, 0.45), 2.5, name="stool of oak"),
    ),
    decor=(
        Piece("painting", (2, 3.98, 1.4), KINDS["painting"].size),
        Piece("rug", (2, 2, 0), KINDS["rug"].size),
        Piece("table_lamp", (0.7, 3.8, 0.5), KINDS["table_lamp"].size, support=1),
    ),
)


def furnished(floor=None):
    floor = floor or ngon()
    empty = read(floor)
    place_room(ROOM, bpy.context.scene.collection, empty.frame, owner=empty.owner, unit=empty.unit)
    return floor


def moved(scene_room, handle, location, yaw):
    objects = [replace(p, location=location, yaw=yaw) if p.handle == handle else p for p in scene_room.room.objects]
    return replace(scene_room.room, objects=tuple(objects))


def worlds():
    bpy.context.view_layer.update()
    return {obj.name: np.array(obj.matrix_world) for obj in bpy.data.objects}


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_placed_room_reads_back_as_it_was(unit):
    bpy.context.scene.unit_settings.scale_length = unit
    scene_room = read(furnished(ngon(np.divide(RECTANGLE, unit), z=3 / unit)))
    found = (*scene_room.room.objects, *scene_room.room.decor)
    assert scene_room.generated == {piece.handle for piece in found}
    for piece, given in zip(found, (*ROOM.objects, *ROOM.decor), strict=True):
        assert (*piece.location, piece.yaw) == pytest.approx((*given.location, given.yaw), abs=1e-5)
        assert replace(piece, location=given.location, yaw=given.yaw) == given
    assert [piece.pinned for piece in scene_room.for_mode("generate").objects] == [False, True, False, False]


def test_a_moved_or_edited_piece_is_the_users():
    floor = furnished()
    bpy.data.objects["Stool Of Oak"].location.y += 0.5
    bpy.data.objects["Double Bed"].data.vertices[0].co.z += 0.01
    scene_room = read(floor)
    bed, _, lamp, stool = scene_room.for_mode("generate").objects
    assert (bed.pinned, lamp.pinned, stool.pinned) == (True, False, True)
    assert (*stool.location, *stool.size, stool.yaw) == pytest.approx((4, 1.5, 0, 1.1, 0.4, 0.45, 2.5), abs=0.01)
    assert not scene_room.for_mode("rearrange").objects[3].pinned


def test_new_pieces_get_the_style_of_those_that_stay():
    floor = furnished()
    style = bpy.data.objects["Nightstand"]["furnisher_style"]
    assert read(floor).for_mode("generate").style == style
    bpy.data.objects["Nightstand"]["furnisher_pinned"] = False
    assert [read(floor).for_mode(mode).style for mode in ("generate", "complete")] == [None, style]


@pytest.mark.parametrize("how", ["hide_viewport", "exclude"])
def test_a_layout_in_a_hidden_collection_is_put_aside(how):
    floor, collection = ngon(), bpy.data.collections.new("Layout")
    bpy.context.scene.collection.children.link(collection)
    empty = read(floor)
    place_room(ROOM, collection, empty.frame, owner=empty.owner)
    bpy.context.view_layer.update()
    bpy.data.objects["Double Bed"].hide_set(True)
    assert len(read(floor).generated) == 7
    setattr(bpy.context.view_layer.layer_collection.children["Layout"], how, True)
    assert read(floor) == empty


def test_generate_keeps_what_the_users_things_stand_on():
    floor = furnished()
    block("Tray", (0.3, 0.2, 0.05), (4, 1, 0.45))
    scene_room = read(floor)
    assert scene_room.for_mode("generate").objects[3].pinned
    assert not scene_room.for_mode("rearrange").objects[3].pinned


def test_pieces_left_in_the_void_are_strays_but_not_those_on_another_floor():
    floor = furnished()
    floor.location.x = 20
    assert read(floor).strays == {"Double Bed", "Pendant Lamp", "Stool Of Oak", "Painting", "Rug"}
    other = ngon(name="Other")
    assert not read(floor).strays
    assert len(read(other).generated) == 7


def test_a_moved_piece_takes_its_decor_along_and_stays_the_add_ons():
    floor = furnished()
    scene_room = read(floor)
    move_pieces(scene_room, moved(scene_room, "Nightstand", (4.5, 3, 0), -2.0))
    after = read(floor)
    assert after.generated == scene_room.generated
    assert after.room.decor[2].location == pytest.approx((4.5, 3, 0.5), abs=1e-5)
    assert bpy.data.objects["Nightstand"].rotation_euler[:] == pytest.approx((0, 0, -2), abs=1e-5)


@pytest.mark.parametrize("how", ["plain", "mirrored", "quaternion", "deltas", "stretched parent", "instance"])
def test_pieces_move_rigidly_with_what_stands_on_them(how):
    floor, sofa = ngon(), backed("Sofa", SOFA, (0.3, 0.2))
    sofa = instance("Sofa", [sofa]) if how == "instance" else sofa
    sofa.location = (2, 3, 0)
    if how == "mirrored":
        sofa.scale = (-1, 1, 1.1)
    elif how == "quaternion":
        sofa.rotation_mode = "QUATERNION"
    elif how == "deltas":
        sofa.delta_location.x, sofa.delta_rotation_euler.z, sofa.delta_scale.x = 0.2, 0.1, 0.9
    elif how == "stretched parent":
        sofa.parent, floor.scale = floor, (1.2, 1, 1)
    block("Cushion", (0.4, 0.4, 0.1), (2.3, 3, 0.45)), block("Crate", (0.5, 0.5, 0.5), (4.5, 0.5))
    scene_room, before, kept = read(floor), worlds(), (sofa.parent, sofa.data, sofa.scale.copy())
    undo = move_pieces(scene_room, moved(scene_room, sofa.name, (1, 1.5, 0), 1.0))

    piece, after = pieces(read(floor))[sofa.name], worlds()
    assert (*piece.location, *piece.size) == pytest.approx((1, 1.5, 0, *pieces(scene_room)[sofa.name].size), abs=1e-4)
    assert_faces(piece, 1.0)
    motions = {name: after[name] @ np.linalg.inv(before[name]) for name in before}
    assert motions["Cushion"] == pytest.approx(motions[sofa.name], abs=1e-4)
    assert motions["Crate"] == pytest.approx(np.identity(4))
    assert (sofa.parent, sofa.data, sofa.scale) == kept
    undo()
    assert all(np.array_equal(matrix, before[name]) for name, matrix in worlds().items())


def test_a_child_that_is_a_piece_of_its_own_does_not_go_along():
    floor, table = ngon(), block("Table", (1.4, 0.8, 0.75), (2, 2))
    chair = block("Chair", (0.5, 0.5, 0.9), (0, -1), parent=table, furnisher_category="chair", furnisher_pinned=True)
    scene_room, before = read(floor), worlds()
    move_pieces(scene_room, moved(scene_room, "Table", (3, 3, 0), math.pi / 2))
    assert worlds()["Chair"] == pytest.approx(before["Chair"], abs=1e-5)
    assert (chair.parent, table.location[:]) == (table, pytest.approx((3, 3, 0)))


def test_linked_locked_constrained_and_animated_pieces_stay(tmp_path):
    source = block("Bed", (1, 2, 0.6), (4.4, 2))
    bpy.data.libraries.write(str(tmp_path / "bed.blend"), {source})
    bpy.data.objects.remove(source)
    with bpy.data.libraries.load(str(tmp_path / "bed.blend"), link=True) as (_, linked):
        linked.objects = ["Bed"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    locked, bound, keyed, _ = (block("Chair", (0.5, 0.5, 0.9), (x, 2)) for x in (0.5, 1.3, 2.1, 2.9))
    locked.lock_location[0] = True
    bound.constraints.new("TRACK_TO").target = None
    keyed.keyframe_insert("location")
    assert [piece.pinned for piece in read(ngon()).for_mode("rearrange").objects] == [True] * 4 + [False]


def test_a_failure_midway_moves_nothing(monkeypatch):
    floor = furnished()
    scene_room, before, put = read(floor), worlds(), move._put
    result = replace(scene_room.room, objects=tuple(replace(piece, yaw=1) for piece in scene_room.room.objects))
    monkeypatch.setattr(move, "_put", lambda obj, world: 1 / 0 if obj.name == "Pendant Lamp" else put(obj, world))
    with pytest.raises(ZeroDivisionError):
        move_pieces(scene_room, result)
    assert all(np.array_equal(matrix, before[name]) for name, matrix in worlds().items())
    assert read(floor).generated == scene_room.generated


def test_reading_changes_nothing():
    floor = furnished()

    def state():
        return [(obj.name, list(obj.keys()), obj.matrix_basis.copy()) for obj in bpy.data.objects], len(bpy.data.meshes)

    before = state()
    assert read(floor) == read(floor)
    assert state() == before
