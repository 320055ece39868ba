"""How often training draws each example.

Small pieces in large rooms survive repair best, so the variants are not a fair sample of the designers' rooms. They are
weighted until sizes, counts and distances are spread as in those rooms, with the least change (entropy balancing,
Hainmueller 2012). Before that, a variant counts the less, the more discomfort the judge finds in it.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..core.boxes import bodies, fixtures, relate
from ..core.categories import HANGING
from ..core.model.diffusion import size_scales, to_state
from ..core.refine.contacts import is_edge
from ..core.refine.judge import judge
from ..core.tensors import among, best, others
from .examples import JOINED, PLAIN, SHARES, TAUGHT, UNUSUAL, Examples, in_parts, unpacked

SIZES, GAPS = (-1.0, -0.5, 0.0, 0.5, 1.0, 1.5), (0.1, 0.3, 0.6, 1.2)  # in spreads of the log size, and in metres
AREAS, COVERS = (8, 11, 14, 18, 24, 32, 42), (0.2, 0.28, 0.35, 0.42, 0.5, 0.6)
BINS, PIECE_TRAITS = 8, 5
STIFFNESS = 0.015  # holds the weights back where no variant can follow the designers, as with their collisions
MOST_WEIGHT = 8.0
PART = 512  # examples that are measured at once
CHOOSY, LENIENT = 1.2, 0.3  # the log weight lost to a unit of discomfort; the second where wishes may have caused it


def _traits(examples: Examples, categories: int) -> Tensor:
    """[B, T]: the cells that each example counts in, one for each trait of the room and of each piece; 0 is none."""
    layout, site = examples.layout, examples.site

    def binned(values: Tensor, edges: Sequence[float]) -> Tensor:
        return torch.bucketize(values.contiguous(), torch.tensor(edges, dtype=values.dtype))

    standing = layout.present & ~among(layout, HANGING)
    gaps = (
        best(relate(bodies(layout), fixtures(site)).gap, is_edge(site)[:, None])[0],
        best(relate(bodies(layout), bodies(layout)).gap, others(layout) & standing[:, None])[0],
    )
    sizes = to_state(layout, site, size_scales(categories))[..., 2:5]
    pieces = torch.cat([binned(sizes, SIZES), binned(torch.stack(gaps, -1), GAPS)], -1)
    pieces = pieces + BINS * (torch.arange(PIECE_TRAITS) + (PIECE_TRAITS + 1) * layout.category[..., None])
    counts = (
        torch.zeros_like(site.room_type).repeat(categories, 1).T.scatter_add(1, layout.category, layout.present.long())
    )
    counts = counts.clamp(max=BINS - 1) + BINS * (PIECE_TRAITS + (PIECE_TRAITS + 1) * torch.arange(categories))
    cover = (layout.size[..., 0] * layout.size[..., 1] * standing).sum(-1) / site.area
    room = torch.stack([binned(site.area, AREAS), BINS + binned(cover, COVERS)], -1)
    room = room + BINS * ((PIECE_TRAITS + 1) * categories + 2 * site.room_type[:, None])
    return torch.cat([(pieces * layout.present[..., None]).flatten(1), counts, room], 1)


def _discomfort(examples: Examples) -> Tensor:
    unwished = unpacked(examples.layout)._replace(room_wish=torch.zeros_like(examples.layout.room_wish))
    return judge(unwished, examples.site).discomfort.clamp(max=20)  # a bare hall keeps some weight


def _cells(buckets: Sequence[Examples], categories: int, types: int) -> Tensor:
    """[examples, cells], sparse: how often each example counts in each cell."""
    width, blocks = BINS * ((PIECE_TRAITS + 1) * categories + 2 * types), []
    for part in in_parts(buckets, PART):
        cells = _traits(part, categories)
        blocks.append(torch.zeros(len(cells), width).scatter_add(1, cells, (cells > 0).float()).to_sparse())
    return torch.cat(blocks)


def _joined(buckets: Sequence[Examples]) -> list[Tensor]:
    return [torch.cat(parts) for parts in zip(*((b.source, b.kind, b.site.room_type) for b in buckets), strict=True)]


def chances(buckets: Sequence[Examples], drawn: Sequence[Examples], categories: int, types: int) -> list[Tensor]:
    """Each example's chance, given the designers' rooms as `drawn`. Rare types count more than their share."""
    (source, kind, room_type), drawn_type = _joined(buckets), _joined(drawn)[2]
    boost = drawn_type.bincount(minlength=types).clamp(min=1) ** -0.25
    # A room counts about once for each kind of variant, however many of them survive. A joined one is a new room.
    origin = source * len(SHARES) + kind
    survivors, weight = torch.where(kind == JOINED, 1.0, origin.bincount()[origin]), torch.zeros(len(source))
    ease = (
        -torch.where(kind == UNUSUAL, LENIENT, CHOOSY) * torch.cat([*map(_discomfort, in_parts(buckets, PART))])
    ).exp()
    for k in kind.unique().tolist():
        mine = (kind == k) * ease * boost[room_type] / survivors.clamp(min=0.4 * survivors[kind == k].median())
        weight += SHARES[k] * mine / mine.sum()

    fair = (kind == PLAIN) | (kind == TAUGHT)
    if fair.any() and len(drawn_type):
        cells, prior = _cells(buckets, categories, types).coalesce(), (weight * fair).log()
        target = _cells(drawn, categories, types).T @ (boost[drawn_type] / boost[drawn_type].sum())
        tilt = torch.zeros_like(target, requires_grad=True)
        solver = torch.optim.LBFGS([tilt], max_iter=80, line_search_fn="strong_wolfe")

        def dual() -> Tensor:
            with torch.no_grad():
                logits = prior + cells @ tilt
                tilt.grad = cells.T @ logits.softmax(0) - target + STIFFNESS * tilt
                return logits.logsumexp(0) - tilt @ target + STIFFNESS / 2 * tilt @ tilt

        solver.step(dual)
        tilted = (prior + cells @ tilt.detach()).softmax(0).minimum(MOST_WEIGHT * prior.softmax(0))
        weight = torch.where(fair, tilted / tilted.sum() * weight[fair].sum(), weight)
    return list((weight / weight.sum()).split([len(bucket.source) for bucket in buckets]))
