"""The custom properties that the add-on stores in a .blend file. Their names never change."""

import zlib

import bpy
import numpy as np

CATEGORY = "furnisher_category"
PINNED = "furnisher_pinned"
OWNER = "furnisher_owner"  # the id of the floor that a piece was made for
DECOR = "furnisher_decor"  # true on what is listed under `decor`
NAME = "furnisher_name"  # a finer kind: "office chair"
LOOK = "furnisher_look"
ASSET = "furnisher_asset"
SIZE = "furnisher_size"  # width, depth and height in metres, as placed
STYLE = "furnisher_style"  # of the room that a piece was made for
SEED = "furnisher_seed"  # of that room; with the style it gives the palette
FRONT = "furnisher_front"  # the user's correction of which side is the front
ROOM_TYPE = "furnisher_room_type"  # on floors
ROLE = "furnisher_role"  # one of ROLES
STAMP = "furnisher_stamp"

ROLES = ("door", "window", "keep_clear", "ignore")


def stamp(obj: bpy.types.Object) -> None:
    """Records the object as the add-on left it. Call it again after the add-on moves or changes the object."""
    obj[STAMP] = _fingerprint(obj)


def is_untouched(obj: bpy.types.Object) -> bool:
    """Whether a generated piece is still as placed. Once moved, edited, renamed or copied it is the user's.

    Transforms are local, so decor that only went along with its support is untouched.
    """
    return STAMP in obj and obj.type == "MESH" and not obj.data.is_editmode and obj[STAMP] == _fingerprint(obj)


def points_of(mesh: bpy.types.Mesh) -> np.ndarray:
    points = np.empty((len(mesh.vertices), 3), np.float32)
    if len(points):
        mesh.attributes["position"].data.foreach_get("vector", points.ravel())
    return points


def _fingerprint(obj: bpy.types.Object) -> str:
    mesh = obj.data
    transform = (obj.location, obj.rotation_euler, obj.scale, obj.delta_location, obj.delta_rotation_euler)
    facts = (
        obj.name,
        [tuple(part) for part in (*transform, obj.delta_scale, obj.rotation_quaternion)],
        [slot.name for slot in obj.material_slots],
        [len(part) for part in (mesh.polygons, obj.modifiers, obj.constraints)],
        [part is None for part in (obj.parent, obj.animation_data, mesh.shape_keys)],
    )
    return f"{zlib.crc32(points_of(mesh).tobytes(), zlib.crc32(repr(facts).encode())):08x}"
