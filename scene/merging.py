"""All that a scene would render as one mesh, without the doubled faces that flicker."""

import zlib
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from .appending import column, parts

_NORMALS = "furnisher_normals"  # carries the corners' normals through bmesh
LIFT = 2e-4  # of a model's diagonal: enough for a renderer to tell two faces apart, and too little to see
CREASE = 0.5  # radians between faces, above which their edge is sharp
MAX_PARTED = 200_000  # faces; looking for overlaps among more takes too long
_UV = "UVMap"


def geometry_sum(mesh: bpy.types.Mesh) -> str:
    materials = repr([material and material.name for material in mesh.materials]).encode()
    return f"{zlib.crc32(column(mesh.vertices, 'co', 3).tobytes(), zlib.crc32(materials)):08x}"


def merged(
    name: str, depsgraph: bpy.types.Depsgraph, place: Callable[[np.ndarray], np.ndarray], *, mend: bool
) -> bpy.types.Mesh:
    """`place` gives the matrix to apply, from all points [n, 3]. With `mend`, doubled faces are removed.

    A model with many of them was exported two-sided. Its normals are averaged over both sides and render black, so they
    are made anew.
    """
    found = []
    for _, obj, matrix in parts(depsgraph):
        mesh = bpy.data.meshes.new_from_object(obj, preserve_all_data_layers=True, depsgraph=depsgraph)
        found.append(
            (mesh, matrix, [slot.material and slot.material.original for slot in obj.material_slots] or [None])
        )
    if not found:
        raise ValueError("it has no faces")
    points = [column(mesh.vertices, "co", 3) @ np.array(m)[:3, :3].T + m.translation for mesh, m, _ in found]
    outer = Matrix(place(np.concatenate(points)).tolist())

    result, joined = bpy.data.meshes.new(name), bmesh.new()
    materials = list(dict.fromkeys(material for *_, slots in found for material in slots))
    try:
        for mesh, matrix, slots in found:
            _prepare(mesh, outer @ matrix, np.array([materials.index(material) for material in slots], np.int32))
            joined.from_mesh(mesh)
        joined.to_mesh(result)
        hidden = _hidden_twins(result, joined) if mend else []
        two_sided = len(hidden) > 0.02 * len(joined.faces)
        if hidden:
            joined.faces.ensure_lookup_table()
            bmesh.ops.delete(joined, geom=[joined.faces[i] for i in hidden], context="FACES")
            if two_sided and len(joined.faces) < MAX_PARTED:
                _part_overlaps(joined)
            joined.to_mesh(result)
    finally:
        joined.free()
    for material in materials:
        result.materials.append(material)
    result.validate()
    normals = column(result.attributes[_NORMALS].data, "vector", 3)
    result.attributes.remove(result.attributes[_NORMALS])
    if two_sided:
        result.normals_split_custom_set(np.zeros_like(normals).tolist())
        result.shade_smooth()
        result.set_sharp_from_angle(angle=CREASE)
    elif np.abs(normals - column(result.corner_normals, "vector", 3)).max() > 0.02:
        result.normals_split_custom_set(normals.tolist())
    return result


def _prepare(mesh: bpy.types.Mesh, matrix: Matrix, slots: np.ndarray) -> None:
    """Moves a part into place and gives it the whole's material indices and UV name."""
    linear = np.array(matrix.to_3x3())
    normals = column(mesh.corner_normals, "vector", 3) @ np.linalg.pinv(linear)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-12)
    mesh.attributes.new(_NORMALS, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", normals.astype("f4").ravel())
    own = column(mesh.polygons, "material_index", 1, np.int32).ravel()
    mesh.polygons.foreach_set("material_index", slots[own.clip(0, len(slots) - 1)])
    if len(mesh.uv_layers) == 1:
        mesh.uv_layers[0].name = _UV
    mesh.transform(matrix)
    if matrix.is_negative:
        mesh.flip_normals()


def _hidden_twins(mesh: bpy.types.Mesh, joined: Any) -> list[int]:
    """Of faces with the same corners, all but the one with the most free space before it."""
    points = column(mesh.vertices, "co", 3).astype(float)
    reach = float(np.linalg.norm(np.ptp(points, axis=0)))
    grid = np.round(points / reach * 2e5).astype(np.int64).astype(np.uint64)
    mixed = grid @ np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    corners, starts = (
        column(*of, 1, np.int32).ravel() for of in ((mesh.loops, "vertex_index"), (mesh.polygons, "loop_start"))
    )
    _, group, counts = np.unique(np.add.reduceat(mixed[corners], starts), return_inverse=True, return_counts=True)
    doubled = np.flatnonzero(counts[group] > 1)
    if not len(doubled):
        return []
    tree, free = BVHTree.FromBMesh(joined), []
    for centre, normal in zip(
        *(column(mesh.polygons, key, 3)[doubled].tolist() for key in ("center", "normal")), strict=True
    ):
        way = Vector(normal)
        free.append(tree.ray_cast(Vector(centre) + way * (reach * 1e-4), way)[3] or reach)
    # Where both sides are open, as on a thin sheet, the upper or the front one is seen more.
    facing = column(mesh.polygons, "normal", 3)[doubled] @ (0.01, -0.1, 1)
    ranked = doubled[np.lexsort((-facing, -np.array(free), group[doubled]))]
    return list(ranked[1:][group[ranked[1:]] == group[ranked[:-1]]].tolist())


def _part_overlaps(joined: Any) -> None:
    """Lifts faces that overlap in one plane along their normals, and of two that face one way the smaller further."""
    joined.normal_update()
    joined.faces.index_update()
    joined.faces.ensure_lookup_table()
    tree, faces = BVHTree.FromBMesh(joined), joined.faces
    step = LIFT * float(np.linalg.norm(np.ptp([vertex.co for vertex in joined.verts], axis=0)))
    over = defaultdict(set)
    for face in faces:
        if face.calc_area() < (20 * step) ** 2:
            continue
        centre = face.calc_center_median()
        for point in (centre, *(centre.lerp(vertex.co, 0.7) for vertex in face.verts)):
            for nearest, normal, index, _ in tree.find_nearest_range(point, step / 4):
                beside = (nearest - point).cross(normal).length > step / 100
                if index != face.index and not beside and abs(normal.dot(face.normal)) > 0.999:
                    over[face].add(faces[index])
                    over[faces[index]].add(face)
    levels: dict[Any, int] = {}
    for face in sorted(over, key=lambda face: (-face.calc_area(), face.index)):
        below = [levels[other] for other in over[face] if other in levels and other.normal.dot(face.normal) > 0]
        levels[face] = min(set(range(1, len(below) + 2)).difference(below))
    bmesh.ops.split_edges(joined, edges=list(dict.fromkeys(edge for face in levels for edge in face.edges)))
    for face, level in levels.items():
        for vertex in face.verts:
            vertex.co += face.normal * (step * level)
