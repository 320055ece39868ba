"""Rendering a furnished room in Cycles."""

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np
import shapely
from mathutils import Matrix, Vector

from ..core.atomic import atomic
from ..core.geometry import floor_polygon
from ..core.viewpoints import DROP, Viewpoint, choose_viewpoints
from . import props
from .files import hushed, run_operator
from .lighting import add_light, set_sky
from .masks import write_masks
from .shell import build_ceiling, build_walls
from .stage import Stage, new_collection

RESOLUTION = (1280, 800)
SENSOR = 36.0
KEY = 0.54  # the brightness that exposure gives to the lighter part of a picture
BACKENDS = {"cuda": ("OPTIX", "CUDA"), "mps": ("METAL",), "auto": ("OPTIX", "CUDA", "METAL"), "cpu": ()}


def render_room(
    stage: Stage,
    paths: Sequence[Path],
    *,
    resolution: tuple[int, int] = RESOLUTION,
    samples: int | None = None,
    masks: bool = False,
    device: str = "auto",
) -> None:
    """Writes one view to each path. It changes the scene's render settings, so save the scene first."""
    scene = bpy.context.scene
    studio = new_collection(scene, "Camera and Light")
    try:
        _supply(stage, studio)
        _unplug_missing_images()
        set_up_cycles(scene, resolution, samples)
        scene.cycles.device = _cycles_device(device)
        for view, path in zip(
            choose_viewpoints(stage.room, len(paths), resolution[0] / resolution[1]), paths, strict=True
        ):
            scene.camera = add_camera(view, stage.frame, studio)
            if masks:
                write_masks(stage, view, path, _render_pixels)
            scene.view_settings.exposure = _exposure(_render_pixels())
            settings = scene.render.image_settings
            settings.file_format = "PNG" if path.suffix.lower() == ".png" else "JPEG"
            settings.color_mode, settings.color_depth, settings.quality = "RGB", "8", 92
            with atomic(path) as temporary:
                _save_render(temporary)
    finally:
        bpy.data.batch_remove([*studio.objects, studio])


def add_camera(view: Viewpoint, frame: Matrix, collection: bpy.types.Collection) -> bpy.types.Object:
    camera, scale = bpy.data.cameras.new("Camera"), frame.to_scale().x
    camera.sensor_width, camera.lens, camera.shift_y = SENSOR, SENSOR / 2 / view.spread, -DROP / 2 / view.spread
    camera.clip_start, camera.clip_end, camera.display_size = 0.02 * scale, 500 * scale, 0.3 * scale
    obj = bpy.data.objects.new("Camera", camera)
    obj.location, obj.rotation_euler = frame @ Vector(view.location), (math.pi / 2, 0, view.heading - math.pi / 2)
    collection.objects.link(obj)
    return obj


def set_up_cycles(scene: bpy.types.Scene, resolution: tuple[int, int], samples: int | None) -> None:
    """Also turns off what lets a file run code or write files as it renders: Freestyle, OSL and the compositor."""
    render, cycles, denoise = scene.render, scene.cycles, _has_denoiser()
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y, render.resolution_percentage = *resolution, 100
    render.pixel_aspect_x = render.pixel_aspect_y = 1
    render.use_freestyle = render.use_compositing = render.use_sequencer = cycles.shading_system = False
    render.use_border = render.use_multiview = render.use_motion_blur = False
    render.film_transparent = render.use_stamp = False
    render.use_single_layer = bpy.context.view_layer.use = True
    if hasattr(render.image_settings, "media_type"):  # Blender 5
        render.image_settings.media_type = "IMAGE"
    render.image_settings.color_management = "FOLLOW_SCENE"
    for marker in scene.timeline_markers:
        marker.camera = None
    cycles.samples, cycles.adaptive_threshold, cycles.time_limit = samples or (16 if denoise else 96), 0.05, 0
    cycles.max_bounces, cycles.diffuse_bounces, cycles.glossy_bounces = 6, 4, 2
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.sample_clamp_indirect = 4
    # The light tree makes a sample half as dear again; with a denoiser and few lights it is not worth that.
    cycles.use_light_tree = not denoise or sum(obj.type == "LIGHT" for obj in scene.objects) > 20
    cycles.use_denoising = denoise
    scene.view_settings.view_transform, scene.view_settings.look = "AgX", "AgX - Medium High Contrast"


def _has_denoiser() -> bool:
    import _cycles

    return bool(_cycles.with_openimagedenoise)


def _cycles_device(device: str) -> str:
    preferences = bpy.context.preferences.addons["cycles"].preferences
    built = {kind for kind, *_ in preferences.get_device_types(bpy.context)}
    for backend in filter(built.__contains__, BACKENDS[device]):
        with hushed():
            found = [entry for entry in preferences.get_devices_for_type(backend) if entry.type == backend]
        if found:
            preferences.compute_device_type = backend
            for entry in found:
                entry.use = True
            return "GPU"
    return "CPU"


def _supply(stage: Stage, studio: bpy.types.Collection) -> None:
    """Builds the walls, ceiling and light that the scene lacks."""
    room, scene, graph = stage.room, bpy.context.scene, bpy.context.evaluated_depsgraph_get()
    floor, scale = floor_polygon(room), stage.frame.to_scale().x

    def blocked(x: float, y: float, direction: Sequence[float], reach: float) -> bool:
        start = stage.frame @ Vector((x, y, 0.8 * room.height))
        return bool(scene.ray_cast(graph, start, Vector(direction).normalized(), distance=reach * scale)[0])

    inside = shapely.get_coordinates(
        shapely.line_interpolate_point(floor.buffer(-0.1).boundary, np.arange(24) / 24, normalized=True)
    )
    outward = np.diff(shapely.get_coordinates(shapely.shortest_line(shapely.points(inside), floor.boundary)), axis=0)[
        ::2
    ]
    if sum(blocked(x, y, (*way, 0), 0.6) for (x, y), way in zip(inside, outward, strict=True)) < len(inside) / 2:
        build_walls(room, studio, stage.frame)
    if sum(blocked(x, y, (0, 0, 1), 2 * room.height) for x, y in inside) < len(inside) / 2:
        build_ceiling(room, studio, stage.frame)
    lights = [obj for obj in scene.objects if obj.type == "LIGHT" and not obj.hide_render and props.OWNER not in obj]
    places = [stage.frame.inverted() @ light.matrix_world.translation for light in lights if light.data.type != "SUN"]
    if not any(floor.distance(shapely.Point(x, y)) < 0.3 and 0 < z < room.height + 0.05 for x, y, z in places):
        add_light(room, stage.frame, studio)
    if scene.world is None:
        set_sky(scene)


def _unplug_missing_images() -> None:
    """They would render magenta, and tint the whole room."""
    for material in bpy.data.materials:
        for node in material.node_tree.nodes if material.node_tree else ():
            if node.type == "TEX_IMAGE" and node.image and not node.image.packed_file and not node.image.size[0]:
                for link in [link for socket in node.outputs for link in socket.links]:
                    material.node_tree.links.remove(link)


def _render_pixels() -> np.ndarray:
    """Renders, and returns linear RGBA with the top row first. Python can only get at a render through a file."""
    run_operator("render.render")
    settings = bpy.context.scene.render.image_settings
    settings.file_format = "OPEN_EXR"
    settings.color_mode, settings.color_depth, settings.exr_codec = "RGBA", "32", "NONE"
    with tempfile.TemporaryDirectory() as folder:
        _save_render(Path(folder, "render.exr"))
        image = bpy.data.images.load(str(Path(folder, "render.exr")))
        pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(image)
    return pixels[::-1]


def _save_render(path: Path) -> None:
    with hushed():
        next(image for image in bpy.data.images if image.type == "RENDER_RESULT").save_render(str(path))


def _exposure(pixels: np.ndarray) -> float:
    """In quarter stops, since Blender keeps 4 MB for good for each exposure that it has ever applied."""
    brightness = np.percentile(pixels[..., :3] @ (0.21, 0.72, 0.07), 65)  # fooled by neither windows nor dark wood
    return round(4 * float(np.clip(np.log2(KEY / max(brightness, 1e-6)), -8, 8))) / 4
