"""Draws in the viewport what was read: outlines, doors with their zones, windows, obstacles, fronts and pins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Context
from mathutils import Vector
from mathutils.geometry import tessellate_polygon

from ..core.categories import CATEGORIES, KEEP_CLEAR
from ..core.room import Point
from . import survey

if TYPE_CHECKING:
    from .read import SceneRoom

TAB = "Furnisher"
COLOURS = {
    "outline": (0.25, 0.9, 0.5),
    "door": (1.0, 0.8, 0.15),
    "window": (0.25, 0.7, 1.0),
    "blocked": (1.0, 0.3, 0.25),
    "own": (0.95, 0.95, 0.95),
    "pin": (1.0, 0.3, 0.85),
}
_LIFT = 0.02  # metres above the floor and its rugs
Shape = tuple[str, str, list[tuple[float, float, float]]]  # colour, "LINES" or "TRIS", vertices

_handlers: list[object] = []
_drawn: tuple[survey.Snapshot | None, list[Any]] = None, []


def shapes(scene_room: "SceneRoom") -> Iterator[Shape]:
    """In the room's frame, in metres."""
    import shapely

    from ..core.geometry import door_zone, floor_polygon

    room = scene_room.room
    for ring in (room.floor, *room.holes):
        yield _loop("outline", [(*point, _LIFT) for point in ring])
    for opening in room.openings or ():
        start, end, sill = opening.start, opening.end, max(opening.sill, _LIFT)
        yield _loop(opening.kind, [(*start, sill), (*end, sill), (*end, opening.top), (*start, opening.top)])
        for zone in shapely.get_parts(door_zone(opening, floor_polygon(room))) if opening.kind == "door" else ():
            if zone.area:
                yield from _area("door", zone.exterior.coords[:-1], _LIFT)
    for piece in room.objects:
        z, depth = piece.location[2] + _LIFT, piece.size[1] / 2 + 0.03
        if piece.category not in CATEGORIES:
            yield from _area("door" if piece.category == KEEP_CLEAR else "blocked", piece.corners(0.03), z)
        elif piece.pinned or piece.handle not in scene_room.generated:
            colour = "pin" if piece.pinned else "own"
            yield _loop(colour, [(*point, z) for point in piece.corners(0.03)])
            arrow = ((-0.12, -depth), (0.12, -depth), (0, -depth - 0.18))
            yield colour, "TRIS", [(*piece.to_world(*point), z) for point in arrow]
    for piece in (*room.objects, *room.decor):
        if piece.handle in scene_room.pins:
            x, y, top = *piece.location[:2], piece.top
            yield "pin", "LINES", [(x, y, top), (x, y, top + 0.25)]
            for dx, dy in ((0.06, 0), (0, 0.06)):
                head = [
                    (x, y, top + 0.25),
                    (x + dx, y + dy, top + 0.32),
                    (x, y, top + 0.39),
                    (x - dx, y - dy, top + 0.32),
                ]
                yield _loop("pin", head)


def _loop(colour: str, points: list[tuple[float, float, float]]) -> Shape:
    return colour, "LINES", [point for pair in pairwise([*points, points[0]]) for point in pair]


def _area(colour: str, ring: Sequence[Point], z: float) -> Iterator[Shape]:
    points = [(x, y, z) for x, y in ring]
    yield _loop(colour, points)
    yield colour, "TRIS", [points[i] for triangle in tessellate_polygon([points]) for i in triangle]


def _is_wanted(context: Context) -> bool:
    sidebar = next(region for region in context.area.regions if region.type == "UI")
    shown = context.space_data.show_region_ui and sidebar.active_panel_category == TAB
    return shown and context.scene.furnisher.overlay and context.space_data.overlay.show_overlays


def _batches(seen: survey.Snapshot) -> list[Any]:
    import gpu
    from gpu_extras.batch import batch_for_shader

    global _drawn
    if _drawn[0] is not seen:
        vertices: dict[tuple[str, str], list[Vector]] = defaultdict(list)
        for room in seen.rooms:
            for colour, kind, points in shapes(room):
                vertices[kind, colour] += [room.frame @ (Vector(point) / room.unit) for point in points]
        batches = []
        for (kind, colour), points in vertices.items():
            shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR" if kind == "LINES" else "UNIFORM_COLOR")
            batches.append((kind, COLOURS[colour], shader, batch_for_shader(shader, kind, {"pos": points})))
        _drawn = seen, batches
    return _drawn[1]


def _draw() -> None:
    import gpu

    if not _is_wanted(bpy.context):
        return
    gpu.state.blend_set("ALPHA")
    for depth_test, strength in (("NONE", 0.12), ("LESS_EQUAL", 1.0)):  # what is hidden shows faintly
        gpu.state.depth_test_set(depth_test)
        for kind, colour, shader, batch in _batches(survey.snapshot()):
            shader.bind()
            shader.uniform_float("color", (*colour, strength * (1.0 if kind == "LINES" else 0.3)))
            if kind == "LINES":
                shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
                shader.uniform_float("lineWidth", 2.5 * bpy.context.preferences.system.ui_scale)
            batch.draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def show() -> None:
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def hide() -> None:
    global _drawn
    _drawn = None, []
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
