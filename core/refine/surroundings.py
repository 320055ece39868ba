"""The measures of what stands round each piece, which the tests of habit and of comfort share."""

from collections.abc import Collection

from torch import Tensor

from ..boxes import bodies, fixtures, relate
from ..categories import HANGING, TABLES
from ..tensors import WALL, Layout, Site, among, best, others


class Surroundings:
    """Of a row's piece: `p` relates it to the other pieces, and `walls` to the fixtures."""

    def __init__(self, layout: Layout, site: Site) -> None:
        p, walls = relate(bodies(layout), bodies(layout)), relate(bodies(layout), fixtures(site))
        self.layout, self.site, self.p, self.walls = layout, site, p, walls
        self.gap, self.others, self.is_wall = p.gap, others(layout), (site.kind == WALL)[:, None]
        self.width, self.depth = layout.size[:, None, :, :2].unbind(-1)  # of the column's piece
        self.standing = self.others & ~among(layout, HANGING)[:, None]
        self.seated = (p.ay > 0) & (p.ax.abs() < p.reach[0] - layout.size[..., :1] / 2 + 0.03) & (self.gap < 0.3)
        self.at_arm = (self.gap < 0.35) & (p.by < self.depth / 2)
        self.at_table = self.any(TABLES, self.seated)
        wall_gap, ahead = walls.gap, (walls.cos < -0.7) & (walls.ay > 0) & (walls.apart[2] < -0.2)
        self.to_wall, self.view = best(wall_gap, self.is_wall)[0], best(wall_gap, self.is_wall & ahead)[0]

    def are(self, *names: str) -> Tensor:
        return among(self.layout, names)

    def any(self, names: Collection[str], suits: Tensor | bool = True) -> Tensor:
        """[B, N]: whether another piece, of these categories, `suits` [B, N, N] each one."""
        return (self.are(*names)[:, None] & self.others & suits).any(-1)
