import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from furnisher.core.room import Piece, Room
from furnisher.evaluation import metrics, pictures
from furnisher.evaluation.copies import Originals
from furnisher.evaluation.layouts import task_input
from furnisher.evaluation.prompts import shuffled, split_sentences

BED = Piece("double_bed", (2, 3, 0), (1.8, 2, 1))
ROOM = Room(
    floor=((0, 0), (4, 0), (4, 4), (0, 4)),
    room_type="bedroom",
    objects=(BED, Piece("nightstand", (0.8, 3.7, 0), (0.5, 0.4, 0.5)), Piece("desk", (3, 0.4, 0), (1.2, 0.6, 0.75))),
)


def test_kl():
    beds = replace(ROOM, objects=(BED, BED, *ROOM.objects[1:]))
    assert metrics.category_kl([ROOM], [ROOM]) == 0
    assert metrics.category_kl([beds], [ROOM]) == pytest.approx((math.log(2 / 3) + 2 * math.log(4 / 3)) / 3, abs=1e-4)


def test_out_of_bounds_allows_a_tenth_of_a_metre():
    pieces = tuple(replace(BED, location=(2, y, 0)) for y in (3.09, 3.11))
    assert metrics.out_of_bounds(replace(ROOM, objects=pieces)) == [False, True]


def test_iou_is_of_volumes():
    assert metrics.box_iou(BED, replace(BED, location=(2.9, 3, 0))) == pytest.approx(1 / 3)
    assert metrics.box_iou(BED, replace(BED, location=(2, 3, 0.5))) == pytest.approx(1 / 3)
    assert metrics.box_iou(BED, replace(BED, location=(2, 3, 2))) == 0


def test_diversity_counts_only_what_is_inside():
    pieces = (BED, replace(BED, location=(2, 1, 0), size=(1.2, 2, 1)), replace(BED, location=(9, 9, 0)))
    assert metrics.diversity(replace(ROOM, objects=pieces), [True, True, False]) == pytest.approx((0.5, 0.1))


def test_a_picture_is_to_scale_and_coloured_by_category():
    pixels = np.asarray(pictures.semantic_picture(ROOM))
    rows, _ = np.nonzero((pixels == pictures.COLOURS["double_bed"]).all(-1))
    assert pixels.shape == (256, 256, 3)
    assert len(rows) * (6.1 / 256) ** 2 == pytest.approx(1.8 * 2, rel=0.05)
    assert rows.mean() < 128


def test_frechet_distance_of_a_shifted_and_scaled_set():
    a = np.random.default_rng(0).normal(size=(20, 64))
    a -= a.mean(0)
    assert pictures.frechet(a, a) == pytest.approx(0, abs=1e-8)
    assert pictures.frechet(a, 2 * a + 1) == pytest.approx(64 + a.var(0, ddof=1).sum())


def test_picture_figures_tell_only_different_sets_apart():
    pytest.importorskip("sklearn")
    a, b = np.random.default_rng(0).normal(size=(2, 200, 16))
    alike, unlike = (pictures.picture_figures(a, b + shift, range(400)) for shift in (0, 1))
    assert abs(alike["KID x 0.001"]) < 30 and 40 < alike["CA %"] < 60
    assert unlike["KID x 0.001"] > 1000 and unlike["CA %"] > 90


@given(st.floats(-math.pi, math.pi), st.floats(-50, 50), st.sampled_from((1, -1)))
def test_a_copy_is_found_in_any_pose(turn, shift, mirror):
    frame = Piece("frame", (shift, 1, 0), (1, 1, 1), turn)
    posed = tuple(
        replace(p, location=(*frame.to_world(mirror * p.location[0], p.location[1]), 0), yaw=turn) for p in ROOM.objects
    )
    originals = Originals([ROOM])
    assert originals.copied_by(replace(ROOM, objects=posed))
    assert not originals.copied_by(replace(ROOM, objects=(*posed[:2], replace(posed[2], location=posed[0].location))))


def test_what_each_task_is_given():
    assert task_input(ROOM, "synthesis", 0).objects == ()
    assert task_input(ROOM, "complete-1", 0).objects[0] in ROOM.objects
    assert len(task_input(ROOM, "complete-1", 0).objects) == 1
    assert task_input(ROOM, "arrangement", 0).objects == ROOM.objects
    assert task_input(ROOM, "floor-free", 0) == Room(room_type="bedroom", prompt="bedroom", seed=0)


def test_shuffling_keeps_every_sentence():
    prompt = "A 1.6 m desk. A bed. Two chairs."
    assert shuffled(prompt, 0) != prompt
    assert sorted(split_sentences(shuffled(prompt, 0))) == ["A 1.6 m desk.", "A bed.", "Two chairs."]
    assert shuffled("A bed", 0) == "A bed"
