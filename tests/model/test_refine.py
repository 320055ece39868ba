import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from model.layouts import NAMES, ROOM, piece, tensors

from furnisher.core.boxes import bodies, relate
from furnisher.core.encode import Frame, decode_layout, encode_layout, encode_site, frame_of
from furnisher.core.geometry import floor_polygon, footprint, swing
from furnisher.core.refine.judge import judge
from furnisher.core.refine.repair import refine
from furnisher.core.refine.ties import invert
from furnisher.core.refine.walkways import check_access, is_valid
from furnisher.core.room import Opening, Piece, Room
from furnisher.core.tensors import OPEN, WALL

place, extent, angle = st.floats(-2, 2), st.floats(0.2, 2), st.floats(-3.1, 3.1)
boxes = st.builds(
    Piece, st.just("stool"), st.tuples(place, place, st.just(0)), st.tuples(extent, extent, extent), angle
)


def refined(*pieces, room=ROOM):
    layout, site, frame = tensors(room, pieces)
    return list(decode_layout(refine(layout, site), frame, NAMES, pieces).values())


@given(boxes, boxes)
def test_the_gap_agrees_with_exact_geometry(a, b):
    layout = encode_layout([a, b], Frame(), NAMES)
    gap, exact = float(relate(bodies(layout), bodies(layout)).gap[0, 0, 1]), footprint(a).distance(footprint(b))
    assert gap < 1e-4 if exact == 0 else exact / 2 - 1e-4 < gap < exact + 1e-4


@given(boxes, angle, st.floats(-1e5, 1e5))
def test_a_piece_survives_the_frame_of_a_turned_and_far_room(box, turn, far):
    frame = Frame(complex(far, -far), complex(math.cos(turn), math.sin(turn)))
    box = replace(box, location=(box.location[0] + far, box.location[1] - far, 0))
    back = decode_layout(encode_layout([box], frame, NAMES), frame, NAMES)[0]
    assert np.allclose(back.corners(), box.corners(), atol=1e-3, rtol=0)


def test_a_finely_rounded_floor_is_squared_to_its_straight_wall():
    arc = 4 * np.exp(1j * np.linspace(0.3, 0.3 + math.pi, 19_000))
    assert np.angle(frame_of(Room(tuple(zip(arc.real, arc.imag, strict=True)))).turn) == pytest.approx(0.3)


def test_sweeps_invert_a_stiff_matrix():
    a = torch.randn(3, 8, 8, dtype=torch.float64, generator=torch.Generator().manual_seed(0))
    matrix = 3000 * a @ a.mT + torch.eye(8)
    assert torch.allclose(invert(matrix), torch.linalg.inv(matrix))


def test_a_bed_goes_flush_with_equal_nightstands_at_its_head():
    small = (0.4, 0.35, 0.45)
    bed, left, right = refined(
        piece("double_bed", 3, 3.7, 0.1), piece("nightstand", 1.7, 4.4), piece("nightstand", 4.0, 4.6, size=small)
    )
    assert (bed.yaw, bed.location[1] + bed.size[1] / 2) == (0, pytest.approx(5, abs=0.015))
    assert left.size == right.size
    assert (left.location[0] + right.location[0]) / 2 == pytest.approx(bed.location[0], abs=0.003)
    assert left.location[1] + left.size[1] / 2 == pytest.approx(5, abs=0.015)


def test_side_tables_flank_the_bed_of_a_room_that_has_no_other_use_for_them():
    bed, *tables = refined(piece("double_bed", 3, 3.9), piece("side_table", 4.3, 4.6), piece("side_table", 4.3, 3))
    assert sorted(table.location[0] - bed.location[0] for table in tables) == pytest.approx([-1.18, 1.18], abs=0.01)


def test_chairs_are_spaced_evenly_and_tucked_in_under_a_centred_lamp():
    spots = [(2.4, 3.3), (2.9, 3.2), (3.5, 3.4), (2.6, 1.7)]
    lamp = piece("pendant_lamp", 3.3, 2.3, size=(0.5, 0.5, 1.6))
    table, lamp, *chairs = refined(
        piece("dining_table", 3, 2.5), lamp, *(piece("dining_chair", *spot, 0.3) for spot in spots)
    )
    offsets = np.array([chair.location[:2] for chair in chairs]) - table.location[:2]
    assert np.allclose(offsets.sum(0), 0, atol=0.005)
    assert np.ptp(np.abs(offsets), axis=0).max() < 0.005
    assert all(
        footprint(chair).intersects(footprint(table)) and np.dot(chair.front, o) < 0
        for chair, o in zip(chairs, offsets, strict=True)
    )
    assert lamp.location[:2] == pytest.approx(table.location[:2], abs=0.003)
    assert (lamp.top, lamp.location[2]) == (pytest.approx(2.7, abs=1e-3), pytest.approx(1.5, abs=1e-3))


def test_a_tv_stand_and_a_coffee_table_take_the_sofa_s_axis():
    sofa, table, stand = refined(
        piece("sofa", 3, 4.4), piece("coffee_table", 3.4, 3.1), piece("tv_stand", 3.8, 0.4, math.pi)
    )
    assert [table.location[0], stand.location[0]] == pytest.approx([sofa.location[0]] * 2, abs=0.02)


def test_a_sofa_too_large_for_its_room_shrinks_and_twin_beds_match_and_part():
    (sofa,) = refined(piece("corner_sofa", 3, 3.5, size=(4.3, 2.8, 0.8)))
    assert sofa.size[0] * sofa.size[1] == pytest.approx(0.26 * 30, abs=0.01)
    a, b = refined(piece("single_bed", 2.5, 4), piece("single_bed", 3.6, 4, size=(1, 1.9, 0.9)))
    assert a.size == b.size
    assert footprint(a).distance(footprint(b)) > 0.3


def test_a_wide_coffee_table_is_narrowed_to_stand_in_a_corner_sofa_s_bend():
    sofa, table = refined(piece("corner_sofa", 3, 4.1), piece("coffee_table", 3.2, 2.6, size=(1.9, 0.7, 0.4)))
    assert 1.2 < table.size[0] < 1.7
    assert footprint(sofa).intersection(footprint(table)).area > 0.3


def test_a_dining_table_near_a_wall_goes_end_on_to_it_with_no_seat_between():
    seats = [(0.9, 3.2, 0), (1.5, 3.2, 0), (0.9, 1.8, math.pi), (1.5, 1.8, math.pi), (2.3, 2.5, -math.pi / 2)]
    table, *chairs = refined(piece("dining_table", 1.3, 2.5), *(piece("dining_chair", *seat) for seat in seats))
    assert footprint(table).bounds[0] == pytest.approx(0, abs=0.03)
    assert sorted(round(chair.front[0]) for chair in chairs) == [-1, 0, 0, 0, 0]
    assert is_valid(replace(ROOM, objects=(table, *chairs)))


def test_a_dining_table_keeps_a_passage_that_one_can_walk_in():
    (table,) = refined(piece("dining_table", 1.65, 2.5))
    assert footprint(table).bounds[0] == pytest.approx(0.8, abs=0.01)


def test_a_bed_closes_an_empty_slot_but_not_one_with_its_nightstand():
    (alone,) = refined(piece("double_bed", 1.15, 3.9))
    bed, stand = refined(piece("double_bed", 1.15, 3.9), piece("nightstand", 0.1, 4.7))
    assert footprint(alone).bounds[0] == pytest.approx(0, abs=0.02)
    assert footprint(bed).bounds[0] > footprint(stand).bounds[2] > 0.49


@pytest.mark.parametrize("sized", [False, True])
def test_a_wardrobe_fills_its_niche_unless_its_size_is_given(sized):
    room, wardrobe = Room(((0, 0), (2.1, 0), (2.1, 4), (0, 4))), piece("wardrobe", 1, 3.6)
    layout, site, frame = tensors(room, [wardrobe])
    layout.known[0, 0, 3:6] = sized
    fitted = decode_layout(refine(layout, site), frame, NAMES)[0]
    assert fitted.size[0] == pytest.approx(1.8 if sized else 2.1, abs=0.02)
    assert floor_polygon(room).covers(footprint(fitted))


def test_cupboards_of_a_kind_close_up_into_an_even_row():
    a, b = refined(piece("bookcase", 2.5, 4.8), piece("bookcase", 3.6, 4.8, size=(0.8, 0.45, 1.5)))
    assert a.size[1:] == b.size[1:]
    assert 0 < footprint(a).distance(footprint(b)) < 0.03


def test_two_lamps_share_the_length_of_their_table():
    lamps = (piece("pendant_lamp", x, 2.5, size=(1.3, 0.5, 0.7)) for x in (2.6, 3.4))
    table, *lamps = refined(piece("dining_table", 3, 2.5), *lamps)
    assert all(footprint(table).covers(footprint(lamp)) for lamp in lamps)


def test_a_wide_bedside_lamp_leaves_the_bed_against_its_wall():
    lamp = Piece("pendant_lamp", (1.8, 4.6, 1.9), (0.9, 0.9, 0.8))
    pieces = piece("double_bed", 3, 3.9), piece("nightstand", 1.8, 4.75), lamp
    layout, site, frame = tensors(ROOM, pieces)
    layout.known[..., 3:6] = True
    bed, _, lamp = decode_layout(refine(layout, site), frame, NAMES, pieces).values()
    assert footprint(bed).bounds[3] == pytest.approx(5, abs=0.015)
    assert footprint(lamp).bounds[3] < 5.012


def test_an_armchair_turns_to_a_coffee_table_that_it_would_look_past():
    table, aside, ahead = refined(
        piece("coffee_table", 3, 2.5), piece("armchair", 3.9, 3.9), piece("armchair", 3, 1.3, 3.1)
    )
    assert -0.7 < aside.yaw < -0.2
    assert ahead.front == pytest.approx((0, 1), abs=1e-4)
    assert table.yaw == 0


@pytest.mark.parametrize(("drawn", "built"), [(0.75, 0.75), (0.97, 0.8), (1.03, 1.15), (1.5, 1.5)])
def test_a_dressing_table_is_low_enough_to_sit_at_or_has_room_for_a_mirror(drawn, built):
    (table,) = refined(piece("dressing_table", 3, 4.7, size=(1.1, 0.5, drawn)))
    assert table.size[2] == built


def test_a_chair_at_a_desk_is_upright_and_one_in_the_lounge_stays_low():
    low = (0.85, 0.85, 0.66)
    _, at_desk, lounging = refined(
        piece("desk", 3, 4.67),
        piece("chair", 3, 4, math.pi, size=low),
        piece("chair", 5, 1, size=low),
        piece("chair", 3, 1),
    )[:3]
    assert at_desk.size == pytest.approx((0.7, 0.7, 0.76))
    assert lounging.size == pytest.approx(low)


def test_two_chairs_that_turn_to_one_table_do_not_touch():
    chairs = [piece("chair", 3 + 0.33 * side, 2, math.pi + 0.3 * side) for side in (-1, 1)]
    *_, left, right = refined(piece("sofa", 3, 4.5), piece("coffee_table", 3, 3.2), *chairs)
    assert footprint(left).distance(footprint(right)) > 0.15


def test_a_sofa_goes_back_across_a_useless_gap_and_its_lamp_to_its_shoulder():
    sofa, lamp = refined(piece("sofa", 3, 3.6), piece("floor_lamp", 4.4, 3.4))
    assert footprint(sofa).bounds[3] == pytest.approx(5, abs=0.015)
    assert footprint(lamp).bounds[3] == pytest.approx(5, abs=0.03)


def test_a_room_s_only_table_is_centred_and_one_beside_a_sofa_leaves_a_walkway():
    (table,) = refined(piece("dining_table", 3.5, 2.9))
    assert table.location[:2] == pytest.approx((3, 2.5), abs=0.02)
    sofa, table = refined(piece("sofa", 4.5, 4.53, pinned=True), piece("dining_table", 2.7, 3.8, math.pi / 2))
    assert footprint(sofa).distance(footprint(table)) > 0.65


@given(st.floats(0.3, 3))
def test_a_door_s_swing_is_the_same_for_plans_and_tensors(width):
    expected = 0.7 if width >= 1.3 else min(max(width, 0.7), 0.9)
    assert swing(width) == pytest.approx(expected)
    assert float(swing(torch.tensor(width, dtype=torch.float64))) == pytest.approx(expected)


def test_repair_clears_a_pin_and_a_door_and_leaves_the_pin():
    pin = piece("armchair", 4.01, 2.02, 0.4, pinned=True)
    drawn = pin, piece("plant", 4.3, 2.1), piece("dresser", 1.4, 0.3, math.pi)
    assert not is_valid(replace(ROOM, objects=drawn))
    result = refined(*drawn)
    assert result[0] is pin
    assert is_valid(replace(ROOM, objects=tuple(result)))


@pytest.mark.parametrize(
    ("fault", "culprit"),
    [
        ("broken", piece("plant", 3.2, 3.9)),
        ("broken", piece("plant", 9, 9)),
        ("awkward", piece("plant", 0.7, 0.4)),
        ("odd", piece("wardrobe", 4, 1.5)),
        ("odd", piece("nightstand", 5.7, 0.3)),
        ("odd", piece("plant", 4.3, 3.5)),
        ("odd", piece("side_table", 3, 2.3)),
        ("odd", piece("stool", 4.4, 3.5)),
        ("odd", piece("armchair", 4.7, 3.5)),
        ("odd", piece("desk", 3, 0.33, math.pi)),
        ("odd", Piece("ceiling_lamp", (5.6, 2, 2.5), (0.5, 0.5, 0.2))),
    ],
)
def test_the_judge_blames_the_lesser_piece(fault, culprit):
    layout, site, _ = tensors(ROOM, [piece("double_bed", 3, 5 - 2.15 / 2 - 0.01), culprit])
    assert getattr(judge(layout, site), fault)[0].tolist() == [False, True, False, False]


def test_a_coffee_table_is_odd_beside_a_bed_while_its_armchair_is_elsewhere():
    for x, odd in ((1.2, False), (5, True)):
        pieces = piece("double_bed", 3, 3.92), piece("coffee_table", 1.2, 3), piece("armchair", x, 4.2)
        assert judge(*tensors(ROOM, pieces)[:2]).odd[0, 1] == odd


def test_a_chair_that_queues_behind_a_table_s_stool_is_odd():
    pieces = piece("dressing_table", 3, 4.75), piece("stool", 3, 4.4, math.pi), piece("chair", 3, 3.85, math.pi)
    assert judge(*tensors(ROOM, (*pieces, piece("side_table", 2.3, 3.8)))[:2]).odd[0, :3].tolist() == [
        False,
        False,
        True,
    ]


def test_a_second_sofa_is_odd_with_its_back_to_the_lounge():
    for yaw, odd in ((math.pi, False), (0, True)):
        pieces = piece("sofa", 3, 4.53), piece("coffee_table", 3, 3.3), piece("sofa", 3, 2.1, yaw)
        assert judge(*tensors(ROOM, pieces)[:2]).odd[0, 2] == odd


@pytest.mark.parametrize(("gap", "shut"), [(0.35, False), (0.15, True)])
def test_a_seat_is_reached_sideways_or_else_is_shut_in(gap, shut):
    floor = floor_polygon(Room(((0, 0), (2.4, 0), (2.4, 4), (0, 4))))
    table = piece("dining_table", 1.2 - gap / 2, 2.8, size=(2.4 - gap, 0.9, 0.75))
    assert bool(check_access(floor, ROOM.openings, {0: table, 1: piece("dining_chair", 1.7, 3.4)}).awkward) == shut


def test_a_zone_s_edge_is_open_from_where_its_wall_ends():
    whole = floor_polygon(Room(((0, 0), (6, 0), (6, 3), (2, 3), (2, 6), (0, 6))))
    zone = Room(((0, 2), (2, 2), (2, 6), (0, 6)))
    site = encode_site(zone, (), frame_of(zone), (), whole)
    lengths = [sorted((2 * site.half[site.kind == kind][:, 0]).tolist()) for kind in (WALL, OPEN)]
    assert lengths == [[2, 3, 4], [1, 2]]


def test_a_piece_that_cuts_the_room_in_two_is_in_the_way():
    sofa, floor = piece("sofa", 3, 4.5), floor_polygon(ROOM)
    assert check_access(floor, ROOM.openings, {0: sofa, 1: piece("shelf", 3, 2, size=(5.6, 0.4, 2))}).awkward == {1}
    assert check_access(floor, ROOM.openings, {0: sofa, 1: piece("shelf", 3, 2, size=(4, 0.4, 2))}).awkward == set()


def test_a_piece_may_not_shut_off_a_bare_wing_unless_it_was_shut_already():
    floor = floor_polygon(Room(((0, 0), (6, 0), (6, 3), (2.4, 3), (2.4, 6), (0, 6))))
    sofa, plant = piece("sofa", 1.2, 3), piece("plant", 0.4, 2)
    assert check_access(floor, ROOM.openings, {0: plant, 1: sofa}).awkward == {1}
    assert check_access(floor, ROOM.openings, {0: plant}, [sofa]).awkward == set()


def test_the_piece_in_the_narrows_is_blamed_for_a_door_that_cannot_be_reached():
    floor = floor_polygon(Room(((0, 0), (6, 0), (6, 8), (5, 8), (5, 5), (0, 5))))
    doors = *ROOM.openings, Opening("door", (5, 7.9), (5, 7), 0, 2.1)
    pieces = {0: piece("shelf", 5.18, 6.4, math.pi / 2), 1: piece("armchair", 5.5, 4.7)}
    assert check_access(floor, doors, pieces).awkward == {1}
