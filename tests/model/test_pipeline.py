import itertools
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import save_file
from shapely import affinity
from shapely.geometry import Point, Polygon, box

from furnisher.core.categories import BEDS, HANGING, SEATS, STORAGE, TABLES
from furnisher.core.engine import Engine
from furnisher.core.errors import FurnisherError, ModelError
from furnisher.core.geometry import door_zone, floor_polygon, footprint
from furnisher.core.model.weights import BUNDLED
from furnisher.core.options import Options
from furnisher.core.pipeline import furnish
from furnisher.core.room import ROOM_TYPES, Opening, Piece, Room

OPENINGS = Opening("door", (0.3, 0), (1.2, 0), 0, 2.1), Opening("window", (1.5, 4), (3, 4), 0.9, 2.2)
BEDROOM = Room(((0, 0), (4.6, 0), (4.6, 4), (0, 4)), openings=OPENINGS, room_type="bedroom")
LOUNGE = replace(BEDROOM, floor=((0, 0), (7.5, 0), (7.5, 4), (0, 4)), room_type="living_dining")
BED = Piece("double_bed", (3.5123456789, 2.2, 0), (1.7, 2.1, 0.9), -math.pi / 2, pinned=True, extra={"sku": 7})
CUDA = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU"))
SHAPES = (
    box(0, 0, 3, 2) - box(2, 1, 4, 4),
    box(0, 0, 3, 2) - box(1.2, 1.3, 1.8, 4),
    box(0, 0, 3, 2) - box(1.4, 0.9, 1.6, 1.1),
    box(0, 0, 3, 2) | Point(1.5, 2).buffer(0.7),
    Polygon([(0, 0), (3, 0), (2.2, 2), (0.3, 2.4)]),
    Point(0, 0).buffer(1),
)


def one(room, **options):
    return furnish([room], Options(**{"clip": False, "device": "cpu"} | options))[0]


def assert_valid(room):
    """By exact geometry, apart from the product's own judge."""
    assert room.error is None
    floor = floor_polygon(room)
    assert all(floor.covers(footprint(piece, -0.02)) for piece in room.objects)
    for a, b in itertools.combinations(room.objects, 2):
        kinds = {a.category, b.category}
        nested = (kinds & SEATS and kinds & TABLES) or kinds == {"corner_sofa", "coffee_table"}
        level = min(a.top, b.top) - max(a.location[2], b.location[2]) > 0.03
        assert nested or not level or not footprint(a, -0.015).intersects(footprint(b, -0.015))


def counts(room):
    return Counter(piece.category for piece in room.objects)


@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_every_type_is_furnished_with_its_door_free(device):
    rooms = furnish([replace(LOUNGE, room_type=name) for name in ROOM_TYPES], Options(device=device))
    for room, main in zip(rooms, ("bed", "sofa", "dining_table", "sofa", "desk", "bed"), strict=True):
        assert_valid(room)
        assert any(name.endswith(main) for name in counts(room))
        swing = door_zone(OPENINGS[0], floor_polygon(room))
        assert not any(footprint(p, -0.04).intersects(swing) for p in room.objects if p.category not in HANGING)


@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_a_room_depends_on_its_seed_alone_and_torch_is_left_as_it_was(device):
    state = torch.get_rng_state()
    rooms = furnish([LOUNGE, BEDROOM, replace(BEDROOM, height=3)], Options(seed=5, count=2, device=device))
    assert [room.seed for room in rooms] == [5, 6] * 3
    assert rooms[3] == one(BEDROOM, seed=6, device=device)
    assert rooms[0] == one(replace(LOUNGE, seed=5), device=device)
    assert rooms[2].objects != rooms[3].objects
    assert torch.equal(state, torch.get_rng_state())


@settings(max_examples=12)
@given(st.sampled_from(SHAPES), st.floats(6, 70), st.floats(0, 360), st.floats(-1e4, 1e4), st.sampled_from(ROOM_TYPES))
def test_any_outline_gets_a_valid_room(shape, area, angle, far, room_type):
    scale = math.sqrt(area / shape.area)
    shape = affinity.translate(affinity.rotate(affinity.scale(shape, scale, scale), angle), far, -far)
    holes = tuple(tuple(ring.coords[:-1]) for ring in shape.interiors)
    room = one(Room(tuple(shape.exterior.coords[:-1]), holes, room_type=room_type))
    assert_valid(room)
    assert room.objects


def test_bedrooms_have_storage_and_seldom_a_headboard_under_the_window():
    rooms = furnish([BEDROOM], Options(clip=False, decor=False, device="cpu", count=12))
    assert all(STORAGE.intersection(counts(room)) for room in rooms)
    beds = [piece for room in rooms for piece in room.objects if piece.category == "double_bed"]
    assert sum(bed.front[1] < -0.9 for bed in beds) <= 2 < len(beds)


def test_a_small_room_gets_no_second_main_piece_and_more_than_its_first():
    small = replace(BEDROOM, floor=((0, 0), (3.1, 0), (3.1, 4), (0, 4)))
    rooms = [replace(small, room_type="study"), replace(BEDROOM, room_type="living_room")]
    for room in furnish(rooms, Options(clip=False, decor=False, device="cpu", count=10)):
        assert not counts(room).keys() & ({"sofa"} if room.room_type == "study" else {"dining_table", "dining_chair"})
        assert len(room.objects) > 2


def test_a_kids_room_gets_a_double_bed_only_when_asked():
    kids, options = replace(BEDROOM, room_type="kids_room"), Options(clip=False, decor=False, device="cpu", count=10)
    assert all(counts(room)["single_bed"] + counts(room)["bunk_bed"] == 1 for room in furnish([kids], options))
    assert counts(one(kids, prompt="a kids room with a double bed"))["double_bed"] == 1


def test_a_loft_is_furnished_all_over_with_one_bed():
    room = one(Room(((0, 0), (18, 0), (18, 12), (0, 12)), room_type="bedroom"))
    assert_valid(room)
    assert sum(counts(room)[bed] for bed in BEDS) == 1
    assert len({(p.location[0] // 6, p.location[1] // 6) for p in room.objects}) == 6


def test_generate_keeps_pins_and_obstacles_exactly_and_replaces_the_rest():
    piano, old = Piece("piano", (0.4, 2.5, 0), (0.7, 1.5, 1.2)), Piece("sofa", (2, 0.5, 0), (2, 0.9, 0.8))
    room = one(replace(BEDROOM, objects=(old, BED, piano)))
    assert room.objects[:2] == (BED, piano)
    assert old not in room.objects
    assert_valid(room)


def test_complete_adds_after_what_is_there_and_no_second_bed():
    bed = replace(BED, pinned=False)
    for room in furnish([replace(BEDROOM, objects=(bed,))], Options(mode="complete", count=4)):
        assert room.objects[0] == bed
        assert len(room.objects) > 1
        assert not any(piece.category in BEDS for piece in room.objects[1:])


def test_rearrange_keeps_sizes_and_order_and_brings_nightstands_to_a_pinned_bed():
    heap = [
        Piece(name, (1, 1, 0), size)
        for name, size in [("nightstand", (0.451, 0.4, 0.5))] * 2 + [("wardrobe", (1.2345678, 0.6, 2))]
    ]
    room = one(replace(BEDROOM, objects=(*heap, BED)), mode="rearrange")
    assert_valid(room)
    assert [(p.category, p.size) for p in room.objects] == [(p.category, p.size) for p in (*heap, BED)]
    assert room.objects[3] == BED
    assert all(footprint(piece).distance(footprint(BED)) < 0.1 for piece in room.objects[:2])


def test_gentle_rearrange_only_tidies():
    rough = (
        replace(BED, pinned=False, location=(3.3, 2.2, 0), yaw=-1.4),
        Piece("dresser", (0.4, 2.5, 0), (1, 0.4, 0.9), 1.7),
    )
    room = one(replace(BEDROOM, objects=rough), mode="rearrange", gentle=True)
    assert [piece.yaw for piece in room.objects] == [-math.pi / 2, math.pi / 2]
    assert np.allclose([piece.location[:2] for piece in room.objects], [(3.54, 2.2), (0.21, 2.5)], atol=0.02)


@pytest.mark.parametrize("gentle", [False, True])
def test_rearrange_leaves_a_room_that_only_fits_as_it_stands(gentle):
    size = (0.5, 0.4, 0.5)  # with no gap to the bed, these just fit
    packed = (
        Piece("double_bed", (1.405, 1.05, 0), (1.8, 2.1, 1), math.pi),
        *(Piece("nightstand", (x, 0.2, 0), size, math.pi) for x in (0.253, 2.557)),
    )
    room = one(Room(((0, 0), (2.81, 0), (2.81, 2.7), (0, 2.7)), objects=packed), mode="rearrange", gentle=gentle)
    assert_valid(room)
    assert [piece.size for piece in room.objects] == [piece.size for piece in packed]


def test_wanted_counts_are_exact_and_density_scales_the_rest():
    got = counts(one(BEDROOM, wanted={"armchair": 2, "nightstand": 0}))
    assert (got["armchair"], got["nightstand"]) == (2, 0)
    assert counts(one(BEDROOM, wanted={"desk": 1}, fill=False)) == {"desk": 1}
    assert len(one(LOUNGE, density=0.5).objects) < len(one(LOUNGE, density=1.4).objects)


@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_a_prompt_is_followed(device):
    prompt = "A bedroom with a queen bed against the wall, two nightstands, a desk under the window and no TV"
    room = one(replace(BEDROOM, room_type=None), prompt=prompt, device=device)
    assert_valid(room)
    assert [counts(room)[name] for name in ("double_bed", "nightstand", "desk", "tv_stand")] == [1, 2, 1, 0]
    desk = next(piece for piece in room.objects if piece.category == "desk")
    assert footprint(desk).distance(box(1.5, 4, 3, 4.01)) < 0.6
    assert room.reading.unmet == ()


@pytest.mark.parametrize(
    "prompt",
    [
        "a sofa with a console table behind it",
        "a desk, and two bookcases, one on either side of the window",
        "two twin beds with a nightstand between them",
        "a desk with a chair to its left",
    ],
)
def test_places_that_designers_seldom_choose_are_met(prompt):
    floor = (0, 0), (5.2, 0), (5.2, 4), (0, 4)
    for room in furnish([Room(floor, openings=OPENINGS)], Options(prompt=prompt, clip=False, device="cpu", count=3)):
        assert_valid(room)
        assert not room.reading.unmet and not room.notes


def test_what_a_prompt_asks_in_vain_is_reported():
    room = one(replace(BEDROOM, openings=()), prompt="a desk under the window")
    assert room.reading.unmet == ("desk by window",)


def test_a_prompt_with_no_floor_gets_one():
    room = one(Room(prompt="a sofa and a coffee table"))
    assert_valid(room)
    assert floor_polygon(room).contains(Point(0, 0))


def test_a_spike_in_the_outline_is_mended_and_the_outline_comes_back_as_given():
    floor = ((0, 0), (4.6, 0), (4.6, 2), (9, 2), (4.6, 2), (4.6, 4), (0, 4))
    room = one(replace(BEDROOM, floor=floor))
    assert room.floor == floor
    assert_valid(replace(room, floor=BEDROOM.floor))


@pytest.mark.parametrize(
    ("change", "mode", "message"),
    [
        ({"floor": ((0, 0), (4, 4), (4, 0), (0, 4))}, "generate", "crosses itself"),
        ({"floor": ((0, 0), (0.3, 0), (0.3, 0.3), (0, 0.3))}, "generate", "unit scale"),
        ({"floor": ((0, 0), (4e4, 0), (4e4, 4e4), (0, 4e4))}, "generate", "unit scale"),
        ({"floor": ((0, 0), (1, 1), (2, 2))}, "generate", "no area"),
        ({"floor": ((0, 0), (4, math.nan), (0, 4))}, "generate", "not a number"),
        ({"floor": ((0, 0), (9, 0), (9, 0.7), (0, 0.7))}, "generate", "nowhere 0.8 m wide"),
        ({"openings": OPENINGS * 101}, "generate", "202 doors and windows"),
        ({"height": 260}, "generate", "ceiling"),
        ({"room_type": "kitchen"}, "generate", "Unknown room type"),
        ({"objects": (BED, BED)}, "generate", "overlap"),
        ({"objects": (replace(BED, location=(9, 9, 0)),)}, "generate", "outside the floor"),
        ({"objects": (BED,)}, "rearrange", "nothing to rearrange"),
        ({"objects": (replace(BED, pinned=False),) * 6}, "rearrange", "cannot fit"),
        ({"objects": (Piece("sofa", (2, 2, 0), (6.5, 0.9, 0.8)),)}, "rearrange", "cannot all fit"),
    ],
)
def test_a_bad_room_names_its_fault_and_leaves_the_others_alone(change, mode, message):
    bad, good = replace(BEDROOM, **change), replace(BEDROOM, objects=(replace(BED, pinned=False),))
    first, second = furnish([bad, good], Options(mode=mode))
    assert message in first.error
    assert first.objects == bad.objects
    assert second.error is None


@pytest.mark.parametrize(
    "options", [{"density": 0}, {"wanted": {"yacht": 1}}, {"wanted": {"sofa": 500}}, {"device": "tpu"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(FurnisherError):
        one(BEDROOM, **options)


def test_missing_foreign_newer_and_damaged_weights_are_told_apart(tmp_path):
    (tmp_path / "damaged").write_bytes(BUNDLED.read_bytes()[:100_000])
    save_file({"x": torch.zeros(1)}, tmp_path / "foreign")
    save_file({"x": torch.zeros(1)}, tmp_path / "newer", {"furnisher_format": "99"})
    for name, message in {
        "missing": "No weights",
        "damaged": "are damaged",
        "foreign": "does not hold",
        "newer": "update",
    }.items():
        with pytest.raises(ModelError, match=message):
            one(BEDROOM, weights=tmp_path / name)


@pytest.mark.parametrize("device", [CUDA])
def test_a_full_gpu_falls_back_to_the_cpu_with_a_note(device, monkeypatch):
    propose = Engine.propose

    def greedy(engine, *arguments):
        torch.empty(2**40 * (engine.device.type == "cuda"), device=engine.device)
        return propose(engine, *arguments)

    monkeypatch.setattr(Engine, "propose", greedy)
    room = one(BEDROOM, device=device)
    assert room.objects == one(BEDROOM).objects
    assert "ran out of memory" in room.notes[-1]


def test_tall_furniture_leaves_a_pinned_painting_free():
    paintings = tuple(Piece("painting", (x, 2, 1.3), (3.6, 0.04, 0.8), math.pi / 2, pinned=True) for x in (0.02, 4.58))
    for room in furnish([replace(BEDROOM, decor=paintings)], Options(count=6, wanted={"wardrobe": 1})):
        wardrobe = next(piece for piece in room.objects if piece.category == "wardrobe")
        assert not any(footprint(wardrobe, -0.015).intersects(footprint(painting)) for painting in paintings)
        assert room.decor[:2] == paintings
