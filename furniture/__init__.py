"""The built-in furniture and decor, made to measure as numpy arrays. Nothing here needs bpy."""

from dataclasses import replace
from functools import lru_cache

from ..core.categories import CATEGORIES
from ..core.decor import KINDS, STYLES, choose_style
from ..core.decor.forms import BUILT_IN, SHELVED, form_of, is_built_in, to_local, wing, words
from ..core.decor.space import Box
from ..core.room import Piece, Room
from . import beds, chairs, devices, lamps, ornaments, plants, sofas, storage, substitutes, tables, textiles, walls
from .draft import BUILDERS, Design, Draft
from .model import Model, assemble
from .palette import restyled, room_palette

__all__ = ["Design", "Model", "build", "design_of", "variants"]
_REGISTERED = (beds, chairs, devices, lamps, ornaments, plants, sofas, storage, substitutes, tables, textiles, walls)


_SHAPES = {f"{BUILT_IN}{style}:{n}": (style, n) for style in STYLES for n in range(3)}


def design_of(piece: Piece, room: Room, decor: bool = False) -> Design:
    """What a piece of a room is built from."""
    width, depth, height = (round(s, 4) for s in piece.size)
    design = Design(
        piece.category, (width, depth, height), choose_style(room, None), room.seed or 0, piece.name, piece.look
    )
    design = replace(design, decor=decor, shape=_SHAPES.get(piece.asset or ""))
    if piece.category in SHELVED and is_built_in(piece):
        held = [
            Box(thing) for thing in room.decor if thing.support is not None and room.objects[thing.support] is piece
        ]
        spans = ((to_local(piece, (box.x, box.y))[0], box) for box in held if box.bottom < piece.top - 0.01)
        return replace(
            design, taken=tuple((x - box.width, x + box.width, box.bottom - piece.location[2]) for x, box in spans)
        )
    if piece.category == "chair" and not piece.name and height > 0.8 and min(width, depth) > 0.52:
        desks = (Box(other) for other in room.objects if other.category == "desk")
        if design.style != "classic" and any(desk.gap(Box(piece)) < 0.3 for desk in desks):
            return replace(design, name="office chair")
    return replace(design, wing=round(wing(piece, room), 3))


def variants(piece: Piece, style: str, seed: int = 0, decor: bool = False) -> list[str]:
    """Values for `piece.asset` that each build it differently. The first is what this style and seed give."""
    design = design_of(piece, Room(style=style, seed=seed), decor)
    shapes: dict[bytes, str] = {}
    for asset in sorted(_SHAPES, key=lambda asset: _SHAPES[asset][0] != design.style):
        shapes.setdefault(build(replace(design, shape=_SHAPES[asset])).points.tobytes(), asset)
    return list(shapes.values())


@lru_cache(maxsize=64)
def build(design: Design) -> Model:
    """The model that fills the design's box, facing -Y, with its origin at the bottom centre."""
    # Far outside the sizes that shops sell, a piece is built at the nearest sound size and stretched.
    if design.category in CATEGORIES and not design.decor:
        category = CATEGORIES[design.category]
        low, high = [0.6 * s for s in category.low], [2 * s for s in category.high]
    else:
        usual = KINDS[design.category].size if design.category in KINDS else design.size
        low, high = [max(0.3 * s, 0.002) for s in usual], [min(6 * s, 20) for s in usual]
    width, depth, height = (min(max(s, a), b) for s, a, b in zip(design.size, low, high, strict=True))
    draft = Draft(replace(design, size=(width, depth, height)))
    form = design.category if design.decor else form_of(draft.piece)
    builder, main = BUILDERS.get(form) or BUILDERS["object" if design.decor else "obstacle"]
    builder(draft, width, depth, height)
    return assemble(draft, design.size, restyled(room_palette(design.style, design.seed), words(draft.piece), main))
