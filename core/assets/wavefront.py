"""The points and the main colour of an OBJ file, read without building its mesh."""

import io
import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from .colours import Colour, picture_colour

_VERTEX = re.compile(rb"\n[ \t]*v[ \t]+([^\r\n]*)")
_FACE = re.compile(rb"\n[ \t]*f[ \t]")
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


def obj_colour(data: bytes, read: Callable[[str], bytes]) -> Colour | None:
    """Of the material with the most faces. `read` gives a file that is named relative to the model."""
    faces: Counter[bytes] = Counter()
    parts = _MATERIAL.split(data)
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        faces[name.strip()] += text.count(b"\nf ")
    if not faces or not (library := _LIBRARY.search(data)):
        return None
    try:
        for block in read(library[1].decode(errors="replace").strip()).split(b"newmtl")[1:]:
            title, *lines = block.splitlines()
            if title.strip() == faces.most_common(1)[0][0]:
                rows = {words[0]: words[1:] for line in lines if (words := line.split())}
                if b"map_Kd" in rows:
                    return picture_colour(io.BytesIO(read(rows[b"map_Kd"][-1].decode())))
                red, green, blue = map(float, rows[b"Kd"])
                return red, green, blue
    except (OSError, LookupError, ValueError):
        pass  # a model without its materials is still a model
    return None
