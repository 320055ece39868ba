"""Pieces that a floor has left behind."""

import numpy as np
import shapely
from bpy.types import Object

from .. import props
from .building import HIGHEST
from .floor import Level
from .parts import Survey


def find_strays(survey: Survey, floor: Object, owner: str, levels: list[Level]) -> frozenset[str]:
    """Untouched pieces made for the floor that were left in the void when it was moved or made smaller."""
    strays = set()
    for obj in survey.objects:
        if obj.get(props.OWNER) != owner or not obj.visible_get():
            continue
        x, y, z = np.multiply(obj.matrix_world.translation, survey.unit)
        on_floor = any(z > level.height - 0.05 and level.shape.dwithin(shapely.Point(x, y), 0.05) for level in levels)
        if (
            not on_floor
            and not obj.get(props.PINNED)
            and props.is_untouched(obj)
            and not _has_ground(survey, obj, floor)
        ):
            strays.add(obj)
    # A piece stays where something of the user's hangs on it, and its decor with it.
    children = [obj for obj in survey.objects if obj.parent in strays and obj not in strays] if strays else []
    held = {obj.parent for obj in children if not (obj.type == "LIGHT" and props.OWNER in obj)}
    return frozenset(obj.name for obj in strays - held if obj.parent is None or obj.parent in strays - held)


def _has_ground(survey: Survey, obj: Object, floor: Object) -> bool:
    spot = np.multiply(obj.matrix_world.translation, survey.unit)
    below = survey.parts_within((0, 0, -HIGHEST), (0, 0, 0.01), spot)
    return any(part.obj != floor and props.OWNER not in part.obj for part in below)
