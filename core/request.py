"""What one press asks of one room. Generate, Complete, Rearrange and a prompt differ only here."""

from collections import Counter
from dataclasses import dataclass, field, replace

from .brief import Brief, Item
from .categories import CATEGORIES, HANGING, SEATS, Category
from .errors import FurnisherError, RoomError
from .geometry import floor_polygon
from .model.network import Config
from .options import Options
from .outline import check_contents, check_held, mend
from .room import Piece, Room
from .text import Clip, understand
from .zones import type_of_floor, type_of_furniture

MAX_ASKED, DENSITY = 48, (0.1, 3.0)
FULLEST = 0.8  # the share of a floor beyond which pieces cannot fit


@dataclass
class Request:
    room: Room  # mended and typed, with the objects that are kept
    sources: list[int]  # each kept object's index in the input
    loose: set[int]  # the kept objects that may move
    brief: Brief  # an item that is in the room already has `existing`
    fill: bool
    notes: list[str] = field(default_factory=list)
    unmet: list[str] = field(default_factory=list)


def check_options(options: Options, config: Config) -> None:
    if options.mode not in ("generate", "complete", "rearrange"):
        raise FurnisherError(f"Unknown mode {options.mode!r}: choose generate, complete or rearrange")
    if options.room_type is not None:
        _check_type(options.room_type, config)
    if not DENSITY[0] <= options.density <= DENSITY[1]:
        raise FurnisherError(f"The density must be from {DENSITY[0]:g} to {DENSITY[1]:g}")
    if options.seed is not None and options.seed < 0:
        raise FurnisherError("The seed must not be negative")
    for category, count in options.wanted.items():
        if category not in config.categories:
            raise FurnisherError(f"Unknown category {category!r}: choose from {', '.join(config.categories)}")
        if not 0 <= count <= MAX_ASKED:
            raise FurnisherError(f"{count} of {category} were asked for, and the limit is 0 to {MAX_ASKED}")


def _check_type(room_type: str, config: Config) -> None:
    if room_type not in config.room_types:
        raise RoomError(f"Unknown room type {room_type!r}: choose from {', '.join(config.room_types)}")


def make_request(room: Room, options: Options, config: Config, clip: Clip | None) -> Request:
    prompt = room.prompt if options.prompt is None else options.prompt
    prompt = prompt if prompt and prompt.strip() else None
    if not room.floor and not prompt:
        raise RoomError("The room has no floor and the prompt is empty: give it either")
    check_contents(room)
    stays = [piece.pinned or piece.category not in config.categories for piece in room.objects]
    sources = [k for k, kept in enumerate(stays) if kept or options.mode != "generate"]
    loose = {k for k in sources if not stays[k] and options.mode == "rearrange"}
    if options.mode == "rearrange" and not loose:
        raise RoomError("There is nothing to rearrange: the room has no furniture that is not pinned")
    drawn = {piece.category for piece in room.objects}
    room = replace(mend(room) if room.floor else room, objects=tuple(room.objects[k] for k in sources), prompt=prompt)
    notes = check_held(room, [piece for k, piece in enumerate(room.objects) if k not in loose])

    said = understand(prompt, room, clip) if prompt else Brief()
    brief, unmet = _bind(_with_wanted(said, options), 0 if options.mode == "rearrange" else len(said.items), room)
    asked = {item.category for item in brief.items if not item.decor}
    room_type = (
        options.room_type or room.room_type or brief.room_type or type_of_furniture(asked) or type_of_furniture(drawn)
    )
    room = replace(
        room, room_type=room_type or (type_of_floor(floor_polygon(room).area) if room.floor else "living_room")
    )
    _check_type(room.room_type or "", config)
    _check_fit(room, [room.objects[k] for k in loose] + [sketch(item, "low") for item in brief.items if is_new(item)])
    fill = options.fill and not brief.only and options.mode != "rearrange"
    if not fill and not brief.items and not loose:
        raise RoomError("Nothing was asked for, and filling in is off: name some furniture, or turn it on")
    return Request(room, sources, loose, brief, fill, notes, unmet)


def is_new(item: Item) -> bool:
    return not item.decor and item.existing is None


def sketch(item: Item, column: str = "usual") -> Piece:
    """A piece for an item, not yet placed, whose size is the table's where the prompt gives none."""
    w, d, h = (
        a or b for a, b in zip(item.size, getattr(CATEGORIES.get(item.category, Category()), column), strict=True)
    )
    return Piece(item.category, (0, 0, 0), (w, d, h), name=item.name, look=item.look)


def _with_wanted(brief: Brief, options: Options) -> Brief:
    missing = Counter(options.wanted) - Counter(item.category for item in brief.items if not item.decor)
    return replace(
        brief, items=(*brief.items, *map(Item, missing.elements())), closed=brief.closed | set(options.wanted)
    )


def _bind(brief: Brief, first: int, room: Room) -> tuple[Brief, list[str]]:
    """Counts the pieces that are in the room toward the items from `first` on, and reports those beyond the count."""
    items, taken = list(brief.items), {item.existing for item in brief.items}
    for i, item in enumerate(items):
        for k, piece in enumerate(room.objects if i >= first and is_new(item) else ()):
            if k not in taken and piece.category in (item.category, *item.alternatives):
                items[i] = replace(item, existing=k)
                taken.add(k)
                break
    meant = {item.category for item in brief.items if not item.decor}
    surplus = sorted({p.category for k, p in enumerate(room.objects) if k not in taken} & brief.closed - meant)
    return replace(brief, items=tuple(items)), [f"the {name.replace('_', ' ')} in the room stays" for name in surplus]


def _check_fit(room: Room, pieces: list[Piece]) -> None:
    needed = sum(
        p.size[0] * p.size[1] * (0.7 if p.category in SEATS else 1) for p in pieces if p.category not in HANGING
    )
    if room.floor and needed > FULLEST * (area := floor_polygon(room).area):
        raise RoomError(f"The pieces cannot fit: they take {needed:.1f} m² of a floor of {area:.1f} m². Remove some")
