"""Fetches the wheels that an extension needs on another system, with pip and from pip's configured index.

pip judges markers such as `platform_system == "Linux"` by the machine that it runs on, so dependencies are
followed here.
"""

import base64
import hashlib
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.metadata import parse_email
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename

_MANYLINUX = (*(f"manylinux_2_{glibc}_x86_64" for glibc in range(28, 16, -1)), "manylinux2014_x86_64")
# Blender's name of a platform: its wheel tags, sys.platform, platform.system() and platform.machine().
PLATFORMS = {
    "linux-x64": (_MANYLINUX, "linux", "Linux", "x86_64"),
    "windows-x64": (("win_amd64",), "win32", "Windows", "AMD64"),
    "macos-arm64": (("macosx_14_0_arm64",), "darwin", "Darwin", "arm64"),
}
OLDEST_NUMPY = {"3.11": "1.24.3", "3.13": "2.2.4"}  # that a Blender with this Python has
# Extensions share their packages with Blender and each other, so a second copy of these would break other add-ons.
IN_BLENDER = frozenset({"numpy", "requests", "setuptools", "pip"})


class NoWheelError(Exception):
    """The index has no wheel for a requirement."""


@dataclass(frozen=True)
class Target:
    platform: str
    python: str

    @property
    def markers(self) -> dict[str, str]:
        _, platform, system, machine = PLATFORMS[self.platform]
        return {
            "sys_platform": platform,
            "platform_system": system,
            "platform_machine": machine,
            "os_name": "nt" if system == "Windows" else "posix",
            "python_version": self.python,
            "python_full_version": f"{self.python}.7",
        }


def download(requirement: str, target: Target, folder: Path) -> Path:
    """The newest wheel that meets a requirement. One that the folder already has is not fetched again."""
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--progress-bar=off"]
    command += [f"--platform={tag}" for tag in PLATFORMS[target.platform][0]]
    command += [f"--python-version={target.python}", f"--dest={folder}", requirement]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise NoWheelError(f"pip found no {requirement}: {done.stderr.strip().splitlines()[-1]}")
    return folder / re.findall(r"[^\s/\\]+\.whl", done.stdout)[-1].replace("%2B", "+")


def requirements_of(wheel: Path) -> list[Requirement]:
    with ZipFile(wheel) as archive:
        name = next(name for name in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
        return [Requirement(line) for line in parse_email(archive.read(name))[0].get("requires_dist", [])]


def resolve(wanted: list[str], target: Target, folder: Path, without: frozenset[str] = frozenset()) -> dict[str, Path]:
    """A wheel for each package that `wanted` needs. Releases that need a newer numpy than Blender's are passed over."""
    limits: dict[str, SpecifierSet] = defaultdict(SpecifierSet)
    wheels: dict[str, Path] = {}
    queue = [Requirement(line) for line in wanted]
    followed = set()
    for requirement in queue:
        name = canonicalize_name(requirement.name)
        if name in IN_BLENDER | without:
            continue
        limits[name] &= requirement.specifier
        while name not in wheels or parse_wheel_filename(wheels[name].name)[1] not in limits[name]:
            wheels[name] = download(f"{name}{limits[name]}", target, folder)
            numpy = [need for need in _needs(wheels[name], target, "") if need.name == "numpy"]
            if not all(OLDEST_NUMPY[target.python] in need.specifier for need in numpy):
                limits[name] &= f"<{parse_wheel_filename(wheels[name].name)[1]}"
        for extra in ("", *sorted(requirement.extras)):
            if (wheels[name], extra) not in followed:
                followed.add((wheels[name], extra))
                queue += _needs(wheels[name], target, extra)
    return wheels


def _needs(wheel: Path, target: Target, extra: str) -> list[Requirement]:
    markers = target.markers | {"extra": extra}
    return [need for need in requirements_of(wheel) if not need.marker or need.marker.evaluate(markers)]


def without_compiled_operators(wheel: Path) -> Path:
    """torchvision with only its Python code, as release X+python, which imports beside any build of its torch.

    A CUDA build of torchvision fails to import beside a CPU build of torch. Its compiled part holds detection
    operators and image decoders, and CLIP uses neither.
    """
    version = str(parse_wheel_filename(wheel.name)[1])
    old, new = f"torchvision-{version}", f"torchvision-{version}+python"
    with ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if not re.search(r"\.so\b|\.libs/|/RECORD$|/$", name)]
        files = {name.replace(old, new): archive.read(name) for name in names}
    files["torchvision/_meta_registrations.py"] = b'"""Empty: this build has no compiled operators."""\n'
    metadata = f"{new}.dist-info/METADATA"
    files[metadata] = files[metadata].replace(f"Version: {version}".encode(), f"Version: {version}+python".encode(), 1)
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{new}.dist-info/RECORD"] = "".join([*record, f"{new}.dist-info/RECORD,,\n"]).encode()
    stripped = wheel.with_name(wheel.name.replace(old, new))
    with ZipFile(stripped, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stripped


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
