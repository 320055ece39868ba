"""A labelled top-down plan of a room. +X is to the right and +Y up."""

import math
from collections.abc import Iterator, Sequence

import shapely
from PIL import Image, ImageDraw, ImageFont
from shapely.geometry import LineString, Polygon

from .categories import BEDS, CATEGORIES, HANGING, SEATS, SOFAS, STORAGE, TABLES
from .geometry import floor_polygon, swing
from .room import Opening, Piece, Point, Room

WALL = 0.12
OVERSAMPLE = 2  # PIL draws without antialiasing
INK, PAPER, FLOOR, GLASS, DOOR, PIN, LAMP = "#2d3138", "#ffffff", "#f6f2ea", "#2f8fd0", "#a8693a", "#d2372c", "#b8860b"
FILLS = (
    (BEDS, "#a9c7e8"),
    (SOFAS, "#c3b3e0"),
    (SEATS, "#f3c891"),
    (TABLES | {"coffee_table", "side_table", "nightstand"}, "#dcb99b"),
    (STORAGE | {"shelf", "tv_stand"}, "#a5cfc6"),
    ({"plant"}, "#a6d189"),
    ({"floor_lamp"}, "#f7e48b"),
    (CATEGORIES, "#e6b8c4"),
)


def draw_plan(room: Room, size: int = 800) -> Image.Image:
    """A square picture. A heavy edge with a notch marks a piece's front, a red outline a pin, a thin one what hangs."""
    sheet = _Sheet(room, size * OVERSAMPLE)
    if room.floor:
        floor = shapely.make_valid(floor_polygon(room)).buffer(0)
        sheet.area(floor.buffer(WALL, join_style="mitre", mitre_limit=3), INK, holes=INK)
        sheet.area(floor, FLOOR, holes=INK)
        for piece in room.decor:
            if piece.category == "rug":
                sheet.shape(piece.corners(), "#e9e0cf", "#cfc3ab")
        for opening in room.openings or ():
            sheet.opening(opening, floor)
    # Tables come last, so that they cover the seats tucked under them.
    standing = sorted((p for p in room.objects if p.category not in HANGING), key=lambda p: p.category in TABLES)
    hanging = [p for p in room.objects if p.category in HANGING]
    for piece in standing:
        sheet.piece(piece)
    for piece in room.decor:
        if piece.category != "rug":
            sheet.shape(piece.corners(), "#ffffff50", "#2d313860")
    for piece in hanging:
        sheet.shape(piece.corners(), "#ffe06630", PIN if piece.pinned else LAMP)
    for piece in standing + hanging:
        sheet.label(piece)
    sheet.captions(room)
    return sheet.image.reduce(OVERSAMPLE)


class _Sheet:
    """Draws in the room's coordinates."""

    def __init__(self, room: Room, size: int) -> None:
        points = [*room.floor, *(corner for piece in room.objects for corner in piece.corners())] or [(0, 0)]
        left, bottom, right, top = shapely.multipoints(points).bounds
        self.size, self.centre = size, ((left + right) / 2, (bottom + top) / 2)
        self.scale = 0.86 * size / (max(right - left, top - bottom, 1) + 2 * WALL)
        self.pen = max(round(size / 800), OVERSAMPLE)
        self.image = Image.new("RGB", (size, size), PAPER)
        self.draw = ImageDraw.Draw(self.image, "RGBA")
        self.letter = max(size / 56, 9 * OVERSAMPLE)
        self.labels: list[Polygon] = []

    def pixels(self, points: Sequence[Point]) -> list[Point]:
        (cx, cy), middle = self.centre, self.size / 2
        return [(middle + (x - cx) * self.scale, middle - (y - cy) * self.scale) for x, y in points]

    def line(self, points: Sequence[Point], colour: str, weight: int = 1) -> None:
        self.draw.line(self.pixels(points), colour, self.pen * weight, joint="curve")

    def shape(self, ring: Sequence[Point], fill: str, edge: str | None = None, weight: int = 1) -> None:
        self.draw.polygon(self.pixels(ring), fill)
        if edge:
            self.line([*ring, *ring[:2]], edge, weight)

    def area(self, area: shapely.Geometry, fill: str, holes: str) -> None:
        for part in shapely.get_parts(area):
            if not part.is_empty:
                self.shape(part.exterior.coords, fill)
                for hole in part.interiors:
                    self.shape(hole.coords, holes)

    def opening(self, opening: Opening, floor: Polygon) -> None:
        line = LineString([opening.start, opening.end])
        if line.length < 0.01:
            return
        gap = line.buffer(WALL * 1.5, cap_style="flat").difference(floor)
        if opening.kind == "window":
            self.area(gap.intersection(floor.buffer(WALL, join_style="mitre")), "#bfe2f7", holes=FLOOR)
            self.line(line.coords, GLASS, 2)
            return
        self.area(gap, PAPER, holes=FLOOR)
        # The hinge is not known; it is usually at the end nearer to a corner.
        corners = shapely.multipoints(shapely.get_coordinates(floor))
        (x, y), far = sorted((opening.start, opening.end), key=lambda end: corners.distance(shapely.Point(end)))
        line, along = LineString([(x, y), far]), math.atan2(far[1] - y, far[0] - x)
        side = max((1, -1), key=lambda s: line.buffer(0.3 * s, single_sided=True).intersection(floor).area)
        depth = swing(line.length)
        if line.length > 1.3:
            self.area(line.buffer(side * depth, single_sided=True).intersection(floor), DOOR + "28", holes=FLOOR)
            self.line(line.coords, DOOR, 2)
            return
        turns = [along + side * step * math.pi / 32 for step in range(17)]
        arc = [(x + line.length * math.cos(turn), y + line.length * math.sin(turn)) for turn in turns]
        self.shape([(x, y), *arc], DOOR + "28")
        self.line(arc, DOOR)
        self.line([(x, y), arc[-1]], DOOR, 3)

    def piece(self, piece: Piece) -> None:
        fill = next((colour for names, colour in FILLS if piece.category in names), None)
        corners, edge = piece.corners(), PIN if piece.pinned else INK
        self.shape(corners, (fill or "#c9c9c9") + "d8", edge, 2 if piece.pinned else 1)
        if fill and piece.category not in ("plant", "floor_lamp"):
            front, notch = -piece.size[1] / 2, min(0.09, *(side / 5 for side in piece.size[:2]))
            self.line(corners[:2], edge, 3)
            tip = [
                piece.to_world(-notch, front + notch),
                piece.to_world(0, front),
                piece.to_world(notch, front + notch),
            ]
            self.shape(tip, edge)

    def label(self, piece: Piece) -> None:
        """At the piece's centre, or the nearest place that no other label has taken."""
        words = _printable(piece.name or piece.category).replace("_", " ")[:30]
        xs, ys = zip(*self.pixels(piece.corners()), strict=True)
        font = ImageFont.load_default(self.letter)
        if font.getlength(words) > max(xs) - min(xs):
            words = words.replace(" ", "\n")
            fit = 0.95 * (max(xs) - min(xs)) / max(map(font.getlength, [*words.split(), "m"]))
            font = ImageFont.load_default(max(self.letter * min(max(fit, 0.7), 1), 8 * OVERSAMPLE))
        style = {"font": font, "anchor": "mm", "align": "center", "spacing": 0, "stroke_width": self.pen}
        places = [(at, shapely.box(*self.draw.textbbox(at, words, **style))) for at in self._around(xs, ys)]  # type: ignore[arg-type]
        at, box = min(places, key=lambda place: shapely.intersects(place[1], self.labels).sum() if self.labels else 0)
        self.labels.append(box)
        colour = "#8a6400" if piece.category in HANGING else INK
        self.draw.text(at, words, colour, stroke_fill="#ffffffb0", **style)  # type: ignore[arg-type]

    def _around(self, xs: Sequence[float], ys: Sequence[float]) -> Iterator[Point]:
        for step in (0, -1.2, 1.2, -2.2, 2.2):
            yield sum(xs) / 4, sum(ys) / 4 + step * self.letter

    def captions(self, room: Room) -> None:
        font, margin = ImageFont.load_default(self.letter * 1.15), self.size * 0.02
        seed = None if room.seed is None else f"seed {room.seed}"
        parts = (room.id, room.room_type and room.room_type.replace("_", " "), seed)
        self.draw.text((margin, margin), _printable("  |  ".join(str(p) for p in parts if p is not None)), INK, font)
        metres = 10 ** math.floor(math.log10(0.4 * self.size / self.scale))
        y, end = self.size - 1.4 * margin, margin + metres * self.scale
        self.draw.line([(margin, y - margin / 3), (margin, y), (end, y), (end, y - margin / 3)], INK, self.pen)
        self.draw.text((end + margin / 2, y), f"{metres:g} m", INK, font, anchor="ls")
        if room.error:
            self.draw.text((margin, margin + 1.5 * self.letter), _printable(room.error), PIN, font)


def _printable(words: str) -> str:
    return " ".join(words[:200].encode(errors="replace").decode().split())
