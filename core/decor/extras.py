"""The decor that a stylist would add unasked."""

import math
import random
from collections.abc import Iterable

from ..categories import BEDS, SOFAS
from ..room import Piece, Point, Vector
from . import spots
from .forms import form_of, is_built_in, work_height
from .kinds import KINDS
from .space import Box, Space

_PICTURES = ("painting", "mirror")


def _thing(category: str, size: Vector | None = None, name: str | None = None) -> Piece:
    return Piece(category, (0, 0, 0), size or KINDS[category].size, name=name)


class Stylist:
    def __init__(self, space: Space, closed: frozenset[str]) -> None:
        self.space, self.closed = space, closed
        self.random = random.Random(f"decor {space.room.seed or 0}")
        self.held = {(box.piece.support, box.piece.category) for box in space.decor}

    def dress(self) -> None:
        room = self.space.room
        dressed = {piece.support for piece in room.decor}
        recipes = {
            "nightstand": self._nightstand,
            "side_table": self._side_table,
            "tv_stand": self._tv_stand,
            "coffee_table": self._coffee_table,
            "dining_table": self._dining_table,
            "desk": self._desk,
            "dressing_table": self._dressing_table,
            "armchair": self._armchair,
            "single_bed": self._single_bed,
            **dict.fromkeys(SOFAS, self._sofa),
            **dict.fromkeys(("sideboard", "console_table", "dresser", "cabinet", "bookcase", "shelf"), self._display),
        }
        for i, piece in enumerate(room.objects):
            if i not in dressed and (recipe := recipes.get(form_of(piece))):
                recipe(i, piece)
        self._rugs()
        if "curtain" not in self.closed:
            for pair in spots.beside_windows(self.space, _thing("curtain")):
                for curtain in pair * (len(pair) == 2):
                    self.space.add(curtain)
        self._pictures()

    def _first(self, candidates: Iterable[Piece]) -> Piece | None:
        piece = next(iter(candidates), None)
        return self.space.add(piece) if piece and piece.category not in self.closed else None

    def _put(self, host: int, thing: Piece | str, *places: Point, turn: float = 0.0) -> Piece | None:
        thing = _thing(thing) if isinstance(thing, str) else thing
        if (host, thing.category) in self.held:
            return None
        return self._first(spots.on_top(self.space, thing, host, places, turn))

    def _books(self, host: int, *places: Point, topped: bool = True) -> None:
        pile = _thing("book", (0.19, 0.25, 0.03 * self.random.randint(2, 3)), "stack of books")
        books = self._put(host, pile, *places, turn=math.pi / 2 + self.random.uniform(-0.15, 0.15))
        if books and topped:
            thing = self.random.choice((_thing("candle", (0.08, 0.08, 0.11)), _thing("bowl", (0.13, 0.13, 0.055))))
            box = Box(spots.moved(thing, books.location[:2], books.top, books.yaw, host))
            if not (box.hits(self.space.overhead + self.space.decor) or self.space.covers_opening(box)):
                self._first([box.piece])

    def _lamp(self, host: int, piece: Piece, *places: Point) -> Piece | None:
        wide = round(min(0.32, 0.62 * piece.size[0], 0.75 * piece.size[1]), 2)
        return self._put(host, _thing("table_lamp", (wide, wide, round(0.16 + wide, 2))), *places)

    def _away_from(self, piece: Piece, categories: Iterable[str]) -> int:
        """The side of a piece that is farther from the nearest of these."""
        others = (self.space.objects[i] for i in self.space.those(*sorted(categories)))
        nearest = min(others, key=lambda box: math.dist((box.x, box.y), piece.location[:2]), default=None)
        return -1 if nearest and Box(piece).local(nearest.x, nearest.y)[0] > 0 else 1

    def _nightstand(self, i: int, piece: Piece) -> None:
        side = self._away_from(piece, BEDS)
        lamps = (self.space.objects[k] for k in self.space.those("pendant_lamp"))
        if any(math.dist((lamp.x, lamp.y), piece.location[:2]) < 0.3 for lamp in lamps):
            self._books(i, (0.6 * side, 0.6))
        else:
            self._lamp(i, piece, (0.6 * side, 0.8), (0, 0))
        if side > 0:
            self._put(i, "clock", (-0.9, -0.7), turn=-0.3)
        else:
            self._put(i, _thing("plant", (0.14, 0.14, 0.17)), (0.95, -0.8))

    def _side_table(self, i: int, piece: Piece) -> None:
        lit = any(self.space.objects[i].gap(self.space.objects[k]) < 0.9 for k in self.space.those("floor_lamp"))
        if lit or piece.size[2] > 0.8 or not self._lamp(i, piece, (0, 0.2)):
            self._put(i, "plant", (0, 0))

    def _tv_stand(self, i: int, piece: Piece) -> None:
        for width in (1.66, 1.45, 1.23, 1.1, 0.96, 0.72):
            if width < 0.74 * piece.size[0] and self._put(
                i, _thing("tv", (width, 0.22, round(0.565 * width + 0.06, 2))), (0, 0.3)
            ):
                break
        side = self.random.choice((-1, 1))
        self._put(i, "plant", (0.98 * side, 0))
        self._books(i, (-0.97 * side, -0.3))

    def _coffee_table(self, i: int, piece: Piece) -> None:
        side, (width, depth, _) = self.random.choice((-1, 1)), piece.size
        x, y = (1, 0.25) if width >= depth else (0.25, 1)
        self._books(i, (-0.55 * side * x, -0.55 * y), (-side * x, -y))
        self._put(i, _thing("vase", (0.24, 0.24, 0.34)), (0.3 * side * x, 0.5 * y), (0.9 * side * x, 0.9 * y))
        if max(width, depth) > 1.0:
            self._put(i, "mug", (0.7 * side * x, -0.5 if width >= depth else 0.8), turn=0.6)

    def _dining_table(self, i: int, piece: Piece) -> None:
        long = piece.size[0] > 1.4 * piece.size[1]
        if not self._put(i, _thing("vase", (0.38, 0.38, 0.5)), (0, 0)):
            self._put(i, _thing("bowl", name="fruit bowl"), (0, 0))
        elif long:
            self._put(i, _thing("bowl", name="fruit bowl"), (0.5, -0.1))
        for spot, height in (((-0.4, 0.1), 0.3), ((-0.5, -0.12), 0.25)) * long:
            self._put(i, _thing("candle", (0.075, 0.075, height), "candlestick"), spot)

    def _desk(self, i: int, piece: Piece) -> None:
        seats = [self.space.objects[i].local(box.x, box.y) for box in spots.seats_at(self.space, i)]
        x, y = min(seats, key=lambda seat: seat[1], default=(0.0, -1.0))
        u, behind = max(-1, min(1, x / max(piece.size[0] / 2 - 0.25, 0.1))), y > piece.size[1] / 4
        ahead, turn = (-1, math.pi) if behind else (1, 0.0)
        if not {(i, "laptop"), (i, "monitor")} & self.held:
            if (
                piece.size[0] > 1.3
                and self.random.random() < 0.5
                and self._put(i, "monitor", (u, 0.8 * ahead), turn=turn)
            ):
                self._put(i, "keyboard", (0.9 * u, -0.6 * ahead), turn=turn)
                self._put(i, "mouse", (0.75 * u + ahead * 0.56 / piece.size[0], -0.6 * ahead), turn=turn)
            else:
                self._put(i, "laptop", (0.9 * u, -0.4 * ahead), (0.9 * u, -ahead), turn=turn)
        side = 1 if x < 0 else -1
        self._put(
            i,
            _thing("table_lamp", (0.15, 0.3, 0.44), "desk lamp"),
            (0.95 * side, 0.8 * ahead),
            turn=turn - 0.6 * side * ahead,
        )
        self._put(i, "pen_holder", (-0.9 * side, 0.8 * ahead))
        self._books(i, (-0.9 * side, -0.6 * ahead), topped=False)
        self._put(i, "mug", (0.62 * side, -0.5 * ahead), turn=0.5)

    def _dressing_table(self, i: int, piece: Piece) -> None:
        self._put(i, _thing("vase", (0.18, 0.18, 0.3)), (-0.95, 0.4))
        self._put(i, _thing("box", (0.18, 0.12, 0.07)), (0.85, 0.2))
        self._put(i, _thing("jar", (0.07, 0.07, 0.1)), (0.45, 0.3))

    def _display(self, i: int, piece: Piece) -> None:
        if piece.size[2] > 1.35:
            return
        side, width = self.random.choice((-1, 1)), piece.size[0]
        if width > 1.1 and self.random.random() < 0.65:
            self._lamp(i, piece, (0.85 * side, -0.3))
        elif width > 0.7:
            self._put(i, self.random.choice(("sculpture", "photo_frame")), (0.7 * side, 0.2), turn=-0.25 * side)
        wide = round(max(0.16, min(0.34, piece.size[1] - 0.1)), 2)
        self._put(i, self.random.choice((_thing("vase", (wide, wide, 0.5)), _thing("plant"))), (-0.8 * side, -0.6))
        self._books(i, (-0.05 * side, -0.3), (0.9 * side, -0.3))

    def _sofa(self, i: int, piece: Piece) -> None:
        if is_built_in(piece):  # other models bring their own
            for side in (-1, 1):
                self._put(i, _thing("pillow", (0.46, 0.26, 0.41)), (side, 1), turn=-0.22 * side)
            if piece.size[0] > 2.0:
                side = self.random.choice((-1, 1))
                self._put(
                    i,
                    _thing("pillow", (0.42, 0.22, 0.34)),
                    (side * (1 - 1.1 / (piece.size[0] - 0.88)), 0.9),
                    turn=-0.1 * side,
                )

    def _armchair(self, i: int, piece: Piece) -> None:
        if is_built_in(piece) and piece.size[1] > 0.74:
            self._put(i, _thing("pillow", (0.4, 0.18, 0.28)), (0, 1))

    def _single_bed(self, i: int, piece: Piece) -> None:
        if self.space.room.room_type == "kids_room":
            self._put(i, "toy", (0.5, 0.75), turn=-0.3)

    def _rugs(self) -> None:
        space = self.space
        hosts = space.those("corner_sofa", "sofa", "double_bed", "single_bed", "bunk_bed", "dining_table")
        for i in hosts or space.those("coffee_table", "desk")[:1]:
            frame, rect = spots.rug_frame(space, space.objects[i])
            rugs = [box for box in space.decor if box.piece.category == "rug"]
            if not any(box.gap(frame) < 0.3 for box in rugs):
                least = (
                    (0.8 if frame.piece.category == "dining_table" else 0.55)
                    * (rect[2] - rect[0])
                    * (rect[3] - rect[1])
                )
                self._first(
                    rug for rug in spots.laid(space, _thing("rug"), frame, rect) if rug.size[0] * rug.size[1] > least
                )

    def _pictures(self) -> None:
        space = self.space
        hung = [box for box in space.decor if box.piece.category in _PICTURES]
        most = 2 + int(space.area / 12)
        groups = len(hung)
        for i in space.those(*KINDS["painting"].hosts[:3], "dressing_table", *KINDS["painting"].hosts[3:]):
            host = space.objects[i]
            plain = (
                host.piece.category not in ("desk", "dressing_table") or work_height(host.piece) == host.piece.size[2]
            )
            if groups < most and plain and host.top < 1.55 and not any(box.gap(host) < 0.3 for box in hung):
                groups += self._over(host)
        for wall in sorted(space.walls, key=lambda wall: -wall.line.width):
            if (
                groups < most
                and wall.line.width > 0.9
                and not any(box.gap(wall.line) < 0.05 for box in space.decor if box.piece.category in _PICTURES)
            ):
                thing = _thing("painting", self.random.choice(((0.6, 0.03, 0.8), (0.7, 0.03, 0.9), (0.95, 0.03, 0.7))))
                groups += bool(
                    self._first(spots.on_wall(space, thing, wall, spots.hanging_height(space, thing), margin=0.35))
                )

    def _over(self, host: Box) -> bool:
        """Hangs a mirror, one picture or a row of them over a piece."""
        space, category = self.space, host.piece.category
        free = min(0.9, space.room.height - host.top - 0.42)
        mirrored = category == "dressing_table" or (
            category in ("dresser", "sideboard") and self.random.random() < 0.55
        )
        if free < 0.35:
            return False
        if mirrored and not any(box.piece.category == "mirror" for box in space.decor):
            wide = round(min(free, 0.8, 1.5 * host.width), 2)
            return bool(self._first(spots.over(space, _thing("mirror", (wide, 0.03, wide)), host)))
        span = min(1.4 * host.width, 1.9)
        for count in (
            self.random.choice((1, 2, 3)) if span > 1.4 else self.random.choice((1, 2)) if span > 0.95 else 1,
            1,
        ):
            width = round(min((span - 0.07 * (count - 1)) / count, 1.3 if count == 1 else 0.62, 1.6 * free), 2)
            height = round(min(free, width * (0.66 if width > 0.8 else 1.32)), 2)
            thing = _thing("painting", (width, 0.03, height))
            row = [
                next(spots.over(space, thing, host, (width + 0.07) * (k - (count - 1) / 2)), None) for k in range(count)
            ]
            if all(row):
                return all(self._first([piece]) for piece in row if piece)
        return False
