"""The add-on's preferences: device, weights, libraries and CLIP."""

import bpy
from bpy.types import AddonPreferences, Context, UILayout

from ..operators.preferences import ADDON, Stored, device_status, preferences
from . import widgets
from .widgets import paragraph

_MARGIN = 110


class Preferences(Stored, AddonPreferences):
    bl_idname = ADDON

    def draw(self, context: Context) -> None:
        widgets.progress(self.layout)
        for heading, draw in (("Model", _model), ("Furniture Libraries", _libraries), ("Prompts", _clip)):
            box = self.layout.box()
            box.label(text=heading)
            draw(context, box)
        self.layout.prop(self, "cache", placeholder="Your cache folder")


def _model(context: Context, layout: UILayout) -> None:
    stored = preferences(context)
    widgets.device(context, layout)
    layout.prop(stored, "weights", placeholder="Bundled: for non-commercial research only")
    known = stored.device.lower() in device_status
    layout.operator("furnisher.check_model", text="Check Again" if known else "Check Device and Weights")


def _libraries(context: Context, layout: UILayout) -> None:
    libraries = preferences(context).libraries
    if not libraries:
        text = "With none, the built-in furniture is used. A library's kind is recognised from its contents."
        paragraph(context, layout, text, margin=_MARGIN).active = False
    for index, library in enumerate(libraries):
        row = layout.row(align=True)
        row.prop(library, "use", text="")
        row.prop(library, "path", text="")
        row.operator("furnisher.index_library", text="", icon="FILE_REFRESH").index = index
        row.operator("furnisher.remove_library", text="", icon="X").index = index
        paragraph(context, layout, library.summary, "ASSET_MANAGER", _MARGIN)
        for problem in library.problems.splitlines():
            paragraph(context, layout, problem, "ERROR", _MARGIN)
    layout.operator("furnisher.add_library", icon="ADD")


def _clip(context: Context, layout: UILayout) -> None:
    stored = preferences(context)
    text = "Prompts work with nothing downloaded. CLIP adds rarer words, and finds library models by their look."
    paragraph(context, layout, text, margin=_MARGIN).active = False
    if widgets.has_clip(context) or not stored.use_clip:
        layout.prop(stored, "use_clip")
    if not widgets.has_clip(context):
        layout.operator("furnisher.fetch_clip", icon="IMPORT")
        if not bpy.app.online_access:
            paragraph(context, layout, "Online access is off: allow it under System > Network.", "INFO", _MARGIN)
    layout.prop(stored, "clip", placeholder="Or read it from a folder")


CLASSES = (Preferences,)
