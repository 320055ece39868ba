"""The materials of a room's shell. All are plain Principled ones, so they survive export."""

import random

import bpy
import numpy as np

from ..core.room import Room

Colour = tuple[float, float, float]
BOARDS_SPAN = 2.4  # metres of floor that the texture covers
PAINTS = {
    "Chalk": (0.78, 0.76, 0.71),
    "Linen": (0.74, 0.68, 0.59),
    "Sage": (0.52, 0.58, 0.49),
    "Mist": (0.55, 0.62, 0.66),
    "Clay": (0.70, 0.59, 0.51),
    "Stone": (0.66, 0.65, 0.62),
}
WOODS = {"Oak": (0.72, 0.58, 0.43), "Ash": (0.78, 0.70, 0.59), "Walnut": (0.53, 0.40, 0.30)}  # in sRGB


def wall(room: Room) -> bpy.types.Material:
    name = _chance(room, "wall").choice(list(PAINTS))
    return _plain(f"{name} Paint", PAINTS[name], roughness=0.9)


def ceiling() -> bpy.types.Material:
    material = _plain("Ceiling Paint", (0.85, 0.85, 0.84), roughness=0.95)
    material.use_backface_culling = True
    return material


def trim() -> bpy.types.Material:
    return _plain("Trim", (0.82, 0.82, 0.80), roughness=0.4)


def metal() -> bpy.types.Material:
    return _plain("Handle", (0.12, 0.12, 0.12), roughness=0.35, Metallic=1.0)


def glass() -> bpy.types.Material:
    """Nearly transparent and not refracting, which lets light through without noise."""
    return _plain("Pane", (0.0, 0.0, 0.0), roughness=0.0, Alpha=0.08)


def boards(room: Room) -> bpy.types.Material:
    name = _chance(room, "floor").choice(["Oak", *WOODS])
    material = _plain(f"{name} Boards", tuple(c**2.2 for c in WOODS[name]), roughness=0.42)  # type: ignore[arg-type]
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


def _chance(room: Room, purpose: str) -> random.Random:
    return random.Random(f"{purpose} {room.seed} {len(room.objects)} {room.style}")


def _plain(name: str, colour: Colour, roughness: float, **inputs: float) -> bpy.types.Material:
    name = f"Room {name}"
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
