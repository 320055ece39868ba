"""Reads a sentence from left to right, and ties each link to the things that it is about."""

from dataclasses import dataclass, field, replace

from ..categories import BEDS, SEATS, SOFAS, TABLES, tagged
from ..decor.kinds import KINDS
from .discourse import Discourse, Ref, Target, Tie
from .phrases import Element, Mention
from .tokens import Token

_VERB_LINKS = ("facing", "flank", "around", "along", "next_to", "on", "middle")
_COMPLETE = ("middle", "corner", "beside_each")  # these say all without an anchor
_NEED_A_NOUN = ("by", "at", "in", "from", "along", "into", "to", "on", "against")
_PORTABLE = frozenset(name for name, kind in KINDS.items() if kind.place in ("surface", "soft"))
_WALLS_ELSEWHERE = frozenset({"opposite", "opposing", "facing"})


@dataclass
class _Holder:
    """An open list of things that belong to an owner: "a desk holds ...", "a bed with ..."."""

    kind: str
    owners: list[Target]
    outer: "_Holder | None" = None  # the list that a small owner is itself in, and that goes on after one phrase
    taken: int = 0


@dataclass
class Sentence:
    said: Discourse
    elements: list[Element]
    at: int = 0
    lead: list[Ref] = field(default_factory=list)  # the subject of the clause
    has_verb: bool = False
    subjects: list[Ref] = field(default_factory=list)  # the latest phrase that is not an anchor
    about: list[Ref] = field(default_factory=list)  # what the next link is about
    run: list[Ref] = field(default_factory=list)  # the list that the latest phrase ends: "a desk and chair"
    pair: list[Ref] = field(default_factory=list)  # the last two of a list, for "side by side"
    fronted: list[tuple[str, list[Target]]] = field(default_factory=list)  # "By the door, ..." awaits its subject
    fronted_used: bool = False
    place: str | None = None  # the subject, where that is a place: "one wall holds ..."
    holder: _Holder | None = None
    it: list[Ref] = field(default_factory=list)
    adding: bool = False
    begun: bool = False

    def read(self) -> None:
        self.elements = [part for element in self.elements for part in _expand(element)]
        while self.at < len(self.elements):
            element = self.elements[self.at]
            self.at += 1
            if isinstance(element, Mention):
                self._mention(element)
            else:
                self._word(element)
        if not self.fronted_used:  # "A desk. Under the window."
            for kind, anchors in self.fronted:
                self._tie(kind, self.said.pronoun([a for a in anchors if isinstance(a, Ref)]), anchors)

    def _tag(self, offset: int = 0) -> str:
        """The tag of the next element, or of one so far from it."""
        i = self.at + offset
        return self.elements[i].tag if 0 <= i < len(self.elements) else ""

    def _noun_at(self, offset: int = 0) -> Mention | None:
        i = self.at + offset
        element = self.elements[i] if 0 <= i < len(self.elements) else None
        return element if isinstance(element, Mention) else None

    def _word(self, token: Token) -> None:
        tag = token.tag
        if tag == "link":
            self._link(token)
        elif tag in ("with", "inverse"):
            outer = self.holder if self.about and all(map(_portable, self.about)) else None
            self.holder = _Holder(token.value or "with", [*self.about] or ([self.place] if self.place else []), outer)
        elif tag in ("finite", "be"):
            self._verb()
        elif tag == "hang":
            self._tie("hang", self.about, [])
        elif tag in (",", "and", "or", ":"):
            self.about = self.subjects
            goes_on = self._tag() == "inverse" or (self._tag(), self._tag(1)) == ("participle", "inverse")
            if goes_on and self.holder and self.holder.kind == "hold" and self.lead:
                self.about = self.lead
        elif tag == "all":
            self.about = self.subjects = self.lead = self.run or self.about
        elif tag == "which":
            self.lead, self.has_verb = self.about, False
        elif tag == "no":
            self._negation(token)
        elif tag == "aside":
            self._aside()
        elif tag == "there":
            self.holder = None
        if tag not in (",", "and", "or") or token.text in ("while", "whereas"):
            self.run = []
        self.said.only |= tag == "only"
        self.adding |= token.text == "add"

    def _verb(self) -> None:
        if self.has_verb and self._tag(-2) not in (",", "and"):
            self.lead = self.subjects
        if self.lead or not self.fronted:
            self.about = self.subjects = self.lead or self.subjects
        self.has_verb, self.holder, self.run = True, None, []
        mention = self._noun_at()
        if mention and mention.tag == "thing" and self._tag(-1) == "be" and len(self.lead) == 1 and not self.fronted:
            group = self.lead[0].group
            if set(group.noun.categories) & set(mention.noun.categories):  # "The sofa is a green sectional."
                group.noun, group.modifiers = mention.noun, group.modifiers + mention.modifiers
                self.at += 1

    def _aside(self) -> None:
        """Skips a purpose or a comparison: "for books and toys"."""
        while mention := self._noun_at():
            self.at += 1
            if mention.tag == "room":
                self._room(mention)
            elif mention.tag == "thing" and not mention.definite and mention.noun.categories:
                if not mention.bare and self._tag(-3) not in ("thing", "participle"):  # "room for a desk"
                    self._mention(mention)
                    return
                self.said.ignored.append(f"{self.elements[self.at - 2].text} {mention.text}")
            following = self._noun_at(1)
            if self._tag() not in ("and", "or") or not (following and following.bare):
                return
            self.at += 1

    def _negation(self, token: Token) -> None:
        while self._tag() in ("finite", "participle", "with", "add", "no", "there", "be", "of"):
            self.at += 1
        if isinstance(link := self.elements[self.at] if self._tag() == "link" else None, Token):
            self.at += 1
            self._link(link, negated=True)
            return
        local = token.text == "without" or self._tag(-2) == "with"
        local &= any(ref.group.furniture for ref in self.about) and self._tag(-2) not in (",", "and")
        while mention := self._noun_at():
            self.at += 1
            self._exclude(mention, local=local or self._tag() == "link")
            skip = 2 if self._tag() == "," and self._tag(1) in ("and", "or") else 1
            following = self._noun_at(skip)
            if self._tag(skip - 1) not in (",", "and", "or") or following is None:
                break
            if not (
                self._tag(skip - 1) == "or"
                or (
                    (following.bare or "some" in following.determiners)
                    and self._tag(skip + 1) not in ("link", "finite")
                )
            ):
                break
            self.at += skip
        if self._tag() == "link":  # "no TV on the wall"
            self.about = self.subjects = []

    def _exclude(self, mention: Mention, *, local: bool) -> None:
        """A local exclusion ("a desk without a chair") cannot contradict what is asked for elsewhere."""
        if mention.tag == "thing" and mention.noun.categories and not (mention.is_part and local):
            self.said.excluded.append(
                replace(mention, determiners=mention.determiners | ({"other"} if local else set()))
            )
        elif mention.noun.name in ("furniture", "furnishing"):
            self.said.only = True
        elif mention.tag != "one":
            self.said.ignored.append(f"no {mention.text}")

    def _room(self, mention: Mention) -> None:
        self.said.rooms += [token for token in (*mention.modifiers, mention.head) if token and token.tag == "room"]
        self.said.ignored += [
            f"{t.text} (the floor sets the room's size)" for t in mention.modifiers if t.tag == "measure"
        ]

    def _mention(self, mention: Mention) -> None:
        holder, before = self.holder, self._tag(-2)
        if mention.count == 0:
            self._exclude(mention, local=False)
        elif mention.tag == "adjective" and not mention.determiners & {"number", "another"}:
            for ref in self.about if before != "," or self._tag() in ("", ",") else ():
                ref.group.modifiers = ref.group.modifiers + mention.modifiers
            if not self.about:
                self._room(mention)
        elif holder and self._is_detail(mention, holder):
            self.said.ignored.append(mention.text)
            holder.taken += 1
        elif mention.text == "both" and len(self.run) > 1:
            self.about = self.subjects = self.lead = self.run[-2:]
        elif mention.tag in ("room", "place", "idle", "mutual"):
            self._setting(mention)
        else:
            besides = [ref for ref in holder.owners if isinstance(ref, Ref)] if holder and not holder.taken else []
            if (
                mention.tag == "one"
                and before == "and"
                and self._tag() == "link"
                and self._tag(-3) != ","
                and mention.determiners == {"number"}
            ):
                mention.determiners.add("also")  # "four chairs along it and one at its end"
            refs = self.said.refer(mention, besides, added=self.adding and not mention.definite)
            if before == "finite" and self.lead and not self.fronted and not any(ref.new for ref in refs):
                self.said.topics.insert(-1, refs)  # only the verb's object: "a lamp lights the desk"
            else:
                self._subject(mention, refs)

    @staticmethod
    def _is_detail(mention: Mention, holder: _Holder) -> bool:
        """Whether it is a part of its owner: "a desk with drawers", "chairs with cushions"."""
        owners = [ref.group for ref in holder.owners if isinstance(ref, Ref)]
        padding = (
            mention.bare
            and mention.noun.name == "cushion"
            and any(g.may_be({"chair", "dining_chair", "bar_stool"}) for g in owners)
        )
        floating = mention.noun.name.startswith("shel") and any(g.may_be({"desk"} | BEDS | SOFAS) for g in owners)
        return bool(owners) and (mention.is_part or padding) and not floating and holder.taken < 2

    def _setting(self, mention: Mention) -> None:
        """A phrase about the room itself, or about nothing that can be placed."""
        place = mention.head.value if mention.tag == "place" and mention.head else None
        if mention.tag == "room" or place == "room":
            self._room(mention)
        elif place in ("window", "door") and not mention.definite:
            self.said.ignored.append(f"{mention.text} (doors and windows come from the room)")
        if mention.text.startswith(("its ", "their ")) and mention.tag == "idle":  # "its surface holds ..."
            self.about = self.subjects = self.lead = self.subjects or self.said.pronoun([])
            return
        after_verb = self._tag(-2) in ("finite", "participle") and self.about
        if after_verb and place in ("corner", "wall", "floor", "middle"):  # "a plant occupies the corner"
            self._tie("in", self.about, [place])
        elif not after_verb and not (self.holder and self.holder.owners):
            self.about = self.subjects = self.lead = self.run = []
            self.place, self.begun, self.holder = place if place != "room" else None, True, None
            self.fronted_used |= bool(self.fronted)
        elif self.holder and self.holder.owners and self._tag() == "link":
            self.about = []

    def _subject(self, mention: Mention, refs: list[Ref]) -> None:
        comma = "," in (self._tag(-2), self._tag(-3))
        new_clause = self._tag() in ("finite", "be") and (self.has_verb or (comma and len(self.run) == 1))
        listed = bool(self.run) and not new_clause
        if self.holder and self.holder.taken and self.holder.outer:
            self.holder = self.holder.outer
        if self.holder and self.holder.taken and not self._continues(self.holder, refs):
            self.holder = None
        holder, run = self.holder, [*self.run, *refs] if listed else refs
        if holder:
            holder.taken += 1
            self._tie(holder.kind, refs, holder.owners, weak=holder.kind == "with" or holder.taken > 1)
        if not (holder and holder.owners):
            inverted = self._tag(-2) in ("finite", "be", "hang") and bool(self.fronted)
            self._take_fronted(refs, listed=listed)
            self.lead = run if listed and not self.has_verb and self.lead == self.run and not holder else refs
            self.has_verb = inverted or (listed and self.has_verb)
        # A link after a list is about all of it only where the list reads as one: "a desk and chair in the corner".
        if listed and all(map(_portable, refs)):
            placed = {tie.subject for tie in self.said.ties}
            self.about = [ref for ref in self.run if _portable(ref) and ref not in placed] + refs
        else:
            self.about = run[-2:] if listed and mention.bare and not comma and self._tag(-2) == "and" else refs
        self.subjects, self.run, self.begun = self.about, run, True
        self.pair = run[-2:] if listed else []
        if mention.definite and self._tag() == "," and self._tag(-2) == "participle":  # "Completing the room, ..."
            self.run = []
        if refs and mention.tag not in ("it", "them"):
            self.said.topics.append(run if listed and len(run) == 2 else refs)

    def _take_fronted(self, refs: list[Ref], *, listed: bool) -> None:
        """Links that opened the clause hold for its whole list, and "On the desk" for all small things after it."""
        first = not self.fronted_used
        if not first and not listed:
            self.fronted = [link for link in self.fronted if link[0] == "on" and all(map(_portable, refs))]
        for kind, anchors in self.fronted:
            self._tie(kind, refs, anchors, weak=not first)
        self.fronted_used = True

    def _continues(self, holder: _Holder, refs: list[Ref]) -> bool:
        """Whether a further phrase still belongs to the open list."""
        if not holder.owners:
            return self._tag() != "finite"
        if self._tag() in ("finite", "be") and (self.has_verb or self._tag(-3) == ","):
            return False
        if self._tag(-2) not in (",", "and", "or"):
            return False
        if holder.kind in ("flank", "around"):
            return self._tag(-2) == "and" and self._tag(-3) != "," and self._tag() != "link" and holder.taken == 1
        if holder.kind == "with" and holder.taken == 1 and self._tag(-3) == ",":
            return False
        return all(_portable(ref) and (holder.kind == "hold" or not ref.group.may_be({"tv"})) for ref in refs)

    def _link(self, token: Token, *, negated: bool = False) -> None:
        kind, start, run = token.value, self.at - 1, self.run
        if kind == "middle" and " " not in token.text and self._tag() == "link":
            if self.elements[self.at].text not in ("in", "on", "within"):  # "centered above the table"
                return
            self.at += 1
        if kind in ("left", "right") and self._tag(-2) == "place" and not self._noun_at():  # "the wall to the left"
            return
        fronted, self.run = self._is_fronted(), []
        about = [] if fronted else self.about
        if kind == "beside_each" or self._tag() == "mutual":
            self.at += self._tag() == "mutual"
            about = self.pair if sum(len(ref.members) for ref in about) == 1 and self.pair else about
            self.about = self.subjects = about
            self.said.ties += [Tie(f"mutual_{kind}", about[-1], list(about))] if about else []
            return
        takes_noun = token.text.endswith((" of", " from", "between")) or not token.text.startswith(
            ("on ", "to ", "at ", "in ")
        )
        mention = self._noun_at() if takes_noun and token.text != "across the room" else None
        if mention and mention.tag == "adjective" and not mention.determiners - {"a"}:  # "in green velvet"
            self.run = run
            return
        anchors = self._anchors(kind, about) if mention else self._implied(token, about)
        if negated:
            kind = "far" if kind in ("near", "next_to", "under", "in_front", "at") else "unclear"
        if all(map(_portable, about)) and any(isinstance(a, Ref) and a.group.may_be({"rug"}) for a in anchors):
            about = [] if fronted else self.lead  # "a table holds a vase atop a rug"
        at_place = anchors and all(isinstance(anchor, str) for anchor in anchors) and kind != "on"
        if at_place and (owners := self._owners(about)) and all(_belongs(ref, owners[0]) for ref in about):
            about = self.about = owners  # "a desk with a chair by the window"
        if kind == "unclear" or (not anchors and about and (mention.tag == "it" if mention else " " in token.text)):
            self.said.ignored.append(
                "not " * negated + " ".join(element.text for element in self.elements[start : self.at])
            )
        elif fronted:
            self.fronted = [*([] if self.fronted_used else self.fronted), (kind, anchors)]
            self.fronted_used, self.holder = False, None
            self.about = self.subjects = self.lead = []
        else:
            self._tie(kind, about, anchors)
        if mention and mention.tag == "place" and _WALLS_ELSEWHERE & set(mention.words) and self._tag() != "link":
            self._other_wall(about, fronted=fronted)
        self._follow_anchors(kind, [ref for ref in anchors if isinstance(ref, Ref)], about)

    def _follow_anchors(self, kind: str, anchors: list[Ref], about: list[Ref]) -> None:
        """What comes next is about an anchor that is new: "a sofa facing a table by the window"."""
        new = [ref for ref in anchors if ref.new]
        if self._tag() == "which" or (self._tag(), self._tag(1)) == (",", "which"):
            self.about = self.subjects = anchors or about
        elif new and kind != "between":
            following = self.elements[self.at].text if self._tag() == "link" else ""
            own = (
                self._tag() in ("participle", "hang")
                or following in ("on", "above", "over", "atop")
                or all(map(_portable, about))
            )
            if own or any(ref.group.furniture for ref in new):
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
        while self._tag(ahead) == "link" or (self._tag(ahead - 1) == "link" and self._noun_at(ahead)):
            ahead += 1
        if self._tag(ahead) in ("finite", "be"):
            return self._noun_at(ahead + 1) is not None or self._tag(ahead + 1) == "hang"
        comma = self._tag(ahead) == "," and self._tag(back) == "and" and self._tag(back - 1) == ","
        return self._tag(ahead) == "there" or self._noun_at(ahead + comma) is not None

    def _anchors(self, kind: str, about: list[Ref]) -> list[Target]:
        anchors: list[Target] = []
        while mention := self._noun_at():
            self.at += 1
            if mention.tag == "it":
                anchors += self._it(kind, about)
            elif (
                mention.text in ("another", "the other") and kind == "in"
            ):  # "a plant in one corner, a lamp in another"
                anchors.append("corner")
            elif mention.tag == "place" and mention.head:
                anchors += [mention.head.value] * (1 + mention.head.text.endswith("s"))
                self._room(mention)
            elif mention.tag == "room":
                self._room(mention)
                anchors.append("room")
            elif mention.tag != "idle" and not (
                mention.tag == "word" and mention.definite and not self.said.knows(mention)
            ):
                anchors += self.said.refer(mention, about, anchor=True)
            elif mention.tag == "word":
                self.said.ignored.append(mention.text)
            following = self._noun_at(1)
            if self._tag() != "and" or following is None:
                break
            pair = kind == "between" and sum(len(a.members) if isinstance(a, Ref) else 1 for a in anchors) == 1
            also = (following.definite or (following.bare and mention.definite)) and self._tag(2) in ("", ",")
            if not (pair or also or (not about and following.definite)):
                break
            self.at += 1
        return anchors

    def _implied(self, token: Token, about: list[Ref]) -> list[Target]:
        """The anchor that goes without saying: "a bed with a nightstand on each side"."""
        if token.value in _COMPLETE and " its " not in token.text:
            return ["room"]
        if token.text in _NEED_A_NOUN:
            return []
        if token.text == "across the room":
            mains = [
                Ref(g)
                for g in self.said.groups
                if g.may_be(tagged("main") | {"desk"}) and Ref(g, new=True) not in about
            ]
            return [*mains[:1]]
        if owners := self._owners(about):
            return list(owners)
        for tie in reversed(self.said.ties):  # "a nightstand to the left of the bed and a lamp on the right"
            if token.value in ("left", "right", "other_side") and tie.kind in ("left", "right", "side"):
                return tie.anchors
        if token.value == "near" and (
            recent := [g for g in self.said.groups if g.furniture and all(g is not r.group for r in about)]
        ):
            return [Ref(recent[-1])]
        return list(self.said.pronoun(about, many=True) if " their " in token.text else self._it(token.value, about))

    def _owners(self, about: list[Ref]) -> list[Ref]:
        return [ref for ref in self.holder.owners if isinstance(ref, Ref) and ref not in about] if self.holder else []

    def _it(self, kind: str, about: list[Ref]) -> list[Ref]:
        """A second "it" in a sentence goes on meaning what the first did."""
        host = kind in ("on", "in")
        if (owners := self._owners(about)) and len(owners[0].members) == 1:
            self.it = owners[-1:]
            return self.it
        if host or not self.it or self.it[0] in about:
            self.it = self.said.pronoun(about, host=host)
        return self.it

    def _other_wall(self, about: list[Ref], *, fronted: bool) -> None:
        """The opposite wall is opposite the last piece that was put at a wall, or else the room's first."""
        others = [tie.subject for tie in self.said.ties if tie.kind == "corner" or "wall" in tie.anchors]
        others = [ref for ref in others if ref.group.furniture and ref not in about]
        firsts = [
            Ref(group) for group in self.said.groups if group.furniture and all(group is not r.group for r in about)
        ]
        sofas = [ref for ref in firsts if ref.group.may_be(SOFAS)]
        if anchors := others[-1:] or sofas[:1] or firsts[:1]:
            if fronted:
                self.fronted.append(("opposite", list(anchors)))
            else:
                self._tie("opposite", about, list(anchors))

    def _tie(self, kind: str, subjects: list[Ref], anchors: list[Target], *, weak: bool = False) -> None:
        for ref in subjects:
            if kind == "each_side" and ref.new and ref.group.count % 2 and len(subjects) == 1:
                ref.group.count *= 2
                ref.group.each_side = True
            self.said.ties.append(Tie(kind, ref, anchors, weak))


def _portable(ref: Ref) -> bool:
    """Whether it could be put on a table."""
    return not ref.group.noun.categories or ref.group.may_be(_PORTABLE)


def _belongs(ref: Ref, owner: Ref) -> bool:
    seat = ref.group.may_be(SEATS - {"armchair"}) and owner.group.may_be(TABLES)
    return seat or (
        _portable(ref) and owner.group.may_be(tagged("surface", "storage")) and not ref.group.may_be({"plant"})
    )


def _expand(element: Element) -> list[Element]:
    """A verb as its two jobs: it may be the clause's verb, and it may link ("faces") or open a list ("holds")."""
    if isinstance(element, Mention) or element.tag != "verb":
        return [element]
    role, finite = element.value
    verb = Token("finite" if finite else "participle", element.text)
    if role in _VERB_LINKS:
        return [verb, Token("link", element.text, role)]
    if role == "rest":
        return [verb]
    return [verb, Token("inverse" if role == "hold" else role, element.text, "hold" if role == "hold" else None)]
