"""A library's model as one mesh: imported once, upright, facing -Y, with its textures packed and its credits."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import bpy
import numpy as np
from mathutils import Matrix

from ..core.assets.credits import credits_of
from ..core.assets.model import rotation
from ..core.assets.sh3f import find_entry, unpack
from ..core.assets.source import Source
from ..core.errors import LibraryError
from . import props
from .appending import all_blocks, append_objects, unturned
from .merging import geometry_sum, merged
from .surfaces import finish_materials

SHAPE = "furnisher_shape"  # on an imported mesh, to tell whether it has been edited since
CREDITS = {"author": "furnisher_author", "licence": "furnisher_licence", "source": "furnisher_source"}


def asset_mesh(asset: str) -> bpy.types.Mesh:
    """In metres, with its origin at the bottom centre. A failure leaves the file as it was."""
    for mesh in bpy.data.meshes:
        if mesh.get(props.ASSET) == asset and mesh.is_editable and mesh.get(SHAPE) == geometry_sum(mesh):
            return mesh
    source, before = Source.parse(asset), set(all_blocks())
    keep: set[bpy.types.ID] = set()
    try:
        if not source.path.is_file():
            raise FileNotFoundError("the file is not there")
        with TemporaryDirectory(prefix="furnisher-") as scratch, _workshop() as scene:
            mesh, facts = _load(source, scene, Path(scratch))
            finish_materials(mesh, source, set(all_blocks()) - before)
        mesh[props.ASSET], mesh[SHAPE] = asset, geometry_sum(mesh)
        for key, text in (credits_of(source) | facts).items():
            mesh[CREDITS[key]] = text
        keep = _used_by(mesh, set(all_blocks()) - before)
        return mesh
    except Exception as error:  # importers raise whatever a damaged file leads them to
        reason = str(error).strip().splitlines() or [type(error).__name__]
        name = " ".join((str(source.path), *source.item[:1]))
        raise LibraryError(f"{name} cannot be imported: {reason[-1].removeprefix('Error: ')}") from error
    finally:
        bpy.data.batch_remove(set(all_blocks()) - before - keep)


@contextmanager
def _workshop() -> Iterator[bpy.types.Scene]:
    """An empty scene for the importers, which would else change the user's selection, mode and settings."""
    from .files import hushed  # which imports this module in turn

    scene = bpy.data.scenes.new("Furnisher import")
    layer = scene.view_layers[0]
    nothing = dict.fromkeys(("object", "active_object", "edit_object"))
    here = {"scene": scene, "view_layer": layer, "collection": scene.collection}
    with (
        bpy.context.temp_override(**here, layer_collection=layer.layer_collection, **nothing),
        hushed() if bpy.app.background else nullcontext(),
    ):
        yield scene


def _load(source: Source, scene: bpy.types.Scene, scratch: Path) -> tuple[bpy.types.Mesh, dict[str, str]]:
    """The mesh, and the credits that came with it."""
    path, name, turn, size, facts = source.path, source.path.stem, Matrix(), None, {}
    if source.kind == "blend":
        objects = append_objects(path, source.item, scene)
        scene.view_layers[0].update()
        name, turn = next(iter(source.item), name), unturned(objects)
    elif source.kind == "sh3f":
        with ZipFile(path) as archive:
            entry = find_entry(archive, source.item[0])
            _import(unpack(archive, entry.member, scratch))
        name, turn, size, facts = entry.row["name"], Matrix(entry.rotation).to_4x4(), entry.size, entry.credits
    else:
        _import(path)
        if source.kind != "file":
            name = path.parent.parent.name if path.parent.name == "models" else path.parent.name

    def place(points: np.ndarray) -> np.ndarray:
        """[4, 4], given all points as they were imported."""
        linear = np.array(turn.to_3x3())
        stretch = np.divide(size, np.ptp(points @ linear.T, axis=0).clip(1e-9)) if size else np.ones(3)
        linear = source.scale * rotation(source) @ np.diag(stretch) @ linear
        low, high = (end(points @ linear.T, axis=0) for end in (np.min, np.max))
        if not (np.isfinite(high - low) & (high > low)).all():
            raise ValueError("it has no volume")
        return np.block([[linear, -np.array([*(low + high)[:2] / 2, low[2]])[:, None]], [np.array([0, 0, 0, 1])]])

    return merged(name, bpy.context.evaluated_depsgraph_get(), place, mend=source.kind != "blend"), facts


def _import(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == ".obj":
        # Blender's own clean-up keeps either of two faces that lie back to back; `merged` keeps the one that is seen.
        bpy.ops.wm.obj_import(filepath=str(path), use_split_objects=False, validate_meshes=False)
    elif suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), use_anim=False)
    elif suffix in (".glb", ".gltf"):
        bpy.ops.import_scene.gltf(filepath=str(path))
    else:
        raise ValueError("it is no OBJ, FBX or glTF file")


def _used_by(mesh: bpy.types.Mesh, new: set[bpy.types.ID]) -> set[bpy.types.ID]:
    users, used = bpy.data.user_map(subset=new), {mesh}
    while more := {block for block in new - used if users[block] & used}:
        used |= more
    return used | {block.library for block in used if block.library}
