"""Finds the floors of a scene in which nobody selects them."""

import bpy
from bpy.types import Object, Scene
from shapely.geometry.base import BaseGeometry

from ...core.errors import RoomError
from .. import props
from ..roles import named_category, roles_of
from .floor import STOREY, read_floor
from .parts import Survey

_SMALLEST, _GROUND = 3.0, 1000.0  # m²: less is no room, and more is the ground that a house stands on
_MOST_TRIED = 200


def find_floors(scene: Scene) -> list[Object]:
    """Those with a room type or a floor's name; failing that, the lowest wide level surfaces (RoomError: none)."""
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    with bpy.context.temp_override(scene=scene, view_layer=layer):
        survey = Survey(bpy.context.evaluated_depsgraph_get())
    shown = {obj: roles_of(obj) for obj in survey.widest() if props.CATEGORY not in obj and not named_category(obj)}
    marked = [obj for obj in survey.objects if props.ROOM_TYPE in obj]
    named = [obj for obj, roles in shown.items() if "floor" in roles and obj not in marked]
    nameless = [obj for obj, roles in shown.items() if roles <= {"wall"}][:_MOST_TRIED]
    faults: list[RoomError] = []
    if floors := marked + _surfaces(survey, named, faults, storeys=True, taken=marked):
        return floors
    if floors := _surfaces(survey, nameless, faults, storeys=False, taken=[]):
        return floors
    meshes = [obj for obj in survey.objects if obj.type == "MESH"]
    _surfaces(survey, meshes if len(meshes) == 1 else [], faults, storeys=False, taken=[])
    why = f" {faults[0]}" if faults else ""
    raise RoomError(f'No floor was found. Name it "Floor", and check that it is level and its size is real.{why}')


def _surfaces(
    survey: Survey, objects: list[Object], faults: list[RoomError], storeys: bool, taken: list[Object]
) -> list[Object]:
    """The objects that are floors. Of two that lie one on the other, a rug loses, and a slab under rooms' floors."""
    read: list[tuple[Object, BaseGeometry, float]] = []
    for obj in [*taken, *objects]:
        try:
            lowest = read_floor(obj.name, survey.parts_of(obj))[0]
            read.append((obj, lowest.shape, lowest.height))
        except RoomError as error:
            faults.append(error)
    read = [row for row in read if row[1].area >= _SMALLEST]
    read = [row for row in read if row[1].area < _GROUND] or read
    chosen: list[tuple[Object, BaseGeometry, float]] = []
    for obj, shape, level in sorted(read, key=lambda row: (row[0] not in taken, row[1].area if storeys else 0)):
        if storeys:
            rivals = [other for _, other, height in chosen if abs(height - level) < STOREY]
        elif chosen and abs(level - chosen[0][2]) > 0.2:
            continue
        else:
            rivals = [other for _, other, _ in chosen]
        if not any(shape.intersection(other).area > min(shape.area, other.area) / 2 for other in rivals):
            chosen.append((obj, shape, level))
    return sorted((obj for obj, _, _ in chosen if obj not in taken), key=lambda obj: obj.name)
