import json
import math
import pickle

import numpy as np
import pytest
import shapely
from assets.kits import add_object, block, future, seat, write

from furnisher.cli import main
from furnisher.core.errors import RoomError
from furnisher.core.roomfile import read_rooms
from furnisher.training.datasets.atiss import read_boxes
from furnisher.training.datasets.front import read_house

# A floor of 4 x 3 m round x = 10, z = 20, with Y up.
CORNERS = [(8, 0, 18.5), (12, 0, 18.5), (12, 0, 21.5), (8, 0, 21.5)]
FACES = [0, 2, 1, 0, 3, 2]


def house():
    meshes = {
        "floor": ("Floor", CORNERS),
        "ceiling": ("Ceiling", [(x, 2.8, z) for x, _, z in CORNERS]),
        "door": ("Door", [(9, 0, 21.5), (9.9, 0, 21.7), (9.9, 2.1, 21.5), (9, 2.1, 21.7)]),
        "far": ("Window", [(9, 1, 30), (10, 1, 30), (10, 2, 30.2), (9, 2, 30.2)]),
    }
    turned = [0, math.sin(math.pi / 4), 0, math.cos(math.pi / 4)]
    children = [{"ref": "bed", "pos": [9, 0.01, 19.5], "rot": turned, "scale": [-0.9, 1, 1]}]
    children += [
        {"ref": "bed", "pos": [x, y, 20], "rot": [0, 0, 0, 1], "scale": [1, 1, 1]} for x, y in ((30, 0), (10, 1))
    ]
    return {
        "uid": "0123456789",
        "furniture": [{"uid": "bed", "jid": "b", "valid": True, "category": "Double Bed", "bbox": [2, 1, 2.2]}],
        "mesh": [
            {"uid": k, "type": kind, "xyz": np.ravel(xyz).tolist(), "faces": FACES} for k, (kind, xyz) in meshes.items()
        ],
        "scene": {
            "room": [
                {
                    "type": "MasterBedroom",
                    "instanceid": "M-1",
                    "children": [{"ref": "floor"}, {"ref": "ceiling"}, *children],
                },
                {"type": "Kitchen", "instanceid": "K-1", "children": [{"ref": "floor"}, {"ref": "door"}]},
                {"type": "Library", "instanceid": "L-1", "children": [{"ref": "floor"}]},
            ]
        },
    }


def boxes(folder, **changes):
    labels = ["kids_bed", "table", "pendant_lamp", "crib", "start", "end"]
    write(folder.parent / "dataset_stats.txt", json.dumps({"class_labels": labels}))
    folder.mkdir()
    arrays = {
        "scene_type": "secondbedroom",
        "floor_plan_vertices": CORNERS,
        "floor_plan_faces": np.reshape(FACES, (2, 3)),
        "floor_plan_centroid": (10, 0, 20),
        "class_labels": np.eye(6)[:4],
        "translations": [(-1, 0.5, -0.5), (1, 0.25, 1), (0, 2.5, 0), (1, 0.4, -1)],
        "sizes": [(0.5, 0.5, 1), (0.25, 0.25, 0.25), (0.2, 0.3, 0.2), (0.3, 0.4, 0.4)],
        "angles": [[math.pi / 2], [0], [0], [0]],
        "uids": np.array([object()]),
    }
    np.savez_compressed(folder / "boxes.npz", **arrays | changes)
    return folder / "boxes.npz"


def test_a_house_is_read_with_z_up_round_each_rooms_middle(tmp_path):
    bedroom, study = read_house(write(tmp_path / "houses/a.json", json.dumps(house())))
    assert (bedroom.id, bedroom.room_type, bedroom.height, study.room_type) == ("01234567-M-1", "bedroom", 2.8, "study")
    assert set(bedroom.floor) == {(-2, -1.5), (2, -1.5), (2, 1.5), (-2, 1.5)}
    (bed,), (door,) = bedroom.objects, bedroom.openings
    assert (bed.category, bed.location, bed.size) == ("double_bed", (-1, 0.5, 0), (1.8, 2.2, 1))
    assert bed.front == pytest.approx((1, 0), abs=1e-4)
    assert (door.kind, {door.start, door.end}, door.top) == ("door", {(-1, -1.5), (-0.1, -1.5)}, 2.1)


def test_3d_future_beside_the_houses_gives_categories_and_sizes(tmp_path):
    future(tmp_path / "3D-FUTURE-model", {"b": ("Single bed", (1.0, 2.0, 0.9), {"scale": 100})})
    (bed,) = read_house(write(tmp_path / "3D-FRONT/a.json", json.dumps(house())))[0].objects
    assert (bed.category, bed.size) == ("single_bed", (0.9, 2.0, 0.9))


@pytest.mark.parametrize("text", ["", "[]", json.dumps(house())[:200], json.dumps(house() | {"scene": {}})])
def test_a_damaged_house_is_named(tmp_path, text):
    with pytest.raises(RoomError, match=r"a\.json cannot be read"):
        read_house(write(tmp_path / "houses/a.json", text))


def test_the_sample_houses_give_the_rooms_of_the_training_set(data):
    known = {room.id: room for room in read_rooms(data / "rooms/train.jsonl")}
    rooms = [room for path in (data / "3d-front").glob("*-*-*-*.json") for room in read_house(path)]
    assert len(rooms) == 12

    def marks(room):
        pieces = [(p.category, [*p.location, *p.size, *p.front]) for p in room.objects]
        return pieces + [(o.kind, [*np.sort([o.start, o.end], axis=0).ravel(), o.sill, o.top]) for o in room.openings]

    for room in rooms:
        wanted, found = known[room.id], marks(room)
        assert (room.room_type, room.height) == (wanted.room_type, wanted.height)
        assert shapely.Polygon(room.floor).hausdorff_distance(shapely.Polygon(wanted.floor)) < 0.002
        for kind, numbers in marks(wanted):
            found.remove(next(m for m in found if m[0] == kind and np.allclose(m[1], numbers, atol=0.015)))
        assert {kind for kind, _ in found} <= {"plant"}


def test_boxes_are_read_with_their_labels(tmp_path):
    room = read_boxes(boxes(tmp_path / "house_SecondBedroom-1"))
    assert (room.id, room.room_type, room.height) == ("house_SecondBedroom-1", "bedroom", 2.8)
    assert [piece.category for piece in room.objects] == ["single_bed", "side_table", "pendant_lamp", "crib"]
    bed = room.objects[0]
    assert (bed.location, bed.size, bed.yaw) == ((-1, 0.5, 0), (1, 2, 1), 1.5708)
    assert shapely.Polygon(room.floor).bounds == (-2, -1.5, 2, 1.5)


def test_pickles_in_boxes_are_refused_unread(tmp_path):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    path = boxes(tmp_path / "room", sizes=np.array([Marker()]))
    with pytest.raises(RoomError, match="pickle"):
        read_boxes(path)
    with pytest.raises(RoomError, match="cannot be read"):
        read_boxes(write(path, pickle.dumps(Marker())))
    assert not (tmp_path / "ran").exists()


def test_the_command_converts_a_folder_and_goes_past_bad_files(tmp_path, capsys):
    folder, output = tmp_path / "in", tmp_path / "rooms.jsonl"
    for name in "ab":
        write(folder / f"{name}.json", json.dumps(house()))
    write(folder / "cut.json", json.dumps(house())[:100])
    write(folder / "settings.json", "{}")
    boxes(folder / "room")
    assert main(["dataset", str(folder), str(folder / "a.json"), "-o", str(output)]) == 1
    assert [room.id for room in read_rooms(output)] == ["01234567-M-1", "01234567-M-1-2", "room"]
    said = capsys.readouterr().err
    assert "cut.json" in said and "--future" in said and "2 without furniture" in said

    written = output.read_bytes()
    for arguments in ([folder], [folder / "cut.json", "--overwrite"], [tmp_path / "none", "--overwrite"]):
        assert main(["dataset", *map(str, arguments), "-o", str(output)]) == 2
    assert output.read_bytes() == written
    assert main(["dataset", str(folder / "room"), "-o", str(output), "--overwrite"]) == 0


def test_a_furnished_blend_file_is_read_without_running_its_scripts(blender, tmp_path):
    add_object(blender, "Floor", block((5, 4, 0.1))).location = (10, 10, -0.1)
    add_object(blender, "Sofa.001", seat((2, 0.9, 0.8))).location = (10, 11.5, 0)
    piano = add_object(blender, "Thing", block((1.4, 0.6, 1.2)))
    piano.location, piano["furnisher_category"] = (9, 8.5, 0), "piano"
    script = blender.data.texts.new("start.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w')")
    script.use_module = True
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "flat.blend"))
    blender.context.preferences.filepaths.use_scripts_auto_execute = True
    assert main(["dataset", str(tmp_path), "-o", str(tmp_path / "rooms.jsonl")]) == 0
    (room,) = read_rooms(tmp_path / "rooms.jsonl")
    assert (room.id, room.room_type) == ("flat-Floor", "living_room")
    pieces = {piece.category: piece for piece in room.objects}
    assert set(pieces) == {"sofa", "piano"}
    assert (pieces["sofa"].location, pieces["sofa"].size, pieces["sofa"].yaw) == ((0, 1.5, 0), (2, 0.9, 0.8), 0)
    assert not (tmp_path / "ran").exists()
