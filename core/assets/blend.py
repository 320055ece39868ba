"""The models in .blend files. Only Blender can evaluate them, so a second one, in the background, measures them."""

import json
import subprocess
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..categories import CATEGORIES
from .colours import from_linear
from .measure import file_names
from .model import Model, Shape, describe_loose, home_category
from .source import Source
from .survey import Found

SCRIPT = Path(__file__).parents[2] / "scene" / "appending.py"
PATIENCE = 300  # seconds for one file


def measure_blends(files: list[Found], cache: Path | None) -> Generator[float, None, list[list[Model | str]]]:
    """For each file its models, or why it cannot be used. A file that ends the other Blender costs only itself."""
    binary = sys.modules["bpy"].app.binary_path if "bpy" in sys.modules else ""
    if not files or not (binary or "bpy" in sys.modules or find_spec("bpy")):
        return [["reading a .blend file needs Blender or the bpy package"] for _ in files]
    start = (
        [binary, "-b", "--factory-startup", "-Y", "--python", str(SCRIPT), "--"]
        if binary
        else [sys.executable, "-P", str(SCRIPT)]
    )
    with TemporaryDirectory(dir=cache) as scratch:
        jobs, results, done = Path(scratch, "jobs.json"), [Path(scratch, f"{i}.json") for i in range(len(files))], 0
        while done < len(files):
            jobs.write_text(json.dumps([(f.path, str(r)) for f, r in zip(files[done:], results[done:], strict=True)]))
            quiet = subprocess.DEVNULL
            with subprocess.Popen([*start, str(jobs)], stdin=quiet, stdout=quiet, stderr=quiet) as process:
                try:
                    deadline, running = time.monotonic() + PATIENCE, True
                    while running and done < len(files) and time.monotonic() < deadline:
                        with suppress(subprocess.TimeoutExpired):
                            running = process.wait(0.02) is None
                        while done < len(files) and results[done].exists():
                            done, deadline = done + 1, time.monotonic() + PATIENCE
                        yield done / len(files)
                finally:
                    process.kill()
            done += 1
        return [
            list(_models(found, json.loads(result.read_bytes()))) if result.exists() else ["Blender could not read it"]
            for found, result in zip(files, results, strict=True)
        ]


def _models(found: Found, groups: list[dict[str, Any]] | str) -> Iterator[Model | str]:
    """Marked assets are the models. Failing those: the file, its collections or its hierarchies, whichever is one."""
    if isinstance(groups, str):
        yield groups
        return
    read = [(group, set(group["meshes"]), model) for group in groups if (model := _model(found, group))]
    trees = [(meshes, model) for group, meshes, model in read if group["tree"] and model.category]
    taken: set[str] = set()
    copies = set()
    for group, meshes, model in read:
        if not group["asset"]:
            if meshes & taken or not (group["tree"] or _is_one(model, meshes, trees)):
                continue
            taken |= meshes
        if (likeness := (model.category, model.size, model.words, len(group["points"]))) not in copies:
            copies.add(likeness)
            yield model


def _is_one(model: Model, meshes: set[str], trees: list[tuple[set[str], Model]]) -> bool:
    """Whether a file or a collection is one piece of furniture, which no hierarchy in it is by itself."""
    inside = [(others, tree) for others, tree in trees if others <= meshes]
    whole = sum(tree.real for _, tree in inside) > 1 or any(others == meshes for others, _ in inside)
    return bool(model.category) and not whole and (model.real or len(meshes) == 1)


def _model(found: Found, group: dict[str, Any]) -> Model | None:
    files = file_names(found)
    names = [group["name"], *group["labels"]] if group["name"] else files
    if group["asset"]:
        names += [f"{file} {group['name']}" for file in files]
    category = group["category"] if group["category"] in CATEGORIES else home_category(*names)
    objects = tuple(group["objects"]) if group["name"] else ()
    source = Source("blend", Path(found.path), objects, terms=found.facts["terms"], **group["credits"])
    points, colour = np.array(group["points"]), group["colour"] and from_linear(group["colour"])
    shape = Shape(
        points, colour, " ".join([*group["labels"], group["material"]]), np.arange(len(points)).reshape(-1, 3)
    )
    try:
        return describe_loose(source, names[0], category, shape)
    except ValueError:  # a floor or a backdrop
        return None
