"""Daylight for a room that has no light of its own."""

import math

import bpy
import numpy as np
import shapely
from mathutils import Matrix, Vector

from ..core.geometry import floor_polygon
from ..core.room import Room
from .finishes import shader, with_nodes
from .shell import gaps

WINDOW_WATTS, FILL_WATTS = 2.6, 1.5  # for each square metre of floor
SKY = (  # from straight down to straight up: hazy green, a bright horizon, blue
    (0.0, (0.25, 0.32, 0.16, 1)),
    (0.42, (0.5, 0.62, 0.4, 1)),
    (0.5, (1.5, 1.55, 1.5, 1)),
    (0.64, (0.55, 0.85, 1.4, 1)),
    (1.0, (0.3, 0.55, 1.1, 1)),
)
MAX_FILLS = 4  # along each side


def set_sky(scene: bpy.types.Scene) -> None:
    scene.world = with_nodes(bpy.data.worlds.new("Sky"))
    background = shader(scene.world)
    background.inputs["Strength"].default_value = 3.0
    nodes, link = scene.world.node_tree.nodes, scene.world.node_tree.links.new
    direction, axes, span, ramp = (
        nodes.new(f"ShaderNode{k}") for k in ("TexCoord", "SeparateXYZ", "MapRange", "ValToRGB")
    )
    span.inputs["From Min"].default_value = -1
    for column, (node, into) in enumerate(((direction, axes), (axes, span), (span, ramp), (ramp, background))):
        node.location = 250 * (column - 4), 300
        link(node.outputs["Z" if node == axes else 0], into.inputs[0])
    stops = ramp.color_ramp.elements
    stops[0].color, stops[1].color = SKY[0][1], SKY[-1][1]
    for position, colour in SKY[1:-1]:
        stops.new(position).color = colour
    scene.world.cycles.sampling_method = "NONE"  # the lights in the windows stand for it


def add_light(room: Room, frame: Matrix, collection: bpy.types.Collection) -> None:
    """Soft light from each window, sun through the largest, and an unseen fill under the ceiling."""

    def add(
        name: str, kind: str, energy: float, colour: tuple[float, ...], at: Vector, toward: Vector
    ) -> bpy.types.Light:
        light = bpy.data.lights.new(name, kind)
        light.energy, light.color = energy * (1 if kind == "SUN" else scale**2), colour
        light.cutoff_distance = 0.5 * scale  # unused in a render; it is the length of the line in the viewport
        obj = bpy.data.objects.new(name, light)
        obj.matrix_world = Matrix.LocRotScale(frame @ at, toward.to_track_quat("-Z", "Y"), None)
        obj.visible_camera, obj.hide_select = False, True
        obj.visible_glossy = name != "Fill"
        collection.objects.link(obj)
        return light

    floor, scale = floor_polygon(room), frame.to_scale().x
    glazed = [gap for gap in gaps(room) if gap.glazed]
    glass = sum(gap.area for gap in glazed)
    for gap in glazed:
        inward, middle = gap.frame.col[1].xyz, gap.frame @ Vector((0, -0.02, (gap.sill + gap.top) / 2))
        watts = min(WINDOW_WATTS * floor.area / glass, 40) * gap.area
        light = add("Daylight", "AREA", watts, (0.86, 0.93, 1.0), middle, inward)
        light.shape, light.size, light.size_y = "RECTANGLE", gap.width * scale, (gap.top - gap.sill) * scale
    if glazed:
        main = max(glazed, key=lambda gap: gap.area).frame
        sun = add(
            "Sun", "SUN", 9.0, (1.0, 0.93, 0.82), main @ Vector((0, -2, 3)), main.to_3x3() @ Vector((0.55, 1, -0.8))
        )
        sun.angle = math.radians(2)
    spots = _fill_spots(floor)
    watts = (FILL_WATTS + (not glazed) * WINDOW_WATTS * 0.7) * floor.area / len(spots)
    for x, y in spots:
        radius = min(max(floor.boundary.distance(shapely.Point(x, y)) - 0.2, 0.1), 1.2)
        for share, z, direction in ((0.85, room.height - 0.02, -1), (0.15, min(1.9, room.height - 0.6), 1)):
            fill = add("Fill", "AREA", share * watts, (0.9, 0.95, 1.0), Vector((x, y, z)), Vector((0, 0, direction)))
            fill.shape, fill.size = "DISK", 2 * radius * scale


def _fill_spots(floor: shapely.Polygon) -> np.ndarray:
    """The middle of the floor within each cell of a grid of about 3.5 m."""
    left, bottom, right, top = floor.bounds
    xs, ys = (
        np.linspace(a, b, min(math.ceil((b - a) / 3.5), MAX_FILLS) + 1) for a, b in ((left, right), (bottom, top))
    )
    cells = shapely.box(xs[:-1, None], ys[:-1], xs[1:, None], ys[1:]).ravel()
    parts = shapely.intersection(cells, floor)
    parts = parts[shapely.area(parts) >= 0.3 * shapely.area(parts).max()]
    return shapely.get_coordinates(shapely.point_on_surface(parts))
