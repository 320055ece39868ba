"""What a render shows, pixel by pixel: depth, instance and category masks, and the camera that saw it."""

import colorsys
import json
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import shapely
from mathutils import Vector
from PIL import Image

from ..core.atomic import atomic
from ..core.categories import CATEGORIES
from ..core.decor import KINDS
from ..core.viewpoints import DROP, Viewpoint
from . import props
from .finishes import shader, with_nodes
from .stage import Stage

LABELS = tuple(dict.fromkeys(("nothing", "floor", "wall", "ceiling", "door", "window", "other", *CATEGORIES, *KINDS)))
MARK = "furnisher_mask"  # on objects while they render: a piece's instance number, or one of FITTINGS
FITTINGS = {"door": 10_001, "window": 10_002}
PALETTE = [0, 0, 0] + [
    round(255 * c)
    for n in range(1, 256)
    for c in colorsys.hsv_to_rgb(n * 0.382 % 1, 0.75 - n % 3 / 6, 0.95 - n % 2 / 4)
]


def write_masks(stage: Stage, view: Viewpoint, picture: Path, render: Callable[[], np.ndarray]) -> None:
    """Writes the four files beside `picture`. `render` gives the pixels of the scene's camera."""
    with _marking(stage):
        pixels = render()
    hit = pixels[..., 3] > 0.5
    marks, depth = np.rint(pixels[..., 0]).astype(int) * hit, pixels[..., 1] * hit / stage.frame.to_scale().x
    pieces = (*stage.room.objects, *stage.room.decor)
    intrinsics, pose = _intrinsics(view, *depth.shape[::-1]), _pose(view)

    by_mark = np.zeros(max(FITTINGS.values()) + 1, np.uint8)
    by_mark[1 : len(pieces) + 1] = [LABELS.index(p.category if p.category in LABELS else "other") for p in pieces]
    by_mark[list(FITTINGS.values())] = [LABELS.index(kind) for kind in FITTINGS]
    category = Image.fromarray(np.where(marks > 0, by_mark[marks], _structure(stage, depth, intrinsics, pose) * hit))
    category.putpalette(PALETTE)
    instance = np.where(marks <= len(pieces), marks, 0)
    millimetres = np.where(depth < 65.535, np.rint(depth * 1000), 0)
    images = {
        "depth": Image.fromarray(millimetres.astype(np.uint16)),
        "instance": Image.fromarray(instance.astype(np.uint16)),
        "category": category,
    }
    for name, image in images.items():
        with atomic(picture.with_suffix(f".{name}.png")) as temporary:
            image.save(temporary)

    pose[:2, 3] += stage.offset
    counts = np.bincount(instance.ravel(), minlength=len(pieces) + 1)
    fields = [(field, index) for field in ("objects", "decor") for index in range(len(getattr(stage.room, field)))]
    camera = {
        "id": stage.room.id,
        "seed": stage.room.seed,
        "width": depth.shape[1],
        "height": depth.shape[0],
        "intrinsics": intrinsics.tolist(),
        "camera_to_world": pose.tolist(),
        "world_to_camera": np.linalg.inv(pose).tolist(),
        "convention": "OpenCV: x right, y down, z forward; the first pixel's centre is (0, 0); depth is z in mm",
        "categories": LABELS,
        "instances": [
            {"instance": n, "list": field, "index": index, "category": piece.category, "pixels": int(counts[n])}
            for n, ((field, index), piece) in enumerate(zip(fields, pieces, strict=True), 1)
        ],
    }
    with atomic(picture.with_suffix(".camera.json")) as temporary:
        temporary.write_text(json.dumps(camera) + "\n", encoding="utf-8")


def _intrinsics(view: Viewpoint, width: int, height: int) -> np.ndarray:
    focal = max(width, height) / 2 / view.spread
    return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2 - DROP * focal], [0, 0, 1]])


def _pose(view: Viewpoint) -> np.ndarray:
    cos, sin, (x, y, z) = math.cos(view.heading), math.sin(view.heading), view.location
    return np.array([[sin, 0, cos, x], [-cos, 0, sin, y], [0, -1, 0, z], [0, 0, 0, 1]])


def _structure(stage: Stage, depth: np.ndarray, intrinsics: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """Floor, ceiling, wall or other, by where each pixel lies, since a user's shell may be one mesh."""
    rows, columns = np.indices(depth.shape)
    rays = np.dstack([columns, rows, np.ones_like(rows)]) @ (pose[:3, :3] @ np.linalg.inv(intrinsics)).T
    x, y, z = np.moveaxis(pose[:3, 3] + rays * depth[..., None], -1, 0)
    inner = shapely.Polygon(stage.room.floor, stage.room.holes).buffer(-0.05)
    cases = {"floor": z < 0.004, "ceiling": z > stage.room.height - 0.004, "wall": ~shapely.contains_xy(inner, x, y)}
    return np.select(list(cases.values()), [LABELS.index(name) for name in cases], LABELS.index("other")).astype(
        np.uint8
    )


def _marks(stage: Stage) -> dict[bpy.types.Object, int]:
    """Each piece's root object is its handle's, or the one of its category that stands at its place."""
    objects = bpy.context.scene.objects
    roots = {obj: FITTINGS[obj[props.ROLE]] for obj in objects if obj.get(props.ROLE) in FITTINGS}
    placed = [obj for obj in objects if props.CATEGORY in obj and props.OWNER in obj]
    for number, piece in enumerate((*stage.room.objects, *stage.room.decor), 1):
        spot = stage.frame @ Vector(piece.location)
        free = [obj for obj in placed if obj[props.CATEGORY] == piece.category and obj not in roots]
        if piece.handle is None and free:
            roots[min(free, key=lambda obj, spot=spot: (obj.matrix_world.translation - spot).length)] = number  # type: ignore[misc]
        elif piece.handle is not None and piece.name != "built-in":  # that would be the whole shell
            roots |= {objects[name]: number for name in (piece.handle, *stage.loose.get(str(piece.handle), ()))}
    marks = {}
    for obj in objects:
        root = obj
        while root is not None and root not in roots:
            root = root.parent
        marks[obj] = roots.get(root, 0)
    return marks


@contextmanager
def _marking(stage: Stage) -> Iterator[None]:
    """One ray through each pixel's centre, on surfaces that emit their mark in red and their depth in green."""
    scene = bpy.context.scene
    material = with_nodes(bpy.data.materials.new("Masks"))
    material.cycles.emission_sampling = "NONE"
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    output = shader(material).outputs[0].links[0].to_socket
    mark, camera, join, emit = (
        nodes.new(f"ShaderNode{kind}") for kind in ("Attribute", "CameraData", "CombineXYZ", "Emission")
    )
    mark.attribute_type, mark.attribute_name = "INSTANCER", MARK
    link(mark.outputs[2], join.inputs[0])
    link(camera.outputs["View Z Depth"], join.inputs[1])
    link(join.outputs[0], emit.inputs[0])
    link(emit.outputs[0], output)
    for obj, number in _marks(stage).items():
        if number or MARK in obj:
            obj[MARK] = float(number)
            obj.update_tag()
    settings: dict[Any, dict[str, Any]] = {
        bpy.context.view_layer: {"material_override": material, "samples": 0},
        scene.render: {"film_transparent": True},
        scene.cycles: {"samples": 1, "use_denoising": False, "filter_width": 0.01, "pixel_filter_type": "GAUSSIAN"}
        | {"sample_clamp_direct": 0, "film_exposure": 1},
    }
    with ExitStack() as undo:
        undo.callback(bpy.data.materials.remove, material)
        for owner, values in settings.items():
            for name, value in values.items():
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)
        yield
