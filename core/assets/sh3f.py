"""Sweet Home 3D's furniture libraries: a zip archive with a catalogue, OBJ files and icons."""

import io
import itertools
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from ..room import Vector
from .colours import picture_colour
from .model import Model, Shape, describe, home_category, lengthwise, z_up
from .source import Source
from .wavefront import obj_points

CATALOGUE = "PluginFurnitureCatalog.properties"
MAX_MEMBER = 256 << 20  # bytes, unpacked
_ELSEWHERE = {"Bathroom", "Characters", "Doors and windows", "Exterior", "Staircases", "Vehicles"}
_PAIR = re.compile(r"^[ \t]*([A-Za-z_]+)(?:\\?#(\d+))?[ \t]*[=:][ \t]*(.*?)\s*?$", re.MULTILINE)
_REFERENCES = {
    ".obj": re.compile(rb"(mtllib)[ \t]+([^\r\n]*)"),
    ".mtl": re.compile(
        rb"(?im)^[ \t]*(map_\w+|bump|disp|decal|refl|norm)(?:[ \t]+-\w+(?:[ \t]+[-.\d]+)+)*[ \t]+([^\r\n]*)"
    ),
}


@dataclass(frozen=True)
class Entry:
    """A model's lines in the catalogue, and the library's own."""

    row: dict[str, str]
    library: dict[str, str]

    @property
    def member(self) -> str:
        return self.row["model"].lstrip("/")

    @property
    def size(self) -> Vector:
        width, depth, height = (float(self.row[key]) / 100 for key in ("width", "depth", "height"))
        return width, depth, height

    @property
    def rotation(self) -> np.ndarray:
        """What the catalogue asks to be done to the file, in Blender's axes."""
        matrix = np.array(self.row.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float).reshape(3, 3)
        return z_up(z_up(matrix).T).T

    @property
    def credits(self) -> dict[str, str]:
        facts = {
            "author": self.row.get("creator") or self.library.get("provider"),
            "licence": self.row.get("license") or self.library.get("license"),
            "source": ", ".join(filter(None, (self.row.get("name"), *map(self.library.get, ("name", "provider"))))),
        }
        return {key: text for key, text in facts.items() if text}


def read_member(archive: ZipFile, name: str) -> bytes:
    try:
        info = archive.getinfo(posixpath.normpath(name.replace("\\", "/")).lstrip("/"))
    except KeyError:
        raise FileNotFoundError(f"{name} is not in the archive") from None
    if info.file_size > MAX_MEMBER:
        raise ValueError(f"{name} is larger than {MAX_MEMBER >> 20} MB")
    return archive.read(info)


def read_catalogue(archive: ZipFile) -> list[Entry]:
    """It is a Java properties file: Latin-1 with backslash escapes."""
    text = re.sub(r"\\\r?\n[ \t]*", "", read_member(archive, CATALOGUE).decode("latin-1").removeprefix("ï»¿"))
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for key, number, value in _PAIR.findall(text):
        plain = re.sub(r"\\(?:u([0-9a-fA-F]{4})|(.))", lambda m: m[2] or chr(int(m[1], 16)), value)
        rows[number][key] = plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    library = rows.pop("", {})
    return [Entry(row, library) for row in rows.values() if "model" in row and row.get("ignored") != "true"]


def find_entry(archive: ZipFile, member: str) -> Entry:
    for entry in read_catalogue(archive):
        if entry.member == member:
            return entry
    raise FileNotFoundError("the archive no longer lists it")


def unpack(archive: ZipFile, member: str, folder: Path) -> Path:
    """Writes a model with its materials and textures to `folder`, under names of our own, never the archive's."""
    count = itertools.count()

    @cache
    def copy(name: str, suffix: str) -> bytes:
        """The new name of a member, whose references are rewritten in turn."""
        data, file = read_member(archive, name), folder / f"{next(count)}{suffix}"
        if suffix in _REFERENCES:
            data = _REFERENCES[suffix].sub(lambda found: refer(name, found, suffix), data)
        file.write_bytes(data)
        return file.name.encode()

    def refer(owner: str, found: re.Match[bytes], suffix: str) -> bytes:
        name = posixpath.join(posixpath.dirname(owner), found[2].decode("latin-1").strip())
        try:
            return found[1] + b" " + copy(name, ".mtl" if suffix == ".obj" else _picture_suffix(name))
        except FileNotFoundError:
            return b""

    return folder / copy(member, ".obj").decode()


def _picture_suffix(name: str) -> str:
    return ".png" if name.lower().endswith(".png") else ".jpg"


def read_archive(path: Path) -> Iterator[Model | str]:
    """Each model, or why it cannot be used. Only the meshes of furniture are read."""
    with ZipFile(path) as archive:
        for entry in read_catalogue(archive):
            if entry.row.get("doorOrWindow") != "true":
                try:
                    yield _model(path, archive, entry)
                except Exception as error:  # as many kinds as there are ways to damage an archive
                    yield f"{entry.member}: {f'the catalogue lacks its {error}' if type(error) is KeyError else error}"


def _model(path: Path, archive: ZipFile, entry: Entry) -> Model:
    name, place = entry.row["name"], entry.row.get("category")
    category = None if place in _ELSEWHERE else home_category(name)
    if place == "Kitchen" and category not in ("dining_table", "dining_chair", "chair", "stool", "bar_stool"):
        category = None
    elif place == "Office" and category == "dining_table":
        category = "desk"
    if not entry.member.lower().endswith(".obj"):
        raise ValueError("only OBJ models are read")
    points, colour, picture = np.array([(0, 0, 0), entry.size]), None, ""
    if category:
        points = z_up(obj_points(read_member(archive, entry.member))) @ entry.rotation.T
        points = points * entry.size / np.ptp(points, axis=0).clip(1e-9)
    if (icon := entry.row.get("icon", "").lstrip("/")) in archive.NameToInfo:
        picture = str(Source("sh3f", path, (icon,)))
        colour = picture_colour(io.BytesIO(read_member(archive, icon)), backdrop=True)
    source = lengthwise(Source("sh3f", path, (entry.member,)), points, category)
    return describe(source, name, category, Shape(points, colour, entry.row.get("tags", "")))._replace(picture=picture)
