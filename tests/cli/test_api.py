import copy
import subprocess
import sys

import numpy as np
import pytest

import furnisher
from furnisher.core.errors import FurnisherError

PIN = {"category": "double_bed", "location": [2.4000001, 2.7, 0], "size": [1.8, 2.1, 1], "yaw": 0, "pinned": True}


def test_generate_keeps_pins_and_unknown_fields_and_leaves_its_argument_alone(room):
    room |= {"objects": [PIN | {"sku": 5}], "client": "Ada"}
    given = copy.deepcopy(room)
    result = furnisher.generate(room, seed=np.int64(4))
    assert room == given
    assert (result["id"], result["client"], result["seed"]) == ("guest", "Ada", 4)
    assert result["objects"][0] == PIN | {"sku": 5}
    assert len(result["objects"]) > 1


def test_each_of_several_layouts_is_reproduced_by_its_seed(room):
    layouts = furnisher.generate(room, count=3, seed=10)
    assert [layout["seed"] for layout in layouts] == [10, 11, 12]
    assert layouts[1]["objects"] != layouts[2]["objects"]
    assert furnisher.generate(room | {"seed": 12}) == layouts[2]


def test_complete_and_rearrange_keep_the_pieces(room):
    room["objects"] = [PIN | {"pinned": False}]
    assert furnisher.complete(room)["objects"][0] == room["objects"][0]
    assert [piece["size"] for piece in furnisher.rearrange(room)["objects"]] == [PIN["size"]]


def test_a_bad_room_raises_alone_and_is_marked_in_a_list(room):
    with pytest.raises(FurnisherError, match="height"):
        furnisher.generate(room | {"height": -1})
    results = furnisher.generate(iter([room | {"height": -1}, "text", room]), raw=True)
    assert ["error" in result for result in results] == [True, True, False]


@pytest.mark.parametrize("option", [{"sed": 1}, {"count": 0}, {"seed": -1}, {"density": float("nan")}, {"device": 3}])
def test_a_wrong_option_is_named(room, option):
    with pytest.raises(FurnisherError, match=next(iter(option))):
        furnisher.generate(room, **option)


def test_help_loads_nothing_heavy_and_room_files_need_no_bpy(shell, room):
    shell.write("in.json", room)
    script = """
import sys
sys.modules["bpy"] = sys.modules["mathutils"] = None
from furnisher.cli import main
assert main(["generate", "--help"]) == 0 and "torch" not in sys.modules
assert main("generate in.json -o out.blend".split()) == 2
assert main("generate in.json -o out.json -o out.plan.png -o out.html".split()) == 0
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "need Blender" in done.stderr
