"""A plain room, and pieces in it as tensors."""

from dataclasses import replace

import torch

from furnisher.core.categories import CATEGORIES
from furnisher.core.encode import encode_layout, encode_site, frame_of
from furnisher.core.room import Opening, Piece, Room

NAMES = list(CATEGORIES)
ROOM = Room(((0, 0), (6, 0), (6, 5), (0, 5)), openings=(Opening("door", (0.3, 0), (1.2, 0), 0, 2.1),), height=2.7)
LIT = replace(ROOM, openings=(*ROOM.openings, Opening("window", (2.2, 5), (3.8, 5), 0.9, 2.2)))


def piece(category, x, y, yaw=0.0, **fields):
    return Piece(category, (x, y, 0), fields.pop("size", CATEGORIES[category].usual), yaw, **fields)


def tensors(room, pieces):
    frame = frame_of(room)
    layout = encode_layout(pieces, frame, NAMES)
    layout.known[0, : len(pieces)] = torch.tensor([[p.pinned] for p in pieces])
    return layout, encode_site(room, (), frame, ()), frame
