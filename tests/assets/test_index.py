import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from assets.kits import SHAPENET_V2, archive, block, entry, future, index, obj_text, seat, write
from hypothesis import given
from hypothesis import strategies as st

from furnisher.core.assets import is_library_asset, library, open_library
from furnisher.core.assets.source import KINDS, Source
from furnisher.core.assets.wavefront import obj_points, obj_shape
from furnisher.core.errors import LibraryError
from furnisher.core.steps import finished

SOFA = (2.0, 0.9, 0.8)


@pytest.fixture
def measured(monkeypatch):
    """The names of the files that are read, as they are."""
    names, measure = [], library.measure
    monkeypatch.setattr(library, "measure", lambda found: names.append(Path(found.path).name) or measure(found))
    return names


def test_a_partial_download_gives_the_models_that_are_there(tmp_path):
    rows = {"a": ("Loveseat Sofa", SOFA, {"style": "Nordic"}), "cm": ("armchair", (0.8, 0.8, 0.9), {"scale": 100})}
    root = future(tmp_path / "3D-FUTURE-model", rows | {"gone": ("Desk", SOFA, {}), "null": (None, SOFA, {})})
    (root / "gone/raw_model.obj").unlink()
    write(root / "unlisted/raw_model.obj", obj_text(seat(SOFA)))
    found = index(tmp_path / "3D-FUTURE-model", tmp_path)
    assert [(m.category, m.size, m.style) for m in found.models] == [
        ("sofa", SOFA, "Nordic"),
        ("armchair", (0.8, 0.8, 0.9), "3D-FUTURE-model"),
    ]
    assert not found.problems


def test_shapenet_takes_finer_categories_from_its_sheet_and_its_shapes(tmp_path):
    root = tmp_path / "ShapeNetCore"
    models = {"04379243/a": block((0.8, 0.4, 0.4)), "04379243/b": block((0.4, 0.8, 0.4))}
    models |= {"02818832/c": block((0.3, 0.6, 0.6)), "02747177/bin": block((0.5, 0.5, 0.7))}
    for name, model in models.items():
        write(root / name / "models/model_normalized.obj", obj_text(model, SHAPENET_V2))
    write(root / "04379243.csv", 'fullId,wnsynset,name,tags\n3dw.a,"04379243,03179701",Oak thing,\n')
    models = index(root, tmp_path).models
    shapes = {(m.category, round(m.size[0] / m.size[1], 2), round(m.size[0] / m.size[2], 2)) for m in models}
    assert shapes == {("desk", 2, 2), ("dining_table", 2, 2), ("bunk_bed", 2, 1)}
    assert all(1.2 < m.size[0] < 2.2 and not m.real for m in models)


def test_loose_files_go_by_their_names_then_their_folders(tmp_path):
    names = [
        "SM_Couch_01.obj",
        "Sofas/klippan.obj",
        "Sofas/pillow.obj",
        "green_sofa/scene.obj",
        "Sofas/garden sofa.obj",
    ]
    for name in names:
        write(tmp_path / "kit" / name, obj_text(seat(SOFA)))
    found = {m.name: m.category for m in index(tmp_path / "kit", tmp_path).models}
    assert found == {
        "SM_Couch_01": "sofa",
        "klippan": "sofa",
        "pillow": None,
        "green_sofa": "sofa",
        "garden sofa": None,
    }


@pytest.mark.parametrize(("scale", "real"), [(1, True), (100, True), (1000, True), (1 / 0.0254, True), (0.5, False)])
def test_units_are_recognised_and_a_half_size_kit_has_only_proportions(tmp_path, scale, real):
    sizes = {"sofa": SOFA, "chair": (0.5, 0.55, 0.9), "bookcase": (1.0, 0.5, 1.9)}
    for name, size in sizes.items():
        write(tmp_path / f"kit/{name}.obj", obj_text(block(size) if name == "bookcase" else seat(size), scale=scale))
    for model in index(tmp_path / "kit", tmp_path).models:
        assert model.real == real
        assert model.size == pytest.approx(sizes[model.name], rel=1e-3 if real else 0.1)


def test_damaged_files_are_skipped_and_reported(tmp_path):
    root, good = tmp_path / "kit", obj_text(seat(SOFA))
    damaged = {
        "cut sofa.obj": good[: good.index("vt")],
        "nan sofa.obj": good.replace("v ", "v nan 0 0\nv ", 1),
        "flat sofa.obj": obj_text(seat((2, 1, 0))),
        "wild sofa.obj": good + "f 1 2 999\n",
        "empty sofa.glb": b"",
        "short sofa.glb": b"glTF\x02\0\0\0\xff\xff\0\0\x10\0\0\0JSON{}",
        "loop sofa.gltf": json.dumps({"scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}]}),
        "text sofa.fbx": "; FBX 7.4",
        "noise sofa.fbx": b"Kaydara FBX Binary  \0\x1a\0" + bytes(range(200)),
        "broken.sh3f": b"PK\x03\x04",
        "packed.zip": b"",
    }
    for name, data in {"sofa.obj": good, **damaged}.items():
        write(root / name, data)
    found = index(root, tmp_path)
    assert [m.name for m in found.models] == ["sofa"]
    assert {problem.partition(":")[0] for problem in found.problems} == set(damaged)


def test_one_bad_model_does_not_spoil_its_archive(tmp_path):
    catalogue = entry(1, "Canap\\u00e9", "/a.obj", (200, 90, 80)) + entry(2, "Sofa", "/missing.obj", (200, 90, 80))
    catalogue += entry(3, "Chair", "/a.obj", (50, "wide", 80)) + entry(
        4, "Chair", "/a.obj", (50, 50, 80), category="Exterior"
    )
    found = index(archive(tmp_path / "a.sh3f", catalogue, {"a.obj": obj_text(seat((1, 1, 1)))}), tmp_path)
    assert [(m.name, m.category) for m in found.models] == [("Canapé", "sofa"), ("Chair", None)]
    assert len(found.problems) == 2


@pytest.mark.parametrize(
    ("file", "message"),
    [(None, "no library at"), ("notes.txt", "found no model"), ("a/raw_model.obj", "model_info.json")],
)
def test_what_is_no_library_says_why(tmp_path, file, message):
    if file:
        write(tmp_path / "kit" / file, obj_text(seat(SOFA)))
    with pytest.raises(LibraryError, match=message):
        index(tmp_path / "kit", tmp_path)


def test_the_cache_is_used_and_notices_changes(tmp_path, measured):
    root = tmp_path / "kit"
    first, second = (write(root / f"deep/er/sofa {n}.obj", obj_text(seat(SOFA))) for n in "ab")
    made = index(root, tmp_path)
    library._opened.clear()
    assert index(root, tmp_path).models == made.models
    assert measured == [first.name, second.name]

    write(first, obj_text(seat((2.55, 0.9, 0.8))))
    second.unlink()
    write(root / "deep/er/chair.obj", obj_text(seat((0.5, 0.5, 0.9))))
    os.utime(first.parent, ns=(1, 1))  # file systems' clocks are coarse
    assert [m.size[0] for m in index(root, tmp_path).models] == [0.5, 2.55]
    write(root / "sofa c.obj", obj_text(seat(SOFA)))
    os.utime(root, ns=(1, 1))
    assert len(index(root, tmp_path).models) == 3
    assert measured[2:] == ["chair.obj", first.name, "sofa c.obj"]


def test_a_cancelled_index_goes_on_where_it_stopped(tmp_path, measured, monkeypatch):
    for n in range(6):
        write(tmp_path / f"kit/sofa {n}.obj", obj_text(seat(SOFA)))
    monkeypatch.setattr(library, "PAUSE", -1)
    steps = open_library(tmp_path / "kit", tmp_path / "cache")
    seen = [next(steps) for _ in range(5)]
    steps.close()
    assert seen == sorted(seen) and 0 < seen[-1] < 1
    assert len(index(tmp_path / "kit", tmp_path).models) == 6
    assert len(measured) <= 7


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path):
    root = write(tmp_path / "kit/sofa.obj", obj_text(seat(SOFA))).parent
    (root / "itself").symlink_to(root)
    made = index(root, tmp_path)
    library._opened.clear()
    for file in (tmp_path / "cache/libraries").iterdir():
        file.write_text('{"models": [1')
    assert index(root, tmp_path).models == made.models
    assert finished(open_library(root, write(tmp_path / "a file", ""))).models == made.models
    assert len(made.models) == 1


def test_indexing_needs_neither_blender_nor_torch(tmp_path):
    root = future(tmp_path / "future", {"a": ("Desk", SOFA, {"colour": "red"})})
    script = f"""import sys, pathlib
from furnisher.core.assets.library import open_library
from furnisher.core.steps import finished
assert finished(open_library(pathlib.Path({str(root)!r}), pathlib.Path({str(tmp_path)!r}))).models
assert not {{"bpy", "torch"}} & set(sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@given(
    st.sampled_from(KINDS),
    st.text("ab #&=%:é", min_size=1),
    st.lists(st.text(min_size=1), max_size=3),
    st.integers(0, 3),
)
def test_an_asset_string_holds_any_path_and_names(kind, name, items, turn):
    source = Source(kind, Path("/models", name), tuple(items), turn=turn, scale=0.01, author=name)
    assert Source.parse(str(source)) == source
    assert is_library_asset(str(source))


@pytest.mark.parametrize("asset", ["sofa", "file:", "file:/a.obj#turn=x", "file:/a.obj#scale=nan"])
def test_other_strings_are_refused(asset):
    with pytest.raises(LibraryError):
        Source.parse(asset)


def test_obj_files_read_the_same_however_they_are_saved():
    clean = obj_text(seat(SOFA)).partition("\n")[2].encode()
    for saved in (b"\xef\xbb\xbf" + clean, clean.replace(b"\n", b"\r\n"), clean.replace(b" ", b"\t ")):
        assert (obj_points(saved) == obj_points(clean)).all()
        assert obj_shape(saved, bytes).faces.shape == (36, 3)


@given(st.integers(0, 900), st.binary(max_size=8))
def test_a_spoilt_obj_is_read_or_refused(at, noise):
    data = obj_text(seat(SOFA)).encode()
    with contextlib.suppress(ValueError):
        shape = obj_shape(data[:at] + noise + data[at + 3 :], lambda name: b"")
        assert shape.faces.max(initial=0) < len(shape.points)


def test_the_sample_libraries(data, tmp_path):
    counts = {"3d-future": 4, "shapenet-v1": 1, "shapenet-v2": 9, "kenney": 45}
    for name, least in counts.items():
        found = index(data / name, tmp_path)
        assert sum(model.category is not None for model in found.models) >= least
        assert {model.real for model in found.models} == {name == "3d-future"}
        assert not found.problems
