import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image


def many(room, count):
    return [room | {"id": f"room {n}", "seed": n} for n in range(count)]


def test_a_bad_room_is_reported_and_the_others_go_on(shell, room):
    tiny = {"id": "tiny", "floor": [[0, 0], [0.3, 0], [0.3, 0.3]]}
    shell.write("in.jsonl", room, "{oops", room | {"id": "b", "height": float("nan")}, tiny, room)
    assert shell("generate in.jsonl -o out.jsonl --raw --count 2") == 1
    results = shell.read("out.jsonl")
    assert results[4]["height"] is None
    assert [r.get("id") for r in results[::2]] == ["guest", None, "b", "tiny", "guest"]
    assert ["error" in r for r in results] == [False] * 2 + [True] * 6 + [False] * 2
    for expected in ("in.jsonl, line 2: not valid JSON", "in.jsonl, line 3: height", "in.jsonl, line 4", "4 of 10"):
        assert expected in shell.said


def test_a_prompt_alone_gives_a_room_with_a_floor(shell):
    assert shell("generate -o out.json --prompt", "a bedroom with two nightstands") == 0
    room = shell.read("out.json")
    assert [piece["category"] for piece in room["objects"]].count("nightstand") == 2
    assert len(room["floor"]) >= 4 and "understood" in shell.said


def test_json_is_a_list_when_the_input_is_or_there_are_several(shell, room):
    shell.write("one.json", room)
    shell.write("list.json", [room])
    for line in ("one.json -o a.json", "list.json -o b.json", "one.json -o c.json -o c.jsonl --count 2"):
        assert shell(f"generate {line} --raw") == 0
    assert [shell.read("a.json")] == shell.read("b.json")
    assert shell.read("c.json") == shell.read("c.jsonl")
    assert set(shell.files()) == {"one.json", "list.json", "a.json", "b.json", "c.json", "c.jsonl"}


def test_a_result_does_not_depend_on_its_neighbours(shell, room):
    other = {"floor": [[0, 0], [7, 0], [7, 3], [4, 3], [4, 6], [0, 6]], "room_type": "living_dining"}
    shell.write("crowd.jsonl", other, room | {"seed": 5}, other | {"seed": 9})
    shell.write("alone.jsonl", room)
    assert shell("generate crowd.jsonl -o a.jsonl") == shell("generate alone.jsonl -o b.jsonl --seed 5") == 0
    assert shell.read("a.jsonl")[1] == shell.read("b.jsonl")[0]


def test_a_folder_is_read_in_order_past_files_that_are_broken_or_not_rooms(shell, room):
    shell.write("in/b/deep.json", room | {"id": "deep"})
    shell.write("in/a.jsonl", room)
    shell.write("in/c.json", "{")
    shell.write("in/settings.json", {"theme": "dark"})
    shell.write("in/.hidden/x.json", room)
    assert shell("generate in -o out/ --raw") == 1
    results = shell.read("out/rooms.jsonl")
    assert [r.get("id") for r in results] == ["guest", "deep", None]
    assert "c.json, line 2" in results[2]["error"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("in.jsonl -o in.jsonl --overwrite", "is an input"),
        ("in.jsonl -o in.jsonl --resume", "is an input"),
        ("in.jsonl -o link.jsonl --overwrite", "is an input"),
        (". -o old.jsonl --overwrite", "is an input"),
        ("in.jsonl -o old.jsonl", "--overwrite"),
        ("in.jsonl -o old.plan.png --count 2", "--overwrite"),
        ("in.jsonl -o old.jsonl --resume", "cannot be resumed"),
        ("in.jsonl -o .old.json --resume", ".old.json cannot be resumed"),
        ("in.jsonl -o old.jsonl --overwrite --weights none.safetensors", "none.safetensors"),
        ("in.jsonl -o in.jsonl/out.json", "cannot be written"),
        ("in.jsonl -o out.txt", ".jsonl"),
        ("in.jsonl -o out.json --masks", "for renders"),
        ("in.jsonl -o out.json --count 0", "count"),
        ("in.jsonl -o out.json --room-type garage", "garage"),
        ("in.jsonl", "required"),
        ("-o out.json", "give an INPUT"),
        ("none.json -o out.json", "no such file"),
        (".empty.json -o out.json", "holds no rooms"),
        (".prose.jsonl -o out.json", "line 1: not valid JSON"),
    ],
)
def test_a_wrong_call_says_why_and_changes_nothing(shell, room, line, message):
    shell.write("in.jsonl", room)
    shell.write("old.jsonl", {"id": "precious", "prompt": "a bed"})
    shell.write("old-00001-guest.plan.png", "precious")
    shell.write(".old.json", {"id": "precious"})
    shell.write(".empty.json")
    shell.write(".prose.jsonl", "Dear reader")
    os.link("in.jsonl", "link.jsonl")
    before = shell.files()
    assert shell(f"generate {line}") == 2
    assert message in shell.said
    assert shell.files() == before


def test_ids_stay_text_in_file_names_and_on_the_sheet(shell, room):
    ids = ["../../up", "/etc/x", "C:\\a", "<script>alert(1)</script>", "é" * 400, "same", "same"]
    shell.write("in.jsonl", *(room | {"id": name} for name in ids), room | {"floor": "<b>"})
    assert shell("generate in.jsonl -o out/plan.plan.png -o out/sheet.html --raw --resolution 64") == 1
    plans = [name for name in shell.files() if name not in ("in.jsonl", "out/sheet.html")]
    assert len(plans) == len(ids)
    assert {(Path(name).parent.name, Image.open(name).size) for name in plans} == {("out", (64, 64))}
    sheet = Path("out/sheet.html").read_text(encoding="utf-8")
    assert "<script>" not in sheet and "<b>" not in sheet
    assert (sheet.count("<article>"), sheet.count("<img")) == (len(ids) + 1, len(ids))


@pytest.mark.parametrize("share", [0, 0.4, 1])
def test_resume_goes_on_from_a_torn_file(shell, room, share):
    shell.write("in.jsonl", "{oops", *many(room, 4))
    assert shell("generate in.jsonl -o whole.jsonl --raw --count 2 --resume") == 1
    whole = Path("whole.jsonl").read_bytes()
    Path("torn.jsonl").write_bytes(whole[: int(share * len(whole))])
    assert shell("generate in.jsonl -o torn.jsonl --raw --count 2 --resume") == 1
    assert Path("torn.jsonl").read_bytes() == whole


def test_resume_adds_the_rooms_that_the_input_has_gained(shell, room):
    for count in (2, 3):
        shell.write("in.jsonl", *many(room, count))
        assert shell("generate in.jsonl -o out.json --raw --resume") == 0
        assert [result["seed"] for result in shell.read("out.json")] == list(range(count))


def test_resume_after_a_kill_ends_with_the_same_files(shell, room, command):
    shell.write("in.jsonl", *many(room, 24))
    line = "generate in.jsonl -o {0}/r.json -o {0}/r.html --raw --batch-size 2 --resolution 200 --no-clip"
    journal = Path("killed/.r.json.partial.jsonl")
    with subprocess.Popen([*command, *line.format("killed").split()]) as process:
        while process.poll() is None and not (journal.exists() and journal.read_bytes().count(b"\n") >= 3):
            time.sleep(0.005)
        process.kill()
    assert not Path("killed/r.json").exists()
    assert shell(line.format("killed")) == 2
    assert shell(line.format("killed"), "--resume", "--density", "2") == 2
    assert "density = 1.0" in shell.said
    assert shell(line.format("killed"), "--resume") == shell(line.format("whole")) == 0
    assert shell(line.format("whole"), "--resume") == 0
    killed, whole = ({k.partition("/")[2]: v for k, v in shell.files().items() if k[0] == c} for c in "kw")
    assert killed == whole
    assert len(json.loads(whole["r.json"])) == 24


def test_a_3d_front_house_gives_its_rooms_and_resumes_whole(shell, data):
    house = str(sorted((data / "3d-front").glob("0*.json"))[0])
    assert shell("generate -o out.jsonl --raw --count 2", house) == 0
    whole = Path("out.jsonl").read_bytes()
    assert len(rooms := shell.read("out.jsonl")) == 2 * rooms[0]["furnisher_source"]["rooms"] > 2
    Path("out.jsonl").write_bytes(b"".join(whole.splitlines(keepends=True)[:-1]))
    assert shell("generate -o out.jsonl --raw --count 2 --resume", house) == 0
    assert Path("out.jsonl").read_bytes() == whole
