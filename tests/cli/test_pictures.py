import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageColor

from furnisher.core.plan import GLASS, INK, draw_plan
from furnisher.core.room import Opening, Piece, Room
from furnisher.core.viewpoints import choose_viewpoints

L_SHAPE = ((0, 0), (7, 0), (7, 3), (3.5, 3), (3.5, 7), (0, 7))


def turned(points, angle):
    return tuple(
        (x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)) for x, y in points
    )


def spots(image, colour, within=np.s_[:, :]):
    return np.argwhere((np.array(image)[within] == ImageColor.getrgb(colour)).all(-1))


@pytest.mark.parametrize(("yaw", "side"), [(0, (1, 0)), (math.pi / 2, (0, 1))])
def test_a_plan_marks_fronts_and_windows_on_their_sides(yaw, side):
    bed, window = Piece("double_bed", (2, 2, 0), (2, 2, 1), yaw), Opening("window", (1, 4), (3, 4), 1, 2)
    plan = draw_plan(Room(((0, 0), (4, 0), (4, 4), (0, 4)), openings=(window,), objects=(bed,)), 800)
    ink = spots(plan, INK, np.s_[200:600, 200:600]).mean(0) - 200
    assert ink @ side > 30 > abs(ink @ side[::-1])
    assert spots(plan, GLASS)[:, 0].max() < 100


def test_a_plan_of_a_room_that_failed_can_be_drawn():
    assert draw_plan(Room(((0, 0), (4, 4), (4, 0), (0, 4)), id="\ud800\n", error="crosses itself"), 64).size == (64, 64)


@settings(max_examples=8)
@given(st.floats(0, math.tau), st.sampled_from([0.6, 1, 1.6]))
def test_the_camera_stands_in_the_room_and_sees_the_front_of_the_sofa(angle, aspect):
    sofa = Piece("sofa", (*turned([(1.75, 6.5)], angle)[0], 0), (2.2, 0.9, 0.85), angle)
    room = Room(turned(L_SHAPE, angle), objects=(sofa,))
    (view,) = choose_viewpoints(room, 1, aspect)
    sight = np.subtract(sofa.location[:2], view.location[:2])
    assert shapely.Polygon(room.floor).contains(shapely.LineString([view.location[:2], sofa.location[:2]]))
    assert sight @ (math.cos(view.heading), math.sin(view.heading)) > 0.85 * np.linalg.norm(sight)
    assert sight @ sofa.front < 0


def test_the_camera_keeps_out_of_curtains():
    sofa = Piece("sofa", (1.75, 6.5, 0), (2.2, 0.9, 0.85))
    (view,) = choose_viewpoints(Room(L_SHAPE, objects=(sofa,)), 1, 1.6)
    curtain = Piece("curtain", (*view.location[:2], 0), (0.5, 0.2, 2.4))
    (other,) = choose_viewpoints(Room(L_SHAPE, objects=(sofa,), decor=(curtain,)), 1, 1.6)
    assert math.dist(view.location, other.location) > 0.25


def test_an_empty_room_has_views_too():
    assert len(set(choose_viewpoints(Room(L_SHAPE), 3, 1.6))) == 3


@settings(max_examples=8)
@given(angle=st.floats(0, math.tau), clockwise=st.booleans())
def test_walls_close_the_room_except_at_its_openings(angle, clockwise):
    bpy = pytest.importorskip("bpy")
    from furnisher.scene.files import empty_scene
    from furnisher.scene.shell import build_shell

    door, window = (
        Opening("door", *turned([(2, 0), (1, 0)], angle), 0, 2.1),
        Opening("window", *turned([(0, 4), (0, 6)], angle), 0.9, 2.2),
    )
    column = turned([(5, 1), (5.3, 1), (5.3, 1.3), (5, 1.3)], angle)
    scene = empty_scene()
    floor = build_shell(
        Room(turned(L_SHAPE, angle)[:: -1 if clockwise else 1], (column,), (door, window, door)), scene.collection
    )

    def hit(x, y, z, way):
        start, direction = turned([(x, y), way], angle)
        return scene.ray_cast(bpy.context.evaluated_depsgraph_get(), (*start, z), (*direction, 0))[4].name

    assert sum(face.area * face.normal.z for face in floor.data.polygons) == pytest.approx(35 - 0.09, abs=1e-3)
    assert [hit(1.5, 1, z, (0, -1)) for z in (0.05, 1, 2.4)] == ["Door", "Door", "Walls"]
    assert [hit(1, 4.7, z, (-1, 0)) for z in (0.05, 0.5, 1.5, 2.4)] == ["Skirting", "Walls", "Window", "Walls"]
    assert "Door.001" not in scene.objects
