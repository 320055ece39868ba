"""Correcting what was detected, and the overlay that shows it."""

import math

import pytest

pytest.importorskip("bpy")

from mathutils import Vector


@pytest.fixture
def read(bpy):
    from furnisher.scene import survey

    def read():
        seen = survey.refresh(bpy.context)
        assert seen.problem is None
        return seen.rooms[0]

    return read


def kinds(scene_room):
    return sorted(opening.kind for opening in scene_room.room.openings or ())


def test_a_door_snaps_to_the_nearest_wall_and_moves_with_the_floor(bpy, scene, read):
    floor = scene.floor()
    floor.scale = (1.5, 1, 1)
    bpy.ops.furnisher.add_marker(kind="DOOR", location=(0.2, 0.1, 0))
    (door,) = read().room.openings
    assert sorted((door.start, door.end)) == [pytest.approx((0, 0), abs=0.02), pytest.approx((0.9, 0), abs=0.02)]
    floor.location.y = 10
    (door,) = read().room.openings
    assert door.start[1] == pytest.approx(10, abs=0.01)


def test_furniture_keeps_off_a_clear_area(bpy, scene):
    scene.floor()
    bpy.ops.furnisher.add_marker(kind="KEEP_CLEAR", location=(4.2, 1.6, 0), width=2)
    bpy.ops.furnisher.generate(room_type="BEDROOM")
    standing = [obj.location for obj in scene.furniture() if obj.location.z == 0]
    assert standing and not any(x > 3.2 and 0.6 < y < 2.6 for x, y, _ in standing)


@pytest.mark.parametrize("source", ["object", "gap"])
def test_an_opening_is_switched_and_removed(bpy, scene, read, source):
    bpy.ops.furnisher.add_example()
    for name in ("Door", "Window") if source == "gap" else ():
        bpy.data.objects.remove(bpy.data.objects[name])

    def correct(kind, **how):
        index = [opening.kind for opening in read().room.openings].index(kind)
        bpy.ops.furnisher.correct_opening(index=index, **how)

    count = len(bpy.data.meshes)
    assert kinds(read()) == ["door", "window"]
    correct("window", remove=True)
    assert kinds(read()) == ["door"]
    correct("door")
    assert kinds(read()) == ["window"]
    correct("window")
    assert kinds(read()) == ["door"]
    correct("door", remove=True)
    assert kinds(read()) == [] and len(bpy.data.meshes) == count


def test_category_and_front_are_corrected_without_moving_the_object(bpy, scene, read):
    floor, thing = scene.floor(), scene.box("Sofa", (2, 0.5, 0), (2.2, 0.9, 0.85))
    place = scene.place(thing)
    for kind, category in (("DESK", "desk"), ("OBSTACLE", "obstacle"), ("KEEP_CLEAR", "keep_clear"), ("AUTO", "sofa")):
        bpy.ops.furnisher.mark(object="Sofa", kind=kind)
        assert [piece.category for piece in read().room.objects] == [category]
    yaw = read().room.objects[0].yaw
    bpy.ops.furnisher.turn_front(object="Sofa")
    assert math.sin(read().room.objects[0].yaw - yaw) == pytest.approx(1) and scene.place(thing) == place
    scene.select(thing)
    bpy.ops.furnisher.mark(kind="IGNORE")
    scene.select(floor)
    assert not read().room.objects


def test_the_overlay_has_the_outline_the_doors_zone_and_the_pins(bpy, scene, read):
    from furnisher.scene.overlay import shapes

    scene.floor()
    scene.box("Bed", (1.8, 3.35, 0), (1.7, 2.1, 0.9))["furnisher_pinned"] = True
    bpy.ops.furnisher.add_marker(kind="DOOR", location=(3, 0, 0))
    drawn = {}
    for colour, kind, points in shapes(read()):
        drawn.setdefault((colour, kind), []).extend(map(Vector, points))
    assert len(drawn["outline", "LINES"]) == 12
    assert max(point.y for point in drawn["door", "TRIS"]) == pytest.approx(0.9, abs=0.02)
    assert max(point.z for point in drawn["pin", "LINES"]) > 0.9
