"""Every constraint on distance, as bounds on the gap between two boxes. Guidance, repair and judging share them.

Rows are 2N probes: each piece's body, then its second box. That is the floor which it needs in front, or, for a
piece that nests with another, its solid back. Columns are the N bodies and the W fixtures.
"""

from collections.abc import Collection
from typing import NamedTuple

import torch
from torch import Tensor

from ..boxes import Boxes, Pairs, bodies, dot, fixtures, relate, side_of, together
from ..categories import BEDS, DINERS, HANGING, LOUNGERS, SEATS, SOFAS, STORAGE, TABLES
from ..geometry import swing
from ..tensors import DOOR, OBSTACLE, OPEN, WALL, WINDOW, Layout, Site, among, best, both, others, trait
from .groups import CHAISE, bends
from .relations import FAR, wished
from .wishes import hides_windows

SEAT_BACK, WINDOW_DEPTH, WIDEST_PASSAGE = 0.17, 0.42, 1.8
DINING, LOUNGING = DINERS | {"dining_table"}, SOFAS | BEDS | {"coffee_table", "armchair"}
BETWEEN_GROUPS = 0.7  # metres to walk in between those two


class Contacts(NamedTuple):
    probes: Boxes
    columns: Boxes
    pairs: Pairs
    solid: Tensor  # [B, 2N, N + W] bool: may not overlap
    clear: Tensor  # the same for a door's swing and a window's light
    roomy: Tensor  # the same for the floor in front of a piece, which gives way first


def is_edge(site: Site) -> Tensor:
    return (site.kind == WALL) | (site.kind == OPEN)


def outside(points: Tensor, site: Site) -> Tensor:
    """Whether each point [B, P, 2] is off the floor, by the parity of the edges that a ray toward +X crosses."""
    reach = side_of(site.front) * site.half[..., :1]
    (x0, y0), (x1, y1) = ((site.centre + k * reach)[:, None].unbind(-1) for k in (-1, 1))
    x, y = (points[:, :, None] + 1.37e-4).unbind(-1)
    crosses = ((y0 > y) != (y1 > y)) & (((x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)) * (y1 - y0) > 0)
    return ((crosses & is_edge(site)[:, None]).sum(-1) % 2 == 0) & (site.area > 0)[:, None]


def zones(site: Site) -> Boxes:
    """Walls get a thickness outward, up to any floor behind them, and openings the floor that they need."""
    p, (width, depth) = relate(fixtures(site), fixtures(site)), site.half.unbind(-1)
    behind = is_edge(site)[:, None] & (p.apart[0] < -0.03) & (p.ay < -0.01)
    thickness = best(p.apart[1], behind)[0].clamp(0.01, 2.0)
    inward = torch.where(
        site.kind == DOOR, swing(2 * width), torch.where(site.kind == WINDOW, WINDOW_DEPTH, -thickness)
    )
    inward = inward * (site.kind != OBSTACLE)
    width = torch.where(site.kind == DOOR, width.clamp(max=WIDEST_PASSAGE / 2), width)
    half = torch.stack([width, depth + inward.abs() / 2], -1)
    return Boxes(site.centre + site.front * inward[..., None] / 2, site.front, half)


def contacts(layout: Layout, site: Site) -> Contacts:
    slots, body = layout.present.shape[1], bodies(layout)
    clearance, (width, depth) = trait(layout.category, "clearance"), body.half.unbind(-1)
    needs_room = (clearance > 0) & layout.present
    second = torch.where(needs_room, clearance, torch.where(among(layout, SEATS), SEAT_BACK, CHAISE)) / 2
    shift = second + torch.where(needs_room, depth, -depth)
    half = torch.stack([width - 0.05 * needs_room, second], -1)
    probes = together(body, Boxes(body.centre + body.front * shift[..., None], body.front, half))
    columns = together(body, zones(site))
    pairs = relate(probes, columns)

    bottom, top = layout.base, layout.base + layout.size[..., 2]
    bottoms, tops = torch.cat([bottom, site.span[..., 0]], 1), torch.cat([top, site.span[..., 1]], 1)
    level = top[..., None].minimum(tops[:, None]) - bottom[..., None].maximum(bottoms[:, None]) > 0.01
    moves = ~both(layout.fixed, layout.fixed) & others(layout)
    loose = layout.present & ~layout.fixed
    standing = layout.present & ~among(layout, HANGING) & (bottom < 1.5)

    tucked = both(among(layout, SEATS) & ~needs_room, among(layout, TABLES)) & (pairs.ay[:, :slots, :slots] > 0.01)
    in_bend = both(bends(layout), among(layout, {"coffee_table"}))
    in_bend = in_bend & (pairs.ax[:, :slots, :slots].abs() > 0.3)
    nested = (tucked | in_bend) & moves
    hard = is_edge(site) | (site.kind == OBSTACLE)
    first = torch.cat([moves & ~nested & ~nested.mT, both(loose, hard)], 2) & level
    solid = torch.cat([first, torch.cat([nested, torch.zeros_like(first[..., slots:])], 2)], 1)

    hides = both(hides_windows(layout), site.kind == WINDOW) & (top[..., None] > site.span[:, None, :, 0] + 0.28)
    first = torch.cat([torch.zeros_like(moves), (both(standing, site.kind == DOOR) | hides) & loose[..., None]], 2)
    clear = torch.cat([first, torch.zeros_like(first)], 1)

    welcome = both(among(layout, TABLES), among(layout, SEATS)) | both(among(layout, BEDS), among(layout, {"stool"}))
    welcome = welcome | wished(layout, "in_front").mT & ~among(layout, STORAGE)[..., None]
    walls = both(loose, hard & (site.kind != OPEN) & (site.span[..., 0] < 1.0))
    front = torch.cat([moves & standing[:, None] & ~welcome, walls], 2) & needs_room[..., None]
    return Contacts(probes, columns, pairs, solid, clear, torch.cat([torch.zeros_like(front), front], 1))


def front_taken(found: Contacts) -> Tensor:
    """[B, N, N + W]: the share of the floor in front of each piece that each other box takes."""
    slots = found.roomy.shape[1] // 2
    apart, sides = found.pairs.apart[:, :, slots:], 2 * found.probes.half[:, slots:, None].movedim(-1, 0)
    return (-apart[:2] / sides).clamp(0, 1).prod(0) * (found.roomy[:, slots:] & (apart.amax(0) < 0))


def elbow_room(layout: Layout, site: Site) -> Tensor:
    """The gaps [B, N, N + W] that pieces keep from other groups, and chairs from the wall behind them; or -9."""

    def kinds(rows: Collection[str], columns: Collection[str]) -> Tensor:
        return both(among(layout, rows), among(layout, columns))

    groups = kinds(DINING, LOUNGING)
    seats = kinds(DINERS, STORAGE | {"shelf", "tv_stand", "plant", "side_table", "floor_lamp"})
    seats = seats | kinds(BEDS | {"chair"}, BEDS) & others(layout) | kinds(DINERS | {"wardrobe"}, {"chair", "stool"})
    low = kinds({"coffee_table"}, BEDS | LOUNGERS | {"desk", "stool", "plant", "floor_lamp"})
    cos = dot(layout.front[:, :, None], layout.front[:, None])
    turned_in = kinds({"chair"}, {"chair"}) & (cos > 0.1) & (cos < 0.99)  # those at a table stand square
    low = low | (kinds({"armchair"}, LOUNGERS) | turned_in) & others(layout)
    gaps = torch.where(groups, BETWEEN_GROUPS, torch.where(seats, 0.35, torch.where(low, 0.2, -9.0)))
    behind = (site.kind == WALL)[:, None] & (dot(layout.front[:, :, None], site.front[:, None]) > 0.7)
    pulled_out = behind & among(layout, DINERS | {"chair"})[..., None]
    return torch.cat([gaps.maximum(gaps.mT), torch.where(pulled_out, 0.3, -9.0)], 2)


def wished_gaps(layout: Layout, site: Site) -> tuple[Tensor, Tensor]:
    """The least and greatest gaps [B, N, N + W] that are wanted; -9 and 99 where any will do."""
    least = torch.where(wished(layout, "far"), FAR + 0.1, torch.where(wished(layout, "opposite"), 0.5, -9.0))
    most = torch.where(wished(layout, "near", "around", "left", "right", "behind"), 0.6, 99.0)
    most = torch.where(wished(layout, "next_to"), 0.2, most)
    # Cupboards that nearly form a row close up.
    p, cupboard = relate(bodies(layout), bodies(layout)), among(layout, STORAGE | {"shelf"}) & ~layout.fixed
    row = others(layout) & both(cupboard, cupboard) & (p.cos > 0.99) & (p.apart[1] < 0) & (p.apart[0] < 0.3)
    most = torch.where(row, 0.01, most)
    gap = relate(bodies(layout), fixtures(site)).gap
    near, far = torch.zeros_like(gap, dtype=torch.bool), torch.zeros_like(gap, dtype=torch.bool)
    for kind, name in ((WINDOW, "window"), (DOOR, "door")):
        those = (site.kind == kind)[:, None]
        near = near | those & (gap == best(gap, those)[0][..., None]) & wished(layout, f"by_{name}")[..., None]
        far = far | those & wished(layout, f"far_{name}")[..., None]
    # These gaps are to an opening's zone, which reaches into the room.
    away = torch.where(far, site.area.sqrt()[:, None, None] / 2, -9.0)
    return torch.cat([least, away], 2).maximum(elbow_room(layout, site)), torch.cat(
        [most, torch.where(near, 0.05, 99.0)], 2
    )


def axes(found: Contacts) -> Tensor:
    """[2, 4, B, 2N, N + W]: the x and y of each pair's four separating axes."""
    rows, columns = found.probes.front[:, :, None], found.columns.front[:, None]
    return (
        torch.stack(torch.broadcast_tensors(side_of(rows), rows, side_of(columns), columns)).movedim(-1, 0).contiguous()
    )
