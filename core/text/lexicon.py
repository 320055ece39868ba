"""The phrases that prompts are read with, from `nouns.toml`, `words.toml` and the tables of categories and decor."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..categories import CATEGORIES
from ..decor.kinds import KINDS
from ..decor.styles import STYLE_WORDS
from ..room import Vector


@dataclass(frozen=True)
class Noun:
    name: str
    categories: tuple[str, ...]  # several where the word leaves it open; none for a thing that cannot be built
    size: Vector | None = None  # a substitute's own
    plural: bool = False
    refers: bool = False  # it only ever means something that was named before: "the tabletop"


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _split(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",")]


def _by_value(table: dict[str, str]) -> dict[str, str]:
    """{value: "a, b"} as {"a": value, "b": value}"""
    return {phrase: value for value, text in table.items() for phrase in _split(text)}


def _by_key(table: dict[str, Any]) -> dict[str, Any]:
    """{"a, b": value} as {"a": value, "b": value}"""
    return {phrase: value for text, value in table.items() for phrase in _split(text)}


def plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    for ending, new in (("shelf", "shelves"), ("leaf", "leaves"), ("knife", "knives"), ("cactus", "cacti")):
        if head.endswith(ending):
            return head.removesuffix(ending) + new + of + rest
    if re.search(r"[^aeiou]y$", head):
        return head[:-1] + "ies" + of + rest
    return head + ("es" if head.endswith(("s", "x", "ch", "sh")) else "s") + of + rest


def _with_plurals(table: dict[str, Any]) -> dict[str, Any]:
    return {plural(phrase): value for phrase, value in table.items()} | table


def _nouns() -> Iterator[Noun]:
    """Later ones replace earlier ones of the same name."""
    for category, kind in KINDS.items():
        yield from (Noun(name, (category,)) for name in (category.replace("_", " "), *kind.nouns))
    for category, row in CATEGORIES.items():
        yield from (Noun(name, (category,)) for name in (category.replace("_", " "), *spoken(row.nouns)))
    yield from (Noun(name, ()) for name in (*SMALL, *_TAGS["unbuilt"]) if name not in _DECOR_NOUNS)
    yield from (Noun(name, (category,)) for name, category in _by_value(_NOUNS["synonyms"]).items())
    for name, (category, *size) in _by_key(_NOUNS["substitutes"]).items():
        yield Noun(name, (category,), tuple(size))
    yield from (Noun(name, tuple(options)) for name, options in _by_key(_NOUNS["vague"]).items())
    yield from (Noun(name, tuple(options), refers=True) for name, options in _by_key(_NOUNS["references"]).items())


def spoken(nouns: tuple[str, ...]) -> list[str]:
    """The table's nouns less the inverted ones that file names use: "lamp floor"."""
    inverted = re.compile(r"(bed|cabinet|lamp|table|stool|sofa) (bunk|bed|television|floor|ceiling|coffee|bar|corner)")
    return [noun for noun in nouns if noun == "sofa bed" or not inverted.fullmatch(noun)]


def _verbs() -> Iterator[tuple[str, tuple[str, bool]]]:
    """Each form of each verb, with its role and whether it is finite. Forms that do not exist do no harm."""
    roles = _by_value(_WORDS["verbs"])
    for verb, role in roles.items():
        stems = (verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i")
        yield from ((stem + ending, (role, False)) for stem in stems for ending in ("ed", "ing"))
        yield from ((form, (role, True)) for form in (verb, plural(verb)))
    for form, verb in _WORDS["irregular"].items():
        yield form, (roles[verb], form in ("has", "had"))


_NOUNS, _WORDS = _load("nouns.toml"), _load("words.toml")
_DECOR_NOUNS = {noun for kind in KINDS.values() for noun in kind.nouns}
_TAGS = {tag: _split(text) for tag, text in _WORDS["tags"].items()}
SMALL = frozenset(_TAGS["small"])
_SINGULAR = {noun.name: noun for noun in _nouns()}

NOUNS = _SINGULAR | {
    plural(name): Noun(name, noun.categories, noun.size, True, noun.refers) for name, noun in _SINGULAR.items()
}
SIZES: dict[str, Vector] = _by_key(_WORDS["sizes"])
BED_SIZES: dict[str, tuple[str, float]] = _WORDS["beds"]
PARTS = frozenset(_with_plurals(dict.fromkeys(_TAGS["part"])))
STYLES = frozenset(STYLE_WORDS).difference(_TAGS["plain"])  # "cozy" hints at a style, and yields to these
LOOKS = frozenset(_TAGS["look"]) | STYLES
FOREIGN = frozenset(_TAGS["foreign"])
REAL_WORDS = frozenset(_TAGS["real"])

# phrase: (tag, value). Later ones win; a noun that loses is still taken where only a noun can stand.
PHRASES: dict[str, tuple[str, Any]] = {
    **_with_plurals(dict.fromkeys((*_TAGS["idle"], *_TAGS["part"]), ("idle", None))),
    **dict.fromkeys(NOUNS, ("thing", None)),
    **{form: ("verb", value) for form, value in _verbs()},
    **dict.fromkeys((*LOOKS, *_TAGS["plain"], *SIZES), ("adjective", None)),
    **{phrase: ("place", value) for phrase, value in _with_plurals(_by_value(_WORDS["places"])).items()},
    **{phrase: ("room", value) for phrase, value in _by_value(_NOUNS["rooms"]).items()},
    **{phrase: ("link", value) for phrase, value in _by_value(_WORDS["links"]).items()},
    **{phrase: ("inverse", value) for phrase, value in _by_value(_WORDS["inverse"]).items()},
    **{phrase: ("number", value) for phrase, value in _by_key(_WORDS["numbers"]).items()},
    **{
        phrase: (tag, None)
        for tag, phrases in _TAGS.items()
        for phrase in phrases
        if tag not in ("idle", "part", "small", "look", "plain", "foreign", "real", "unbuilt")
    },
}
IDLE = frozenset(_with_plurals(dict.fromkeys(_TAGS["idle"])))
LONGEST = max(phrase.count(" ") for phrase in PHRASES) + 1

_DETERMINER = (
    r"(?:(?:the|its|their|a|an|one|each|every|another|two|both|the rooms) )?(?:(?!of |and |with |the |an? )\w+ ){0,2}?"
)
PATTERNS = re.compile(
    "|".join(f"(?P<{kind}>(?:{pattern}) )" for kind, pattern in _WORDS["patterns"].items())
    .replace("@", "(?:on|in|at|to|into)")
    .replace("~", _DETERMINER)
)
