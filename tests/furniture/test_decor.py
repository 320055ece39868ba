import itertools
import math
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapely import LineString, Point

from furnisher.core.brief import Brief, Item, Relation
from furnisher.core.decor import KINDS, STYLES, choose_style, decorate, refit_decor
from furnisher.core.errors import FurnisherError
from furnisher.core.geometry import door_zone, floor_polygon, footprint
from furnisher.core.room import Opening, Piece, Room
from furnisher.core.roomfile import read_rooms

SOFA, TABLE, STAND, SIDEBOARD, BOOKCASE = range(5)
LIVING = Room(
    floor=((0, 0), (6, 0), (6, 4.5), (0, 4.5)),
    openings=(Opening("door", (0.3, 0), (1.2, 0), 0, 2.1), Opening("window", (6, 1.5), (6, 3), 0.9, 2.2)),
    objects=(
        Piece("sofa", (3.5, 4.04, 0), (2.2, 0.92, 0.85)),
        Piece("coffee_table", (3.5, 2.8, 0), (1.2, 0.6, 0.42)),
        Piece("tv_stand", (3.5, 0.22, 0), (1.9, 0.44, 0.5), math.pi),
        Piece("sideboard", (0.21, 2.6, 0), (1.5, 0.42, 0.85), math.pi / 2),
        Piece("bookcase", (1.3, 4.32, 0), (0.9, 0.35, 1.95)),
    ),
    seed=3,
)


def ask(things, *relations, room=LIVING):
    """The brief's first items are the room's furniture."""
    furniture = [Item(piece.category, existing=i) for i, piece in enumerate(room.objects)]
    items = [thing if isinstance(thing, Item) else Item(thing, decor=True) for thing in things]
    return decorate(room, Brief((*furniture, *items), tuple(Relation(*r) for r in relations)), extras=False)


def assert_sound(room):
    floor = floor_polygon(room)
    for piece in room.decor:
        shape = footprint(piece)
        assert floor.buffer(0.011).contains(shape) or piece.support is not None, piece
        assert 0 <= piece.location[2] < piece.top <= room.height + 1e-6
        if piece.support is not None:
            assert footprint(room.objects[piece.support]).contains(Point(piece.location[:2]))
        for opening in room.openings or ():
            if piece.category == "rug":
                assert opening.kind == "window" or door_zone(opening, floor).intersection(shape).area < 1e-3
            elif piece.top > opening.sill and piece.location[2] < opening.top:
                assert (
                    LineString([opening.start, opening.end]).buffer(0.09, cap_style="flat").intersection(shape).area
                    < 1e-4
                )
    for a, b in itertools.combinations(room.decor, 2):
        if min(a.top, b.top) - max(a.location[2], b.location[2]) > 0.016:
            assert footprint(a).intersection(footprint(b)).area < 1e-4, (a, b)


def test_a_living_room_gets_the_usual_decor():
    room = decorate(LIVING, Brief(), extras=True)
    kinds = {piece.category: piece for piece in room.decor}
    assert {"rug", "tv", "painting", "book", "vase", "pillow", "curtain"} <= kinds.keys()
    assert (kinds["tv"].support, kinds["tv"].location[2], kinds["tv"].yaw) == (STAND, 0.5, math.pi)
    assert footprint(kinds["rug"]).contains(footprint(LIVING.objects[TABLE]))
    assert room == decorate(LIVING, Brief(), extras=True)
    assert not decorate(LIVING, Brief(), extras=False).decor


@pytest.mark.parametrize(("window", "hem"), [(((6, 1.5), (6, 3)), 0.015), (((2.8, 4.5), (4.2, 4.5)), 0.9)])
def test_curtains_reach_the_floor_or_end_above_a_sofa(window, hem):
    room = decorate(replace(LIVING, openings=(Opening("window", *window, 0.9, 2.2),)), Brief(), extras=True)
    assert [piece.location[2] for piece in room.decor if piece.category == "curtain"] == [hem, hem]
    assert_sound(room)


def test_a_nightstand_under_a_pendant_gets_no_lamp_of_its_own():
    stands = [Piece("nightstand", (x, 4.25, 0), (0.5, 0.45, 0.5)) for x in (2, 4.4)]
    pendant = Piece("pendant_lamp", (2, 4.25, 1.6), (0.3, 0.3, 1.0))
    room = decorate(replace(LIVING, objects=(*stands, pendant)), Brief(), extras=True)
    assert [piece.support for piece in room.decor if piece.category == "table_lamp"] == [1]


@given(st.floats(-math.pi, math.pi), st.floats(-1e4, 1e4), st.booleans(), st.integers(0, 99))
def test_decor_goes_with_the_room_wherever_it_lies(angle, shift, clockwise, seed):
    move = Piece("", (shift, -shift, 0), (1, 1, 1), angle).to_world
    room = replace(
        LIVING,
        seed=seed,
        floor=tuple(move(*p) for p in ((0, 0), (2, 0), *LIVING.floor[1:]))[:: -1 if clockwise else 1],
        openings=tuple(replace(o, start=move(*o.start), end=move(*o.end)) for o in LIVING.openings),
        objects=tuple(replace(p, location=(*move(*p.location[:2]), 0), yaw=p.yaw + angle) for p in LIVING.objects),
    )
    room, plain = (decorate(r, Brief(), extras=True) for r in (room, replace(LIVING, seed=seed)))
    assert_sound(room)
    assert Counter(p.category for p in room.decor) == Counter(p.category for p in plain.decor)


@given(st.floats(0.1, 4.9), st.floats(0, 1.2), st.sampled_from([0, 4.5]), st.floats(2.1, 3.5))
def test_no_window_is_covered(x, sill, y, height):
    window = Opening("window", (x, y), (x + 1, y), sill, 2.05)
    assert_sound(decorate(replace(LIVING, openings=(window,), height=height), Brief(), extras=True))


def test_a_rug_goes_round_a_column():
    column = ((4.4, 2.4), (4.7, 2.4), (4.7, 2.7), (4.4, 2.7))
    room = decorate(replace(LIVING, holes=(column,)), Brief(), extras=True)
    assert_sound(room)
    assert any(piece.category == "rug" for piece in room.decor)


def test_designers_rooms(data):
    for seed, room in enumerate(itertools.islice(read_rooms(data / "rooms/train.jsonl"), 200)):
        if floor_polygon(room).is_valid:
            assert_sound(decorate(replace(room, seed=seed), Brief(), extras=True))


def test_a_closed_kind_is_never_added():
    usual = {piece.category for piece in decorate(LIVING, Brief(), extras=True).decor}
    for kind in usual:
        brief = Brief((Item(kind, decor=True),), closed=frozenset({kind}))
        assert sum(piece.category == kind for piece in decorate(LIVING, brief, extras=True).decor) == 1
    assert not {piece.category for piece in decorate(LIVING, Brief(closed=frozenset(usual)), extras=True).decor} & usual


def test_given_decor_stays_and_is_not_doubled():
    once = decorate(LIVING, Brief(), extras=True)
    assert decorate(once, Brief((Item("tv", decor=True),)), extras=True).decor == once.decor


@pytest.mark.parametrize("kind", [*KINDS, "microscope"])
@pytest.mark.parametrize("objects", [LIVING.objects, ()], ids=["furnished", "empty"])
def test_every_kind_is_placed_as_often_as_asked(kind, objects):
    room = ask([kind] * 2, room=replace(LIVING, objects=objects))
    assert [piece.category for piece in room.decor] == [kind] * 2
    assert_sound(room)


def test_things_on_things():
    room = ask(
        ["candle", "tray", *["plant"] * 3, "book"],
        ("on", 5, 6),
        ("on", 6, TABLE),
        *(("on", i, SIDEBOARD) for i in (7, 8, 9)),
        ("on", 10, BOOKCASE),
    )
    kinds = {piece.category: piece for piece in room.decor}
    assert room.reading is None
    assert footprint(kinds["tray"]).contains(footprint(kinds["candle"]))
    assert kinds["candle"].support == TABLE
    assert [piece.location[2] for piece in room.decor if piece.category == "plant"] == [0.85] * 3
    assert 0.5 < kinds["book"].location[2] < 1.6


@pytest.mark.parametrize("relation", [("above", 5, SIDEBOARD), ("under", SIDEBOARD, 5)])
def test_a_mirror_above(relation):
    (mirror,) = ask(["mirror"], relation).decor
    assert mirror.location[:2] == pytest.approx((0.017, 2.6), abs=0.01)
    assert mirror.location[2] > 0.85
    assert mirror.front == pytest.approx((1, 0))


def test_a_nightstand_holds_several_things():
    room = replace(LIVING, objects=(Piece("nightstand", (3, 4.29, 0), (0.45, 0.4, 0.55)),))
    room = ask(["table_lamp", "book", "clock"], *(("on", i, 0) for i in (1, 2, 3)), room=room)
    assert [(piece.support, piece.location[2]) for piece in room.decor] == [(0, 0.55)] * 3
    assert_sound(room)


def test_what_lies_beside_a_thing_shares_its_table():
    room = ask(["laptop", "phone"], ("on", 6, SIDEBOARD), ("right", 6, 5))
    assert [piece.support for piece in room.decor] == [SIDEBOARD] * 2
    assert room.reading is None


def test_sconces_flank_a_mirror():
    mirror, *sconces = ask(
        ["mirror", "sconce", "sconce"], ("above", 5, SIDEBOARD), ("left", 6, 5), ("right", 7, 5)
    ).decor
    offsets = [sconce.location[1] - mirror.location[1] for sconce in sconces]
    assert -1 < offsets[0] < -0.35
    assert offsets[1] == pytest.approx(-offsets[0])


def test_a_tv_without_a_stand_hangs_opposite_the_seat():
    (tv,) = ask(["tv"], room=replace(LIVING, objects=LIVING.objects[:2])).decor
    assert tv.location[:2] == pytest.approx((3.5, 0.03), abs=0.01)
    assert tv.front == pytest.approx((0, 1))
    assert tv.location[2] > 0.6


def test_rugs_and_plants_keep_their_relations():
    (rug,) = ask(["rug"], ("on", SOFA, 5), ("under", 5, TABLE)).decor
    assert all(footprint(rug).contains(Point(LIVING.objects[i].location[:2])) for i in (SOFA, TABLE))
    (rug,) = ask([Item("rug", size=(2, 1.2, None), decor=True)], ("middle", 5)).decor
    assert (*rug.location[:2], *rug.size[:2]) == pytest.approx((3, 2.25, 2, 1.2))
    (plant,) = ask(["plant"], ("by_window", 5)).decor
    assert footprint(plant).distance(LineString([(6, 1.5), (6, 3)])) < 0.6


def test_what_cannot_be_met_is_reported():
    assert ask(["painting"], ("above", 5, TABLE)).reading.unmet == ("painting above coffee table",)
    room = ask(["curtain"], room=replace(LIVING, openings=()))
    assert (room.decor, room.reading.unmet) == ((), ("no place for the curtain",))


def test_styles():
    assert {choose_style(Room(seed=seed), None) for seed in range(40)} == set(STYLES)
    assert choose_style(Room(style="classic"), None) == "classic"
    assert choose_style(Room(style="classic"), "Mid-Century") == choose_style(Room(), "mid_century") == "mid_century"
    with pytest.raises(FurnisherError, match=r"baroque.*scandinavian"):
        choose_style(Room(), "baroque")


def test_a_rug_and_pictures_follow_a_rearranged_sofa():
    before = decorate(replace(LIVING, objects=LIVING.objects[:1]), Brief(), extras=True)
    assert refit_decor(before, before.objects) == before
    sofa = replace(LIVING.objects[SOFA], location=(0.46, 2.8, 0), yaw=math.pi / 2)
    after = refit_decor(
        replace(before, objects=(sofa,), decor=tuple(p for p in before.decor if p.support is None)), before.objects
    )
    assert_sound(after)
    assert [p.size for p in after.decor] == [p.size for p in before.decor if p.support is None]
    for kind in ("rug", "painting"):
        assert footprint(next(p for p in after.decor if p.category == kind)).intersects(footprint(sofa))


def test_a_picture_comes_out_from_behind_a_bookcase_unless_pinned():
    picture = Piece("painting", (1.3, 4.48, 1.2), (0.03, 0.6, 0.8), math.pi / 2, handle="Mine", extra={"by": "me"})
    (moved,) = refit_decor(replace(LIVING, decor=(picture,)), LIVING.objects).decor
    assert not footprint(moved).intersects(footprint(LIVING.objects[BOOKCASE]))
    assert floor_polygon(LIVING).exterior.buffer(0.04).contains(footprint(moved))
    assert (moved.size, moved.handle, moved.extra) == (picture.size, "Mine", {"by": "me"})
    pinned = replace(LIVING, decor=(replace(picture, pinned=True),))
    assert refit_decor(pinned, LIVING.objects) == pinned
