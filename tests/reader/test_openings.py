import math

import pytest
import shapely
from reader.scenes import (
    RECTANGLE,
    add,
    assert_openings,
    assert_outline,
    block,
    boxes,
    bpy,
    mesh,
    modify,
    ngon,
    read,
    wall_spans,
)

from furnisher.core.room import DEFAULT_HEIGHT, Opening, Room
from furnisher.scene.shell import build_shell

pytestmark = pytest.mark.usefixtures("blender")
DOOR, WINDOW = ("door", (1, 0), (1.9, 0), 0, 2.05), ("window", (5, 1), (5, 2.5), 0.9, 2.3)


def leaf(name, **properties):
    return boxes(name, (1, 1.9, -0.06, -0.02, 0, 2.05), **properties)


def pane(name, **properties):
    return boxes(name, (5.05, 5.1, 1, 2.5, 0.9, 2.3), **properties)


def test_a_bare_floor_has_unknown_openings_and_the_usual_height():
    room = read(ngon()).room
    assert (room.openings, room.height) == (None, DEFAULT_HEIGHT)


@pytest.mark.parametrize(
    ("door", "window"),
    [
        *[("Door.001", "SM_Window_02"), ("Tür", "Fenster"), ("Porte", "Fenêtre"), ("puerta_1", "Ventana")],
        *[("Дверь", "Окно"), ("门", "窗户"), ("IfcDoor/T1", "IfcWindow/F1"), ("FirstFloor_Door", "BedroomWindow")],
    ],
)
def test_openings_by_name(door, window):
    leaf(door), pane(window)
    scene_room = read(ngon())
    assert_openings(scene_room, DOOR, WINDOW)
    assert {opening.extra["object"] for opening in scene_room.room.openings} == {door, window}
    assert scene_room.room.objects == ()


@pytest.mark.parametrize(
    ("owner", "door", "window"),
    [
        (bpy.types.Object, "DoorObjectGenerator", "WindowPanelGenerator"),
        (bpy.types.Mesh, "archipack_door", "archipack_window"),
    ],
)
def test_openings_by_the_properties_of_archimesh_and_archipack(owner, door, window):
    settings = type("Settings", (bpy.types.PropertyGroup,), {})
    bpy.utils.register_class(settings)
    for obj, key in ((leaf("A"), door), (pane("B"), window)):
        setattr(owner, key, bpy.props.CollectionProperty(type=settings))
        getattr(obj if owner is bpy.types.Object else obj.data, key).add()
        delattr(owner, key)  # the file is opened without the add-on
    bpy.utils.unregister_class(settings)
    boxes("C", (1, 1.9, -0.5, 0.5, 0, 2.05), archipack_hole=True)
    scene_room = read(ngon())
    assert_openings(scene_room, DOOR, WINDOW)
    assert scene_room.room.objects == ()


def test_openings_by_ifc_properties():
    leaf("A", ifc_class="IfcDoor"), pane("B", IfcType="IfcWindowStandardCase")
    boxes("IfcSpace/Room", (0, 5, 0, 4, 0, 2.2))
    assert_openings(read(ngon()), DOOR, WINDOW)


def test_what_only_sounds_like_a_door_is_none():
    leaf("Wardrobe door"), pane("Window curtain"), block("Door handle", (0.15, 0.05, 0.05), (3, 0, 1))
    block("Doormat", (0.8, 0.5, 0.01), (3, 0.3)), leaf("Door of the next room", at=(0, -0.5, 0))
    assert read(ngon()).room.openings is None


@pytest.mark.parametrize("loose", [False, True])
def test_gaps_in_walls(loose):
    for spans in [[span] for span in wall_spans()] if loose else [wall_spans()]:
        boxes("Cube", *spans)
    scene_room = read(ngon())
    assert_openings(scene_room, DOOR, WINDOW)
    assert (scene_room.room.height, scene_room.room.objects) == (pytest.approx(2.7), ())


def test_gaps_in_loose_walls_that_stand_on_the_floor():
    for span in wall_spans():
        boxes("Cube", span)
    scene_room = read(boxes("Floor", (-0.2, 5.2, -0.2, 4.2, -0.1, 0)))
    assert_outline(scene_room, RECTANGLE)
    assert_openings(scene_room, DOOR, WINDOW)
    assert scene_room.room.objects == ()


def test_a_gap_and_what_fills_it_are_one_opening():
    boxes("Walls", *wall_spans()), leaf("Door"), boxes("Door frame", (0.9, 2, -0.1, 0.02, 0, 2.15)), pane("Cube")
    assert_openings(read(ngon()), DOOR, WINDOW)


def test_a_gap_without_a_lintel_is_a_door_and_a_missing_wall_is_not():
    boxes("Walls", *wall_spans(lintel=False)[:-1])
    assert_openings(read(ngon()), DOOR[:3], WINDOW)


def test_a_door_beside_a_window():
    boxes(
        "Wall",
        (0, 1, -0.2, 0, 0, 2.6),
        (3.5, 5, -0.2, 0, 0, 2.6),
        (1, 3.5, -0.2, 0, 2.2, 2.6),
        (1.9, 3.5, -0.2, 0, 0, 0.8),
    )
    assert_openings(read(ngon()), DOOR[:3], ("window", (1.9, 0), (3.5, 0), 0.8, 2.2), within=0.1)


def test_a_boolean_cuts_a_gap_and_its_cutter_is_no_obstacle():
    cutter = boxes("Cube", (1, 1.9, -0.5, 0.5, -0.1, 2.05))
    modify(boxes("Wall", (0, 5, -0.2, 0, 0, 2.6)), "BOOLEAN", object=cutter)
    scene_room = read(ngon())
    assert_openings(scene_room, DOOR)
    assert scene_room.room.objects == ()


def test_a_pane_flush_in_a_wall_is_known_by_its_material():
    walls = boxes("Walls", *wall_spans(), (5, 5.2, 1, 2.5, 0.9, 2.3))
    for name in ("Paint", "Glass"):
        walls.data.materials.append(bpy.data.materials.new(name))
    for face in walls.data.polygons[-6:]:
        face.material_index = 1
    assert_openings(read(ngon()), DOOR, WINDOW)


def test_a_gap_in_a_round_wall():
    ring = shapely.Point(0, 0).buffer(3).exterior.coords[:-1]
    points = [(x, y, z) for i, (x, y) in enumerate(ring) for z in (0, 2.1, 2.6)]
    quads = [
        (3 * i + j, 3 * i + j + 1, (3 * i + j + 4) % len(points), (3 * i + j + 3) % len(points))
        for i in range(64)
        for j in (0, 1)
    ]
    mesh("Wall", points, [quad for index, quad in enumerate(quads) if index not in (0, 2, 126)])
    assert_openings(read(ngon(ring)), ("door", ring[-1], ring[2], 0, 2.1))


@pytest.mark.parametrize("angle", [0.5, 1.2])
def test_a_door_that_stands_open(angle):
    boxes("Door", (0, 0.9, -0.02, 0.02, 0, 2.05), at=(1, 0, 0), yaw=angle)
    scene_room = read(ngon())
    assert_openings(scene_room, DOOR, within=0.05)
    assert scene_room.room.objects == ()


def test_a_group_of_windows_is_several_and_the_parts_of_a_door_are_one():
    group, door = add("Windows"), add("Door_Group")
    pane("Window", parent=group), pane("Window", parent=group, at=(-5.15, 0, 0))
    leaf("Panel", parent=door), block("Knob", (0.05, 0.1, 0.05), (1.8, 0, 1), parent=door)
    assert_openings(read(ngon()), DOOR, WINDOW, ("window", (0, 1), (0, 2.5)))


def test_markers_add_replace_and_remove_openings():
    boxes("Walls", *wall_spans())
    add("Empty", at=(2, 3.8, 0), furnisher_role="door").empty_display_size = 0.1
    boxes("Mark", (4.9, 5.1, 1.2, 2.2, 0, 2.1), furnisher_role="door")
    boxes("Mark", (0.9, 2, -0.1, 0.1, 0, 2), furnisher_role="ignore").hide_render = True
    assert_openings(read(ngon()), ("door", (1.55, 4), (2.45, 4), 0, 2.1), ("door", (5, 1.2), (5, 2.2), 0, 2.1))


@pytest.mark.parametrize("name", ["Ceiling", "Plane"])
def test_the_ceiling_gives_the_height_even_when_hidden(name):
    boxes("Walls", *wall_spans(3.5)), block("Beam", (5, 0.2, 0.2), (2.5, 2, 2.9))
    ceiling = ngon(name=name, z=3.1)
    bpy.context.view_layer.update()
    ceiling.hide_set(True)
    room = read(ngon()).room
    assert (room.height, room.objects) == (pytest.approx(3.1), ())


def test_a_built_shell_reads_back():
    def turn(*points):
        return [(x * math.cos(0.4) - y * math.sin(0.4), x * math.sin(0.4) + y * math.cos(0.4)) for x, y in points]

    expected = [(kind, *turn(start, end), *heights) for kind, start, end, *heights in (DOOR, WINDOW)]
    hole = turn((2, 2), (2.4, 2), (2.4, 2.4), (2, 2.4))
    room = Room(tuple(turn(*RECTANGLE)), (tuple(hole),), tuple(Opening(*one) for one in expected), height=2.9)
    scene_room = read(build_shell(room, bpy.context.scene.collection))
    assert_outline(scene_room, room.floor, [hole])
    assert_openings(scene_room, *expected, within=0.05)
    assert (scene_room.room.height, scene_room.room.objects, scene_room.room.decor) == (pytest.approx(2.9), (), ())
