"""The room format (docs/room-format.md): between `Room` and JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .categories import CATEGORIES, KEEP_CLEAR
from .decor import KINDS
from .errors import RoomError
from .fields import FieldError, Fields, expected, flag, list_of, number, positive, spelled, squash, text, whole
from .records import Record, read_records
from .room import DEFAULT_HEIGHT, ROOM_TYPES, Opening, Piece, Point, Reading, Ring, Room, Vector

MAX_POINTS = 10_000  # of one outline
MAX_ENTRIES = 1_000  # of holes, openings, objects and decor, each
OPENING_HEIGHTS = {"door": (0.0, 2.1), "window": (0.9, 2.2)}
REPORT = "furnisher"  # what a run says about its result has this one key, so that it takes none of the user's


def parse_room(data: Mapping[str, Any]) -> Room:
    """Checks the form of a room; whether its geometry can be furnished is the pipeline's question."""
    fields = Fields(data)
    room = Room(
        id=fields.take("id", _id, None),
        room_type=fields.take("room_type", room_type, None),
        prompt=fields.take("prompt", text, None),
        height=fields.take("height", positive, DEFAULT_HEIGHT),
        floor=fields.take("floor", _ring, ()),
        holes=fields.take("holes", list_of(_ring, MAX_ENTRIES), ()),
        openings=fields.take("openings", list_of(_opening, MAX_ENTRIES), None),
        objects=fields.take("objects", list_of(_piece, MAX_ENTRIES), ()),
        decor=fields.take("decor", list_of(_piece, MAX_ENTRIES), ()),
        seed=fields.take("seed", whole, None),
        error=fields.take("error", text, None),
        **fields.take(REPORT, _report, {}),
        extra=fields.rest,
    )
    for index, piece in enumerate(room.decor):
        if piece.support is not None and piece.support >= len(room.objects):
            raise FieldError(f"is {piece.support}, but there is no such object", ("decor", index, "support"))
    return room


def dump_room(room: Room) -> dict[str, Any]:
    reading = asdict(room.reading) if room.reading else {}
    report = _present(style=room.style, notes=room.notes or None, **reading)
    known = _present(
        id=room.id,
        error=room.error,
        room_type=room.room_type,
        prompt=room.prompt,
        seed=room.seed,
        height=float(room.height),
        floor=_dump_ring(room.floor) or None,
        holes=[_dump_ring(hole) for hole in room.holes],
        openings=None if room.openings is None else [_dump_opening(opening) for opening in room.openings],
        objects=[_dump_piece(piece) for piece in room.objects],
        decor=[_dump_piece(piece) for piece in room.decor],
        **{REPORT: {k: list(v) if isinstance(v, tuple) else v for k, v in report.items()} or None},
    )
    return known | dict(room.extra) | known


def dump_failure(data: Any, error: str) -> dict[str, Any]:
    """What stands in the output for something that could not be read as a room."""
    return {**(data if isinstance(data, Mapping) else {}), "error": error}


def parse_record(record: Record) -> Room:
    """The room of a record, or a RoomError that names file, line and field."""
    if record.error:
        raise RoomError(f"{record.place()}: {record.error}")
    try:
        return parse_room(record.data)
    except FieldError as error:
        raise RoomError(f"{record.place(error.path)}: {error}") from None


def read_rooms(path: Path | str) -> Iterator[Room]:
    """The rooms of a `.json` or `.jsonl` file; the first bad one raises RoomError."""
    return map(parse_record, read_records(Path(path)))


def room_type(value: Any) -> str:
    """Other types than the usual ones pass, since a user's own model may know them."""
    return spelled(text(value).strip(), ROOM_TYPES)


def category(value: Any) -> str:
    return spelled(text(value).strip(), (*CATEGORIES, KEEP_CLEAR, *KINDS))


def _id(value: Any) -> str | int:
    if not isinstance(value, str | int):
        raise expected("text or a whole number", value)
    return value


def _point(value: Any) -> Point:
    numbers = list_of(number, MAX_POINTS)(value)
    if len(numbers) < 2 or numbers[2:] not in ((), (0,)):
        raise expected("a point [x, y]", value)
    return numbers[0], numbers[1]


def _ring(value: Any) -> Ring:
    points = list_of(_point, MAX_POINTS)(value)
    if len(points) > 1 and points[0] == points[-1]:
        points = points[:-1]
    if 0 < len(points) < 3:
        raise FieldError(f"needs at least 3 corners, and has {len(points)}")
    return points


def _location(value: Any) -> Vector:
    numbers = list_of(number, MAX_POINTS)(value)
    if len(numbers) not in (2, 3):
        raise expected("[x, y, z]", value)
    return numbers[0], numbers[1], (*numbers, 0.0)[2]


def _size(value: Any) -> Vector:
    numbers = list_of(number, MAX_POINTS)(value)
    if len(numbers) != 3 or min(numbers[:2]) <= 0 or numbers[2] < 0:
        raise expected("[width, depth, height], each above zero", value)
    return numbers[0], numbers[1], numbers[2]


def _kind(value: Any) -> Any:
    if (kind := squash(text(value))) not in OPENING_HEIGHTS:
        raise expected('"door" or "window"', value)
    return kind


def _opening(data: Any) -> Opening:
    fields = Fields(data)
    kind = fields.take("kind", _kind)
    sill, top = OPENING_HEIGHTS[kind]
    sill, top = fields.take("sill", number, sill), fields.take("top", number, top)
    if top <= sill:
        raise FieldError(f"must be above the sill, which is at {sill:g} m", ("top",))
    return Opening(kind, fields.take("start", _point), fields.take("end", _point), sill, top, fields.rest)


def _piece(data: Any) -> Piece:
    fields = Fields(data)
    pinned = fields.take("pinned", flag, None)
    if pinned is False:
        fields.rest["pinned"] = False  # so that it is written back
    return Piece(
        category=fields.take("category", category),
        location=fields.take("location", _location),
        size=fields.take("size", _size),
        yaw=fields.take("yaw", number, 0.0),
        pinned=bool(pinned),
        name=fields.take("name", text, None),
        look=fields.take("look", text, None),
        asset=fields.take("asset", text, None),
        support=fields.take("support", whole, None),
        extra=fields.rest,
    )


def _report(data: Any) -> dict[str, Any]:
    fields, phrases = Fields(data), list_of(text, MAX_POINTS)
    understood, ignored, unmet, notes = (
        fields.take(k, phrases, ()) for k in ("understood", "ignored", "unmet", "notes")
    )
    clip = fields.take("clip", flag, None)
    reading = None if clip is None else Reading(understood, ignored, unmet, clip)
    return {"style": fields.take("style", text, None), "notes": notes, "reading": reading}


def _present(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _floats(values: tuple[float, ...]) -> list[float]:
    return [float(value) for value in values]


def _dump_ring(ring: Ring) -> list[list[float]]:
    return [_floats(point) for point in ring]


def _dump_opening(opening: Opening) -> dict[str, Any]:
    ends = {"start": _floats(opening.start), "end": _floats(opening.end)}
    return {"kind": opening.kind, **ends, "sill": float(opening.sill), "top": float(opening.top), **opening.extra}


def _dump_piece(piece: Piece) -> dict[str, Any]:
    known = _present(
        category=piece.category,
        location=_floats(piece.location),
        size=_floats(piece.size),
        yaw=float(piece.yaw),
        pinned=bool(piece.pinned) or None,
        name=piece.name,
        look=piece.look,
        asset=piece.asset,
        support=piece.support,
    )
    return known | dict(piece.extra) | known
