"""The scene's evaluated geometry as numpy arrays, read only where it is near and only when it is needed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import bpy
import numpy as np
from bpy.types import Depsgraph, LayerCollection, Mesh, Object

from ...core.room import Vector
from .. import props


def array(items: bpy.types.bpy_prop_collection, name: str, dtype: type, *shape: int) -> np.ndarray:
    """One property of all of a collection's items."""
    values: np.ndarray = np.empty((len(items), *shape), dtype)
    if len(values):
        items.foreach_get(name, values.ravel())
    return values


def attribute(mesh: Mesh, name: str) -> np.ndarray:
    """A mesh's own integer array, such as ".corner_vert"; many times faster than the same through `mesh.loops`."""
    return array(mesh.attributes[name].data, "value", np.int32)


@dataclass(eq=False)
class Part:
    """One mesh in the scene. It is valid until the scene next changes."""

    obj: Object  # the selectable object that shows it: for an instance, its instancer
    mesh: Mesh | None  # None: an empty that marks a box
    matrix: np.ndarray  # to the room's metres
    box: np.ndarray  # [2, 3], the low and the high corner of a box that holds it

    @cached_property
    def vertices(self) -> np.ndarray:
        if self.mesh is None:
            local = (np.indices((2, 2, 2)).reshape(3, 8).T * 2 - 1) * self.obj.empty_display_size
        else:
            local = array(self.mesh.attributes["position"].data, "vector", np.float32, 3)
        return local @ self.matrix[:3, :3].T + self.matrix[:3, 3]

    @cached_property
    def points(self) -> np.ndarray:
        """The vertices, with the box's corner for any that is not a number."""
        return self.vertices if self.is_finite else np.where(np.isfinite(self.vertices), self.vertices, self.box[0])

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.vertices.sum()))

    @cached_property
    def triangles(self) -> np.ndarray:
        """[n, 3, 3]"""
        if self.mesh is None or not self.mesh.polygons:
            return np.empty((0, 3, 3))
        return self.points[attribute(self.mesh, ".corner_vert")[array(self.mesh.loop_triangles, "loops", np.int32, 3)]]


def triangles_of(parts: list[Part]) -> np.ndarray:
    return np.concatenate([np.empty((0, 3, 3)), *(part.triangles for part in parts)])


def _corners(mesh_object: Object) -> tuple[float, ...]:
    return (*mesh_object.bound_box[0], *mesh_object.bound_box[6])


class Survey:
    """Where every mesh of the view layer is, instances included, in world metres."""

    def __init__(self, depsgraph: Depsgraph) -> None:
        units = depsgraph.scene.unit_settings
        self.unit = 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")
        self.depsgraph = depsgraph
        objects = depsgraph.view_layer.objects
        self.objects = list(objects)
        self._objects, self._count = self.objects.copy(), len(self.objects)  # then the instancer of each instance
        self._edited: dict[int, Mesh] = {}  # converting a mesh in Edit Mode a second time would free the first copy
        self._instanced: list[Mesh] = []
        matrices, bounds, known = [], [], {}
        for instance in self.depsgraph.object_instances:
            if instance.is_instance and (source := instance.object).type == "MESH":
                mesh = source.data
                if mesh not in known:
                    known[mesh] = _corners(source)
                self._objects.append(instance.parent.original)
                self._instanced.append(mesh)
                matrices.append(instance.matrix_world.copy())
                bounds.append(known[mesh])
        self._matrices = np.concatenate(
            [array(objects, "matrix_world", np.float32, 4, 4).transpose(0, 2, 1), np.reshape(matrices, (-1, 4, 4))],
            dtype=float,
        )
        self._matrices[:, :3] *= self.unit
        local = np.concatenate(
            [array(objects, "bound_box", np.float32, 8, 3)[:, (0, 6)], np.reshape(bounds, (-1, 2, 3))]
        )
        self._markers = {i for i in np.flatnonzero(~local[: self._count].any((1, 2))) if self._is_marker(i)}
        for i in self._markers:
            local[i] = np.array([[-1], [1]]) * self._objects[i].empty_display_size
        with np.errstate(invalid="ignore", over="ignore"):
            centre = np.einsum("nij,nj->ni", self._matrices[:, :3, :3], local.mean(1)) + self._matrices[:, :3, 3]
            half = np.einsum("nij,nj->ni", np.abs(self._matrices[:, :3, :3]), (local[:, 1] - local[:, 0]) / 2)
            self._boxes = np.stack([centre - half, centre + half], 1)

    def _is_marker(self, index: int) -> bool:
        obj = self._objects[index]
        return obj.type == "EMPTY" and obj.instance_type == "NONE" and obj.get(props.ROLE) in props.ROLES

    def parts_of(self, obj: Object) -> list[Part]:
        indices = np.array([i for i, other in enumerate(self._objects) if other == obj], int)
        return [part for part in self._parts(indices, np.zeros(3)) if part.mesh]

    def parts_within(self, low: Vector, high: Vector, origin: np.ndarray) -> list[Part]:
        """The parts that are there for the eye or the camera and reach into a box. All is relative to `origin`."""
        near = ((self._boxes[:, 1] >= low + origin) & (self._boxes[:, 0] <= high + origin)).all(1)
        near &= np.abs(self._boxes).max((1, 2)) < 1e9
        parts = list(self._parts(np.flatnonzero(near), origin))
        cutters = {mod.object for part in parts for mod in part.obj.modifiers if mod.type == "BOOLEAN"}
        return [p for p in parts if props.ROLE in p.obj or (p.obj not in cutters and _is_there(p.obj))]

    def widest(self) -> Iterator[Object]:
        """The objects whose box covers a small room or more: the lowest first, and of those the largest."""
        areas = np.ptp(self._boxes, axis=1)[:, :2].prod(1)
        order = np.lexsort((-areas, self._boxes[:, 0, 2].round(1)))
        return iter(dict.fromkeys(self._objects[i] for i in order if areas[i] > 3 and _is_there(self._objects[i])))

    def _parts(self, indices: np.ndarray, origin: np.ndarray) -> Iterator[Part]:
        matrices, boxes = self._matrices[indices], self._boxes[indices] - origin
        matrices[:, :3, 3] -= origin
        for index, matrix, box in zip(indices.tolist(), matrices, boxes, strict=True):
            obj = self._objects[index]
            if index in self._markers:
                yield Part(obj, None, matrix, box)
            elif (mesh := self._mesh(index)) and mesh.vertices:
                yield Part(obj, mesh, matrix, box)

    def _mesh(self, index: int) -> Mesh | None:
        if index >= self._count:
            return self._instanced[index - self._count]
        obj = self._objects[index]
        if obj.type != "MESH":  # curves and text come as instances of a mesh
            return None
        evaluated = obj.evaluated_get(self.depsgraph)
        if not obj.data.is_editmode:
            return evaluated.data
        return self._edited.get(index) or self._edited.setdefault(index, evaluated.to_mesh())


def _is_there(obj: Object) -> bool:
    """People hide walls and ceilings to see in, so what is hidden but rendered counts. Helpers do not."""
    if obj.visible_get():
        return not (obj.hide_render and obj.display_type in {"WIRE", "BOUNDS"})
    if props.STAMP in obj:  # a layout in a hidden collection has been put aside
        return any(layer.is_visible for layer in _layers_with(obj, bpy.context.view_layer.layer_collection))
    if obj.hide_render or obj.hide_viewport:
        return False
    return any(not (group.hide_render or group.hide_viewport) for group in obj.users_collection)


def _layers_with(obj: Object, layer: LayerCollection) -> Iterator[LayerCollection]:
    if obj.name in layer.collection.objects:
        yield layer
    for child in layer.children:
        yield from _layers_with(obj, child)
