"""One batch's loss. Each room gets a random task: what is known, what is masked, and what a prompt says of it.

Nothing here waits for the device, so a whole step can be replayed as a CUDA graph.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from ..core.brief import PAIR_RELATIONS
from ..core.encode import FREE_EXTENT
from ..core.model.device import has_bfloat16
from ..core.model.diffusion import corrupt, to_state
from ..core.model.network import MOST_ADDED, Network
from ..core.refine.relations import truth
from ..core.tensors import DOOR, GEOMETRY, PAIR_WISHES, WINDOW, Layout, Site, at
from .bank import KINDS, WORDINGS, Bank
from .examples import SENTENCES, UNUSUAL, Examples, unpacked


def _rand(like: Tensor, *shape: int) -> Tensor:
    return torch.rand(len(like), *shape, device=like.device)


def turn(layout: Layout, site: Site) -> tuple[Layout, Site]:
    """One of the square's eight symmetries for each room."""
    swap, signs = _rand(site.area, 1, 1) < 0.5, torch.where(_rand(site.area, 1, 2) < 0.5, -1.0, 1.0)

    def moved(points: Tensor) -> Tensor:
        return torch.where(swap, points.flip(-1), points) * signs

    extent, centroid = moved(site.extent[:, None])[:, 0].abs(), moved(site.centroid[:, None])[:, 0]
    site = site._replace(centre=moved(site.centre), front=moved(site.front), extent=extent, centroid=centroid)
    return layout._replace(position=moved(layout.position), front=moved(layout.front)), site


def forget(layout: Layout, site: Site) -> tuple[Layout, Site]:
    """Hides the floor, the openings or the type of some rooms."""
    floored = site.area > 0
    bare, blind = (_rand(floored) < 0.06) & floored, (_rand(floored) < 0.12) & floored
    hidden = bare[:, None] | blind[:, None] & ((site.kind == DOOR) | (site.kind == WINDOW))
    middle = (layout.position * layout.present[..., None]).sum(1) / layout.present.sum(1, keepdim=True)
    return layout._replace(position=layout.position - (middle * bare[:, None])[:, None]), site._replace(
        kind=site.kind * ~hidden,
        surveyed=site.surveyed & ~bare & ~blind,
        room_type=site.room_type * (_rand(floored) > 0.04),
        extent=torch.where(bare[:, None], FREE_EXTENT, site.extent),
        centroid=site.centroid * ~bare[:, None],
        area=site.area * ~bare,
    )


def describe(layout: Layout, site: Site, written: Tensor, bank: Bank, prompted: Tensor) -> tuple[Layout, Tensor]:
    """Gives the pieces of `prompted` rooms true relations: as wishes, as sentences [B, N, 512], or as both."""
    slots, holds = layout.present.shape[1], truth(layout, site)
    anchors = layout.category.clamp(max=bank.rows.shape[2] - 1)
    # People name a piece's larger neighbours rather than its smaller ones, and rarely what is far away.
    bulk = (layout.size[..., 0] * layout.size[..., 1]).log() - 9.0 * (layout.base > 1)
    kinds = torch.arange(len(KINDS) - 1, device=bulk.device)
    gumbel = -(-_rand(bulk, slots, slots, len(PAIR_WISHES)).log()).log()
    score, anchor = torch.where(holds.pair, gumbel + bulk[:, None, :, None], -99.0).max(2)
    possible = torch.cat([score > -5, holds.room & (site.area > 0)[:, None, None]], -1)
    # What is rare for a category says the most about it.
    members = (layout.category[..., None] == torch.arange(len(bank.rows), device=bulk.device)).flatten(0, 1).float()
    usual = (members.T @ possible.flatten(0, 1).float() + 1) / (members.sum(0)[:, None] + 2)
    odds = torch.where(possible, _rand(bulk, slots, len(kinds)) / usual[layout.category].sqrt(), -1.0)
    top, kind = odds.topk(2, -1)
    named = prompted[:, None] & layout.present & (_rand(bulk, slots) < 0.4 + _rand(bulk, 1))
    says = named[..., None] & (top > 0) & (_rand(bulk, slots, 2) < 0.85 - 0.55 * torch.arange(2, device=bulk.device))

    way = _rand(bulk, 1)
    wish = ((kind[..., None] == kinds) & says[..., None]).any(2) & (way > 0.45)[..., None]
    is_anchor = anchor[:, :, None] == torch.arange(slots, device=bulk.device)[:, None]
    pair_wish = is_anchor & wish[:, :, None, : len(PAIR_WISHES)]

    first = torch.where(says[..., 0], kind[..., 0], len(kinds))
    other = anchors.gather(1, at(anchor, first.clamp(max=len(PAIR_RELATIONS)))) * (first < len(PAIR_RELATIONS))
    row = bank.rows[layout.category, first, other, (_rand(bulk, slots) * WORDINGS).long().clamp(max=WORDINGS - 1)]
    human = at(written, (_rand(bulk, slots) * SENTENCES).long().clamp(max=SENTENCES - 1))
    row = torch.where(human > 0, human * (_rand(bulk, slots) < 0.9), row * (named & (way < 0.72)))
    return layout._replace(pair_wish=pair_wish, room_wish=wish[..., len(PAIR_WISHES) :]), bank.embeddings[row]


def losses(network: Network, batch: Examples, bank: Bank) -> Tensor:
    """[3]: the mean squared error of v, and the cross-entropies of the categories and of the count."""
    present, typical = batch.layout.present, batch.kind != UNUSUAL
    slots = present.shape[1]
    layout, site = forget(*turn(unpacked(batch.layout), batch.site))

    masking = (_rand(present, 1) < 0.15) & typical[:, None]
    order = torch.where(present, _rand(present, slots), 2.0).argsort(-1).argsort(-1)
    beyond = present & (order >= (_rand(present, 1) * present.sum(-1, keepdim=True)).floor())
    masked = masking & beyond
    prompted = (_rand(present) < torch.where(typical, 0.35, 0.85)) & ~masking[:, 0]
    layout, text = describe(layout, site, batch.sentences, bank, prompted)
    pinned = (_rand(present, 1) < 0.35) & (_rand(present, slots) < _rand(present, 1))
    sizes = _rand(present, 1, 1)
    sized = (sizes < 0.2) | (sizes > 0.8) & (_rand(present, slots, 3) < 0.5) & (_rand(present, slots, 1) < 0.5)
    known = (pinned[..., None] | F.pad(sized, (3, 2))) & ~masked[..., None]

    t = torch.where(
        masking[:, 0], 1.0, _rand(present) ** (1 - 0.4 * prompted)
    )  # a prompt counts most while noise is high
    x_0 = to_state(layout, site, network.sizes).clamp(-6, 6)
    x_t, v = corrupt(x_0, t, torch.randn_like(x_0))
    seen = layout._replace(category=layout.category * ~masked, known=known)
    with torch.autocast(
        "cuda" if t.is_cuda else "cpu", torch.bfloat16, enabled=has_bfloat16(t.device), cache_enabled=False
    ):
        context = network.context(seen, site, text)
        predicted, logits = network(torch.where(known[..., GEOMETRY], x_0, x_t), t, seen, site, context)

    def mean(values: Tensor, where: Tensor) -> Tensor:
        return (values * where).sum() / where.expand_as(values).sum().clamp(min=1)

    geometry = mean((predicted - v).square(), (present & ~masking)[..., None] & ~known[..., GEOMETRY])
    category = mean(F.cross_entropy(logits.mT, layout.category, reduction="none"), masked)
    had = present & ~beyond & (_rand(present, 1) < 0.6) | present & (_rand(present, 1) < 0.08)
    added = (present & ~had).sum(-1).clamp(max=MOST_ADDED)
    count = mean(F.cross_entropy(network.count(layout.category * had, site), added, reduction="none"), typical)
    return torch.stack([geometry, category, count])
