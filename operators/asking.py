"""Editing what is asked for: the prompt and the list of wanted categories."""

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from .job import Plain
from .settings import CATEGORY_MENU

_EXAMPLES = (
    "A queen bed against the wall, two nightstands, a desk under the window and no TV",
    "A green velvet sofa facing a TV stand, with a floor lamp in the corner. Mid-century",
    "Only a round dining table with four chairs around it",
)


class EditPrompt(Plain):
    """Write the prompt in a wide field, with examples"""

    bl_idname = "furnisher.edit_prompt"
    bl_label = "Prompt"
    bl_property = "prompt"
    prompt: StringProperty(name="Prompt", options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        self.prompt = context.scene.furnisher.prompt
        return context.window_manager.invoke_props_dialog(self, width=700)

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "prompt", text="")
        examples = self.layout.column(align=True)
        for text in ("For example:", *_EXAMPLES):
            examples.label(text=text)

    def run(self, context: Context) -> None:
        context.scene.furnisher.prompt = self.prompt


class AddWanted(Plain):
    """Ask for an exact number of one kind of furniture, or for none of it"""

    bl_idname = "furnisher.add_wanted"
    bl_label = "Add Wanted Piece"
    category: EnumProperty(name="Category", items=CATEGORY_MENU)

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


CLASSES = (EditPrompt, AddWanted, RemoveWanted)
