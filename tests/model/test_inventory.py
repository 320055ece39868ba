import pytest
from model.layouts import NAMES, piece

from furnisher.core.encode import Frame, encode_layout
from furnisher.core.refine.inventory import steer


def steered(names, spare):
    """The categories that the next of `spare` slots is pushed toward, and those that it is kept from."""
    layout = encode_layout([piece(name, 0, 0) for name in names.split()], Frame(), NAMES, spare)
    push = dict(zip(NAMES, steer(layout, len(NAMES) + 1)[0, 1:].tolist(), strict=True))
    return {name for name in NAMES if push[name] > 0}, {name for name in NAMES if push[name] < 0}


@pytest.mark.parametrize(
    ("names", "owed"),
    [
        ("double_bed wardrobe ceiling_lamp nightstand", {"nightstand"}),
        ("double_bed wardrobe ceiling_lamp side_table", {"side_table"}),
        ("double_bed wardrobe armchair side_table nightstand", {"nightstand"}),
        ("double_bed wardrobe ceiling_lamp", {"nightstand"}),
        ("double_bed nightstand nightstand ceiling_lamp", {"wardrobe", "dresser", "cabinet"}),
        ("dining_table dining_chair dining_chair dining_chair", {"dining_chair"}),
        ("double_bed nightstand nightstand wardrobe", set()),
    ],
)
def test_the_last_slot_goes_to_what_the_room_still_owes(names, owed):
    assert steered(names, 1)[0] == owed


@pytest.mark.parametrize(
    ("names", "spare", "barred"),
    [
        ("double_bed", 6, "single_bed"),
        ("double_bed ceiling_lamp", 3, "pendant_lamp"),
        ("desk dining_chair", 6, "dining_chair"),
        ("sofa", 6, "dressing_table"),
        ("double_bed", 3, "tv_stand"),
        ("sideboard sideboard", 3, "sideboard"),
        ("bunk_bed stool stool", 3, "stool"),
        ("bookcase bookcase bookcase", 3, "bookcase"),
        ("dining_table dining_chair dining_chair", 4, "chair"),
        ("dining_table chair chair", 4, "dining_chair"),
    ],
)
def test_what_would_be_out_of_place_is_barred(names, spare, barred):
    assert barred in steered(names, spare)[1]
    assert barred not in steered("plant", 6)[1]
