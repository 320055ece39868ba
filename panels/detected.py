"""What was read from the scene, each with the means to correct it."""

import math
from typing import TYPE_CHECKING

import bpy
from bpy.types import Context, UILayout

from ..core.categories import CATEGORIES
from ..operators.correct import MARKER_ITEMS
from ..operators.settings import title
from ..scene import props, survey
from ..scene.target import selection
from .widgets import Folded, paragraph

if TYPE_CHECKING:
    from ..core.room import Piece
    from ..scene.read import SceneRoom

_MOST_ROOMS, _MOST_ROWS = 6, 12


class Detected(Folded):
    bl_idname = "FURNISHER_PT_detected"
    bl_label = "Detected"

    def draw_header_preset(self, context: Context) -> None:
        row = self.layout.row()
        row.emboss = "NORMAL"
        row.prop(context.scene.furnisher, "overlay", text="", icon="OVERLAY")
        row.separator()

    def draw(self, context: Context) -> None:
        layout, seen = self.layout, survey.snapshot()
        if seen.slow:
            layout.operator("furnisher.refresh", icon="FILE_REFRESH")
        column = layout.column(align=True)
        openings = column.row(align=True)
        for kind, name, _ in MARKER_ITEMS:
            place, text = (column, "Area to Keep Clear") if kind == "KEEP_CLEAR" else (openings, name)
            place.operator("furnisher.add_marker", text=text, icon="ADD").kind = kind
        if selected := [obj for obj in selection(context)[:300] if obj.name not in seen.floors or not seen.rooms]:
            role = selected[0].get(props.ROLE) if len(selected) == 1 else None
            text = f"Treated As {title(str(role))}" if role else "Treat Selected As"
            layout.operator_menu_enum("furnisher.mark", "kind", text=text)
        for number, room in enumerate(seen.rooms[:_MOST_ROOMS]):
            _room(context, layout.box(), number, room, selected)
        if len(seen.rooms) > _MOST_ROOMS:
            paragraph(context, layout, f"Select fewer floors to see the other {len(seen.rooms) - _MOST_ROOMS} rooms.")


def _room(context: Context, layout: UILayout, number: int, scene_room: "SceneRoom", selected: list) -> None:
    from ..core.geometry import floor_polygon

    room = scene_room.room
    paragraph(context, layout, f"{room.id}: {floor_polygon(room).area:.1f} m², {room.height:.2f} m high", margin=72)
    column = layout.column(align=True)
    if not room.openings:
        column.label(text="No doors or windows", icon="INFO")
    for index, opening in enumerate((room.openings or ())[: 2 * _MOST_ROWS]):
        row = column.row(align=True)
        row.label(text=f"{title(opening.kind)}, {math.dist(opening.start, opening.end):.2f} m")
        for icon in ("ARROW_LEFTRIGHT", "X"):
            button = row.operator("furnisher.correct_opening", text="", icon=icon)
            button.room, button.index, button.remove = number, index, icon == "X"

    chosen = {piece.handle for piece in map(scene_room.piece_of, selected) if piece}
    shown = chosen | scene_room.pins
    pieces = [p for p in room.objects if p.handle in shown or p.handle not in scene_room.generated]
    pieces = [piece for piece in pieces if piece.handle in bpy.data.objects and piece.handle != scene_room.floor]
    if len(pieces) > _MOST_ROWS:
        pieces.sort(key=lambda piece: piece.handle not in chosen)
    column = layout.column(align=True)
    for piece in pieces[:_MOST_ROWS]:
        _piece(column.row(align=True), scene_room, piece, piece.handle in chosen)
    if len(pieces) > _MOST_ROWS:
        column.label(text=f"{len(pieces) - _MOST_ROWS} more: select one to see it")


def _piece(row: UILayout, scene_room: "SceneRoom", piece: "Piece", selected: bool) -> None:
    from ..scene.read import front_axis

    icon = "PINNED" if piece.pinned else "RESTRICT_SELECT_OFF" if selected else "NONE"
    halves = row.split(factor=0.36, align=True)
    halves.label(text=piece.handle, icon=icon, translate=False)
    fields = halves.split(factor=0.75, align=True)
    fields.operator_menu_enum("furnisher.mark", "kind", text=title(piece.category)).object = piece.handle
    if piece.category in CATEGORIES:
        fields.operator("furnisher.turn_front", text=front_axis(scene_room, piece)).object = piece.handle


CLASSES = (Detected,)
