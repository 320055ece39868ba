"""The forward process and its reversal.

Corruption runs in two stretches. Geometry goes first: x_t = alpha_t x_0 + sigma_t eps, with alpha_t = cos(pi t / 2)
and sigma_t = sin(pi t / 2), and the network predicts v = alpha_t eps - sigma_t x_0. Once geometry is pure noise,
at t = 1, categories are absorbed one by one into a mask. So the reverse process settles what a room holds before
where it stands, and several candidates can share their categories.
"""

import math

import torch
from torch import Tensor

from ..boxes import unit
from ..tensors import Layout, Site, trait

POSITION_SCALE, FRONT_SCALE = 1.8, 1.4  # to about unit variance
FORGETTING = 5  # 1 would be the posterior of the forward process


def size_scales(count: int) -> Tensor:
    """[count, 2, 3]: the middle and the spread of each category's log size, by the table. Weights keep their own."""
    low, usual, high = (trait(torch.arange(count), column).log() for column in ("low", "usual", "high"))
    return torch.stack([usual, (high - low) / 4], 1)


def to_state(layout: Layout, site: Site, scales: Tensor) -> Tensor:
    """x_0 [B, N, 7]: position over the room's half extent, standardised log size, and front."""
    middle, spread = scales[layout.category].unbind(-2)
    size = (layout.size.log() - middle) / spread
    return torch.cat([layout.position / site.extent[:, None] * POSITION_SCALE, size, layout.front * FRONT_SCALE], -1)


def from_state(x: Tensor, layout: Layout, site: Site, scales: Tensor) -> Layout:
    middle, spread = scales[layout.category].unbind(-2)
    size = (middle + x[..., 2:5].clamp(-8, 6) * spread).exp()
    position = x[..., :2] * site.extent[:, None] / POSITION_SCALE
    return layout._replace(position=position, size=size, front=unit(x[..., 5:]))


def corrupt(x_0: Tensor, t: Tensor, eps: Tensor) -> tuple[Tensor, Tensor]:
    """x_t and v, for t [B]."""
    alpha, sigma = (t * math.pi / 2).cos()[:, None, None], (t * math.pi / 2).sin()[:, None, None]
    return alpha * x_0 + sigma * eps, alpha * eps - sigma * x_0


def estimate(x_t: Tensor, v: Tensor, t: float) -> Tensor:
    """x_0 = alpha_t x_t - sigma_t v."""
    return math.cos(t * math.pi / 2) * x_t - math.sin(t * math.pi / 2) * v


def step_back(x_t: Tensor, x_0: Tensor, t: float, s: float, eps: Tensor) -> Tensor:
    """A draw of x_s given x_t and x_0, for s < t, with the forward process's marginals (Song et al. 2021).

    It keeps less of x_t's noise than q(x_s | x_t, x_0) does, which lets two pieces that took one place come apart.
    """
    (alpha_t, sigma_t), (alpha_s, sigma_s) = ((math.cos(u * math.pi / 2), math.sin(u * math.pi / 2)) for u in (t, s))
    kept = (alpha_t * sigma_s / (alpha_s * sigma_t)) ** FORGETTING
    return alpha_s * x_0 + sigma_s * (kept * (x_t - alpha_t * x_0) / sigma_t + math.sqrt(1 - kept**2) * eps)
