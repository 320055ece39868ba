"""Whether a layout is a near copy of a training room."""

import cmath
from collections.abc import Sequence

import numpy as np

from ..core.categories import CATEGORIES
from ..core.room import Room

REACH = 0.15  # metres between a piece and its counterpart
SHARE = 0.9  # of the pieces of each room that have a counterpart in the other
FEWEST = 3  # any two rooms with fewer pieces are alike
_INDEX = {name: i for i, name in enumerate(CATEGORIES)}


def _describe(room: Room) -> tuple[np.ndarray, np.ndarray]:
    """Categories, and places as complex numbers in the frame of the piece that takes the most floor."""
    pieces = [piece for piece in room.objects if piece.category in _INDEX]
    if not pieces:
        return np.zeros(0, int), np.zeros(0, complex)
    main = max(pieces, key=lambda piece: piece.size[0] * piece.size[1])
    places = np.array([complex(*piece.location[:2]) for piece in pieces]) - complex(*main.location[:2])
    return np.array([_INDEX[piece.category] for piece in pieces]), places / cmath.rect(1, main.yaw)


class Originals:
    def __init__(self, rooms: Sequence[Room]) -> None:
        self.rooms = [_describe(room) for room in rooms]
        self.counts = np.array([np.bincount(kinds, minlength=len(_INDEX)) for kinds, _ in self.rooms])

    def copied_by(self, room: Room) -> bool:
        """Whether the room matches one of these, once moved, turned and perhaps mirrored."""
        kinds, places = _describe(room)
        if len(kinds) < FEWEST:
            return False
        shared = np.minimum(self.counts, np.bincount(kinds, minlength=len(_INDEX))).sum(1)
        poses = np.array([1j**turn * side for turn in range(4) for side in (places, places.conj())])
        for i in np.flatnonzero(shared >= SHARE * np.maximum(self.counts.sum(1), len(kinds))):
            their_kinds, their_places = self.rooms[i]
            close = (abs(poses[..., None] - their_places) < REACH) & (kinds[:, None] == their_kinds)
            if np.minimum(close.any(1).mean(1), close.any(2).mean(1)).max() >= SHARE:
                return True
        return False
