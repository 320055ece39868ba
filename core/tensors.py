"""Rooms as batched tensors: B rooms, N slots for pieces, W slots for the room's fixtures."""

import functools
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor

from .brief import PAIR_RELATIONS
from .categories import CATEGORIES, Category

# Fixture kinds; 0 pads. An open edge bounds a zone of a large room, with no wall to stand against.
WALL, OPEN, DOOR, WINDOW, OBSTACLE = range(1, 6)
# Columns of `Layout.known`.
KIND, POSITION, SIZE, FRONT, GEOMETRY = 0, slice(1, 3), slice(3, 6), slice(6, 8), slice(1, 8)
PAIR_WISHES = (*PAIR_RELATIONS, "between")


class Layout(NamedTuple):
    present: Tensor  # [B, N] bool
    category: Tensor  # [B, N]: 1 + the index in the model's categories, which start with the table's; 0 is masked
    position: Tensor  # [B, N, 2]
    size: Tensor  # [B, N, 3]
    front: Tensor  # [B, N, 2] unit vector
    base: Tensor  # [B, N] height of the bottom face
    known: Tensor  # [B, N, 8] bool: category, x, y, width, depth, height and front are given
    pair_wish: Tensor  # [B, N, N, PAIR_WISHES] bool: the row's piece is to stand so to the column's
    room_wish: Tensor  # [B, N, ROOM_RELATIONS] bool

    @property
    def fixed(self) -> Tensor:
        return self.known[..., 1]


class Site(NamedTuple):
    """Fixtures are boxes. Walls and openings have no depth and face into the room."""

    kind: Tensor  # [B, W]
    centre: Tensor  # [B, W, 2]
    front: Tensor  # [B, W, 2]
    half: Tensor  # [B, W, 2]
    span: Tensor  # [B, W, 2] bottom and top
    room_type: Tensor  # [B]: 1 + the index in the model's room types; 0 is unknown
    surveyed: Tensor  # [B] bool: the openings are known
    extent: Tensor  # [B, 2] half the bounding box, which is centred on the origin
    centroid: Tensor  # [B, 2]
    area: Tensor  # [B], 0 with no floor
    height: Tensor  # [B]


T = TypeVar("T", bound=tuple[Any, ...])


def each(function: Callable[..., Any], *values: T) -> T:
    """Applies a function to every field of named tuples."""
    return type(values[0])(*map(function, *values))


def join(values: Sequence[T]) -> T:
    return each(lambda *fields: torch.cat(fields), *values)


def take(value: T, rows: Tensor | slice) -> T:
    return each(lambda field: field[rows], value)


def widen(layout: Layout, site: Site, slots: int, fixtures: int) -> tuple[Layout, Site]:
    """Pads, or cuts padding, to N = `slots` and W = `fixtures`."""

    def pad(field: Tensor, count: int, value: float = 0, dim: int = 1) -> Tensor:
        return torch.nn.functional.pad(
            field, (0, 0) * (field.ndim - dim - 1) + (0, count - field.shape[dim]), value=value
        )

    padded = each(lambda field: pad(field, slots), layout._replace(pair_wish=pad(layout.pair_wish, slots, dim=2)))
    padded = padded._replace(size=pad(layout.size, slots, 0.5))
    return padded, Site._make([*(pad(field, fixtures) for field in site[:5]), *site[5:]])


def pick(values: Tensor, index: Tensor) -> Tensor:
    """`values[b, index[b, n]]`, from [B, M, ...] and [B, N]."""
    return values[torch.arange(len(index), device=index.device)[:, None], index]


def at(matrix: Tensor, index: Tensor) -> Tensor:
    """`matrix[b, n, index[b, n]]`."""
    return matrix.gather(2, index[..., None])[..., 0]


def best(cost: Tensor, allowed: Tensor) -> tuple[Tensor, Tensor]:
    """The least allowed cost in each row of [B, N, M], or 1000 where nothing is allowed, and its column."""
    least, index = torch.where(allowed, cost, 1000.0).min(-1)
    return least, index


def ranks(chosen: Tensor, leader: Tensor, key: Tensor) -> tuple[Tensor, Tensor]:
    """Each follower's place by `key` among those of its leader, and [B, N, N] who those are, itself included."""
    key = key + 1e-4 * torch.arange(key.shape[1], device=key.device)
    peers = chosen[:, None] & (leader[:, :, None] == leader[:, None])
    return (peers & (key[:, None] < key[:, :, None])).sum(-1), peers


def both(rows: Tensor, columns: Tensor) -> Tensor:
    """[B, N, M]: the pairs whose row is among `rows` [B, N] and whose column is among `columns` [B, M]."""
    return rows[:, :, None] & columns[:, None]


def others(layout: Layout) -> Tensor:
    """[B, N, N]: two different pieces."""
    same = torch.eye(layout.present.shape[1], dtype=torch.bool, device=layout.present.device)
    return both(layout.present, layout.present) & ~same


@functools.cache
def _column(column: str | frozenset[str], device: torch.device) -> Tensor:
    rows = {"": Category(), **CATEGORIES, "any other": Category()}
    values = [getattr(row, column) if isinstance(column, str) else name in column for name, row in rows.items()]
    return torch.tensor(values, device=device)


def trait(category: Tensor, column: str) -> Tensor:
    """A numeric column of the category table, for each slot."""
    return _column(column, category.device)[category.clamp(max=len(CATEGORIES) + 1)]


def among(layout: Layout, names: Collection[str]) -> Tensor:
    """[B, N]: the pieces of these categories."""
    members = _column(frozenset(names), layout.category.device)
    return members[layout.category.clamp(max=len(CATEGORIES) + 1)] & layout.present
