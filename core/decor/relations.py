"""Whether a placed piece of decor keeps a relation of the brief."""

import math

from .space import Box, Space


def _looks_at(box: Box, target: Box) -> bool:
    side, behind = box.local(target.x, target.y)
    return behind < 0 and abs(side) < 0.9 * (max(box.width, box.depth) + max(target.width, target.depth))


def _is_on(upper: Box, lower: Box) -> bool:
    x, y = lower.local(upper.x, upper.y)
    resting = lower.bottom - 0.02 < upper.bottom < lower.top + 0.02 and (upper.bottom > 0.05 or lower.top < 0.05)
    return resting and abs(x) < lower.width and abs(y) < lower.depth


def _is_above(upper: Box, lower: Box) -> bool:
    return upper.bottom > lower.top - 0.05 and upper.gap(lower) < 0.28


def between_pieces(kind: str, subject: Box, anchor: Box, other: Box | None = None) -> bool:
    gap, (side, behind) = subject.gap(anchor), anchor.local(subject.x, subject.y)
    if kind in ("left", "right", "in_front", "behind") and _is_on(subject, anchor):  # that part of its top
        return {"left": -side, "right": side, "in_front": -behind, "behind": behind}[kind] > 0.02
    match kind:
        case "on":
            return _is_on(subject, anchor)
        case "under":
            return _is_on(anchor, subject) or _is_above(anchor, subject) or (gap < 0 and subject.top < anchor.top)
        case "above":
            return _is_above(subject, anchor)
        case "next_to":
            return gap < 0.45
        case "left" | "right":
            return gap < 0.9 and side * (1 if kind == "right" else -1) > anchor.width
        case "in_front":
            return _looks_at(anchor, subject) and -behind > anchor.depth
        case "behind":
            return behind > 0 and gap < 0.9
        case "facing":
            return _looks_at(subject, anchor)
        case "opposite":
            return gap > 0.35 and (_looks_at(subject, anchor) or _looks_at(anchor, subject))
        case "far":
            return gap > 1.5
        case "between" if other:
            a, b, here = ((box.x, box.y) for box in (anchor, other, subject))
            return max(math.dist(here, a), math.dist(here, b)) < math.dist(a, b)
    return gap < 0.9


def in_room(kind: str, box: Box, space: Space) -> bool:
    if kind == "against_wall":
        return any(box.gap(wall.line) < 0.09 for wall in space.walls)
    if kind == "corner":
        corners = (box.local(*corner) for corner in space.corners)
        return any(math.hypot(max(abs(x) - box.width, 0), max(abs(y) - box.depth, 0)) < 0.55 for x, y in corners)
    if kind == "middle":
        return math.dist((box.x, box.y), space.centre) < math.sqrt(space.area) / 5.5
    how, _, what = kind.partition("_")
    gap = min(map(box.gap, space.windows if what == "window" else space.doors), default=math.inf)
    return gap < (0.45 if what == "window" else 0.85) if how == "by" else gap > math.sqrt(space.area) / 2
