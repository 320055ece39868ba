"""Which relations hold. Training sentences, selection and the report to the user all ask here."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..boxes import Pairs, bodies, dot, fixtures, length, relate, side_of, unit
from ..brief import ROOM_RELATIONS
from ..categories import SEATS, SOFAS, STORAGE, TABLES
from ..tensors import DOOR, PAIR_WISHES, WALL, WINDOW, Layout, Site, among, best, both, others

BESIDE, NEAR, FAR = 0.45, 0.95, 1.5  # metres between boxes


class Truth(NamedTuple):
    pair: Tensor  # shaped like Layout.pair_wish
    room: Tensor  # shaped like Layout.room_wish


def wished(layout: Layout, *kinds: str) -> Tensor:
    """[B, N] for relations to the room, [B, N, N] for those between pieces: any of these is asked for."""
    wish, names = (layout.room_wish, ROOM_RELATIONS) if kinds[0] in ROOM_RELATIONS else (layout.pair_wish, PAIR_WISHES)
    return torch.stack([wish[..., names.index(kind)] for kind in kinds]).any(0)


def told(layout: Layout) -> Tensor:
    """[B, N]: a prompt gives the piece its place."""
    return layout.pair_wish.flatten(2).any(-1) | wished(layout, "middle", "corner", "by_window", "by_door")


def backs_onto(layout: Layout) -> Tensor:
    """[B, N, N]: a table or cupboard that is to stand behind a sofa, which then cannot be against a wall."""
    return wished(layout, "behind") & both(among(layout, STORAGE | TABLES | {"shelf"}), among(layout, SOFAS))


def midpoint(layout: Layout) -> Tensor:
    """[B, N, 2]: halfway between the pieces that each is to stand between."""
    anchors = wished(layout, "between").float()
    return anchors @ layout.position / anchors.sum(-1, keepdim=True).clamp(min=1)


def pair_truth(layout: Layout, p: Pairs) -> dict[str, Tensor]:
    gap = p.gap
    width, depth = (layout.size[:, None, :, axis] / 2 for axis in (0, 1))
    longest = layout.size[..., :2].amax(-1) / 2
    in_line = torch.maximum(longest[:, :, None], longest[:, None])
    alongside = (gap < NEAR) & (p.apart[3] < 0.1)
    in_front = (p.by > depth / 2) & (p.bx.abs() < in_line)
    facing = (p.ay > 0.1) & (p.ax.abs() < in_line) & (p.ay > p.ax.abs())
    # Between two long pieces there is space all along them.
    middle = midpoint(layout)
    off, way = (layout.position - middle)[:, :, None], layout.position[:, None] - middle[:, :, None]
    aside = (0.6 * length(way)).maximum(longest[:, None])
    between = (dot(off, unit(way)).abs() < 0.6 * length(way)) & (dot(off, side_of(unit(way))).abs() < aside)
    return {
        "next_to": gap < BESIDE,
        "near": gap < NEAR,
        "left": alongside & (p.bx < -width),
        "right": alongside & (p.bx > width),
        "in_front": in_front,
        "behind": (p.by < -depth / 2) & (p.apart[2] < 0.1) & (gap < NEAR),
        "facing": facing,
        "opposite": (gap > 0.35) & (in_front | facing) & (p.cos < 0.5),
        "around": (gap < NEAR) & (facing | ~among(layout, SEATS)[..., None]),
        "above": (layout.base[..., None] > (layout.base + layout.size[..., 2])[:, None] - 0.05) & (gap < 0),
        "far": gap > FAR,
        "between": between & wished(layout, "between"),
    }


def room_truth(layout: Layout, site: Site, p: Pairs) -> dict[str, Tensor]:
    gap, kind, across = p.gap, site.kind[:, None], site.area.sqrt()[:, None]
    ends, sides = (best(gap, (kind == WALL) & way)[0].clamp(min=0) for way in (p.cos.abs() > 0.7, p.cos.abs() <= 0.7))
    window, door = (best(gap, kind == wanted)[0] for wanted in (WINDOW, DOOR))
    return {
        "against_wall": torch.minimum(ends, sides) < 0.08,
        "corner": ends * ends + sides * sides < 0.58**2,
        "middle": length(layout.position - site.centroid[:, None]) < across / 5.2,
        "by_window": window < 0.55,
        "far_window": (window > across / 2) & (window < 1000),
        "by_door": door < 0.55,
        "far_door": (door > across / 2) & (door < 1000),
    }


def truth(layout: Layout, site: Site) -> Truth:
    return truth_of(layout, site, relate(bodies(layout), bodies(layout)), relate(bodies(layout), fixtures(site)))


def truth_of(layout: Layout, site: Site, pieces: Pairs, walls: Pairs) -> Truth:
    pair, room = pair_truth(layout, pieces), room_truth(layout, site, walls)
    return Truth(
        torch.stack([pair[kind] for kind in PAIR_WISHES], -1) & others(layout)[..., None],
        torch.stack([room[kind] for kind in ROOM_RELATIONS], -1) & layout.present[..., None],
    )
