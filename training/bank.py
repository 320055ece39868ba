"""The embedded sentences that training draws from, and the scanned rooms that some of them describe."""

import cmath
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..core.brief import PAIR_RELATIONS, ROOM_RELATIONS
from ..core.categories import HANGING
from ..core.encode import Frame, encode_layout, encode_site
from ..core.model.network import TEXT_WIDTH, Config
from ..core.refine.relations import truth
from ..core.room import Room
from ..core.tensors import Layout, Site
from ..core.text.clip import Clip
from .examples import SENTENCES, SHAPES, UNUSUAL, Examples, pack
from .sentences import Key, embed_cached, sentence_bank

KINDS = (*PAIR_RELATIONS, "between", *ROOM_RELATIONS, None)
LEAST_SEEN = 6  # a relation of two categories gets sentences once it holds in as many of the designers' pieces
WORDINGS = 10


class Bank(NamedTuple):
    embeddings: Tensor  # [S, TEXT_WIDTH]; row 0 is no sentence
    rows: Tensor  # [C, KINDS, C, WORDINGS] by subject, relation and anchor (0 for none)


def _keys(rooms: Sequence[Room], config: Config) -> list[Key]:
    names = ["", *config.categories]
    seen = torch.zeros(len(names), len(KINDS), len(names))
    for room in rooms:
        layout = encode_layout([p for p in room.objects if p.category in names], Frame(), config.categories)
        _, i, j, kind = truth(layout, encode_site(room, (), Frame(), ())).pair.nonzero(as_tuple=True)
        seen.index_put_((layout.category[0, i], kind, layout.category[0, j]), torch.tensor(1.0), accumulate=True)
    pairs = [(names[a], KINDS[kind], names[b]) for a, kind, b in (seen >= LEAST_SEEN).nonzero().tolist()]
    alone: list[Key] = [(name, kind, None) for name in config.categories for kind in (*ROOM_RELATIONS, None)]
    return [key for key in pairs if key[2] not in HANGING and (key[0] in HANGING) == (key[1] == "above")] + alone


def build_bank(
    rooms: Sequence[Room], scans: Sequence[Room], config: Config, cache: Path, clip: Clip | None
) -> tuple[Bank, Examples]:
    """The bank, and the scans as examples. With neither CLIP nor a cache, the bank is empty."""
    index = {name: k for k, name in enumerate([None, *config.categories])}
    rows = torch.zeros(len(index), len(KINDS), len(index), WORDINGS, dtype=torch.int64)
    texts: list[str] = []

    def add(sentences: Sequence[str], count: int) -> Tensor:
        texts.extend(sentences[:count])
        return len(texts) - torch.arange(count) % min(len(sentences), count)

    if clip is None and not cache.exists():
        return Bank(torch.zeros(1, TEXT_WIDTH), rows), pack([])[0]
    for (subject, kind, anchor), sentences in sentence_bank(_keys(rooms, config)).items():
        rows[index[subject], KINDS.index(kind), index[anchor]] = add(sentences, WORDINGS)
    scans = [scan for scan in scans if len(scan.objects) <= SHAPES[1][0]]
    examples = pack([(*_encode_scan(scan, config), k, UNUSUAL) for k, scan in enumerate(scans)], SHAPES[1:2])[0]
    for k, scan in enumerate(scans):
        for slot, piece in enumerate(scan.objects):
            if piece.extra["sentences"]:
                examples.sentences[k, slot] = add(piece.extra["sentences"], SENTENCES)
    embeddings = np.pad(embed_cached(texts, cache, clip), ((1, 0), (0, 0)))
    return Bank(torch.from_numpy(embeddings).float(), rows), examples


def _encode_scan(scan: Room, config: Config) -> tuple[Layout, Site]:
    """Scans are marked as surveyed though they have no floor, which keeps their clutter apart from designed rooms."""
    middle = complex(*np.mean([piece.location[:2] for piece in scan.objects], 0))
    frame = Frame(
        middle, cmath.rect(1, cmath.phase(sum(cmath.rect(math.prod(p.size), 4 * p.yaw) for p in scan.objects)) / 4)
    )
    site = encode_site(Room(room_type=scan.room_type, openings=()), (), frame, config.room_types)
    return encode_layout(scan.objects, frame, config.categories), site


def whitening(bank: Bank, width: int) -> tuple[Tensor, Tensor]:
    """The mean and the scaled main axes. CLIP keeps relations in faint directions, which this brings forward."""
    mean = bank.embeddings[1:].mean(0)
    variances, axes = torch.linalg.eigh((bank.embeddings[1:] - mean).T.cov())
    return mean, axes[:, -width:] / variances[-width:].clamp(min=1e-6).sqrt()
