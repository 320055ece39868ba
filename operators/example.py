"""Something for a newcomer to press Generate on."""

import math

from bpy.types import Context
from mathutils import Euler

from ..core.advice import require
from ..scene.target import select_only, unit_of, world_box
from .furnish import leave_edit_mode
from .job import Plain

EXAMPLE_NAME = "Example Room"


class AddExample(Plain):
    """Add an empty room with a door and a window, and select its floor"""

    bl_idname = "furnisher.add_example"
    bl_label = "Add Example Room"

    def run(self, context: Context) -> None:
        require("shapely")
        from ..scene.example import add_example

        leave_edit_mode(context)
        floor = add_example(context, EXAMPLE_NAME)
        select_only(context, [floor])
        if (view := getattr(context.space_data, "region_3d", None)) and view.view_perspective != "CAMERA":
            view.view_location, view.view_distance = world_box(floor).mean(0), 11 / unit_of(context)
            view.view_location.x += 0.9 / unit_of(context)  # the sidebar covers the right
            view.view_rotation = Euler((math.radians(14), 0, 0)).to_quaternion()


CLASSES = (AddExample,)
