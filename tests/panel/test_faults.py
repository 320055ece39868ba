"""Bad input gets a message that names the cause, and the scene stays as it was."""

from dataclasses import replace

import pytest

from furnisher.core.advice import load_failure, require
from furnisher.core.errors import ModelError, RoomError
from furnisher.core.room import Piece


def square(side):
    return [(0, 0), (side, 0), (side, side), (0, side)]


@pytest.fixture
def refused(bpy, scene):
    def refused(message, operator="generate", **arguments):
        before = scene.state()
        with pytest.raises(RuntimeError, match=message) as caught:
            getattr(bpy.ops.furnisher, operator)(**arguments)
        assert "Traceback" not in str(caught.value) and "unexpected" not in str(caught.value)
        assert repr(scene.state()) == repr(before)

    return refused


@pytest.mark.parametrize("operator", ["generate", "complete", "rearrange"])
def test_no_selection(scene, refused, operator):
    scene.floor()
    scene.select()
    refused("Nothing is selected", operator)


def test_a_selection_that_is_no_mesh(bpy, bedroom, refused):
    bpy.ops.object.camera_add(location=(1, 1, 1))
    refused("no mesh")


@pytest.mark.parametrize(
    ("outline", "message"),
    [
        ([(0, 0), (2, 0), (4, 0)], "area"),
        (square(0.3), "(?i)unit scale"),
        (square(40_000), "(?i)unit scale"),
        ([(0, 0), (5, 4), (5, 0), (0, 4)], "crosses"),
        ([(0, 0), (5, 0), (5, float("nan")), (0, 4)], "NaN|number"),
    ],
)
def test_a_bad_floor(scene, refused, outline, message):
    scene.floor(outline=outline)
    refused(message)


def test_a_wall(scene, refused):
    scene.select(scene.box("Cube", (0, 0, 0), (5, 0.15, 2.6)))
    refused("wall")


def test_one_bad_floor_stops_the_press(scene, refused):
    scene.select(scene.floor("Good"), scene.floor("Tiny", square(1.1), (9, 0, 0)))
    refused("Tiny")


def test_pins_that_overlap(scene, refused):
    for name in ("Bed", "Bed.001"):
        scene.box(name, (2, 2, 0), (1.7, 2.1, 0.9))["furnisher_pinned"] = True
    scene.floor()
    refused("overlap")


def test_a_pin_that_lies_outside(bpy, scene, refused):
    bed = scene.box("Bed", (5.8, 1.6, 0), (1.7, 2.1, 0.9))
    bed["furnisher_pinned"] = True
    scene.floor()
    refused("outside")
    bed.location.x = 7
    bpy.ops.furnisher.generate()
    assert '"Bed" is pinned but lies outside the floor' in [
        line.text for line in bpy.context.scene.furnisher.last.lines
    ]


def test_more_than_fits(scene, refused):
    scene.floor(outline=square(3))
    refused("fit", prompt="six double beds")


@pytest.mark.parametrize("prompt", ["500 beds", "a bed " * 20_000], ids=["many", "long"])
def test_an_absurd_prompt(scene, refused, prompt):
    scene.floor()
    refused("fewer|limit|most|long", prompt=prompt)


def test_missing_and_damaged_weights(bpy, bedroom, refused, tmp_path):
    bpy.context.window_manager.furnisher.weights = str(file := tmp_path / "mine.safetensors")
    refused("No weights at")
    file.write_bytes(b"not weights")
    refused("damaged")
    refused("damaged", "check_model")


def test_a_missing_library(bpy, scene, refused, tmp_path):
    refused("no library at", "add_library", filepath=str(tmp_path / "gone"))
    bpy.context.window_manager.furnisher.libraries.add().path = str(tmp_path / "gone")
    scene.floor()
    refused("no library at")


def test_the_download_honours_online_access(bpy, refused):
    assert not bpy.app.online_access
    refused("Online access is off", "fetch_clip")


def test_the_device_is_named_with_its_reason(bpy):
    from furnisher.operators.preferences import device_status

    bpy.context.window_manager.furnisher.device = "CPU"
    bpy.ops.furnisher.check_model()
    assert device_status["cpu"] == (True, "Runs on CPU: it was chosen")


def test_a_library_that_fails_to_load_gets_advice(tmp_path, monkeypatch):
    (tmp_path / "broken_native.py").write_text("raise OSError('[WinError 1114] A DLL initialization routine failed')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ModelError, match=r"WinError 1114.*Redistributable"):
        require("broken_native")
    assert "zip" in load_failure(ModuleNotFoundError("No module named 'torch'"))


@pytest.mark.parametrize("mode", ["generate", "rearrange"])
def test_a_failure_in_the_second_room_undoes_the_first(bpy, scene, bedroom, mode):
    from furnisher.scene.apply import apply_rooms
    from furnisher.scene.read import read_rooms

    first, second = read_rooms(bpy.context, [bedroom, scene.floor("Other", location=(9, 0, 0))])
    sofa, moved = Piece("sofa", (2, 2, 0), (2, 0.9, 0.8)), replace(first.room.objects[0], yaw=1.0)
    results = [(first, replace(first.room, objects=(moved, sofa), decor=()))]
    before = scene.state()
    with pytest.raises(RoomError, match="Other: too small"):
        apply_rooms(bpy.context, [*results, (second, replace(second.room, error="too small"))], mode)
    with pytest.raises((TypeError, ValueError)):
        broken = replace(second.room, objects=(sofa, replace(sofa, location=None)))
        apply_rooms(bpy.context, [*results, (second, broken)], mode)
    assert scene.state() == before
    assert read_rooms(bpy.context, [bedroom])[0].generated == first.generated
