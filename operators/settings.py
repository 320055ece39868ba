"""What the panel stores in a scene, as `scene.furnisher`."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import PropertyGroup

from ..core.categories import CATEGORIES, tagged
from ..core.decor import STYLES
from ..core.room import ROOM_TYPES

AUTO = "AUTO"
MAX_SEED = 2**31 - 1
MAX_WANTED = 40
Items = list[tuple[str, str, str]]


def title(name: str) -> str:
    return {"living_dining": "Living and Dining"}.get(name) or name.replace("_", " ").title().replace("Tv", "TV")


def items(names: tuple[str, ...], automatic: str | None = None) -> Items:
    """Files store the position of a choice, so new names go at the end."""
    named = [(name.upper(), title(name), "") for name in names]
    return [(AUTO, "Automatic", automatic), *named] if automatic else named


def chosen(identifier: str) -> str | None:
    return None if identifier == AUTO else identifier.lower()


ROOM_TYPE_ITEMS = items(ROOM_TYPES, "Taken from the prompt, the furniture, then the floor")
CATEGORY_ITEMS = items(tuple(CATEGORIES))


def _category_menu() -> Items:
    """In columns: a nameless item is a column's heading."""
    columns = {"Beds and Seats": tagged("bed", "sofa", "seat"), "Storage": tagged("storage", "tall")}
    columns |= {"Tables": tagged("surface"), "Lamps and Plants": frozenset(CATEGORIES)}
    menu, left = [], tuple(CATEGORIES)
    for heading, names in columns.items():
        menu += [("", heading, ""), *items(tuple(name for name in left if name in names))]
        left = tuple(name for name in left if name not in names)
    return menu


CATEGORY_MENU = _category_menu()


def press_properties(*flags: str) -> dict[str, object]:
    """The settings of a press, which the scene and the operators both have."""
    options = set(flags)
    return {
        "room_type": EnumProperty(
            name="Room Type", description="What the room is for", items=ROOM_TYPE_ITEMS, options=options
        ),
        "prompt": StringProperty(
            name="Prompt",
            description="Optional, in English: 'a queen bed, two nightstands, a desk under the window and no TV'",
            options=options,
        ),
        "fill": BoolProperty(
            name="Fill In the Rest",
            description="Also add what the room needs beyond the prompt and the wanted pieces. 'Only' in a prompt "
            "turns this off",
            default=True,
            options=options,
        ),
        "seed": IntProperty(
            name="Seed", description="The same seed gives the same room", min=0, max=MAX_SEED, options=options
        ),
        "density": FloatProperty(
            name="Density",
            description="How much furniture to add; 1 is as much as designers use",
            default=1.0,
            min=0.25,
            max=2.0,
            subtype="FACTOR",
            options=options,
        ),
        "style": EnumProperty(
            name="Style",
            description="Of the built-in furniture",
            items=items(STYLES, "Taken from the prompt, the pieces that stay, then the seed"),
            options=options,
        ),
        "decor": BoolProperty(
            name="Decor", description="Add rugs, lamps, pictures and small things", default=True, options=options
        ),
        "gentle": BoolProperty(
            name="Gentle Rearrange",
            description="Rearrange only tidies: pieces stay about where they are",
            options=options,
        ),
    }


class Wanted(PropertyGroup):
    category: EnumProperty(name="Category", items=CATEGORY_ITEMS)
    count: IntProperty(
        name="Count", description="How many the room has in all; 0 keeps them out", default=1, min=0, max=MAX_WANTED
    )


class Name(PropertyGroup):
    name: StringProperty()


class Line(PropertyGroup):
    kind: StringProperty()  # understood, ignored, unmet or note
    text: StringProperty()


class LastPress(PropertyGroup):
    """In the scene, so that undo and saving keep it in step with the furniture."""

    mode: StringProperty()
    seed: IntProperty()
    rolls: IntProperty()
    cursor: FloatVectorProperty()
    clip: BoolProperty()
    floors: CollectionProperty(type=Name)  # by name: a pointer would keep a deleted floor alive
    added: CollectionProperty(type=Name)
    summary: StringProperty()
    lines: CollectionProperty(type=Line)


class Settings(PropertyGroup):
    __annotations__ = press_properties()
    keep_seed: BoolProperty(name="Keep Seed", description="Do not go on to the next seed with each press")
    wanted: CollectionProperty(type=Wanted)
    overlay: BoolProperty(
        name="Overlay",
        description="While this tab is open, show the outline, doors, windows and pins that were read",
        default=True,
    )
    last: PointerProperty(type=LastPress)

    @classmethod
    def register(cls) -> None:
        bpy.types.Scene.furnisher = PointerProperty(type=cls)

    @classmethod
    def unregister(cls) -> None:
        del bpy.types.Scene.furnisher


CLASSES = (Wanted, Name, Line, LastPress, Settings)
