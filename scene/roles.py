"""What an object's properties and names say that it is. Light to import."""

import re
from functools import lru_cache

from bpy.types import Object

from ..core.categories import CATEGORIES
from ..core.decor.kinds import KINDS
from ..core.names import category_of_name, name_words
from ..core.room import ROOM_TYPES
from . import props

_WORDS = {
    "door": """door doorway doorframe doorleaf frontdoor entrance tur tuer zimmertur haustur balkontur schiebetur porte
        puerta porta deur drzwi dvere dorr dør ovi ajto kapı дверь двері 门 房门 門 ドア 扉 문""",
    "window": """window windowframe fenster fenetre ventana finestra janela raam venster okno fonster vindue vindu
        ikkuna ablak pencere окно вікно 窗 窗户 窓 창문""",
    "wall": """wall partition wand wande mauer mur cloison pared muro parete parede muur sciana vagg стена стены 墙 壁
        벽 column pillar saule colonne columna pilar baseboard skirting cornice moulding molding trim beam""",
    "ceiling": "ceiling roof decke plafond techo soffitto teto sufit потолок 天花板 天井",
    "floor": """floor flooring slab parquet boden fussboden plancher sol suelo piso pavimento chao vloer podloga golv
        gulv пол 地板 地面 바닥""",
    "lamp": "lamp light downlight spot lampe leuchte lampara lampada luminaire лампа светильник 灯",
    "rug": "rug carpet mat doormat teppich tapis alfombra tappeto tapete ковер 地毯",
    # Things that may have the size of a piece of furniture, and are none.
    "fixture": """radiator heater fireplace stove oven fridge refrigerator piano crate stair staircase step counter
        island kitchen sink toilet bath bathtub shower washer machine chimney duct pipe obstacle block statue aquarium
        bench person human heizung heizkorper kamin treppe klavier radiateur cheminee escalier""",
}
_ROLE_OF_WORD = {name_words(word)[0]: role for role, words in _WORDS.items() for word in words.split()}
_KIND_OF_NOUN = {name_words(noun): kind for kind, row in KINDS.items() for noun in (kind, *row.nouns)}
_FURNITURE = {words[0] for row in CATEGORIES.values() for words in map(name_words, row.nouns) if len(words) == 1}
_NUMBER = re.compile(r"[\d.]+")  # without them, copies share what is cached of a name
_TOOL_KEY = re.compile(r"archipack_(door|window|wall|floor|slab)|(Door|Window)\w*Generator")
_HELPER = re.compile(
    r"archipack_\w*hole|archimesh\.ctrl_|IfcOpening|IfcSpace|IfcAnnotation|^U[CB]X_|^CTRL_|^(?i:fog|volume|sky)(?![a-z])"
)


def names_of(obj: Object) -> list[str]:
    """The object's name, then those of what it shows."""
    shown = obj.instance_collection if obj.instance_type == "COLLECTION" else obj.data
    return [_NUMBER.sub(" ", block.name) for block in (obj, shown) if block]


def stated_category(obj: Object) -> str | None:
    """The category in the object's property, as people type it."""
    text = str(obj.get(props.CATEGORY, "")).strip()
    plain = "_".join(name_words(text))
    return plain if plain in CATEGORIES or plain in KINDS else category_of_name(text) or text or None


def named_category(obj: Object) -> str | None:
    """A mesh's name counts only where the object's says nothing: "Bed sheet" may well use a mesh called "Bed"."""
    for name in names_of(obj):
        if (category := category_of_name(name)) or _roles_in(name) or _kind_in(name):
            return category
        if _FURNITURE.intersection(name_words(name)):
            return None
    return None


def named_kind(obj: Object) -> str | None:
    """The kind of decor that the object's name stands for."""
    name = names_of(obj)[0]
    return "rug" if "rug" in _roles_in(name) else _kind_in(name)


def roles_of(obj: Object) -> frozenset[str]:
    """Any of door, window, wall, ceiling, floor, lamp, rug, fixture, keep_clear, and helper (no part of the room)."""
    if obj.get(props.ROLE) in props.ROLES:
        return frozenset([obj[props.ROLE]])
    if props.CATEGORY in obj:
        return frozenset()
    notes = [obj.name, *_notes(obj), *(_notes(obj.data) if obj.data else ())]
    if any(map(_HELPER.search, notes)):
        return frozenset(["helper"])
    for note in notes[1:]:
        if (note.startswith("Ifc") or _TOOL_KEY.match(note)) and (roles := _roles_in(note)):
            return roles
    if named_category(obj):
        return frozenset()
    return next(filter(None, map(_roles_in, names_of(obj))), frozenset())


def is_glazing(material: str) -> bool:
    """Whether a material's name makes its faces a pane or a door in a wall."""
    return bool(_roles_in(material) & {"door", "window"} or {"glass", "glazing", "glas"} & set(name_words(material)))


def room_type_of(floor: Object) -> str | None:
    """From the floor's property, else from a name such as "Bedroom floor"."""
    if (stated := "_".join(name_words(str(floor.get(props.ROOM_TYPE, ""))))) not in {"", "auto"}:
        return stated
    name = "".join(name_words(floor.name))
    found = [kind for kind in ROOM_TYPES if kind.replace("_", "") in name]
    return "living_dining" if "living_dining" in found else found[0] if found else None


def _notes(block: Object) -> list[str]:
    """The names and the text values of custom properties. Since 5.0 Blender keeps those of add-ons apart."""
    kept_apart = block.bl_system_properties_get() if hasattr(block, "bl_system_properties_get") else None
    items = [*block.items(), *(kept_apart.items() if kept_apart else ())]
    return [
        value if isinstance(value, str) and value.startswith("Ifc") else key
        for key, value in items
        if not hasattr(value, "__len__") or len(value)
    ]


def _singular(name: str) -> tuple[str, ...]:
    return tuple(
        word if word in _ROLE_OF_WORD or len(word) < 4 else word.removesuffix("s") for word in name_words(name)
    )


@lru_cache(maxsize=4096)
def _kind_in(name: str) -> str | None:
    words = _singular(name)
    runs = (words[i : i + n] for n in (3, 2, 1) for i in reversed(range(len(words) - n + 1)))
    return next((_KIND_OF_NOUN[run] for run in runs if run in _KIND_OF_NOUN), None)


@lru_cache(maxsize=4096)
def _roles_in(name: str) -> frozenset[str]:
    words = _singular(name)
    text = "".join(words)
    if "keepclear" in text:
        return frozenset(["keep_clear"])
    roles = {_ROLE_OF_WORD[word] for word in words if word in _ROLE_OF_WORD}
    if "baseboard" in text:
        return frozenset(["wall"])
    if _FURNITURE.intersection(words) or _kind_in(name) not in {None, "box", "sculpture", "plate"}:
        roles &= {"lamp", "rug", "fixture"}  # "wardrobe door", "window curtain", "wall clock"
    return frozenset(roles - {"wall", "ceiling", "floor"} if roles & {"lamp", "rug"} else roles)
