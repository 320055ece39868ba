import json
import shutil
import struct
import tempfile

import numpy as np
import pytest
from assets.kits import (
    SHAPENET_V1,
    SHAPENET_V2,
    add_object,
    archive,
    assert_is_seat,
    block,
    entry,
    future,
    index,
    obj_text,
    picture,
    points_of,
    seat,
    write,
)

from furnisher.core.assets.fbx import fbx_shape
from furnisher.core.assets.gltf import Gltf
from furnisher.core.errors import LibraryError

importing = pytest.importorskip("furnisher.scene.importing")
SOFA = (2.0, 0.9, 0.8)


def only(root, tmp_path):
    (model,) = index(root, tmp_path).models
    return model, importing.asset_mesh(model.asset)


def shader(mesh):
    return mesh.materials[0].node_tree.nodes["Principled BSDF"]


def contents(bpy):
    from furnisher.scene.appending import all_blocks

    return sorted(repr(block) for block in all_blocks())


@pytest.mark.parametrize("scale", [1, 100])
def test_3d_future_is_in_metres_textured_and_opaque(blender, tmp_path, scale):
    _, mesh = only(future(tmp_path / "f", {"a": ("Loveseat Sofa", SOFA, {"scale": scale, "colour": "red"})}), tmp_path)
    assert_is_seat(mesh, SOFA)
    assert shader(mesh).inputs["Base Color"].links[0].from_node.image.packed_file
    assert shader(mesh).inputs["Transmission Weight"].default_value == 0
    assert mesh.materials[0].diffuse_color[:2] == pytest.approx((1, 0))
    assert "research" in mesh["furnisher_licence"]


@pytest.mark.parametrize(("missing", "textured"), [("model.mtl", True), ("texture.png", False)])
def test_a_missing_material_or_texture_never_shows_magenta(blender, tmp_path, missing, textured):
    root = future(tmp_path / "f", {"a": ("Loveseat Sofa", SOFA, {"colour": "red"})})
    (root / "a" / missing).unlink()
    _, mesh = only(root, tmp_path)
    assert shader(mesh).inputs["Base Color"].is_linked == textured
    assert all(image.packed_file for image in blender.data.images)


@pytest.mark.parametrize(("file", "axes"), [("models/model_normalized.obj", SHAPENET_V2), ("model.obj", SHAPENET_V1)])
def test_shapenet_faces_forward_and_keeps_the_outer_of_doubled_faces(blender, tmp_path, file, axes):
    points, faces = seat(SOFA)
    inside = obj_text((points, [face[::-1] for face in faces]), axes, 0.4, 0.1).replace("usemtl main", "usemtl back")
    outside = obj_text((points, faces)).partition("usemtl")[2]
    path = write(tmp_path / "s/04256520/abc" / file, f"{inside}usemtl{outside}")
    write(path.with_name("model.mtl"), "newmtl back\nKd 1 1 1\nnewmtl main\nKd 0 0.5 0\n")
    model, mesh = only(tmp_path / "s", tmp_path)
    assert_is_seat(mesh, SOFA, scale=2 / model.size[0])
    assert 1.9 < model.size[0] < 2.4
    assert len(mesh.polygons) == len(faces)
    outermost = [
        face for face in mesh.polygons if face.center.y < -0.49 * model.size[1] or face.center.z > 0.99 * model.size[2]
    ]
    assert [mesh.materials[face.material_index].name for face in outermost] == ["main"] * 2
    assert "green" in model.words.split()


def test_faces_that_only_overlap_are_parted(blender, tmp_path):
    points, faces = block((1, 1, 1))
    patch = np.array([(-0.2, -0.2, 1), (0.2, -0.2, 1), (0.2, 0.2, 1), (-0.2, 0.2, 1)])
    model = np.concatenate([points, patch]), [*faces, *(face[::-1] for face in faces), [8, 9, 10, 11]]
    write(tmp_path / "s/04379243/abc/model.obj", obj_text(model, SHAPENET_V1))
    _, mesh = only(tmp_path / "s", tmp_path)
    top, small = sorted((face for face in mesh.polygons if face.center.z > 0.9), key=lambda face: -face.area)
    assert 1e-4 < small.center.z - top.center.z < 1e-3


def test_an_archive_gives_its_rotation_size_and_credits(blender, tmp_path):
    catalogue = "license=CC BY 3.0\nprovider=A site\n"
    catalogue += entry(1, "Sofa", "/m/a.obj", (200, 90, 80), modelRotation="0 0 -1 0 1 0 1 0 0", creator="Zoë")
    files = {"m/a.obj": obj_text(seat((7, 5, 3)), SHAPENET_V1), "m/model.mtl": "newmtl main\nmap_Kd -s 1 1 1 t t.png\n"}
    _, mesh = only(archive(tmp_path / "a.sh3f", catalogue, files | {"m/t t.png": picture("blue")}), tmp_path)
    assert_is_seat(mesh, SOFA)
    assert (mesh["furnisher_author"], mesh["furnisher_licence"]) == ("Zoë", "CC BY 3.0")
    assert shader(mesh).inputs["Base Color"].links[0].from_node.image.packed_file


def test_no_path_in_an_archive_or_a_material_file_leads_outside(blender, tmp_path, monkeypatch):
    (scratch := tmp_path / "a/b/temporary").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    private = write(tmp_path / "private.png", picture("red"))
    files = {"../up.obj": obj_text(seat(SOFA), library="../up.mtl"), "../../up.png": picture("blue")}
    files["../../up.mtl"] = f"newmtl main\nmap_Kd up.png\nmap_Ks {private}\n"
    path = archive(tmp_path / "a/b/c.sh3f", entry(1, "Sofa", "../up.obj", (200, 90, 80)), files)
    only(path, tmp_path)
    written = {file for file in tmp_path.rglob("*") if file.is_file() and "cache" not in file.parts}
    assert written == {private, path}
    (image,) = blender.data.images
    assert image.filepath == image.packed_files[0].filepath == f"//textures/{image.name}.png"


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize("up", ["y", "z"])
def test_a_loose_obj_is_stood_up_and_turned_to_the_front(blender, tmp_path, turn, up):
    points, faces = seat(SOFA)
    points = points @ np.linalg.matrix_power([[0, -1, 0], [1, 0, 0], [0, 0, 1]], turn)
    write(tmp_path / "kit/sofa.obj", obj_text((points, faces), **({"axes": np.eye(3)} if up == "z" else {}), scale=100))
    write(tmp_path / "kit/License.txt", "By  Ann,\nCC BY 4.0")
    _, mesh = only(tmp_path / "kit", tmp_path)
    assert_is_seat(mesh, SOFA)
    assert mesh["furnisher_licence"] == "By Ann, CC BY 4.0"


def export(bpy, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), **options)
    else:
        kind = "GLB" if path.suffix == ".glb" else "GLTF_SEPARATE"
        bpy.ops.export_scene.gltf(filepath=str(path), export_format=kind, **options)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("sofa.glb", {"export_copyright": "Ann"}),
        ("sofa.gltf", {}),
        ("sofa.fbx", {}),
        ("sofa.fbx", {"axis_up": "Z", "axis_forward": "X", "apply_scale_options": "FBX_SCALE_ALL"}),
    ],
)
def test_a_hierarchy_in_gltf_or_fbx_is_measured_as_it_is_imported(blender, tmp_path, name, options):
    points, faces = seat(SOFA)
    root = add_object(blender, "Seat", (points[:8] / 2, faces[:6]))
    back = add_object(blender, "Back", (points[8:], faces[:12]), root)
    back.rotation_euler, back.location = (0.3, 0.5, 1.1), (1, 2, 3)
    root.scale, root.location = (2, 2, 2), (5, 0, 0)
    blender.context.view_layer.update()
    back.data.transform(back.matrix_world.inverted() @ root.matrix_world.normalized())
    export(blender, path := tmp_path / "kit" / name, **options)
    shape = fbx_shape(path.read_bytes()) if name.endswith("fbx") else Gltf(path).shape()
    assert np.linalg.norm(shape.points[:, None] - points - (5, 0, 0), axis=2).min(axis=0).max() < 1e-4
    model, mesh = only(path.parent, tmp_path)
    assert model.size == pytest.approx(SOFA, abs=1e-3)
    assert_is_seat(mesh, SOFA)
    assert mesh.get("furnisher_author") == options.get("export_copyright")


def test_a_kit_in_several_formats_counts_once(blender, tmp_path):
    add_object(blender, "Sofa", seat(SOFA))
    export(blender, tmp_path / "kit/GLTF format/sofa.glb")
    write(tmp_path / "kit/OBJ format/sofa.obj", obj_text(seat(SOFA)))
    assert "sofa.glb" in only(tmp_path / "kit", tmp_path)[0].asset


def test_blend_files_give_their_assets_or_their_named_objects(blender, tmp_path):
    (root := tmp_path / "library").mkdir()
    points, faces = seat(SOFA)
    sofa = add_object(blender, "Klippan", (points[:8], faces[:6]))
    add_object(blender, "Back", (points[8:], faces[:12]), sofa)
    sofa.location, sofa.rotation_euler = (4, 5, 0), (0, 0, 0.7)
    sofa.asset_mark()
    sofa.asset_data.tags.new("couch")
    sofa.asset_data.author, sofa.asset_data.license = "Ann", "CC BY 4.0"
    sofa.driver_add("location", 2).driver.expression = f"open({str(tmp_path / 'ran')!r}, 'w').write('')"
    shelves = add_object(blender, "Board", block((0.5, 0.35, 1.9)))
    shelves.modifiers.new("two", "ARRAY")
    group = blender.data.collections.new("Bookcase")
    group.objects.link(shelves)
    group.asset_mark()
    add_object(blender, "Chair", seat((0.5, 0.5, 0.9)))
    blender.ops.wm.save_as_mainfile(filepath=str(root / "a.blend"), copy=True, compress=True)
    blender.ops.wm.read_factory_settings(use_empty=True)
    for name, size in (("Chair", (0.45, 0.5, 0.9)), ("Chair.001", (0.45, 0.5, 0.9)), ("Floor", (5, 5, 0))):
        add_object(blender, name, seat(size))
    blender.ops.wm.save_as_mainfile(filepath=str(root / "c.blend"), copy=True)
    write(root / "b.blend", (root / "c.blend").read_bytes()[:3000])
    blender.ops.wm.read_factory_settings(use_empty=True)
    before = contents(blender)

    found = index(root, tmp_path)
    assert contents(blender) == before
    models = {model.category: model for model in found.models}
    assert len(found.models) == 3
    assert {kind: m.size for kind, m in models.items()} == {
        "sofa": SOFA,
        "bookcase": (1, 0.35, 1.9),
        "chair": (0.45, 0.5, 0.9),
    }
    assert [problem[:7] for problem in found.problems] == ["b.blend"]
    blender.context.preferences.filepaths.use_scripts_auto_execute = True
    mesh = importing.asset_mesh(models["sofa"].asset)
    assert_is_seat(mesh, SOFA)
    assert (mesh["furnisher_author"], mesh["furnisher_licence"]) == ("Ann", "CC BY 4.0")
    assert np.ptp(points_of(importing.asset_mesh(models["bookcase"].asset)), axis=0) == pytest.approx((1, 0.35, 1.9))
    assert not (tmp_path / "ran").exists()
    assert not blender.data.objects and not blender.data.libraries


def test_a_blend_file_or_a_collection_of_loose_parts_is_one_model(blender, tmp_path):
    (root := tmp_path / "library").mkdir()
    points, faces = seat(SOFA)
    parts = [add_object(blender, "Cube", (points[8 * i : 8 * i + 8], faces[:6])) for i in range(3)]
    blender.ops.wm.save_as_mainfile(filepath=str(root / "sofa.blend"), copy=True)
    blender.context.scene.collection.children.link(group := blender.data.collections.new("Couch"))
    for part in parts:
        group.objects.link(part)
    add_object(blender, "Wardrobe", block((1.8, 0.6, 2.2))).location.x = 3
    blender.ops.wm.save_as_mainfile(filepath=str(root / "things.blend"), copy=True)
    models = index(root, tmp_path).models
    assert [model.name for model in models] == ["sofa", "Couch", "Wardrobe"]
    for model in models[:2]:
        assert_is_seat(importing.asset_mesh(model.asset), SOFA)


@pytest.mark.parametrize("name", ["sofa.glb", "sofa.fbx", "sofa.obj"])
def test_importing_leaves_the_scene_alone_and_happens_once(blender, tmp_path, name):
    own = add_object(blender, "Own", seat(SOFA))
    path = tmp_path / "kit" / name
    write(path, obj_text(seat(SOFA))) if name.endswith("obj") else export(blender, path)
    blender.context.scene.unit_settings.scale_length = 0.01
    blender.context.view_layer.objects.active = own
    own.select_set(True)
    blender.ops.object.mode_set(mode="EDIT")
    before = contents(blender)
    model, mesh = only(path, tmp_path)
    assert_is_seat(mesh, SOFA)
    assert (blender.context.object, own.mode, own.select_get()) == (own, "EDIT", True)
    assert importing.asset_mesh(model.asset) == mesh
    assert set(contents(blender)) - set(before) == {repr(mesh), repr(mesh.materials[0])}
    mesh.vertices[0].co.x += 1
    assert_is_seat(importing.asset_mesh(model.asset), SOFA)


@pytest.mark.parametrize("name", ["a.obj", "a.glb", "a.fbx", "a.blend", "a.sh3f", "a.txt", "gone.obj"])
def test_a_broken_model_raises_and_changes_nothing(blender, tmp_path, name):
    if name != "gone.obj":
        write(tmp_path / name, b"nonsense")
    before = contents(blender)
    kind = name[2:] if name[2:] in ("blend", "sh3f") else "file"
    with pytest.raises(LibraryError, match=f"{name}.* cannot be imported"):
        importing.asset_mesh(f"{kind}:{tmp_path / name}#item=x")
    assert contents(blender) == before


def test_textures_survive_saving_moving_and_export(blender, tmp_path):
    rows = {name: ("Loveseat Sofa", SOFA, {"colour": name}) for name in ("red", "blue")}
    for model in index(future(tmp_path / "f", rows), tmp_path).models:
        blender.context.scene.collection.objects.link(blender.data.objects.new("o", importing.asset_mesh(model.asset)))
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    shutil.rmtree(tmp_path / "f")
    blender.ops.wm.open_mainfile(filepath=str(shutil.move(tmp_path / "room.blend", tmp_path / "cache")))
    assert sorted(tuple(image.pixels[4 * 40 : 4 * 40 + 3]) for image in blender.data.images) == [(0, 0, 1), (1, 0, 0)]
    export(blender, tmp_path / "out/room.glb")
    data = (tmp_path / "out/room.glb").read_bytes()
    tree = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    assert len(tree["images"]) == 2
    assert all("baseColorTexture" in material["pbrMetallicRoughness"] for material in tree["materials"])
