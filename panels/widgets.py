"""What several panels draw."""

import blf
from bpy.types import Context, Panel, UILayout

from ..operators.job import Job
from ..operators.preferences import computer_options, device_status, preferences
from ..scene.overlay import TAB


class Sidebar(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = TAB


class Folded(Sidebar):
    bl_parent_id = "FURNISHER_PT_main"
    bl_options = {"DEFAULT_CLOSED"}


def paragraph(context: Context, layout: UILayout, text: str, icon: str = "NONE", margin: float = 62) -> UILayout:
    """Labels do not wrap, so this breaks the text at the region's width. `margin` is what the text cannot use."""
    scale, column = context.preferences.system.ui_scale or 1, layout.column(align=True)
    width = (context.region.width if context.region else 280) - (margin + (0 if icon == "NONE" else 22)) * scale
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    lines: list[str] = []
    for word in text.split():
        if lines and blf.dimensions(0, f"{lines[-1]} {word}")[0] <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    column.scale_y = 0.8
    for number, line in enumerate(lines):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)
    return column


def progress(layout: UILayout) -> None:
    """Draws the bar of the work that is running, if any is."""
    if job := Job.running:
        row = layout.row(align=True)
        row.progress(factor=job.share, text=f"{job.text}…  {'Esc cancels' if job.holds_scene else f'{job.share:.0%}'}")
        if not job.holds_scene:
            row.operator("furnisher.cancel", text="", icon="X")


def device(context: Context, layout: UILayout) -> None:
    layout.prop(preferences(context), "device")
    if status := device_status.get(preferences(context).device.lower()):
        paragraph(context, layout, status[1], "CHECKMARK" if status[0] else "ERROR").alert = not status[0]


def has_clip(context: Context) -> bool:
    from ..core.text.clip import clip_folder

    options = computer_options(context)
    return not isinstance(options.clip, bool) or bool(clip_folder(options.cache))
