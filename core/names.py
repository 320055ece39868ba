"""What the name of an object, a file or an asset says that it is."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

from .categories import CATEGORIES

# Wherever one of these stands in a name, the thing is not that piece of furniture: "table lamp", "wall shelf".
_OTHER = """lamp light lampe leuchte lampara lampada lampa luminaria лампа wall bathroom bath kitchen coat towel
    fridge kuhlschrank fan sink toilet spice dish"""
# After the noun these name a part or a belonging: "bed sheet", "chair leg".
_PARTS = """sheet linen pillow blanket duvet quilt cover throw mattress headboard leg handle knob hinge door lid top
    runner mat rug carpet curtain mirror vase book clock leaf area zone camera collider collision"""
# So do these, except in the noun-first names of asset kits, where chairCushion is a chair that has one.
_FEATURES = "cushion cloth"
# Nouns that end compounds written as one word: Holzstuhl, officechair.
_ENDINGS = ("stuhl", "tisch", "bett", "schrank", "regal", "sessel", "hocker", "kommode", "sofa", "chair", "stoel")
_LINKS = {"with", "and", "for", "mit", "und", "avec", "con"}
MAX_NAME = 256  # characters read


@lru_cache(maxsize=4096)
def name_words(text: str) -> tuple[str, ...]:
    """The words of a name in lower case, without accents or digits: "SM_bedDouble.001" gives sm, bed, double."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text[:MAX_NAME]) if not unicodedata.combining(c))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=[^\x00-\u024f])", " ", plain)
    return tuple(re.findall(r"[^\W\d_]+", spaced.casefold().replace("ł", "l")))


_NOUNS = {name_words(noun): name for name, row in CATEGORIES.items() for noun in (*row.nouns, *row.foreign)}
_NOUNS |= {("".join(words),): name for words, name in _NOUNS.items() if len(words) > 1}
_NOUNS |= {tuple(name.split("_")): name for name in CATEGORIES}
_BEGINNING = {first: list(nouns) for first, nouns in groupby(sorted(_NOUNS), key=lambda noun: noun[0])}
_OTHER_WORDS, _PART_WORDS, _FEATURE_WORDS = (frozenset(text.split()) for text in (_OTHER, _PARTS, _FEATURES))
_KNOWN = {word for words in _NOUNS for word in words} | _OTHER_WORDS | _PART_WORDS | _FEATURE_WORDS
# Scripts without spaces put the noun last too. Longest first, so that a nightstand is no mere cabinet.
_SUFFIXES = sorted({*_ENDINGS, *(words[0] for words in _NOUNS if words[0] >= "\u1100")}, key=len, reverse=True)


def _stem(word: str) -> str:
    if word in _KNOWN or word == "doors":  # "wardrobe 3 doors" is a wardrobe
        return word
    for singular in (word.removesuffix("s"), word.removesuffix("es"), word.replace("shelves", "shelf")):
        if singular in _KNOWN:
            return singular
    return next((suffix for suffix in _SUFFIXES if word.endswith(suffix)), word)


@lru_cache(maxsize=4096)
def category_of_name(text: str) -> str | None:
    """The category of furniture that a name stands for, if any.

    A noun's words may come in any order. The noun of most words wins, and of equals the last.
    """
    words = [_stem(word) for word in name_words(re.sub(r"(?i)bed[ _-]room", "bedroom", text[:MAX_NAME]))]
    words = words[: next((i for i, word in enumerate(words) if i and word in _LINKS), None)]
    present = set(words)
    found = [noun for word in words for noun in _BEGINNING.get(word, ()) if present.issuperset(noun)]
    if not found:
        return None
    noun = max(found, key=lambda noun: (len(noun), " ".join(noun) in " ".join(words), max(map(words.index, noun))))
    after = set(words[min(map(words.index, noun)) :]).difference(noun)
    if _OTHER_WORDS & present.difference(noun) or _PART_WORDS & after:
        return None
    if _FEATURE_WORDS & after and not re.match(r"[a-z]+[A-Z]", text):
        return None
    return _NOUNS[noun]
