"""Pin, Re-roll, Swap and Clear."""

from collections import Counter

import pytest


def test_pin_takes_the_root_of_a_hierarchy(bpy, scene):
    scene.floor()
    sofa, leg = scene.box("Sofa", (2, 0.5, 0.1), (2.2, 0.9, 0.75)), scene.box("Leg", (1, 0, -0.1), (0.1, 0.1, 0.1))
    leg.parent = sofa
    scene.select(leg)
    bpy.ops.furnisher.pin()
    assert sofa["furnisher_pinned"] and "furnisher_pinned" not in leg
    bpy.ops.furnisher.pin(pinned=False)
    assert not sofa["furnisher_pinned"]


def test_reroll_makes_only_the_selection_anew(bpy, scene):
    scene.floor()
    bpy.ops.furnisher.generate(prompt="only a sofa, a coffee table and a plant")
    before, (plant,) = scene.layout(), scene.furniture("plant")
    scene.select(plant)
    seen = set()
    for _ in range(2):
        bpy.ops.furnisher.reroll()
        assert bpy.context.selected_objects == scene.furniture("plant")
        (new,) = set(scene.layout()) - set(before)
        seen.add(new)
    assert len(seen) == 2 and Counter(row[0] for row in scene.layout()) == Counter(row[0] for row in before)
    assert not any(obj.get("furnisher_pinned") for obj in scene.furniture())


def test_reroll_moves_the_users_own_piece_and_keeps_it(bpy, scene):
    scene.floor()
    wardrobe, bed = (
        scene.box("Wardrobe", (3, 1.5, 0), (1.6, 0.6, 2.1)),
        scene.box("Bed", (1.8, 3.35, 0), (1.7, 2.1, 0.9)),
    )
    places = scene.place(wardrobe), scene.place(bed)
    scene.select(wardrobe)
    bpy.ops.furnisher.reroll()
    assert scene.place(wardrobe) != places[0] and scene.place(bed) == places[1] and not scene.furniture()


def test_reroll_refuses_a_pinned_piece(bpy, scene, bedroom):
    scene.select(*scene.furniture("_bed"))
    bpy.ops.furnisher.pin()
    with pytest.raises(RuntimeError, match="not pinned"):
        bpy.ops.furnisher.reroll()


def test_swap_goes_round_the_models_and_keeps_place_and_pin(bpy, scene, bedroom):
    scene.select(*scene.furniture("_bed"))
    bpy.ops.furnisher.pin()
    before, shapes = scene.layout(), []
    while len(shapes) == len(set(shapes)):
        shapes.append(tuple(tuple(vertex.co) for vertex in bpy.context.object.data.vertices))
        bpy.ops.furnisher.swap()
        assert scene.layout() == before and bpy.context.object["furnisher_pinned"]
    assert len(shapes) > 2 and all(mesh.users for mesh in bpy.data.meshes)


def test_a_library_in_the_preferences_furnishes_and_swaps(bpy, scene, tmp_path):
    (tmp_path / "models").mkdir()
    for name, size in (("double bed a", (1.8, 2.1, 1.0)), ("double bed b", (1.7, 2.1, 0.95))):
        scene.select(scene.box(name, (0, 0, 0), size))
        bpy.ops.wm.obj_export(filepath=str(tmp_path / "models" / f"{name}.obj"), export_materials=False)
        bpy.ops.object.delete()
    bpy.ops.furnisher.add_library(filepath=f'"{tmp_path / "models"}"')
    (library,) = bpy.context.window_manager.furnisher.libraries
    assert "2" in library.summary
    scene.floor()
    bpy.ops.furnisher.generate(prompt="only a double bed, 1.8 x 2.1 x 1 m")
    scene.select(*scene.furniture())
    assets = {bpy.context.object.get("furnisher_asset")}
    for _ in range(20):
        bpy.ops.furnisher.swap()
        assets.add(bpy.context.object.get("furnisher_asset"))
    assert sum(".obj" in str(asset) for asset in assets) == 2
    bpy.ops.furnisher.remove_library(index=0)
    assert not bpy.context.window_manager.furnisher.libraries and len(list((tmp_path / "models").iterdir())) == 2


def test_swap_leaves_the_users_own_model(bpy, scene):
    scene.floor()
    scene.select(scene.box("Sofa", (2, 0.5, 0), (2.2, 0.9, 0.85)))
    before = scene.state()
    with pytest.raises(RuntimeError, match="no other model"):
        bpy.ops.furnisher.swap()
    assert scene.state() == before


def test_clear_keeps_pins_and_removes_the_rest_with_its_data(bpy, scene, bedroom):
    (bed,) = scene.furniture("_bed")
    bed["furnisher_pinned"] = True
    bpy.ops.furnisher.clear()
    assert scene.furniture() == [bed]
    bed["furnisher_pinned"] = False
    bpy.ops.furnisher.clear()
    assert list(bpy.data.objects) == [bedroom]
    assert list(bpy.data.meshes) == [bedroom.data] and not bpy.data.materials and not bpy.data.lights


def test_a_light_copied_out_of_a_lamp_outlives_it(bpy, scene):
    scene.floor()
    bpy.ops.furnisher.generate(prompt="only a floor lamp")
    copy = next(obj for obj in bpy.data.objects if obj.type == "LIGHT").copy()
    bpy.context.scene.collection.objects.link(copy)
    copy.location.x += 2
    place = scene.place(copy)
    bpy.ops.furnisher.clear()
    assert [obj for obj in bpy.data.objects if obj.type == "LIGHT"] == [copy] and scene.place(copy) == place


def test_a_small_ceiling_lamp_takes_its_light_with_it(bpy, scene):
    scene.floor()
    bpy.ops.furnisher.generate(prompt="only a ceiling lamp 0.3 m wide and 0.3 m deep")
    assert any(obj.type == "LIGHT" for obj in bpy.data.objects)
    bpy.ops.furnisher.clear()
    assert not any(obj.type == "LIGHT" for obj in bpy.data.objects)
