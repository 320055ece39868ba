"""The things that a prompt has named so far, and which of them a later phrase means."""

from dataclasses import dataclass, field, replace

from ..categories import CATEGORIES, HANGING, tagged
from ..decor.kinds import KINDS
from ..errors import PromptError
from .lexicon import LOOKS, Noun
from .phrases import Mention
from .tokens import Token

_HOSTS = tagged("surface", "storage") | {"shelf"}
_LAMPS = HANGING | {"floor_lamp"}
MAX_COUNT = 200  # of one thing; furniture has a lower limit


@dataclass(eq=False)
class Group:
    """Equal things that one phrase names: "two oak nightstands"."""

    noun: Noun
    text: str
    modifiers: list[Token]
    count: int
    counted: bool = True  # else the count is a guess: "some books"
    at_least: bool = False
    added: bool = False  # never one that is in the room already: "another chair"
    definite: bool = False
    category: str | None = None  # settled once the whole prompt is read
    decor: bool = False
    each_side: bool = False  # one was named for two: what it holds, both hold
    picked: int = 0  # how many of them "one ..., the other ..." has singled out
    parted: bool = False  # some of them have become a group of their own: "two beds, one single and one double"

    @property
    def words(self) -> list[str]:
        return [word for token in self.modifiers for word in token.text.split()]

    @property
    def furniture(self) -> bool:
        """Whether it surely stands on the floor, by its noun alone."""
        first = self.noun.categories[:1]
        return bool(first) and first[0] in CATEGORIES and first[0] not in KINDS

    def may_be(self, categories: frozenset[str] | set[str]) -> bool:
        return bool(categories.intersection(self.noun.categories[:1]))


@dataclass(frozen=True)
class Ref:
    """A group, or some of its members, as one phrase means it."""

    group: Group
    some: tuple[int, ...] = ()  # empty: all
    new: bool = False
    each: bool = False

    @property
    def members(self) -> tuple[int, ...]:
        return tuple(i for i in self.some if i < self.group.count) or tuple(range(self.group.count))


Target = Ref | str  # a string is a place in the room: "window"


@dataclass
class Tie:
    """A link as it was worded. A weak one is only implied ("a desk with a lamp"), and yields to one that is stated."""

    kind: str
    subject: Ref
    anchors: list[Target]
    weak: bool = False

    @property
    def refs(self) -> list[Ref]:
        return [anchor for anchor in self.anchors if isinstance(anchor, Ref)]


@dataclass
class Discourse:
    groups: list[Group] = field(default_factory=list)
    ties: list[Tie] = field(default_factory=list)
    excluded: list[Mention] = field(default_factory=list)
    rooms: list[Token] = field(default_factory=list)
    party: list[Token] = field(default_factory=list)  # how many the room is for: "an office for two"
    ignored: list[str] = field(default_factory=list)
    topics: list[list[Ref]] = field(default_factory=list)  # what was last talked about comes last
    only: bool = False

    def refer(self, mention: Mention, besides: list[Ref], *, anchor: bool = False, added: bool = False) -> list[Ref]:
        """What a noun phrase means: things named before, or a new group. It never means one of `besides`."""
        taken = {ref.group for ref in besides}
        each = "each" in mention.determiners
        if mention.tag in ("it", "them"):
            return self.pronoun(besides, many=mention.tag == "them")
        if mention.tag in ("one", "adjective") or mention.noun.name == "one":
            return self._elliptic(mention, taken)
        earlier = [group for group in self._like(mention) if group not in taken]
        itself = any(
            group.noun.name.endswith(mention.noun.name) or not group.furniture for group in self._like(mention)
        )
        if not earlier and mention.definite and "other" not in mention.determiners and itself:
            return []
        if mention.definite and mention.noun.plural and not mention.partitive and earlier:
            return [Ref(group, each=each) for group in earlier if group.noun.name == earlier[0].noun.name][::-1]
        if earlier and not added:
            group, singled = earlier[0], mention.partitive or mention.count == 1 or "other" in mention.determiners
            same = group.noun.name == mention.noun.name and set(mention.words) <= set(group.words)
            if group.count > 1 and not each and not mention.noun.plural:
                singled |= anchor and (same or not mention.words) and "a" in mention.determiners
                singled |= "another" in mention.determiners and 0 < group.picked < group.count
                if singled and (same or mention.definite or not mention.words):
                    return [self._pick(group, 1)]
            if mention.partitive:
                return [self._pick(group, int(mention.count or 1))]
            if mention.definite and not ("other" in mention.determiners and group.count == 1):
                return [Ref(group, each=each)]
            if mention.bare and same and (group.furniture or anchor):
                return [Ref(group)]
        if mention.noun.refers and not (mention.noun.name.startswith("work") and "a" in mention.determiners):
            return []
        return [self._new(mention, added=added or bool(mention.determiners & {"another", "more"}))]

    def pronoun(self, besides: list[Ref], *, many: bool = False, host: bool = False) -> list[Ref]:
        """The latest topic of the right number, furniture before trifles. A `host` is one that things can stand on."""
        taken = {ref.group for ref in besides}
        topics = [refs for topic in reversed(self.topics) if (refs := [ref for ref in topic if ref.group not in taken])]
        if host and (
            tops := [ref for refs in topics for ref in refs if ref.group.may_be(_HOSTS) and ref.group in self.groups]
        ):
            latest = max(tops, key=lambda ref: self.groups.index(ref.group))
            topics = [[latest], *topics] if latest.group is self._last_furniture() else topics
        solid = [
            refs
            for topic in topics
            if (refs := [ref for ref in topic if ref.group.furniture and not ref.group.may_be(_LAMPS)])
        ]
        for refs in solid[:2] if many else ():
            if sum(len(ref.members) for ref in refs) > 1:
                return [Ref(ref.group, ref.some) for ref in refs]
        if many and (both := list({ref.group: Ref(ref.group) for refs in solid for ref in refs}.values())[1::-1]):
            return both
        for refs in (*solid, *topics):
            if single := [ref for ref in refs if len(ref.members) == 1 or ref.each]:
                return [replace(single[-1], new=False)]
        return [replace(ref, new=False) for ref in topics[0]] if topics else []

    def _last_furniture(self) -> Group | None:
        return next((group for group in reversed(self.groups) if group.furniture), None)

    def knows(self, mention: Mention) -> bool:
        return bool(self._like(mention))

    def _like(self, mention: Mention) -> list[Group]:
        """Earlier groups that a noun may mean, the likeliest first."""
        noun, words = mention.noun, set(mention.words)
        several = noun.plural or bool(mention.determiners & {"each", "other", "number"})

        def fit(group: Group) -> int:
            if group.noun.name == noun.name:
                return 3
            if not mention.definite:
                return (
                    int(group.noun.categories == noun.categories != () and group.noun.size == noun.size)
                    * group.furniture
                )
            if group.noun.name.endswith(noun.name) and not noun.refers:
                return 1 if group.may_be({"nightstand", "side_table"}) else 2
            kin = set(group.noun.categories) & set(noun.categories) and group.noun.size == noun.size
            named = noun.name in group.words or noun.name in group.noun.name.split()[:-1]
            return int(bool(kin) or (named and not noun.categories) or _SHORT.get(noun.name) in group.noun.categories)

        def clashes(group: Group) -> bool:
            """The red chair is not the blue one."""
            return bool(words & LOOKS and set(group.words) & LOOKS and not words & set(group.words))

        ranked = [
            (len(words & {*group.words, *group.noun.name.split()}), group.count > 1 and several, score, i)
            for i, group in enumerate(self.groups)
            if (score := fit(group)) and not clashes(group)
        ]
        return [self.groups[rank[-1]] for rank in sorted(ranked, reverse=True)]

    def _elliptic(self, mention: Mention, taken: set[Group]) -> list[Ref]:
        """A phrase without its noun: "one", "each", "the other", "another", "a red one"."""
        latest = [ref.group for topic in reversed(self.topics) for ref in reversed(topic) if ref.group not in taken]
        several = next((group for group in latest if group.count > 1 or group.parted), None)
        determiners = mention.determiners
        meant = [group for group in latest if mention.words and set(mention.words) <= set(group.words)]
        if meant and mention.definite:  # "the red one"
            return [self._pick(meant[0], int(mention.count or 1))]
        further = determiners & {"another", "also"} or determiners >= {"more", "number"} or mention.head is not None
        if further and latest and not mention.definite and not (several and 0 < several.picked < several.count):
            group = next((group for group in latest if group.furniture), latest[0])
            twin = Group(group.noun, group.text, mention.modifiers or group.modifiers, _count(mention), added=True)
            self.groups.append(twin)
            return [Ref(twin, new=True)]
        if several is None:
            return [Ref(latest[0])] if latest and mention.text in ("this", "these", "both") else []
        if determiners & {"number", "other", "another"} or mention.head:
            rest = several.count - several.picked if mention.text.endswith("others") else 1
            count = int(mention.count or rest)
            return [self._part(several, mention, count) if mention.modifiers else self._pick(several, count)]
        return [Ref(several, each="each" in determiners)] if mention.tag == "one" or "each" in determiners else []

    def _part(self, group: Group, mention: Mention, count: int) -> Ref:
        """Members with words of their own. Those of a group that already has a place are only singled out."""
        if group.picked or any(group is ref.group for tie in self.ties for ref in (tie.subject, *tie.refs)):
            self.ignored.append(mention.text)
            return self._pick(group, count)
        if count >= group.count:
            group.modifiers, group.parted = group.modifiers + mention.modifiers, False
            return Ref(group)
        self.groups.append(replace(group, modifiers=group.modifiers + mention.modifiers, count=count, parted=False))
        group.count, group.parted = group.count - count, True
        return Ref(self.groups[-1], new=True)

    @staticmethod
    def _pick(group: Group, count: int) -> Ref:
        members = {(group.picked + i) % group.count for i in range(min(count, group.count))}
        group.picked += len(members)
        return Ref(group, tuple(sorted(members)))

    def _new(self, mention: Mention, *, added: bool) -> Ref:
        noun = mention.noun
        several = noun.plural or ("each" in mention.determiners and not mention.text.startswith("either"))
        counted = mention.count is not None or not several or noun.name.endswith(("drawers", "shelves"))
        group = Group(noun, mention.text, mention.modifiers, _count(mention) if counted else 2, counted)
        group.at_least, group.added, group.definite = "open" in mention.determiners, added, mention.definite
        group.count += mention.text.startswith("more than")
        foretold = [known for known in self._like(replace(mention, determiners={"the"})) if known.definite]
        foretold = [
            known
            for known in foretold[:1]
            if known.noun.categories[:1] == noun.categories[:1] or (known.noun.name == "bed" and not known.counted)
        ]
        if foretold and not added and not group.definite:
            # "A lamp is by the sofa. There is a green sofa." has one sofa, as it has in the other order.
            group.modifiers = foretold[0].modifiers + group.modifiers
            vars(foretold[0]).update(vars(group))
            return Ref(foretold[0], new=True)
        self.groups.append(group)
        return Ref(group, new=True, each="each" in mention.determiners)


# Short names that only mean these once such a piece has been named.
_SHORT = {"shelf": "bookcase", "shelves": "bookcase", "screen": "tv", "cabinet": "sideboard", "stand": "tv_stand"}


def _count(mention: Mention) -> int:
    count = 1 if mention.count is None else mention.count
    if count > MAX_COUNT:
        raise PromptError(f"'{mention.text}' is more than a room can be given: ask for fewer")
    if count < 1 or count != int(count):
        raise PromptError(
            f"'{mention.text}' is not a whole number of things to place. For a size, give a unit: '1.6 m wide'"
        )
    return int(count)
