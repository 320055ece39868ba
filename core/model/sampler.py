"""The reverse process. Whatever `layout.known` marks comes back exactly; all randomness is passed in."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from ..tensors import FRONT, GEOMETRY, KIND, POSITION, SIZE, Layout, Site
from .diffusion import POSITION_SCALE, estimate, from_state, step_back, to_state
from .network import Network

DARING = 2.0  # scales the first steps' noise on positions and fronts, where usual samples were not good enough
Steer = Callable[[Layout, int], Tensor]
Guide = Callable[[Layout, Site], Tensor]


class Schedule(NamedTuple):
    times: tuple[float, ...]  # at which the network is asked; most where collisions are settled
    size_noise: float  # scales the noise added to sizes on the way, since few steps narrow them
    larger: float = 0.0  # the mean of that noise on widths and depths
    guided: tuple[int, ...] = ()  # the steps at which constraints push on the estimate


PLAIN = Schedule((1, 0.68, 0.5, 0.39, 0.31, 0.25, 0.2, 0.155, 0.115, 0.08, 0.05, 0.02), 1.35)
# Repair settles the last centimetres, so fewer steps do. Selection favours small pieces, so these lean to larger ones.
GUIDED = Schedule((1, 0.62, 0.43, 0.31, 0.22, 0.145, 0.08, 0.03), 1.6, 0.07, (2, 4))


def reveal(
    network: Network,
    layout: Layout,
    site: Site,
    bias: Tensor,
    shut: Tensor,
    eps: Tensor,
    steps: int,
    steer: Steer | None,
) -> Tensor:
    """Categories [B, N], with up to `steps` masked ones drawn in turn, each given the others.

    `bias` [B, N, C] holds Gumbel noise, and is very low for what a slot may not be; `eps` is [B, N, 7]. A free slot
    that draws a `shut` [B, C] category stays empty, as 0, so that shutting out chairs does not bring in sofas.
    """
    context, t = network.context(layout, site, None), torch.ones_like(site.area)
    x = torch.where(layout.known[..., GEOMETRY], to_state(layout, site, network.sizes), eps)
    for _ in range(steps):
        masked = layout.present & (layout.category == 0)
        logits = network(x, t, layout, site, context)[1] + bias
        if steer:
            logits = logits + steer(layout, logits.shape[-1])[:, None]
        drawn, turn = logits[..., 1:].argmax(-1) + 1, masked & (masked.cumsum(-1) == 1)
        empty = turn & shut.gather(1, drawn) & ~layout.known[..., KIND]
        layout = layout._replace(
            category=torch.where(turn & ~empty, drawn, layout.category), present=layout.present & ~empty
        )
    return layout.category


def daring(eps: Tensor) -> Tensor:
    """Noise for `arrange` that also tries the walls and corners which the network thinks less likely."""
    bold = eps.clone()
    bold[:, :3, :, :2] *= DARING
    bold[:, :3, :, 5:] *= DARING
    return bold


def arrange(
    network: Network, layout: Layout, site: Site, text: Tensor | None, eps: Tensor, schedule: Schedule, guide: Guide
) -> Layout:
    """Draws the geometry that is not known. `eps` is [B, steps, N, 7]."""
    context, known = network.context(layout, site, text), layout.known
    given, x = to_state(layout, site, network.sizes), eps[:, 0]
    x_y, w_d, h, front = eps.roll(-1, 1).split([2, 2, 1, 2], -1)
    eps = torch.cat([x_y, schedule.size_noise * (w_d + schedule.larger), schedule.size_noise * h, front], -1)
    for step, (t, s) in enumerate(pairwise((*schedule.times, 0))):
        x = torch.where(known[..., GEOMETRY], given, x)
        x_0 = estimate(x, network(x, torch.full_like(site.area, t), layout, site, context)[0], t)
        if step in schedule.guided:
            push = guide(from_state(torch.where(known[..., GEOMETRY], given, x_0), layout, site, network.sizes), site)
            x_0 = torch.cat([x_0[..., :2] + push / site.extent[:, None] * POSITION_SCALE, x_0[..., 2:]], -1)
        x = step_back(x, x_0, t, s, eps[:, step])
    drawn = from_state(x, layout, site, network.sizes)
    return layout._replace(
        position=torch.where(known[..., POSITION], layout.position, drawn.position),
        size=torch.where(known[..., SIZE], layout.size, drawn.size),
        front=torch.where(known[..., FRONT], layout.front, drawn.front),
    )
