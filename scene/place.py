"""Turns a room's pieces into linked objects."""

import logging
import math
from collections import Counter
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object
from mathutils import Matrix

from ..core.assets import is_library_asset
from ..core.categories import KEEP_CLEAR
from ..core.decor import choose_style
from ..core.errors import LibraryError
from ..core.room import Piece, Room
from ..furniture import Design, Model, build, design_of
from . import props
from .importing import CREDITS, asset_mesh
from .materials import material
from .resting import Support

SMOOTH_ANGLE = math.radians(41)  # chamfers stay crisp, and ten sides make a round leg
LAMP_COLOUR = (1.0, 0.8, 0.58)
_VARIED = ("painting", "photo_frame", "pillow", "book", "magazine", "record", "vase", "plant", "curtain")


def place_room(room: Room, collection: Collection, frame: Matrix, *, owner: str, unit: float = 1.0) -> list[Object]:
    """Makes an object for every piece and decor whose `handle` is None, and returns them, furniture first.

    `frame` is the rigid world matrix of the room's frame, and `unit` is metres per Blender unit.
    """
    placer = _Placer(room, collection, frame, owner, unit)
    kept = [
        bpy.data.objects.get((piece.handle, None)) if isinstance(piece.handle, str) else None for piece in room.objects
    ]
    # What stays in the room keeps its palette, so that new pieces match it.
    seeds = (obj[props.SEED] for obj in kept if obj and obj.get(props.STYLE) == placer.room.style and props.SEED in obj)
    placer.room = replace(placer.room, seed=int(next(seeds, room.seed or 0)))
    hosts = [
        placer.place(piece) if piece.handle is None else obj for piece, obj in zip(room.objects, kept, strict=True)
    ]

    supports: dict[int, Support] = {}
    for piece in room.decor:
        if piece.handle is None:
            host = None if piece.support is None else hosts[piece.support]
            if piece.support is not None and host and not placer.is_as_planned(host):
                if piece.support not in supports:
                    supports[piece.support] = Support(host, room.objects[piece.support], frame, unit)
                piece = supports[piece.support].rest(piece)
            placer.place(piece, host, decor=True)
    return placer.objects


def new_mesh(name: str, model: Model, unit: float = 1.0) -> Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(model.points))
    mesh.loops.add(len(model.loops))
    mesh.polygons.add(len(model.starts))
    mesh.polygons.foreach_set("loop_start", model.starts)
    # Attributes are copied in one go; the properties of vertices and loops are set one by one.
    attributes = mesh.attributes
    attributes["position"].data.foreach_set("vector", (model.points / np.float32(unit)).ravel())
    attributes[".corner_vert"].data.foreach_set("value", model.loops)
    attributes.new("material_index", "INT", "FACE").data.foreach_set("value", model.slots)
    mesh.uv_layers.new(name="UVMap", do_init=False).uv.foreach_set("vector", model.uv.ravel())
    for finish in model.finishes:
        mesh.materials.append(material(finish))
    mesh.update(calc_edges=True)
    mesh.set_sharp_from_angle(angle=SMOOTH_ANGLE)
    return mesh


class _Placer:
    def __init__(self, room: Room, collection: Collection, frame: Matrix, owner: str, unit: float) -> None:
        self.room = replace(room, style=choose_style(room, None))
        self.collection, self.frame, self.owner, self.unit = collection, frame, owner, unit
        self.objects: list[Object] = []
        self.meshes: dict[Design, Mesh] = {}
        self.lights: dict[float, bpy.types.Light] = {}
        self.copies: Counter[str] = Counter(piece.category for piece in room.decor if piece.handle is not None)

    def is_as_planned(self, obj: Object) -> bool:
        """Whether it is a built-in piece, whose surfaces the layout of the decor knew."""
        built_in = props.SIZE in obj and not is_library_asset(obj.get(props.ASSET))
        return built_in and (obj in self.objects or props.is_untouched(obj))

    def place(self, piece: Piece, parent: Object | None = None, decor: bool = False) -> Object:
        name = (piece.name or piece.category).replace("_", " ")
        name = " ".join(word.upper() if word.lower() == "tv" else word.capitalize() for word in name.split())
        design = design_of(piece, self.room, decor)
        if decor and piece.category in _VARIED:
            design = replace(design, copy=self.copies[piece.category])
            self.copies[piece.category] += 1
        matrix = (
            self.frame
            @ Matrix.Translation([v / self.unit for v in piece.location])
            @ Matrix.Rotation(piece.yaw, 4, "Z")
        )
        imported = self._imported(piece)
        if imported is None and design not in self.meshes:
            self.meshes[design] = new_mesh(name, build(design), self.unit)
        obj = self._link(name, imported or self.meshes[design], parent)
        scale = [1.0, 1.0, 1.0]
        if imported:
            scale = (
                np.divide(piece.size, np.maximum(np.ptp(props.points_of(imported), axis=0), 1e-6)) / self.unit
            ).tolist()
            for key in CREDITS.values():
                if key in imported:
                    obj[key] = imported[key]
        _set_world(obj, matrix @ Matrix.Diagonal((*scale, 1)))

        asset = piece.asset if imported or not is_library_asset(piece.asset) else None
        stored = {
            props.CATEGORY: piece.category,
            props.SIZE: [float(s) for s in piece.size],
            props.STYLE: self.room.style,
            props.SEED: str(self.room.seed),  # a property's integers have only 32 bits
            props.PINNED: piece.pinned,
            props.DECOR: decor or None,
            props.NAME: piece.name,
            props.LOOK: piece.look,
            props.ASSET: asset,
        }
        for key, value in stored.items():
            if value is not None:
                obj[key] = value
        if piece.category == KEEP_CLEAR:
            obj.display_type, obj.hide_render = "BOUNDS", True
        if not imported or piece.category.endswith("_lamp"):
            for at, watts in build(design).bulbs:
                self._add_light(obj, matrix @ Matrix.Translation([v / self.unit for v in at]), watts)
        props.stamp(obj)
        self.objects.append(obj)
        return obj

    @staticmethod
    def _imported(piece: Piece) -> Mesh | None:
        if piece.asset and is_library_asset(piece.asset):
            try:
                return asset_mesh(piece.asset)
            except LibraryError as error:
                logging.getLogger(__name__).warning("%s. The built-in piece stands in.", str(error).rstrip("."))
        return None

    def _link(self, name: str, data: bpy.types.ID, parent: Object | None) -> Object:
        obj = bpy.data.objects.new(name, data)
        obj[props.OWNER] = self.owner
        if parent:
            obj.parent, obj.matrix_parent_inverse = parent, parent.matrix_world.inverted_safe()
        self.collection.objects.link(obj)
        return obj

    def _add_light(self, lamp: Object, matrix: Matrix, watts: float) -> None:
        if watts not in self.lights:
            light = self.lights[watts] = bpy.data.lights.new("Bulb", "POINT")
            light.energy, light.color, light.shadow_soft_size = watts / self.unit**2, LAMP_COLOUR, 0.03 / self.unit
        obj = self._link("Bulb", self.lights[watts], lamp)
        obj.visible_camera = False
        _set_world(obj, matrix)


def _set_world(obj: Object, matrix: Matrix) -> None:
    """A child's parent inverse cancels its parent, so its own transform is its place in the world."""
    obj.matrix_world = obj.matrix_basis = matrix
