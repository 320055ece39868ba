"""Reads a sentence from left to right: its subjects, lists and exclusions. `links` reads where things go."""

from dataclasses import replace

from ..categories import BEDS, SOFAS
from .clause import Holder, portable
from .discourse import Ref
from .lexicon import NOUNS
from .links import LinkReader
from .phrases import Element, Mention
from .tokens import Token

_VERB_LINKS = ("facing", "flank", "around", "along", "next_to", "between", "on", "middle")
_REMOVING = ("remove", "replace", "swap", "get rid of", "without", "omit", "skip", "instead of", "except")


class Sentence(LinkReader):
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

    def _word(self, token: Token) -> None:
        tag = token.tag
        if tag == "link":
            self._link(token)
        elif tag in ("with", "inverse"):
            outer = self.holder if self.about and all(map(portable, self.about)) else None
            self.holder = Holder(token.value or "with", [*self.about] or ([self.place] if self.place else []), outer)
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
        elif tag == "distance" or (tag == "only" and token.text.endswith("furniture") and self._tag() == "link"):
            tag = "distance"  # "1 m from the wall" and "no furniture by the door" cannot be asked for
            start = self.at - 1
            while self._tag() in ("link", "word") or (self._tag(-1) == "link" and self._noun_at()):
                self.at += 1
            self.said.ignored.append(" ".join(element.text for element in self.elements[start : self.at]))
        elif tag == "aside":
            self._aside()
        elif tag == "there":
            self.holder = None
        if tag not in (",", "and", "or") or token.text in ("while", "whereas"):
            self.run = []
        self.said.only |= tag == "only" and self._closes_room(token)
        self.adding |= token.text == "add"

    def _closes_room(self, token: Token) -> bool:
        """ "Only a bed" does, but not "on the left only", nor "a bedroom with only one nightstand"."""
        if token.text not in ("only", "just"):
            return True
        if (mention := self._noun_at()) is None:
            return self._tag(-2) != "link"
        if mention.count is None and token.text == "only":
            return True
        stresses_count = mention.count is not None and bool(self.said.rooms) and self._tag(1) not in (",", "and")
        return not (self.said.groups or stresses_count)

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
        if self._kept_from():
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
            self.about, self.subjects, self.begun = [], [], True

    def _kept_from(self) -> bool:
        """Reads "(don't put) the sofa by the door" and "(neither) the bed nor the desk is by it": the things stay."""
        mentions, ahead = [], 0
        while (mention := self._noun_at(ahead)) and mention.definite and mention.tag == "thing":
            mentions.append(mention)
            ahead += 1 + (self._tag(ahead + 1) in ("and", "or"))
        while self._tag(ahead) in ("be", "finite", "participle"):
            ahead += 1
        link = self.elements[self.at + ahead] if self._tag(ahead) == "link" else None
        if not mentions or not isinstance(link, Token) or self._text(-1) in _REMOVING:
            return False
        self.about = self.subjects = self.lead = [ref for mention in mentions for ref in self.said.refer(mention, [])]
        self.at, self.begun = self.at + ahead + 1, True
        self._link(link, negated=True)
        return True

    def _exclude(self, mention: Mention, *, local: bool) -> None:
        """A local exclusion ("a desk without a chair") cannot contradict what is asked for elsewhere."""
        if mention.tag == "thing" and mention.noun.categories and not (mention.is_part and local):
            self.said.excluded.append(
                replace(mention, determiners=mention.determiners | ({"other"} if local else set()))
            )
        elif mention.noun.name in ("furniture", "furnishing"):
            self.said.only = True
        elif mention.tag not in ("one", "it", "them"):
            self.said.ignored.append(f"no {mention.text}")

    def _mention(self, mention: Mention) -> None:
        holder, before = self.holder, self._tag(-2)
        if mention.count == 0:
            self._exclude(mention, local=False)
        elif (self._tag(-3), self._text(-2), mention.tag) == ("thing", "or", "thing") and not mention.definite:
            return  # "a desk or a vanity" is met by the first
        elif mention.tag == "adjective" and not mention.determiners & {"number", "another", "other"}:
            for ref in self.about if before != "," or self._tag() in ("", ",") else ():
                ref.group.modifiers = ref.group.modifiers + mention.modifiers
            if not self.about:
                self._room(mention)
        elif holder and holder.owners and mention.text.startswith("its ") and (mention.is_part or mention.noun.refers):
            holder.taken += 1  # "a bed with its headboard by the window" goes on about the bed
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
    def _is_detail(mention: Mention, holder: Holder) -> bool:
        """Whether it is a part of its owner: "a desk with drawers", "chairs with cushions"."""
        owners = [ref.group for ref in holder.owners if isinstance(ref, Ref)]
        padding = (
            mention.bare
            and mention.noun.name == "cushion"
            and any(g.may_be({"chair", "dining_chair", "bar_stool"}) for g in owners)
        )
        floating = mention.noun.name.startswith("shel") and any(g.may_be({"desk"} | BEDS | SOFAS) for g in owners)
        inset = mention.bare and mention.noun.name == "mirror" and any(g.may_be({"wardrobe"}) for g in owners)
        return bool(owners) and (mention.is_part or padding or inset) and not floating and holder.taken < 2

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
        if mention.tag == "idle" and any(word in NOUNS for word in mention.words) and not mention.definite:
            self.said.ignored.append(mention.text)  # "a dual-monitor setup"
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
        if listed and all(map(portable, refs)):
            placed = {tie.subject for tie in self.said.ties}
            self.about = [ref for ref in self.run if portable(ref) and ref not in placed] + refs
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
            self.fronted = [link for link in self.fronted if link[0] == "on" and all(map(portable, refs))]
        for kind, anchors in self.fronted:
            self._tie(kind, refs, anchors, weak=not first)
        self.fronted_used = True

    def _continues(self, holder: Holder, refs: list[Ref]) -> bool:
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
        if any(isinstance(owner, Ref) and owner.each for owner in holder.owners) and refs:
            return all(portable(ref) or ref.group.may_be({"chair"}) for ref in refs)  # "each with a desk and a chair"
        return all(portable(ref) and (holder.kind == "hold" or not ref.group.may_be({"tv"})) for ref in refs)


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
