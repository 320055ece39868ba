"""The points and the main colour of an OBJ file, read without building its mesh."""

import io
import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from .colours import Colour, picture_colour
from .model import Shape, area, fans, z_up

_VERTEX = re.compile(rb"\n[ \t]*v[ \t]+([^\r\n]*)")
_FACE = re.compile(rb"\n[ \t]*f[ \t]+([^\r\n#\\]*)")
_EXTRAS = re.compile(rb"/\S*")  # of a corner: its UV and its normal
_LIBRARY = re.compile(rb"mtllib[ \t]+([^\r\n]*)")
_MATERIAL = re.compile(rb"\nusemtl[ \t]+([^\r\n]*)")


def obj_points(data: bytes) -> np.ndarray:
    """[n, 3] in the file's own axes. ValueError where the file holds no model."""
    lines = _VERTEX.findall(b"\n" + data.removeprefix(b"\xef\xbb\xbf"))
    if not lines or not _FACE.search(data):
        raise ValueError("it has no faces")
    try:
        return np.loadtxt(lines, usecols=(0, 1, 2), ndmin=2)
    except ValueError:
        raise ValueError("it has a vertex that is not three numbers") from None


def obj_shape(data: bytes, read: Callable[[str], bytes]) -> Shape:
    """`read` gives a file that is named relative to the model."""
    points, (head, *parts) = obj_points(data), _MATERIAL.split(data)
    faces, areas = [], defaultdict[bytes, float](float)
    for name, text in zip([b"", *parts[0::2]], [head, *parts[1::2]], strict=True):
        if polygons := [line.split() for line in _EXTRAS.sub(b"", b"\n".join(_FACE.findall(text))).splitlines()]:
            corners = np.array([int(corner) for polygon in polygons for corner in polygon])
            if not 0 < np.abs(corners).min() <= np.abs(corners).max() <= len(points):
                raise ValueError("a face names a vertex that is not there")
            if corners.min() > 0:  # else they count back from wherever they stand, which is not worth following
                faces.append(fans(corners - 1, np.array([len(polygon) for polygon in polygons])))
                areas[name.strip()] += area(points[faces[-1]])
    shape = Shape(z_up(points), _colour(data, areas, read))
    return shape._replace(faces=np.concatenate(faces)) if faces else shape


def _colour(data: bytes, areas: defaultdict[bytes, float], read: Callable[[str], bytes]) -> Colour | None:
    """Of the material with the most area."""
    if not (library := _LIBRARY.search(data)):
        return None
    try:
        materials = {}
        for block in read(library[1].decode().strip()).split(b"newmtl")[1:]:
            title, *lines = block.splitlines()
            materials[title.strip()] = {words[0]: words[1:] for line in lines if (words := line.split())}
        # ShapeNet's hidden back faces are plain white, grey or black, so these count for less.
        for name, rows in materials.items():
            areas[name] *= 0.3 if b"map_Kd" not in rows and len(set(rows.get(b"Kd", ()))) < 2 else 1
        rows = materials[max(areas, key=areas.__getitem__)]
        if b"map_Kd" in rows:
            return picture_colour(io.BytesIO(read(rows[b"map_Kd"][-1].decode())))
        red, green, blue = map(float, rows[b"Kd"])
    except (OSError, LookupError, ValueError):
        return None  # a model without its materials is still a model
    return red, green, blue
