"""The materials of a room's shell. All are plain Principled ones, so they survive export."""

import random

import bpy
import numpy as np
from mathutils import Color

from ..core.decor import choose_style
from ..core.room import Room
from ..furniture.palette import room_palette

Colour = tuple[float, ...]
BOARDS_SPAN = 2.4  # metres of floor that the texture covers
WOODS = {"Oak": (0.72, 0.58, 0.43), "Ash": (0.78, 0.70, 0.59), "Walnut": (0.53, 0.40, 0.30)}  # in sRGB


def wall(room: Room) -> bpy.types.Material:
    """The paint of the palette that the furniture has."""
    finish = room_palette(choose_style(room, None), room.seed or 0)["wall"]
    return _plain(f"Paint {finish.colour}", finish.rgb, roughness=0.9)


def ceiling() -> bpy.types.Material:
    material = _plain("Ceiling Paint", (0.93, 0.93, 0.925), roughness=0.95)
    material.use_backface_culling = True
    return material


def trim() -> bpy.types.Material:
    return _plain("Trim", (0.93, 0.93, 0.92), roughness=0.4)


def metal() -> bpy.types.Material:
    return _plain("Handle", (0.38, 0.38, 0.38), roughness=0.35, Metallic=1.0)


def glass() -> bpy.types.Material:
    """Nearly transparent and not refracting, which lets light through without noise."""
    return _plain("Pane", (0.0, 0.0, 0.0), roughness=0.0, Alpha=0.08)


def boards(room: Room) -> bpy.types.Material:
    name = random.Random(f"{room.seed} {len(room.objects)}").choice(["Oak", *WOODS])
    material = _plain(f"{name} Boards", WOODS[name], roughness=0.42)
    tree = material.node_tree
    if not tree.nodes.get("Boards"):
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.name, texture.image = "Boards", _boards_image(material.name, WOODS[name])
        tree.links.new(texture.outputs["Color"], shader(material).inputs["Base Color"])
    return material


def shader(block: bpy.types.Material | bpy.types.World) -> bpy.types.Node:
    """The node that feeds the output; its name depends on the user's language."""
    output = next(node for node in block.node_tree.nodes if node.type.startswith("OUTPUT"))
    return output.inputs[0].links[0].from_node


def with_nodes(block: bpy.types.ID) -> bpy.types.ID:
    if block.node_tree is None:  # before Blender 5
        block.use_nodes = True
    return block


def _plain(name: str, colour: Colour, roughness: float, **inputs: float) -> bpy.types.Material:
    """`colour` is in sRGB."""
    name, colour = f"Room {name}", tuple(Color(colour).from_srgb_to_scene_linear())
    if (material := bpy.data.materials.get(name)) is None:
        material = with_nodes(bpy.data.materials.new(name))
        material.diffuse_color = (*colour, inputs.get("Alpha", 1))
        for socket, value in {"Base Color": (*colour, 1), "Roughness": roughness, **inputs}.items():
            shader(material).inputs[socket].default_value = value
    return material


def _boards_image(name: str, colour: Colour, size: int = 768, rows: int = 16) -> bpy.types.Image:
    """Staggered boards with grain, tiling both ways."""
    rng = np.random.default_rng(0)
    y, x = np.mgrid[:size, :size]
    row = y * rows // size
    along = (x + rng.integers(size, size=rows)[row]) % size
    board = 2 * row + 2 * along // size
    frequency = np.fft.fftfreq(size)
    streaks = np.fft.ifft2(
        np.fft.fft2(rng.normal(size=(size, size))) / (1 + (frequency * 260) ** 2 + (frequency[:, None] * 7) ** 2)
    ).real
    grain = streaks[(y + 97 * board) % size, along] / streaks.std()
    joint = (y % (size // rows) == 0) | (along % (size // 2) == 0)
    tone = (1 + rng.normal(0, 0.04, 2 * rows)[board] + 0.028 * grain) * np.where(joint, 0.72, 1)
    pixels = np.dstack([np.multiply(colour, tone[..., None] ** (0.9, 1.0, 1.15)).clip(0, 1), np.ones_like(tone)])
    image = bpy.data.images.new(name, size, size)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.pack()
    return image
