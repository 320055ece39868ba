"""What makes one faultless room better than another.

The costs are on the scale of those in `search`, where a piece that is left out costs 2.
"""

import torch
from torch import Tensor

from ..boxes import Boxes, bodies, fixtures, length, relate
from ..categories import BEDS, DINERS, HANGING, LOUNGERS, SEATS, SOFAS, STORAGE, TABLES
from ..tensors import DOOR, WINDOW, Layout, Site, among, best, both, trait
from .contacts import BETWEEN_GROUPS, DINING, LOUNGING, Contacts, is_edge, outside
from .groups import centrepiece
from .relations import told, wished
from .surroundings import Surroundings

BARE = 0.4  # the cost of a square metre
BESIDE_BED = 0.5  # metres to walk in
BEFORE_WINDOW = {"double_bed": 2.2, "tv_stand": 2.2, "dressing_table": 0.8, "single_bed": 0.4}


def discomfort(s: Surroundings, found: Contacts, taken: Tensor, wanted: Tensor) -> Tensor:
    """[B]. `taken` and `wanted` are the layout's `front_taken` and `elbow_room`."""
    layout, gap = s.layout, found.pairs.apart[:, :, : s.gap.shape[1]].amax(0)
    cramped = taken.sum(-1).clamp(max=1) * trait(layout.category, "clearance") + (wanted - gap).clamp(0, 0.4).amax(-1)
    taste = _backs(s) + _bedsides(s, found) + _dining(s) + _seating(s) + _desks(s) + _lights(s)
    return (cramped + taste * (~layout.fixed & ~told(layout))).sum(-1) + BARE * bare_floor(layout, s.site)


def _backs(s: Surroundings) -> Tensor:
    """[B, N]: a headboard, screen or mirror before a window, and a sofa or desk that stands free."""
    walls, kind = s.walls, s.site.kind
    behind = (walls.cos > 0.9) & (walls.apart[3] < 0.25) & (walls.by > 0) & (walls.apart[2] < 0)
    covered = (-walls.apart[2] * (behind & (kind == WINDOW)[:, None])).amax(-1)
    prices = sum(price * s.are(name) for name, price in BEFORE_WINDOW.items())
    # A piece that is asked to be at a wall may have to carry a picture above it.
    hiding = torch.where(wished(s.layout, "against_wall"), 2.2, prices) * (covered / 0.3).clamp(0, 1)
    adrift = s.are(*SOFAS) & ~(behind & s.is_wall).any(-1)
    return hiding + 0.9 * (adrift | s.are("desk") & (s.to_wall > 0.1))


def _bedsides(s: Surroundings, found: Contacts) -> Tensor:
    """[B, N]: a side of a double bed that cannot be walked along."""
    pairs, (width, depth, _) = found.pairs, s.layout.size[:, :, None].unbind(-1)
    rows = slice(s.gap.shape[1])
    ax, ay, reach, apart = (field[:, rows] for field in (pairs.ax, pairs.ay, pairs.reach[1], pairs.apart[0]))
    solid = torch.cat([s.standing, s.is_wall.expand_as(s.walls.cos)], 2)
    along_it = solid & ((ay - 0.1 * depth).abs() < reach - 0.3 * depth) & (apart > -0.05)
    gaps = torch.stack([best(apart, along_it & (side * ax > width / 2))[0] for side in (-1, 1)])
    return (1 - gaps / BESIDE_BED).clamp(0, 1).sum(0) * s.are("double_bed")


def _dining(s: Surroundings) -> Tensor:
    """[B, N]: a table that crowds the lounge or fills a sofa's view, or a room's only table off its centre."""
    groups = both(s.are(*DINING), s.are(*LOUNGING))
    crowding = (BETWEEN_GROUPS - best(s.gap, groups)[0].amin(-1, keepdim=True)).clamp(min=0)
    faced = s.any(SOFAS, (s.p.by > 0) & (s.p.by < 4) & (s.p.apart[2] < -0.5))
    off_centre = (length(s.layout.position - s.site.centroid[:, None]) - 0.2).clamp(0, 2)
    return s.are("dining_table") * (2 * crowding + 1.5 * faced + 1.5 * off_centre * centrepiece(s.layout, s.site))


def _seating(s: Surroundings) -> Tensor:
    """[B, N]: seats outside the circle or in a sofa's way, a sofa with nothing to face, a small piece out of reach."""
    p, gap, sofas, loungers = s.p, s.gap, s.are(*SOFAS), s.are(*LOUNGERS)
    sees = s.any({"coffee_table"}, (gap < 1.3) & (p.ax.abs() < p.ay))
    outsider = (loungers & ~s.at_table | sofas) & ~sees & s.any({"coffee_table"})
    in_the_way = loungers & s.any(SOFAS, (p.by > 0) & (p.apart[2] < -0.15) & (p.apart[3] < 0.5))
    in_a_row = sofas & s.any(SOFAS, (p.cos > 0.9) & (gap < 1))
    focus = STORAGE | SOFAS | {"tv_stand", "shelf"}
    facing = s.any(focus | LOUNGERS, (p.ay > 0) & (p.cos < -0.7) & (p.apart[0] < -0.4))
    viewless = sofas & (sofas.cumsum(-1) == 1) & ~facing & s.any(focus)
    stranded = s.are("side_table") & ~s.any(SOFAS | BEDS | LOUNGERS, s.at_arm)
    stranded = stranded | s.are("stool") & ~s.any(SOFAS | BEDS | LOUNGERS | TABLES | {"coffee_table"}, gap < 0.45)
    return 1.0 * outsider + in_the_way + in_a_row + 0.8 * viewless + 0.8 * stranded


def _desks(s: Surroundings) -> Tensor:
    """[B, N]: a desk whose chair is elsewhere, that seats a party, or that is partly behind another piece."""
    unseated = ~s.any(SEATS, s.gap < 0.1) & s.any({"chair"})
    hidden = s.any(STORAGE | {"tv_stand", "shelf"}, (s.p.ay > 0) & (s.p.apart[0] < -0.15) & (s.p.apart[1] < 0.5))
    crowded = (s.seated & s.are(*SEATS)[..., None] & s.others).sum(1) > 2
    return 1.5 * (s.are("desk", "dressing_table") & (unseated | hidden | crowded))


def _lights(s: Surroundings) -> Tensor:
    """[B, N]: a room's only lamp over a nightstand, and one over nothing while another is too or a table is unlit."""
    lamps = s.are(*HANGING)
    over = lamps[..., None] & s.standing & (s.p.bx.abs() < s.width / 2) & (s.p.by.abs() < s.depth / 2)
    bedside = s.any({"nightstand", "side_table"}, over) & (lamps.sum(-1, keepdim=True) == 1)
    unlit = (s.are("dining_table") & ~over.any(1)).any(-1, keepdim=True)
    loose = lamps & ~(over & ~s.are(*DINERS)[:, None]).any(-1)
    return (bedside | loose & (unlit | (loose.cumsum(-1) > 1))).float()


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
