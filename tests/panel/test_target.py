"""Which floor a selection means."""

import pytest


@pytest.fixture
def floors(bpy, scene):
    from furnisher.scene.target import target_floors

    def floors(*selected):
        scene.select(*selected)
        return [obj.name for obj in target_floors(bpy.context)]

    return floors


def test_a_nameless_box_means_the_floor_under_it(scene, floors):
    scene.floor()
    assert floors(scene.box("Cube", (2, 2, 0), (1.7, 2.1, 0.9))) == ["Plane"]


def test_selecting_all_means_the_floors(bpy, scene, floors):
    bpy.ops.furnisher.add_example()
    bpy.ops.object.camera_add()
    scene.box("Cube", (0, 0, 0), (0.1, 3, 2.6))
    scene.box("Sofa", (1, 1, 0), (2, 0.9, 0.8))
    assert floors(*bpy.data.objects) == ["Floor"]


def test_a_floor_may_have_a_fixtures_name(scene, floors):
    scene.floor("Ground", location=(0, 0, -0.1))
    assert floors(scene.floor("Kitchen and dining")) == ["Kitchen and dining"]


def test_after_a_press_other_floors_are_still_their_own(scene, bedroom, floors):
    bend = scene.floor("Bend", [(3.6, 3.2), (7, 3.2), (7, 6), (3.6, 6)])
    upper, scrap = scene.floor("Upper", location=(0, 0, 2.9)), scene.floor("Scrap", [(1, 1), (1.3, 1), (1.3, 1.3)])
    for obj in (bend, upper, scrap, scene.box("Cube", (2.6, 0, 0), (5, 0.15, 2.6))):
        assert floors(obj) == [obj.name]


def test_a_piece_upstairs_does_not_mean_the_floor_below(bpy, scene, floors):
    scene.floor("Floor 1", location=(0, 0, 2.9))
    scene.floor("Floor 0")
    bpy.ops.furnisher.generate(prompt="only a chair")
    assert floors(scene.box("Sofa", (2, 2, 2.9), (2, 0.9, 0.8))) == ["Floor 1"]


def test_a_piece_finds_its_floor_after_that_is_renamed(scene, bedroom, floors):
    bedroom.name = "Guests"
    assert floors(*scene.furniture("_bed")) == ["Guests"]
