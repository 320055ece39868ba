"""Makes the materials of an imported model fit to render, save and export."""

import io
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import bpy

from ..core.assets.colours import picture_colour
from ..core.assets.source import Source

NEUTRAL = (0.55, 0.52, 0.48, 1.0)
SATIN = 0.5  # the least roughness of a data set's materials, which say little about it


def finish_materials(mesh: bpy.types.Mesh, source: Source, new: Collection[bpy.types.ID]) -> None:
    """Only the `new` data blocks are changed."""
    plain = None
    for slot, material in enumerate(mesh.materials):
        if material is None:
            plain = mesh.materials[slot] = plain or _plain(mesh.name)
    images = {block for block in new if isinstance(block, bpy.types.Image)}
    for material in set(mesh.materials):
        if material is not plain and material not in new:
            continue
        if source.kind != "blend":
            images |= _mend(material, source, has_uvs=bool(mesh.uv_layers))
    for image in images:
        _pack(image, mesh.name)


def _plain(name: str) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    material.diffuse_color = NEUTRAL
    for shader in _nodes(material, "BSDF_PRINCIPLED"):
        shader.inputs["Base Color"].default_value = NEUTRAL
    return material


def _nodes(material: bpy.types.Material, kind: str) -> Iterator[Any]:
    return iter([node for node in material.node_tree.nodes if node.type == kind] if material.node_tree else ())


def _is_readable(image: bpy.types.Image | None) -> bool:
    return image is not None and image.size[0] > 0


def _mend(material: bpy.types.Material, source: Source, *, has_uvs: bool) -> set[bpy.types.Image]:
    """Returns the images that it loads."""
    loaded = set()
    for node in _nodes(material, "TEX_IMAGE"):
        if not _is_readable(node.image):  # it would render magenta
            material.node_tree.nodes.remove(node)
    for shader in _nodes(material, "BSDF_PRINCIPLED"):
        base, texture = shader.inputs["Base Color"], source.path.with_name("texture.png")
        if source.kind == "3d-future" and not base.is_linked and has_uvs and picture_colour(texture):
            node = material.node_tree.nodes.new("ShaderNodeTexImage")
            node.image = bpy.data.images.load(str(texture), check_existing=True)
            material.node_tree.links.new(node.outputs["Color"], base)
            loaded.add(node.image)
        if (
            source.kind != "file"
        ):  # these libraries' colours are as a screen shows them, and their highlights are Phong's
            base.default_value = (*(part**2.2 for part in base.default_value[:3]), 1)
            if shader.inputs["Alpha"].default_value > 0.95:
                shader.inputs["Roughness"].default_value = max(shader.inputs["Roughness"].default_value, SATIN)
            shader.inputs["Specular IOR Level"].default_value = 0.3
            shader.inputs["IOR"].default_value = 1.45
        if source.path.suffix.lower() in (".obj", ".sh3f") and "glass" not in material.name.lower():
            shader.inputs["Transmission Weight"].default_value = 0  # 3ds Max writes "Tf 1 1 1" for what is opaque
        material.diffuse_color = _seen(base)
    return loaded


def _seen(base: Any) -> tuple[float, ...]:
    """The colour for Solid view."""
    image = getattr(base.links[0].from_node, "image", None) if base.is_linked else None
    if image and (
        colour := picture_colour(
            io.BytesIO(image.packed_file.data) if image.packed_file else Path(image.filepath_from_user())
        )
    ):
        return (*(part**2.2 for part in colour), 1)
    return tuple(base.default_value)


def _pack(image: bpy.types.Image, model: str) -> None:
    """Packs it under a path of our own, so that unpacking never writes where a material file pointed."""
    if image.library or image.source != "FILE" or not (image.packed_file or _is_readable(image)):
        return
    if not image.packed_file:
        image.pack()
    file = Path(image.filepath or image.name)
    image.name = bpy.path.clean_name(f"{model[:30]}_{file.stem[:24]}")
    image.filepath_raw = image.packed_files[0].filepath = (
        f"//textures/{image.name}{file.suffix if file.suffix[1:].isalpha() else '.png'}"
    )
