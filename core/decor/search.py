"""The spots to try for one item of a prompt, in the order in which a person would try them."""

import itertools
import math
from collections.abc import Iterator

from ..brief import Brief, Item, Relation
from ..categories import BEDS, SOFAS, tagged
from ..room import Piece, Point
from . import spots
from .forms import Surface, says, surfaces
from .kinds import KINDS, UNKNOWN
from .relations import between_pieces
from .space import Box, Space

_PILED = ("book", "magazine", "record", "coaster")
_LAID = {"plate": (0, 0.2), "napkin": (-0.22, 0.18), "glass": (0.2, 0.36), "mug": (0.24, 0.24)}  # from a table's edge
_AT_THE_BACK = ("tv", "monitor", "table_lamp", "mirror", "painting", "photo_frame", "speaker", "pillow", "board")
_FREESTANDING = ("plant", "sculpture", "vase", "toy", "speaker", "box", "pillow", "table_lamp", "globe")
_SHOWN_OFF = ("plant", "table_lamp", "tv")  # on a bookcase, these go on top


def _thing(item: Item) -> Piece:
    """At the size that was asked for; the measures that were not keep the kind's proportions."""
    thing = Piece(item.category, (0, 0, 0), KINDS.get(item.category, UNKNOWN).size, name=item.name, look=item.look)
    size = thing.size
    if item.category == "table_lamp" and says(thing, "desk", "task", "reading"):
        size = (0.15, 0.3, 0.44)
    elif item.category == "book" and says(thing, "stack", "pile"):
        size = (0.18, 0.25, 0.09)
    elif item.category == "mirror" and says(thing, "floor", "length", "standing", "tall"):
        size = (0.55, 0.03, 1.65)
    elif item.category == "plant" and says(thing, "succulent", "cactus", "herb"):
        size = (0.15, 0.15, 0.16)
    ratio = next((asked / usual for asked, usual in zip(item.size, size, strict=True) if asked), 1.0)
    width, depth, height = (a or (s * ratio if s > 0.06 else s) for a, s in zip(item.size, size, strict=True))
    return spots.moved(thing, (0, 0), 0, 0, size=(width, depth, height))


class Search:
    """The spots for one item."""

    def __init__(
        self, space: Space, brief: Brief, index: int, relations: list[Relation], placed: dict[int, Box]
    ) -> None:
        item = brief.items[index]
        self.space, self.thing, self.kind = space, _thing(item), KINDS.get(item.category, UNKNOWN)
        self.sized, self.words = any(item.size), {r.kind for r in relations}
        self.peers = sum(other.decor and other.category == item.category for other in brief.items)
        self.hosts: list[Box] = []  # what it is on
        self.beneath: list[Box] = []  # what it is above
        self.covering: list[Box] = []  # what it is under
        self.anchors: list[Box] = []
        # What lies beside it, and is yet to be placed, may say which piece they are both on.
        fellows = {i for r in brief.relations if index in (r.subject, r.anchor) for i in (r.subject, r.anchor)}
        loads = [
            (r.subject, placed[r.anchor])
            for r in brief.relations
            if r.kind == "on" and r.anchor is not None and r.anchor in placed
        ]
        self.shared = [host for i, host in loads if i in fellows and host in space.objects]
        self.crowded = any(sum(host is own for _, host in loads) > 1 and own.radius < 0.45 for own in self.shared)
        for r in relations:
            if r.anchor is not None:
                mine = r.subject == index
                box = placed[r.anchor if mine else r.subject]
                self.anchors.append(box)
                if r.kind == "on" and mine and box.piece.category != "rug":
                    self.hosts.append(box)
                elif r.kind in ("on", "above", "under") and box.piece.category != "rug":
                    (self.covering if (r.kind == "under") == mine else self.beneath).append(box)

    def candidates(self) -> Iterator[Piece]:
        space, category = self.space, self.thing.category
        if category == "rug" and self.hosts:  # a mat
            self.thing = self.thing if self.sized else spots.scaled(self.thing, 0.18)
        elif category == "rug":
            yield from self._rugs()
            return
        if category == "curtain":
            yield from itertools.chain.from_iterable(spots.beside_windows(space, self.thing))
            return
        things = [spots.scaled(self.thing, by) for by in ((1,) if self.sized else (1, 0.8, 0.62, 0.45))]
        if self.crowded and self.thing.size[0] > 0.2:
            things = things[1:] or things
        for host, thing in itertools.product(self.hosts, things):
            yield from self._on(host, thing)
        for box in self.covering:
            if self.kind.place != "wall" and box.bottom < 0.05 and self.thing.size[2] < box.top - 0.1:
                yield spots.moved(self.thing, (box.x, box.y), 0, box.piece.yaw)
        mountable = category in ("tv", "photo_frame", "clock", "speaker", "soundbar")
        hung = self.kind.place == "wall" or (mountable and bool(self.beneath or "against_wall" in self.words))
        if hung:
            yield from self._hung(things)
        if self.kind.place == "floor" or any(box.piece.category == "rug" for box in self.anchors):
            yield from spots.on_floor(
                space, self.thing, self.anchors + [space.objects[i] for i in space.those(*self.kind.hosts)]
            )
        if self.kind.place != "wall":
            for thing, host in itertools.product(things[:3], self._supports()):
                yield from itertools.islice(self._on(host, thing), 12)
        if category == "tv" and not hung:
            yield from self._hung(things)
        if category in _FREESTANDING:
            yield from self.last_resort()

    def last_resort(self) -> Iterator[Piece]:
        """The floor, for all but what makes no sense there."""
        if self.thing.category not in ("rug", "curtain"):
            yield from spots.on_floor(self.space, self.thing, self.anchors)

    def _supports(self) -> list[Box]:
        """Furniture that suits it: what holds its anchors, then whatever has none of its kind yet."""
        space, category = self.space, self.thing.category
        if category == "tv":
            seats = [space.objects[i] for i in space.those(*sorted(SOFAS), *sorted(BEDS))]
            stands = (space.objects[i] for i in space.those(*self.kind.hosts))
            return [
                box
                for box in stands
                if box.piece.category == "tv_stand"
                or (box.top < 1.1 and any(between_pieces("facing", seat, box) for seat in seats[:1]))
            ]
        suited = dict.fromkeys(space.those(*self.kind.hosts, *sorted(tagged("surface")), "bookcase", "shelf", "stool"))
        held = [box.piece.support for box in space.decor if box.piece.category == category]
        first = [box.piece.support for box in self.anchors if box.piece.support is not None]
        first += map(space.objects.index, self.shared)
        gathers = category in (*_PILED, *_LAID, "pillow", "candle")
        return [
            space.objects[i]
            for i in dict.fromkeys(first + sorted(suited, key=lambda i: 0 if gathers else held.count(i)))
        ]

    def _on(self, host: Box, thing: Piece) -> Iterator[Piece]:
        space, category = self.space, thing.category
        if host not in space.objects:  # on other decor
            floor = 0.25 if host.piece.category in ("tray", "bowl", "plate", "basket") else 1
            surface = Surface((-host.width, host.width), (-host.depth, host.depth), floor * host.piece.size[2])
            at = space.decor.index(host)
            space.decor.pop(at)
            found = list(spots.on_surface(space, thing, host.piece, host.piece.support, surface, self._spots(host)))
            space.decor.insert(at, host)
            yield from found
            return
        index = space.objects.index(host)
        mine = [box for box in space.decor if box.piece.support == index and box.piece.category == category]
        if category in _PILED and len(mine) % 4 and not (pile := Box(self._piled(mine))).hits(space.decor):
            yield pile.piece
        if category in _LAID and host.piece.category == "dining_table":
            yield from self._laid(host, index, thing)
        levels = surfaces(host.piece)
        turns = (0,) if category in _AT_THE_BACK else (0, math.pi / 2)
        for surface, turn in itertools.product(levels if category in _SHOWN_OFF else levels[1:] + levels[:1], turns):
            yield from spots.on_surface(space, thing, host.piece, index, surface, self._spots(host), turn)

    @staticmethod
    def _piled(pile: list[Box]) -> Piece:
        last = pile[-1]
        return spots.moved(
            last.piece, (last.x, last.y), last.top, last.piece.yaw + 0.12 * (-1) ** len(pile), last.piece.support
        )

    def _spots(self, host: Box) -> list[Point]:
        category = self.thing.category
        back = 0.8 * (category in _AT_THE_BACK) - 0.7 * (category in ("keyboard", "mouse", "laptop"))
        aside = category in ("table_lamp", "pillow", "speaker", "mouse") or (
            host.piece.category in ("desk", "tv_stand")
            and category not in ("tv", "monitor", "laptop", "keyboard", "soundbar")
        )
        across = (0.9, -0.9, 0.45, -0.45, 0) if aside else (-0.55, 0.55) if self.peers == 2 else (0, -0.6, 0.6)
        corners = [(1, 1), (-1, -1), (-1, 1), (1, -1)] * (self.crowded and host.piece.category not in KINDS)
        return corners + [(u, 1 if category == "pillow" else back) for u in across] + spots.GRID

    def _laid(self, table: Box, index: int, thing: Piece) -> Iterator[Piece]:
        """Before each seat."""
        side, inward = _LAID[thing.category]
        for seat in spots.seats_at(self.space, index):
            edge = seat.bounds_of(table)[3]
            box = Box(
                spots.moved(
                    thing, seat.piece.to_world(-side, edge - inward), table.top, seat.piece.yaw + math.pi, index
                )
            )
            if between_pieces("on", box, table) and not box.hits(self.space.decor):
                yield box.piece

    def _hung(self, things: list[Piece]) -> Iterator[Piece]:
        space, category = self.space, self.thing.category
        flat = {"tv": 0.06, "photo_frame": 0.02}.get(category)
        views = self.anchors or [
            space.objects[i] for i in space.those(*sorted(SOFAS), *sorted(BEDS))[: category == "tv"]
        ]
        backdrops = self.beneath or [space.objects[i] for i in space.those(*self.kind.hosts) if category != "tv"]
        for thing in things:
            if flat:
                thing = spots.moved(
                    thing, (0, 0), 0, 0, size=(thing.size[0], flat, thing.size[2] * (0.92 if category == "tv" else 1))
                )
            step, z = thing.size[0] + 0.08, spots.hanging_height(space, thing)
            for host in backdrops:
                row = min(self.peers, max(1, int(2 * host.width / step + 0.5)))
                for shift in (
                    (-host.width - 0.2, host.width + 0.2)
                    if category == "sconce"
                    else (step * (k - (row - 1) / 2) for k in range(row))
                ):
                    yield from spots.over(space, thing, host, shift)
            walls = sorted(space.walls, key=lambda wall: -wall.line.width)
            for box in views:
                # The wall that it faces comes first, then the others.
                for wall in sorted(walls, key=lambda wall: wall.line.cos * box.cos + wall.line.sin * box.sin):
                    level = max(z, box.top + 0.1) if box in self.beneath else z
                    yield from spots.on_wall(space, thing, wall, level, wall.line.local(box.x, box.y)[0])
            for wall in walls:
                yield from spots.on_wall(space, thing, wall, z)
            for wall, end in itertools.product(walls if self.words else (), (-1, 0, 1)):
                yield from spots.on_wall(space, thing, wall, z, end * wall.line.width)

    def _rugs(self) -> Iterator[Piece]:
        space, thing = self.space, self.thing
        x, y = thing.size[0] / 2, thing.size[1] / 2
        longest = max(space.walls, key=lambda wall: wall.line.width).line
        middle = Box(spots.moved(thing, space.centre, 0, longest.piece.yaw))
        layouts = []
        for host in self.anchors or [space.objects[i] for i in space.those(*self.kind.hosts)]:
            frame, rect = spots.rug_frame(space, host)
            held = [frame.local(box.x, box.y) for box in self.covering]
            xs, ys = ([rect[i], rect[i + 2], *(p[i] + s for p in held for s in (-0.25, 0.25))] for i in (0, 1))
            cx, cy = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
            layouts.append(
                (frame, (cx - x, cy - y, cx + x, cy + y) if self.sized else (min(xs), min(ys), max(xs), max(ys)))
            )
            near, far = (y, x) if self.sized else (0.5, min(x, max(host.width, 0.7)))
            layouts.append((host, (-far, -host.depth - 2 * near + 0.05, far, 0.05 - host.depth)))
            for side in (-1, 1):
                at = side * (host.width + near)
                layouts.append((host, (at - near + 0.1, -far, at + near - 0.1, far)))
        layouts.insert(0 if "middle" in self.words else len(layouts), (middle, (-x, -y, x, y)))
        for line, _ in space.walls if self.words else ():
            layouts += [(line, (at - 0.8, -1.2, at + 0.8, -0.1)) for at in (0, 0.9 - line.width, line.width - 0.9)]
        rugs = [box for box in space.decor if box.piece.category == "rug"]
        for tidy, (frame, rect) in itertools.product((True, False), layouts):
            for rug in spots.laid(space, thing, frame, rect, tidy):
                under = [box.top for box in rugs if box.gap(Box(rug)) < 0]  # one rug lies on another
                yield spots.moved(rug, rug.location[:2], max(under, default=0.0), rug.yaw)
