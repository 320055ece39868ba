"""The sidebar's tab: room type, prompt and three buttons, and what is folded beneath them."""

from typing import Any

import bpy
from bpy.types import Context, UILayout

from ..operators.example import EXAMPLE_NAME
from ..operators.job import Job
from ..operators.preferences import ADDON
from ..operators.results import HEADINGS
from ..operators.settings import chosen, title
from ..scene import overlay, props, survey
from ..scene.roles import room_type_of
from ..scene.target import last_floors, selection
from . import widgets
from .widgets import Folded, Sidebar, paragraph

_ICONS = {"understood": "CHECKMARK", "ignored": "QUESTION", "unmet": "ERROR", "note": "INFO"}
_MOST_FLOORS = 8


class Main(Sidebar):
    bl_idname = "FURNISHER_PT_main"
    bl_label = "Furnisher"

    @classmethod
    def register(cls) -> None:
        survey.watch()
        overlay.show()

    @classmethod
    def unregister(cls) -> None:
        Job.stop()
        overlay.hide()
        survey.unwatch()

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.furnisher
        layout.context_pointer_set("furnisher_panel", settings)
        _floors(context, layout, settings)
        row = layout.row(align=True)
        row.prop(settings, "prompt", text="", placeholder="Describe it (optional)")
        row.operator("furnisher.edit_prompt", text="", icon="GREASEPENCIL")
        buttons = layout.column(align=True)
        first = buttons.row(align=True)
        first.scale_y = 1.6
        first.operator("furnisher.generate", icon="SHADERFX")
        row = buttons.row(align=True)
        row.scale_y = 1.2
        row.operator("furnisher.complete", icon="ADD")
        row.operator("furnisher.rearrange", icon="FILE_REFRESH")
        _variations(layout, settings.last)
        _selection(context, layout)
        # What comes and goes is below the buttons, which so stay under the pointer.
        widgets.progress(layout)
        if settings.prompt.strip() or settings.wanted:
            layout.prop(settings, "fill")
        if problem := survey.snapshot().problem:
            paragraph(context, layout, problem, "ERROR")
        _result(context, layout, settings.last)
        if not last_floors(context) and EXAMPLE_NAME not in bpy.data.collections:
            layout.operator("furnisher.add_example", icon="HOME")


def _floors(context: Context, layout: UILayout, settings: Any) -> None:
    seen = survey.snapshot()
    floors = [bpy.data.objects[name] for name in seen.floors if name in bpy.data.objects]
    column = layout.column(align=True)
    if not floors:
        row, at_cursor = column.split(factor=0.45, align=True), settings.prompt.strip() and not seen.problem
        row.label(text="At 3D cursor" if at_cursor else "Select a floor", icon="CURSOR" if at_cursor else "MESH_PLANE")
        row.prop(settings, "room_type", text="")
    for floor in floors[:_MOST_FLOORS]:
        row = column.split(factor=0.45, align=True)
        row.label(text=floor.name, icon="MESH_PLANE", translate=False)
        kind = room_type_of(floor) or chosen(settings.room_type) or "automatic"
        row.operator_menu_enum("furnisher.set_room_type", "room_type", text=title(kind)).object = floor.name
    if len(floors) > _MOST_FLOORS:
        column.label(text=f"and {len(floors) - _MOST_FLOORS} more floors")


def _variations(layout: UILayout, last: Any) -> None:
    row = layout.row(align=True)
    back = row.row(align=True)
    back.enabled = last.seed > 0
    back.operator("furnisher.variation", text="", icon="TRIA_LEFT").step = -1
    row.operator("furnisher.variation", text=f"Variation {last.seed}" if last.mode else "Variation").step = 1
    row.operator("furnisher.variation", text="", icon="TRIA_RIGHT").step = 1
    row.separator()
    row.operator("furnisher.clear", text="", icon="TRASH")


def _selection(context: Context, layout: UILayout) -> None:
    rooms, objects = survey.snapshot().rooms, selection(context)[:50]
    pieces = [(room, piece) for room in rooms for obj in objects if (piece := room.piece_of(obj))]
    pinned = [piece.handle in room.pins for room, piece in pieces] or [obj.get(props.PINNED) for obj in objects]
    held = bool(pinned) and all(pinned)
    row = layout.row(align=True)
    text, icon = ("Unpin", "PINNED") if held else ("Pin", "UNPINNED")
    row.operator("furnisher.pin", text=text, icon=icon, depress=held).pinned = not held
    row.operator("furnisher.reroll")
    row.operator("furnisher.swap")


def _result(context: Context, layout: UILayout, last: Any) -> None:
    if not last.summary:
        return
    box = layout.box()
    paragraph(context, box, last.summary, margin=72)
    for kind, heading in HEADINGS.items():
        texts = [line.text for line in last.lines if line.kind == kind]
        heading += " with CLIP" if kind == "understood" and last.clip else ""
        for text in texts if kind == "note" else [f"{heading}: {', '.join(texts)}"] * bool(texts):
            paragraph(context, box, text, _ICONS[kind], margin=72)


class Settings(Folded):
    bl_idname = "FURNISHER_PT_settings"
    bl_label = "Settings"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.furnisher
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(settings, "density")
        layout.prop(settings, "style")
        row = layout.row(align=True)
        row.prop(settings, "seed")
        row.prop(settings, "keep_seed", text="", icon="LOCKED" if settings.keep_seed else "UNLOCKED")
        column = layout.column(align=True)
        column.prop(settings, "decor")
        column.prop(settings, "gentle")
        widgets.device(context, layout)
        if settings.prompt.strip() and not widgets.has_clip(context):
            layout.operator("furnisher.fetch_clip", icon="IMPORT")
        if ADDON in context.preferences.addons:
            layout.operator("preferences.addon_show", text="Libraries and Weights", icon="PREFERENCES").module = ADDON


class Wanted(Folded):
    bl_idname = "FURNISHER_PT_wanted"
    bl_label = "Wanted Pieces"

    def draw_header_preset(self, context: Context) -> None:
        if wanted := context.scene.furnisher.wanted:  # a folded list still acts
            self.layout.label(text=f"{len(wanted)}   ")

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        for index, wanted in enumerate(context.scene.furnisher.wanted):
            row = column.row(align=True)
            fields = row.split(factor=0.68, align=True)
            fields.prop(wanted, "category", text="")
            fields.prop(wanted, "count", text="")
            row.operator("furnisher.remove_wanted", text="", icon="X").index = index
        self.layout.operator_menu_enum("furnisher.add_wanted", "category", text="Add", icon="ADD")


class About(Folded):
    bl_idname = "FURNISHER_PT_about"
    bl_label = "About"

    def draw(self, context: Context) -> None:
        terms = (
            "The bundled weights are for non-commercial research only: they were trained on 3D-FRONT and ScanRefer. "
            "For other use, train on your own rooms and choose those weights in the preferences."
        )
        paragraph(context, self.layout, terms, "INFO")
        paragraph(context, self.layout, "Kitchens and bathrooms are not covered.", "INFO")
        self.layout.operator("furnisher.add_example", icon="HOME")


FIRST, LAST = (Main, Settings, Wanted), (About,)
