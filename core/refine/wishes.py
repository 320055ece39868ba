"""Finishing for what a prompt asks: brings far-off pieces to their place, and lines them up there."""

import torch
from torch import Tensor

from ..boxes import along, bodies, dot, fixtures, relate, side_of, sign, unit
from ..categories import HANGING, SEATS, SOFAS, tagged
from ..tensors import DOOR, WALL, WINDOW, Layout, Site, among, at, best, both, pick, ranks
from .relations import backs_onto, told, wished
from .ties import SOFT, Ties

OUT_OF_REACH = 0.9  # metres: a piece nearer than this to its place is drawn there by repair
CHAIR_SPACE = 0.7  # metres to sit or to pass in
OFF_OPENING = 0.35  # less for a door or window, since a piece that backs on the next wall cannot slide to it


def hides_windows(layout: Layout) -> Tensor:
    """[B, N]: the pieces that are solid and tall enough to."""
    return among(layout, tagged("tall", "storage")) & (layout.base + layout.size[..., 2] > 1.0)


def summon(layout: Layout, site: Site) -> Layout:
    """Sets pieces that the sample left far from their opening or neighbour beside it, and turns seats to their aim."""
    layout = _behind_sofas(_to_neighbours(_to_openings(layout, site), site), site)
    wish = wished(layout, "facing", "around") & among(layout, SEATS | SOFAS)[..., None]
    toward = unit(pick(layout.position, wish.float().argmax(-1)) - layout.position)
    return _move(layout, wish.any(-1) & (dot(toward, layout.front) < 0.75), layout.position, toward)


def _to_openings(layout: Layout, site: Site) -> Layout:
    p = relate(bodies(layout), fixtures(site))
    kind, (width, depth, _) = site.kind[:, None], layout.size.unbind(-1)
    asked = (kind == WINDOW) & wished(layout, "by_window")[..., None] | (kind == DOOR) & wished(layout, "by_door")[
        ..., None
    ]
    gap, opening = best(p.gap, asked)
    x, half, normal = at(p.bx, opening), pick(site.half, opening)[..., 0], pick(site.front, opening)
    beside = (pick(site.kind, opening) == DOOR) | hides_windows(layout)
    rank, peers = ranks(asked.any(-1) & beside, opening, x)
    flanks = beside & (peers.sum(-1) == 2)  # one goes to each side
    astray = flanks & ((2 * rank - 1) * x < half)
    x = torch.where(
        beside,
        torch.where(flanks, 2.0 * rank - 1, sign(x)) * (half + width / 2 + 0.05),
        x.clamp(-half, half) * among(layout, SEATS | {"plant", "floor_lamp"}),
    )
    end_on = among(layout, {"dining_table"}) & (width > depth)  # so that both its long sides can be sat at
    out = torch.where(end_on, width, depth) / 2 + 0.3 * among(layout, SEATS | {"coffee_table"})
    return _move(
        layout,
        asked.any(-1) & ((gap > OFF_OPENING) | astray),
        pick(site.centre, opening) + along(normal, x, out),
        torch.where(end_on[..., None], side_of(normal), normal),
    )


def _to_neighbours(layout: Layout, site: Site) -> Layout:
    """Of two that are to stand together, the one with no place of its own moves, to a side where there is space."""
    p, (width, depth, _) = relate(bodies(layout), bodies(layout)), layout.size.unbind(-1)
    side = wished(layout, "right").float() - wished(layout, "left").float()
    wrong = (side != 0) & ((side * p.bx < 0) | (p.apart[3] > 0.1))
    close = wished(layout, "next_to", "near") & ~among(layout, HANGING)[:, None]
    close = close & (p.gap > OUT_OF_REACH + 0.4 * wished(layout, "near"))
    free = ~told(layout) & ~layout.fixed & ~among(layout, tagged("main"))
    turned = close & both(wished(layout, "corner", "by_window", "by_door"), free)
    asked = wrong | (side != 0) & (p.gap > OUT_OF_REACH) | close & ~turned | turned.mT
    anchor = asked.float().argmax(-1)
    big, axis, side = pick(layout.size, anchor), pick(layout.front, anchor), at(side, anchor)

    def beside(way: Tensor) -> Tensor:
        offset = way * ((big[..., 0] + width) / 2 + 0.1), (depth - big[..., 1]) / 2
        return pick(layout.position, anchor) + along(axis, *offset)

    def is_shut(way: Tensor) -> Tensor:
        walls = relate(bodies(layout._replace(position=beside(way), front=axis)), fixtures(site))
        across = (site.kind == WALL)[:, None] & (walls.cos.abs() < 0.7) & (walls.gap < -0.03)
        return (across | (site.kind == DOOR)[:, None] & (walls.gap < 0.03)).any(-1)

    way = sign(at(p.bx, anchor))
    way = torch.where(side != 0, side, torch.where(is_shut(way), -way, way))
    return _move(layout, asked.any(-1), beside(way), axis)


def _behind_sofas(layout: Layout, site: Site) -> Layout:
    """Brings a sofa forward to make space for what is to stand back to back with it."""
    asked, depth = backs_onto(layout), layout.size[..., 1]
    diners = CHAIR_SPACE * among(layout, {"dining_table"})
    p = relate(bodies(layout), fixtures(site))
    space = best(p.apart[3], (site.kind == WALL)[:, None] & (p.cos > 0.9) & (p.by > 0) & (p.apart[2] < 0))[0]
    needed = (asked * (depth + diners + CHAIR_SPACE)[..., None]).amax(1)
    forward = layout.position + layout.front * (needed - space).clamp(min=0)[..., None]
    layout = _move(layout, asked.any(1), forward, layout.front)
    sofa = asked.float().argmax(-1)
    axis, back = pick(layout.front, sofa), (pick(depth, sofa) + depth) / 2 + diners + 0.05
    return _move(layout, asked.any(-1), pick(layout.position, sofa) - axis * back[..., None], -axis)


def _move(layout: Layout, chosen: Tensor, position: Tensor, front: Tensor) -> Layout:
    chosen = (chosen & ~layout.fixed)[..., None]
    return layout._replace(
        position=torch.where(chosen, position, layout.position), front=torch.where(chosen, front, layout.front)
    )


def line_up(layout: Layout, ties: Ties, backed: Tensor) -> Layout:
    """Lines pieces up as the prompt asks. Distances are left to repair."""
    p = relate(bodies(layout), bodies(layout))
    side = wished(layout, "right").float() - wished(layout, "left").float()
    line = wished(layout, "in_front").float() - wished(layout, "behind").float()
    asked = (side != 0) | (line != 0)
    anchor = asked.float().argmax(-1)
    chosen = asked.any(-1) & ~among(layout, HANGING) & ~layout.fixed
    x, y, side, line = (at(field, anchor) for field in (p.bx, p.by, side, line))
    wide, deep = at(p.reach[2], anchor), at(p.reach[3], anchor)
    rank, peers = ranks(chosen, anchor + 100 * (side + 3 * line).long(), x)
    abreast = (rank - (peers.sum(-1) - 1) / 2) * (layout.size[..., 0] + 0.15)
    beside = side * (side * x).clamp(wide + 0.03, wide + 0.4), y.clamp(-deep / 2, deep / 2)
    ahead = abreast, line * (line * y).clamp(deep + 0.1, deep + torch.where(line > 0, 3.0, 0.5))
    offset = torch.where(side != 0, beside[0], ahead[0]), torch.where(side != 0, beside[1], ahead[1])
    layout = ties.follow(layout, chosen & ~backed, anchor, offset, None, (SOFT, SOFT))
    axis = side_of(pick(layout.front, anchor))
    ties.align(anchor, axis, offset[0], (chosen & backed) * SOFT)

    across = wished(layout, "facing", "opposite")
    anchor = across.float().argmax(-1)
    only = across.any(-1) & (ranks(across.any(-1), anchor, x)[1].sum(-1) == 1) & (ties.leader < 0)
    ties.align(anchor, side_of(layout.front), torch.zeros_like(x), only * SOFT)
    return layout
