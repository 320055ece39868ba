"""Linear constraints that hold pieces to their wall and their group while repair moves them."""

import torch
from torch import Tensor

from ..boxes import along, dot, side_of
from ..categories import HANGING
from ..tensors import Layout, among, pick

RIGID, SOFT = 3000.0, 0.5  # stiffness, against masses of about 1
FIXED_MASS = 1e7


class Ties:
    """Each tie says axis . (position - its leader's position) = target; one with no leader holds to the room."""

    def __init__(self, layout: Layout) -> None:
        self.leader = torch.full_like(layout.category, -1)  # of the group that a piece follows
        self._rows: list[tuple[Tensor, Tensor, Tensor, Tensor]] = []
        self._axis, self._offset = layout.front, torch.zeros_like(layout.position)
        self._stiffness = torch.zeros_like(layout.position)

    def hold(self, axis: Tensor, point: Tensor, stiffness: Tensor) -> None:
        """Keeps each piece level with a point of the room along an axis."""
        self.align(torch.full_like(self.leader, -1), axis, dot(axis, point), stiffness)

    def align(self, leader: Tensor, axis: Tensor, target: Tensor, stiffness: Tensor) -> None:
        self._rows.append((leader, axis, target, stiffness))

    def follow(
        self,
        layout: Layout,
        chosen: Tensor,
        leader: Tensor,
        offset: tuple[Tensor, Tensor],
        front: Tensor | None = None,
        stiffness: tuple[Tensor | float, Tensor | float] = (RIGID, RIGID),
    ) -> Layout:
        """Puts the chosen pieces that follow nothing yet at an offset (side, ahead) in their leader's frame.

        A pinned follower stays, and draws its leader to it instead if it already faces the right way.
        """
        axis = pick(layout.front, leader)
        front = layout.front if front is None else front
        chosen = chosen & (self.leader < 0)
        draws = (dot(front, layout.front) > 0.98) & ~among(layout, HANGING)
        strength = torch.stack([(chosen & (~layout.fixed | draws)) * k for k in stiffness], -1)
        self.leader = torch.where(chosen, leader, self.leader)
        self._axis = torch.where(chosen[..., None], axis, self._axis)
        self._offset = torch.where(chosen[..., None], torch.stack(offset, -1), self._offset)
        self._stiffness = torch.where(chosen[..., None], strength, self._stiffness)
        moves = (chosen & ~layout.fixed)[..., None]
        position = torch.where(moves, pick(layout.position, leader) + along(axis, *offset), layout.position)
        return layout._replace(position=position, front=torch.where(moves, front, layout.front))

    def solvers(self, layout: Layout) -> list[tuple[Tensor, Tensor, Tensor]]:
        """With all ties, then with the rigid ones alone: (compliance [B, 2N, 2N], rest [B, 2N, 1], mass [B, 2N, 1]).

        The p nearest to q that honours the ties, min M |p - q|^2 + K |A p - c|^2, is compliance (M q) + rest.
        """
        rows = self._rows + [
            (self.leader, axis, self._offset[..., k], self._stiffness[..., k])
            for k, axis in enumerate((side_of(self._axis), self._axis))
        ]
        leader, axis, target, stiffness = (torch.cat(column, 1) for column in zip(*rows, strict=True))
        slots = torch.arange(layout.present.shape[1], device=leader.device)
        signs = (slots.repeat(len(rows))[:, None] == slots).float() - (leader[..., None] == slots).float()
        precise = torch.float32 if leader.is_mps else torch.float64
        a = (signs[..., None] * axis[:, :, None]).flatten(2).to(precise)
        mass = torch.where(among(layout, HANGING), 0.05, 0.2 + layout.size[..., 0] * layout.size[..., 1])
        mass = torch.where(layout.fixed, FIXED_MASS, mass)[..., None].expand(-1, -1, 2).flatten(1).to(precise)
        weighted = (a * torch.stack([stiffness, stiffness * (stiffness >= RIGID)])[..., None]).mT
        compliance = invert(torch.diag_embed(mass) + weighted @ a)
        rest = compliance @ (weighted @ target[..., None].to(precise))
        return [(c, r, mass[..., None].float()) for c, r in zip(compliance.float(), rest.float(), strict=True)]


def invert(matrix: Tensor) -> Tensor:
    """Inverts positive definite matrices by sweeps, which unlike LAPACK's routines can run inside a CUDA graph."""
    for k, basis in enumerate(torch.eye(matrix.shape[-1], dtype=matrix.dtype, device=matrix.device)):
        pivot = matrix[..., k : k + 1, k]
        row = (matrix[..., k, :] * (1 - basis) + basis) / pivot
        column = matrix[..., k] * (1 - basis) - basis
        matrix = matrix * torch.outer(1 - basis, 1 - basis) - column[..., None] * row[..., None, :]
    return matrix
