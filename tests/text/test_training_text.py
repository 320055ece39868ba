import json
import math

import pytest

from furnisher.core.brief import PAIR_RELATIONS, ROOM_RELATIONS
from furnisher.core.errors import RoomError
from furnisher.core.room import Room
from furnisher.core.text import understand
from furnisher.training.scannet import read_scans
from furnisher.training.sentences import sentence_bank


def test_the_bank_starts_with_the_parsers_own_wording():
    keys = [("floor_lamp", kind, None) for kind in ROOM_RELATIONS]
    keys += [("pendant_lamp" if kind == "above" else "armchair", kind, "dresser") for kind in PAIR_RELATIONS]
    bank = sentence_bank(keys)
    for sentences in bank.values():
        assert len(sentences) > 2
        assert sentences[0] in [item.sentence for item in understand(sentences[0], Room()).items]
    assert sentence_bank(reversed(keys)) == bank


def test_scans_become_rooms_without_floors(tmp_path):
    def thing(number, label, box, drift=0.0):
        return {
            "id": number,
            "label": label,
            "obb": box,
            "center_position": [box[0] + drift, *box[1:3]],
            "rot_angle": 0,
        }

    things = [
        thing(0, "bed", [0, 0, 0.55, 2.1, 1.0, 1.0]),
        thing(1, "table", [2, 0, 0.2, 0.6, 1.1, 0.42]),
        thing(2, "chair", [3, 0, 0.4, 0.5, 0.5, 0.8]),
        thing(3, "chair", [4, 0, 0.4, 0.5, 0.5, 0.8], drift=2),
        thing(4, "cabinet", [5, 0, 1.8, 0.4, 1.0, 0.7]),
        thing(5, "toilet", [6, 0, 0.4, 0.6, 0.4, 0.8]),
    ]
    scans = [{"scan_id": name, "scene_type": "Bedroom / Hotel", "objects": things} for name in ("told", "untold")]
    (tmp_path / "objects.jsonl").write_text("\n".join(map(json.dumps, scans)))
    (tmp_path / "descriptions.jsonl").write_text(json.dumps({"scan_id": "told", "object_id": 0, "text": "A  bed."}))
    (room,) = read_scans(tmp_path)
    assert (room.id, room.room_type, room.floor) == ("told", "bedroom", ())
    assert [piece.category for piece in room.objects] == ["single_bed", "coffee_table", "chair"]
    bed = room.objects[0]
    assert (bed.size, bed.location[2], bed.extra["sentences"]) == ((1.0, 2.1, 1.0), 0, ["a bed."])
    assert math.dist(bed.front, (-1, 0)) < 1e-9


def test_a_folder_without_scans(tmp_path):
    with pytest.raises(RoomError, match="ScanNet"):
        read_scans(tmp_path)
