"""How a piece and its place are put into words for CLIP, in training and in use alike."""

# The first of each is the plain one. {} stands for the anchor.
PHRASES: dict[str, tuple[str, ...]] = {
    "next_to": ("next to {}", "beside {}", "adjacent to {}", "right by {}", "alongside {}"),
    "near": ("near {}", "close to {}", "not far from {}", "by {}"),
    "left": ("to the left of {}", "on the left side of {}", "left of {}", "on the left of {}"),
    "right": ("to the right of {}", "on the right side of {}", "right of {}", "on the right of {}"),
    "in_front": ("in front of {}", "directly in front of {}", "at the front of {}", "just ahead of {}"),
    "behind": ("behind {}", "at the back of {}", "directly behind {}"),
    "facing": ("facing {}", "turned towards {}", "looking at {}", "angled toward {}"),
    "opposite": ("opposite {}", "across from {}", "on the wall opposite {}", "across the room from {}"),
    "around": ("around {}", "pulled up to {}", "at {}", "arranged around {}", "tucked under {}"),
    "above": ("above {}", "over {}", "hanging above {}", "directly over {}"),
    "far": ("far from {}", "away from {}", "a long way from {}"),
    "against_wall": (
        "against the wall",
        "along the wall",
        "against a wall",
        "with its back to the wall",
        "by the wall",
    ),
    "corner": ("in the corner", "in a corner of the room", "in one corner", "tucked into the corner"),
    "middle": ("in the middle of the room", "in the center of the room", "in the centre", "in the middle"),
    "by_window": ("by the window", "under the window", "near the window", "next to the window", "below a window"),
    "far_window": ("far from the window", "away from the window", "across the room from the window"),
    "by_door": ("by the door", "next to the door", "near the entrance", "beside the doorway", "near the door"),
    "far_door": ("far from the door", "away from the door", "across the room from the door"),
}


def with_article(noun: str) -> str:
    return f"{'an' if noun.startswith(tuple('aeio')) else 'a'} {noun}"


def plain_sentence(noun: str, kind: str | None = None, anchor: str | None = None) -> str:
    """The wording of `Item.sentence`: "an oak desk next to the bed"."""
    return f"{with_article(noun)} {PHRASES[kind][0].format(f'the {anchor}')}" if kind else with_article(noun)
