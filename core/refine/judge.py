"""What is wrong with each piece of each candidate."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..boxes import bodies, fixtures, relate, side_of
from ..categories import BEDS, HANGING, SEATS, SOFAS, STORAGE, TABLES, tagged
from ..tensors import KIND, WALL, Layout, Site, among, best, others, trait
from .contacts import contacts, elbow_room, is_edge
from .finish import ALWAYS_BACKED
from .relations import truth, wished

TOLERANCE = 0.012  # metres of overlap that nobody sees


class Verdict(NamedTuple):
    """Each [B, N]. Where two pieces clash, the one that matters less is blamed."""

    broken: Tensor  # collides, or leaves the floor
    awkward: Tensor  # in a door's swing, before a window, or in the way of a piece's front
    odd: Tensor  # goes against what designers do
    unmet: Tensor  # how many of the prompt's relations it misses
    cramped: Tensor  # metres that it lacks of the space which it would like


def essential(layout: Layout) -> Tensor:
    """The pieces that are never left out: those given or asked for, and the first of each main kind."""
    alike = sum(
        among(layout, kind)[:, :, None] & among(layout, kind)[:, None]
        for kind in (BEDS, SOFAS, {"dining_table"}, {"desk"})
    )
    first = torch.as_tensor(alike).tril().sum(-1) == 1
    return layout.present & (
        layout.known[..., KIND]
        | first & (among(layout, tagged("main")) | (torch.arange(first.shape[1], device=first.device) == 0))
    )


def _outside(layout: Layout, site: Site) -> Tensor:
    """Whether each centre is off the floor, by the parity of the edges that a ray toward +X crosses."""
    reach = side_of(site.front) * site.half[..., :1]
    (x0, y0), (x1, y1) = ((site.centre + k * reach)[:, None].unbind(-1) for k in (-1, 1))
    x, y = (layout.position[:, :, None] + 1.37e-4).unbind(-1)
    crosses = ((y0 > y) != (y1 > y)) & (((x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)) * (y1 - y0) > 0)
    return ((crosses & is_edge(site)[:, None]).sum(-1) % 2 == 0) & (site.area > 0)[:, None]


def _odd(layout: Layout, site: Site) -> Tensor:
    p, walls = relate(bodies(layout), bodies(layout)), relate(bodies(layout), fixtures(site))
    gap, (width, depth) = p.gap, layout.size[:, None, :, :2].unbind(-1)
    optional = ~essential(layout)

    def lacks(name: str, partners: frozenset[str], suits: Tensor, needed: bool) -> Tensor:
        """A piece suits none of its partners. With none in the room, it is odd only if it needs one and may go."""
        those = among(layout, partners)[:, None] & others(layout)
        return among(layout, {name}) & ~(those & suits).any(-1) & (those.any(-1) | optional & needed)

    backing = (walls.cos > 0.98) & (walls.apart[3] < 0.04) & (walls.by > 0) & (site.kind == WALL)[:, None]
    backing = backing & (walls.bx.abs() + 0.35 * layout.size[..., :1] < site.half[:, None, :, 0])
    excused = wished(layout, "middle") | wished(layout, "behind", "between").any(-1)
    seated = (p.ay > 0) & (p.ax.abs() < p.reach[0] - layout.size[..., :1] / 2 + 0.03) & (gap < 0.3)
    sitters = (seated & among(layout, SEATS)[..., None]).sum(1)
    could_sit = (among(layout, {"dining_chair", "chair", "bar_stool"}).sum(-1, keepdim=True) > 1) | optional
    # A seat needs something to look at other than a wall or a cupboard.
    blank = (
        (site.kind == WALL)[:, None]
        & (walls.cos < -0.7)
        & (walls.ay > 0)
        & (walls.apart[2] < -0.2)
        & (walls.gap < 0.55)
    ).any(-1)
    blank = blank & among(layout, SOFAS | {"armchair", "chair"}) & ~(seated & among(layout, TABLES)[:, None]).any(-1)
    company = (gap < 0.45) & others(layout) & ~among(layout, HANGING)[:, None]
    adrift = ~company.any(-1) & ~((walls.gap < 0.3) & (site.kind == WALL)[:, None]).any(-1) & (site.area > 0)[:, None]
    # A desk has a seat, where the room has one to spare for it.
    spare = among(layout, {"chair", "dining_chair"}) & ~(seated & among(layout, TABLES)[:, None]).any(-1)
    bare = (among(layout, {"desk", "dressing_table"}) & (sitters == 0)).any(-1, keepdim=True)
    hemmed = ((site.kind == WALL)[:, None] & (walls.cos < -0.7) & (walls.apart[2] < -0.2) & (walls.gap < 0.3)).any(-1)
    ahead = (p.ay > 0) & (p.ax.abs() < 0.7) & others(layout)
    in_view = p.ay < best(p.ay, ahead & among(layout, {"dining_table", "desk"})[:, None])[0][..., None]
    lamps = among(layout, HANGING)
    apart = (layout.category[:, :, None] != layout.category[:, None]) | (p.ax.abs().minimum(p.ay.abs()) > 0.05)
    over_bed = lamps & ((gap < -0.1) & among(layout, BEDS)[:, None] & (p.bx.abs() < width / 2)).any(-1)
    jumbled = (lamps[:, None] & (gap < 0.5) & apart | over_bed[:, :, None] & over_bed[:, None]).tril(-1).any(-1) & lamps
    lonely = ~((gap < 0.9) & others(layout) & ~lamps[:, None]).any(-1) & adrift
    odd = (
        jumbled
        | among(layout, {"chair", "armchair", "coffee_table"}) & lonely
        | among(layout, {"coffee_table"}) & hemmed
        | among(layout, {"plant", "floor_lamp", "side_table", "stool"}) & adrift
        | spare & bare
        | among(layout, ALWAYS_BACKED) & ~backing.any(-1) & ~excused
        | lacks("nightstand", BEDS, (gap < 0.3) & (p.by < -depth / 5), True)
        | lacks("dining_chair", TABLES, seated, True)
        | lacks("bar_stool", TABLES, seated, False)
        | lacks("coffee_table", SOFAS, (p.bx.abs() < width / 2) & (p.by > 0) & (p.by < 2.18), False)
        | lacks("tv_stand", SOFAS | BEDS, (p.cos < -0.96) & ahead & in_view, False)
        | among(layout, {"dining_table"}) & (sitters < 2) & could_sit
        | blank
    )
    # Designers' habits give way to what the prompt says of a piece, but for standing against a wall.
    told = layout.pair_wish.flatten(2).any(-1) | wished(layout, "middle", "corner", "by_window", "by_door")
    return odd & ~layout.fixed & (~told | among(layout, ALWAYS_BACKED - {"tv_stand"}))


def judge(layout: Layout, site: Site) -> Verdict:
    found, slots = contacts(layout, site), layout.present.shape[1]
    depth = -found.pairs.apart.amax(0)
    weight = layout.size[..., 0] * layout.size[..., 1] * ~among(layout, HANGING) + 1e-4 * -torch.arange(
        slots, device=depth.device
    )
    weight = weight + 20 * essential(layout) + 40 * layout.fixed
    lesser = weight[:, :, None] < weight[:, None]

    def blame(hit: Tensor) -> Tensor:
        hit = hit[:, :slots] | hit[:, slots:]
        clash = hit[..., :slots] | hit[..., :slots].mT
        return (clash & lesser).any(-1) | hit[..., slots:].any(-1)

    broken = blame(found.solid & (depth > TOLERANCE)) | _outside(layout, site) & layout.present & ~layout.fixed
    # The share of the floor in front of a piece that each other box takes.
    sides = 2 * found.probes.half[:, :, None].movedim(-1, 0)
    taken = ((-found.pairs.apart[:2] / sides).clamp(0, 1).prod(0) * (found.roomy & (depth > 0)))[:, slots:]
    limit = torch.where(among(layout, STORAGE), 0.36, torch.where(among(layout, BEDS), 9.0, 0.6))
    blocked = (taken.sum(-1) > limit)[..., None] & (taken == taken.amax(-1, keepdim=True))
    awkward = blame(torch.cat([(found.clear & (depth > 0.03))[:, :slots], blocked], 1))
    holds = truth(layout, site)
    unmet = (layout.pair_wish & ~holds.pair).flatten(2).sum(-1) + (layout.room_wish & ~holds.room).sum(-1)
    cramped = taken.sum(-1).clamp(max=1) * trait(layout.category, "clearance")
    backs = relate(bodies(layout), fixtures(site))
    cramped = cramped + 0.3 * (
        among(layout, SOFAS) & (best(backs.gap, (backs.cos > 0.9) & (site.kind == WALL)[:, None])[0] > 0.1)
    )
    cramped = cramped + (elbow_room(layout) + depth[:, :slots, :slots]).clamp(0, 0.4).amax(-1)
    return Verdict(broken, awkward, _odd(layout, site), unmet, cramped)
