"""What is wrong with each piece of each candidate."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..boxes import Boxes, bodies, fixtures, relate, side_of
from ..categories import BEDS, HANGING, SOFAS, STORAGE
from ..tensors import DOOR, KIND, WALL, Layout, Site, among, best, trait
from .contacts import contacts, elbow_room, is_edge
from .habits import odd_pieces
from .relations import told, truth_of

TOLERANCE = 0.012  # metres of overlap that nobody sees


class Verdict(NamedTuple):
    """[B, N]. Where two pieces clash, the one that matters less is blamed."""

    broken: Tensor  # collides, or leaves the floor
    awkward: Tensor  # in a door's swing, before a window, or in the way of a piece's front
    odd: Tensor  # goes against what designers do
    unmet: Tensor  # how many of the prompt's relations it misses
    cramped: Tensor  # metres that it lacks of the space which it would like
    bare: Tensor  # [B] square metres of floor that nothing uses


def essential(layout: Layout) -> Tensor:
    """The pieces that are never left out: those given or asked for, the first of each main kind, and a study's desk."""
    kept = layout.known[..., KIND] & layout.present
    for kind in (BEDS, SOFAS, {"dining_table"}):
        kept = kept | among(layout, kind) & (among(layout, kind).cumsum(-1) == 1)
    return kept | among(layout, {"desk"}) & (layout.present.cumsum(-1) == 1)


def _outside(points: Tensor, site: Site) -> Tensor:
    """Whether each point [B, P, 2] is off the floor, by the parity of the edges that a ray toward +X crosses."""
    reach = side_of(site.front) * site.half[..., :1]
    (x0, y0), (x1, y1) = ((site.centre + k * reach)[:, None].unbind(-1) for k in (-1, 1))
    x, y = (points[:, :, None] + 1.37e-4).unbind(-1)
    crosses = ((y0 > y) != (y1 > y)) & (((x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)) * (y1 - y0) > 0)
    return ((crosses & is_edge(site)[:, None]).sum(-1) % 2 == 0) & (site.area > 0)[:, None]


def bare_floor(layout: Layout, site: Site) -> Tensor:
    """[B]: about how many square metres lie far from every piece and door, other than in passages."""
    steps = torch.linspace(-6 / 7, 6 / 7, 7, device=site.area.device)
    points = torch.cartesian_prod(steps, steps) * site.extent[:, None]
    spots = Boxes(points, site.front[:, :1].expand_as(points), torch.zeros_like(points))
    standing, walls = layout.present & ~among(layout, HANGING), relate(spots, fixtures(site))
    gap = walls.gap
    lonely = best(relate(spots, bodies(layout)).gap, standing[:, None])[0]
    lonely = lonely.minimum(best(gap, (site.kind == DOOR)[:, None])[0] - 0.3)
    roomy = ~_outside(points, site) & (best(gap, is_edge(site)[:, None])[0] > 0.6)
    return ((lonely - 1).clamp(0, 1) * roomy).mean(-1) * 4 * site.extent.prod(-1) * site.area.sign()


def judge(layout: Layout, site: Site) -> Verdict:
    found, slots = contacts(layout, site), layout.present.shape[1]
    kept = essential(layout)
    depth = -found.pairs.apart.amax(0)
    weight = layout.size[..., 0] * layout.size[..., 1] * ~among(layout, HANGING) + 1e-4 * -torch.arange(
        slots, device=depth.device
    )
    weight = weight + 20 * kept + 40 * layout.fixed
    lesser = weight[:, :, None] < weight[:, None]

    def blame(hit: Tensor) -> Tensor:
        hit = hit[:, :slots] | hit[:, slots:]
        clash = hit[..., :slots] | hit[..., :slots].mT
        return (clash & lesser).any(-1) | hit[..., slots:].any(-1)

    broken = blame(found.solid & (depth > TOLERANCE)) | _outside(layout.position, site) & layout.present & ~layout.fixed
    # The share of the floor in front of a piece that each other box takes.
    sides = 2 * found.probes.half[:, :, None].movedim(-1, 0)
    taken = ((-found.pairs.apart[:2] / sides).clamp(0, 1).prod(0) * (found.roomy & (depth > 0)))[:, slots:]
    limit = torch.where(among(layout, STORAGE), 0.36, torch.where(among(layout, BEDS), 9.0, 0.6))
    blocked = (taken.sum(-1) > limit)[..., None] & (taken == taken.amax(-1, keepdim=True))
    awkward = blame(torch.cat([(found.clear & (depth > 0.03))[:, :slots], blocked], 1))
    pieces, walls = relate(bodies(layout), bodies(layout)), relate(bodies(layout), fixtures(site))
    holds = truth_of(layout, site, pieces, walls)
    unmet = (layout.pair_wish & ~holds.pair).flatten(2).sum(-1) + (layout.room_wish & ~holds.room).sum(-1)
    cramped = taken.sum(-1).clamp(max=1) * trait(layout.category, "clearance")
    cramped = cramped + 0.8 * (
        among(layout, SOFAS) & (best(walls.gap, (walls.cos > 0.9) & (site.kind == WALL)[:, None])[0] > 0.1)
    )
    wanted = elbow_room(layout, site)
    cramped = cramped + (wanted + depth[:, :slots]).clamp(0, 0.4).amax(-1)
    squeezed = ((wanted > 0.3) & (depth[:, :slots] > -0.08))[..., :slots] & lesser
    # A small piece has no need to stand before a cupboard or a screen.
    ahead = (taken[..., :slots] > 0.08) & among(layout, STORAGE | {"tv_stand"})[..., None]
    intrudes = ahead.any(1) & among(layout, {"plant", "floor_lamp", "side_table"})
    odd = odd_pieces(layout, site, pieces, walls, ~kept) | (squeezed.any(-1) | intrudes) & ~layout.fixed & ~told(layout)
    return Verdict(broken, awkward, odd, unmet, cramped, bare_floor(layout, site))
