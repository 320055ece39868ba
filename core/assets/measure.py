"""Reads the files that a survey found into models."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..categories import CATEGORIES
from ..names import name_words
from . import future
from .colours import from_linear, picture_colour
from .fbx import fbx_shape
from .gltf import Gltf
from .model import Model, Shape, describe, describe_loose, home_category, lengthwise, z_up
from .sh3f import read_archive
from .source import Source
from .survey import Found
from .wavefront import obj_points, obj_shape

MAX_FILE = 1 << 30  # bytes
_NAMELESS = {"scene", "model", "mesh", "untitled", "source", "export"}  # such a file goes by its folder's name


def measure(found: Found) -> Iterator[Model | str]:
    """Each model of a file, or why it cannot be used."""
    path = Path(found.path)
    try:
        if path.stat().st_size > MAX_FILE:
            raise ValueError(f"it is larger than {MAX_FILE >> 30} GB")
        if found.kind == "sh3f":
            yield from read_archive(path)
        else:
            yield {"3d-future": _future, "shapenet": _shapenet, "file": _loose}[found.kind](path, found)
    except (ValueError, OSError) as error:
        yield str(error)
    except Exception as error:  # a parser meets damage as any kind of exception
        yield f"it is damaged ({error})"


def file_names(found: Found) -> list[str]:
    """What a file may be called, the most telling first: a file in "Sofas" is a sofa, unless it is a pillow."""
    stem, folders = Path(found.path).stem, found.facts["folders"]
    if _NAMELESS.issuperset(name_words(stem)) and name_words(stem):
        stem = next((folder for folder in folders if not _NAMELESS.issuperset(name_words(folder))), stem)
    return [stem, *(f"{folder} {stem}" for folder in folders)]


def at_life_size(models: list[Model]) -> list[Model]:
    """Scales the models without a real size to their category's usual one.

    In a folder whose models are all too large or too small alike, as a game kit's are, none has a real size. They are
    scaled together, so that a tabletop plant stays small.
    """
    errors = [
        float(np.log(np.divide(m.size, CATEGORIES[m.category].usual)).mean()) if m.category else 0 for m in models
    ]
    folders = [Source.parse(m.asset).path.parent if m.asset.startswith(("file:", "blend:")) else None for m in models]
    by_folder = defaultdict(list)
    for folder, model, error in zip(folders, models, errors, strict=True):
        if folder and model.category:
            by_folder[folder].append(error)
    kits: dict[Path | None, float] = {
        folder: float(middle)
        for folder, values in by_folder.items()
        if len(values) > 2 and abs(middle := np.median(values)) > 0.45 > np.median(np.abs(np.subtract(values, middle)))
    }
    return [
        model if model.real and folder not in kits else _scaled(model, float(np.exp(-kits.get(folder, error))))
        for folder, model, error in zip(folders, models, errors, strict=True)
    ]


def _scaled(model: Model, factor: float) -> Model:
    source = Source.parse(model.asset)
    scale = float(f"{source.scale * factor:.3g}")
    width, depth, height = (round(side * scale / source.scale, 5) for side in model.size)
    return model._replace(asset=str(replace(source, scale=scale)), size=(width, depth, height), real=False)


def _future(path: Path, found: Found) -> Model:
    points, real = z_up(obj_points(path.read_bytes())), path.name == future.MODEL
    source = Source(found.kind, path, scale=0.01 if np.ptp(points, axis=0).max() > future.CENTIMETRES else 1.0)
    photo, category = path.with_name("image.jpg"), found.facts["category"]
    shape = Shape(points, picture_colour(photo, backdrop=True), found.facts["words"])
    model = describe(source, category.replace("_", " "), category, shape, real=real)
    return model._replace(style=found.facts["style"], picture=str(Source("file", photo)) if shape.colour else "")


def _shapenet(path: Path, found: Found) -> Model:
    shape, category = _obj(path)._replace(words=found.facts["words"]), found.facts["category"]
    source = Source(found.kind, path, turn=found.facts["turn"])
    width, depth, height = np.ptp(shape.points, axis=0)
    if category == "double_bed" and height > 0.7 * max(width, depth) > min(width, depth):
        category = "bunk_bed"
    source = lengthwise(source, shape.points, category)
    return describe(source, category.replace("_", " "), category, shape, real=False)


def _loose(path: Path, found: Found) -> Model:
    names, source = file_names(found), Source(found.kind, path, terms=found.facts["terms"])
    category = home_category(*names)
    if path.suffix.lower() == ".fbx":
        shape = fbx_shape(path.read_bytes())
    elif path.suffix.lower() == ".obj":
        shape = _obj(path)
        shape = shape._replace(colour=shape.colour and from_linear(shape.colour))
        source = replace(source, z_up=int(_lies_down(shape.points, category)))
    else:
        shape = Gltf(path).shape()
    picture = next(filter(Path.is_file, map(path.with_suffix, (".png", ".jpg"))), None)
    model = describe_loose(source, names[0], category, shape)
    return model._replace(picture=str(Source("file", picture))) if picture else model


def _obj(path: Path) -> Shape:
    def read(name: str) -> bytes:
        return file.read_bytes() if (file := path.parent / name).is_file() else b""

    return obj_shape(path.read_bytes(), read)


def _lies_down(points: np.ndarray, category: str | None) -> bool:
    """OBJ does not say which axis is up. Z is where the model stands on Z = 0, and not on Y = 0 or ill on it."""
    size = np.ptp(points, axis=0)
    on_y, on_z = abs(points[:, 2].min()) < 0.02 * size[2], abs(points[:, 1].max()) < 0.02 * size[1]
    if not (on_z and on_y and category and size.min() > 0):
        return bool(on_z and not on_y)
    as_y, as_z = (np.log(s / CATEGORIES[category].usual).std() for s in (size, size[[0, 2, 1]]))
    return bool(as_z < as_y - 0.15)
