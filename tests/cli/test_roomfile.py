import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from furnisher.core.errors import RoomError
from furnisher.core.records import MAX_LINE
from furnisher.core.room import Reading, Room
from furnisher.core.roomfile import dump_room, parse_room, read_rooms

BED = {"category": "double_bed", "location": [2.0000001, 2.55, 0], "size": [1.8, 2.1, 1], "yaw": 7.0, "pinned": True}
ROOM = {
    "id": "Gästezimmer",
    "room_type": "kids_room",
    "height": 2.6,
    "floor": [[0, 0], [4.2, 0], [4.2, 3.6], [0, 3.6]],
    "holes": [],
    "openings": [{"kind": "door", "start": [0.3, 0], "end": [1.2, 0], "sill": 0, "top": 2.1, "hinge": "left"}],
    "objects": [BED | {"sku": 17}, BED | {"category": "Grand Piano", "pinned": False}],
    "decor": [],
    "notes": "the client's own",
    "style": {"any": ["thing"]},
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from([*BED, "kind", "start"]), inner),
    max_leaves=10,
)


def test_a_room_comes_back_as_given_with_its_unknown_fields():
    assert dump_room(parse_room(ROOM)) == ROOM


def test_what_a_run_reports_survives_a_file():
    room = Room(seed=3, style="classic", notes=("a",), reading=Reading(("b",), ("c",), (), True), error="e")
    assert parse_room(json.loads(json.dumps(dump_room(room)))) == room


def test_unknown_openings_differ_from_none():
    assert "openings" not in dump_room(parse_room({"floor": ROOM["floor"]}))
    assert dump_room(parse_room({"floor": ROOM["floor"], "openings": []}))["openings"] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["room.json", "ROOM.JSONL"])
def test_a_room_as_people_save_it_reads_the_same(tmp_path, encoding, name):
    bed = BED | {"category": " Double Bed", "pinned": "Yes", "yaw": "7", "location": [2.0000001, 2.55], "sku": 17}
    door = {"Kind": "DOOR", "start": [0.3, 0], "end": [1.2, 0], "hinge": "left"}
    typed = ROOM | {"floor": [*ROOM["floor"], [0, 0]], "objects": [bed, ROOM["objects"][1]], "openings": [door]}
    typed |= {"holes": None, "prompt": "", "Room Type": typed.pop("room_type").replace("_", "-").title()}
    typed.pop("room_type", None)
    (tmp_path / name).write_text(f"\r\n{json.dumps(typed, ensure_ascii=False)}\r\n\r\n", encoding, newline="")
    assert list(read_rooms(tmp_path / name)) == [parse_room(ROOM)]


@pytest.mark.parametrize("content", [ROOM, [ROOM]])
def test_indented_json_is_read_under_the_other_extension_too(tmp_path, content):
    (tmp_path / "room.jsonl").write_text(json.dumps(content, indent=2))
    assert list(read_rooms(tmp_path / "room.jsonl")) == [parse_room(ROOM)]


def test_an_error_names_the_file_the_line_of_the_value_and_the_field(tmp_path):
    text = json.dumps([ROOM, ROOM | {"objects": [BED, BED | {"yaw": "north"}]}], indent=1)
    (tmp_path / "flat.json").write_text(text)
    line = text[: text.index("north")].count("\n") + 1
    with pytest.raises(RoomError, match=rf"flat.json, line {line}: objects\[1\].yaw must be a plain number"):
        list(read_rooms(tmp_path / "flat.json"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{}\n\n{"floor": [[0, 0], [1, NaN], [1, 1]]}', r"line 3: floor\[1\]\[1\] must be"),
        ("a.jsonl", b'{}\n{"floor": ', "line 2: not valid JSON"),
        ("a.json", b'{\n"height": 2,\n}', "line [23]: not valid JSON.*comma"),
        ("a.json", b"// my flat\n{}", "line 1: .*no comments"),
        ("a.json", b'{"height": "2,6"}', "height must be a plain number"),
        ("a.json", b'{"objects": [{"category": "sofa"}]}', r"objects\[0\].location is missing"),
        ("a.json", b'{"floor": [[0, 0], [1, 1]]}', "at least 3 corners"),
        ("a.json", b'{"id": "caf\xe9"}', "save it as UTF-8"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", json.dumps({"floor": [[0, 0]] * 10_001}).encode(), "the limit is 10,000"),
        ("a.jsonl", b" " * MAX_LINE, "the limit for one room"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_say_what_is_wrong(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RoomError, match=message):
        list(read_rooms(tmp_path / name))


@given(st.sampled_from([*ROOM, "seed", "prompt", "furnisher"]), JSON)
def test_any_value_in_any_field_is_read_stably_or_refused_by_name(field, value):
    try:
        room = parse_room(ROOM | {field: value})
    except RoomError as error:
        assert str(error).startswith(field)
    else:
        assert json.dumps(dump_room(parse_room(dump_room(room)))) == json.dumps(dump_room(room))
