"""What designers do and avoid, as tests on each piece. Selection prefers the candidates that pass them."""

from collections.abc import Collection

from torch import Tensor

from ..boxes import Pairs
from ..categories import BEDS, HANGING, SEATS, SOFAS, TABLES
from ..tensors import WALL, Layout, Site, among, best, others
from .finish import ALWAYS_BACKED
from .relations import told, wished

DINERS = frozenset({"dining_chair", "bar_stool"})


def odd_pieces(layout: Layout, site: Site, p: Pairs, walls: Pairs, optional: Tensor) -> Tensor:
    """[B, N]. `p` relates the pieces to one another, and `walls` to the fixtures."""
    is_wall = (site.kind == WALL)[:, None]
    backing = is_wall & (walls.cos > 0.98) & (walls.apart[3] < 0.04) & (walls.by > 0)
    backing = backing & (walls.bx.abs() + 0.35 * layout.size[..., :1] < site.half[:, None, :, 0])
    excused = wished(layout, "middle") | wished(layout, "behind", "between").any(-1)
    unbacked = among(layout, ALWAYS_BACKED) & ~backing.any(-1) & ~excused

    gap, wall_gap = p.gap, walls.gap
    seated = (p.ay > 0) & (p.ax.abs() < p.reach[0] - layout.size[..., :1] / 2 + 0.03) & (gap < 0.3)
    at_table = (seated & among(layout, TABLES)[:, None]).any(-1)
    standing = others(layout) & ~among(layout, HANGING)[:, None]
    company, by_wall = best(gap, standing)[0], best(wall_gap, is_wall)[0] < 0.3
    adrift = among(layout, {"stool"}) & (company > 0.45) | among(layout, {"chair", "armchair", "coffee_table"}) & (
        company > 0.9
    )
    adrift = (adrift | _stray(layout, site, p, gap, at_table)) & ~by_wall
    # A seat needs something to look at other than a wall, a cupboard or another seat's back.
    view = best(wall_gap, is_wall & (walls.cos < -0.7) & (walls.ay > 0) & (walls.apart[2] < -0.2))[0]
    blocked = (seated & standing & ~among(layout, {"coffee_table", "side_table", "stool"})[:, None]).any(-1)
    blank = among(layout, SOFAS) & (view < 0.55) | among(layout, {"coffee_table"}) & (view < 0.3)
    blank = blank | among(layout, {"armchair", "chair"}) & ((view < 0.8) | blocked) & ~at_table

    over = (gap < -0.05) & standing
    adrift = adrift | among(layout, HANGING) & by_wall & ~over.any(-1)
    odd = adrift | blank | _unpaired(layout, p, gap, seated, at_table, optional) | _jumbled_lamps(layout, p, gap)
    # Habits give way to what the prompt says of a piece, but for standing against a wall.
    return (unbacked | odd & ~told(layout)) & ~layout.fixed


def _stray(layout: Layout, site: Site, p: Pairs, gap: Tensor, at_table: Tensor) -> Tensor:
    """The pieces that have no business away from the walls."""

    def near(names: Collection[str], suits: Tensor) -> Tensor:
        return (among(layout, names)[:, None] & others(layout) & suits).any(-1)

    def has(names: Collection[str]) -> Tensor:
        return among(layout, names).any(-1, keepdim=True)

    at_arm = (gap < 0.35) & (p.by < layout.size[:, None, :, 1] / 2)
    looks_at = (gap < 2) & (p.ax.abs() < 0.7 * p.ay + 0.3)
    return (
        among(layout, {"plant"}) & ~near(SOFAS, at_arm)
        | among(layout, {"side_table", "floor_lamp"}) & ~near(SOFAS | BEDS | {"armchair", "chair", "desk"}, at_arm)
        | among(layout, {"armchair", "chair"}) & has(SOFAS) & ~at_table & ~near(SOFAS | {"coffee_table"}, looks_at)
        | among(layout, {"desk"}) & has(BEDS) & (site.area < 22)[:, None]
    )


def _unpaired(layout: Layout, p: Pairs, gap: Tensor, seated: Tensor, at_table: Tensor, optional: Tensor) -> Tensor:
    """The pieces that do not stand as they should to what they belong with."""
    width, depth = layout.size[:, None, :, :2].unbind(-1)

    def lacks(name: str, partners: frozenset[str], suits: Tensor, needed: bool) -> Tensor:
        """With no partner in the room, a piece is odd only if it needs one and may go."""
        those = among(layout, partners)[:, None] & others(layout)
        return among(layout, {name}) & ~(those & suits).any(-1) & (those.any(-1) | optional & needed)

    ahead = (p.ay > 0) & (p.ax.abs() < 0.7) & others(layout)
    screens = ahead & (
        among(layout, {"dining_table", "desk"})[:, None]
        | among(layout, {"armchair", "chair"})[:, None] & (p.ax.abs() < 0.4)
    )
    in_view = ahead & (p.ay < best(p.ay, screens)[0][..., None])
    sitters = (seated & among(layout, SEATS)[..., None]).sum(1)
    could_sit = (among(layout, {"dining_chair", "chair", "bar_stool"}).sum(-1, keepdim=True) > 1) | optional
    bare_desk = (among(layout, {"desk", "dressing_table"}) & (sitters == 0)).any(-1, keepdim=True)
    return (
        lacks("nightstand", BEDS, (gap < 0.3) & (p.by < -depth / 5), True)
        | lacks("dining_chair", TABLES, seated, True)
        | lacks("bar_stool", TABLES, seated, True)
        | lacks("coffee_table", SOFAS, (p.bx.abs() < width / 2) & (p.by > 0) & (p.by < 2.18), False)
        | lacks("tv_stand", SOFAS | BEDS, (p.cos < -0.96) & in_view, False)
        | among(layout, {"dining_table"}) & (sitters < 2) & could_sit
        | among(layout, {"chair", "dining_chair"}) & ~at_table & bare_desk
        | among(layout, SEATS - DINERS)
        & (seated & (seated & among(layout, DINERS)[..., None]).any(1)[:, None] & among(layout, TABLES)[:, None]).any(
            -1
        )
        | among(layout, {"stool"})
        & (among(layout, {"stool"})[:, None] & (gap < 0.4) & (p.apart[0] < -0.6)).tril(-1).any(-1)
    )


def _jumbled_lamps(layout: Layout, p: Pairs, gap: Tensor) -> Tensor:
    """A lamp close to an earlier one that it forms no row with, or a second one over a bed."""
    lamps = among(layout, HANGING)
    no_row = (layout.category[:, :, None] != layout.category[:, None]) | (p.ax.abs().minimum(p.ay.abs()) > 0.05)
    over = (gap < -0.1) & among(layout, BEDS)[:, None] & (p.bx.abs() < layout.size[:, None, :, 0] / 2)
    over_bed = lamps & over.any(-1)
    return lamps & (lamps[:, None] & (gap < 0.5) & no_row | over_bed[:, :, None] & over_bed[:, None]).tril(-1).any(-1)
