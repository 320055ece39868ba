"""Groups the parts near a room into things: a hierarchy is one thing, unless it only holds others."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from bpy.types import Object

from ...core.categories import CATEGORIES, Category
from .. import props
from ..roles import named_category, named_kind, roles_of, stated_category
from .parts import Part

BUILDING = frozenset({"wall", "ceiling", "floor"})
OPENINGS = frozenset({"door", "window"})
LARGEST = 4.6  # the longest side of anything that is taken for one piece without being named one
_SET_DOWN = {"table_lamp", "tv", "vase", "monitor", "laptop"}  # no part of what they are parented to


@dataclass(eq=False)
class Thing:
    roots: list[Object]  # the first stands for it; several where it is made of loose parts
    parts: list[Part]
    category: str | None = None  # by property or name
    roles: frozenset[str] = field(default_factory=frozenset)

    @property
    def root(self) -> Object:
        return self.roots[0]

    @cached_property
    def box(self) -> np.ndarray:
        return box_of(self.parts)

    @property
    def points(self) -> np.ndarray:
        return np.concatenate([part.points for part in self.parts])


def box_of(parts: list[Part]) -> np.ndarray:
    if len(parts) == 1:
        return parts[0].box
    boxes = np.array([part.box for part in parts])
    return np.array([boxes[:, 0].min(0), boxes[:, 1].max(0)])


def gather(parts: list[Part], floor: Object) -> list[Thing]:
    tree = _Tree(parts, floor)
    return [thing for root in tree.children[None] for thing in tree.things(root)]


class _Tree:
    """The objects that have parts, and their ancestors."""

    def __init__(self, parts: list[Part], floor: Object) -> None:
        self.own: dict[Object, list[Part]] = defaultdict(list)
        self.children: dict[Object | None, list[Object]] = defaultdict(list)
        self.roles: dict[Object, frozenset[str]] = {}
        for part in parts:
            self.own[part.obj].append(part)
            obj = part.obj
            while obj and obj not in self.roles:
                self.roles[obj] = frozenset(["floor"]) if obj == floor else roles_of(obj)
                self.children[obj.parent].append(obj)
                obj = obj.parent
        self.holders = set()  # of the floor, and so of more than one thing
        while floor := floor.parent:
            self.holders.add(floor)

    def things(self, root: Object) -> Iterator[Thing]:
        roles = self.roles[root]
        members, rest = self._members(root)
        category = stated_category(root) or (None if roles else named_category(root))
        if len(members) > 1 and props.CATEGORY not in root and props.ROLE not in root:
            whole, category = self._is_whole(members, category)
            if not whole:
                members, rest = [root], self.children[root]
        if parts := self._parts(members):
            yield Thing([root], parts, category, roles)
        for child in rest:
            yield from self.things(child)

    def _parts(self, members: list[Object]) -> list[Part]:
        return [part for obj in members for part in self.own.get(obj, ())]

    def _members(self, root: Object) -> tuple[list[Object], list[Object]]:
        """The root with the descendants that may be parts of it, and those that are things of their own."""
        if "helper" in self.roles[root]:
            return [], self.children[root]
        if not self.children[root] or props.SIZE in root or self.roles[root] & BUILDING or root in self.holders:
            return [root], self.children[root]
        members = [root]
        rest: list[Object] = []
        surface = "surface" in CATEGORIES.get(stated_category(root) or named_category(root) or "", Category()).tags
        for parent in members:
            for obj in self.children[parent]:
                apart = props.CATEGORY in obj or props.ROLE in obj or "helper" in self.roles[obj]
                (rest if apart or (surface and named_kind(obj) in _SET_DOWN) else members).append(obj)
        return members, rest

    def _is_whole(self, members: list[Object], category: str | None) -> tuple[bool, str | None]:
        """Whether a hierarchy is one thing, and its category, which a child's name may give."""
        if not (parts := self._parts(members)):
            return False, category
        size = np.ptp(box_of(parts), axis=0)
        inside = [obj for obj in members[1:] if not self.roles[obj]]
        named = [name for name in map(named_category, inside) if name]
        if self.roles[members[0]] & OPENINGS:  # "Windows" may hold all of them
            return sum(bool(self.roles[obj] & OPENINGS) for obj in members[1:]) < 2 or self._touch(members), None
        if category:
            return not named or _holds(category, size) or (len(named) == 1 and size.max() < LARGEST), category
        if size.max() > LARGEST or any(self.roles[obj] & (BUILDING | {"window"}) for obj in members[1:]):
            return False, None
        if named:
            whole = len(set(named)) == 1 and _holds(named[0], size) and self._touch(members)
            return whole, named[0] if whole else None
        return self._touch(members) and not (
            size[:2].min() < 0.3 and any("door" in self.roles[o] for o in members)
        ), None

    def _touch(self, members: list[Object]) -> bool:
        """Whether the members' boxes hang together."""
        boxes = np.array([part.box for part in self._parts(members)])
        reached = np.arange(len(boxes)) == 0
        while not reached.all():
            low, high = boxes[reached, 0].min(0) - 0.05, boxes[reached, 1].max(0) + 0.05
            near = ((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(1)
            if (near == reached).all():
                return False
            reached = near
        return True


def _holds(category: str, size: np.ndarray) -> bool:
    """Whether one piece of the category, at any angle, may fill a box of this size."""
    return size[:2].max() <= 1.1 * np.hypot(*CATEGORIES.get(category, Category()).high[:2])
