"""Closes slots: gaps beside a piece that are too narrow to walk in or to clean."""

import torch
from torch import Tensor

from ..boxes import bodies, fixtures, relate, side_of, together
from ..categories import BEDS, HANGING, SOFAS, STORAGE
from ..tensors import WALL, Layout, Site, among, best, others, pick, trait
from .contacts import zones
from .groups import WALL_GAP
from .relations import told, wished
from .ties import SOFT, Ties

# The widest slot, in metres, across which a piece goes to the wall.
NARROW, WIDEST = 0.3, {"wardrobe": 0.8, "dining_table": 0.6, "plant": 0.6, "single_bed": 0.55, "bunk_bed": 0.55}
WIDEST_FILLED = 0.5  # the same for the slot that a wardrobe grows to fill


def into_corners(layout: Layout, site: Site, ties: Ties, backed: Tensor, central: Tensor, gentle: bool) -> None:
    """Draws pieces across an empty slot to the wall, and into a wished corner. The `central` ones stay."""
    walls, p = relate(bodies(layout), fixtures(site)), relate(bodies(layout), bodies(layout))
    facing_it = (site.kind == WALL)[:, None] & (walls.by > 0) & (walls.apart[2] < 0)
    corner = wished(layout, "corner") & ~layout.fixed
    reach = torch.full_like(layout.base, NARROW)
    for name, width in () if gentle else WIDEST.items():
        reach = torch.where(among(layout, {name}), width, reach)
    placed = central | told(layout) | wished(layout, "next_to", "left", "right", "around").any(1)
    free = among(layout, {"dining_table", "plant", "floor_lamp", "desk"}) & ~backed & ~layout.fixed
    sideways = backed & among(layout, STORAGE | BEDS | SOFAS | {"desk", "dressing_table", "shelf"})
    standing = others(layout) & ~among(layout, HANGING)[:, None]
    stiffness = SOFT * (0.6 * layout.size[..., 0] * layout.size[..., 1]).clamp(min=1)  # heavy pieces arrive as soon
    stiffness = stiffness * (1 + among(layout, {"dining_table"}))  # with its chairs
    for way, closes, wishes, abreast in (
        (walls.cos.abs() < 0.5, sideways | free, corner, p.apart[1] < 0),
        (walls.cos.abs() >= 0.5, free, corner & ~backed, p.apart[0] < 0),
    ):
        gap, wall = best(walls.apart[3], facing_it & way)
        from_wall = pick(walls.by.mT, wall)
        taken = (standing & abreast & (from_wall > -0.5) & (from_wall < gap[..., None] + 0.05)).any(-1)
        drawn = wishes & (gap < 9) | closes & (gap < reach) & ~taken & ~placed
        normal = pick(site.front, wall)
        ties.hold(normal, layout.position - normal * (gap - WALL_GAP)[..., None], drawn * stiffness)


def fit_wardrobes(layout: Layout, site: Site) -> Layout:
    """Widens a wardrobe that is the model's own up to a wall that it stops just short of."""
    p = relate(bodies(layout), together(bodies(layout), zones(site)))
    is_wall = torch.cat([torch.zeros_like(layout.present), site.kind == WALL], 1)
    seen = torch.cat([layout.present & ~among(layout, HANGING), site.kind > 0], 1)[:, None]
    # What stands just ahead of the slot would keep the new doors shut.
    in_line = seen & (p.apart[1] < torch.where(p.ay > 0, 0.45, -0.005))
    width, grown = layout.size[..., :1], []
    for side in (-1, 1):
        gap, nearest = best(p.apart[0], in_line & (side * p.ax + p.reach[0] > width + 0.01))
        grown.append((gap - WALL_GAP).clamp(min=0) * (pick(is_wall, nearest) & (gap < WIDEST_FILLED)))
    left, right = (grow[..., None] for grow in grown)
    fits = width + left + right < trait(layout.category, "high")[..., :1]
    fits = fits & (among(layout, {"wardrobe"}) & ~layout.known[..., 3])[..., None]
    return layout._replace(
        position=layout.position + side_of(layout.front) * fits * (right - left) / 2,
        size=torch.cat([width + fits * (left + right), layout.size[..., 1:]], -1),
    )
