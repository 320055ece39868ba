"""Small libraries of each kind, built from boxes."""

import io
import json
import zipfile
from itertools import product

import numpy as np
from PIL import Image

from furnisher.core.assets.library import open_library
from furnisher.core.steps import finished

QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
# From Blender's axes to each library's.
Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
SHAPENET_V2 = np.array([[-1, 0, 0], [0, 0, 1], [0, 1, 0]])
SHAPENET_V1 = np.array([[0, -1, 0], [0, 0, 1], [-1, 0, 0]])


def boxes(size, *parts):
    """Points and quads of boxes, each (low, high) in shares of `size`, with the origin at the bottom centre."""
    points = np.array([corner for low, high in parts for corner in product(*zip(low, high, strict=True))])
    return (points - (0.5, 0.5, 0)) * size, [[8 * i + k for k in quad] for i in range(len(parts)) for quad in QUADS]


def seat(size):
    """Its back is at +Y, and is higher on the +X side."""
    return boxes(size, ((0, 0, 0), (1, 0.8, 0.45)), ((0, 0.81, 0), (0.6, 1, 0.9)), ((0.61, 0.81, 0), (1, 1, 1)))


def block(size):
    return boxes(size, ((0, 0, 0), (1, 1, 1)))


def obj_text(model, axes=Y_UP, scale=1, shift=0, library="model.mtl"):
    points, faces = model
    lines = [f"mtllib {library}", *(f"v {x} {y} {z}" for x, y, z in points @ axes.T * scale + shift)]
    lines += ["vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1", "usemtl main"]
    lines += ["f " + " ".join(f"{k + 1}/{n + 1}" for n, k in enumerate(face)) for face in faces]
    return "\n".join(lines) + "\n"


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def picture(colour, kind="PNG", size=16):
    """A patch of colour on white."""
    image, data = Image.new("RGB", (size, size), "white"), io.BytesIO()
    image.paste(colour, (1, 1, size - 1, size - 1))
    image.save(data, kind)
    return data.getvalue()


def future(root, rows):
    """Rows are {id: (category, size, more)}; `more` may have style, material, colour, scale and model."""
    for name, (_, size, more) in rows.items():
        write(root / name / "raw_model.obj", obj_text(more.get("model") or seat(size), scale=more.get("scale", 1)))
        if colour := more.get("colour"):
            write(root / name / "model.mtl", "newmtl main\nTf 1 1 1\nKd 0.5 0.5 0.5\nmap_Kd ./texture.png\n")
            write(root / name / "texture.png", picture(colour))
            write(root / name / "image.jpg", picture(colour, "JPEG", 64))
    info = [
        {"model_id": name, "category": category, "style": more.get("style"), "material": more.get("material")}
        for name, (category, _, more) in rows.items()
    ]
    write(root / "model_info.json", json.dumps(info))
    return root


def archive(path, catalogue, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as zipped:
        zipped.writestr("PluginFurnitureCatalog.properties", catalogue.encode("latin-1"))
        for name, data in files.items():
            zipped.writestr(name, data)
    return path


def entry(number, name, model, size, **more):
    row = {"name": name, "model": model, **dict(zip(("width", "depth", "height"), size, strict=True)), **more}
    return "".join(f"{key}#{number}={value}\r\n" for key, value in row.items())


def add_object(bpy, name, model, parent=None):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(model[0].tolist(), [], model[1])
    obj = bpy.data.objects.new(name, mesh)
    obj.parent = parent
    bpy.context.scene.collection.objects.link(obj)
    return obj


def index(root, tmp_path):
    return finished(open_library(root, tmp_path / "cache"))


def points_of(mesh):
    return np.array([vertex.co for vertex in mesh.vertices])


def assert_is_seat(mesh, size, scale=1):
    """Upright, facing -Y, not mirrored, at this size, with its origin at the bottom centre."""
    found, wanted = points_of(mesh) * scale, seat(size)[0]
    gaps = np.linalg.norm(found[:, None] - wanted, axis=2)
    assert gaps.min(axis=0).max() < 2e-3
    assert gaps.min(axis=1).max() < 2e-3
