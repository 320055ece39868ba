"""Editing the list of wanted categories."""

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context

from .job import Plain
from .settings import CATEGORY_ITEMS


class AddWanted(Plain):
    """Ask for an exact number of one kind of furniture, or for none of it"""

    bl_idname = "furnisher.add_wanted"
    bl_label = "Add Wanted Piece"
    category: EnumProperty(name="Category", items=CATEGORY_ITEMS)

    def run(self, context: Context) -> None:
        wanted = context.scene.furnisher.wanted
        if row := next((row for row in wanted if row.category == self.category), None):
            row.count += 1
        else:
            wanted.add().category = self.category


class RemoveWanted(Plain):
    """Leave this kind of furniture to the model again"""

    bl_idname = "furnisher.remove_wanted"
    bl_label = "Remove Wanted Piece"
    index: IntProperty(min=0)

    def run(self, context: Context) -> None:
        context.scene.furnisher.wanted.remove(self.index)


CLASSES = (AddWanted, RemoveWanted)
