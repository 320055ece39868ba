"""Settles what the words left open, once the whole prompt is read: categories, counts and implied places."""

from dataclasses import replace

from ..categories import BEDS, CATEGORIES, HANGING, SEATS, SOFAS, TABLES, tagged
from ..decor.kinds import KINDS
from .discourse import Discourse, Group, Ref, Tie
from .lexicon import BED_SIZES, NOUNS, SMALL, Noun
from .tokens import Token

HOLDS = ("on", "in", "hold")
_CONTAINERS = frozenset({"pot", "planter", "basket", "frame", "vase"})
_WHOLES = ("workstation", "work station", "dining set", "dinette")
_SMALL = frozenset({"small", "little", "tiny", "mini", "miniature"})
_MANY = {"dining_chair": 4, "bar_stool": 3, "book": 4, "plate": 4, "glass": 4, "vase": 1, "curtain": 2}
_ON_WALL = {"shelf": "wall_shelf", "cabinet": "wall_cabinet", "clock": "wall_clock", "table_lamp": "sconce"}
_ON_TOPS = {name for name, kind in KINDS.items() if kind.place == "surface"} - {"plant", "tv", "sculpture", "speaker"}
_PROVIDED: dict[str, tuple[str, frozenset[str] | set[str]]] = {
    "dining_room": ("dining table", {"dining_table"}),
    "living_dining": ("dining table", {"dining_table"}),
    "study": ("desk", {"desk"}),
    "kids_room": ("bed", BEDS),
}
_RESTING = frozenset({"on", "in", "hold", "middle", "corner"})


def settle(said: Discourse, room_type: str | None) -> None:
    """Gives each group that can be placed its category and its count."""
    _merge_containers(said)
    _merge_wholes(said)
    _drop_overruled(said)
    for token in said.party[:1]:
        _provide_for(said, token, room_type)
    for group in said.groups:
        group.category = group.noun.categories[0] if group.noun.categories else None
    for wanted in ("table", None):  # chairs follow their table
        for group in said.groups:
            if (group.noun.name == "table") == (wanted == "table"):
                _Context(said, group, room_type).settle()
    _multiply(said)
    _seat_tables(said)


def _provide_for(said: Discourse, party: Token, room_type: str | None) -> None:
    """A dining room for six has a table for six, an office for two has two desks, and a kids' room for two two beds."""
    name, kinds = _PROVIDED.get(room_type or "", ("", set()))
    named, people = [group for group in said.groups if group.may_be(kinds)], int(party.value)
    dines = "dining_table" in kinds
    if name and not named:
        said.groups.append(Group(NOUNS[name], party.text, [party] * dines, 1 if dines else people))
    elif dines and all(token.tag != "seats" for token in named[0].modifiers):
        named[0].modifiers = [*named[0].modifiers, party]
    elif len(named) == 1 and (not named[0].counted or "own" in named[0].words):  # "each with their own desk and chair"
        chairs = [group for group in said.groups if name == "desk" and group.may_be({"chair"}) and group.count == 1]
        for group in named + chairs[:1]:
            group.count, group.counted = people, True
    elif sum(group.count * (1 + group.may_be({"bunk_bed"})) for group in named) != people:
        said.ignored.append(party.text)


def _merge_containers(said: Discourse) -> None:
    """A fern in a pot is one thing, and so are flowers in a vase and photos in frames."""
    for tie in list(said.ties):
        if tie not in said.ties or tie.kind not in ("in", "with", "hold") or len(tie.refs) != 1:
            continue
        inner, outer = tie.subject.group, tie.refs[0].group
        potted = [g for g in (inner, outer) if g.may_be({"plant"}) and g.noun.name != "planter"]
        pots = [g for g in (inner, outer) if g.noun.name in _CONTAINERS]
        if potted and pots and (tie.kind != "in" or inner in potted) and pots[0].noun.name != "vase":
            keep, drop = potted[0], pots[0]
        elif pots and all(
            g.may_be({"vase"}) or g.may_be({"photo_frame", "painting", "mirror"}) for g in (inner, outer)
        ):
            drop = pots[0] if pots[0].noun.name == "frame" else inner if outer in pots else outer
            keep = inner if drop is outer else outer
        else:
            continue
        if keep is drop or drop not in said.groups:
            continue
        said.ties.remove(tie)
        _merge(said, drop, keep)


def _merge_wholes(said: Discourse) -> None:
    """A work area with a desk is one desk, and a dining set with a table one table."""
    for area in [group for group in said.groups if group.noun.refers]:
        if desk := next((g for g in said.groups if g.may_be({"desk"}) and not g.noun.refers), None):
            _merge(said, area, desk)
    for whole in [group for group in said.groups if group.noun.name in _WHOLES]:
        for tie in said.ties:
            part = tie.subject.group
            if (
                [ref.group for ref in tie.refs] == [whole]
                and tie.kind == "with"
                and part.may_be({*whole.noun.categories})
            ):
                part.count = max(part.count, whole.count)
                said.ties.remove(tie)
                _merge(said, whole, part)
                break


def _merge(said: Discourse, drop: Group, keep: Group) -> None:
    said.groups.remove(drop)
    for tie in said.ties:
        tie.subject = Ref(keep) if tie.subject.group is drop else tie.subject
        tie.anchors = [Ref(keep, each=a.each) if isinstance(a, Ref) and a.group is drop else a for a in tie.anchors]


def _drop_overruled(said: Discourse) -> None:
    def overruled(weak: Tie) -> bool:
        stated = [tie for tie in said.ties if not tie.weak and tie.subject.group is weak.subject.group]
        owners = {ref.group for ref in weak.refs}
        if weak.subject.group.furniture and weak.kind == "with":
            return any(tie.refs or (tie.anchors and not weak.subject.group.may_be({"nightstand"})) for tie in stated)
        beside = {"next_to", "behind"} | ({"each_side", "near"} if weak.subject.group.may_be({"plant"}) else set())
        stands = weak.subject.group.may_be({"plant"}) or weak.subject.group.noun.name == "lamp"
        return any(
            tie.kind == "hang"
            or (stands and weak.kind == "with" and tie.kind in beside and owners == {ref.group for ref in tie.refs})
            or (tie.kind in ("on", "in", "hold", "above", "under", "foot") and not owners & {r.group for r in tie.refs})
            or tie.kind in ("above", "under", "foot")
            or (tie.kind in ("near", "next_to") and not any(owner.furniture for owner in owners))
            or (not tie.refs and tie.anchors not in ([], ["room"]))
            or any(ref.group.furniture and ref.group not in owners for ref in tie.refs)
            for tie in stated
        )

    for tie in [tie for tie in said.ties if tie.weak and overruled(tie)]:
        if any(ref.each for ref in tie.refs):  # "two desks, each with a chair facing it"
            tie.kind = "each"
        else:
            said.ties.remove(tie)


class _Context:
    """What the prompt says about one group."""

    def __init__(self, said: Discourse, group: Group, room_type: str | None) -> None:
        self.group, self.room_type, self.groups = group, room_type, said.groups
        self.own = [tie for tie in said.ties if tie.subject.group is group]
        self.toward = [tie for tie in said.ties if any(ref.group is group for ref in tie.refs)]
        self.words = set(group.words)
        self.places = {anchor for tie in self.own for anchor in tie.anchors if isinstance(anchor, str)}
        self.kinds = {tie.kind for tie in self.own}
        partners = [ref.group for tie in self.own for ref in tie.refs] + [tie.subject.group for tie in self.toward]
        self.partners = {partner.category for partner in partners}

    @property
    def rests(self) -> bool:
        """Whether it is put on something other than the floor or a rug."""
        for tie in self.own:
            hosts = [ref.group for ref in tie.refs if not ref.group.may_be({"rug"})]
            if hosts and tie.kind in (("on", "hold") if self.group.noun.size else _RESTING):
                return True
            if self.group.noun.size:  # "a desk with a filing cabinet"
                continue
            if tie.kind == "with" and any(host.category in tagged("surface", "storage") | {"shelf"} for host in hosts):
                return True
            if hosts and all(host.may_be(_ON_TOPS) or host.noun.name in SMALL for host in hosts):
                return True  # beside a laptop
        return False

    @property
    def mounted(self) -> bool:
        on_wall = any(tie.kind == "on" and "wall" in tie.anchors for tie in self.own)
        return on_wall or bool(
            self.kinds & {"above", "hang"} or self.words & {"wall", "mounted", "floating", "hanging"}
        )

    def settle(self) -> None:
        group = self.group
        name, category = group.noun.name, group.category
        if category is None:
            meant = name not in NOUNS and not group.definite and (group.counted or "hold" in self.kinds)
            if (self.rests and meant) or name in SMALL:
                group.category, group.decor = name.replace(" ", "_"), True
            return
        if name == "bed":
            category = next((BED_SIZES[word][0] for word in reversed(group.words) if word in BED_SIZES), None)
            small = group.count > 1 or self.room_type == "kids_room" or self.words & _SMALL
            category = category or ("single_bed" if small else "double_bed")
        elif name == "table":
            category = self._table()
        elif name in ("chair", "seat") and self._dines():
            category = "dining_chair"
        elif name == "stool" and any(
            g.noun.size and g.noun.size[2] > 0.95 and g.category in TABLES for g in self.groups
        ):
            category = "bar_stool"
        elif name == "console" and ("tv" in self.partners or any(g.category == "tv" for g in self.groups)):
            category = "tv_stand" if all(g.category != "tv_stand" for g in self.groups) else "game_console"
        elif category == "sofa" and {"l shaped", "u shaped", "sectional"} & {token.text for token in group.modifiers}:
            category = "corner_sofa"
        elif name in ("lamp", "light", "lantern", "reading lamp", "light fixture", "lighting fixture"):
            category = self._lamp(category)
        if category in _ON_WALL and self.mounted and not self.rests and not group.noun.size:
            category = _ON_WALL[category]
        elif (group.noun.size and self.rests) or (name == "rack" and (self.rests or self.partners & _ON_TOPS)):
            # "a guitar on the bed", "a dish next to a pipette rack"
            category, group.noun = name.replace(" ", "_"), Noun(name, ())
        group.category = category
        group.decor = category not in CATEGORIES or (category == "plant" and self._small_plant())
        if not group.counted:
            group.count = (
                1 if name in ("flower", "tulip", "rose") else _MANY.get(category, 2) if category != "vase" else 2
            )

    def _small_plant(self) -> bool:
        on_floor = self.kinds - {"with", "hang"} and not self.rests
        little = self.group.noun.name in KINDS["plant"].nouns or "hanging" in self.words
        return self.rests or self.mounted or (little and not on_floor)

    def _table(self) -> str:
        has = {group.category for group in self.groups if group is not self.group and group.noun.name != "table"}
        if (
            self.partners & {"monitor", "laptop"}
            and "desk" not in has
            and self.room_type != "dining_room"
            and not has & SOFAS
        ):
            return "desk"
        chairs = any(tie.subject.group.may_be(SEATS - {"armchair", "stool"}) for tie in self.toward)
        if chairs or any(token.tag == "seats" for token in self.group.modifiers):
            return "dining_table"
        beside = any(
            tie.kind in ("next_to", "flank", "each_side", "left", "right", "side", "other_side", "between", "corner")
            for tie in self.own
        )
        if self.partners & BEDS or (beside and self.partners & (SOFAS | {"armchair"})):
            return "side_table"
        if self.partners & (SOFAS | {"armchair"}) or "low" in self.words:
            return "coffee_table"
        if self.room_type in ("dining_room", "living_dining") or (
            has & {"chair", "dining_chair"} and "desk" not in has
        ):
            return "side_table" if "dining_table" in has else "dining_table"
        if self.words & _SMALL or self.room_type in ("bedroom", "kids_room") or "coffee_table" in has:
            return "side_table"
        return "coffee_table" if self.room_type == "living_room" or has & SOFAS else "dining_table"

    def _dines(self) -> bool:
        if self.partners & TABLES:
            return "dining_table" in self.partners
        table = self.room_type == "dining_room" or any(group.category == "dining_table" for group in self.groups)
        return table and (self.group.count > 1 or not self.own) and not self.words & {"swivel", "ergonomic", "rolling"}

    def _lamp(self, category: str) -> str:
        hung = bool(self.kinds & {"hang"} or self.words & {"hanging", "suspended"})
        if "wall" in self.words or any(tie.kind == "on" and "wall" in tie.anchors for tie in self.own):
            return "sconce"
        if self.rests:
            return category if category == "candle" else "table_lamp"
        if hung or "above" in self.kinds:
            return "pendant_lamp"
        if "ceiling" in self.places | self.words or "overhead" in self.words:
            return "ceiling_lamp"
        if category in HANGING | {"candle"}:
            return category
        surfaces = any(group.category in ("nightstand", "desk", "side_table") for group in self.groups)
        placed = (
            self.places - {"room"} or self.kinds & {"corner"} or self.partners & (SOFAS | SEATS | tagged("storage"))
        )
        standing = (
            placed or self.words & {"tall", "standing", "floor"} or (self.kinds - {"with"} and not self.partners & BEDS)
        )
        return (
            "floor_lamp"
            if standing or not (surfaces or self.room_type in ("bedroom", "kids_room", "study"))
            else "table_lamp"
        )


def _multiply(said: Discourse) -> None:
    """Counts that are per side or per owner: "a nightstand on each side", "each with a lamp"."""
    done: set[Group] = set()
    for tie in said.ties:
        group, owners = tie.subject.group, tie.refs
        if not tie.subject.new or group in done:
            continue
        each = sum(
            len(ref.members) for ref in owners if ref.each or (ref.group.each_side and tie.kind in ("with", "hold"))
        )
        if not group.counted and tie.kind in ("with", *HOLDS) and sum(len(ref.members) for ref in owners) > 1:
            group.count = sum(len(ref.members) for ref in owners)
        elif each > 1:
            group.count = group.count * each if group.counted else each
        else:
            continue
        done.add(group)


def _seat_tables(said: Discourse) -> None:
    """A dining table for six has its chairs, unless the prompt speaks of seats itself."""
    spoken = any(group.category in SEATS - {"armchair"} for group in said.groups)
    if spoken or any(SEATS.intersection(mention.noun.categories) for mention in said.excluded):
        return
    for table in [group for group in said.groups if group.category == "dining_table"]:
        if seats := next((token for token in table.modifiers if token.tag == "seats"), None):
            noun = replace(NOUNS["dining chair"], plural=True)
            chairs = Group(noun, seats.text, [], int(seats.value) * table.count, category="dining_chair")
            said.groups.append(chairs)
            said.ties.append(Tie("around", Ref(chairs), [Ref(table)]))
