"""What designers do and avoid, as tests on each piece. Selection prefers the candidates that pass them."""

from collections.abc import Collection

import torch
from torch import Tensor

from ..boxes import Pairs
from ..categories import BEDS, HANGING, SEATS, SOFAS, TABLES
from ..tensors import WALL, Layout, Site, among, best, both, others
from .finish import ALWAYS_BACKED
from .relations import told, wished

DINERS, LOUNGERS = frozenset({"dining_chair", "bar_stool"}), frozenset({"armchair", "chair"})
FURTHEST_SCREEN = 5.0  # metres from its seat


def odd_pieces(layout: Layout, site: Site, p: Pairs, walls: Pairs, optional: Tensor) -> Tensor:
    """[B, N]. `p` relates the pieces to one another, and `walls` to the fixtures."""
    is_wall = (site.kind == WALL)[:, None]
    backing = is_wall & (walls.cos > 0.98) & (walls.apart[3] < 0.04) & (walls.by > 0)
    backing = backing & (walls.bx.abs() + 0.35 * layout.size[..., :1] < site.half[:, None, :, 0])
    excused = wished(layout, "middle") | wished(layout, "behind", "between").any(-1)
    unbacked = among(layout, ALWAYS_BACKED) & ~backing.any(-1) & ~excused

    scene = _Scene(layout, p, walls, is_wall)
    odd = scene.adrift() | scene.viewless() | scene.unpaired(optional) | scene.jumbled()
    # Habits give way to what the prompt says of a piece, but for standing against a wall.
    return (unbacked | odd & ~told(layout)) & ~layout.fixed


class _Scene:
    """The measures that the tests share. Each test gives [B, N]."""

    def __init__(self, layout: Layout, p: Pairs, walls: Pairs, is_wall: Tensor) -> None:
        self.layout, self.p, self.gap, self.others, wall_gap = layout, p, p.gap, others(layout), walls.gap
        self.width, self.depth = layout.size[:, None, :, :2].unbind(-1)  # of the column's piece
        self.seated = (p.ay > 0) & (p.ax.abs() < p.reach[0] - layout.size[..., :1] / 2 + 0.03) & (self.gap < 0.3)
        self.at_table = self.any(TABLES, self.seated)
        self.standing = self.others & ~among(layout, HANGING)[:, None]
        self.by_wall = best(wall_gap, is_wall)[0] < 0.3
        self.view = best(wall_gap, is_wall & (walls.cos < -0.7) & (walls.ay > 0) & (walls.apart[2] < -0.2))[0]

    def are(self, *names: str) -> Tensor:
        return among(self.layout, names)

    def any(self, names: Collection[str], suits: Tensor | bool = True) -> Tensor:
        """Whether another piece, of these categories, `suits` [B, N, N] each one."""
        return (self.are(*names)[:, None] & self.others & suits).any(-1)

    def adrift(self) -> Tensor:
        """The pieces that stand far from what they go with, or have no business away from the walls."""
        p, gap, are = self.p, self.gap, self.are
        company = best(gap, self.standing)[0]
        at_arm = (gap < 0.35) & (p.by < self.depth / 2)
        looks_at = (gap < 2) & (p.ax.abs() < 0.7 * p.ay + 0.3)
        at_foot = self.any(BEDS, (gap < 0.3) & (p.apart[2] < -0.2)) | self.at_table
        in_the_open = (
            are("stool") & ~self.any(SOFAS | LOUNGERS | {"coffee_table"}, gap < 0.45) & ~at_foot
            | are("coffee_table", *LOUNGERS) & (company > 0.9)
            | are("plant") & ~self.any(SOFAS, at_arm)
            | are("side_table", "floor_lamp") & ~self.any(SOFAS | BEDS | LOUNGERS | {"desk"}, at_arm)
            | are(*LOUNGERS) & self.any(SOFAS) & ~self.at_table & ~self.any(SOFAS | {"coffee_table"}, looks_at)
            | are("desk") & (self.any(BEDS | SOFAS) | (are("desk").cumsum(-1) > 1))
        )
        lights_a_wall = are(*HANGING) & self.by_wall & (company > -0.05)
        return in_the_open & ~self.by_wall | are("side_table", "floor_lamp") & (company > 0.6) | lights_a_wall

    def viewless(self) -> Tensor:
        """A seat needs something to look at other than a wall, a cupboard or another seat's back."""
        p, are = self.p, self.are
        blocked = (self.seated & self.standing & ~are("coffee_table", "side_table", "stool")[:, None]).any(-1)
        behind_another = self.any(SOFAS, (p.cos > 0.9) & (p.ay > 0) & (p.apart[0] < -0.5) & (self.gap < 2))
        return (
            are(*SOFAS) & ((self.view < 0.55) | behind_another)
            | are("coffee_table") & (self.view < 0.3)
            | are(*LOUNGERS) & ((self.view < 0.8) | blocked) & ~self.at_table
        )

    def unpaired(self, optional: Tensor) -> Tensor:
        """The pieces that do not stand as they should to what they belong with."""
        p, are, seated = self.p, self.are, self.seated

        def lacks(name: str, partners: frozenset[str], suits: Tensor, needed: bool) -> Tensor:
            """With no partner in the room, a piece is odd only if it needs one and may go."""
            return are(name) & ~self.any(partners, suits) & (self.any(partners) | optional & needed)

        ahead = (p.ay > 0) & (p.ax.abs() < 0.7) & self.others
        screens = ahead & (are("dining_table", "desk")[:, None] | are(*LOUNGERS)[:, None] & (p.ax.abs() < 0.6))
        sight = torch.minimum(best(p.ay, screens)[0], self.view + 0.5).clamp(max=FURTHEST_SCREEN)
        sitters = (seated & are(*SEATS)[..., None]).sum(1)
        could_sit = (are("chair", *DINERS).sum(-1, keepdim=True) > 1) | optional
        bare_desk = (are("desk", "dressing_table") & (sitters == 0)).any(-1, keepdim=True)
        has_diners = (seated & are(*DINERS)[..., None]).any(1)
        return (
            lacks("nightstand", BEDS, (self.gap < 0.3) & (p.by < -self.depth / 5), True)
            | lacks("dining_chair", TABLES, seated, True)
            | lacks("bar_stool", TABLES, seated, True)
            | lacks("coffee_table", SOFAS, (p.bx.abs() < self.width / 2) & (p.by > 0) & (p.by < 2.18), False)
            | lacks("tv_stand", SOFAS | BEDS, (p.cos < -0.96) & ahead & (p.ay < sight[..., None]), False)
            | are("dining_table") & (sitters < 2) & could_sit
            | are("chair", "dining_chair") & ~self.at_table & bare_desk
            | are(*SEATS - DINERS) & self.any(TABLES, seated & has_diners[:, None])
            | are("stool") & self.any(DINERS, self.gap < 0.3) & self.any({"dining_table"})
        )

    def jumbled(self) -> Tensor:
        """A lamp near an earlier one that it forms no row with, a second over a bed, or a small piece doubled."""
        p, gap, category = self.p, self.gap, self.layout.category
        lamps, stools = self.are(*HANGING), self.are("stool")
        no_row = (category[:, :, None] != category[:, None]) | (p.ax.abs().minimum(p.ay.abs()) > 0.05)
        loose = ~(self.standing & (gap < -0.1)).any(-1)
        near = gap < torch.where(loose[:, :, None] | loose[:, None], 1.0, 0.5)
        over_bed = lamps & self.any(BEDS, (gap < -0.1) & (p.bx.abs() < self.width / 2))
        benches = both(stools, stools) & (gap < 0.9) & (p.apart[0] < -0.6)
        twins = self.are("side_table", "floor_lamp")[..., None] & (category[:, :, None] == category[:, None])
        return (
            (twins & (gap < 0.5) | both(lamps, lamps) & near & no_row | both(over_bed, over_bed) | benches)
            .tril(-1)
            .any(-1)
        )
