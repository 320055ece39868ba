"""Places the decor that a prompt asks for: each item goes to the first spot that keeps all of its relations."""

import itertools
import math
from collections.abc import Callable, Iterator

from ..brief import Brief, Relation
from ..room import Piece
from .kinds import KINDS, UNKNOWN
from .relations import between_pieces, in_room
from .search import Search
from .space import Box, Space

MOST_TRIED = 600  # spots for one item


def place_asked(space: Space, brief: Brief) -> list[str]:
    """Adds the brief's decor to the space. Returns phrases for what could not be met."""
    placed = {
        i: space.objects[item.existing]
        for i, item in enumerate(brief.items)
        if not item.decor and item.existing is not None
    }
    given, unmet = list(space.decor), []
    for i in _in_order(brief):
        item = brief.items[i]
        known = placed.keys() | {i, None}
        relations = [
            r
            for r in brief.relations
            if i in (r.subject, r.anchor, r.other) and {r.subject, r.anchor, r.other} <= known
        ]

        def broken(box: Box, i: int = i, relations: list[Relation] = relations) -> list[Relation]:
            return [r for r in relations if not _holds(r, placed | {i: box}, space)]

        best = min(
            (box for box in given if box.piece.category == item.category), key=lambda b: len(broken(b)), default=None
        )
        if best:
            given.remove(best)
        else:
            search = Search(space, brief, i, relations, placed)
            best = _best(space, search.candidates(), broken) or _best(space, search.last_resort(), broken)
            if not best:
                unmet.append(f"no place for the {(item.name or item.category).replace('_', ' ')}")
                continue
            space.decor.append(best)
        placed[i] = best
        unmet += map(brief.phrase, broken(best))
    return unmet


def _best(space: Space, candidates: Iterator[Piece], broken: Callable[[Box], list[Relation]]) -> Box | None:
    best, fewest = None, math.inf
    for piece in itertools.islice(candidates, MOST_TRIED):
        box = Box(piece)
        faults = sum(3 if r.kind == "on" else 1 for r in broken(box))
        if faults < fewest and (piece.support is None or space.is_inside(box)):
            best, fewest = box, faults
            if not faults:
                break
    return best


def _in_order(brief: Brief) -> list[int]:
    """Large things first, and what a thing is on before it."""
    order: dict[int, None] = {}
    seen: set[int] = set()

    def visit(i: int | None) -> None:
        if i is not None and i not in seen and brief.items[i].decor:
            seen.add(i)
            for relation in brief.relations:
                if relation.subject == i and relation.kind in ("on", "above"):
                    visit(relation.anchor)
            order[i] = None

    for i in sorted(range(len(brief.items)), key=lambda i: -sum(KINDS.get(brief.items[i].category, UNKNOWN).size)):
        visit(i)
    return list(order)


def _holds(relation: Relation, boxes: dict[int, Box], space: Space) -> bool:
    if relation.anchor is None:
        return in_room(relation.kind, boxes[relation.subject], space)
    other = None if relation.other is None else boxes[relation.other]
    return between_pieces(relation.kind, boxes[relation.subject], boxes[relation.anchor], other)
