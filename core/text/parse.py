"""Reads a whole prompt, and makes the `Brief` that the layout and the decor act on."""

from collections import Counter
from dataclasses import replace

from ..brief import OTHER_RELATIONS, PAIR_RELATIONS, ROOM_RELATIONS, Brief, Item, Relation
from ..categories import BEDS, CATEGORIES, SOFAS
from ..decor.kinds import KINDS
from ..decor.styles import STYLE_WORDS
from ..errors import PromptError
from ..room import Piece, Room
from .clip import Clip
from .discourse import Discourse, Group, Ref
from .grammar import Sentence
from .guess import nearest_categories
from .lexicon import BED_SIZES, FOREIGN, NOUNS, STYLES, plural
from .meaning import settle
from .phrases import chunk
from .placing import Placer
from .sizing import look_of, size_of
from .tokens import Token, sentences
from .wording import PHRASES, plain_sentence

MAX_CHARACTERS = 5_000
MAX_PIECES = 48  # of furniture
MAX_DECOR = 200
MAX_GUESSES = 12  # unknown nouns that CLIP is asked about
EXAMPLE = "'a bedroom with a queen bed, two nightstands and a desk under the window'"
_CATEGORY_ORDER: dict[str | None, int] = {name: i for i, name in enumerate(dict.fromkeys((*CATEGORIES, *KINDS)))}
# An item's sentence tells its first relation, so the most telling come first.
_KIND_ORDER = (*OTHER_RELATIONS, "around", "left", "right", "above", "in_front", *ROOM_RELATIONS[::-1], *PAIR_RELATIONS)
# Counting one of a family counts them all: "a single bed" leaves no room for a double one.
_FAMILIES = (BEDS, SOFAS, frozenset({"chair", "dining_chair"}), frozenset({"stool", "bar_stool"}))


def parse(prompt: str, room: Room, clip: Clip | None) -> Brief:
    if len(prompt) > MAX_CHARACTERS:
        raise PromptError(f"The prompt has {len(prompt):,} characters, and the limit is {MAX_CHARACTERS:,}")
    if not prompt.strip():
        raise PromptError(f"The prompt is empty. Describe the room, as in {EXAMPLE}")
    tokens = list(sentences(prompt))
    everything = [token for sentence in tokens for token in sentence]
    if len(FOREIGN.intersection(token.text for token in everything)) > 1 + len(everything) // 15:
        raise PromptError(f"Prompts are read in English only. Describe the room as in {EXAMPLE}")
    said = Discourse()
    _name_pins(said, room)
    for sentence in tokens:
        Sentence(said, chunk(sentence)).read()
    _keep_named_pins(said)
    room_type = _room_type(said)
    settle(said, room_type or room.room_type)
    if clip:
        _guess_unknown(said, clip)
    guests = {"living_room": {"dining_table"}, "dining_room": SOFAS}.get(room_type or "", ())
    if any(group.category in guests and not group.noun.size for group in said.groups):
        room_type = "living_dining"
    brief = _brief(said, room, Brief(only=said.only, room_type=room_type, style=_style(said, everything)))
    if not brief.understood:
        unknown = f" Not understood: {', '.join(text[:40] for text in brief.ignored[:5])}." if brief.ignored else ""
        raise PromptError(f"The prompt names no room type or furniture.{unknown} Write in English, as in {EXAMPLE}")
    return brief


def _name_pins(said: Discourse, room: Room) -> None:
    """Where the room has one piece, or one pinned piece, "it" can mean that without its being named."""
    pieces = [piece for piece in room.objects if piece.pinned] or room.objects
    if len(pieces) == 1 and (noun := NOUNS.get(pieces[0].category.replace("_", " "))):
        said.topics.append([Ref(Group(noun, "it", [], 1, definite=True))])


def _keep_named_pins(said: Discourse) -> None:
    meant = {ref.group for tie in said.ties for ref in (tie.subject, *tie.refs)}
    said.groups += meant.difference(said.groups)


def _room_type(said: Discourse) -> str | None:
    said.ignored += [
        f"{token.text} (not a room type that the model knows)" for token in said.rooms if token.value == "other"
    ]
    named = list(dict.fromkeys(token.value for token in said.rooms if token.value != "other"))
    if {"living_room", "dining_room"} <= set(named):
        return "living_dining"
    if "kids_room" in named[:2]:
        return "kids_room"
    said.ignored += [
        f"{name.replace('_', ' ')} (a room has one type)"
        for name in named[1:]
        if named[0] != "living_dining" and name != "living_room"
    ]
    return named[0] if named else None


def _style(said: Discourse, tokens: list[Token]) -> str | None:
    """The room's own style word, else one of its furniture's. A vintage radio styles no room."""
    owners = {id(token): group for group in said.groups for token in group.modifiers}
    found = [
        (word not in STYLES, id(token) in owners, i, word)
        for i, token in enumerate(tokens)
        if token.tag == "adjective" and (id(token) not in owners or owners[id(token)].furniture)
        for word in (token.text, *token.text.split())
        if word in STYLE_WORDS
    ]
    return min(found)[-1] if found else None


def _guess_unknown(said: Discourse, clip: Clip) -> None:
    """A guess never adds to a kind that the prompt counts or excludes by a name that is known."""
    unknown = [
        group
        for group in said.groups
        if group.category is None and not group.definite and group.counted and group.noun.name not in NOUNS
    ]
    if unknown := unknown[:MAX_GUESSES]:
        taken = _closed(said)
        for group, category in zip(unknown, nearest_categories([g.noun.name for g in unknown], clip), strict=True):
            if category and category not in taken:
                group.category, group.decor = category, category not in CATEGORIES
                group.noun = replace(group.noun, categories=(category,))


def _closed(said: Discourse) -> frozenset[str]:
    closed = {category for mention in said.excluded for category in mention.noun.categories}
    closed |= {category for mention in said.excluded if mention.noun.name == "bed" for category in BEDS}
    closed |= {"armchair" for mention in said.excluded if mention.noun.name == "seat"}
    for group in said.groups:
        if group.category and not group.at_least and (group.counted or not group.decor):
            family = next((family for family in _FAMILIES if group.category in family), {group.category})
            closed |= {group.category} if group.noun.size else family
            closed |= {"table_lamp", "floor_lamp"} if group.noun.name == "lamp" else set()
    chairs = {group.category for group in said.groups} & {"chair", "dining_chair"}
    dines = all(room.value != "study" for room in said.rooms)  # a desk's chair leaves a dining table its own
    if (
        dines
        and chairs == {"chair"}
        and any(group.category == "dining_table" and not group.noun.size for group in said.groups)
    ):
        closed -= {"dining_chair"}.difference(*(mention.noun.categories for mention in said.excluded))
    return frozenset(closed)


def _check(said: Discourse, placed: list[Group]) -> None:
    for decor, limit, what in ((False, MAX_PIECES, "pieces of furniture"), (True, MAX_DECOR, "pieces of decor")):
        if (count := sum(group.count for group in placed if group.decor == decor)) > limit:
            raise PromptError(f"The prompt asks for {count} {what}, and a room takes at most {limit}")
    for mention in said.excluded:
        if mention.modifiers or mention.determiners & {"other", "more", "another"}:
            continue
        noun = mention.noun
        general = len(noun.categories) > 1 or noun.name.replace(" ", "_") in noun.categories
        for group in placed:
            kin = general and group.category in noun.categories and not group.noun.size
            if group.noun.name == noun.name or (
                kin and (len(noun.categories) == 1 or mention.noun.name in ("bed", "sofa", "couch"))
            ):
                raise PromptError(f"The prompt asks for '{group.text}' and also for no {noun.name}: leave one out")


def _brief(said: Discourse, room: Room, brief: Brief) -> Brief:
    _find_obstacles(said, room)
    placed = [group for group in said.groups if group.category]
    said.ignored += [group.text for group in said.groups if not group.category]
    _check(said, placed)
    free = dict(enumerate(room.objects))
    items: list[Item] = []
    first = {}
    for group in sorted(placed, key=_rank):
        first[group] = len(items)
        items += _items(group, free, said.ignored)
    placer = Placer(said, first)
    placer.place()
    _widen_stands(items, placer.relations)
    brief = replace(brief, items=tuple(items), relations=tuple(placer.relations), closed=_closed(said))
    said.ignored += [f"{brief.phrase(relation)} (contradicts what came before)" for relation in placer.refused]
    understood = [
        *(text.replace("_", " ") for text in (brief.room_type, brief.style and f"{brief.style} style") if text),
        *(_describe(group, items[first[group] : first[group] + group.count]) for group in placed),
        *dict.fromkeys(map(brief.phrase, brief.relations)),
        *(f"no {'other ' * ('other' in m.determiners)}{m.noun.name}" for m in said.excluded),
        *(["nothing else"] if brief.only else []),
    ]
    brief = replace(brief, relations=tuple(sorted(brief.relations, key=_precedence)))
    items = [replace(item, sentence=_sentence(brief, i)) for i, item in enumerate(items)]
    return replace(brief, items=tuple(items), understood=tuple(understood), ignored=tuple(dict.fromkeys(said.ignored)))


def _widen_stands(items: list[Item], relations: list[Relation]) -> None:
    """A new piece that carries a TV of a given width is wider than it, unless it has a width of its own."""
    for relation in relations:
        screen = items[relation.subject]
        if relation.kind == "on" and relation.anchor is not None and screen.category == "tv" and screen.size[0]:
            host = items[relation.anchor]
            if host.existing is None and not host.size[0] and (row := CATEGORIES.get(host.category)):
                width = max(round(screen.size[0] + 0.2, 2), row.usual[0])
                items[relation.anchor] = replace(host, size=(width, host.size[1], host.size[2]))


def _rank(group: Group) -> tuple[int, str, list[str]]:
    """Items and relations come in an order of their own, so that the order of the sentences changes no layout."""
    return _CATEGORY_ORDER.get(group.category, len(_CATEGORY_ORDER)), group.noun.name, group.words


def _precedence(relation: Relation) -> tuple[int, int, int]:
    return relation.subject, _KIND_ORDER.index(relation.kind), relation.anchor or 0


def _called(piece: Piece) -> set[str]:
    return {text.replace("_", " ").casefold() for text in (piece.name, piece.category) if text}


def _find_obstacles(said: Discourse, room: Room) -> None:
    """An obstacle is known by its own name: "the fireplace"."""
    for group in said.groups:
        for piece in room.objects:
            if (
                piece.category not in CATEGORIES
                and group.noun.name in _called(piece)
                and not group.added
                and not group.decor
            ):
                group.category, group.noun = (
                    piece.category,
                    replace(group.noun, categories=(piece.category,), size=None),
                )


def _items(group: Group, free: dict[int, Piece], ignored: list[str]) -> list[Item]:
    """A group's items. Pieces of its kind that the room has count toward it, and are taken out of `free`."""
    noun, category = group.noun, group.category or ""
    size = size_of(group, ignored)
    named = bool(BED_SIZES.keys() & set(group.words))
    kin = BEDS if noun.name == "bed" and not named else set(noun.categories)
    plain = len(noun.categories) > 1 or noun.name.replace(" ", "_") == category
    item = Item(category, name=None if plain else noun.name, look=look_of(group), size=size, decor=group.decor)
    if noun.name in ("bed", "sofa", "couch") and category in ("double_bed", "sofa") and size[0] is None and not named:
        item = replace(item, alternatives=tuple(c for c in noun.categories if c != category))
    if group.decor or group.added:
        return [item] * group.count

    def rank(index: int) -> tuple[bool, bool, bool]:
        piece = free[index]
        return noun.name not in _called(piece), piece.category != category, not piece.pinned

    def matches(piece: Piece) -> bool:
        if noun.size or (piece.name in NOUNS and NOUNS[piece.name].size):  # a piano is not just any cabinet
            return noun.name in _called(piece) - {category} or (
                piece.name in NOUNS and NOUNS[piece.name].size == noun.size
            )
        loosely = group.definite or noun.name in ("bed", "sofa", "couch", "chair")
        return piece.category == category or (loosely and piece.category in kin)

    found = sorted((index for index, piece in free.items() if matches(piece)), key=rank)
    if group.definite and not group.counted and found:  # "the chairs" are those that are there
        group.count = len(found)
    there = [replace(item, category=free.pop(i).category, alternatives=(), existing=i) for i in found[: group.count]]
    return there + [item] * (group.count - len(there))


def _describe(group: Group, items: list[Item]) -> str:
    """ "2 oak nightstands (0.5 m wide)" """
    item = items[0]
    name = item.name or (group.noun.name if item.alternatives else item.category.replace("_", " "))
    notes = [
        f"{value:.2g} m {way}" if value < 1 else f"{value:.3g} m {way}"
        for value, way in zip(item.size, ("wide", "deep", "high"), strict=True)
        if value
    ]
    if group.noun.size or (group.noun.name not in NOUNS and group.noun.categories):
        notes.insert(0, f"as {item.category.replace('_', ' ')}")
    if there := Counter(item.existing is not None for item in items)[True]:
        notes = ["in the room" if there == len(items) else f"{there} in the room"]
    name = plural(name) if group.count > 1 and not name.endswith(("drawers", "shelves")) else name
    words = ("at least" * group.at_least, str(group.count), item.look, name, f"({', '.join(notes)})" * bool(notes))
    return " ".join(filter(None, words))


def _sentence(brief: Brief, index: int) -> str:
    def name(item: Item) -> str:
        return item.name or item.category.replace("_", " ")

    def usable(relation: Relation) -> bool:
        by_decor = relation.anchor is not None and brief.items[relation.anchor].decor
        return relation.subject == index and relation.kind in PHRASES and not by_decor

    item, relation = brief.items[index], next(filter(usable, brief.relations), None)
    anchor = name(brief.items[relation.anchor]) if relation and relation.anchor is not None else None
    return plain_sentence(f"{item.look or ''} {name(item)}".strip(), relation.kind if relation else None, anchor)
