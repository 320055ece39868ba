import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from furnisher.core.categories import CATEGORIES
from furnisher.core.decor import KINDS, STYLES
from furnisher.core.decor.forms import SHELVED, SUBSTITUTES, form_of, surfaces
from furnisher.core.room import Piece, Room
from furnisher.furniture import Design, build, design_of, variants
from furnisher.furniture.draft import BUILDERS

FLOOR = ((-3, -3), (3, -3), (3, 3), (-3, 3))


def triangles(model):
    ends = [*model.starts[1:], len(model.loops)]
    fans = [(a, k, k + 1) for a, b in zip(model.starts, ends, strict=True) for k in range(a + 1, b - 1)]
    return model.points[model.loops[np.array(fans)]].astype(float)


def heights(faces, x, y):
    """Where an upright line meets the faces that look up."""
    a, b, c = (faces[:, i, :2] - (x, y) for i in range(3))
    weights = np.stack([p[:, 0] * q[:, 1] - p[:, 1] * q[:, 0] for p, q in ((b, c), (c, a), (a, b))], 1)
    hit = (weights >= 0).all(1) & (weights.sum(1) > 1e-12)
    return (weights[hit] * faces[hit, :, 2]).sum(1) / weights[hit].sum(1)


def assert_fills(model, size):
    width, depth, height = size
    assert model.points.min(0) == pytest.approx((-width / 2, -depth / 2, 0), abs=1e-4)
    assert model.points.max(0) == pytest.approx((width / 2, depth / 2, height), abs=1e-4)
    assert np.isfinite(model.uv).all()
    assert np.ptp(model.uv, axis=0).min() > 0


def test_every_category_kind_and_substitute_has_a_model():
    assert {*CATEGORIES, *KINDS, *SUBSTITUTES} <= BUILDERS.keys()


@pytest.mark.parametrize("category", CATEGORIES)
def test_a_piece_fills_its_box_within_the_triangle_budget(category):
    row = CATEGORIES[category]
    for style, size, copy in itertools.product(STYLES, (row.low, row.usual, row.high), range(3)):
        model = build(Design(category, size, style, copy=copy))
        assert_fills(model, size)
        assert 100 < model.triangles <= 20_000


sides = st.floats(0.02, 6)


@pytest.mark.parametrize("form", sorted({*CATEGORIES, *KINDS, *SUBSTITUTES, "radiator"}))
@given(size=st.tuples(sides, sides, sides), style=st.sampled_from(STYLES), seed=st.integers(0, 10**18))
def test_any_box_can_be_filled(form, size, style, seed):
    category, name = ("cabinet", SUBSTITUTES[form][0]) if form in SUBSTITUTES else (form, None)
    assert_fills(build(Design(category, size, style, seed, name, decor=form in KINDS)), size)


@pytest.mark.parametrize("category", [c for c in CATEGORIES if surfaces(Piece(c, (0, 0, 0), CATEGORIES[c].usual))])
def test_the_surfaces_that_decor_uses_are_the_real_ones(category):
    row = CATEGORIES[category]
    soft = {"bed", "sofa", "seat"} & set(row.tags)
    for (seed, style), size in itertools.product(enumerate(STYLES), (row.low, row.usual, row.high)):
        faces = triangles(build(Design(category, size, style, seed)))
        for surface in surfaces(Piece(category, (0, 0, 0), size))[:3]:
            x, y = (0.43 * low + 0.57 * high for low, high in (surface.x, surface.y))
            assert np.abs(heights(faces, x, y) - surface.z).min() < (0.035 if soft else 0.002), (style, size)


@pytest.mark.parametrize("category", ["sofa", "armchair", "dining_chair", "double_bed"])
@pytest.mark.parametrize("style", STYLES)
def test_the_back_is_at_plus_y(category, style):
    size = CATEGORIES[category].usual
    points = build(Design(category, size, style)).points
    assert (points[points[:, 2] > 0.93 * size[2], 1] > 0).all()


@pytest.mark.parametrize(
    ("category", "size"),
    [("dining_table", (1.8, 0.9, 0.75)), ("dining_table", (1.1, 1.1, 0.75)), ("desk", (1.6, 0.7, 0.75))],
)
def test_a_seat_can_be_tucked_in(category, size):
    for style, copy in itertools.product(STYLES, range(2)):
        x, y, z = build(Design(category, size, style, wing=0.54, copy=copy)).points.T
        assert not ((np.abs(x) < 0.24) & (y < 0.2 - size[1] / 2) & (z < 0.6)).any()


@pytest.mark.parametrize("side", [-1, 1])
def test_a_chaise_keeps_clear_of_a_table_in_the_bend(side):
    sofa, table = (
        Piece("corner_sofa", (0, 0, 0), (3, 1.8, 0.85)),
        Piece("coffee_table", (0.1 * side, -0.5, 0), (1.3, 0.6, 0.4)),
    )
    for style in STYLES:
        x, y, _ = build(design_of(sofa, Room(FLOOR, objects=(sofa, table), style=style))).points.T
        assert (side * x[y < -0.2] < -0.55).all()


def test_a_lone_chaise_is_toward_the_nearer_wall():
    for x, yaw, sign in ((1.2, 0, 1), (-1.2, 0, -1), (1.2, np.pi, -1)):
        sofa = Piece("corner_sofa", (x, 0, 0), (3, 1.8, 0.85), yaw)
        assert np.sign(design_of(sofa, Room(FLOOR, objects=(sofa,))).wing) == sign


@pytest.mark.parametrize(
    ("size", "look", "round_"),
    [((1.2, 1.15), None, True), ((1.2, 1.2), "square", False), ((1.6, 0.9), None, False), ((1.6, 0.9), "oval", True)],
)
def test_the_shape_of_a_dining_table(size, look, round_):
    faces = triangles(build(Design("dining_table", (*size, 0.75), "classic", look=look)))
    assert (len(heights(faces, 0.45 * size[0], 0.45 * size[1])) == 0) == round_


def test_doors_and_drawers_follow_the_size():
    def handles(width):
        model = build(Design("wardrobe", (width, 0.6, 2.2), "modern"))
        x = np.unique(model.points[model.points[:, 1] < -0.299, 0].round(3))
        return 1 + (np.diff(x) > 0.02).sum()

    assert [handles(width) for width in (1, 2, 3)] == [2, 4, 6]


@pytest.mark.parametrize("style", STYLES)
def test_a_look_sets_material_and_colour(style):
    def finishes(category, look):
        return build(Design(category, CATEGORIES[category].usual, style, look=look)).finishes

    red, green, blue = next(f for f in finishes("sofa", "Green VELVET") if f.kind == "velvet").rgb
    assert green > max(red, blue)
    assert "glass" in {f.kind for f in finishes("coffee_table", "glass")}
    assert min(max(finishes("dresser", "white"), key=lambda f: f.rgb).rgb) > 0.85
    assert not any(f.kind == "wood" for f in finishes("wardrobe", "white wooden"))


@pytest.mark.parametrize(
    ("category", "name", "form"),
    [
        ("stool", "Piano Bench", "bench"),
        ("sideboard", "upright piano", "piano"),
        ("tv_stand", "tv bench", "tv_stand"),
        ("chair", "office_chair", "office_chair"),
        ("fridge", None, "fridge"),
    ],
)
def test_a_name_picks_a_substitute(category, name, form):
    assert form_of(Piece(category, (0, 0, 0), (0.5, 0.5, 0.5), name=name)) == form


def test_variants_differ_and_begin_with_the_rooms_own():
    chair, room = Piece("dining_chair", (0, 0, 0), (0.5, 0.54, 0.86)), Room(style="classic", seed=4)
    assets = [None, *variants(chair, "classic", 4)]
    shapes = [
        build(design_of(Piece(chair.category, chair.location, chair.size, asset=a), room)).points.tobytes()
        for a in assets
    ]
    assert shapes[0] == shapes[1]
    assert len(set(shapes)) == len(assets) - 1 >= 6


@pytest.mark.parametrize("category", SHELVED)
def test_shelves_leave_room_for_decor(category):
    case = Piece(category, (0, 0, 0), (0.8, 0.35, 1.95))
    level = surfaces(case)[1].z
    room = Room(FLOOR, objects=(case,), decor=(Piece("vase", (0, 0, level), (0.2, 0.2, 0.3), support=0),))

    def is_stocked(design):
        x, y, z = build(design).points.T
        return ((np.abs(x) < 0.34) & (np.abs(y) < 0.125) & (z > level + 0.02) & (z < level + 0.3)).any()

    assert is_stocked(design_of(case, Room(FLOOR, objects=(case,))))
    assert not is_stocked(design_of(case, room))
