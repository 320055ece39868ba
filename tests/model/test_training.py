import json
import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
import shapely
import torch

from furnisher.cli import main
from furnisher.core.encode import Frame, encode_layout, encode_site
from furnisher.core.geometry import floor_polygon
from furnisher.core.model.network import Config, Network
from furnisher.core.model.weights import load_model
from furnisher.core.options import Options
from furnisher.core.pipeline import furnish
from furnisher.core.refine.walkways import is_valid
from furnisher.core.room import Opening, Piece, Room
from furnisher.core.roomfile import dump_room
from furnisher.training import train as training
from furnisher.training.balance import chances
from furnisher.training.bank import build_bank
from furnisher.training.calibrate import calibrate
from furnisher.training.examples import PLAIN, pack
from furnisher.training.prepare import as_drawn
from furnisher.training.variants import Varier, stretch, tidy

FLOOR = (-2.5, -1.8), (2.5, -1.8), (2.5, 1.8), (-2.5, 1.8)
BEDROOM = Room(FLOOR, room_type="bedroom", objects=(
    Piece("double_bed", (-1.45, 0, 0), (1.8, 2.1, 1.0), math.pi / 2),
    Piece("wardrobe", (2.2, 0, 0), (1.8, 0.6, 2.2), -math.pi / 2),
))  # fmt: skip
LOUNGE = Room(FLOOR, room_type="living_room", objects=(
    Piece("sofa", (0, 1.35, 0), (2.2, 0.9, 0.85)),
    Piece("tv_stand", (0, -1.58, 0), (1.9, 0.44, 0.5), math.pi),
))  # fmt: skip


def test_a_tiny_model_learns_two_rooms_by_heart(tmp_path):
    torch.manual_seed(0)
    network, rooms = Network(Config(width=72, depth=2, heads=2)), (BEDROOM, LOUNGE)
    config = network.config
    rows = [
        (encode_layout(r.objects, Frame(), config.categories), encode_site(r, (), Frame(), config.room_types), 0, PLAIN)
        for r in rooms
    ]
    bank = build_bank((), (), config, tmp_path / "none", None)[0]
    settings = training.Settings(steps=1300, batch=32)
    trained = training.fit(network, pack(rows, [(2, 4)]), [torch.ones(2)], [], bank, tmp_path / "checkpoint", settings)
    training.save_model(trained, tmp_path / "tiny.safetensors")
    for room in rooms:
        samples = furnish(
            [room], Options(raw=True, density=2 / 3, count=12, weights=tmp_path / "tiny.safetensors", device="cpu")
        )
        right = [
            s
            for s in samples
            if len(s.objects) == 2 and {p.category for p in s.objects} <= {p.category for p in room.objects}
        ]
        assert len(right) >= 10
        drawn = {
            piece.category: np.sort(np.abs(piece.location)) for piece in room.objects
        }  # training mirrors and turns the rooms
        assert (
            np.median(
                [np.linalg.norm(np.sort(np.abs(p.location)) - drawn[p.category]) for s in right for p in s.objects]
            )
            < 0.25
        )


def test_the_command_fine_tunes_on_new_kinds_resumes_and_never_overwrites(tmp_path, capsys):
    objects = (*BEDROOM.objects, Piece("harp", (1, 1.4, 0), (0.6, 0.6, 1.7)))
    (tmp_path / "rooms.json").write_text(json.dumps(dump_room(Room(FLOOR, room_type="salon", objects=objects))))
    output = tmp_path / "mine.safetensors"
    command = [
        "train",
        str(tmp_path / "rooms.json"),
        "-o",
        str(output),
        "--from",
        "bundled",
        "--no-clip",
        "--batch",
        "2",
    ]
    assert main([*command, "--steps", "2", "--variants", "6"]) == 0
    first = output.read_bytes()
    assert (load_model(output).config.categories[-1], load_model(output).config.room_types[-1]) == ("harp", "salon")
    assert main([*command, "--steps", "2"]) == 2
    assert output.read_bytes() == first
    capsys.readouterr()
    assert main([*command, "--steps", "3", "--resume"]) == 0
    assert "step 3:" in capsys.readouterr().out
    assert output.read_bytes() != first
    shutil.rmtree(tmp_path / "mine.run")
    assert main([*command, "--steps", "3", "--resume"]) == 2
    room = furnish([Room(FLOOR, room_type="salon")], Options(weights=output, wanted={"harp": 1}))[0]
    assert [piece.category for piece in room.objects].count("harp") == 1


def test_tidying_drops_doubles_and_rooms_without_their_essentials():
    assert len(tidy(Room(FLOOR, room_type="bedroom", objects=BEDROOM.objects * 2)).objects) == 2
    assert tidy(Room(FLOOR, room_type="bedroom", objects=LOUNGE.objects)) is None


def test_a_mirrored_room_is_valid_and_variants_differ_but_keep_their_pieces():
    mirrored = stretch(BEDROOM, -1, 1)
    assert is_valid(mirrored)
    assert mirrored.objects[0].front == pytest.approx((-1, 0))
    variants = [Varier([BEDROOM, LOUNGE]).similar(0, np.random.default_rng(seed)) for seed in range(10)]
    assert len({(variant.floor, variant.height) for variant in variants}) == 10
    assert all([p.category for p in variant.objects[:2]] == ["double_bed", "wardrobe"] for variant in variants)


def test_a_study_joins_a_bedroom_as_its_wing():
    desk = Piece("desk", (0, 1.15, 0), (1.4, 0.65, 0.75)), Piece("chair", (0, 0.6, 0), (0.5, 0.5, 0.9), math.pi)
    study = Room(((-1.5, -1.5), (1.5, -1.5), (1.5, 1.5), (-1.5, 1.5)), room_type="study", objects=desk)
    varier = Varier([BEDROOM, study])
    rooms = [room for seed in range(80) if (room := varier.joined(0, np.random.default_rng(seed)))]
    assert 2 < len(rooms) < 20
    for room in rooms:
        assert room.room_type == "bedroom"
        assert {"double_bed", "desk", "chair"} <= {piece.category for piece in room.objects}
        assert floor_polygon(room).area > 20
        assert all(shapely.contains_xy(floor_polygon(room), *piece.location[:2]) for piece in room.objects)
    assert varier.joined(1, np.random.default_rng(0)) is None


def test_balancing_draws_the_designers_sizes_as_often_as_they_chose_them():
    def rooms(narrow, wide):
        bed, wardrobe = BEDROOM.objects
        widths = [1.6] * narrow + [2.3] * wide
        return [replace(BEDROOM, objects=(replace(bed, size=(w, 2.1, 1.0)), wardrobe)) for w in widths]

    config = Config()
    found = chances(as_drawn(rooms(16, 4), config), as_drawn(rooms(5, 5), config), 29, 7)[0]
    assert float(found.sum()) == pytest.approx(1)
    assert float(found[16:].sum()) == pytest.approx(0.5, abs=0.02)


def test_balancing_seldom_draws_a_variant_whose_bed_hides_the_window():
    bed = Piece("double_bed", (2, 2.42, 0), (1.8, 2.15, 1.0))
    windows = (Opening("window", (1.3, y), (2.7, y), 0.9, 2.2) for y in (0, 3.5))
    rooms = as_drawn([Room(((0, 0), (4, 0), (4, 3.5), (0, 3.5)), (), (w,), objects=(bed,)) for w in windows], Config())
    across, behind = chances(rooms, rooms, 29, 7)[0]
    assert across > 10 * behind


def test_balancing_copes_with_nothing_but_bare_halls():
    hall = as_drawn([replace(BEDROOM, floor=((0, 0), (40, 0), (40, 40), (0, 40)))], Config())
    assert float(chances(hall, hall, 29, 7)[0]) == pytest.approx(1)


def test_calibration_moves_toward_what_the_rooms_hold():
    network = load_model()
    before = network.category_bias[1, 1].clone()
    network.count_scale[1] = 1.5
    calibrate(network, [stretch(BEDROOM, 1 + k / 50, 1) for k in range(8)], torch.device("cpu"))
    change = dict(zip(["", *network.config.categories], network.category_bias[1, 1] - before, strict=True))
    assert change["wardrobe"] > 0 > change["nightstand"]
    assert network.count_scale[1] == 1
