"""`Room`, the one plain value that crosses every boundary. Metres, Z up, radians counter-clockwise."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Point = tuple[float, float]
Vector = tuple[float, float, float]
Ring = tuple[Point, ...]

ROOM_TYPES = ("bedroom", "living_room", "dining_room", "living_dining", "study", "kids_room")
DEFAULT_HEIGHT = 2.6


@dataclass(frozen=True)
class Piece:
    """A box. `location` is the centre of its bottom face; at `yaw` 0 it faces -Y."""

    category: str
    location: Vector
    size: Vector
    yaw: float = 0.0
    pinned: bool = False
    name: str | None = None  # a finer kind: "office chair"
    look: str | None = None  # colour, material and shape in words: "round green velvet"
    asset: str | None = None  # the model that stands for the box
    support: int | None = None  # decor only: the index in `objects` of what it rests on
    extra: Mapping[str, Any] = field(default_factory=dict)  # unknown fields of a room file
    handle: Hashable = field(default=None, compare=False)  # the caller's own reference; never saved

    @property
    def front(self) -> Point:
        return math.sin(self.yaw), -math.cos(self.yaw)

    @property
    def top(self) -> float:
        return self.location[2] + self.size[2]

    def to_world(self, x: float, y: float) -> Point:
        """A point of the piece's own frame (-Y is its front) in the room's."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return self.location[0] + cos * x - sin * y, self.location[1] + sin * x + cos * y

    def corners(self, grow: float = 0.0) -> Ring:
        """The footprint, counter-clockwise, grown on every side."""
        x, y = (max(s / 2 + grow, 1e-3) for s in self.size[:2])
        return self.to_world(-x, -y), self.to_world(x, -y), self.to_world(x, y), self.to_world(-x, y)


@dataclass(frozen=True)
class Opening:
    """A door or window along the outline."""

    kind: Literal["door", "window"]
    start: Point
    end: Point
    sill: float
    top: float
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """What came of a prompt, in phrases for the user."""

    understood: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    unmet: tuple[str, ...] = ()
    clip: bool = False


@dataclass(frozen=True)
class Room:
    """A floor and what is on it. The fields are those of the room format (docs/room-format.md)."""

    floor: Ring = ()  # empty: the room has a prompt and gets a floor around the origin
    holes: tuple[Ring, ...] = ()
    openings: tuple[Opening, ...] | None = None  # None: unknown
    objects: tuple[Piece, ...] = ()
    decor: tuple[Piece, ...] = ()
    id: str | int | None = None
    room_type: str | None = None
    prompt: str | None = None
    height: float = DEFAULT_HEIGHT
    seed: int | None = None
    style: str | None = None
    reading: Reading | None = None
    notes: tuple[str, ...] = ()  # what the user should know about a result
    error: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
