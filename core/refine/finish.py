"""What makes a sample look deliberate: shop sizes, equal sets, square angles and backs flush with their wall."""

import torch
from torch import Tensor

from ..boxes import Pairs, along, bodies, dot, fixtures, length, relate, side_of
from ..categories import CATEGORIES, HANGING, LOUNGERS, SEATS, SOFAS, STORAGE, tagged
from ..tensors import SIZE, WALL, Layout, Site, among, at, best, both, others, pick, trait
from .groups import WALL_GAP, centrepiece, group
from .relations import backs_onto, midpoint, wished
from .slots import into_corners
from .ties import RIGID, SOFT, Ties
from .wishes import summon

FULLEST = 0.26  # the share of a floor that a sofa takes at most
ALWAYS_BACKED, OFTEN_BACKED = ({n for n, c in CATEGORIES.items() if c.wall == how} for how in ("always", "often"))


def finish(layout: Layout, site: Site, gentle: bool = False) -> tuple[Layout, Ties]:
    ties = Ties(layout)
    layout = summon(_sizes(layout, site), site)
    walls = relate(bodies(layout), fixtures(site))
    backed, wall = _backing(layout, site, walls, gentle)
    layout = _square(layout, site, walls, backed, wall)
    normal = pick(site.front, wall)
    flush = pick(site.centre, wall) + normal * (layout.size[..., 1:2] / 2 + WALL_GAP)
    onto_wall = normal * (dot(flush - layout.position, normal) * backed)[..., None]
    layout = group(layout._replace(position=layout.position + onto_wall), site, ties, backed, onto_wall, gentle)
    # A follower takes its place from its leader, unless the two only share an axis.
    alone = (ties.leader < 0) | among(layout, ALWAYS_BACKED)
    ties.hold(normal, flush, (backed & alone) * RIGID)
    central = centrepiece(layout, site) & (length(layout.position - site.centroid[:, None]) < (0.3 if gentle else 1.0))
    into_corners(layout, site, ties, backed & (ties.leader < 0), central, gentle)
    between, middle = wished(layout, "between").any(-1), wished(layout, "middle") | central
    point = torch.where(between[..., None], midpoint(layout), site.centroid[:, None])
    for axis in (layout.front, side_of(layout.front)):
        ties.hold(axis, point, ((between | middle) & ~layout.fixed) * SOFT)
    return _pair_up(layout, ties), ties


def rest(layout: Layout, site: Site) -> Layout:
    """Puts lamps against the ceiling and everything else on the floor."""
    base = among(layout, HANGING) * (site.height[:, None] - layout.size[..., 2]).clamp(min=0)
    return layout._replace(base=torch.where(layout.fixed, layout.base, base))


def _sizes(layout: Layout, site: Site) -> Layout:
    known = layout.known[..., SIZE]
    size = torch.where(
        known, layout.size, layout.size.clamp(trait(layout.category, "low"), trait(layout.category, "high"))
    )
    # A set takes the size of its first piece whose size is given, else of its first.
    same = (layout.category[:, :, None] == layout.category[:, None]) & layout.present[:, None]
    order = torch.arange(same.shape[1], device=same.device) - 100.0 * known.any(-1)
    first = best(order[:, None], same)[1]
    size = torch.where(among(layout, tagged("matched"))[..., None], pick(size, first), size)
    # Cupboards of one kind differ in width alone, and a coffee table is no deeper than it is wide.
    modular = torch.cat([size[..., :1], pick(size, first)[..., 1:]], -1)
    size = torch.where(among(layout, STORAGE | {"shelf"})[..., None], modular, size)
    plan = size[..., :2]
    plan = torch.where(among(layout, {"coffee_table"})[..., None], plan.minimum(plan[..., :1]), plan)
    # A sofa leaves most of its room free.
    most = torch.where(site.area > 0, FULLEST * site.area, 99.0)[:, None, None]
    shrunk = plan * (most / plan.prod(-1, keepdim=True)).clamp(max=1).sqrt()
    shrunk = shrunk.maximum(trait(layout.category, "low")[..., :2])
    plan = torch.where(among(layout, SOFAS)[..., None], shrunk, plan)
    # A dressing table's box ends at its top, or well above that at its mirror's.
    height = size[..., 2:]
    vanity = torch.where(height < 1, height.clamp(max=0.8), height.clamp(min=1.15))
    height = torch.where(among(layout, {"dressing_table"})[..., None], vanity, height)
    size = torch.cat([plan, height.minimum(site.height[:, None, None] - 0.05)], -1)
    return layout._replace(size=torch.where(known, layout.size, size))


def _backing(layout: Layout, site: Site, walls: Pairs, gentle: bool) -> tuple[Tensor, Tensor]:
    """Whether each piece goes against a wall, and which."""
    half = layout.size / 2
    overhang = (walls.bx.abs() + half[..., :1] - site.half[:, None, :, 0]).clamp(min=0)
    cost = (walls.by - half[..., 1:2]).abs() + overhang + 0.8 * (1 - walls.cos)
    long_enough = site.half[:, None, :, 0] > 0.6 * half[..., :1]
    cost, wall = best(cost, (site.kind == WALL)[:, None] & long_enough & (walls.by > -0.3))
    # The space behind a sofa or desk is wasted unless it is a walkway.
    wasted = among(layout, SOFAS) * (0.35 if gentle else 0.8) + among(layout, {"desk"}) * (0 if gentle else 0.4)
    reach = torch.where(among(layout, ALWAYS_BACKED), 2.0, among(layout, OFTEN_BACKED) * 0.3 + wasted)
    reach = torch.where(wished(layout, "against_wall", "corner") & ~among(layout, SEATS), 9.0, reach)
    reach = torch.where(wished(layout, "against_wall"), 9.0, reach)
    free = wished(layout, "middle") | wished(layout, "behind", "between").any(-1) & (cost > 0.3)
    free = free | backs_onto(layout).any(1)
    return (cost < reach) & ~free & ~layout.fixed & layout.present & ~among(layout, HANGING), wall


def _square(layout: Layout, site: Site, walls: Pairs, backed: Tensor, wall: Tensor) -> Layout:
    """Turns pieces square to their wall, or to a long one nearby. A seat, lamp or plant at a clear angle keeps it."""
    straight = torch.maximum(walls.cos.abs(), walls.sin.abs())
    nearby = best(walls.gap - site.half[:, None, :, 0] - 20 * straight, (site.kind == WALL)[:, None])[1]
    cos, sin = at(walls.cos, nearby), at(walls.sin, nearby)
    ahead = cos.abs() >= sin.abs()
    square = along(pick(site.front, nearby), ~ahead * sin.sign(), ahead * cos.sign())
    turns = ~layout.fixed & (at(straight, nearby) > 0.98 * among(layout, LOUNGERS | {"floor_lamp", "plant"}))
    front = torch.where(turns[..., None], square, layout.front)
    return layout._replace(front=torch.where(backed[..., None], pick(site.front, wall), front))


def _pair_up(layout: Layout, ties: Ties) -> Layout:
    """Two seats that nearly mirror one another, side by side or face to face, do so exactly."""
    stools = among(layout, {"stool"})
    chairs = (among(layout, LOUNGERS) | stools) & (ties.leader < 0)
    p = relate(bodies(layout), bodies(layout))
    twins = others(layout) & both(chairs, chairs) & (layout.category[:, :, None] == layout.category[:, None])
    gap, twin = best(p.gap, twins)
    slots = torch.arange(twin.shape[1], device=twin.device)
    other = pick(layout.front, twin)
    # The mirror lies square to the room, across the longer leg of the way from one to the other.
    way = layout.position - pick(layout.position, twin)
    normal = (way.abs() == way.abs().amax(-1, keepdim=True)).float()
    mirrored = other - 2 * normal * dot(other, normal)[..., None]
    chosen = (gap < 3.5) & (twin.gather(1, twin) == slots) & (twin < slots) & ~layout.fixed
    chosen = chosen & ((dot(mirrored, layout.front) > 0.85) | stools) & (dot(way, side_of(normal)).abs() < 0.45)
    ties.align(twin, side_of(normal), torch.zeros_like(gap), chosen * RIGID)
    size = torch.where(chosen[..., None] & ~layout.known[..., SIZE], pick(layout.size, twin), layout.size)
    return layout._replace(front=torch.where(chosen[..., None], mirrored, layout.front), size=size)
