"""From the text of a prompt to sentences of tagged phrases, with small typos mended."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from .lexicon import FOREIGN, LONGEST, NOUNS, PARTS, PATTERNS, PHRASES, REAL_WORDS, Noun

_UNITS = {
    r"mm|millimet(?:er|re)s?": 0.001,
    r"cm|centimet(?:er|re)s?": 0.01,
    r"m|met(?:er|re)s?": 1.0,
    r"ft|foot(?! stool| rest)|feet": 0.3048,
    r"inch|inches": 0.0254,
}
_AXES = {
    "wide": "width", "width": "width", "across": "width", "diameter": "diameter", "long": "length", "length": "length",
    "deep": "depth", "depth": "depth", "tall": "height", "high": "height", "height": "height",
}  # fmt: skip
_NUMBER = r"\d{1,9}(?:\.\d+)?"
_SPELLED = "one|two|three|four|five|six|seven|eight|nine|ten|twelve"
_UNIT = "|".join(_UNITS)
_MEASURE = re.compile(
    rf"(?P<values>(?:{_NUMBER}|{_SPELLED})(?:(?: (?:{_UNIT}))? (?:x|by) {_NUMBER}){{0,2}}) (?P<unit>{_UNIT})"
    rf"(?: (?:in )?(?P<axis>{'|'.join(_AXES)})(?! from))? |(?P<bare>{_NUMBER}(?: x {_NUMBER}){{1,2}}) "
)
_COUNT = rf"([1-9]\d?|{_SPELLED})"
_PEOPLE = r"( people| persons| guests| kids| children| boys| girls)"
_AGE = r"(?:(?:to|and|or) \w+ |\d+ )?(?:year|yr|month)s? "
_SEATS = re.compile(
    rf"{_COUNT} (?:seater|seat|person) |(?:for|seats|seating|to seat) (?:up to )?{_COUNT}{_PEOPLE}? (?!{_AGE})"
)
_TENS = re.compile(r"(twenty|thirty|forty|fifty|sixty) (one|two|three|four|five|six|seven|eight|nine) ")
_DISTANT = re.compile(r"(?:away )?(?:from|apart|off) ")
_WORD = re.compile(rf"({_NUMBER}|[^\W\d_]+|[,:.])(-?)")
_VOCABULARY = frozenset(word for phrase in PHRASES for word in phrase.split()) | FOREIGN | REAL_WORDS
_VERB_ENDINGS = (" stands", " hangings", " rests", " sets")
_PLACING = frozenset({"left", "right", "front", "middle", "center", "centre", "corner"})
_SIDES = _PLACING | PARTS | {"foot", "head", "side", "end", "surface"}
_LINK_OPENERS = frozenset(phrase.split()[0] for phrase, (tag, _) in PHRASES.items() if tag == "link")
# A typo is only taken for a word that matters.
_MENDABLE = _PLACING | {
    word
    for phrase, (tag, _) in PHRASES.items()
    if tag in ("place", "room", "link", "number", "no", "with", "and") or (phrase in NOUNS and len(phrase) > 2)
    for word in phrase.split()
}


@dataclass(frozen=True)
class Token:
    tag: str  # those of `lexicon.PHRASES`, "measure", "seats", "word" (unknown), "," or ":"
    text: str
    value: Any = None
    noun: Noun | None = None  # what it means where it stands as a noun


def sentences(prompt: str) -> Iterator[list[Token]]:
    words: list[str] = []
    joined: set[int] = set()  # the indices of words that a hyphen ties to the next
    for word, hyphen in [*_WORD.findall(_plain(prompt)), (".", "")]:
        if word != ".":
            joined |= {len(words)} if hyphen else set()
            words.append(mend(word))
        elif words:
            yield list(_tokens(words, joined))
            words, joined = [], set()


def _plain(prompt: str) -> str:
    """Lower case, without accents, and with one spelling of each mark."""
    text = "".join(
        c for c in unicodedata.normalize("NFKD", prompt.casefold()) if unicodedata.category(c) not in ("Mn", "Cf")
    )
    rewrites: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
        (r"[‐‑]", "-"),
        (r"(?m)^[ \t]*(?:[-*•]|\d+[.)](?!\d))", "\n"),
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (r"(?<=\d),(?=\d)", "."),
        (r"(?<=\d) ?(?:[\"”]|′′)|(?<=\d)in\b", " inch "),
        (r"(?<=\d)['’′](?!s)", " ft "),
        (r"\b(that|it|there|which)['’]s\b", r"\1 is"),
        (r"\b((?:the|each) (?:(?!the )[a-z-]+ ){0,2}([a-z]+))['’]s ((?:left|right)(?: side)?\b|\w+)", _possessive),
        (r"['’`]", ""),
        (r"×|(?<=\d) ?\* ?(?=\d)", " x "),
        (r"(?<=[\dm])x(?=\d)", " x "),
        (r"\bw/o\b", " without "),
        (r"\bw/", " with "),
        (r"[&+]", " and "),
        (r"\n(?=\s*(?:the|of|and|with)\b)|(?:(?<=\ba)|(?<=\bthe)|(?<=\bof)|(?<=\bwith))\s*\n", " "),
        (r"[!?;]", "."),
        (r"[\n()\[\]—–|]| - |--", " , "),
        (r"-(?![^\W_])", " "),
    )
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text)
    # "chair x4", "chairs: 4" and "4x chair"
    text = re.sub(
        r"(^|[,.:]| with | and )\s*([a-z][a-z -]{0,40}?) ?(?:\bx ?|: ?)(\d+)\s*(?=,|\.(?!\d)|$| and )",
        r"\1 \3 \2 ",
        text,
    )
    return re.sub(r"(?<![\d.])(\d+) ?x (?=[a-z])", r"\1 ", text)


def _possessive(match: re.Match[str]) -> str:
    """Spells out "the bed's left", "the bed's under the window" and "the desk's chair"."""
    owner, noun, after = match.groups()
    if noun not in NOUNS:
        return match[0]
    if after.split()[0] in _SIDES:
        return f"the {after} of {owner}"
    return f"{owner} is {after}" if after in _LINK_OPENERS else f"{owner} , the {after}"


@lru_cache(maxsize=4096)
def mend(word: str) -> str:
    """The known word that is one slip away. The shorter the word, the fewer kinds of slip are believed."""
    if word in _VOCABULARY or not 3 <= len(word) <= 20 or not word.isalpha() or word.endswith("ly"):
        return word
    cuts = [(word[:i], word[i:]) for i in range(1, len(word))]
    guesses = [a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1]
    guesses += [a + b[1:] for a, b in cuts if a[-1] == b[0]]
    if len(word) >= 4:
        guesses += [a + a[-1] + b for a, b in cuts]
    if len(word) >= 5:
        guesses += [a + letter + b for a, b in cuts for letter in ascii_lowercase]
    if len(word) >= 6:
        guesses += [a + b[1:] for a, b in cuts if len(b) > 1]
        letters = ascii_lowercase if len(word) >= 8 else "aeiou"
        guesses += [a + letter + b[1:] for a, b in cuts if b[0] in letters and len(b) > 1 for letter in letters]
    return next((guess for guess in guesses if guess in _MENDABLE), word)


def _tokens(words: list[str], joined: set[int]) -> Iterator[Token]:
    i, several = 0, False
    while i < len(words):
        # The longest reading that does not end inside a hyphenated word. "A plant stands" is not "two plant stands".
        found = [(n, token) for n, token in _readings(words[i : i + 14]) if i + n - 1 not in joined]
        found = [(n, token) for n, token in found if several or n == 1 or not token.text.endswith(_VERB_ENDINGS)]
        if found:
            length, token = max(found, key=lambda reading: reading[0])
        else:
            length = next(n for n in range(1, len(words) + 1) if i + n - 1 not in joined)
            token = Token("adjective", " ".join(words[i : i + length]))
        if token.tag in ("a", "the", "each", "another", "number", "some", "no"):
            several = token.tag in ("some", "no") or (token.tag == "number" and token.value > 1)
        yield token
        i += length


def _readings(words: list[str]) -> Iterator[tuple[int, Token]]:
    """Each way to read the first few words, with how many it takes. Of equal lengths the first is best."""
    text = " ".join(words) + " "
    if words[0] == "over" and re.match(rf"over {_COUNT} ", text):
        yield 1, Token("open", "more than")
    if re.match(rf"just (?:an? (?!few |bit |little |step )|{_COUNT} (?!(?:{_UNIT}) ))", text):
        yield 1, Token("only", "just")
    if match := re.match(rf"(?:fewer|less) than {_COUNT} (?!(?:{_UNIT}) )", text):
        yield 3, Token("number", match[0].strip(), _number(match[1]) - 1)
    if match := _MEASURE.match(text):
        distance = _DISTANT.match(text, match.end())
        yield match[0].count(" "), Token("distance" if distance else "measure", match[0].strip(), _measure(match))
    if (match := _SEATS.match(text)) and (match[1] or match[3] or not _noun_follows(text[match.end() :].split())):
        seats = _number(match[1] or match[2])
        yield match[0].count(" "), Token("seats", match[0].strip(), seats, NOUNS.get(match[0].strip()))
    for length in range(min(LONGEST, len(words)), 0, -1):
        phrase = " ".join(words[:length])
        if phrase in PHRASES:
            tag, value = PHRASES[phrase]
            yield length, Token(tag, phrase, value, NOUNS.get(phrase))
    if match := PATTERNS.match(text):
        length = match[0].count(" ")
        inside = set(words[1 : length - 1]) - _PLACING - {"corners", "room", "rooms", "opposite"}
        inner = any(PHRASES.get(word, ("",))[0] in ("thing", "link", "place") for word in inside)
        # "on the left" is a place, but not in "on the left wall".
        if not inner and (match[0].endswith((" of ", " from ")) or not _noun_follows(words[length:][:1])):
            yield length, Token("link", match[0].strip(), match.lastgroup)
    if match := _TENS.match(text):
        yield 2, Token("number", match[0].strip(), _number(match[1]) + _number(match[2]))
    if words[0][0].isdigit():
        yield 1, Token("number", words[0], _number(words[0]))
    yield 1, Token(words[0] if words[0] in ",:" else "skip" if words[0].endswith("ly") else "word", words[0])


def _noun_follows(words: list[str]) -> bool:
    if words[:1] == ["one"]:  # "on the left one"
        return True
    tags = [PHRASES.get(word, ("",))[0] for word in words[:2]]
    return next((tag for tag in tags if tag != "adjective"), "") in ("thing", "place")


def _number(text: str) -> float:
    return float(text) if text[0].isdigit() else PHRASES[text][1]


def _measure(match: re.Match[str]) -> tuple[str | None, tuple[float, ...]]:
    """The axis, if one is named, and the lengths in metres. "160 x 200" is in centimetres."""
    values = [_number(text) for text in re.findall(rf"{_NUMBER}|{_SPELLED}", match["values"] or match["bare"])]
    if match["unit"]:
        scale = next(scale for pattern, scale in _UNITS.items() if re.fullmatch(pattern, match["unit"]))
    else:
        scale = 0.01 if max(values) > 20 else 1.0
    return _AXES.get(match["axis"]), tuple(value * scale for value in values)
