"""Generate, Complete and Rearrange, through the operators."""

import math
from collections import Counter

import pytest

pytest.importorskip("bpy")

from mathutils import Vector


def on_floor(floor, obj):
    start = floor.matrix_world.inverted() @ (obj.matrix_world.translation + Vector((0, 0, 1)))
    return floor.ray_cast(start, (0, 0, -1))[0]


def test_generate_furnishes_a_moved_turned_scaled_concave_floor(bpy, scene):
    floor = scene.floor(location=(310, -42, 3))
    floor.rotation_euler.z, floor.scale = 0.6, (1.1, 0.9, 1)
    assert bpy.ops.furnisher.generate(room_type="BEDROOM", seed=3) == {"FINISHED"}
    (bed,) = scene.furniture("_bed")
    assert bed.location.z == pytest.approx(3) and all(on_floor(floor, obj) for obj in scene.furniture())
    assert math.sin(2 * (bed.rotation_euler.z - 0.6)) == pytest.approx(0, abs=0.02)
    assert [collection.name for collection in bed.users_collection] == ["Plane Furniture"]


def test_a_seed_gives_one_room_and_presses_leave_nothing_behind(bpy, scene):
    scene.floor()
    bpy.ops.furnisher.generate(room_type="BEDROOM", seed=1)
    first, count = scene.layout(), len(bpy.data.objects)
    bpy.ops.furnisher.generate(room_type="BEDROOM", seed=2)
    assert scene.layout() != first
    bpy.ops.furnisher.generate(room_type="BEDROOM", seed=1)
    assert scene.layout() == first and len(bpy.data.objects) == count and len(bpy.data.collections) == 1
    assert all(block.users for block in (*bpy.data.meshes, *bpy.data.lights, *bpy.data.materials))
    assert scene.furniture("_bed")[0].name[-1].isalpha()


def test_a_pair_shares_its_mesh(scene, bedroom):
    left, right = scene.furniture("nightstand")
    assert left.data == right.data


@pytest.mark.parametrize("change", ["pin", "move", "edit", "copy", "parent"])
def test_generate_loses_nothing_of_the_users(bpy, scene, bedroom, change):
    obj = scene.furniture("_bed")[0]
    if change == "pin":
        scene.select(obj)
        bpy.ops.furnisher.pin()
    elif change == "move":
        obj.location += obj.matrix_world.to_3x3() @ Vector((0, -0.1, 0))
    elif change == "edit":
        obj.data.vertices[0].co.z += 0.01
    elif change == "copy":
        obj = obj.copy()
        bpy.context.scene.collection.objects.link(obj)
    else:
        child = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        bpy.context.scene.collection.objects.link(child)
        child.parent, child.location, obj = obj, (0, -1, 1.5), child
    name, place = obj.name, scene.place(obj)
    obj["mine"] = True
    bpy.ops.furnisher.generate(seed=5)
    assert bpy.data.objects[name]["mine"] and scene.place(bpy.data.objects[name]) == place


def test_complete_adds_round_the_users_furniture(bpy, scene):
    bed = scene.box("SM_Bed_01", (1.8, 3.35, 0), (1.7, 2.1, 0.9))
    place = scene.place(bed)
    scene.floor()
    bpy.ops.furnisher.complete()
    assert scene.place(bed) == place and scene.furniture() and not scene.furniture("_bed")


def test_rearrange_from_a_pinned_bed_brings_its_nightstands(bpy, scene, bedroom):
    (bed,), before = scene.furniture("_bed"), {obj.name: obj.data for obj in scene.furniture()}
    depth = bed["furnisher_size"][1]
    bed.location, bed.rotation_euler.z = (
        ((1.8, 4.4 - depth / 2, 0), 0) if bed.location.y < 2 else ((2.6, depth / 2, 0), math.pi)
    )
    scene.select(bed)
    bpy.ops.furnisher.pin()
    place = scene.place(bed)
    assert bpy.ops.furnisher.rearrange() == {"FINISHED"}
    assert scene.place(bed) == place and {obj.name: obj.data for obj in scene.furniture()} == before
    assert all((obj.location - bed.location).length < 1.9 for obj in scene.furniture("nightstand"))


def test_gentle_rearrange_stays_near(bpy, scene, bedroom):
    (bed,) = scene.furniture("_bed")
    bed.rotation_euler.z += 0.08
    before = {obj: obj.location.copy() for obj in scene.furniture()}
    bpy.ops.furnisher.rearrange(gentle=True, seed=9)
    assert max((obj.location - old).length for obj, old in before.items()) < 0.6
    assert math.sin(2 * bed.rotation_euler.z) == pytest.approx(0, abs=0.02)


def test_with_nothing_selected_the_last_floor_is_meant(bpy, scene, bedroom):
    before = scene.layout()
    scene.select()
    bpy.ops.furnisher.generate(seed=4)
    assert scene.layout() != before and all(on_floor(bedroom, obj) for obj in scene.furniture())


def test_a_selected_piece_of_the_users_leads_to_its_floor_in_a_fresh_scene(bpy, scene):
    floor, sofa = scene.floor(), scene.box("Sofa.001", (2, 0.5, 0), (2.2, 0.9, 0.85))
    scene.select(sofa)
    bpy.ops.furnisher.complete()
    assert scene.furniture() and all(on_floor(floor, obj) for obj in scene.furniture())


def test_several_floors_each_get_their_own_type(bpy, scene):
    floors = scene.floor("One"), scene.floor("Two", location=(6, 0, 0))
    bpy.ops.furnisher.set_room_type(object="One", room_type="BEDROOM")
    bpy.ops.furnisher.set_room_type(object="Two", room_type="DINING_ROOM")
    scene.select(*floors)
    bpy.ops.furnisher.generate()
    assert on_floor(floors[0], scene.furniture("_bed")[0]) and on_floor(floors[1], scene.furniture("dining_table")[0])
    scene.select(scene.furniture("dining_table")[0])
    bed = scene.furniture("_bed")[0]
    bpy.ops.furnisher.clear()
    assert bed in scene.furniture() and all(on_floor(floors[0], obj) for obj in scene.furniture())


def test_faces_selected_in_edit_mode_stay_the_floor(bpy, scene):
    vertices = [(x, y, 0) for x in (0, 4, 9) for y in (0, 4)]
    floor = scene.mesh("Plane", vertices, [(0, 2, 3, 1), (2, 4, 5, 3)])
    scene.select(floor)
    bpy.ops.object.mode_set(mode="EDIT")
    import bmesh

    faces = list(bmesh.from_edit_mesh(floor.data).faces)
    faces[0].select_set(False)
    faces[1].select_set(True)
    for seed in (0, 1):
        bpy.ops.furnisher.generate(seed=seed)
        assert bpy.context.mode == "OBJECT" and min(obj.location.x for obj in scene.furniture()) > 4


def test_the_panels_settings_reach_the_model(bpy, scene):
    scene.floor()
    for category in ("ARMCHAIR", "ARMCHAIR", "PLANT", "DESK"):
        bpy.ops.furnisher.add_wanted(category=category)
    bpy.ops.furnisher.remove_wanted(index=2)
    settings = bpy.context.scene.furnisher
    settings.fill, settings.decor, settings.style = False, False, "INDUSTRIAL"
    bpy.ops.furnisher.generate()
    made = [obj for obj in bpy.data.objects if "furnisher_category" in obj]
    assert Counter(obj["furnisher_category"] for obj in made) == {"armchair": 2, "plant": 1}
    assert {obj["furnisher_style"] for obj in made} == {"industrial"}


def test_a_calls_prompt_does_not_linger(bpy, scene, bedroom):
    bpy.ops.furnisher.generate(room_type="DINING_ROOM")
    assert not scene.furniture("_bed")


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_prompt_with_no_floor_is_furnished_round_the_cursor(bpy, scene, unit):
    bpy.context.scene.unit_settings.system, bpy.context.scene.unit_settings.scale_length = "METRIC", unit
    for x in (20, 50):
        scene.select()
        bpy.context.scene.cursor.location = cursor = Vector((x, 5, 1)) / unit
        bpy.ops.furnisher.generate(prompt="only a sofa and a coffee table")
        (floor,) = bpy.context.selected_objects
        near = [obj for obj in scene.furniture() if (obj.location - cursor).length < 4 / unit]
        assert len(near) == 2 and all(on_floor(floor, obj) for obj in near)
    assert len(scene.furniture()) == 4


def test_what_came_of_a_prompt_is_kept_for_the_panel(bpy, scene):
    scene.floor(outline=[(0, 0), (4, 0), (4, 4), (0, 4)])
    bpy.ops.furnisher.generate(prompt="A double bed. A flurble.")
    lines = [(line.kind, line.text) for line in bpy.context.scene.furnisher.last.lines]
    assert any(kind == "understood" and "bed" in text for kind, text in lines)
    assert any(kind == "ignored" and "flurble" in text for kind, text in lines)
    bpy.ops.furnisher.rearrange(prompt="a bunk bed")
    assert any(line.kind == "unmet" and "bunk" in line.text for line in bpy.context.scene.furnisher.last.lines)


def test_variations_step_forward_and_back(bpy, scene):
    scene.floor()
    bpy.ops.furnisher.set_room_type(room_type="BEDROOM")
    bpy.ops.furnisher.generate(seed=7)
    first = scene.layout()
    bpy.ops.furnisher.variation(step=1)
    assert scene.layout() != first and bpy.context.scene.furnisher.seed == 8
    bpy.ops.furnisher.variation(step=-1)
    assert scene.layout() == first


def test_a_variation_of_complete_replaces_only_what_that_added(bpy, scene):
    scene.floor()
    bpy.ops.furnisher.generate(prompt="only a double bed")
    bed = scene.furniture("_bed")[0]
    bpy.ops.furnisher.complete()
    first = scene.layout()
    bpy.ops.furnisher.variation(step=1)
    assert scene.layout() != first and bed in scene.furniture()
    bpy.ops.furnisher.variation(step=-1)
    assert scene.layout() == first


def test_the_example_room_stands_clear_of_the_default_cube(bpy, scene):
    scene.box("Cube", (0, 0, -1), (2, 2, 2))
    bpy.ops.furnisher.add_example()
    bpy.ops.furnisher.generate()
    assert len(scene.furniture()) > 2 and min(obj.location.x for obj in scene.furniture()) > 1
