"""What makes one faultless room better than another.

Costs are weighed against a piece that is left out, which costs 2, and a room under 2 is good enough.
"""

from collections.abc import Collection

import torch
from torch import Tensor

from ..boxes import Boxes, Pairs, bodies, fixtures, length, relate
from ..categories import BEDS, HANGING, SEATS, SOFAS, STORAGE, TABLES
from ..tensors import DOOR, OPEN, WALL, WINDOW, Layout, Site, among, best, both, others, trait
from .contacts import BETWEEN_GROUPS, Contacts, elbow_room, front_taken, is_edge, outside
from .groups import centrepiece
from .habits import DINERS, LOUNGERS
from .relations import told

BARE = 0.4  # the cost of a square metre
BESIDE_BED = 0.5  # metres to walk in
BEFORE_WINDOW = {"double_bed": 2.2, "tv_stand": 2.2, "dressing_table": 0.8, "single_bed": 0.4}


def discomfort(layout: Layout, site: Site, found: Contacts, p: Pairs, walls: Pairs) -> Tensor:
    """[B]. `p` relates the pieces to one another, and `walls` to the fixtures."""
    slots = layout.present.shape[1]
    cramped = front_taken(found).sum(-1).clamp(max=1) * trait(layout.category, "clearance")
    cramped = cramped + (elbow_room(layout, site) - found.pairs.apart[:, :, :slots].amax(0)).clamp(0, 0.4).amax(-1)
    taste = _backs(layout, site, walls) + _bedsides(layout, site, found) + _dining(layout, site, p)
    taste = taste + _seating(layout, p) + _lights(layout, p)
    return (cramped + taste * (~layout.fixed & ~told(layout))).sum(-1) + BARE * bare_floor(layout, site)


def _backs(layout: Layout, site: Site, walls: Pairs) -> Tensor:
    """[B, N]: a headboard, screen or mirror before a window, and a sofa or desk that stands free."""
    kind, behind = site.kind[:, None], (walls.cos > 0.9) & (walls.apart[3] < 0.25) & (walls.by > 0)
    covered = (-walls.apart[2] * (behind & (kind == WINDOW))).amax(-1)
    cost = sum(price * among(layout, {name}) for name, price in BEFORE_WINDOW.items()) * (covered / 0.3).clamp(0, 1)
    backed = (behind & (kind == WALL) & (walls.apart[2] < 0)).any(-1)
    island = best(walls.gap, kind == WALL)[0] > 0.1
    walled = (site.kind != OPEN).all(-1, keepdim=True)  # a zone of a hall may have no wall to offer
    free = among(layout, SOFAS) * ~backed * (0.8 + 1.4 * walled) + 0.9 * (among(layout, {"desk"}) & island)
    return cost + free


def _bedsides(layout: Layout, site: Site, found: Contacts) -> Tensor:
    """[B, N]: a side of a double bed that cannot be walked along."""
    slots, (width, depth, _) = layout.present.shape[1], layout.size[:, :, None].unbind(-1)
    ax, ay, reach, apart = (field[..., :slots, :] for field in (found.pairs.ax, found.pairs.ay, *found.pairs[-2:]))
    lines = is_edge(site) & (site.kind != OPEN)
    solid = torch.cat([others(layout) & ~among(layout, HANGING)[:, None], both(layout.present, lines)], 2)
    along_it = solid & ((ay - 0.1 * depth).abs() < reach[1] - 0.3 * depth) & (apart[0] > -0.05)
    gaps = torch.stack([best(apart[0], along_it & (side * ax > width / 2))[0] for side in (-1, 1)])
    return (1 - gaps / BESIDE_BED).clamp(0, 1).sum(0) * among(layout, {"double_bed"})


def _dining(layout: Layout, site: Site, p: Pairs) -> Tensor:
    """[B, N]: a table that crowds the lounge or fills a sofa's view, or a room's only table off its centre."""
    table, lounge = among(layout, {"dining_table"}), among(layout, SOFAS | BEDS | {"coffee_table", "armchair"})
    between = best(p.gap, both(table | among(layout, DINERS), lounge))[0].amin(-1, keepdim=True)
    faced = (among(layout, SOFAS)[:, None] & (p.by > 0) & (p.by < 4) & (p.apart[2] < -0.5)).any(-1)
    astray = centrepiece(layout, site) * (length(layout.position - site.centroid[:, None]) - 0.2).clamp(0, 2)
    return table * (2 * (BETWEEN_GROUPS - between).clamp(min=0) + 1.5 * faced + 1.5 * astray)


def _seating(layout: Layout, p: Pairs) -> Tensor:
    """[B, N]: seats outside the circle or in a sofa's way, a sofa with nothing to face, a table with no seat by it."""
    gap, other, sofas, loungers = p.gap, others(layout), among(layout, SOFAS), among(layout, LOUNGERS)

    def some(names: Collection[str], suits: Tensor) -> Tensor:
        return (among(layout, names)[:, None] & other & suits).any(-1)

    sees = some({"coffee_table"}, (gap < 1.3) & (p.ax.abs() < p.ay))
    outsider = (loungers & ~some(TABLES, gap < 0.1) | sofas) & ~sees & some({"coffee_table"}, other)
    in_the_way = loungers & some(SOFAS, (p.by > 0) & (p.apart[2] < -0.15) & (p.apart[3] < 0.5))
    in_a_row = sofas & some(SOFAS, (p.cos > 0.9) & (gap < 1))
    focus = STORAGE | SOFAS | {"tv_stand", "shelf"}
    facing = some(focus | LOUNGERS, (p.ay > 0) & (p.cos < -0.7) & (p.apart[0] < -0.4))
    viewless = sofas & (sofas.cumsum(-1) == 1) & ~facing & some(focus, other)
    beside = some(SOFAS | BEDS | LOUNGERS, (gap < 0.35) & (p.by < layout.size[:, None, :, 1] / 2))
    unseated = among(layout, {"desk", "dressing_table"}) & ~some(SEATS, gap < 0.1) & some({"chair"}, other)
    stranded = among(layout, {"side_table"}) & ~beside
    return 1.0 * outsider + in_the_way + in_a_row + 0.8 * viewless + 0.8 * stranded + 1.5 * unseated


def _lights(layout: Layout, p: Pairs) -> Tensor:
    """[B, N]: a room's only lamp over a nightstand, and a lamp over nothing while the dining table has none."""
    lamps, tables = among(layout, HANGING), among(layout, {"dining_table"})
    over = both(lamps, layout.present & ~lamps) & (p.bx.abs() < layout.size[:, None, :, 0] / 2)
    over = over & (p.by.abs() < layout.size[:, None, :, 1] / 2)
    bedside = (over & among(layout, {"nightstand", "side_table"})[:, None]).any(-1) & (lamps.sum(-1, keepdim=True) == 1)
    astray = ~(over & ~among(layout, DINERS)[:, None]).any(-1) & (tables & ~over.any(1)).any(-1, keepdim=True)
    return (lamps & (bedside | astray)).float()


def bare_floor(layout: Layout, site: Site) -> Tensor:
    """[B]: about how many square metres lie far from every piece and door, other than in passages."""
    steps = torch.linspace(-6 / 7, 6 / 7, 7, device=site.area.device)
    points = torch.cartesian_prod(steps, steps) * site.extent[:, None]
    spots = Boxes(points, site.front[:, :1].expand_as(points), torch.zeros_like(points))
    standing, gap = layout.present & ~among(layout, HANGING), relate(spots, fixtures(site)).gap
    slight = 0.3 * among(layout, STORAGE - {"wardrobe"} | {"shelf", "plant", "floor_lamp"})  # these use little floor
    lonely = best(relate(spots, bodies(layout)).gap + slight[:, None], standing[:, None])[0]
    lonely = lonely.minimum(best(gap, (site.kind == DOOR)[:, None])[0] - 0.3)
    roomy = ~outside(points, site) & (best(gap, is_edge(site)[:, None])[0] > 0.6)
    return ((lonely - 1).clamp(0, 1) * roomy).mean(-1) * 4 * site.extent.prod(-1) * site.area.sign()
