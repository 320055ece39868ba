import math
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from model.layouts import LIT, NAMES, ROOM, piece, tensors

from furnisher.core.brief import ROOM_RELATIONS
from furnisher.core.refine.comfort import bare_floor
from furnisher.core.refine.judge import judge
from furnisher.core.room import Piece
from furnisher.training.variants import quarter_turn, stretch

LEFT, RIGHT, UP = -math.pi / 2, math.pi / 2, math.pi
BED = piece("double_bed", 4.92, 2.5, LEFT)
LOUNGE = piece("sofa", 5.53, 2.5, LEFT), piece("coffee_table", 4.3, 2.5, LEFT)


def discomfort(*pieces, room=LIT, wish=None):
    """Apart from bare floor, which any move changes."""
    layout, site, _ = tensors(room, pieces)
    if wish:
        layout.room_wish[0, 0, ROOM_RELATIONS.index(wish)] = True
    return float(judge(layout, site).discomfort - 0.4 * bare_floor(layout, site))


def lamp(x, y):
    return Piece("pendant_lamp", (x, y, 2.0), (0.4, 0.4, 0.7))


CHOICES = {
    "headboard before a window": ([], BED, piece("double_bed", 3, 3.92)),
    "bed in a corner": ([], BED, piece("double_bed", 4.92, 4.09, LEFT)),
    "wardrobe along a bed": ([BED], piece("wardrobe", 1.5, 4.69), piece("wardrobe", 4.4, 3.8, UP)),
    "screen before a window": ([], piece("tv_stand", 0.23, 3, RIGHT), piece("tv_stand", 3, 4.77)),
    "sofa adrift": ([], LOUNGE[0], piece("sofa", 4, 2.5, LEFT)),
    "desk adrift": ([], piece("desk", 3, 4.67), piece("desk", 3, 3)),
    "table off centre": ([], piece("dining_table", 3, 2.5), piece("dining_table", 4.5, 3.5)),
    "table crowds a sofa": (LOUNGE, piece("dining_table", 2.5, 4.4), piece("dining_table", 4.6, 4.2)),
    "table in a sofa's view": (LOUNGE, piece("dining_table", 2, 4.3), piece("dining_table", 2, 2.5)),
    "chair outside the circle": (LOUNGE, piece("armchair", 4.3, 4), piece("armchair", 1, 4.4)),
    "sofas in a row": ([piece("sofa", 2.7, 4.53)], piece("sofa", 2.7, 0.47, UP), piece("sofa", 4.9, 4.53)),
    "sofa faces nothing": (LOUNGE, piece("sideboard", 0.22, 2.5, RIGHT), piece("sideboard", 1, 4.78)),
    "table out of reach": (LOUNGE, piece("side_table", 5.6, 3.9), piece("side_table", 0.3, 4.7)),
    "stool astray": (LOUNGE, piece("stool", 4.3, 3.6), piece("stool", 0.3, 4.7)),
    "third chair at a desk": (
        [piece("desk", 3, 4.67, size=(2.2, 0.65, 0.75)), piece("chair", 2.3, 4.15, UP), piece("chair", 3, 4.15, UP)],
        piece("plant", 0.3, 4.7),
        piece("chair", 3.7, 4.15, UP),
    ),
    "chair away from its desk": ([piece("desk", 3, 4.67)], piece("chair", 3, 4.15, UP), piece("chair", 5.5, 1)),
    "desk behind a wardrobe": (
        [piece("desk", 0.8, 4.67)],
        piece("wardrobe", 5.69, 2, LEFT),
        piece("wardrobe", 0.31, 3.4, RIGHT),
    ),
    "one bedside light": ([BED, piece("nightstand", 5.78, 3.68, LEFT)], lamp(4.92, 2.5), lamp(5.78, 3.68)),
    "lamps scattered": ([BED, lamp(3, 2.5)], lamp(4.92, 2.5), lamp(1.5, 3.8)),
    "unlit table": ([piece("dining_table", 3, 2.5)], lamp(3, 2.5), lamp(3, 3.8)),
}


@pytest.mark.parametrize(("rest", "good", "bad"), CHOICES.values(), ids=CHOICES)
def test_the_place_that_a_designer_would_choose_costs_less(rest, good, bad):
    assert discomfort(*rest, good) < 0.1
    assert discomfort(*rest, bad) > 0.5


def test_a_place_that_was_pinned_or_asked_for_costs_nothing():
    bed = piece("double_bed", 3, 3.92)
    assert discomfort(replace(bed, pinned=True)) == pytest.approx(0, abs=1e-5)
    assert discomfort(bed, wish="by_window") == pytest.approx(0, abs=1e-5)


def test_a_piece_that_is_asked_to_be_at_a_wall_keeps_off_the_window():
    assert discomfort(piece("dresser", 3, 4.77)) < 0.1
    assert discomfort(piece("dresser", 3, 4.77), wish="against_wall") > 2
    assert discomfort(piece("dresser", 5, 4.77), wish="against_wall") < 0.1


def test_floor_far_from_every_piece_counts_as_bare():
    def bare(*spots):
        return float(bare_floor(*tensors(ROOM, [piece("dining_table", *spot) for spot in spots])[:2]))

    assert bare((1, 1.5), (1, 3.5)) > 5 > 1 > bare((1.5, 3.5), (4.5, 3.5), (4, 1.5))


@given(st.integers(0, 10_000))
def test_a_mirrored_and_turned_room_is_as_comfortable(seed):
    dice = torch.rand(7, 4, generator=torch.Generator().manual_seed(seed)).tolist()
    pieces = [piece(NAMES[int(k * len(NAMES))], 6 * x, 5 * y, int(4 * turn) * RIGHT) for k, x, y, turn in dice]
    other = quarter_turn(stretch(replace(LIT, objects=tuple(pieces)), -1, 1))
    assert discomfort(*other.objects, room=other) == pytest.approx(discomfort(*pieces), abs=1e-3)
