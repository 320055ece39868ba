"""Building plain meshes from outlines and boxes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import bpy
import shapely
from mathutils import Matrix, Vector
from mathutils.geometry import tessellate_polygon
from shapely.geometry import Polygon
from shapely.geometry.polygon import orient

from ..core.room import Room


class Solids:
    """Gathers faces. With a room, vertices are kept relative to its first corner, for precision."""

    def __init__(self, room: Room | None = None) -> None:
        self.origin = (*room.floor[0], 0.0) if room else (0.0, 0.0, 0.0)
        self.vertices: dict[tuple[float, ...], int] = {}
        self.faces: list[list[int]] = []
        self.materials: list[bpy.types.Material] = []

    def face(self, points: Sequence[Sequence[float]], material: bpy.types.Material) -> None:
        keys = dict.fromkeys(tuple(round(a - b, 5) for a, b in zip(p, self.origin, strict=True)) for p in points)
        if len(keys) > 2:
            self.faces.append([self.vertices.setdefault(key, len(self.vertices)) for key in keys])
            self.materials.append(material)

    def sheet(self, area: shapely.Geometry, z: float, material: bpy.types.Material, up: bool = True) -> None:
        for rings in _rings(area):
            points = [point for ring in rings for point in ring]
            local = [[Vector((x - points[0][0], y - points[0][1], 0)) for x, y in ring] for ring in rings]
            for face in tessellate_polygon(local) if len(rings) > 1 else [range(len(points))]:
                corners = [(*points[index], z) for index in face]
                self.face(corners if shapely.LinearRing(corners).is_ccw == up else corners[::-1], material)

    def prism(self, area: shapely.Geometry, low: float, high: float, material: bpy.types.Material) -> None:
        self.sheet(area, low, material, up=False)
        self.sheet(area, high, material)
        for ring in (ring for rings in _rings(area) for ring in rings):
            for a, b in pairwise([*ring, ring[0]]):
                self.face([(*a, low), (*b, low), (*b, high), (*a, high)], material)

    def box(self, x: Sequence[float], y: Sequence[float], z: Sequence[float], material: bpy.types.Material) -> None:
        self.prism(shapely.box(x[0], y[0], x[1], y[1]), z[0], z[1], material)

    def surround(
        self,
        x: Sequence[float],
        y: Sequence[float],
        z: Sequence[float],
        bar: float,
        material: bpy.types.Material,
        foot: bool = True,
    ) -> None:
        """The bars round an upright rectangle."""
        for upright in ((x[0], x[0] + bar), (x[1] - bar, x[1])):
            self.box(upright, y, z, material)
        for level in ((z[1] - bar, z[1]), (z[0], z[0] + bar))[: 1 + foot]:
            self.box((x[0] + bar, x[1] - bar), y, level, material)

    def finish(self, name: str, collection: bpy.types.Collection, frame: Matrix) -> bpy.types.Object:
        mesh, slots = bpy.data.meshes.new(name), list(dict.fromkeys(self.materials))
        mesh.from_pydata(list(self.vertices), [], self.faces)
        for material in slots:
            mesh.materials.append(material)
        mesh.polygons.foreach_set("material_index", [slots.index(material) for material in self.materials])
        mesh.validate()
        obj = bpy.data.objects.new(name, mesh)
        obj.matrix_world = frame @ Matrix.Translation(self.origin)
        collection.objects.link(obj)
        return obj


def _rings(area: shapely.Geometry) -> Iterator[list[list[tuple[float, float]]]]:
    """Each polygon's open rings: the outer one counter-clockwise, then its holes clockwise."""
    for part in shapely.get_parts(area):
        if isinstance(part, Polygon) and part.area > 1e-7:
            yield [list(ring.coords)[:-1] for ring in shapely.get_rings(orient(part))]
