"""The size and the look that a thing's adjectives ask for."""

from ..categories import BEDS, CATEGORIES, SOFAS, Category
from ..decor.kinds import KINDS
from .discourse import Group
from .lexicon import BED_SIZES, LOOKS, SIZES

Size = tuple[float | None, float | None, float | None]
SHORTEST, LONGEST = 0.01, 10.0  # metres
MATTRESS_FRAME = 0.08  # what a bed adds to "160 x 200"
_ROUND = frozenset({"round", "circular", "square"})
_NAMED_WIDTHS = {"loveseat": 1.6, "love seat": 1.6, "two seater": 1.65, "three seater": 2.2}


def look_of(group: Group) -> str | None:
    """Colours, materials and shapes, and unknown adjectives, which CLIP may know."""
    words = [
        token.text
        for token in group.modifiers
        if token.tag in ("word", "thing") or LOOKS & {token.text, *token.text.split()}
    ]
    return " ".join(dict.fromkeys(words)) or None


def size_of(group: Group, ignored: list[str]) -> Size:
    category, row = group.category or "", _range(group)
    size: list[float | None] = list(group.noun.size or (_NAMED_WIDTHS.get(group.noun.name), None, None))
    bed = next(
        (BED_SIZES[word] for word in (*group.noun.name.split(), *reversed(group.words)) if word in BED_SIZES), None
    )
    if bed and bed[0] == category:
        size[0] = bed[1] or None
    for token in group.modifiers:
        if token.text in SIZES and not (bed and category in BEDS):
            for axis, step in enumerate(SIZES[token.text]):
                usual, end = row.usual[axis], (row.high if step > 0 else row.low)[axis]
                if step and not (axis == 1 and category in BEDS) and not (axis == 2 and _fixed_height(group)):
                    size[axis] = usual + abs(step) * (end - usual)
        elif token.tag == "seats" and category in SOFAS - {"corner_sofa"}:
            size[0] = min(max(0.55 + 0.55 * token.value, row.low[0]), row.high[0])
        elif token.tag == "seats" and category == "dining_table" and not _ROUND & set(group.words):
            size[0] = min(max(0.3 * token.value, 0.8), 4.5)
    if (
        _ROUND & set(group.words)
        and category in ("dining_table", "coffee_table", "side_table", "stool")
        and not group.noun.size
    ):
        size[0] = size[1] = ((size[0] or row.usual[0]) * (size[1] or row.usual[1])) ** 0.5
    for token in (token for token in group.modifiers if token.tag == "measure"):
        if all(SHORTEST <= value <= LONGEST for value in token.value[1]):
            _measure(group, size, *token.value)
        else:
            ignored.append(f"{token.text} (a size is between 1 cm and {LONGEST:g} m)")
    width, depth, height = (value and round(value, 3) for value in size)
    return width, depth, height


def _fixed_height(group: Group) -> bool:
    return group.category in ("desk", "dining_table") or bool(group.noun.size and group.category == "stool")


def _range(group: Group) -> Category:
    """A substitute and decor have only a usual size."""
    usual = group.noun.size or (KINDS[group.category].size if group.decor and group.category in KINDS else None)
    if usual is None and group.category in CATEGORIES:
        return CATEGORIES[group.category]
    x, y, z = usual or (0.2, 0.2, 0.2)
    return Category(low=(x * 0.6, y * 0.6, z * 0.6), usual=(x, y, z), high=(x * 1.9, y * 1.9, z * 1.6))


def _measure(group: Group, size: list[float | None], axis: str | None, values: tuple[float, ...]) -> None:
    category, value = group.category, values[0]
    lengthwise = category in BEDS - {"bunk_bed"}
    if len(values) > 1:
        if category in ("painting", "mirror") and len(values) == 2:
            size[0], size[2] = values
        elif lengthwise:
            size[:2] = (length + MATTRESS_FRAME for length in sorted(values[:2]))
        else:
            size[: len(values)] = values if len(values) == 3 else sorted(values, reverse=True)
    elif category == "tv" and axis is None:  # the diagonal of a 16:9 screen
        size[0], size[2] = value * 0.88, value * 0.55
    elif axis == "height" or (axis is None and category in ("plant", "floor_lamp", "table_lamp")):
        size[2] = value
    elif axis == "depth" or (axis == "length" and lengthwise):
        size[1] = value
    elif axis == "diameter" or (_ROUND & set(group.words) and category not in ("mirror", "painting", "wall_clock")):
        size[0] = size[1] = value
    elif (
        axis == "width"
        and size[0]
        and any(t.tag == "measure" and t.value[0] == "length" for t in group.modifiers)
        and not lengthwise
    ):
        size[1] = value  # "2 m long and 1 m wide"
    else:
        size[0] = value
