"""What is kept in mind while one sentence is read."""

from dataclasses import dataclass, field

from ..decor.kinds import KINDS
from .discourse import Discourse, Ref, Target, Tie
from .phrases import Element, Mention

_PORTABLE = frozenset(name for name, kind in KINDS.items() if kind.place in ("surface", "soft"))


def portable(ref: Ref) -> bool:
    """Whether it could be put on a table."""
    return not ref.group.noun.categories or ref.group.may_be(_PORTABLE)


@dataclass
class Holder:
    """An open list of things that belong to an owner: "a desk holds ...", "a bed with ..."."""

    kind: str
    owners: list[Target]
    outer: "Holder | None" = None  # the list that a small owner is itself in, and that goes on after one phrase
    taken: int = 0


@dataclass
class Clause:
    said: Discourse
    elements: list[Element]
    at: int = 0  # the index of the next element
    begun: bool = False  # a subject has been met
    lead: list[Ref] = field(default_factory=list)  # the subject of the clause
    has_verb: bool = False
    subjects: list[Ref] = field(default_factory=list)  # the latest phrase that is not an anchor
    about: list[Ref] = field(default_factory=list)  # what the next link is about
    run: list[Ref] = field(default_factory=list)  # the list that the latest phrase ends: "a desk and chair"
    pair: list[Ref] = field(default_factory=list)  # the last two of that list, for "side by side"
    fronted: list[tuple[str, list[Target]]] = field(default_factory=list)  # "By the door, ..." awaits its subject
    fronted_used: bool = False
    place: str | None = None  # the subject, where that is a place: "one wall holds ..."
    holder: Holder | None = None
    it: list[Ref] = field(default_factory=list)  # what "it" last meant
    adding: bool = False  # "add a chair"

    def _tag(self, offset: int = 0) -> str:
        """The tag of the next element, or of one so far from it: -1 is the one in hand, -2 the one before that."""
        i = self.at + offset
        return self.elements[i].tag if 0 <= i < len(self.elements) else ""

    def _text(self, offset: int = 0) -> str:
        return self.elements[self.at + offset].text if self._tag(offset) else ""

    def _noun_at(self, offset: int = 0) -> Mention | None:
        element = self.elements[self.at + offset] if self._tag(offset) else None
        return element if isinstance(element, Mention) else None

    def _room(self, mention: Mention) -> None:
        tokens = (*mention.modifiers, mention.head)
        self.said.rooms += [token for token in tokens if token and token.tag == "room"]
        self.said.party += [token for token in tokens if token and token.tag == "seats"]
        sizes = [token for token in mention.modifiers if token.tag == "measure"]
        self.said.ignored += [f"{token.text} (the floor sets the room's size)" for token in sizes]

    def _tie(self, kind: str, subjects: list[Ref], anchors: list[Target], *, weak: bool = False) -> None:
        spread = kind == "each_side" or any(isinstance(anchor, Ref) and anchor.each for anchor in anchors)
        for ref in subjects:
            if kind == "each_side" and ref.new and ref.group.count % 2 and len(subjects) == 1:
                ref.group.count *= 2
                ref.group.each_side = True
            # "two lamps, one on each nightstand" is about both
            self.said.ties.append(Tie(kind, Ref(ref.group) if spread and ref.some else ref, anchors, weak))
