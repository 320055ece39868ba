"""Reads a link ("next to the bed"): finds its anchors, and the things that it is about."""

from dataclasses import replace

from ..categories import SEATS, SOFAS, TABLES, tagged
from .clause import Clause, Holder, portable
from .discourse import Ref, Target, Tie
from .phrases import Mention
from .tokens import Token

_COMPLETE = ("middle", "corner")  # these say all without an anchor
_NEED_A_NOUN = ("by", "at", "in", "from", "along", "into", "to", "on", "against")
_WALLS_ELSEWHERE = frozenset({"opposite", "opposing", "facing"})
_CORNERS = {"two": 2, "both": 2, "three": 3, "four": 4, "all": 4, "each": 4, "every": 4}
_DENIED = dict.fromkeys(("near", "next_to", "under", "in_front", "at", "along"), "far")


def _takes_noun(link: str) -> bool:
    """ "On the left of" does, and "on the left" does not."""
    whole = link.startswith(("on ", "to ", "at ", "in ")) or link == "across the room"
    return not whole or link.endswith((" of", " from", "between"))


def _belongs(ref: Ref, owner: Ref) -> bool:
    """Whether it goes wherever its owner goes."""
    if ref.group.may_be(SEATS - {"armchair"}):
        return owner.group.may_be(TABLES | {"armchair"})
    return portable(ref) and owner.group.may_be(tagged("surface", "storage")) and not ref.group.may_be({"plant"})


def _count_by_place(link: Token, about: list[Ref], anchors: list[Target]) -> None:
    """ "A plant in every corner" is four, and so is "two chairs on each side" of a table."""
    words = link.text.split()
    corners = next((count for word, count in _CORNERS.items() if word in words), 0) * (link.value == "corner")
    at_table = any(isinstance(anchor, Ref) and anchor.group.may_be(TABLES) for anchor in anchors)
    for group in (ref.group for ref in about if ref.new):
        if corners and (group.count == 1 or not group.counted):
            group.count, group.counted = corners, True
        elif link.value == "each_side" and "each" in words and at_table and group.counted and group.count % 2 == 0:
            group.count *= 2 if group.may_be(SEATS) else 1  # `_tie` doubles an odd number of anything


class LinkReader(Clause):
    def _link(self, token: Token, *, negated: bool = False) -> None:
        kind, start = token.value, self.at - 1
        if kind == "middle" and " " not in token.text and self._tag() == "link":
            if self._text() not in ("in", "on", "within"):  # "centered above the table"
                return
            self.at += 1
        mention = self._noun_at() if _takes_noun(token.text) else None
        if kind in ("left", "right") and not mention and not self._noun_at():
            flanked = bool(self.said.ties) and self.said.ties[-1].kind == "flank" and self._text(1) in ("left", "right")
            self.at += 2 * flanked
            if flanked or self._tag(-2) == "place":
                return  # "flank it on the left and right", "the wall to the left"
        if mention and mention.tag == "adjective" and not mention.determiners - {"a"}:
            return  # "in green velvet"
        fronted, self.run = self._is_fronted(), []
        about = [] if fronted else self.about
        if kind == "beside_each" or self._tag() == "mutual":
            self.at += self._tag() == "mutual"
            self._mutual(kind, about)
            if self._text() == "across":  # "two sofas face each other across a table"
                self.at, self.holder = self.at + 1, Holder("parted", [*self.about])
            return
        if mention and token.text == "across" and self._text(1) == "from":  # "across the table from the sofa"
            self._anchor(kind, mention, about)
            self.at += 2
        anchors = self._anchors(kind, about) if mention else self._implied(token, about)
        _count_by_place(token, about, anchors)
        if kind == "opposite" and anchors == ["room"]:
            anchors = self._main_piece(about)
        about = self._meant(kind, about, anchors) if about else about
        kind = _DENIED.get(kind) if negated else kind
        if kind is None or (about and not anchors and (mention.tag == "it" if mention else " " in token.text)):
            self.said.ignored.append("not " * negated + " ".join(e.text for e in self.elements[start : self.at]))
            return
        self._place(kind, about, anchors, fronted=fronted)
        if mention and mention.tag == "place" and _WALLS_ELSEWHERE & set(mention.words) and self._tag() != "link":
            if mention.text.endswith("walls"):
                self._mutual("opposite", about)
            elif anchor := self._across_from(about):
                self._place("opposite", about, anchor, fronted=fronted)
        if token.text.endswith(" corner") and len(about) == 2 and all(ref.group.furniture for ref in about):
            self._tie("near", about[1:], [about[0]])  # "a desk and bookcase in the corner" share it
        self._follow(kind, [ref for ref in anchors if isinstance(ref, Ref)], about)

    def _place(self, kind: str, about: list[Ref], anchors: list[Target], *, fronted: bool) -> None:
        if fronted:
            self.fronted = [*([] if self.fronted_used else self.fronted), (kind, anchors)]
            self.fronted_used, self.holder = False, None
            self.about = self.subjects = self.lead = []
        else:
            self._tie(kind, about, anchors)

    def _mutual(self, kind: str, about: list[Ref]) -> None:
        about = self.pair if sum(len(ref.members) for ref in about) == 1 and self.pair else about
        self.about = self.subjects = about
        self.said.ties += [Tie(f"mutual_{kind}", about[-1], list(about))] if about else []

    def _meant(self, kind: str, about: list[Ref], anchors: list[Target]) -> list[Ref]:
        """A link may pass over the latest things, to what they belong to."""
        if all(map(portable, about)) and any(isinstance(a, Ref) and a.group.may_be({"rug"}) for a in anchors):
            return self.lead  # "a table holds a vase atop a rug"
        if kind not in ("facing", "around") and self._is_suite(about, anchors):
            self._tie("with", self.pair[1:], [self.pair[0]], weak=True)
            self.about = self.pair[:1]
            return self.about
        owners = self._owners(about) or [ref for ref in self.pair[:1] if about[0].group.furniture]
        at_place = anchors and all(isinstance(anchor, str) for anchor in anchors) and kind != "on"
        if at_place and owners and all(_belongs(ref, owners[0]) for ref in about):
            if not self._owners(about):  # "a desk and a chair by the window"
                self._tie("with", about, list(owners), weak=True)
            self.about = owners
            return owners
        return about

    def _is_suite(self, about: list[Ref], anchors: list[Target]) -> bool:
        """Whether a table and its seats are placed as one: "a desk and chair", "a table and four chairs"."""
        if self.pair[1:] != about[-1:] or not anchors:
            return False
        table, seats = (ref.group for ref in self.pair)
        at_table = any(isinstance(anchor, Ref) and anchor.group is table for anchor in anchors)
        as_one = about == self.pair or seats.count > 1
        return table.may_be(TABLES) and seats.may_be(SEATS - {"armchair"}) and as_one and not at_table

    def _follow(self, kind: str, anchors: list[Ref], about: list[Ref]) -> None:
        """What comes next is about an anchor that is new: "a sofa facing a table by the window"."""
        new = [ref for ref in anchors if ref.new]
        if self._tag() == "which" or (self._tag(), self._tag(1)) == (",", "which"):
            self.about = self.subjects = anchors or about
        elif new and kind != "between":
            own = self._tag() in ("participle", "hang") or self._text() in ("on", "above", "over", "atop")
            if own or all(map(portable, about)) or any(ref.group.furniture for ref in new):
                self.about = new
        if new or (anchors and not about):
            self.said.topics.insert(len(self.said.topics) - bool(about), new or anchors)

    def _is_fronted(self) -> bool:
        """Whether the link just passed comes before its subject: "..., and by the door stands a coat rack"."""
        if not self.begun or (self.fronted and not self.fronted_used):
            return not self.about
        back = -3 if self._tag(-2) in ("participle", "hang") else -2
        if self._tag(back) not in (",", "and"):
            return False
        ahead = 0
        while self._tag(ahead) == "link" or (
            self._tag(ahead - 1) == "link" and _takes_noun(self._text(ahead - 1)) and self._noun_at(ahead)
        ):
            ahead += 1
        if self._tag(ahead) in ("finite", "be"):
            return self._noun_at(ahead + 1) is not None or self._tag(ahead + 1) == "hang"
        comma = self._tag(ahead) == "," and {self._tag(back), self._tag(back - 1)} == {"and", ","}
        return self._tag(ahead) == "there" or self._noun_at(ahead + comma) is not None

    def _anchors(self, kind: str, about: list[Ref]) -> list[Target]:
        anchors: list[Target] = []
        while mention := self._noun_at():
            self.at += 1
            anchors += self._anchor(kind, mention, about)
            following = self._noun_at(1)
            if self._tag() != "and" or following is None:
                break
            pair = kind == "between" and sum(len(a.members) if isinstance(a, Ref) else 1 for a in anchors) == 1
            also = (following.definite or (following.bare and mention.definite)) and self._tag(2) in ("", ",")
            if not (pair or also or (not about and following.definite)):
                break
            self.at += 1
        return anchors

    def _anchor(self, kind: str, mention: Mention, about: list[Ref]) -> list[Target]:
        if mention.tag == "it" or (mention.text.startswith("its ") and (mention.tag != "thing" or mention.is_part)):
            return [*self._it(kind, about)]
        if mention.tag == "them" and kind == "between" and (ends := self._facing_pair()):
            return ends
        if mention.text in ("another", "the other") and kind in ("in", "along"):
            return ["corner" if kind == "in" else "wall"]  # "a plant in one corner, a lamp in another"
        if mention.tag in ("place", "room") and mention.head:
            self._room(mention)
            return ["room"] if mention.tag == "room" else [mention.head.value] * (1 + mention.text.endswith("s"))
        if mention.tag == "word" and mention.definite and mention.noun.name != "one" and not self.said.knows(mention):
            self.said.ignored.append(mention.text)
            return []
        return [] if mention.tag == "idle" else [*self.said.refer(mention, about, anchor=True)]

    def _facing_pair(self) -> list[Target]:
        """The two that were just said to face each other."""
        for tie in reversed(self.said.ties[-3:]):
            others = [ref for ref in tie.refs if ref.group.furniture]
            if tie.kind in ("facing", "opposite") and others and tie.subject.group.furniture:
                return [Ref(ref.group, ref.members[:1]) for ref in (tie.subject, others[0])]
        return []

    def _implied(self, token: Token, about: list[Ref]) -> list[Target]:
        """The anchor that goes without saying: "a bed with a nightstand on each side"."""
        if token.value in _COMPLETE and " its " not in token.text:
            return ["room"]
        if token.text in _NEED_A_NOUN:
            return []
        if token.text == "across the room":
            return self._main_piece(about)
        if owners := self._owners(about):
            return [*owners]
        for tie in reversed(self.said.ties):  # "a nightstand to the left of the bed and a lamp on the right"
            if token.value in ("left", "right", "other_side") and tie.kind in ("left", "right", "side"):
                return tie.anchors
        if token.value == "near" and (others := self._other_furniture(about)):
            return [others[-1]]
        return [*(self.said.pronoun(about, many=True) if " their " in token.text else self._it(token.value, about))]

    def _owners(self, about: list[Ref]) -> list[Ref]:
        owners = self.holder.owners if self.holder else []
        return [replace(ref, new=False) for ref in owners if isinstance(ref, Ref) and ref not in about]

    def _it(self, kind: str, about: list[Ref]) -> list[Ref]:
        """A second "it" in a sentence goes on meaning what the first did, unless something is put on it."""
        host = kind in ("on", "in")
        if (owners := self._owners(about)) and len(owners[0].members) == 1:
            self.it = owners[-1:]
        elif host or not self.it or any(self.it[0].group is ref.group for ref in about):
            self.it = self.said.pronoun(about, host=host)
        return self.it

    def _other_furniture(self, about: list[Ref]) -> list[Ref]:
        taken = {ref.group for ref in about}
        return [Ref(group) for group in self.said.groups if group.furniture and group not in taken]

    def _main_piece(self, about: list[Ref]) -> list[Target]:
        mains = [ref for ref in self._other_furniture(about) if ref.group.may_be(tagged("main") | {"desk", "tv_stand"})]
        return [*mains[:1]]

    def _across_from(self, about: list[Ref]) -> list[Target]:
        """The opposite wall is opposite the last piece that was put at a wall, or else the room's first."""
        others = self._other_furniture(about)
        at_wall = {tie.subject.group for tie in self.said.ties if tie.kind == "corner" or "wall" in tie.anchors}
        sofas = [ref for ref in others if ref.group.may_be(SOFAS)]
        return [*([ref for ref in others if ref.group in at_wall][-1:] or sofas[:1] or others[:1])]
