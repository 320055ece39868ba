"""What designers do and avoid, as tests [B, N] on each piece. Selection prefers the candidates that pass them."""

import torch
from torch import Tensor

from ..categories import BEDS, DINERS, HANGING, LOUNGERS, SEATS, SOFAS, TABLES
from ..tensors import best, both
from .finish import ALWAYS_BACKED
from .relations import told, wished
from .surroundings import Surroundings

FURTHEST_SCREEN = 5.0  # metres from its seat


def odd_pieces(s: Surroundings, optional: Tensor) -> Tensor:
    layout, walls = s.layout, s.walls
    backing = s.is_wall & (walls.cos > 0.98) & (walls.apart[3] < 0.04) & (walls.by > 0)
    backing = backing & (walls.bx.abs() + 0.35 * layout.size[..., :1] < s.site.half[:, None, :, 0])
    excused = wished(layout, "middle") | wished(layout, "behind", "between").any(-1)
    unbacked = s.are(*ALWAYS_BACKED) & ~backing.any(-1) & ~excused
    odd = _adrift(s) | _viewless(s) | _unpaired(s, optional) | _jumbled(s)
    # Habits give way to what the prompt says of a piece, but for standing against a wall.
    return (unbacked | odd & ~told(layout)) & ~layout.fixed


def _adrift(s: Surroundings) -> Tensor:
    """The pieces that stand far from what they go with, or have no business away from the walls."""
    p, gap, are = s.p, s.gap, s.are
    company = best(gap, s.standing)[0]
    by_wall = s.to_wall < 0.3
    looks_at = (gap < 2) & (p.ax.abs() < 0.7 * p.ay + 0.3)
    at_foot = s.any(BEDS, (gap < 0.3) & (p.apart[2] < -0.2)) | s.at_table
    served = s.any({"side_table", "desk"}, gap < 0.6)
    in_the_open = (
        are("stool") & ~s.any(SOFAS | LOUNGERS | {"coffee_table"}, gap < 0.45) & ~at_foot
        | are("coffee_table", *LOUNGERS) & (company > 0.9)
        | are("plant") & ~s.any(SOFAS, s.at_arm)
        | are("side_table", "floor_lamp") & ~s.any(SOFAS | BEDS | LOUNGERS | {"desk"}, s.at_arm)
        | are(*LOUNGERS) & ~s.at_table & ~s.any(SOFAS | {"coffee_table"}, looks_at) & (s.any(SOFAS) | ~served)
        | are("desk") & (s.any(BEDS | SOFAS) | (are("desk").cumsum(-1) > 1))
    )
    lounge = (are(*SOFAS, *LOUNGERS) & ~s.at_table)[:, None] & s.others
    deserted = are("coffee_table") & lounge.any(-1) & (best(gap, lounge)[0] > 0.9)
    lights_a_wall = are(*HANGING) & by_wall & (company > -0.05)
    spare_sofa = are(*SOFAS) & s.any(SOFAS) & s.any({"coffee_table"}) & ~s.any({"coffee_table"}, looks_at)
    lonely = are("side_table", "floor_lamp") & (company > 0.6)
    return in_the_open & ~by_wall | lonely | deserted | spare_sofa | lights_a_wall


def _viewless(s: Surroundings) -> Tensor:
    """A seat needs something to look at other than a wall, a cupboard or another seat's back."""
    p, are = s.p, s.are
    blocked = (s.seated & s.standing & ~are("coffee_table", "side_table", "stool")[:, None]).any(-1)
    behind_another = s.any(SOFAS, (p.cos > 0.9) & (p.ay > 0) & (p.apart[0] < -0.5) & (s.gap < 2))
    return (
        are(*SOFAS) & ((s.view < 0.55) | behind_another)
        | are("coffee_table") & (s.view < 0.3)
        | are(*LOUNGERS) & ((s.view < 0.8) | blocked) & ~s.at_table
    )


def _unpaired(s: Surroundings, optional: Tensor) -> Tensor:
    """The pieces that do not stand as they should to what they belong with."""
    p, are, seated = s.p, s.are, s.seated

    def lacks(name: str, partners: frozenset[str], suits: Tensor, needed: bool) -> Tensor:
        """With no partner in the room, a piece is odd only if it needs one and may go."""
        return are(name) & ~s.any(partners, suits) & (s.any(partners) | optional & needed)

    ahead = (p.ay > 0) & (p.ax.abs() < 0.7) & s.others
    screens = ahead & (are("dining_table", "desk")[:, None] | are(*LOUNGERS)[:, None] & (p.ax.abs() < 0.6))
    sight = torch.minimum(best(p.ay, screens)[0], s.view + 0.5).clamp(max=FURTHEST_SCREEN)
    sitters = (seated & are(*SEATS)[..., None]).sum(1)
    could_sit = (are("chair", *DINERS).sum(-1, keepdim=True) > 1) | optional
    unseated = are("desk", "dressing_table") & (sitters == 0)
    has_diners = (seated & are(*DINERS)[..., None]).any(1)
    return (
        lacks("nightstand", BEDS, (s.gap < 0.3) & (p.by < -s.depth / 5), True)
        | lacks("dining_chair", TABLES, seated, True)
        | lacks("bar_stool", TABLES, seated, True)
        | lacks("coffee_table", SOFAS, (p.bx.abs() < s.width / 2) & (p.by > 0) & (p.by < 2.18), False)
        | lacks("tv_stand", SOFAS | BEDS, (p.cos < -0.96) & ahead & (p.ay < sight[..., None]), False)
        | are("dining_table") & (sitters < 2) & could_sit
        | are("chair", "dining_chair") & ~s.at_table & unseated.any(-1, keepdim=True)
        | unseated & optional & ~s.any({"chair", "dining_chair", "stool"}, ~s.at_table[:, None])
        | are(*SEATS - DINERS) & s.any(TABLES, seated & has_diners[:, None])
        | are(*SEATS) & ~s.at_table & s.any(SEATS, seated & s.at_table[:, None])
        | are("stool") & s.any(DINERS, s.gap < 0.3) & s.any({"dining_table"})
    )


def _jumbled(s: Surroundings) -> Tensor:
    """A lamp near an earlier one that it forms no row with, a second over a bed, or a small piece doubled."""
    p, gap, category = s.p, s.gap, s.layout.category
    lamps, stools = s.are(*HANGING), s.are("stool")
    no_row = (category[:, :, None] != category[:, None]) | (p.ax.abs().minimum(p.ay.abs()) > 0.05)
    loose = ~(s.standing & (gap < -0.1)).any(-1)
    near = gap < torch.where(loose[:, :, None] | loose[:, None], 1.0, 0.5)
    over_bed = lamps & s.any(BEDS, (gap < -0.1) & (p.bx.abs() < s.width / 2))
    benches = both(stools, stools) & (gap < 0.9) & (p.apart[0] < -0.6)
    twins = s.are("side_table", "floor_lamp")[..., None] & (category[:, :, None] == category[:, None])
    return (
        (twins & (gap < 0.5) | both(lamps, lamps) & near & no_row | both(over_bed, over_bed) | benches).tril(-1).any(-1)
    )
