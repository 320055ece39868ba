"""Groups a sentence's tokens into noun phrases, leaving the words that join them."""

from dataclasses import dataclass, field, replace

from .lexicon import IDLE, PARTS, Noun
from .tokens import Token

DETERMINERS = ("a", "the", "each", "another", "other", "some", "open", "more", "number")
_HEADS = ("thing", "place", "room", "idle")
_MODIFIERS = ("adjective", "measure", "seats", "word")
_NOMINAL = _HEADS + _MODIFIERS
# "a matching pair of", "a neat row of": the noun after "of" is what is meant.
_SOME = ("set", "row", "collection", "group", "cluster", "stack", "pile", "array", "assortment", "series", "total")
_AMOUNTS = {"pair": 2, "nest": 2, "couple": 2, "trio": 3} | dict.fromkeys(_SOME)


@dataclass
class Mention:
    """A noun phrase. `tag` is its head's, "it", "them", "mutual", "one" (a determiner alone) or "adjective"."""

    tag: str
    head: Token | None = None
    modifiers: list[Token] = field(default_factory=list)
    determiners: set[str] = field(default_factory=set)
    count: float | None = None
    partitive: bool = False  # "one of the chairs"
    text: str = ""

    @property
    def noun(self) -> Noun:
        """An unknown word is a noun without a category."""
        word = self.head.text if self.head else ""
        many = word.endswith("s") and not word.endswith(("ss", "us"))
        return (self.head and self.head.noun) or Noun(word.removesuffix("s") if many else word, (), plural=many)

    @property
    def words(self) -> list[str]:
        return [word for token in self.modifiers for word in token.text.split()]

    @property
    def definite(self) -> bool:
        return bool(self.determiners & {"the", "each", "other"})

    @property
    def bare(self) -> bool:
        return not self.determiners

    @property
    def is_part(self) -> bool:
        return self.head is not None and self.head.text in PARTS


Element = Mention | Token


def chunk(tokens: list[Token]) -> list[Element]:
    tokens = [token for token in tokens if token.tag != "skip"]
    tokens = [t for i, t in enumerate(tokens) if t.tag != "all" or _tag(tokens, i + 1) in ("link", "verb", "be")]
    elements: list[Element] = []
    i = 0
    while i < len(tokens):
        previous = elements[-1].tag if elements else ""
        mention, end = _mention(tokens, i, expected=previous in ("no", "with", "inverse", "of"))
        if mention and end == i + 1 and mention.tag == "word" and (verb := _unknown_verb(tokens, i, previous)):
            elements.append(verb)
            i += 1
            continue
        if mention is None:
            elements.append(tokens[i])
            i += 1
            continue
        # What follows "of" describes the head and is not a thing of its own: "a painting of a sofa".
        while _tag(tokens, end) == "of" and mention.tag != "adjective":
            inner, after = _mention(tokens, end + 1, expected=True)
            if inner is None:
                break
            mention, end = _joined(mention, inner), after
        mention.text = " ".join(token.text for token in tokens[i:end]).replace(" ,", ",")
        elements.append(mention)
        i = end
    return elements


def _unknown_verb(tokens: list[Token], i: int, previous: str) -> Token | None:
    """A lone unknown word is a verb where it is shaped like one, and stands where one would."""
    word = tokens[i].text
    if word.endswith(("ed", "ing")) and len(word) > 5 and previous not in ("with", "inverse"):
        return Token("verb", word, ("rest", False))
    after_noun = previous in ("thing", "room", "place", "word", "idle", "which", "it")
    if (
        (after_noun or word.endswith("s"))
        and _tag(tokens, i + 1) in (*DETERMINERS, "link")
        and previous not in ("with", "inverse")
    ):
        return Token("verb", word, ("rest", True))
    return None


def _tag(tokens: list[Token], i: int) -> str:
    return tokens[i].tag if i < len(tokens) else ""


def _joined(outer: Mention, inner: Mention) -> Mention:
    if outer.tag == "one":
        return replace(inner, count=outer.count, determiners=outer.determiners | {"the"}, partitive=True)
    if outer.noun.name in _AMOUNTS and outer.tag != "thing":
        count = inner.count or _AMOUNTS[outer.noun.name]
        return replace(
            inner, count=count and count * (outer.count or 1), determiners=outer.determiners - {"a"} | {"some"}
        )
    if outer.tag == "place":
        return outer
    if inner.tag == "room" and outer.tag != "room" and not outer.noun.categories:
        return inner
    if inner.definite and inner.tag == "thing" and (outer.is_part or outer.tag in ("idle", "word")):
        return inner  # "the top shelf of the bookcase"
    if inner.tag == "adjective":
        outer.modifiers += inner.modifiers
    return outer


def _mention(tokens: list[Token], start: int, *, expected: bool) -> tuple[Mention | None, int]:
    """The noun phrase that begins at `start`, and where it ends. `expected`: only a noun phrase can come here."""
    if start == len(tokens):
        return None, start
    if _tag(tokens, start) in ("it", "them", "mutual"):
        return Mention(tokens[start].tag), start + 1
    if (
        start
        and tokens[start].text == "both"
        and tokens[start - 1].tag == "link"
        and _tag(tokens, start + 1) not in _NOMINAL
    ):
        return Mention("them"), start + 1
    mention, i = Mention("one"), start
    while _tag(tokens, i) in DETERMINERS and not (tokens[i].tag in ("a", "number") and mention.count is not None):
        token = tokens[i]
        if token.tag in ("a", "the") and mention.definite:
            break
        mention.determiners.add(token.tag)
        mention.count = token.value if token.tag == "number" else mention.count
        i += 1
    if mention.count is not None and _tag(tokens, i) == "number" and tokens[i].value >= 100:
        mention.count, i = mention.count * tokens[i].value, i + 1
    article = (
        i > start
        and tokens[i - 1].tag in ("a", "the", "some", "more", "each")
        and tokens[i - 1].text not in ("both", "this")
    )
    run: list[Token] = []
    while i < len(tokens):
        if (word := _next_word(tokens, i, run, mention, article or expected)) is not None:
            run.append(word)
        elif not _joins_adjectives(tokens, i, run):
            break
        i += 1
    if not run:
        return (mention, i) if mention.determiners else (None, start)
    return _headed(mention, run), i


def _next_word(tokens: list[Token], i: int, run: list[Token], mention: Mention, opened: bool) -> Token | None:
    """Token i as the next word of a noun phrase, retagged for that use; None where the phrase ends before it."""
    token, following = tokens[i], _tag(tokens, i + 1)
    last = run[-1] if run else None
    if last is None or last.tag in ("adjective", "measure", "seats", "word"):
        sure = last.tag != "word" if last else opened or mention.count is not None
        if token.text == "one" and last and following not in _NOMINAL:
            return replace(token, tag="word")
        if token.tag in _NOMINAL:
            endings = ("s", "ing", "ed") if "a" in mention.determiners else ("ing", "ed")
            verb = last and last.tag == token.tag == "word" and token.text.endswith(endings)
            return None if verb and following not in _NOMINAL else token
        if last and last.tag == "adjective" and last.noun and token.tag == "verb" and not token.noun:
            return None  # "a light hanging over it"
        if token.tag == "verb" and following not in DETERMINERS and (last or opened or (mention.count or 0) > 1):
            if token.noun and (
                sure
                or not token.text.endswith("s")
                or (opened and "a" not in mention.determiners and not mention.definite)
            ):
                return replace(token, tag="thing")
            if following in _NOMINAL and (sure or (not token.value[1] and token.value[0] == "rest")):
                return replace(token, tag="adjective")  # "a hanging plant"
            if sure and token.text in IDLE | PARTS:
                return replace(token, tag="idle")
            if sure and opened and not last and following in ("", ",", "and", "link", "with", "of"):
                return replace(token, tag="word")
        wall = following == "place" and i > 0 and tokens[i - 1].tag == "link"  # "against opposite walls"
        if (
            (wall or (sure and (opened or last)))
            and token.tag == "link"
            and " " not in token.text
            and following in _NOMINAL
        ):
            adjectives = ("adjacent", "nearby", "opposite", "overhead", "centered")
            return replace(token, tag="adjective") if token.text in adjectives else None
        if not last and not opened and token.noun and token.tag == "verb" and following in ("", ",", "and") and i:
            return replace(token, tag="thing") if tokens[i - 1].tag in (",", "and") else None
        return None
    # After a noun, the phrase goes on only as a compound: "a bedroom lamp", "a desk organizer".
    if last.tag == "thing" and last.noun and last.noun.plural:
        return None
    if token.tag in _HEADS:
        listed = mention.bare and token.tag == "thing" and last.tag in ("thing", "room") and len(run) <= 2
        whole = token.noun and token.noun.categories and not token.noun.refers
        return None if listed and whole and (last.tag == "room" or not token.text.endswith("s")) else token
    if token.tag == "adjective" and (following in _HEADS or following == "adjective") and last.tag != "thing":
        return token
    if token.tag == "adjective" and following in _HEADS and not mention.bare:
        return token
    ends = following in ("", ",", "and", "verb", "be") or (following == "link" and tokens[i + 1].value == "on")
    inflected = token.text.endswith(("ed", "ing")) or (token.text.endswith("s") and (mention.count or 1) == 1)
    if token.tag == "word" and not inflected and (ends or following in _HEADS):
        return token
    if token.tag == "word" and last.tag != "thing" and following in _NOMINAL:
        return token
    if (
        token.noun
        and ends
        and not inflected
        and token.tag != "seats"
        and (mention.count or 1) == 1
        and last.tag != "thing"
    ):
        return replace(token, tag="thing")
    return None


def _joins_adjectives(tokens: list[Token], i: int, run: list[Token]) -> bool:
    """Whether token i is the comma of "a sleek, modern sofa" or the "and" of "a black and white rug"."""
    if not run or tokens[i].tag not in (",", "and", "or") or any(token.tag in _HEADS for token in run):
        return False
    after = i + 2 if _tag(tokens, i + 1) == "and" else i + 1
    return _describes(run[-1]) and after < len(tokens) and (
        _describes(tokens[after]) or (tokens[after].tag == "word" and _tag(tokens, after + 1) in _NOMINAL)
    )  # fmt: skip


def _describes(token: Token) -> bool:
    suffixes = ("ed", "ful", "ous", "ish", "y", "al", "ic", "ive", "ble", "ing", "less", "ent", "ant")
    return token.tag in ("adjective", "measure") or (token.tag == "word" and token.text.endswith(suffixes))


def _headed(mention: Mention, run: list[Token]) -> Mention:
    *modifiers, head = run
    if head.tag in ("adjective", "seats") and head.noun and not mention.bare:
        head = replace(head, tag="thing")  # "a light", "a two-seater"
    elif head.tag in ("adjective", "measure", "seats"):
        if "a" in mention.determiners and modifiers and modifiers[-1].tag == "word":
            return _headed(mention, [head, *modifiers])
        return replace(mention, tag="adjective", modifiers=run)
    elif head.tag == "idle" or (head.tag == "thing" and head.text in ("shelves", "shelf", "frame", "top")):
        # "a bed frame", "a sofa set", "the desk surface", but not "the reading area"
        last = modifiers[-1] if modifiers else None
        if (
            last
            and last.noun
            and last.tag == "thing"
            and not (head.tag == "thing" and head.text != "frame" and mention.determiners & {"a"})
        ):
            return _headed(mention, modifiers)
    return replace(mention, tag=head.tag, head=head, modifiers=modifiers)
