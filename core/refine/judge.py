"""What is wrong with each piece of each candidate."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..categories import BEDS, HANGING, SOFAS, STORAGE
from ..tensors import KIND, Layout, Site, among
from .comfort import discomfort
from .contacts import contacts, elbow_room, front_taken, outside
from .habits import odd_pieces
from .relations import told, truth_of
from .surroundings import Surroundings

TOLERANCE = 0.012  # metres of overlap that nobody sees


class Verdict(NamedTuple):
    """[B, N]. Where two pieces clash, the one that matters less is blamed."""

    broken: Tensor  # collides, or leaves the floor
    awkward: Tensor  # in a door's swing, before a window, or in the way of a piece's front
    odd: Tensor  # goes against what designers do
    unmet: Tensor  # how many of the prompt's relations it misses
    discomfort: Tensor  # [B] the cost of what is no fault, yet could be better


def essential(layout: Layout) -> Tensor:
    """The pieces that are never left out: those given or asked for, the first of each main kind, and a study's desk."""
    kept = layout.known[..., KIND] & layout.present
    for kind in (BEDS, SOFAS, {"dining_table"}):
        kept = kept | among(layout, kind) & (among(layout, kind).cumsum(-1) == 1)
    return kept | among(layout, {"desk"}) & (layout.present.cumsum(-1) == 1)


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

    broken = blame(found.solid & (depth > TOLERANCE)) | outside(layout.position, site) & layout.present & ~layout.fixed
    taken = front_taken(found)
    limit = torch.where(among(layout, STORAGE), 0.36, torch.where(among(layout, BEDS), 9.0, 0.6))
    blocked = (taken.sum(-1) > limit)[..., None] & (taken == taken.amax(-1, keepdim=True))
    awkward = blame(torch.cat([(found.clear & (depth > 0.03))[:, :slots], blocked], 1))
    around, wanted = Surroundings(layout, site), elbow_room(layout, site)
    holds = truth_of(layout, site, around.p, around.walls)
    unmet = (layout.pair_wish & ~holds.pair).flatten(2).sum(-1) + (layout.room_wish & ~holds.room).sum(-1)
    squeezed = ((wanted > 0.3) & (depth[:, :slots] > -0.08))[..., :slots] & lesser
    # A small piece has no need to stand before a cupboard or a screen.
    ahead = (taken[..., :slots] > 0.08) & among(layout, STORAGE | {"tv_stand"})[..., None]
    intrudes = ahead.any(1) & among(layout, {"plant", "floor_lamp", "side_table"})
    odd = odd_pieces(around, ~kept) | (squeezed.any(-1) | intrudes) & ~layout.fixed & ~told(layout)
    return Verdict(broken, awkward, odd, unmet, discomfort(around, found, taken, wanted))
