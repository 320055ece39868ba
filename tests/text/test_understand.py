from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from furnisher.core.brief import OTHER_RELATIONS, PAIR_RELATIONS, ROOM_RELATIONS
from furnisher.core.categories import BEDS, CATEGORIES
from furnisher.core.errors import PromptError
from furnisher.core.room import Piece, Room
from furnisher.core.text import understand
from furnisher.core.text.lexicon import NOUNS, PHRASES, plural


def read(prompt, *pieces):
    return understand(prompt, Room(objects=pieces))


def counts(brief):
    return Counter(item.category for item in brief.items)


def relations(brief):
    def named(relation):
        parties = (brief.items[i].category for i in (relation.anchor, relation.other) if i is not None)
        return " ".join((brief.items[relation.subject].category, relation.kind, *parties))

    return Counter(map(named, brief.relations))


def piece(category, **fields):
    return Piece(category, (0, 0, 0), (1, 1, 1), **fields)


def test_a_whole_prompt():
    brief = read("A bedroom with a queen bed against the wall, two nightstands, a desk under the window and no TV")
    assert brief.room_type == "bedroom"
    assert counts(brief) == {"double_bed": 1, "nightstand": 2, "desk": 1}
    assert set(relations(brief)) == {"double_bed against_wall", "desk by_window"}
    assert brief.closed == BEDS | {"nightstand", "desk", "tv"}
    assert brief.items[0].sentence == "a queen bed against the wall"
    assert "no tv" in brief.understood
    assert not brief.ignored and not brief.only


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("bed desk wardrobe", "double_bed desk wardrobe"),
        ("- sofa\n- armchair x2\n- 1x coffee table", "sofa armchair armchair coffee_table"),
        ("TWO NIGHSTANDS AND A WARDORBE", "nightstand nightstand wardrobe"),
        ("a pair of book shelves & a trio of stools", "bookcase bookcase stool stool stool"),
        ("a bed with a nightstand on each side", "double_bed nightstand nightstand"),
        ("a bed with two nightstands on each side", "double_bed nightstand nightstand"),
        ("a table with two chairs on each side", "dining_table" + " dining_chair" * 4),
        ("a table with two chairs on either side", "dining_table" + " dining_chair" * 2),
        ("a dining room that seats eight", "dining_table" + " dining_chair" * 8),
        ("a dining room for 2 people with an oak table", "dining_table dining_chair dining_chair"),
        ("an office for three", "desk desk desk"),
        ("an office for two, each with their own desk and chair", "desk desk chair chair"),
        ("a kids room for two children", "single_bed single_bed"),
        ("a kids room for 3 year olds with a desk", "desk"),
        ("a playroom for 4 to 6 year olds with a desk", "desk"),
        ("a kids room for two with a bunk bed", "bunk_bed"),
        ("two beds, one single and one double", "single_bed double_bed"),
        ("no nightstands, and a tall dresser instead", "dresser"),
        ("two workstations, each with a desk and a chair", "desk desk chair chair"),
        ("a dining set for two", "dining_table dining_chair dining_chair"),
        ("a dining set with a table and two chairs", "dining_table dining_chair dining_chair"),
        ("a bed, and everything but a wardrobe", "double_bed"),
        ("plants in all four corners", "plant plant plant plant"),
        ("a cabinet in each of two corners", "cabinet cabinet"),
        ("two desks, each with a chair and a lamp", "desk desk chair chair table_lamp table_lamp"),
        ("two armchairs, one by the door and the other by the window", "armchair armchair"),
        ("a desk with two chairs in front of it and one behind it", "desk chair chair chair"),
        ("a wardrobe with three drawers and a bookcase with five shelves", "wardrobe bookcase"),
        ("a sofa. A plant stands next to the couch", "sofa plant"),
        ("a fern in a pot and a vase with flowers", "plant vase"),
        ("a painting of a bed and a shelf for books", "painting shelf"),
        ("a dining table for two", "dining_table dining_chair dining_chair"),
        ("a sofa with a table in front of it", "sofa coffee_table"),
        ("a table surrounded by two chairs", "dining_table dining_chair dining_chair"),
        ("a sleek, black and white lamp beside a sofa", "floor_lamp sofa"),
        ("a lamp hanging from the ceiling", "pendant_lamp"),
        ("a desk with a filing cabinet, and a bean bag near a wall cabinet", "desk cabinet armchair wall_cabinet"),
        ("a guitar on a bed", "guitar double_bed"),
        ("a shelf mounted on the wall", "wall_shelf"),
        ("a bed. The bed's headboard is grey, and the desk's chair is red", "double_bed desk chair"),
        ("fewer than three stools and a wardrobe with mirror", "stool stool wardrobe"),
        ("a plant in every corner", "plant plant plant plant"),
        ("a lamp on each nightstand", "nightstand nightstand table_lamp table_lamp"),
        ("A nightstand by each bed. There are two single beds", "single_bed single_bed nightstand nightstand"),
        ("either a desk or a dressing table, and a bed", "desk double_bed"),
        ("a loveseat beside the couch", "sofa sofa"),
        ("replace the desk with a dresser", "dresser"),
        ("remove the desk by the window and add a dresser", "dresser"),
        ("a desk. The mood creates a sense of calm", "desk"),
    ],
)
def test_things_and_counts(prompt, expected):
    assert counts(read(prompt)) == Counter(expected.split())


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("a bed flanked by two nightstands", "nightstand left double_bed, nightstand right double_bed"),
        ("a desk against the wall far from the door", "desk against_wall, desk far_door"),
        ("a sofa facing a coffee table placed by the window", "sofa facing coffee_table, coffee_table by_window"),
        ("a bed, a dresser, and a wardrobe in the corner", "wardrobe corner"),
        ("a desk and bookshelf in the corner", "desk corner, bookcase corner, bookcase near desk"),
        ("A sofa. In front of it stands a coffee table", "coffee_table in_front sofa"),
        ("a sofa, a floor lamp behind it, a desk to its right", "floor_lamp behind sofa, desk right sofa"),
        ("a desk with a laptop sits near the door", "laptop on desk, desk by_door"),
        ("By the door, a dresser holds a vase and a book", "dresser by_door, vase on dresser, book on dresser"),
        ("a plant between a sofa and a desk", "plant between sofa desk"),
        ("a dresser under a mirror", "mirror above dresser, dresser against_wall"),
        ("a coffee table on a rug in the middle of the room", "rug under coffee_table, coffee_table middle"),
        ("a wardrobe that is not near the window", "wardrobe far_window"),
        ("a bed with its headboard under the window", "double_bed by_window"),
        ("a chandelier centered above a dining table", "pendant_lamp above dining_table"),
        ("a wardrobe against the left wall", "wardrobe against_wall"),
        ("a bookcase and a desk side by side", "desk next_to bookcase"),
        ("a desk opposite a bed", "desk opposite double_bed"),
        ("the bed's next to the window", "double_bed by_window"),
        ("a wardrobe to the bed’s left", "wardrobe left double_bed"),
        ("neither the bed nor the desk is near the window", "double_bed far_window, desk far_window"),
        ("don't put the sofa under the window", "sofa far_window"),
        ("a sofa with its back to the window", "sofa by_window"),
        ("a sofa with its back to a dining table", "dining_table behind sofa"),
        ("a TV stand with a plant on either side of it", "plant left tv_stand, plant right tv_stand"),
        ("two stools either side of a sofa", "stool left sofa, stool right sofa"),
        ("a bed on the opposite side of the room from the door", "double_bed far_door"),
        ("two sofas face each other across a stool", "sofa facing sofa, stool between sofa sofa"),
        ("two sofas, with a stool separating them", "stool between sofa sofa"),
        ("an armchair across the coffee table from the sofa", "armchair opposite sofa"),
        ("a sofa and, in front of it, a stool", "stool in_front sofa"),
        ("against one wall is a wardrobe; against another, a desk", "wardrobe against_wall, desk against_wall"),
        ("A desk. No chair at the desk, but there is a stool by the door", "stool by_door"),
        ("a TV and a TV stand", "tv on tv_stand"),
    ],
)  # fmt: skip
def test_relations(prompt, expected):
    assert set(relations(read(prompt))) == set(expected.split(", "))


def test_members_of_a_group_are_told_apart():
    brief = read("Two nightstands: one holds a lamp, the other holds a plant. A book lies on each nightstand.")
    hosts = {
        name: [r.anchor for r in brief.relations if brief.items[r.subject].category == name] for name in counts(brief)
    }
    assert (hosts["table_lamp"], hosts["plant"], hosts["book"]) == ([0], [1], [0, 1])
    assert all(item.decor for item in brief.items[2:])


@pytest.mark.parametrize(
    ("prompt", "size"),
    [
        ("a 1.6 m wide desk", (1.6, None, None)),
        ("a desk 1,6m wide", (1.6, None, None)),
        ("a desk that is 160 cm wide and 80 cm deep", (1.6, 0.8, None)),
        ("a 120×60 cm desk", (1.2, 0.6, None)),
        ("a desk that’s 1.4m wide", (1.4, None, None)),
        ("a 6-foot sofa", (1.829, None, None)),
        ("a bed 2.2 m long", (None, 2.2, None)),
        ("a 160x200 bed", (1.68, 2.08, None)),
        ("a king-size bed", (2.05, None, None)),
        ("a 2 m tall bookcase", (None, None, 2.0)),
    ],
)
def test_sizes(prompt, size):
    (item,) = read(prompt).items
    assert item.size == size


def test_size_words_stay_within_what_a_shop_sells():
    tiny, small, large, huge = (read(f"a {word} sofa").items[0].size[0] for word in ("tiny", "small", "large", "huge"))
    row = CATEGORIES["sofa"]
    assert row.low[0] < tiny < small < row.usual[0] < large < huge < row.high[0]


def test_looks_and_style():
    brief = read("A cozy industrial lounge with a vintage radio and a green velvet sofa. There is a desk. It is white.")
    assert brief.style == "industrial"
    assert {item.category: item.look for item in brief.items} == {
        "speaker": "vintage",
        "sofa": "green velvet",
        "desk": "white",
    }


def test_a_substitute_keeps_its_name_and_size():
    (bench,) = read("a bench").items
    assert (bench.category, bench.name) == ("stool", "bench")
    assert bench.size[0] > 2 * bench.size[1]


def test_a_plain_bed_may_be_either_size():
    assert read("a bed").items[0].alternatives == ("single_bed",)
    assert not read("a double bed").items[0].alternatives


def test_exclusions_and_only():
    brief = read("a living room without a TV, rug or plants, and two armchairs")
    assert brief.closed == {"tv", "rug", "plant", "armchair"}
    assert counts(brief) == {"armchair": 2}
    assert read("don't add any lamps").closed >= {"floor_lamp", "table_lamp"}
    assert read("only a bed").only and read("a bed and nothing else").only
    clear = read("a bed, and no furniture by the window")
    assert clear.ignored == ("no furniture by the window",) and not clear.only
    assert "armchair" not in read("at least two armchairs").closed


def test_pieces_in_the_room():
    sofa, desk, fireplace = piece("corner_sofa", pinned=True), piece("desk"), piece("fireplace")
    brief = read("a plant next to the sofa, another desk, and an armchair facing the fireplace", sofa, desk, fireplace)
    assert {item.category: item.existing for item in brief.items} == {
        "plant": None,
        "corner_sofa": 0,
        "desk": None,
        "armchair": None,
        "fireplace": 2,
    }
    assert [item.existing for item in read("two desks", sofa, desk).items] == [1, None]
    assert read("a piano", piece("cabinet")).items[0].existing is None
    assert relations(read("put a floor lamp behind it", sofa, desk)) == {"floor_lamp behind corner_sofa": 1}


@pytest.mark.parametrize(
    ("prompt", "reported"),
    [
        ("a bed and a unicorn", "a unicorn"),
        ("a bed and a bathtub", "a bathtub"),
        ("a kitchen with a table", "kitchen"),
        ("a sofa facing the door", "sofa facing door"),
        ("a bed in the corner and in the middle of the room", "contradicts"),
        ("a desk on a bed", "stands on the floor"),
        ("a 50 m wide desk", "50 m wide"),
        ("a desk 1 m from the wall", "1 m"),
        ("a lamp next to it", "next to it"),
    ],
)
def test_what_is_not_understood_is_reported(prompt, reported):
    assert any(reported in line for line in read(prompt).ignored)


@pytest.mark.parametrize(
    ("prompt", "message"),
    [
        (" \n", "empty"),
        ("a bed and no bed", "also for no bed"),
        ("two single beds. No beds.", "also for no bed"),
        ("Ein Schlafzimmer mit einem Bett", "English"),
        ("un salon avec un sofa et une table", "English"),
        ("卧室里有一张床", "English"),
        ("blorp the zibble wug", "no room type or furniture"),
        ("!!! ???", "no room type or furniture"),
        pytest.param("a bed, " * 15_000, "105,000 characters", id="long"),
        ("500 beds", "ask for fewer"),
        ("two thousand chairs", "ask for fewer"),
        ("forty-nine chairs", "asks for 49"),
        ("40 chairs and 40 stools", "at most 48"),
        ("2.5 sofas", "whole number"),
    ],
)
def test_bad_prompts(prompt, message):
    with pytest.raises(PromptError, match=message):
        read(prompt)


def test_a_narrow_exclusion_is_no_contradiction():
    assert counts(read("a blue sofa and no red sofa")) == {"sofa": 1}
    assert counts(read("a desk without a chair, and a chair by the door")) == {"desk": 1, "chair": 1}


def test_order_of_sentences_does_not_matter():
    parts = ["A desk is under the window.", "A sofa faces the desk.", "Two plants flank the sofa."]
    forward, backward = read(" ".join(parts)), read(" ".join(reversed(parts)))
    assert counts(forward) == {"desk": 1, "sofa": 1, "plant": 2}
    assert (forward.items, forward.relations) == (backward.items, backward.relations)


def test_every_furniture_noun_can_be_counted():
    for name, noun in NOUNS.items():
        if not noun.plural and not noun.refers and noun.categories[:1] and noun.categories[0] in CATEGORIES:
            for prompt, count in ((f"a {name}", 1), (f"three {plural(name)}", 3)):
                found = counts(read(f"a room with {prompt}"))
                assert found.total() == count and set(found) <= set(noun.categories) | BEDS, prompt


COMMON = [
    "a",
    "the",
    "two",
    "each",
    "it",
    "them",
    "with",
    "and",
    ",",
    ".",
    "on",
    "bed",
    "lamp",
    "chairs",
    "1.5 m",
    "one",
]


@settings(max_examples=400)
@given(
    st.one_of(st.text(max_size=40), st.lists(st.sampled_from(COMMON) | st.sampled_from(sorted(PHRASES))).map(" ".join))
)
def test_any_text_gives_a_sound_brief_or_a_message(prompt):
    try:
        brief = read(prompt, piece("sofa", pinned=True))
    except PromptError:
        return
    assert brief.understood
    assert all(item.decor or item.category in CATEGORIES for item in brief.items)
    for relation in brief.relations:
        assert relation.kind in (*PAIR_RELATIONS, *ROOM_RELATIONS, *OTHER_RELATIONS)
        assert (relation.anchor is None) == (relation.kind in ROOM_RELATIONS)
        assert relation.subject != relation.anchor
        assert all(i is None or 0 <= i < len(brief.items) for i in (relation.subject, relation.anchor, relation.other))


@pytest.mark.parametrize(
    ("prompt", "only"),
    [
        ("a bedroom with just a bed", True),
        ("Minimalist bedroom. Just a king bed and two bedside tables.", True),
        ("only two chairs", True),
        ("an empty room except for a chair", True),
        ("a bed and a desk only", True),
        ("a living room with only one sofa and two armchairs", True),
        ("a bedroom with only one nightstand", False),
        ("a bed and just one nightstand", False),
        ("a bed with a nightstand on the left only", False),
        ("just add a lamp", False),
        ("a desk just a few steps from the window", False),
    ],
)
def test_only_closes_the_room_unless_it_stresses_a_count_or_a_place(prompt, only):
    assert read(prompt).only == only


@pytest.mark.parametrize(
    ("prompt", "ignored"),
    [
        ("a living room that seats five", ("seats five",)),
        ("an office for four with a big desk", ("for four",)),
        ("a dining room for 8 with a table for six", ("for 8",)),
        ("an office for two with two desks", ()),
    ],
)
def test_a_number_of_people_that_is_not_provided_for_is_reported(prompt, ignored):
    assert read(prompt).ignored == ignored


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("a desk and chair against the wall", {"desk against_wall", "chair around desk"}),
        ("a table and four chairs by the door", {"dining_table by_door", "dining_chair around dining_table"}),
        ("a desk and a chair next to the bed", {"chair next_to double_bed"}),
        ("an armchair left of a coffee table", {"armchair left coffee_table", "armchair around coffee_table"}),
    ],
)
def test_seats_go_with_their_table(prompt, expected):
    assert set(relations(read(prompt))) == expected


def test_members_of_a_group_take_their_own_words():
    brief = read("Three chairs, one red and two green. The red one is by the window.")
    assert Counter(item.look for item in brief.items) == {"red": 1, "green": 2}
    assert [(brief.items[r.subject].look, r.kind) for r in brief.relations] == [("red", "by_window")]
    assert {item.look for item in read("two armchairs, one red and the other blue").items} == {"red", "blue"}
    assert read("two armchairs by the door, one red and one blue").ignored == ("one red", "one blue")


def test_a_bed_s_head_and_foot_are_its_own():
    brief = read("A bed with its head against the wall. A bench runs along the foot of the bed.")
    assert {"double_bed against_wall", "stool in_front double_bed"} <= set(relations(brief))


def test_a_stand_is_made_wide_enough_for_its_tv_unless_its_width_is_given():
    stand, tv = read("an 85-inch TV on a TV stand").items
    assert stand.size[0] > tv.size[0] > 1.8
    assert read("an 85-inch TV on a 1.2 m wide TV stand").items[0].size[0] == 1.2


def test_a_dining_room_with_a_sofa_is_a_living_and_dining_room():
    assert read("a dining room with a table and a sofa").room_type == "living_dining"
