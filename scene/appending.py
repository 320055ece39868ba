"""Brings a .blend file's objects into a scene and evaluates them.

Run as a script, in a Blender of its own, it measures files for a library's index (core/assets/blend.py). So it imports
nothing from the package.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

TRIANGLES = 500  # of a model, for telling its front: this many of the largest, and as many of the rest


def append_objects(path: Path, names: Sequence[str], scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The named objects, or all, linked to `scene`. Their drivers are removed before anything can run them."""
    known = set(animated())
    with bpy.data.libraries.load(str(path)) as (source, target):
        if missing := set(names).difference(source.objects):
            raise LookupError(f"it has no object {min(missing)!r}")
        target.objects = list(names or source.objects)
    for block in set(animated()) - known:
        block.animation_data_clear()
    for obj in target.objects:
        scene.collection.objects.link(obj)
        obj.hide_viewport = obj.hide_render
    return list(target.objects)


def animated() -> Iterator[bpy.types.ID]:
    for block in all_blocks():
        for part in (block, getattr(block, "node_tree", None)):
            if getattr(part, "animation_data", None):
                yield part


def all_blocks() -> Iterator[bpy.types.ID]:
    for prop in bpy.data.bl_rna.properties:
        if prop.type == "COLLECTION":
            yield from getattr(bpy.data, prop.identifier)


def parts(depsgraph: bpy.types.Depsgraph) -> Iterator[tuple[bpy.types.Object, bpy.types.Object, Matrix]]:
    """Every mesh that would be rendered: the object that it belongs to, its evaluated object and its world matrix."""
    for instance in depsgraph.object_instances:
        obj = instance.object
        if obj.type == "MESH" and instance.show_self and len(obj.data.polygons) and not obj.original.hide_render:
            yield (instance.parent or obj).original, obj, instance.matrix_world.copy()


def column(items: Any, key: str, width: int, dtype: type = np.float32) -> np.ndarray:
    values: np.ndarray = np.empty(len(items) * width, dtype)
    items.foreach_get(key, values)
    return values.reshape(-1, width)


def unturned(objects: Sequence[bpy.types.Object]) -> Matrix:
    """Takes out how a single hierarchy happens to be turned in its scene."""
    roots = [obj for obj in objects if obj.parent not in objects]
    return Matrix.Rotation(-roots[0].matrix_world.to_quaternion().to_euler().z if len(roots) == 1 else 0, 4, "Z")


def _survey(path: Path) -> list[dict[str, Any]]:
    """Each marked asset; where there is none, the whole file, each collection and each hierarchy."""
    with bpy.data.libraries.load(str(path), assets_only=True) as (marked, _):
        if not (marked.objects or marked.collections) and any(
            getattr(marked, kind) for kind in dir(marked) if kind != "version"
        ):
            return []
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    scene = bpy.data.scenes.new("survey")
    objects = [obj for obj in bpy.data.objects if not obj.library]
    for obj in objects:
        scene.collection.objects.link(obj)
        obj.hide_viewport = obj.hide_render
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        points, areas = _measure(bpy.context.evaluated_depsgraph_get())
        collections = [(c, list(c.all_objects)) for c in bpy.data.collections if not c.library]
        trees = [(obj, [obj, *obj.children_recursive]) for obj in objects if obj.asset_data or not obj.parent]
        groups: list[tuple[Any, list[bpy.types.Object]]] = [g for g in collections + trees if g[0].asset_data]
        if not groups:
            groups = [(None, objects), *collections, *trees]
        return [_group(block, members, points, areas) for block, members in groups if any(o in points for o in members)]


def _measure(depsgraph: bpy.types.Depsgraph) -> tuple[dict[Any, list[np.ndarray]], dict[Any, Counter]]:
    """Each object's triangles, and the area of each of its materials."""
    points: dict[Any, list[np.ndarray]] = defaultdict(list)
    areas: dict[Any, Counter] = defaultdict(Counter)
    for owner, obj, matrix in parts(depsgraph):
        mesh, world = obj.data, np.array(matrix)
        area, slot = column(mesh.polygons, "area", 1), column(mesh.polygons, "material_index", 1, np.int32)
        corners = column(mesh.vertices, "co", 3)[column(mesh.loop_triangles, "vertices", 3, np.int32)]
        points[owner].append(corners @ world[:3, :3].T + world[:3, 3])
        for material, total in zip(obj.material_slots, np.bincount(slot[:, 0], area[:, 0]), strict=False):
            if material.material:
                areas[owner][material.material.original] += total
    return points, areas


def _group(block: Any, members: list[Any], points: dict[Any, list[np.ndarray]], areas: dict[Any, Counter]) -> dict:
    cloud = np.concatenate([part for obj in members for part in points.get(obj, ())])
    cloud = cloud @ np.array(unturned(members).to_3x3()).T
    largest = np.linalg.norm(np.cross(cloud[:, 1] - cloud[:, 0], cloud[:, 2] - cloud[:, 0]), axis=1).argsort()
    outermost = [*cloud.min(axis=1).argmin(axis=0), *cloud.max(axis=1).argmax(axis=0)]
    sample = np.unique([*largest[-TRIANGLES:], *range(0, len(cloud), len(cloud) // TRIANGLES + 1), *outermost])
    material = next((m for m, _ in sum((areas[obj] for obj in members), Counter()).most_common(1)), None)
    shaders = (
        [n for n in material.node_tree.nodes if n.type == "BSDF_PRINCIPLED"] if material and material.node_tree else []
    )
    base = shaders[0].inputs["Base Color"] if shaders else None
    asset = block and block.asset_data
    return {
        "name": block.name if block else "",
        "objects": [obj.name for obj in members if not obj.library],
        "asset": bool(asset),
        "tree": isinstance(block, bpy.types.Object),
        "meshes": [obj.name for obj in members if obj in points],
        "category": str(block.get("furnisher_category")) if block else None,
        "labels": [*asset.tags.keys(), asset.catalog_simple_name] if asset else [],
        "credits": {"author": f"{asset.author} {asset.copyright}".strip(), "licence": asset.license} if asset else {},
        "points": cloud[sample].reshape(-1, 3).round(5).tolist(),
        "material": material.name if material else "",
        "colour": list(base.default_value) if base and not base.is_linked else None,
    }


if __name__ == "__main__":
    for file, output in json.loads(Path(sys.argv[-1]).read_bytes()):
        result: object
        try:
            result = _survey(Path(file))
        except (OSError, RuntimeError):
            result = "it is damaged, or from a newer Blender"
        part = Path(output).with_suffix(".part")
        part.write_text(json.dumps(result))
        part.replace(output)
