"""What lies on, under and above the furniture, and the style of a room."""

from dataclasses import replace

from ..brief import Brief
from ..room import Reading, Room
from .asked import place_asked
from .extras import Stylist
from .kinds import KINDS
from .refit import refit_decor
from .space import Space
from .styles import STYLE_WORDS, STYLES, choose_style

__all__ = ["KINDS", "STYLES", "STYLE_WORDS", "choose_style", "decorate", "refit_decor"]


def decorate(room: Room, brief: Brief, *, extras: bool) -> Room:
    """The room with the brief's decor added to its own, and with `extras` the usual decor that the brief leaves open.

    What cannot be placed as asked is appended to `reading.unmet`.
    """
    space = Space(room)
    unmet = place_asked(space, brief)
    if extras:
        Stylist(space, brief.closed).dress()
    reading = room.reading
    if unmet:
        reading = reading or Reading()
        reading = replace(reading, unmet=(*reading.unmet, *dict.fromkeys(unmet)))
    return replace(room, decor=tuple(box.piece for box in space.decor), reading=reading)
