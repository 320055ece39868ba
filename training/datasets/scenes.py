"""Furnished .blend files as rooms."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from ...core.errors import FurnisherError, RoomError
from ...core.geometry import floor_polygon
from ...core.room import Piece, Room
from .plans import centred


def read_scene(path: Path) -> list[Room]:
    """The room on every floor of the file. This opens it in place of the current one, without running its scripts."""
    if find_spec("bpy") is None:
        raise FurnisherError("Reading .blend files needs Blender: install furnisher[blender]")
    from ...scene.files import open_rooms

    try:
        found = open_rooms(path)
    except RoomError as error:
        raise RoomError(f"{path}: {error}".replace("name one with --floor", "call it Floor")) from None
    rooms = []
    for one in found:
        room = replace(
            one.room,
            id=f"{path.stem}-{one.floor}",
            objects=tuple(Piece(p.category, p.location, p.size, p.yaw, name=p.name) for p in one.room.objects),
            openings=one.room.openings and tuple(replace(opening, extra={}) for opening in one.room.openings),
            decor=(),
            seed=None,
            style=None,
        )
        rooms.append(centred(floor_polygon(room), room))
    return rooms
