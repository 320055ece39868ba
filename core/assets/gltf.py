"""The points, the main colour and the credits of a glTF file, read without building its mesh."""

import base64
import io
import json
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from .colours import Colour, from_linear, picture_colour
from .model import Shape, area, z_up

_FLOAT = 5126
_INDICES = {5121: "u1", 5123: "<u2", 5125: "<u4"}
_FULL_SCALE = {5120: 127, 5121: 255, 5122: 32767, 5123: 65535}  # of normalised integers


class Gltf:
    def __init__(self, path: Path) -> None:
        self._folder = path.parent
        self._buffers: dict[int, bytes] = {}
        data = path.read_bytes()
        if data[:4] == b"glTF":
            length, text = struct.unpack_from("<II", data, 8)
            if length > len(data):
                raise ValueError("it is cut short")
            self._buffers[0], data = data[28 + text :], data[20 : 20 + text]
        self.tree = json.loads(data)

    def shape(self) -> Shape:
        scene = self.tree["scenes"][self.tree.get("scene", 0)]
        parts = [part for node in scene["nodes"] for part in self._parts(node, np.eye(4), 0)]
        if not parts:
            raise ValueError("it has no faces")
        areas: dict[int | None, float] = defaultdict(float)
        faces, count = [], 0
        for points, primitive in parts:
            triangles, size = self._triangles(len(points), primitive), np.ptp(points, axis=0)
            areas[primitive.get("material")] += area(points[triangles]) or size @ np.roll(size, 1)
            faces.append(count + triangles)
            count += len(points)
        main = max(areas, key=areas.__getitem__)
        material = {} if main is None else self.tree["materials"][main]
        points = z_up(np.concatenate([points for points, _ in parts]))
        return Shape(
            points, self._colour(material.get("pbrMetallicRoughness")), material.get("name", ""), np.concatenate(faces)
        )

    def _parts(self, index: int, parent: np.ndarray, depth: int) -> Iterator[tuple[np.ndarray, dict[str, Any]]]:
        if depth > len(self.tree["nodes"]):
            raise ValueError("a node is its own ancestor")
        node = self.tree["nodes"][index]
        matrix = parent @ _matrix(node)
        for primitive in self.tree["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
            points = self._positions(self.tree["accessors"][primitive["attributes"]["POSITION"]])
            yield points @ matrix[:3, :3].T + matrix[:3, 3], primitive
        for child in node.get("children", ()):
            yield from self._parts(child, matrix, depth + 1)

    def _positions(self, accessor: dict[str, Any]) -> np.ndarray:
        """Where they are compressed, the corners of their box."""
        view = self.tree["bufferViews"][accessor["bufferView"]] if "bufferView" in accessor else None
        if view is None or "extensions" in view or accessor["componentType"] != _FLOAT:
            corners = np.array(list(product(*zip(accessor["min"], accessor["max"], strict=True))), float)
            return corners / (_FULL_SCALE[accessor["componentType"]] if accessor.get("normalized") else 1)
        strides = view.get("byteStride", 12), 4
        return np.ndarray((accessor["count"], 3), "<f4", self._view(view), accessor.get("byteOffset", 0), strides)

    def _triangles(self, count: int, primitive: dict[str, Any]) -> np.ndarray:
        """Empty where they are compressed, or are no plain list."""
        with suppress(LookupError, ValueError):
            indices = np.arange(count)
            if "indices" in primitive:
                accessor = self.tree["accessors"][primitive["indices"]]
                data, kind = self._view(self.tree["bufferViews"][accessor["bufferView"]]), accessor["componentType"]
                indices = np.frombuffer(data, _INDICES[kind], accessor["count"], accessor.get("byteOffset", 0))
            if primitive.get("mode", 4) == 4 and indices.max() < count:
                return indices.astype(int).reshape(-1, 3)
        return np.empty((0, 3), int)

    def _view(self, view: dict[str, Any]) -> memoryview:
        index, start = view["buffer"], view.get("byteOffset", 0)
        if index not in self._buffers:
            self._buffers[index] = self._read(self.tree["buffers"][index]["uri"])
        return memoryview(self._buffers[index])[start : start + view["byteLength"]]

    def _read(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        if not (path := self._folder / unquote(uri)).is_file():
            raise FileNotFoundError(f"{uri} is missing")
        return path.read_bytes()

    def _colour(self, surface: dict[str, Any] | None) -> Colour | None:
        if not surface:
            return None
        if "baseColorTexture" not in surface:
            return from_linear(surface.get("baseColorFactor", (1, 1, 1)))
        try:
            image = self.tree["images"][self.tree["textures"][surface["baseColorTexture"]["index"]]["source"]]
            views = self.tree["bufferViews"]
            data = self._read(image["uri"]) if "uri" in image else self._view(views[image["bufferView"]])
        except (OSError, LookupError):
            return None
        return picture_colour(io.BytesIO(data))


def _matrix(node: dict[str, Any]) -> np.ndarray:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix
