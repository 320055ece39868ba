"""The denoiser: a time-conditioned transformer over an unordered set of pieces.

Pieces attend to one another and to the room's fixtures. How each pair stands gives the attention its bias and is
summed into its values. No layer knows a slot's index, so the network is equivariant under reordering.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..boxes import Boxes, along, bodies, fixtures, relate, side_of, together
from ..brief import ROOM_RELATIONS
from ..categories import CATEGORIES
from ..room import ROOM_TYPES
from ..tensors import GEOMETRY, OBSTACLE, PAIR_WISHES, Layout, Site
from .diffusion import from_state, size_scales
from .layers import LargeLinear, mlp, per_room

TEXT_WIDTH = 512  # CLIP ViT-B/32
PAIR_FEATURES, PAIR_WIDTH, MOST_ADDED = 24, 32, 31


@dataclass(frozen=True)
class Config:
    width: int = 192
    depth: int = 6
    heads: int = 6
    categories: list[str] = field(default_factory=lambda: list(CATEGORIES))
    room_types: list[str] = field(default_factory=lambda: list(ROOM_TYPES))


class Context(NamedTuple):
    """What stays the same through all steps."""

    room: Tensor  # [B, width]
    slots: Tensor  # [B, N, width] from sentences and wishes
    pairs: Tensor  # [B, N, N + W, 2 PAIR_WIDTH] from wishes and fixtures
    memory: Tensor  # [B, depth, 2, heads, W, head width] the fixtures' keys and values


def pair_features(a: Boxes, b: Boxes) -> Tensor:
    """[B, N, M, PAIR_FEATURES]: offsets and gaps in a's, b's and the room's frames, coarse and fine."""
    p = relate(a, b)
    front = b.front[:, None].expand(*p.cos.shape, 2)
    half = b.half[:, None]
    nearest = along(
        front, p.bx.clamp(-half[..., 0], half[..., 0]) - p.bx, p.by.clamp(-half[..., 1], half[..., 1]) - p.by
    )
    offset = b.centre[:, None] - a.centre[:, :, None]
    coarse = torch.stack([p.ax, p.ay, p.bx, p.by, *p.apart, *offset.unbind(-1), *nearest.unbind(-1)], -1)
    fine = torch.stack([*p.apart, p.apart.amax(0), p.ax, p.bx], -1)
    turn = torch.stack([p.cos, p.sin, p.cos.abs()], -1)
    return torch.cat([3 * coarse / (2 + coarse.abs()), fine / (0.15 + fine.abs()), turn, front], -1)


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = LargeLinear(width, 3 * width)
        self.out = LargeLinear(width + heads * PAIR_WIDTH, width)
        self.up, self.down = LargeLinear(width, 3 * width), LargeLinear(3 * width, width)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.down.weight)

    def forward(self, h: Tensor, style: Tensor, pairs: Tensor, bias: Tensor, memory: Tensor | None) -> Tensor:
        """h [B, N, width], style [B, 4, 1, width], pairs [B, N, M, PAIR_WIDTH], bias [B, heads, N, M]."""
        qkv = self.qkv(F.layer_norm(h, h.shape[-1:]) * style[:, 0] + style[:, 1])
        qkv = qkv.unflatten(-1, (3, self.heads, -1)).permute(0, 2, 3, 1, 4)
        k, v = (qkv[:, 1:] if memory is None else torch.cat([qkv[:, 1:], memory], 3)).unbind(1)
        weights = (qkv[:, 0] @ k.mT * k.shape[-1] ** -0.5 + bias).softmax(-1).to(v.dtype)
        h = h + self.out(torch.cat([(weights @ v).transpose(1, 2), weights.transpose(1, 2) @ pairs], -1).flatten(2))
        hidden = self.up(F.layer_norm(h, h.shape[-1:]) * style[:, 2] + style[:, 3]).relu()
        return h + self.down(hidden * hidden)


class Network(nn.Module):
    sizes: Tensor
    text_mean: Tensor
    text_whitening: Tensor
    category_bias: Tensor
    count_scale: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        width, depth, heads = config.width, config.depth, config.heads
        categories, types = len(config.categories) + 1, len(config.room_types) + 1
        self.room_type = nn.Embedding(types, width)
        self.room = mlp(5, width, width)
        self.fixture_kind = nn.Embedding(OBSTACLE + 1, width)
        self.fixture = mlp(14, width, width)
        self.fixture_pairs = mlp(PAIR_FEATURES, 2 * PAIR_WIDTH, PAIR_WIDTH + heads)
        self.fixture_block = Block(width, heads)
        self.memory = nn.Linear(width, depth * 2 * width + 2 * PAIR_WIDTH)
        self.text = mlp(width, 2 * width, width)
        self.room_wish = nn.Linear(len(ROOM_RELATIONS) + len(PAIR_WISHES), width, bias=False)
        self.pair_wish = nn.Linear(2 * len(PAIR_WISHES), 2 * PAIR_WIDTH, bias=False)
        self.time = nn.Linear(16, width)
        self.style = mlp(width, width // 3, (depth * 4 + 2) * width)
        self.category = nn.Embedding(categories, width)
        self.geometry = mlp(20, width, width)
        self.pair_in = nn.Linear(PAIR_FEATURES, 2 * PAIR_WIDTH)
        self.pair_ends = nn.Linear(width, 4 * PAIR_WIDTH)
        self.pair_out = nn.Linear(2 * PAIR_WIDTH, PAIR_WIDTH)
        self.pair_bias = nn.Linear(PAIR_WIDTH, depth * heads)
        self.blocks = nn.ModuleList(Block(width, heads) for _ in range(depth))
        self.v_head, self.category_head = nn.Linear(width, 8), nn.Linear(width, categories)
        self.count_type, self.count_category = nn.Embedding(types, 64), nn.Embedding(categories, 64)
        self.count_room, self.count_head = nn.Linear(5, 64), mlp(64, 64, MOST_ADDED + 1)
        for layer in (self.v_head, self.category_head, self.style[2], self.pair_wish, self.room_wish):
            nn.init.zeros_(layer.weight)  # type: ignore[arg-type]
        nn.init.normal_(self.count_category.weight, std=0.2)
        self.register_buffer("sizes", size_scales(categories))
        # Fitted rather than learned: CLIP's main axes, and what brings finished rooms back to the designers' mix.
        self.register_buffer("text_mean", torch.zeros(TEXT_WIDTH))
        self.register_buffer("text_whitening", torch.eye(TEXT_WIDTH, width))
        self.register_buffer("category_bias", torch.zeros(2, types, categories))  # for finished, then raw rooms
        self.register_buffer("count_scale", torch.ones(types))

    @staticmethod
    def _room_features(site: Site) -> Tensor:
        sides = site.extent.amin(-1), site.extent.amax(-1)
        return torch.stack(
            [site.area.sqrt() / 2 - 2, sides[0] - 2, sides[1] - 2.5, site.area.sign(), site.surveyed.float()], -1
        )

    def count(self, category: Tensor, site: Site) -> Tensor:
        """Logits of how many pieces a room adds to those of `category` [B, N], in which 0 stands for none."""
        had = (self.count_category(category) * (category > 0)[..., None]).sum(1)
        return self.count_head(
            (had + self.count_type(site.room_type) + self.count_room(self._room_features(site))).relu()
        )

    def context(self, layout: Layout, site: Site, text: Tensor | None) -> Context:
        """`text` [B, N, TEXT_WIDTH] holds each slot's sentence, or zeros."""
        room = self.room_type(site.room_type) + per_room(self.room, self._room_features(site))
        boxes, reach = fixtures(site), side_of(site.front) * site.half[..., :1]
        ends = [(site.centre + k * reach) / site.extent[:, None] for k in (-1, 0, 1)]
        h = self.fixture(torch.cat([*ends, site.centre / 2, site.front, site.half, site.span.clamp(0, 3) / 2], -1))
        h = h + self.fixture_kind(site.kind) + room[:, None]
        pairs, bias = self.fixture_pairs(pair_features(boxes, boxes)).split([PAIR_WIDTH, self.config.heads], -1)
        bias = bias.permute(0, 3, 1, 2) - 1e4 * (site.kind == 0)[:, None, None]
        plain = torch.stack([torch.ones_like(room), torch.zeros_like(room)] * 2, 1)[:, :, None]
        h = self.fixture_block(h, plain, pairs, bias, None)
        h = self.memory(F.layer_norm(h, h.shape[-1:]))
        memory = h[..., 2 * PAIR_WIDTH :].unflatten(-1, (self.config.depth, 2, self.config.heads, -1))

        wish = layout.pair_wish.float()
        slots = self.room_wish(torch.cat([layout.room_wish.float(), wish.amax(2)], -1))
        if text is not None:
            slots = slots + self.text((text - self.text_mean) @ self.text_whitening) * (text != 0).any(-1, keepdim=True)
        between = self.pair_wish(torch.cat([wish, wish.transpose(1, 2)], -1))
        pairs = torch.cat([between, h[:, None, :, : 2 * PAIR_WIDTH].expand(-1, wish.shape[1], -1, -1)], 2)
        return Context(room, slots, pairs, memory.permute(0, 2, 3, 4, 1, 5).contiguous())

    def forward(self, x: Tensor, t: Tensor, layout: Layout, site: Site, context: Context) -> tuple[Tensor, Tensor]:
        """v [B, N, 7] and category logits [B, N, C], from x_t (clean where known), t [B] and `layout.category`."""
        config = self.config
        angles = t[:, None] * (math.pi / 2) * 1.6 ** torch.arange(8, device=x.device)
        condition = context.room + per_room(self.time, torch.cat([angles.sin(), angles.cos()], -1))
        scale, shift = per_room(self.style, condition).unflatten(-1, (2, -1, 1, config.width)).unbind(1)
        style = torch.stack([1 + scale, shift], 2).flatten(1, 2)

        now = from_state(x, layout, site, self.sizes)
        known = torch.cat([layout.category[..., None] > 0, layout.known[..., GEOMETRY]], -1)
        h = self.geometry(torch.cat([x, now.position / 2, now.size, known.float()], -1))
        h = h + self.category(layout.category) + context.slots + condition[:, None]
        rows, columns = self.pair_ends(h).chunk(2, -1)
        pairs = self.pair_in(pair_features(bodies(now), together(bodies(now), fixtures(site))))
        pairs = pairs + context.pairs + rows[:, :, None] + F.pad(columns, (0, 0, 0, site.kind.shape[1]))[:, None]
        pairs = self.pair_out(pairs.relu())
        absent = torch.cat([~layout.present, site.kind == 0], 1)
        bias = self.pair_bias(pairs).permute(0, 3, 1, 2).masked_fill(absent[:, None, None], -1e4)

        layers = zip(
            self.blocks, style.split(4, 1), bias.split(config.heads, 1), context.memory.unbind(1), strict=False
        )
        for block, block_style, block_bias, memory in layers:
            h = block(h, block_style, pairs, block_bias, memory)
        h = F.layer_norm(h, h.shape[-1:]) * style[:, -2] + style[:, -1]
        return self.v_head(h)[..., :7].float(), self.category_head(h).float()
