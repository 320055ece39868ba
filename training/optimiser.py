"""Muon for the blocks' matrices, Adam for the rest, and a running average of the weights.

torch's own Muon needs 2.9, and takes one matrix at a time.
"""

import copy
from collections import defaultdict

import torch
from torch import Tensor

from ..core.model.device import has_bfloat16
from ..core.model.network import Network

RATE, DECAY, MOMENTUM = 2e-3, 0.04, 0.95


def orthogonalise(matrices: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near to 1 (Jordan et al. 2024)."""
    tall = matrices.shape[-2] > matrices.shape[-1]
    x = (matrices.mT if tall else matrices).to(torch.bfloat16 if has_bfloat16(matrices.device) else torch.float32)
    x = x / (x.norm(dim=(-2, -1), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return (x.mT if tall else x).float()


class Optimiser:
    def __init__(self, network: Network) -> None:
        self.weights: list[Tensor] = list(network.parameters())
        self.average = copy.deepcopy(network).requires_grad_(False)
        self.first, self.second = ([torch.zeros_like(p) for p in self.weights] for _ in range(2))
        self.steps = self.weights[0].new_zeros(())
        self.matrices = defaultdict(list)
        for k, (name, p) in enumerate(network.named_parameters()):
            if p.ndim == 2 and min(p.shape) >= 64 and not name.startswith(("count", "style")):
                self.matrices[p.shape].append(k)

    def state(self) -> dict[str, Tensor]:
        """Every tensor that a checkpoint holds; write into them to resume."""
        tensors = [self.steps, *self.weights, *self.first, *self.second, *self.average.parameters()]
        return {str(k): tensor.detach() for k, tensor in enumerate(tensors)}

    @torch.no_grad()
    def step(self, gradients: list[Tensor], rate: Tensor) -> None:
        self.steps += 1
        norm = torch.stack(torch._foreach_norm(gradients)).norm()
        torch._foreach_mul_(gradients, 1 / norm.clamp(min=1))
        torch._foreach_lerp_(self.first, gradients, 1 - MOMENTUM)
        torch._foreach_lerp_(self.second, torch._foreach_mul(gradients, gradients), 0.01)
        spread = torch._foreach_sqrt(torch._foreach_div(self.second, 1 - 0.99**self.steps))
        updates = list(torch._foreach_div(self.first, torch._foreach_add(spread, 1e-8)))
        ahead = torch._foreach_lerp(gradients, self.first, MOMENTUM)
        for shape, members in self.matrices.items():
            scaled = orthogonalise(torch.stack([ahead[k] for k in members])) * (0.2 * max(shape) ** 0.5)
            for k, update in zip(members, scaled.contiguous(), strict=True):
                updates[k] = update
        torch._foreach_add_(updates, self.weights, alpha=DECAY)
        torch._foreach_sub_(self.weights, torch._foreach_mul(updates, RATE * rate))
        averaged: list[Tensor] = list(self.average.parameters())
        pace = (9 / (8 + self.steps)).clamp(min=0.002)
        torch._foreach_add_(averaged, torch._foreach_mul(torch._foreach_sub(self.weights, averaged), pace))
