"""What a prompt asks for, in terms that the layout and the decor can act on."""

from dataclasses import dataclass

# Between two pieces: "SUBJECT is KIND ANCHOR". Left and right are as seen by someone facing the anchor's front.
PAIR_RELATIONS = (
    "next_to",
    "near",
    "left",
    "right",
    "in_front",
    "behind",
    "facing",
    "opposite",
    "around",
    "above",
    "far",
)
# Between a piece and the room; these have no anchor.
ROOM_RELATIONS = ("against_wall", "corner", "middle", "by_window", "far_window", "by_door", "far_door")
# "between" has a second anchor, `other`. "on" and "under" are for decor, which also takes all the above.
OTHER_RELATIONS = ("between", "on", "under")


@dataclass(frozen=True)
class Item:
    """One physical thing: "two nightstands" are two items."""

    category: str
    alternatives: tuple[str, ...] = ()  # other categories that would do: "a bed" may be a single bed
    name: str | None = None
    look: str | None = None
    size: tuple[float | None, float | None, float | None] = (None, None, None)
    sentence: str = ""  # about this item alone, for CLIP
    decor: bool = False  # placed on, under or above the furniture after the layout
    existing: int | None = None  # its index in the room's `objects`, where the prompt means a piece that is there


@dataclass(frozen=True)
class Relation:
    """Indices are into `Brief.items`."""

    kind: str
    subject: int
    anchor: int | None = None
    other: int | None = None


@dataclass(frozen=True)
class Brief:
    items: tuple[Item, ...] = ()
    relations: tuple[Relation, ...] = ()
    closed: frozenset[str] = frozenset()  # counted or excluded categories, of objects and decor: never added to
    only: bool = False
    room_type: str | None = None
    style: str | None = None
    understood: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    def phrase(self, relation: Relation) -> str:
        """A relation in words: "desk by window"."""
        subject, *anchors = (
            self.items[i].name or self.items[i].category
            for i in (relation.subject, relation.anchor, relation.other)
            if i is not None
        )
        return f"{subject} {relation.kind} {' and '.join(anchors)}".strip().replace("_", " ")
