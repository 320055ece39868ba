"""The reverse process. Whatever `layout.known` marks comes back exactly; all randomness is passed in."""

from collections.abc import Callable

import torch
from torch import Tensor

from ..categories import BEDS
from ..tensors import FRONT, GEOMETRY, POSITION, SIZE, Layout, Site, among
from .diffusion import POSITION_SCALE, estimate, from_state, step_back, to_state
from .network import Network

STEPS = 12
TIMES = [(1 - step / STEPS) ** 1.25 for step in range(STEPS + 1)]
GUIDED = 4, 6, 8  # the steps at which constraints push on the estimate
Guide = Callable[[Layout, Site], Tensor]


def reveal(network: Network, layout: Layout, site: Site, logit_bias: Tensor, eps: Tensor, steps: int) -> Tensor:
    """Categories [B, N], with up to `steps` masked ones drawn in turn, each given the others.

    `logit_bias` [B, N, C] holds Gumbel noise, and is very low for what a slot may not be. `eps` is [B, N, 7].
    """
    context, t = network.context(layout, site, None), torch.ones_like(site.area)
    x = torch.where(layout.known[..., GEOMETRY], to_state(layout, site, network.sizes), eps)
    every = torch.arange(logit_bias.shape[-1], device=x.device)
    beds = among(layout._replace(category=every, present=every > 0), BEDS)
    for _ in range(steps):
        masked = layout.present & (layout.category == 0)
        logits = network(x, t, layout, site, context)[1] + logit_bias
        logits = logits - 50.0 * beds * among(layout, BEDS).any(-1)[:, None, None]  # a second bed only on request
        drawn = logits[..., 1:].argmax(-1) + 1
        layout = layout._replace(category=torch.where(masked & (masked.cumsum(-1) == 1), drawn, layout.category))
    return layout.category


def arrange(
    network: Network, layout: Layout, site: Site, text: Tensor | None, eps: Tensor, guide: Guide | None
) -> Layout:
    """Draws the geometry that is not known. `eps` is [B, STEPS, N, 7]."""
    context, known = network.context(layout, site, text), layout.known
    given, x = to_state(layout, site, network.sizes), eps[:, 0]
    for step, (t, s) in enumerate(zip(TIMES, TIMES[1:], strict=False)):
        x = torch.where(known[..., GEOMETRY], given, x)
        x_0 = estimate(x, network(x, torch.full_like(site.area, t), layout, site, context)[0], t)
        if guide and step in GUIDED:
            push = guide(from_state(torch.where(known[..., GEOMETRY], given, x_0), layout, site, network.sizes), site)
            x_0 = torch.cat([x_0[..., :2] + push / site.extent[:, None] * POSITION_SCALE, x_0[..., 2:]], -1)
        x = step_back(x, x_0, t, s, eps[:, (step + 1) % STEPS])
    drawn = from_state(x, layout, site, network.sizes)
    return layout._replace(
        position=torch.where(known[..., POSITION], layout.position, drawn.position),
        size=torch.where(known[..., SIZE], layout.size, drawn.size),
        front=torch.where(known[..., FRONT], layout.front, drawn.front),
    )
