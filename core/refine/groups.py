"""Finds the groups in a sample, and sets each follower exactly where it roughly stood by its leader."""

import math

import torch
from torch import Tensor

from ..boxes import Pairs, along, bodies, dot, fixtures, length, relate, side_of, sign, unit
from ..categories import BEDS, HANGING, LOUNGERS, SEATS, SOFAS, TABLES, tagged
from ..tensors import OBSTACLE, SIZE, WALL, Layout, Site, among, at, best, both, others, pick, ranks, trait
from .inventory import tables_as_stands
from .relations import backs_onto, told, wished
from .ties import RIGID, SOFT, Ties
from .wishes import line_up

WALL_GAP = 0.008
TUCK, ELBOW_ROOM = 0.1, 0.04  # metres that a seat goes under its table, and at least has beside it
BAR_HEIGHT, SMALL_TABLE, WIDEST_STOOL = 1.05, 1.6, 0.65
WIDEST_CHAIR, LOWEST_CHAIR = 0.7, 0.76  # at a table, where a lounge chair will not do
CHAISE = 0.9  # the depth of a corner sofa's seat, and the width of its chaise
# The least height of a lamp's bottom: above a table, above something else that nobody walks through, and elsewhere.
OVER_TABLE, OVER_FURNITURE, HEADROOM = 1.5, 1.65, 1.95
LIT = TABLES | BEDS | {"coffee_table", "nightstand", "side_table"}


def group(layout: Layout, site: Site, ties: Ties, backed: Tensor, moved: Tensor, gentle: bool) -> Layout:
    """Leaders are settled before their followers. `moved` is how far each piece has just gone to its wall."""
    drawn = bodies(layout._replace(position=layout.position - moved))
    p = relate(drawn, drawn)
    layout = _with_sofas(layout, p, backed, moved)
    layout = _nightstands(layout, p, ties)
    layout = _seats(layout, site, p, ties, backed, gentle)
    layout = _coffee_tables(layout, p, ties)
    layout = _lounge_chairs(layout, ties, backed)
    layout = line_up(layout, ties, backed)
    layout = _companions(layout, p, ties)
    return _lamps(layout, site, ties)


def _leaders(layout: Layout, cost: Tensor, followers: Tensor, leaders: Tensor) -> tuple[Tensor, Tensor]:
    """Each follower's cheapest leader and its cost; one that the prompt ties it to comes first."""
    asked = wished(layout, "next_to", "left", "right", "in_front", "facing", "around", "above")
    return best(torch.where(asked, cost / 100 - 2, cost), followers[:, :, None] & leaders[:, None] & others(layout))


def _with_sofas(layout: Layout, p: Pairs, backed: Tensor, moved: Tensor) -> Layout:
    """What stands round a sofa goes with it to its wall."""
    loose = among(layout, {"coffee_table", "armchair", "stool", "side_table", "floor_lamp"}) & ~backed & ~layout.fixed
    gap, sofa = best(p.gap, both(loose, among(layout, SOFAS)))
    return layout._replace(position=layout.position + pick(moved, sofa) * (gap < 1.2)[..., None])


def _nightstands(layout: Layout, p: Pairs, ties: Ties) -> Layout:
    stands = among(layout, {"nightstand"}) | among(layout, {"side_table"}) & tables_as_stands(layout) & ~told(layout)
    cost, bed = _leaders(layout, p.gap, stands, among(layout, BEDS))
    chosen, (size, big) = (cost < 9) & ~(layout.fixed & (cost > 0.5)), (layout.size, pick(layout.size, bed))
    x = at(p.bx + 9.0 * wished(layout, "right") - 9.0 * wished(layout, "left"), bed)
    rank, peers = ranks(chosen, bed, x)
    side = torch.where(peers.sum(-1) == 2, 2.0 * rank - 1, sign(x))
    offset = side * ((big[..., 0] + size[..., 0]) / 2 + 0.03), (size[..., 1] - big[..., 1]) / 2
    return ties.follow(layout, chosen, bed, offset, pick(layout.front, bed))


def _walled(layout: Layout, site: Site) -> Tensor:
    """[B, N, 4]: the sides of each piece that are too near a wall for a seat."""
    p = relate(bodies(layout), fixtures(site))
    near = (site.kind == WALL)[:, None] & (p.by > 0) & (p.apart[2] < -0.3) & (p.apart[3] < 0.6)
    return (near[..., None] & (torch.stack([-p.cos, p.sin, p.cos, -p.sin], -1) > 0.9)).any(2)


def _seats(layout: Layout, site: Site, p: Pairs, ties: Ties, backed: Tensor, gentle: bool) -> Layout:
    """Spaces seats evenly along the sides of their table: front, right, back and left are 0 to 3."""
    cost, table = _leaders(layout, p.gap, among(layout, SEATS), among(layout, TABLES))
    looks = (at(p.ay, table) > 0) | among(layout, {"stool", "bar_stool"})
    other_uses = among(layout, SOFAS | BEDS | {"dining_chair", "desk", "dressing_table"}).any(-1, keepdim=True)
    diner = among(layout, {"dining_chair"}) | among(layout, {"chair"}) & ~other_uses & ~told(layout)
    reach = torch.where(diner & ~layout.fixed, 9.0, torch.where(looks, 0.4, 0.0))
    lone = among(layout, {"chair"}) & (among(layout, SEATS - {"armchair", "dining_chair"}).sum(-1, keepdim=True) == 1)
    chosen = (cost < reach) | lone & (cost < 9) & ~layout.fixed & pick(among(layout, {"desk", "dressing_table"}), table)
    chosen = chosen & (~at(wished(layout, "left", "right"), table) | pick(among(layout, {"dining_table"}), table))
    # The seats at a table are of one kind, dining chairs where it has any.
    peers = ranks(chosen, table, cost)[1]
    first = best((cost.clamp(min=0) - 20.0 * among(layout, {"dining_chair"}))[:, None], peers)[1]
    chosen = chosen & ((layout.category == pick(layout.category, first)) | layout.fixed | (cost < -1.5))
    dining, big = pick(among(layout, {"dining_table"}), table), pick(layout.size, table)
    x, y, cos, sin = (at(field, table) for field in (p.bx, p.by, p.cos, p.sin))
    at_end = x.abs() - big[..., 0] / 2 > y.abs() - big[..., 1] / 2
    side = torch.where(at_end, 2 - sign(x), 1 - sign(y))
    side = torch.where(layout.fixed, torch.where(sin.abs() > cos.abs(), 2 + sign(sin), 1 + sign(cos)), side)
    before = at(wished(layout, "in_front"), table) | pick(backs_onto(layout).any(-1), table)
    side = side * (dining | ~pick(backed, table) & ~at_end & ~before | layout.fixed)
    across = torch.where(side % 2 == 0, x, -y) * sign(1.5 - side)
    rank, peers = ranks(chosen, table, 10 * side + across)
    count, pinned = peers.sum(-1), (peers & layout.fixed[:, None]).any(-1)
    sides = torch.arange(4, device=side.device)
    counts = peers.float() @ (side[..., None] == sides).float()

    # A dining table that stands free has as many seats on one long side as on the other.
    pitch = torch.where(peers, layout.size[:, None, :, 0], 0).amax(-1) + ELBOW_ROOM
    long, short = big[..., :2].amax(-1), big[..., :2].amin(-1)
    deep = big[..., 1] > 1.1 * big[..., 0]
    shut = pick(_walled(layout, site), table) & (counts == 0)
    shut = torch.where(deep[..., None], shut.roll(-1, -1), shut)  # the ends are now 1 and 3
    even = dining & ~pinned & ~pick(backed, table) & (count > 1) & ~shut[..., 0::2].any(-1) & (not gentle)
    on_ends = torch.where(deep, counts[..., 0] + counts[..., 2], counts[..., 1] + counts[..., 3])
    crowded = count / 2 * pitch > long + 0.15 * ~pick(layout.known[..., 3], table)
    ends = torch.where(count % 2 == 1, 1, 2 * (crowded | (on_ends >= 2) & ((count > 4) | (long < 1.35 * short))))
    ends = torch.where(count == 2, 2 * (on_ends == 2), ends)
    ends = torch.where(shut.any(-1), count % 2, ends)
    balanced = torch.stack([(count - ends) / 2, ends.clamp(max=1), (count - ends) / 2, ends // 2], -1)
    far_end = torch.where(deep, counts[..., 0] > counts[..., 2], counts[..., 3] > counts[..., 1]) | shut[..., 1]
    balanced = torch.where(far_end[..., None], balanced.roll(2, -1), balanced)
    counts = torch.where(even[..., None], torch.where(deep[..., None], balanced.roll(1, -1), balanced), counts)
    passed = counts.cumsum(-1)
    side = (rank[..., None] >= passed).sum(-1).clamp(max=3)
    row = at(counts, side).clamp(min=1)
    place = rank - at(passed, side) + (row + 1) / 2

    # A table that is the model's own grows to seat them, and is small for two or three.
    circle = even & (long < 1.1 * short) & (count > 4)
    need = torch.stack([counts[..., 0::2].amax(-1), counts[..., 1::2].amax(-1), 0 * pitch], -1) * pitch[..., None]
    need = torch.where(circle[..., None], 0.0, need * chosen[..., None])
    mine = table[:, :, None] == torch.arange(table.shape[1], device=table.device)
    grown = layout.size.maximum((mine[..., None] * need[:, :, None]).amax(1).minimum(trait(layout.category, "high")))
    for_two = (mine & (chosen & dining & (count < 4))[..., None]).any(1)
    grown = torch.where(for_two[..., None], grown.clamp(max=SMALL_TABLE), grown)
    grown = torch.where((chosen & among(layout, {"stool"}))[..., None], grown.clamp(max=WIDEST_STOOL), grown)
    upright = torch.cat([grown[..., :2].clamp(max=WIDEST_CHAIR), grown[..., 2:].clamp(min=LOWEST_CHAIR)], -1)
    grown = torch.where((chosen & among(layout, {"chair"}))[..., None], upright, grown)
    is_bar = (mine & (chosen & dining & among(layout, {"bar_stool"}))[..., None]).any(1)
    grown = torch.cat([grown[..., :2], torch.where(is_bar, BAR_HEIGHT, grown[..., 2])[..., None]], -1)
    layout = layout._replace(size=torch.where(layout.known[..., SIZE], layout.size, grown))
    half = pick(layout.size, table) / 2

    tuck = torch.where(among(layout, {"armchair"}), -0.03, (layout.size[..., 1] - 0.25).clamp(0, TUCK))
    out = layout.size[..., 1] / 2 - tuck
    edge = torch.where(side % 2 == 0, half[..., 0], half[..., 1])
    slide = place * (2 * edge / row).clamp(max=0.8).maximum(pitch)
    # Seats that meet at a corner of the table stay out of each other's way.
    corner = (at(counts.roll(1, -1), side) + at(counts.roll(-1, -1), side) > 0) & (
        slide.abs() + pitch / 2 > edge - tuck
    )
    out = out + tuck * corner
    # At a pinned table, a pinned seat sets the spacing and the distance for its side and the one across.
    level = peers & layout.fixed[:, None] & (side[:, :, None] % 2 == side[:, None] % 2)
    model, copies = level.float().argmax(-1), level.any(-1) & pick(layout.fixed, table)
    step = pick(across / place.where(place != 0, 1e-9), model)
    slide = torch.where(copies & (step > pitch - ELBOW_ROOM) & (step < 1.2), place * step, slide)
    out = torch.where(
        copies,
        pick(torch.where(side % 2 == 0, y.abs() - half[..., 1], x.abs() - half[..., 0]), model).maximum(out),
        out,
    )
    angle = torch.where(circle, rank / count.clamp(min=1), side / 4) * 2 * math.pi
    s, c = angle.sin(), angle.cos()
    radius = s.abs() * half[..., 0] + c.abs() * half[..., 1] + out
    # Round a round table every seat is as far out as the one that has to clear a corner of its box.
    spokes = torch.where(peers, (radius - out)[:, None], 0).amax(-1) + 0.19 - layout.size[..., 1] / 2
    ring = (pitch / 2 / (math.pi / count.clamp(min=3)).tan() + layout.size[..., 1] / 2).maximum(long / 2 + out)
    radius, slide = torch.where(circle, spokes.maximum(ring), radius), slide * ~circle
    offset = radius * s + slide * c, radius * c - slide * s
    front = along(pick(layout.front, table), -s, -c)
    loose = torch.where((peers & layout.fixed[:, None]).sum(-1) + pick(layout.fixed, table) > 1, SOFT, RIGID)
    return ties.follow(layout, chosen, table, offset, front, (loose, loose))


def centrepiece(layout: Layout, site: Site) -> Tensor:
    """[B, N]: a dining table that is its room's only main piece, and could be sat round at the room's centre."""
    is_main = among(layout, tagged("main"))
    centred = relate(
        bodies(layout._replace(position=site.centroid[:, None].expand_as(layout.position))), fixtures(site)
    )
    space = best(centred.gap, (site.kind == WALL)[:, None] | (site.kind == OBSTACLE)[:, None])[0]
    return among(layout, {"dining_table"}) & (is_main.sum(-1, keepdim=True) == 1) & (space > 0.7) & ~told(layout)


def _coffee_tables(layout: Layout, p: Pairs, ties: Ties) -> Layout:
    astray = p.bx.abs() + (p.by - 1.2).abs() - 0.3 * layout.size[:, None, :, 0] + 1
    cost, sofa = _leaders(layout, astray, among(layout, {"coffee_table"}), among(layout, SOFAS))
    elsewhere = layout.room_wish.any(-1) & (cost > 1)
    chosen = (cost < torch.where(layout.fixed, 1.0, 9.0)) & ~elsewhere
    chosen = chosen & (ranks(chosen, sofa, cost)[0] == 0)
    big, axis = pick(layout.size, sofa), pick(layout.front, sofa)
    width = layout.size[..., :1].maximum(0.3 * big[..., :1])
    in_bend = pick(bends(layout), sofa)
    widest = torch.where(in_bend[..., None], big[..., :1] - CHAISE - 0.36, 0.7 * big[..., :1])
    size = torch.cat([width, layout.size[..., 1:]], -1).minimum(widest)
    size = torch.where(chosen[..., None] & ~layout.known[..., SIZE], size, layout.size)
    layout = layout._replace(size=size)
    front = torch.where(layout.fixed[..., None], layout.front, axis)
    depth = torch.where(dot(front, axis).abs() > 0.7, size[..., 1], size[..., 0])
    gap = (at(p.by, sofa) - (big[..., 1] + depth) / 2).clamp(0.3, 0.48)
    corner = pick(among(layout, {"corner_sofa"}), sofa)
    nests = in_bend & (big[..., 0] - CHAISE > size[..., 0] + 0.35)
    shift = ((CHAISE + 0.3 + (size[..., 0] - big[..., 0]) / 2).clamp(min=CHAISE / 2)) * sign(at(p.bx, sofa))
    ahead = torch.where(nests, CHAISE + 0.38 - big[..., 1] / 2, big[..., 1] / 2 + torch.where(corner, 0.1, gap))
    loose = torch.where(layout.fixed | wished(layout, "middle", "by_window"), SOFT, RIGID)
    return ties.follow(layout, chosen, sofa, (shift * nests, ahead + depth / 2), front, (loose, loose))


def _lounge_chairs(layout: Layout, ties: Ties, backed: Tensor) -> Layout:
    """Turns a chair toward a coffee table that it would look past."""
    p = relate(bodies(layout), bodies(layout))
    chairs = among(layout, LOUNGERS) & (ties.leader < 0) & ~backed & ~layout.fixed & ~told(layout)
    gap, table = best(p.gap, chairs[..., None] & among(layout, {"coffee_table"})[:, None] & (p.ay > 0.6 * p.ax.abs()))
    past = at(p.ax.abs() - p.reach[0], table) + layout.size[..., 0] / 2 > -0.15
    toward = unit(layout.front + unit(pick(layout.position, table) - layout.position) * 2)
    return layout._replace(front=torch.where(((gap < 1.3) & past)[..., None], toward, layout.front))


def bends(layout: Layout) -> Tensor:
    """The corner sofas that may hold a table in their bend: those still to be built, since a chaise has a side."""
    return among(layout, {"corner_sofa"}) & ~layout.known[..., SIZE].all(-1)


def _companions(layout: Layout, p: Pairs, ties: Ties) -> Layout:
    """A table or lamp at a sofa's end, a bench at a bed's foot, and a TV stand on the axis of its sofa or bed."""
    size, free = layout.size, ~layout.fixed & ~layout.room_wish.any(-1)
    beside = (p.bx.abs() > size[:, None, :, 0] / 2 - 0.1) & (p.by < size[:, None, :, 1] / 2)
    leaders = among(layout, SOFAS | BEDS)
    cost, leader = best(p.gap, (among(layout, {"side_table"}) & free)[..., None] & leaders[:, None] & beside)
    big, side = pick(size, leader), sign(at(p.bx, leader))
    chosen = (cost < 0.4) & (ranks(cost < 0.4, 2 * leader + (side > 0), cost)[0] == 0)
    peers, slack = ranks(chosen, leader, cost)[1], (big[..., 1] - size[..., 1]).abs() / 2
    level = (peers * at(p.by, leader)[:, None]).sum(-1) / peers.sum(-1).clamp(min=1)  # a pair stands abreast
    offset = side * ((big[..., 0] + size[..., 0]) / 2 + 0.05), level.clamp(-slack, slack)
    layout = ties.follow(layout, chosen, leader, offset)

    # A lamp at a sofa's end stands back, behind the sitter's shoulder.
    lamps = among(layout, {"floor_lamp"}) & free & ~told(layout)
    cost, sofa = best(p.gap, both(lamps, among(layout, SOFAS)) & beside)
    back = (at(p.reach[3], sofa) - pick(size, sofa)[..., 1]).clamp(max=0)
    ties.align(sofa, pick(layout.front, sofa), back, (cost < 0.3) * SOFT)

    at_foot = (p.apart[2] < -0.2) & (p.by > size[:, None, :, 1] / 2)
    cost, bed = best(p.gap, (among(layout, {"stool"}) & free)[..., None] & among(layout, BEDS)[:, None] & at_foot)
    chosen = (cost < 0.4) & (ranks(cost < 0.4, bed, cost)[1].sum(-1) == 1)
    offset = torch.zeros_like(cost), (pick(size, bed)[..., 1] + size[..., 1]) / 2 + 0.04
    layout = ties.follow(layout, chosen, bed, offset, pick(layout.front, bed))

    p = relate(bodies(layout), bodies(layout))
    watched = among(layout, {"tv_stand"})[..., None] & leaders[:, None] & (p.cos < -0.9) & (p.ay > 0)
    cost, seat = best(p.ax.abs(), watched)
    chosen = (cost < 2) & (ranks(cost < 2, seat, cost)[0] == 0)
    ties.align(seat, side_of(layout.front), torch.zeros_like(cost), chosen * 4 * SOFT)
    return layout


def _lamps(layout: Layout, site: Site, ties: Ties) -> Layout:
    """Centres lamps over what they light, or in the room, and shortens them to leave headroom."""
    p, lamps = relate(bodies(layout), bodies(layout)), among(layout, HANGING)
    ceiling, top = site.height[:, None], layout.base + layout.size[..., 2]
    off = torch.maximum(p.bx.abs() - layout.size[:, None, :, 0] / 2, p.by.abs() - layout.size[:, None, :, 1] / 2)
    pull = 0.3 * among(layout, {"coffee_table", "nightstand"}) + 0.7 * among(layout, {"dining_table"})
    lit = (among(layout, LIT) | wished(layout, "above").any(1)) & (top < ceiling - 0.45)
    cost, under = _leaders(layout, off - pull[:, None], lamps, lit)
    chosen, big = (cost < 0.05) & ~layout.fixed & ~wished(layout, "middle"), pick(layout.size, under)
    deep = (big[..., 1] > 1.3 * big[..., 0]) & ~pick(among(layout, BEDS), under)
    rank, peers = ranks(chosen, under, torch.where(deep, at(p.by, under), at(p.bx, under)))
    count, axis = peers.sum(-1).clamp(min=1), pick(layout.front, under)
    share = (big[..., :2].amax(-1) / count - 0.08).clamp(min=0.2)
    small = pick(among(layout, {"nightstand", "side_table"}), under)
    shrinks = (chosen & ((count > 1) | small))[..., None] & ~layout.known[..., SIZE]
    fitted = torch.cat([layout.size[..., :2].minimum(share[..., None]), layout.size[..., 2:]], -1)
    layout = layout._replace(size=torch.where(shrinks, fitted, layout.size))
    pitch = (big[..., :2].amax(-1) / count).maximum(torch.where(peers, layout.size[:, None, :, 0], 0).amax(-1) + 0.05)
    slide = (rank - (count - 1) / 2) * pitch
    front = torch.where(deep[..., None], side_of(axis), axis)
    # A lamp that overhangs a piece by a wall gives way, rather than drag the piece off that wall.
    walled = small | pick(among(layout, {"desk", "dressing_table"}), under)
    loose = torch.where(walled & (layout.size[..., :2].amax(-1) > big[..., :2].amin(-1)), SOFT, RIGID)
    layout = ties.follow(layout, chosen, under, (slide * ~deep, slide * deep), front, (loose, loose))
    central = lamps & ~chosen & ~layout.fixed & (length(layout.position - site.centroid[:, None]) < 0.7)
    central = central & (central.sum(-1, keepdim=True) == 1)
    layout = layout._replace(position=torch.where(central[..., None], site.centroid[:, None], layout.position))

    over = chosen & (slide.abs() < big[..., :2].amax(-1) / 2 - 0.05)
    lowest = torch.where(pick(among(layout, TABLES | {"nightstand"}), under), OVER_TABLE, OVER_FURNITURE)
    lowest = torch.where(over, lowest, HEADROOM).maximum(chosen * (pick(top, under) + 0.1))
    drop = layout.size[..., 2]
    drop = (
        drop.maximum(among(layout, {"pendant_lamp"}) * (ceiling - lowest - 0.6))
        .minimum(ceiling - lowest)
        .clamp(min=0.04)
    )
    drop = torch.where(lamps & ~layout.known[..., 5], drop, layout.size[..., 2])
    return layout._replace(size=torch.cat([layout.size[..., :2], drop[..., None]], -1))
