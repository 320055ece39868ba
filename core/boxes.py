"""How oriented boxes stand to one another, for all pairs at once."""

from typing import NamedTuple

import torch
from torch import Tensor

from .tensors import Layout, Site, each


class Boxes(NamedTuple):
    centre: Tensor  # [B, N, 2]
    front: Tensor  # [B, N, 2]
    half: Tensor  # [B, N, 2] half width and half depth


class Pairs(NamedTuple):
    """Row box a and column box b; each field is [B, N, M] unless it says otherwise."""

    ax: Tensor  # b's centre to the side of a's
    ay: Tensor  # b's centre ahead of a's
    bx: Tensor  # a's centre to the side of b's
    by: Tensor  # a's centre ahead of b's
    cos: Tensor  # of the angle between the fronts
    sin: Tensor
    reach: Tensor  # [4, ...] both boxes' half lengths summed, along the four axes above
    apart: Tensor  # [4, ...] the space between the boxes along those axes

    @property
    def gap(self) -> Tensor:
        """The distance between the boxes (exact for parallel ones), or minus the depth of their overlap."""
        squares = self.apart.clamp(min=0).square()
        return torch.maximum(squares[0] + squares[1], squares[2] + squares[3]).sqrt() + self.apart.amax(0).clamp(max=0)


def dot(a: Tensor, b: Tensor) -> Tensor:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def length(a: Tensor) -> Tensor:
    return dot(a, a).sqrt()


def unit(a: Tensor) -> Tensor:
    return a / length(a).clamp(min=1e-6)[..., None]


def sign(value: Tensor) -> Tensor:
    """Never 0."""
    return torch.where(value < 0, -1.0, 1.0)


def side_of(front: Tensor) -> Tensor:
    """A box's own +X: to the right of someone who looks at its front."""
    return torch.stack([-front[..., 1], front[..., 0]], -1)


def along(front: Tensor, side: Tensor, ahead: Tensor) -> Tensor:
    """A vector given in a box's frame, in the room's."""
    return side_of(front) * side[..., None] + front * ahead[..., None]


def bodies(layout: Layout) -> Boxes:
    return Boxes(layout.position, layout.front, layout.size[..., :2] / 2)


def fixtures(site: Site) -> Boxes:
    return Boxes(site.centre, site.front, site.half)


def together(*boxes: Boxes) -> Boxes:
    return each(lambda *fields: torch.cat(fields, 1), *boxes)


def relate(a: Boxes, b: Boxes) -> Pairs:
    (px, py), (fx, fy), (aw, ad) = (field[:, :, None].unbind(-1) for field in a)
    (qx, qy), (gx, gy), (bw, bd) = (field[:, None].unbind(-1) for field in b)
    dx, dy = qx - px, qy - py
    cos, sin = fx * gx + fy * gy, fy * gx - fx * gy
    c, s = cos.abs(), sin.abs()
    ax, ay, bx, by = dy * fx - dx * fy, dx * fx + dy * fy, dx * gy - dy * gx, -(dx * gx + dy * gy)
    reach = torch.stack([aw + c * bw + s * bd, ad + s * bw + c * bd, bw + c * aw + s * ad, bd + s * aw + c * ad])
    return Pairs(ax, ay, bx, by, cos, sin, reach, torch.stack([ax, ay, bx, by]).abs() - reach)
