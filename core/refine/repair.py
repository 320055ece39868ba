"""Moves pieces apart while their ties hold. Sizes and angles stay, so every step is a few closed-form operations."""

import torch
from torch import Tensor
from torch.nn import functional as F

from ..tensors import Layout, Site
from .contacts import Contacts, axes, contacts, wished_gaps
from .finish import finish, rest
from .slots import fit_wardrobes
from .ties import Ties

STEPS = 22, 14  # with every constraint, then with only those that may not give way
MARGIN, LONGEST_PUSH = 0.006, 0.12
Bounds = tuple[Tensor, Tensor | None]  # the least and, if any, the greatest gap of each contact


class Forces:
    """The push on each piece, along the axis that frees each of its contacts soonest."""

    def __init__(self, found: Contacts, layout: Layout) -> None:
        self.slots = layout.present.shape[1]
        self.x, self.y = axes(found)
        self.start, self.reach = layout.position, found.pairs.reach
        self.offset = torch.stack([-found.pairs.ax, -found.pairs.ay, found.pairs.bx, found.pairs.by])

    def __call__(self, position: Tensor, least: Tensor, most: Tensor | None, weight: Tensor) -> Tensor:
        moved = (position - self.start).movedim(-1, 0)
        columns = F.pad(moved, (0, least.shape[2] - self.slots))
        dx, dy = moved.repeat(1, 1, 2)[..., None] - columns[:, :, None]
        offset = self.offset + self.x * dx + self.y * dy
        apart = offset.abs() - self.reach
        gap = apart.amax(0)
        push = (least - gap).clamp(0, LONGEST_PUSH)
        if most is not None:
            push = push - (gap - most).clamp(0, LONGEST_PUSH)
        # Parallel boxes have each axis twice, so axes that tie share the push.
        chosen = (apart - gap + 1e-4).sign().clamp(min=0)
        push = chosen * offset.sign() * (push * weight / chosen.sum(0))
        force = torch.stack([(push * self.x).sum(0), (push * self.y).sum(0)])
        on_probes = force.sum(-1)
        on_bodies = force[..., : self.slots].mT.contiguous().sum(-1)
        return (on_probes[..., : self.slots] + on_probes[..., self.slots :] - on_bodies).movedim(0, -1)


def repair(layout: Layout, site: Site, ties: Ties) -> Layout:
    found, slots = contacts(layout, site), layout.present.shape[1]
    strict = torch.where(found.solid | found.clear, MARGIN, -9.0)
    least, most = wished_gaps(layout, site)
    least = F.pad(least, (0, 0, 0, slots), value=-9.0).maximum(torch.where(found.roomy, 0.0, strict))
    return _push(layout, site, ties, found, [(least, F.pad(most, (0, 0, 0, slots), value=99.0)), (strict, None)])


def _push(layout: Layout, site: Site, ties: Ties, found: Contacts, bounds: list[Bounds]) -> Layout:
    """Moves pieces toward the `bounds` of each stretch of STEPS."""
    forces, slots = Forces(found, layout), layout.present.shape[1]
    share = torch.where(found.solid | found.clear, 0.6, 0.3)
    share = torch.cat([share[..., :slots] * 0.6, share[..., slots:]], 2)  # two bodies meet in both their rows
    position, solvers = layout.position, ties.solvers(layout)
    # A push is sized by how readily both sides give, so a heavy group clears as quickly as a stool.
    give = solvers[1][0].diagonal(dim1=1, dim2=2).unflatten(1, (-1, 2)).amax(-1)
    weight = share / (give.repeat(1, 2)[..., None] + F.pad(give, (0, site.kind.shape[1]))[:, None]).clamp(min=0.03)
    for steps, (compliance, resting, mass), limits in zip(STEPS, solvers, bounds, strict=True):
        for step in range(steps):
            load = mass * position.flatten(1)[..., None]
            if step:
                load = load + forces(position, *limits, weight).flatten(1)[..., None]
            position = ((compliance * load.mT).sum(-1) + resting[..., 0]).unflatten(1, (-1, 2))
    return layout._replace(position=torch.where(layout.fixed[..., None], layout.position, position))


def refine(layout: Layout, site: Site, gentle: bool = False) -> Layout:
    layout, ties = finish(rest(layout, site), site, gentle)
    return fit_wardrobes(repair(rest(layout, site), site, ties), site)


def part(layout: Layout, site: Site) -> Layout:
    """Only pushes apart what overlaps, for a room too full to be finished."""
    layout = rest(layout, site)
    found = contacts(layout, site)
    touching: Bounds = torch.where(found.solid, 0.0, -9.0), None
    return _push(layout, site, Ties(layout), found, [touching, touching])


def nudge(layout: Layout, site: Site) -> Tensor:
    """Guidance: one push [B, N, 2] on a sample that is still noisy."""
    layout = rest(layout, site)
    found, slots = contacts(layout, site), layout.present.shape[1]
    least, most = wished_gaps(layout, site)
    least = F.pad(least, (0, 0, 0, slots), value=-9.0).maximum(torch.where(found.solid | found.clear, 0.0, -9.0))
    return Forces(found, layout)(
        layout.position, least, F.pad(most, (0, 0, 0, slots), value=99.0), torch.ones_like(least)
    )
