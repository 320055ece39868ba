"""Turns links as they were worded into the relations that the layout and the decor know."""

from collections.abc import Iterator
from itertools import pairwise

from ..brief import Relation
from ..categories import BEDS, CATEGORIES, HANGING, SEATS, SOFAS, TABLES, tagged
from ..decor.kinds import KINDS
from .discourse import Discourse, Group, Ref, Tie

_BY: tuple[str, ...] = (
    "next_to",
    "near",
    "at",
    "under",
    "above",
    "in_front",
    "behind",
    "along",
    "on",
    "in",
    "left",
    "right",
    "flank",
)
_BY += ("each_side", "side", "other_side", "between", "with", "hold", "around", "foot", "corner", "middle")
_AT_PLACE = {
    "wall": dict.fromkeys((*_BY, "from", "backing"), "against_wall"),
    "corner": dict.fromkeys((*_BY, "facing", "backing"), "corner"),
    "window": dict.fromkeys((*_BY, "backing"), "by_window") | {"far": "far_window", "opposite": "far_window"},
    "door": dict.fromkeys(_BY, "by_door") | {"far": "far_door", "opposite": "far_door"},
    "room": {"middle": "middle", "corner": "corner", "side": "against_wall", "behind": "against_wall"},
    "middle": dict.fromkeys((*_BY, "from"), "middle"),
    "floor": {"middle": "middle"},
    "ceiling": {"middle": "middle"},
}
_AS_WORDED = ("next_to", "near", "left", "right", "in_front", "behind", "facing", "opposite", "around", "above", "far")
_FRONTLESS = frozenset({"coffee_table", "side_table", "dining_table", "plant", "floor_lamp", "stool"})
_WALL_BOUND = frozenset(name for name, row in CATEGORIES.items() if row.wall == "always")
_BACKED = _WALL_BOUND | SOFAS | {"desk"}
_CHAIRS = SEATS - {"armchair"}
_TOPS = tagged("surface", "storage", "bed", "sofa", "seat") | {"shelf"}
_CLASHES = [
    {"corner", "middle"}, {"against_wall", "middle"}, {"by_window", "far_window"}, {"by_door", "far_door"},
    {"left", "right"}, {"in_front", "behind"}, {"far", "near"}, {"far", "next_to"}, {"far", "left"}, {"far", "right"},
]  # fmt: skip


class Placer:
    """`first` is the index among the items of each placed group's first member."""

    def __init__(self, said: Discourse, first: dict[Group, int]) -> None:
        self.said, self.first = said, first
        self.owner = {index + i: group for group, index in first.items() for i in range(group.count)}
        self.relations: list[Relation] = []
        self.refused: list[Relation] = []  # each contradicts an earlier one

    def place(self) -> None:
        for tie in self.said.ties:
            if tie.subject.group in self.first:
                for relation in self._relations(tie):
                    self._add(relation)
        self._stand_televisions()
        self._imply()

    def _imply(self) -> None:
        """Left unsaid: a TV stand before a sofa faces it, and what adjoins or hangs over a piece shares its wall."""
        for i, group in self.owner.items():
            if group.decor and "mounted" in group.words:
                self._add(Relation("against_wall", i))
        at_wall = {r.subject for r in self.relations if r.kind == "against_wall"}
        central = {r.subject for r in self.relations if r.kind == "middle"}
        for r in list(self.relations):
            if r.kind == "above" and r.anchor is not None and r.anchor not in central:
                hung = KINDS.get(self.owner[r.subject].category or "")
                if hung and hung.place == "wall" and self.owner[r.anchor].category in _BACKED:
                    self._add(Relation("against_wall", r.anchor))
            if r.anchor is None or self.owner[r.subject].decor or self.owner[r.anchor].decor:
                continue
            a, b = self.owner[r.subject].category, self.owner[r.anchor].category
            if r.kind in ("in_front", "opposite", "facing") and "tv_stand" in (a, b) and {a, b} & (BEDS | SOFAS):
                self._add(Relation("facing", r.subject, r.anchor))
                self._add(Relation("facing", r.anchor, r.subject))
            elif r.kind == "next_to" and r.anchor in at_wall and a in tagged("storage"):
                self._add(Relation("against_wall", r.subject))

    def _add(self, new: Relation) -> None:
        same = [r.kind for r in self.relations if (r.subject, r.anchor) == (new.subject, new.anchor)]
        implied = new.kind in ("next_to", "near") and "on" in same
        if new.subject != new.anchor and new.kind not in same and not implied:
            (self.refused if any({new.kind, kind} in _CLASHES for kind in same) else self.relations).append(new)

    def _items(self, targets: list[Ref]) -> list[int]:
        return [self.first[ref.group] + i for ref in targets if ref.group in self.first for i in ref.members]

    def _relations(self, tie: Tie) -> Iterator[Relation]:
        group, subjects, anchors = tie.subject.group, self._items([tie.subject]), self._items(tie.refs)
        if tie.kind.startswith("mutual_"):
            kind = {"mutual_beside_each": "next_to"}.get(tie.kind, tie.kind.removeprefix("mutual_"))
            for a, b in pairwise(anchors):
                yield from self._pair(kind, b, a)
                yield from self._pair(kind, a, b) if kind == "facing" else ()
            return
        for place in dict.fromkeys(anchor for anchor in tie.anchors if isinstance(anchor, str)):
            yield from (Relation(kind, i) for kind in self._at_place(tie, place) for i in subjects)
        placed = any(other.subject.group is group and len(other.refs) < len(other.anchors) for other in self.said.ties)
        if tie.kind == "middle" and not tie.anchors and not placed:  # "the room centers on a table"
            yield from (Relation("middle", i) for i in subjects if not group.may_be(_WALL_BOUND))
        if not anchors:
            return
        if tie.kind in ("between", "parted") and len(anchors) > 1:
            yield from (Relation("between", i, anchors[0], anchors[1]) for i in subjects)
            return
        twins = group.category in ("nightstand", "side_table") and len(subjects) == 2 and len(anchors) == 1
        flanks = len(subjects) > 1 and (
            tie.kind in ("flank", "each_side") or (twins and tie.kind in ("with", "next_to"))
        )
        to_both = ("opposite",) if group.decor else ("facing", "opposite", "next_to", "near", "far")
        if len(subjects) == 1 and tie.kind in to_both:
            pairs = [(subjects[0], anchor) for anchor in anchors[:2]]
        elif flanks and len(subjects) >= 2 * len(anchors):
            pairs = [(subject, anchors[n // 2 % len(anchors)]) for n, subject in enumerate(subjects)]
        else:
            pairs = [(subject, anchors[n % len(anchors)]) for n, subject in enumerate(subjects)]
            flanks &= len(anchors) == 1
        for n, (subject, anchor) in enumerate(pairs):
            at_table = group.category in _CHAIRS and self.owner[anchor].category in TABLES
            yield from self._pair(("left", "right")[n % 2] if flanks and not at_table else tie.kind, subject, anchor)
            if flanks and tie.kind == "next_to":
                yield Relation("next_to", subject, anchor)

    def _at_place(self, tie: Tie, place: str) -> list[str]:
        group = tie.subject.group
        kind = _AT_PLACE[place].get(tie.kind)
        if tie.kind == "facing" and group.category in ("desk", "dressing_table") and place in ("window", "wall"):
            kind = _AT_PLACE[place]["at"]
        if kind is None and place not in ("room", "floor", "ceiling"):
            self.said.ignored.append(f"{group.noun.name} {tie.kind.replace('_', ' ')} {place}")
        return [kind] if kind else []

    def _pair(self, kind: str, subject: int, anchor: int) -> Iterator[Relation]:
        a, b = self.owner[subject], self.owner[anchor]
        kind = "in_front" if kind == "parted" else kind
        if kind in ("side", "other_side") and a.category in SOFAS | {"armchair"} and b.category == "coffee_table":
            kind = "around"
        if kind in ("side", "other_side", "flank") and not a.decor and a.category not in _CHAIRS:
            used = {r.kind for r in self.relations if r.anchor == anchor}
            kind = "right" if "left" in used else "left"
        if kind in ("left", "right") and a.category in SOFAS | {"armchair", "chair"} and b.category == "coffee_table":
            yield Relation("around", subject, anchor)
        if a.decor:
            kinds = _decor_kinds(kind, a, b)
        elif b.decor:
            if kind == "under" and b.category != "rug":
                yield Relation("above", anchor, subject)
            elif kind in ("on", "in", "middle", "hold") and b.category == "rug":
                yield Relation("under", anchor, subject)
            elif kind not in ("with", "each"):
                yield Relation(kind if kind in _AS_WORDED else "next_to", subject, anchor)
            return
        elif kind == "under" and b.category in HANGING:
            yield Relation("above", anchor, subject)
            return
        elif kind == "backing":
            yield Relation("behind", anchor, subject)
            return
        elif kind == "in_front" and b.category in _FRONTLESS and a.category in SOFAS | {"armchair"}:
            yield Relation("in_front", anchor, subject)
            return
        else:
            kinds = _furniture_kinds(kind, a, b)
            if kind in ("on", "above") and a.category not in HANGING:
                self.said.ignored.append(f"{a.noun.name} {kind} {b.noun.name} (furniture stands on the floor)")
        yield from (Relation(kind, subject, anchor) for kind in kinds)

    def _stand_televisions(self) -> None:
        """A TV goes on the prompt's TV stand, and what is said of the TV is then said of the stand too."""
        stands = [i for i, group in self.owner.items() if group.category == "tv_stand"]
        for tv in (i for i, group in self.owner.items() if group.category == "tv"):
            own = [r for r in self.relations if r.subject == tv]
            host = next((r.anchor for r in own if r.kind in ("on", "above")), None)
            if host is None and stands:
                host = stands.pop(0)
                mounted = any(r.kind == "against_wall" for r in own) or "mounted" in self.owner[tv].words
                self._add(Relation("above" if mounted else "on", tv, host))
            for r in list(self.relations) if host is not None else ():
                if r.kind not in ("on", "above", "under") and tv in (r.subject, r.anchor):
                    subject, anchor = (host if i == tv else i for i in (r.subject, r.anchor))
                    if subject is not None and not any(
                        i is not None and self.owner[i].decor for i in (subject, anchor)
                    ):
                        self._add(Relation(r.kind, subject, anchor, r.other))


def _furniture_kinds(kind: str, a: Group, b: Group) -> tuple[str, ...]:
    if a.category in HANGING:
        over = kind in ("above", "with", "on", "at", "middle", "hold")
        return () if b.category in HANGING else ("above",) if over else ("near",)
    if a.category in _CHAIRS and b.category in TABLES:
        if kind == "in_front" and b.category != "dining_table":
            return "in_front", "around"
        if kind == "facing" or (kind == "next_to" and a.count <= 2):
            return kind, "around"
        if kind not in ("far", "left", "right", "opposite", "near", "each"):
            return ("around",)
    if kind == "with":
        if a.category == "coffee_table" and b.category in SOFAS:
            return ("in_front",)
        return ("next_to",) if a.category in ("nightstand", "side_table") and b.category in BEDS | SOFAS | SEATS else ()
    if kind == "foot":
        return ("in_front", "next_to") if b.category in BEDS else ("in_front",)
    if kind in _AS_WORDED and kind != "above":
        return (kind,)
    return () if kind in ("on", "above", "hang", "from", "each", "hold") else ("next_to",)


def _decor_kinds(kind: str, a: Group, b: Group) -> tuple[str, ...]:
    place = KINDS[a.category].place if a.category in KINDS else "surface"
    if place == "wall" and (kind in ("with", "hold") or (kind == "on" and b.category in BEDS | SOFAS)):
        return ("above",)
    if kind in ("with", "hold"):
        if kind == "with" and (place in ("under", "floor") or not (b.decor or b.category in _TOPS)):
            return ()
        soft_host = b.category in BEDS | SOFAS | SEATS
        return () if kind == "with" and soft_host and place != "soft" else ("on",)
    if kind in ("on", "in", "middle", "corner"):
        return ("under",) if place == "under" else ("on",)
    if kind == "foot":
        return ("on",) if a.category == "throw" else ("in_front",)
    if kind == "above" and place == "soft":  # "a blanket over the chair"
        return ("on",)
    if kind in (*_AS_WORDED, "under"):
        return (kind,)
    return () if kind in ("hang", "each") else ("above",) if kind == "from" else ("next_to",)
