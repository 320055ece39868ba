import math

import pytest
from model.layouts import LIT, NAMES, piece, tensors

from furnisher.core.brief import ROOM_RELATIONS
from furnisher.core.encode import decode_layout
from furnisher.core.geometry import footprint
from furnisher.core.refine.wishes import summon
from furnisher.core.tensors import PAIR_WISHES


def summoned(*pieces, place=None):
    """The first piece is asked to be at `place`, and next to the second."""
    layout, site, frame = tensors(LIT, pieces)
    if place:
        layout.room_wish[0, 0, ROOM_RELATIONS.index(place)] = True
    layout.pair_wish[0, 0, 1 : len(pieces), PAIR_WISHES.index("next_to")] = True
    return list(decode_layout(summon(layout, site), frame, NAMES, pieces).values())


def test_a_dining_table_comes_end_on_to_a_window():
    (table,) = summoned(piece("dining_table", 3, 2), place="by_window")
    west, south, east, north = footprint(table).bounds
    assert north == pytest.approx(5, abs=0.01)
    assert north - south > east - west


@pytest.mark.parametrize(("place", "stays"), [("corner", 0), (None, 1)])
def test_of_two_neighbours_the_one_with_no_place_of_its_own_moves(place, stays):
    drawn = piece("floor_lamp", 5.7, 4.7), piece("side_table", 2, 2)
    result = summoned(*drawn, place=place)
    assert result[stays].location == pytest.approx(drawn[stays].location, abs=1e-3)
    assert footprint(result[0]).distance(footprint(result[1])) == pytest.approx(0.1, abs=0.01)


def test_a_neighbour_takes_the_side_that_has_no_door():
    desk, wardrobe = summoned(piece("desk", 0.8, 4), piece("wardrobe", 2.2, 0.31, math.pi))
    assert desk.location[0] > wardrobe.location[0]
