"""Reads rooms from a Blender scene as it is."""

from .find import find_floors
from .result import SceneRoom, front_axis
from .rooms import owner_of, read_rooms

__all__ = ["SceneRoom", "find_floors", "front_axis", "owner_of", "read_rooms"]
