"""The points of a binary FBX file, read without building its mesh."""

import struct
import zlib
from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from .model import Shape, fans

MAX_ARRAY = 1 << 30  # bytes
_SCALARS = {"Y": "<h", "C": "?", "B": "?", "Z": "b", "I": "<i", "F": "<f", "D": "<d", "L": "<q"}
_ORDERS = ("012", "021", "120", "102", "201", "210", "012")  # of rotations, the first applied first


class _Node(NamedTuple):
    name: bytes
    values: list[Any]
    children: list["_Node"]

    def all(self, name: bytes) -> list["_Node"]:
        return [child for child in self.children if child.name == name]

    def properties(self) -> dict[str, list[Any]]:
        rows = (row.values for table in self.all(b"Properties70") for row in table.children)
        return {values[0].decode(errors="replace"): values[4:] for values in rows}


def fbx_shape(data: bytes) -> Shape:
    """In metres with Z up, where Blender's importer puts them."""
    if not data.startswith(b"Kaydara FBX Binary"):
        raise ValueError("it is not a binary FBX file")
    header = struct.Struct("<QQQB" if struct.unpack_from("<I", data, 23)[0] >= 7500 else "<IIIB")
    root = _Node(b"", [], list(_nodes(data, 27, len(data), header)))
    objects = root.all(b"Objects")[0]
    models = {node.values[0]: node.properties() for node in objects.all(b"Model")}
    meshes = {node.values[0]: node for node in objects.all(b"Geometry") if node.values[2] == b"Mesh"}
    links = [link.values[1:3] for link in root.all(b"Connections")[0].children if link.values[0] == b"OO"]
    parents = {child: parent for child, parent in links if child in models and parent in models}

    def world(model: int) -> np.ndarray:
        return (world(parents[model]) if model in parents else np.eye(4)) @ _local(models[model])

    parts, faces, count = [], [], 0
    for mesh, model in links:
        if mesh in meshes and model in models and meshes[mesh].all(b"PolygonVertexIndex"):
            points, corners = (
                _array(*meshes[mesh].all(key)[0].values[0]) for key in (b"Vertices", b"PolygonVertexIndex")
            )
            matrix = world(model) @ _geometric(models[model])
            parts.append(points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
            ends = np.flatnonzero(corners < 0)  # the last corner of a polygon is stored inverted
            faces.append(count + fans(np.maximum(corners, ~corners), np.diff(ends, prepend=-1)))
            count += len(parts[-1])
    if not parts:
        raise ValueError("it has no faces")
    settings = {key: values[0] for key, values in root.all(b"GlobalSettings")[0].properties().items() if values}
    axes = [settings.get(f"{name}Axis", usual) for name, usual in (("Coord", 0), ("Front", 2), ("Up", 1))]
    signs = [settings.get(f"{name}AxisSign", 1) * sign for name, sign in (("Coord", 1), ("Front", -1), ("Up", 1))]
    points = np.concatenate(parts)[:, axes] * signs * settings.get("UnitScaleFactor", 1) / 100
    return Shape(points, faces=np.concatenate(faces))


def _nodes(data: bytes, at: int, stop: int, header: struct.Struct) -> Iterator[_Node]:
    while at < stop:
        end, count, _, length = header.unpack_from(data, at)
        if end == 0:
            return
        if not at < end <= stop:
            raise ValueError("it is cut short")
        at += header.size + length
        name, values = data[at - length : at], []
        for _ in range(count):
            value, at = _value(data, at)
            values.append(value)
        yield _Node(name, values, list(_nodes(data, at, end, header)))
        at = end


def _value(data: bytes, at: int) -> tuple[Any, int]:
    """A value and the offset after it. Arrays stay packed."""
    code, at = chr(data[at]), at + 1
    if code in _SCALARS:
        return struct.unpack_from(_SCALARS[code], data, at)[0], at + struct.calcsize(_SCALARS[code])
    if code in "SR":
        end = at + 4 + struct.unpack_from("<I", data, at)[0]
        return data[at + 4 : end], end
    _, packed, length = struct.unpack_from("<III", data, at)
    return (code, packed, memoryview(data)[at + 12 : at + 12 + length]), at + 12 + length


def _array(code: str, packed: int, data: memoryview) -> np.ndarray:
    plain = zlib.decompressobj().decompress(data, MAX_ARRAY) if packed else data
    return np.frombuffer(plain, "<" + code)


def _move(offset: Any) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def _turn(degrees: Any, order: int = 0) -> np.ndarray:
    matrix = np.eye(4)
    for axis in map(int, _ORDERS[order]):
        step, (i, j), angle = np.eye(4), ((axis + 1) % 3, (axis + 2) % 3), np.radians(degrees[axis])
        step[[i, i, j, j], [i, j, i, j]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        matrix = step @ matrix
    return matrix


def _local(model: dict[str, Any]) -> np.ndarray:
    def part(name: str) -> np.ndarray:
        return np.array(model.get(name, (0, 0, 0)), float)

    active = bool(model.get("RotationActive", [0])[0])
    chain = (
        _move(part("Lcl Translation") + part("RotationOffset") + part("RotationPivot")),
        _turn(part("PreRotation") * active),
        _turn(part("Lcl Rotation"), model.get("RotationOrder", [0])[0] * active),
        _turn(part("PostRotation") * active).T,
        _move(part("ScalingOffset") + part("ScalingPivot") - part("RotationPivot")),
        np.diag([*model.get("Lcl Scaling", (1, 1, 1)), 1]),
        _move(-part("ScalingPivot")),
    )
    return reduce(np.matmul, chain)


def _geometric(model: dict[str, Any]) -> np.ndarray:
    moved = _move(model.get("GeometricTranslation", 0)) @ _turn(model.get("GeometricRotation", (0, 0, 0)))
    return moved @ np.diag([*model.get("GeometricScaling", (1, 1, 1)), 1])
