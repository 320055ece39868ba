import json
import math
import struct
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image

from furnisher.core.roomfile import parse_room

SMALL = "--resolution 96x64 --samples 1"


def pieces(bpy):
    return [obj for obj in bpy.context.scene.objects if "furnisher_category" in obj and "furnisher_decor" not in obj]


def save_flat(bpy, path):
    """Two floors 200 m out and one storey up, a sofa of the user's, and a script that would leave a trace."""
    for name, x in (("Floor", 200), ("Floor.001", 210)):
        bpy.ops.mesh.primitive_plane_add(size=4.6, location=(x, 0, 3))
        bpy.context.object.name = name
    bpy.ops.mesh.primitive_cube_add(size=1, location=(200, 1.8, 3.4), scale=(2.1, 0.9, 0.8))
    bpy.context.object.name = "Sofa"
    script = bpy.data.texts.new("startup.py")
    script.write(f"open({str(path.with_name('ran'))!r}, 'w')")
    script.use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


def test_a_room_file_becomes_scenes_that_hold_its_pieces(shell, room, blender):
    shell.write("in.json", room)
    assert shell("generate in.json -o r.json -o r.blend -o r.glb --no-decor") == 0
    objects = shell.read("r.json")["objects"]
    blender.ops.wm.open_mainfile(filepath=str(Path("r.blend").absolute()))
    placed = sorted((o["furnisher_category"], *o.location, math.cos(o.rotation_euler.z)) for o in pieces(blender))
    wanted = sorted((o["category"], *o["location"], math.cos(o["yaw"])) for o in objects)
    assert [row[1:] for row in placed] == [pytest.approx(row[1:], abs=1e-4) for row in wanted]
    assert {"Floor", "Walls", "Ceiling", "Door", "Window", "Camera"} <= set(blender.data.objects.keys())
    glb = Path("r.glb").read_bytes()
    gltf = json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])
    assert sum("furnisher_category" in node.get("extras", {}) for node in gltf["nodes"]) == len(objects)

    assert shell("generate r.blend -o again.json -o again.blend --seed 1 --no-decor") == 0
    again = shell.read("again.json")
    assert sorted(opening["kind"] for opening in again["openings"]) == ["door", "window"]
    assert not any(piece.get("pinned") for piece in again["objects"])
    assert len(pieces(blender)) == len(again["objects"])


@pytest.mark.parametrize("name", ["r.usd", "r.usdz"])
def test_usd_holds_the_pieces(shell, room, blender, name):
    if not blender.app.build_options.usd:
        pytest.skip("this Blender has no USD")
    shell.write("in.json", room)
    assert shell(f"generate in.json -o r.json -o {name} --raw") == 0
    blender.ops.wm.read_factory_settings(use_empty=True)
    blender.ops.wm.usd_import(filepath=str(Path(name).absolute()))
    assert len(pieces(blender)) == len(shell.read("r.json")["objects"])


def test_a_blend_file_is_kept_whole_and_its_scripts_are_not_run(shell, blender, tmp_path):
    save_flat(blender, tmp_path / "flat.blend")
    blender.context.preferences.filepaths.use_scripts_auto_execute = True
    before = shell.files()
    assert shell(f"generate flat.blend -o r.jsonl -o r.blend -o r.png --no-decor --masks {SMALL}") == 0
    assert shell.files()["flat.blend"] == before["flat.blend"]
    assert not Path("ran").exists()
    rooms = shell.read("r.jsonl")
    assert sorted(shapely.Polygon(room["floor"]).centroid.x for room in rooms) == pytest.approx([200, 210])
    for number, room in enumerate(rooms, 1):
        check_masks(room, f"r-room{number}")
    blender.ops.wm.open_mainfile(filepath=str(Path("r.blend").absolute()), use_scripts=False)
    assert tuple(blender.data.objects["Sofa"].location) == pytest.approx((200, 1.8, 3.4))
    assert "startup.py" in blender.data.texts and "Walls" not in blender.data.objects
    assert len(pieces(blender)) == sum(len(room["objects"]) for room in rooms) - 1


def test_a_mesh_file_in_other_units_and_axes(shell, blender):
    Path("room.obj").write_text("v 0 0 0\nv 440 0 0\nv 440 380 0\nv 0 380 0\nf 1 2 3 4\n")
    assert shell("generate room.obj -o r.json --raw") == 2
    assert "room.obj" in shell.said and not Path("r.json").exists()
    assert shell("generate room.obj -o r.json --raw --up z --unit cm") == 0
    assert shapely.Polygon(shell.read("r.json")["floor"]).bounds == pytest.approx((0, 0, 4.4, 3.8), abs=0.01)


@pytest.mark.parametrize("name", ["broken.blend", "broken.glb"])
def test_a_damaged_scene_is_unreadable_alone_and_one_failure_among_others(shell, room, blender, name):
    shell.write(f"in/{name}", "not a scene")
    shell.write("in/room.json", room)
    assert shell(f"generate in/{name} -o r.jsonl") == 2
    assert shell("generate in -o r.jsonl --raw") == 1
    assert ["error" in result for result in shell.read("r.jsonl")] == [True, False]


def test_masks_and_cameras_agree_with_a_room_at_map_coordinates(shell, room, blender):
    def far(point):
        return [point[0] + 500_000, point[1] + 4_000_000]

    openings = [o | {"start": far(o["start"]), "end": far(o["end"])} for o in room["openings"]]
    shell.write("in.json", room | {"floor": list(map(far, room["floor"])), "openings": openings})
    assert shell(f"generate in.json -o r.json -o r.png --masks --views 2 --no-decor {SMALL}") == 0
    first, second = (check_masks(shell.read("r.json"), stem) for stem in ("r", "r-view2"))
    assert not np.allclose(first, second, rtol=0, atol=0.3)


def check_masks(data, stem):
    """Each pixel, carried out to its depth, lies in the box of its instance. Returns the camera's pose."""
    room, camera = parse_room(data), json.loads(Path(f"{stem}.camera.json").read_text())
    depth, instance, category = (np.array(Image.open(f"{stem}.{k}.png")) for k in ("depth", "instance", "category"))
    pose, floor = np.array(camera["camera_to_world"]), shapely.Polygon(room.floor)
    rows, columns = np.indices(depth.shape)
    rays = np.dstack([columns, rows, np.ones_like(rows)]) @ np.linalg.inv(camera["intrinsics"]).T
    points = (rays * depth[..., None] / 1000) @ pose[:3, :3].T + pose[:3, 3]
    assert shapely.contains_xy(floor, *pose[:2, 3]) and depth.min() > 0
    assert 70 < np.mean(Image.open(f"{stem}.png")) < 210
    assert (instance > 0).mean() > 0.05
    for entry in camera["instances"]:
        piece, seen = getattr(room, entry["list"])[entry["index"]], instance == entry["instance"]
        assert seen.sum() == entry["pixels"]
        assert (category[seen] == camera["categories"].index(piece.category)).all()
        assert shapely.contains_xy(shapely.Polygon(piece.corners(0.02)), points[seen][:, :2]).all()
        assert (points[seen][:, 2] < piece.top + 0.02).all()
    assert all((category == camera["categories"].index(name)).any() for name in ("floor", "wall"))
    assert not (category == camera["categories"].index("other")).any()
    return pose


@pytest.mark.parametrize("name", ["bedroom.obj", "living_room.gltf"])
def test_rooms_that_people_modelled_are_completed_as_they_are(shell, blender, data, name):
    assert shell("complete -o r.jsonl -o r.blend", str(data / "floors" / name)) == 0
    assert len(pieces(blender)) > 0
