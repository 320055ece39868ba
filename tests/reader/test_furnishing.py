"""From a scene through the model and back."""

import json

import numpy as np
import pytest
from reader.scenes import L_SHAPE, backed, block, boxes, bpy, ngon, read, wall_spans
from shapely.geometry import Polygon

from furnisher.cli import main
from furnisher.core.options import Options
from furnisher.core.pipeline import furnish
from furnisher.core.refine.walkways import is_valid
from furnisher.scene.apply import apply_room

pytestmark = pytest.mark.usefixtures("blender")


def press(floor, mode):
    scene_room = read(floor)
    (result,) = furnish([scene_room.for_mode(mode)], Options(mode, "bedroom", seed=1, clip=False))
    apply_room(bpy.context, scene_room, result, mode)
    return result


@pytest.mark.parametrize("mode", ["generate", "complete"])
def test_the_users_things_stay_and_the_room_is_furnished_round_them(mode):
    floor = ngon()
    boxes("Walls", *wall_spans())
    own = [backed("Bett", (1.7, 2.1, 1), (2.5, 2.95)), block("Cube", (0.7, 0.7, 1.3), (4.5, 0.5))]
    own += [
        block("Cube", (1.3, 0.65, 0.75), (0.33, 1.6), yaw=np.pi / 2),
        block("Mug", (0.1, 0.1, 0.1), (0.3, 1.6, 0.75)),
    ]
    press(floor, mode)
    before = [obj.matrix_world.copy() for obj in own]
    result = press(floor, mode)
    assert [obj.matrix_world for obj in own] == before
    after = read(floor).room
    assert len(after.objects) == len(result.objects) > 3
    assert is_valid(after)


def test_rearranging_the_users_pieces_gives_the_room_that_the_model_laid_out():
    floor = ngon(L_SHAPE, at=(700, -300, 4), yaw=0.7)
    for name, size, at in (("Bed", (1.7, 2.1, 1), (1.5, 1.5)), ("Armchair", (0.8, 0.8, 0.9), (4, 1))):
        backed(name, size, at, parent=floor)
    result = press(floor, "rearrange")
    for piece, planned in zip(read(floor).room.objects, result.objects, strict=True):
        assert np.array(piece.corners()) == pytest.approx(np.array(planned.corners()), abs=0.005)
    assert is_valid(result)


@pytest.mark.parametrize("name", ["bedroom.obj", "living_room.gltf"])
def test_real_shells_are_furnished_as_they_are(data, tmp_path, name):
    from furnisher.core.roomfile import parse_room

    assert main(["complete", str(data / "floors" / name), "-o", str(tmp_path / "room.jsonl")]) == 0
    room = parse_room(json.loads((tmp_path / "room.jsonl").read_text()))
    added = [piece for piece in room.objects if piece.category not in {"obstacle", "ceiling_lamp"}]
    assert len(added) >= 3
    assert all(Polygon(room.floor).contains(Polygon(piece.corners(-0.02))) for piece in added)
    assert is_valid(room)
