import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from furnisher.tools import dist
from furnisher.tools.wheels import NoWheelError, Target, resolve, without_compiled_operators

SHIPPED = ("cli", "core", "evaluation", "examples", "furniture", "operators", "panels", "scene", "training", "weights")


def wheel(folder, name, version, *needs, tag="py3-none-any", files=()):
    path, info = folder / f"{name}-{version}-{tag}.whl", f"{name}-{version}.dist-info"
    with ZipFile(path, "w") as archive:
        lines = [
            "Metadata-Version: 2.1",
            f"Name: {name}",
            f"Version: {version}",
            *(f"Requires-Dist: {n}" for n in needs),
        ]
        archive.writestr(f"{info}/METADATA", "\n".join(lines))
        archive.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")
        for file in files:
            archive.writestr(file, "code")
    return path


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder that is all that pip can see."""
    (tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", (tmp_path / "index").as_uri())
    return tmp_path / "index"


def test_wheels_suit_the_other_system_and_blenders_numpy(index, tmp_path):
    wheel(index, "top", "1", "numpy", "shapes", "colours; platform_system == 'Windows'", "gpu; sys_platform == 'linux'")
    wheel(index, "colours", "1")
    wheel(index, "shapes", "1", "numpy>=1.21", tag="cp311-cp311-win_amd64")
    wheel(index, "shapes", "2", "numpy>=2", tag="cp311-cp311-win_amd64")
    wheels = resolve(["top"], Target("windows-x64", "3.11"), tmp_path)
    assert sorted(path.name.rsplit("-", 3)[0] for path in wheels.values()) == ["colours-1", "shapes-1", "top-1"]
    with pytest.raises(NoWheelError, match="shapes"):
        resolve(["shapes"], Target("macos-arm64", "3.11"), tmp_path)


def test_torchvision_can_lose_its_compiled_part(tmp_path):
    files = ["torchvision/__init__.py", "torchvision/_C.so", "torchvision.libs/libcudart.so.13"]
    stripped = without_compiled_operators(wheel(tmp_path, "torchvision", "0.1", files=files))
    with ZipFile(stripped) as archive:
        record = archive.read("torchvision-0.1+python.dist-info/RECORD").decode()
        assert [line.split(",")[0] for line in record.splitlines()] == archive.namelist()
    assert [name for name in files if name in record] == files[:1]


def sources():
    paths = (path for folder in SHIPPED for path in (dist.ROOT / folder).rglob("*"))
    return {path.relative_to(dist.ROOT).as_posix() for path in paths if path.is_file() and path.suffix != ".pyc"}


def test_the_zip_is_valid_and_holds_the_extension_alone(tmp_path):
    pytest.importorskip("bpy")
    path = dist.pack(Target("windows-x64", "3.11"), "cpu", [wheel(tmp_path, "shapes", "1")], tmp_path)
    with ZipFile(path) as archive:
        names, manifest = set(archive.namelist()), tomllib.loads(archive.read(dist.MANIFEST).decode())
    assert sources() <= names
    assert {name.split("/")[0] for name in names if "/" in name} == {*SHIPPED, "wheels"}
    assert manifest["wheels"] == ["./wheels/shapes-1-py3-none-any.whl"]
    assert (manifest["platforms"], manifest["blender_version_max"]) == (["windows-x64"], "5.1.0")
    assert manifest["version"] == tomllib.loads((dist.ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_the_python_package_holds_every_source_and_data_file(tmp_path):
    pytest.importorskip("setuptools", "77")
    command = ["setup.py", "-q", "egg_info", "--egg-base", str(tmp_path), "build_py", "--build-lib", str(tmp_path)]
    subprocess.run([sys.executable, *command], cwd=dist.ROOT, check=True, capture_output=True)
    assert not {name for name in sources() if not Path(tmp_path, "furnisher", name).is_file()}
    assert not (tmp_path / "furnisher/tests").exists()


def test_python_ends_cleanly_with_the_extension_registered():
    pytest.importorskip("bpy")
    script = "import bpy, furnisher; furnisher.register()"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == 0
