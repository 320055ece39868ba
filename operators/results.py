"""Tells the user what came of a press, and keeps it in the scene for the panel."""

from collections.abc import Iterator, Sequence

from bpy.types import Context, Object, Operator

from ..core.room import Room
from .settings import title

HEADINGS = {"understood": "Understood", "ignored": "Not understood", "unmet": "Not met", "note": "Note"}
_MOST_LINES, _LONGEST_LINE = 40, 300


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def lines_of(results: Sequence[Room]) -> Iterator[tuple[str, str]]:
    for room in results:
        where = f"{room.id}: " if len(results) > 1 else ""
        if room.reading:
            yield from (("understood", text) for text in room.reading.understood)
            yield from (("ignored", text) for text in room.reading.ignored)
            yield from (("unmet", where + text) for text in room.reading.unmet)
        yield from (("note", where + text) for text in (*room.notes, *([room.error] if room.error else ())))


def record(
    operator: Operator, context: Context, mode: str, floors: list[str], results: list[Room], placed: list[Object]
) -> None:
    last, done = context.scene.furnisher.last, [room for room in results if not room.error]
    last.mode, last.seed, last.cursor = mode, operator.seed, context.scene.cursor.location
    for stored, names in ((last.floors, floors), (last.added, [obj.name for obj in placed])):
        stored.clear()
        for name in names:
            stored.add().name = name
    pieces = [piece for room in done for piece in room.objects]
    what = title(done[0].room_type or "room") if len(done) == 1 else counted(len(done), "room")
    new = counted(sum(piece.handle is None for piece in pieces), "piece")
    last.summary = f"{what}: " + {"generate": new, "complete": f"{new} added", "rearrange": "rearranged"}[mode]
    last.clip = any(room.reading and room.reading.clip for room in done)

    last.lines.clear()
    lines, warnings = list(dict.fromkeys(lines_of(results))), []
    for kind, heading in HEADINGS.items():
        texts = [text[:_LONGEST_LINE] for other, text in lines if other == kind]
        texts[_MOST_LINES:] = [f"and {len(texts) - _MOST_LINES} more"] if len(texts) > _MOST_LINES else []
        for text in texts:
            line = last.lines.add()
            line.kind, line.text = kind, text
        if texts and kind != "understood":
            warnings.append(f"{heading}: {'; '.join(texts)}")
    operator.report({"WARNING" if warnings else "INFO"}, ". ".join([last.summary, *warnings]))
