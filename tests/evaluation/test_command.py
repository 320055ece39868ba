import json
from importlib.util import find_spec

import pytest

from furnisher.cli import main
from furnisher.core.text.clip import clip_folder

ROOM = {
    "room_type": "bedroom",
    "prompt": "A bed with a dresser next to it. A desk is in the corner.",
    "floor": [[0, 0], [4.5, 0], [4.5, 4], [0, 4]],
    "objects": [
        {"category": "double_bed", "location": [2, 3, 0], "size": [1.8, 2, 1], "yaw": 0},
        {"category": "nightstand", "location": [0.8, 3.7, 0], "size": [0.5, 0.4, 0.5], "yaw": 0},
        {"category": "desk", "location": [3, 0.4, 0], "size": [1.2, 0.6, 0.75], "yaw": 3.1416},
    ],
}


@pytest.fixture
def rooms(tmp_path):
    path = tmp_path / "rooms.json"
    path.write_text(json.dumps([ROOM, ROOM]))
    return str(path)


def rows(text):
    head, _, *body = (line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("|"))
    return [dict(zip(head, line, strict=True)) for line in body]


@pytest.mark.parametrize("task", ["arrangement", "floor-free"])
def test_the_layout_report(rooms, task, capsys):
    assert main(["evaluate", rooms, "--train", rooms, "--task", task, "--no-images", "--device", "cpu"]) == 0
    designers, raw, finished = rows(capsys.readouterr().out)
    assert (designers["objects"], designers["IoU %"], designers["copies %"]) == ("3.00", "0.00", "100.0")
    assert (raw["layouts"], raw["n"], finished["n"]) == ("raw", "2", "2")
    if task == "arrangement":
        assert (finished["KL x 0.01"], finished["objects"], finished["OOB %"]) == ("0.00", "3.00", "0.00")
    else:
        assert finished["OOB %"] == "-" and float(finished["objects"]) > 0


@pytest.mark.skipif(not (clip_folder() and find_spec("open_clip")), reason="CLIP is not installed or not fetched")
def test_the_relation_report(rooms, capsys):
    assert main(["evaluate", rooms, "--report", "relations", "--count", "3", "--device", "cpu"]) == 0
    assert {row["relation"]: row["asked"] for row in rows(capsys.readouterr().out)} == {
        "all": "12",
        "corner": "6",
        "next to": "6",
    }


def test_wrong_calls(rooms, tmp_path, capsys):
    assert main(["evaluate", rooms, "--report", "clip-score", "--cache", str(tmp_path)]) == 2
    assert "furnisher clip" in capsys.readouterr().err
    (tmp_path / "bare.json").write_text(json.dumps({"floor": ROOM["floor"]}))
    assert main(["evaluate", str(tmp_path / "bare.json")]) == 2
    assert "no room with a floor, a room_type and objects" in capsys.readouterr().err
