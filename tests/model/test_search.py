import math

import pytest
import torch
from model.layouts import piece, tensors

from furnisher.core.engine import get_engine
from furnisher.core.geometry import floor_polygon
from furnisher.core.room import Opening, Room
from furnisher.core.search import KEEP, SHIFT, Job, Plan, search
from furnisher.core.steps import finished
from furnisher.core.tensors import SIZE

ELL = Room(
    ((0, 0), (7, 0), (7, 2.5), (2.5, 2.5), (2.5, 6), (0, 6)), openings=(Opening("door", (7, 0.2), (7, 1.1), 0, 2.1),)
)


def searched(bed, rounds, sized):
    layout, site, frame = tensors(ELL, [bed])
    layout.known[0, 0, SIZE] = sized
    job = Job(layout, site, frame, (0,), floor_polygon(ELL), ELL.openings)
    finished(search([job], get_engine(None, torch.device("cpu")), Plan("full", ((KEEP,), *rounds))))
    return job


@pytest.mark.parametrize("sized", [False, True])
def test_a_bed_that_shuts_a_wing_slides_along_its_wall_and_keeps_a_size_that_was_given(sized):
    bed = piece("double_bed", 1.4, 1.08, math.pi)
    assert searched(bed, (), sized).faults[1, 0]
    job = searched(bed, [(SHIFT,) * 9] * 2, sized)
    moved = job.pieces[0]
    assert not job.faults.any()
    assert moved.location[1] - moved.size[1] / 2 == pytest.approx(0, abs=0.02)
    assert (moved.size == bed.size) == sized
