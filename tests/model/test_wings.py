import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model.layouts import piece
from shapely.geometry import box

from furnisher.core.categories import HANGING
from furnisher.core.geometry import door_zone, floor_polygon, footprint
from furnisher.core.options import Options
from furnisher.core.pipeline import furnish
from furnisher.core.refine.walkways import is_valid
from furnisher.core.room import Opening, Room
from furnisher.core.wings import bare_wings
from furnisher.training.variants import warp

SOFA, SCREEN = piece("sofa", 5.5, 3.03, pinned=True), piece("tv_stand", 5.5, 0.23, math.pi, pinned=True)
ELL = Room(
    ((0, 0), (7, 0), (7, 3.5), (2.5, 3.5), (2.5, 7), (0, 7)),
    openings=(Opening("door", (0.3, 0), (1.2, 0), 0, 2.1),),
    objects=(SOFA, SCREEN, piece("armchair", 3.2, 2, pinned=True), piece("sideboard", 0.22, 2.6, math.pi / 2)),
    room_type="living_dining",
)
WING = box(0, 3.5, 2.5, 7)


def mains(room):
    return [zone.menu & {"desk", "dining_table", "armchair"} for zone in bare_wings(room)]


def in_the_wing(room):
    return {p.category for p in room.objects if p.category not in HANGING and WING.intersects(footprint(p, -0.1))}


@given(st.floats(0, 6.3), st.floats(-1e3, 1e3))
def test_a_wing_is_found_clear_of_doors_and_furniture_however_the_room_lies(angle, far):
    turn = complex(math.cos(angle), math.sin(angle))
    room = warp(ELL, lambda z: z * turn + far, lambda z: z * turn)
    (zone,) = bare_wings(room)
    wing = floor_polygon(zone.room)
    assert 7 < wing.area < 11
    assert floor_polygon(room).buffer(1e-6).covers(wing)
    assert min(wing.distance(footprint(p)) for p in room.objects) > 0.69
    assert not wing.intersects(door_zone(room.openings[0], floor_polygon(room)))


def test_a_wing_gets_what_the_room_has_none_of():
    assert mains(ELL) == [{"desk"}]
    assert mains(replace(ELL, objects=(*ELL.objects, piece("desk", 3, 0.4)))) == [{"armchair"}]
    assert mains(replace(ELL, room_type="living_room", objects=ELL.objects[:3])) == [{"dining_table"}]
    assert mains(replace(ELL, room_type="kitchen")) == []
    assert "sideboard" not in bare_wings(replace(ELL, room_type="dining_room"))[0].menu


def test_an_entrance_and_the_view_of_a_screen_are_no_wings():
    assert not bare_wings(replace(ELL, openings=(*ELL.openings, Opening("door", (0, 5.9), (0, 5), 0, 2.1))))
    long = Room(((0, 0), (2.4, 0), (2.4, 6), (0, 6)), objects=(piece("sofa", 1.2, 5.5),), room_type="living_room")
    assert bare_wings(long)
    assert not bare_wings(replace(long, objects=(*long.objects, piece("tv_stand", 1.2, 0.23, math.pi))))


def test_two_wings_never_share_floor():
    floor = box(0, 0, 3, 3) | box(2, 2, 5.5, 5.5)
    (zone,) = bare_wings(Room(tuple(floor.exterior.coords[:-1]), room_type="bedroom"))
    assert floor_polygon(zone.room).bounds == pytest.approx((2, 2, 5.5, 5.5))


@pytest.mark.parametrize("wanted", [{}, {"desk": 0, "bookcase": 0}])
def test_hardly_a_room_keeps_its_wing_bare_and_none_gets_what_was_excluded(wanted):
    room = replace(ELL, room_type="bedroom", objects=(piece("double_bed", 5.5, 2.42, pinned=True),))
    rooms = furnish([room], Options(clip=False, decor=False, device="cpu", count=12, wanted=wanted))
    assert all(map(is_valid, rooms))
    assert not any(p.category in wanted for result in rooms for p in result.objects)
    assert sum(bool(in_the_wing(result)) for result in rooms) >= 11


def test_a_wing_stays_bare_when_nothing_more_is_to_be_added():
    room = replace(ELL, objects=(SOFA,))
    (result,) = furnish([room], Options(clip=False, device="cpu", wanted={"coffee_table": 1}, fill=False))
    assert [p.category for p in result.objects] == ["sofa", "coffee_table"]
