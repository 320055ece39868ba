"""Builds the self-contained extension zips. `make dist` runs it; docs/install.md explains the choices."""

import argparse
import json
import re
import subprocess
import sys
import tomllib
from importlib.metadata import files
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from .wheels import PLATFORMS, NoWheelError, Target, download, resolve, without_compiled_operators

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = "blender_manifest.toml"
BLENDERS = {"3.11": ("4.2.0", "5.1.0"), "3.13": ("5.1.0", None)}  # the first with this Python, and the first without
FLAVOURS = ("cpu", "cuda", "system")


class NoTorchError(NoWheelError):
    """The build of torch is one that only PyTorch's own index has."""


def torch_releases(target: Target, flavour: str) -> tuple[str, str]:
    """The releases of torch and torchvision. The plain ones are CUDA builds on Linux, and CPU builds elsewhere."""
    if target.platform == "linux-x64":
        return ("2.14.1", "0.29.1") if flavour == "cuda" else ("2.13.0+cpu", "0.28.0+cpu")
    build = "+cu126" if flavour == "cuda" else ""
    if (target.platform, target.python) == ("windows-x64", "3.11"):
        # Blender up to 5.0 loads an msvcp140.dll that is too old for torch 2.9 and later.
        return f"2.8.0{build}", f"0.23.0{build}"
    return f"2.13.0{build}", f"0.28.0{build}"


def wheels_for(target: Target, flavour: str, folder: Path) -> list[Path]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["clip"]]
    if flavour == "system":
        return list(resolve(wanted, target, folder, frozenset({"torch", "torchvision"})).values())
    torch, vision = torch_releases(target, flavour)
    try:
        download(f"torch=={torch}", target, folder)
    except NoWheelError as error:
        if "+" not in torch:
            raise
        build = torch.partition("+")[2]
        raise NoTorchError(f"{error}\nSet PIP_EXTRA_INDEX_URL to PyTorch's index of {build} builds.") from None
    wheels = resolve([f"torch=={torch}", f"torchvision=={vision.partition('+')[0]}", *wanted], target, folder)
    if vision not in wheels["torchvision"].name and flavour == "cpu":
        wheels["torchvision"] = without_compiled_operators(wheels["torchvision"])
    return list(wheels.values())


def manifest_for(source: str, target: Target, flavour: str, wheels: list[Path]) -> str:
    """The repository's manifest with the platform, the releases of Blender and the wheels of one zip."""
    # A Blender that is built on its system's Python may have any release of that.
    first, after = BLENDERS[target.python] if flavour != "system" else (BLENDERS["3.11"][0], None)
    keys = {
        "blender_version_min": first,
        "blender_version_max": after,
        "platforms": [target.platform],
        "wheels": sorted(f"./wheels/{wheel.name}" for wheel in wheels),
    }
    lines = "\n".join(f"{key} = {json.dumps(value, indent=4)}" for key, value in keys.items() if value)
    return re.sub(r"(?m)^blender_version_min = .*$", lambda _: lines, source)


def extension_tool(*arguments: str | Path) -> None:
    """`blender --command extension`, as the bpy module has it."""
    script = next(file for file in files("bpy") or () if file.name == "blender_ext.py")
    subprocess.run([sys.executable, str(script.locate()), *arguments], check=True, stdout=subprocess.DEVNULL)


def pack(target: Target, flavour: str, wheels: list[Path], folder: Path) -> Path:
    """Writes one zip, which gets its name only once Blender has validated it."""
    version = tomllib.loads((ROOT / MANIFEST).read_text(encoding="utf-8"))["version"]
    suffix = "" if flavour == "cpu" else f"-{flavour}"
    name = f"furnisher-{version}-{target.platform}-py{target.python.replace('.', '')}{suffix}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        bare, whole = Path(scratch, "bare.zip"), Path(scratch, name)
        extension_tool("build", "--source-dir", ROOT, "--output-filepath", bare)
        with ZipFile(bare) as source, ZipFile(whole, "w", ZIP_DEFLATED) as archive:
            archive.writestr(MANIFEST, manifest_for(source.read(MANIFEST).decode(), target, flavour, wheels))
            for entry in source.infolist():
                if entry.filename != MANIFEST:
                    archive.writestr(entry, source.read(entry))
            for wheel in wheels:
                archive.write(wheel, f"wheels/{wheel.name}", ZIP_STORED)
        extension_tool("validate", whole)
        return whole.replace(folder / name)


def main() -> int:
    parser = argparse.ArgumentParser(description="Builds the self-contained extension zips in dist/.")
    parser.add_argument("--platform", choices=PLATFORMS, help="default: each, for each Python")
    parser.add_argument("--python", choices=BLENDERS, help="default with --platform: this Python")
    parser.add_argument("--torch", choices=FLAVOURS, default="cpu", help="system: Blender's Python has its own")
    args = parser.parse_args()
    python = args.python or (args.platform and f"{sys.version_info.major}.{sys.version_info.minor}")
    platforms = [name for name in PLATFORMS if args.platform in {None, name}]
    platforms = [name for name in platforms if not (args.torch == "cuda" and name == "macos-arm64")]
    if not platforms:
        parser.error("a Mac has no CUDA; its plain zip uses the GPU through MPS")
    built = failed = 0
    for target in (Target(name, each) for name in platforms for each in BLENDERS if python in {None, each}):
        print(f"{target.platform}, Python {target.python}: fetching wheels", flush=True)
        try:
            wheels = wheels_for(target, args.torch, ROOT / "build" / "wheels")
            result = pack(target, args.torch, wheels, ROOT / "dist")
        except NoWheelError as error:
            print(f"NOT BUILT: {target.platform}, Python {target.python}. {error}", file=sys.stderr)
            failed += not isinstance(error, NoTorchError)
        else:
            print(f"{result.relative_to(ROOT)}: {result.stat().st_size / 1e6:.0f} MB, {len(wheels)} wheels", flush=True)
            built += 1
    return 0 if built and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
