import math
from dataclasses import replace

import numpy as np
import pytest
from assets.kits import SHAPENET_V2, archive, block, boxes, entry, future, index, obj_text, seat, write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from furnisher.core.assets import choose_assets, next_best
from furnisher.core.assets.source import Source
from furnisher.core.geometry import footprint
from furnisher.core.options import Options
from furnisher.core.refine.walkways import is_valid
from furnisher.core.room import Opening, Piece, Room
from furnisher.core.text import load_clip

FLOOR = ((0, 0), (6, 0), (6, 5), (0, 5))
SOFA = Piece("sofa", (3, 4.55, 0), (2.0, 0.9, 0.8))
BEDROOM = (
    Piece("double_bed", (3, 3.95, 0), (1.8, 2.1, 1.0)),
    *(Piece("nightstand", (x, 4.8, 0), (0.5, 0.4, 0.55)) for x in (1.82, 4.18)),
    Piece("wardrobe", (0.3, 4.1, 0), (1.8, 0.6, 2.2), math.pi / 2),
    Piece("pendant_lamp", (3, 3.95, 2.0), (0.5, 0.5, 0.6)),
)
DINING = (
    Piece("dining_table", (3, 1.4, 0), (1.6, 0.9, 0.75)),
    *(
        Piece("dining_chair", (x, 1.4 + y, 0), (0.5, 0.54, 0.86), math.pi * (y < 0))
        for x in (2.6, 3.4)
        for y in (-0.59, 0.59)
    ),
)
LABELS = {
    "double_bed": "Double Bed",
    "nightstand": "Nightstand",
    "wardrobe": "Wardrobe",
    "pendant_lamp": "Pendant Lamp",
}
LABELS |= {"dining_table": "Dining Table", "dining_chair": "Dining Chair"}


def choose(tmp_path, library, *pieces, fresh=None, exact=(), clip=None, **room):
    library = future(tmp_path / "future", library) if isinstance(library, dict) else library
    options = Options(libraries=(library,), cache=tmp_path / "cache")
    room = Room(**{"floor": FLOOR, "objects": pieces} | room)
    return choose_assets(room, options, clip, range(len(pieces)) if fresh is None else fresh, exact)


def ids(pieces):
    return [piece.asset and Source.parse(piece.asset).path.parent.name for piece in pieces]


def sofas(**rows):
    return {name: ("Loveseat Sofa", size, more) for name, (size, more) in rows.items()}


def test_the_nearest_size_of_the_category_is_taken(tmp_path):
    rows = sofas(short=((1.8, 0.9, 0.8), {}), near=((2.05, 0.92, 0.84), {}), long=((2.3, 0.9, 0.8), {}))
    (sofa,) = choose(tmp_path, rows | {"desk": ("Desk", SOFA.size, {})}, SOFA).objects
    assert ids([sofa]) == ["near"]
    assert (sofa.location, sofa.size) == (SOFA.location, (2.0, 0.9, 0.84))


def test_the_built_in_piece_stands_in_where_nothing_fits(tmp_path):
    assert choose(tmp_path, sofas(huge=((3.4, 0.9, 0.8), {})), SOFA, BEDROOM[3]).objects == (SOFA, BEDROOM[3])


def test_shapenet_is_matched_by_proportions(tmp_path):
    for name, size in {"like": (0.2, 0.09, 0.08), "big": (2.0, 1.0, 0.9)}.items():
        write(tmp_path / f"s/04256520/{name}/models/model_normalized.obj", obj_text(seat(size), SHAPENET_V2))
    (sofa,) = choose(tmp_path, tmp_path / "s", SOFA).objects
    assert "/like/" in sofa.asset
    assert sofa.size == SOFA.size


def test_a_size_that_was_asked_for_is_kept(tmp_path):
    rows = sofas(short=((1.6, 0.8, 0.8), {}))
    assert 1.6 < choose(tmp_path, rows, SOFA).objects[0].size[0] < 2
    assert choose(tmp_path, rows, SOFA, exact=[0]).objects == (SOFA,)


def test_a_piece_grows_only_into_free_floor(tmp_path):
    rows = sofas(long=((2.6, 1.0, 0.8), {}))
    assert choose(tmp_path, rows, SOFA).objects[0].size[0] > 2.1
    column = Piece("column", (4.2, 4.7, 0), (0.36, 0.36, 2.6))
    assert choose(tmp_path, rows, SOFA, column, fresh=[0]).objects[0] == SOFA
    assert choose(tmp_path, rows, SOFA, openings=(Opening("door", (4.02, 5), (4.9, 5), 0, 2.1),)).objects == (SOFA,)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 10**6), st.floats(0, math.tau))
def test_a_room_stays_valid_and_finished(tmp_path_factory, seed, angle):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("room")
    sizes = {piece.category: piece.size * np.exp(rng.uniform(-0.28, 0.28, 3)) for piece in BEDROOM + DINING}
    frame = Piece("frame", (7, -3, 0), (1, 1, 1), angle)
    pieces = [
        replace(p, location=(*frame.to_world(*p.location[:2]), p.location[2]), yaw=p.yaw + angle)
        for p in BEDROOM + DINING
    ]
    rows = {kind: (LABELS[kind], size, {}) for kind, size in sizes.items()}
    room = choose(folder, rows, *pieces, floor=tuple(frame.to_world(*point) for point in FLOOR))
    assert is_valid(room)
    bed, left, right, wardrobe, lamp, table, *chairs = room.objects
    for old, new in zip(pieces, room.objects, strict=True):
        stretch = np.divide(new.size, sizes[new.category])
        assert new.size == old.size if new.asset is None else 0.83 < stretch.min() <= stretch.max() < 1.21
    for old, new in zip(pieces[:4], (bed, left, right, wardrobe), strict=True):
        moved = np.subtract(new.to_world(0, new.size[1] / 2), old.to_world(0, old.size[1] / 2))
        assert abs(moved @ old.front) < 1e-6
    assert [footprint(stand).distance(footprint(bed)) for stand in (left, right)] == pytest.approx([0.03] * 2, abs=1e-6)
    assert lamp.top == pytest.approx(2.6) and lamp.location[2] > 1.99
    assert math.dist(lamp.location[:2], bed.location[:2]) < 1e-6
    assert len({(p.asset, p.size) for p in chairs}) == len({(p.asset, p.size) for p in (left, right)}) == 1
    assert all(footprint(chair, 0.02).intersects(footprint(table)) for chair in chairs)


def test_chairs_follow_a_narrower_table_unless_they_are_pinned(tmp_path):
    rows = {"narrow": ("Dining Table", (1.5, 0.68, 0.75), {})}
    table, *chairs = choose(tmp_path, rows, *DINING).objects
    assert table.size[1] < 0.85
    assert [abs(chair.location[1] - 1.4) - table.size[1] / 2 for chair in chairs] == pytest.approx([0.14] * 4)
    assert choose(tmp_path, rows, *DINING, fresh=[0]).objects == DINING


def test_new_members_of_a_set_take_after_those_that_are_there(tmp_path):
    rows = {"near": ("Dining Chair", (0.5, 0.54, 0.86), {}), "other": ("Dining Chair", (0.52, 0.55, 0.9), {})}
    assert ids(choose(tmp_path, rows, *DINING, fresh=[3, 4]).objects) == [None] * 5
    first = replace(DINING[1], asset=f"3d-future:{tmp_path}/future/other/raw_model.obj#")
    assert ids(choose(tmp_path, rows, first, *DINING[2:], fresh=[1, 2, 3]).objects) == ["other"] * 4


def test_a_room_has_one_style(tmp_path):
    table, chair = DINING[0].size, DINING[1].size
    rows = {
        "nordic table": ("Dining Table", table, {"style": "Nordic"}),
        "ming chair": ("Dining Chair", chair, {"style": "Ming Qing"}),
        "nordic chair": ("Dining Chair", (0.53, 0.56, 0.9), {"style": "Nordic"}),
        "steel table": ("Dining Table", (1.65, 0.9, 0.75), {"style": "Industrial"}),
        "steel chair": ("Dining Chair", (0.54, 0.57, 0.9), {"style": "Industrial"}),
    }
    assert set(ids(choose(tmp_path, rows, *DINING).objects)) == {"nordic table", "nordic chair"}
    assert set(ids(choose(tmp_path, rows, *DINING, style="industrial").objects)) == {"steel table", "steel chair"}


@pytest.mark.parametrize(
    ("look", "wanted"),
    [(None, "grey"), ("green velvet", "velvet"), ("olive leather", "leather"), ("leather", "leather"), ("navy", None)],
)
def test_a_look_steers_by_colour_and_material(tmp_path, look, wanted):
    rows = sofas(
        grey=(SOFA.size, {"colour": "grey", "material": "Cloth"}),
        leather=((2.1, 0.9, 0.8), {"colour": "green", "material": "Smooth Leather"}),
        velvet=((2.15, 0.9, 0.8), {"colour": "darkgreen", "material": "Suede"}),
    )
    assert ids(choose(tmp_path, rows, replace(SOFA, look=look)).objects) == [wanted]


def test_clip_tells_models_apart_by_their_pictures(tmp_path):
    from PIL import Image

    pytest.importorskip("open_clip")
    if (clip := load_clip(Options())) is None:
        pytest.skip("CLIP has not been fetched")
    root = future(tmp_path / "future", sofas(plain=(SOFA.size, {"colour": "grey"}), striped=((2.1, 0.9, 0.8), {})))
    stripes = np.tile(np.arange(224) // 16 % 2 * 255, (224, 1)).astype(np.uint8)
    Image.fromarray(stripes).save(root / "striped/image.jpg")
    sofa = replace(SOFA, look="striped")
    assert ids(choose(tmp_path, root, sofa).objects) == ["plain"]
    for _ in ("embedded", "from the cache"):
        assert ids(choose(tmp_path, root, sofa, clip=clip).objects) == ["striped"]


def test_a_named_piece_takes_only_a_model_of_that_name(tmp_path):
    catalogue = entry(1, "Cabinet", "a.obj", (70, 65, 180)) + entry(2, "Refrigerator", "b.obj", (72, 68, 185))
    path = archive(tmp_path / "a.sh3f", catalogue, dict.fromkeys(("a.obj", "b.obj"), obj_text(block((1, 1, 1)))))
    box = Piece("cabinet", (1, 1, 0), (0.7, 0.65, 1.8))
    found = [choose(tmp_path, path, replace(box, name=name)).objects[0].asset for name in (None, "fridge", "piano")]
    assert [asset and asset[-5:] for asset in found] == ["a.obj", "b.obj", None]


@pytest.mark.parametrize(("x", "mirrored"), [(3.7, False), (2.3, True)])
def test_a_corner_sofa_is_open_where_its_table_stands(tmp_path, x, mirrored):
    size = (2.8, 1.8, 0.8)
    chaise_left = boxes(size, ((0, 0.5, 0), (1, 1, 1)), ((0, 0, 0), (0.3, 0.5, 0.5)))
    pieces = Piece("corner_sofa", (3, 4.1, 0), size), Piece("coffee_table", (x, 3.4, 0), (0.9, 0.6, 0.4))
    sofa = choose(tmp_path, {"l": ("L-shaped Sofa", size, {"model": chaise_left})}, *pieces).objects[0]
    assert Source.parse(sofa.asset).mirror == mirrored


def test_skipped_models_are_reported_with_the_room(tmp_path):
    root = future(tmp_path / "future", sofas(good=(SOFA.size, {}), bad=(SOFA.size, {})))
    write(root / "bad/raw_model.obj", "")
    room = choose(tmp_path, root, SOFA)
    assert ids(room.objects) == ["good"]
    assert "1 skipped, such as bad/raw_model.obj" in room.notes[0]


def test_swap_lists_the_models_in_one_order_at_the_same_box(tmp_path):
    root = future(tmp_path / "future", sofas(**{f"w{w}": ((w / 10, 0.9, 0.8), {}) for w in (23, 20, 35, 21)}))
    options = Options(libraries=(root,), cache=tmp_path / "cache")
    assert len(index(root, tmp_path).models) == 4
    found = next_best(SOFA, options)
    assert ids(found) == ["w20", "w21", "w23"]
    assert {(piece.location, piece.size) for piece in found} == {(SOFA.location, SOFA.size)}
    assert next_best(found[2], options) == found
    assert next_best(SOFA, Options()) == []
