"""What a builder works with: the kit, and everything that is known of the piece."""

import random
import zlib
from collections.abc import Callable
from dataclasses import dataclass

from ..core.decor.forms import says
from ..core.room import Piece, Vector
from .kit import Kit


@dataclass(frozen=True)
class Design:
    """All that a built-in model depends on, so equal designs share a mesh."""

    category: str
    size: Vector
    style: str
    seed: int = 0  # the room's: it picks the palette and the variants
    name: str | None = None
    look: str | None = None
    wing: float = 0.0  # see `core.decor.forms.wing`
    taken: tuple[tuple[float, float, float], ...] = ()  # from x, to x and z of decor on its shelves
    copy: int = 0  # tells apart things that should differ, such as two paintings
    decor: bool = False
    shape: tuple[str, int] | None = None  # a style and variant to build instead of the room's, in the room's palette


class Draft(Kit):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design, (self.style, self.offset) = design, design.shape or (design.style, design.copy)
        self.piece = Piece(design.category, (0, 0, 0), design.size, name=design.name, look=design.look)
        self.random = random.Random(f"{design.seed} {design.category} {design.copy}")

    def says(self, *phrases: str) -> bool:
        return says(self.piece, *phrases)

    def variant(self, usual: str = "", **by_style: str) -> str:
        """One of the variants listed for the room's style, else of `usual`. The look may name any of them.

        Pieces that offer the same choice get the same answer throughout a room, so that they match.
        """
        every = " ".join((usual, *by_style.values())).split()
        offered = by_style.get(self.style, usual).split()
        drawn = offered[(zlib.crc32(f"{self.design.seed} {offered}".encode()) // 7 + self.offset) % len(offered)]
        return next((word for word in every if self.says(word)), drawn)


Builder = Callable[[Draft, float, float, float], None]
BUILDERS: dict[str, tuple[Builder, list[str]]] = {}


def builds(forms: str, main: str) -> Callable[[Builder], Builder]:
    """Registers a function of (draft, width, depth, height). `main` are the roles that a look's colour goes to."""

    def register(builder: Builder) -> Builder:
        BUILDERS.update(dict.fromkeys(forms.split(), (builder, main.split())))
        return builder

    return register
