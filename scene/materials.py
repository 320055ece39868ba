"""Principled materials for the built-in finishes, made once in a file and shared."""

from collections.abc import Callable
from typing import Any

import bpy
from mathutils import Color

from ..furniture.palette import Finish
from ..furniture.textures import TILE, colour_map, normal_map, swatch

_SHADER: dict[str, dict[str, Any]] = {
    "wood": {"Roughness": 0.45, "Specular IOR Level": 0.35},
    "paint": {"Roughness": 0.55, "Specular IOR Level": 0.35},
    "fabric": {"Roughness": 0.95, "Specular IOR Level": 0.15, "Sheen Weight": 0.25},
    "velvet": {"Roughness": 0.8, "Specular IOR Level": 0.1, "Sheen Weight": 0.8, "Sheen Roughness": 0.4},
    "wool": {"Roughness": 1.0, "Specular IOR Level": 0.05},
    "leather": {"Roughness": 0.42, "Specular IOR Level": 0.4},
    "cane": {"Roughness": 0.6},
    "metal": {"Roughness": 0.34, "Metallic": 1.0},
    "stone": {"Roughness": 0.22},
    "ceramic": {"Roughness": 0.24},
    "leaf": {"Roughness": 0.4, "Specular IOR Level": 0.35},
    # Alpha, unlike transmission, lets lamp light through and looks the same in EEVEE and glTF viewers.
    "glass": {"Roughness": 0.03, "Alpha": 0.14, "Metallic": 0.6},
    "mirror": {"Roughness": 0.02, "Metallic": 1.0},
    "shade": {"Roughness": 0.9, "Emission Strength": 0.8, "Emission Color": (1.0, 0.62, 0.3, 1.0)},
    "glow": {"Roughness": 0.3, "Emission Strength": 2.5, "Emission Color": (1.0, 0.82, 0.58, 1.0)},
}
_GRAINED = ("wood", "stone", "cane", "wool")
_RELIEF = {"fabric": "weave", "velvet": "hide", "leather": "hide", "wool": "wool"}


def material(finish: Finish) -> bpy.types.Material:
    """The file's material for a finish. One that the user has changed is used as it is."""
    name = f"Furnisher {finish.kind} {finish.colour}"
    return bpy.data.materials.get((name, None)) or _new_material(name, finish)


def _new_material(name: str, finish: Finish) -> bpy.types.Material:
    made = bpy.data.materials.new(name)
    if made.node_tree is None:  # before Blender 5.0
        made.use_nodes = True
    tree, settings = made.node_tree, _SHADER[finish.kind]
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    colour = tuple(Color(finish.rgb).from_srgb_to_scene_linear())
    sheen = {"Sheen Tint": (*(0.6 * c**0.6 for c in colour), 1)} if "Sheen Weight" in settings else {}
    for socket, value in {"Base Color": (*colour, 1), **sheen, **settings}.items():
        shader.inputs[socket].default_value = value
    # Solid view has no bounced light, so its colours are lifted.
    made.diffuse_color = (*(c**0.8 for c in colour), settings.get("Alpha", 1))
    made.roughness = max(settings["Roughness"], 0.3)
    if "Alpha" in settings:
        made.surface_render_method = "BLENDED"
    if "Emission Strength" in settings and hasattr(made, "cycles"):
        made.cycles.emission_sampling = "NONE"  # the lamp's light does the lighting

    if relief := _RELIEF.get(finish.kind):
        bumps = tree.nodes.new("ShaderNodeNormalMap")
        bumps.location = (-480, -100)
        image = _image(f"Furnisher {relief} normal", lambda: normal_map(relief), is_data=True)
        tree.links.new(_texture(tree, image, TILE[relief], -100), bumps.inputs["Color"])
        tree.links.new(bumps.outputs[0], shader.inputs["Normal"])
    if finish.kind in _GRAINED:
        image = _image(name, lambda: colour_map(finish))
        tree.links.new(_texture(tree, image, TILE[finish.kind], 300), shader.inputs["Base Color"])
    elif relief:
        # Solid view's Texture colour shows the active image, which must not be the normal map.
        plain = tree.nodes.active = tree.nodes.new("ShaderNodeTexImage")
        plain.image, plain.label, plain.location = _image(name, lambda: swatch(finish)), "Solid view only", (-780, 300)
    return made


def _texture(tree: bpy.types.NodeTree, image: bpy.types.Image, tile: float, y: float) -> bpy.types.NodeSocket:
    uv, mapping, texture = (tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "Mapping", "TexImage"))
    uv.location, mapping.location, texture.location = (-1200, y), (-1000, y), (-780, y)
    mapping.inputs["Scale"].default_value = (1 / tile,) * 3
    texture.image, tree.nodes.active = image, texture
    tree.links.new(uv.outputs["UV"], mapping.inputs[0])
    tree.links.new(mapping.outputs[0], texture.inputs[0])
    return texture.outputs["Color"]


def _image(name: str, jpeg: Callable[[], bytes], is_data: bool = False) -> bpy.types.Image:
    """Packed into the file. Blender decodes it only when it is first shown."""
    image = bpy.data.images.get((name, None))
    if image is None:
        data = jpeg()
        image = bpy.data.images.new(name, 1, 1, is_data=is_data)
        image.filepath_raw = f"//textures/{name.replace(' ', '_')}.jpg"
        image.pack(data=data, data_len=len(data))
        image.source = "FILE"
    return image
