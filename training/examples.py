"""Finished rooms as padded tensors, in buckets by size, and their file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.utils._pytree import tree_flatten, tree_leaves, tree_map, tree_unflatten

from ..core.atomic import atomic
from ..core.encode import Frame, encode_layout, encode_site
from ..core.room import Room
from ..core.tensors import PAIR_WISHES, Layout, Site, join, widen

SHAPES = (8, 16), (16, 24), (20, 40), (32, 64)  # slots and fixtures
SENTENCES = 4  # kept for each piece
# A designer's room, changed a little; its pieces as a teacher lays them out elsewhere; the same with unusual pieces and
# wishes; and two designers' rooms made into one. SHARES are how much of training each gets.
PLAIN, TAUGHT, UNUSUAL, JOINED = range(4)
SHARES = 0.33, 0.44, 0.17, 0.06


class Examples(NamedTuple):
    layout: Layout  # with no wishes
    site: Site
    source: Tensor  # [B] the room that each is a variant of
    kind: Tensor  # [B] how it was made
    sentences: Tensor  # [B, N, SENTENCES] what people wrote of each piece, as rows of the bank; 0 is nothing


def pack(rows: Sequence[tuple[Layout, Site, int, int]], shapes: Sequence[tuple[int, int]] = SHAPES) -> list[Examples]:
    """One bucket for each shape, perhaps empty. A room too large for the last is left out."""
    blank = encode_layout((), Frame(), ()), encode_site(Room(), (), Frame(), ()), 0, PLAIN
    buckets: list[list[tuple[Layout, Site, int, int]]] = [[blank] for _ in shapes]
    for row in rows:
        slots, fixtures = int(row[0].present[0].nonzero().max()) + 1, int((row[1].kind > 0).sum())
        fits = [k for k, shape in enumerate(shapes) if slots <= shape[0] and fixtures <= shape[1]]
        if fits:
            buckets[fits[0]].append(row)
    packed = []
    for (slots, fixtures), bucket in zip(shapes, buckets, strict=True):
        layouts, sites = zip(*(widen(layout, site, slots, fixtures) for layout, site, *_ in bucket), strict=True)
        layout = join(layouts)
        layout = layout._replace(pair_wish=layout.pair_wish[..., :0], category=layout.category * layout.present)
        source, kind = (torch.tensor([row[k] for row in bucket]) for k in (2, 3))
        sentences = torch.zeros(len(bucket), slots, SENTENCES, dtype=torch.int32)
        packed.append(tree_map(lambda field: field[1:], Examples(layout, join(sites), source, kind, sentences)))
    return packed


def in_parts(buckets: Sequence[Examples], size: int) -> Iterator[Examples]:
    for bucket in buckets:
        for first in range(0, len(bucket.source), size):
            yield tree_map(lambda field, first=first: field[first : first + size], bucket)


def unpacked(layout: Layout) -> Layout:
    """An example's layout with the pair wishes that `pack` cut away, none of them set."""
    return layout._replace(pair_wish=layout.present.new_zeros(*layout.pair_wish.shape[:3], len(PAIR_WISHES)))


def save_examples(buckets: Sequence[Examples], path: Path) -> None:
    with atomic(path) as partial:
        save_file({str(k): leaf.contiguous() for k, leaf in enumerate(tree_leaves(buckets))}, partial)


def load_examples(path: Path) -> list[Examples]:
    tensors = load_file(path)
    return tree_unflatten([tensors[str(k)] for k in range(len(tensors))], tree_flatten(pack([]))[1])
