import json
import math
import struct
from dataclasses import replace

import numpy as np
import pytest

bpy = pytest.importorskip("bpy")

from mathutils import Matrix, Vector  # noqa: E402

from furnisher.core.brief import Brief  # noqa: E402
from furnisher.core.categories import CATEGORIES  # noqa: E402
from furnisher.core.decor import KINDS, STYLES, decorate  # noqa: E402
from furnisher.core.room import Piece, Room  # noqa: E402
from furnisher.scene import props  # noqa: E402
from furnisher.scene.place import place_room  # noqa: E402

pytestmark = pytest.mark.usefixtures("blender")

BEDROOM = Room(
    floor=((0, 0), (4, 0), (4, 4), (0, 4)),
    objects=(
        Piece("double_bed", (2, 2.9, 0), (1.8, 2.15, 1.05)),
        *(Piece("nightstand", (x, 3.78, 0), (0.5, 0.42, 0.55)) for x in (0.8, 3.2)),
        Piece("desk", (0.35, 1, 0), (1.2, 0.65, 0.75), math.pi / 2, name="writing desk", look="oak"),
    ),
    seed=10**17,
    style="classic",
)


def place(room, frame=None, unit=1.0):
    objects = place_room(room, bpy.context.scene.collection, frame or Matrix.Identity(4), owner="floor", unit=unit)
    bpy.context.view_layer.update()
    return objects


def add_box(name, low, high, parent=None):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(Vector(low) + Vector(high)) / 2, scale=Vector(high) - Vector(low))
    obj = bpy.context.object
    obj.name = name
    if parent:
        obj.parent, obj.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    return obj


@pytest.mark.parametrize("unit", [1.0, 0.01])
def test_pieces_stand_where_the_room_says(unit):
    room, frame = decorate(BEDROOM, Brief(), extras=True), Matrix.Translation((5, -2, 1)) @ Matrix.Rotation(0.4, 4, "Z")
    objects = place(room, frame, unit)
    for obj, piece in zip(objects, (*room.objects, *room.decor), strict=True):
        assert (obj.matrix_world.translation - frame @ (Vector(piece.location) / unit)).length < 1e-4 / unit
        assert math.remainder(obj.rotation_euler.z - piece.yaw - 0.4, math.tau) == pytest.approx(0, abs=1e-5)
        assert tuple(obj.dimensions * unit) == pytest.approx(piece.size, abs=1e-3)
        assert obj[props.CATEGORY] == piece.category
        assert obj.parent == (None if piece.support is None else objects[piece.support])
        assert props.is_untouched(obj)
    assert objects[1].data == objects[2].data
    lights = [obj for obj in bpy.data.objects if obj.type == "LIGHT"]
    assert [light.parent[props.CATEGORY] for light in lights] == ["table_lamp"] * 3
    for light in lights:
        assert props.CATEGORY not in light
        assert 0.2 < (light.matrix_world.translation - light.parent.matrix_world.translation).length * unit < 0.5


@pytest.mark.parametrize("style", STYLES)
def test_meshes_are_valid(style):
    objects = tuple(Piece(name, (0, 0, 0), row.usual) for name, row in CATEGORIES.items())
    decor = tuple(Piece(name, (0, 0, 0), kind.size) for name, kind in KINDS.items())
    for obj in place(Room(BEDROOM.floor, objects=objects, decor=decor, style=style)):
        assert not obj.data.validate(), obj.name
        assert obj.data.uv_layers.active.active_render
        assert any(child.type == "LIGHT" for child in obj.children) == obj.name.endswith(("Lamp", "Sconce"))


@pytest.mark.parametrize("edit", ["move", "vertex", "material", "modifier", "rename"])
def test_an_edited_piece_is_the_users(edit):
    bed, *_ = place(BEDROOM)
    bed[props.PINNED] = True
    assert props.is_untouched(bed)
    if edit == "move":
        bed.location.x += 0.01
    elif edit == "vertex":
        bed.data.vertices[7].co.z += 0.01
    elif edit == "material":
        bed.data.materials[0] = bpy.data.materials.new("Mine")
    elif edit == "modifier":
        bed.modifiers.new("Bevel", "BEVEL")
    else:
        bed.name = "My bed"
    assert not props.is_untouched(bed)


def test_a_saved_file_keeps_stamps_and_textures(tmp_path):
    place(decorate(BEDROOM, Brief(), extras=True))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    assert all(props.is_untouched(obj) for obj in bpy.data.objects if obj.type == "MESH")
    assert {tuple(image.size) for image in bpy.data.images} == {(512, 512), (8, 8)}
    shown = [material.node_tree.nodes.active for material in bpy.data.materials if "fabric" in material.name]
    assert {node.image.colorspace_settings.is_data for node in shown} == {False}


def test_materials_survive_gltf(tmp_path):
    place(BEDROOM)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "room.glb"))
    data = (tmp_path / "room.glb").read_bytes()
    exported = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["materials"]
    assert len(exported) == len(bpy.data.materials) > 4
    for material in exported:
        shading = material["pbrMetallicRoughness"]
        if "wood" in material["name"]:
            assert "baseColorTexture" in shading
        else:
            shader = bpy.data.materials[material["name"]].node_tree.nodes["Principled BSDF"]
            assert shading["baseColorFactor"] == pytest.approx(tuple(shader.inputs["Base Color"].default_value))


def test_new_pieces_take_the_palette_of_those_that_stay():
    _, nightstand, *_ = place(BEDROOM)
    kept = replace(BEDROOM.objects[1], handle=nightstand.name)
    for seed in range(6):
        (new,) = place(replace(BEDROOM, objects=(kept, BEDROOM.objects[2]), seed=seed))
        assert list(new.data.materials) == list(nightstand.data.materials)


def test_decor_drops_onto_the_users_model():
    """Its box is 0.9 m high, but the top is at 0.7 m and a block stands where the vase was planned."""
    top = add_box("Table", (1.4, 1.6, 0.65), (2.6, 2.4, 0.7))
    add_box("Block", (1.85, 1.6, 0.7), (1.95, 2.4, 1.2), top)
    table = Piece("dining_table", (2, 2, 0), (1.2, 0.8, 0.9), handle="Table")
    book = Piece("book", (2.4, 2, 0.9), (0.16, 0.23, 0.03), support=0)
    decor = (Piece("vase", (1.98, 2, 0.9), (0.2, 0.2, 0.3), support=0), book, replace(book, location=(2.4, 2, 0.93)))
    vase, *books = place(Room(BEDROOM.floor, objects=(table,), decor=decor))
    assert [obj.matrix_world.translation.z for obj in (vase, *books)] == pytest.approx([0.7, 0.7, 0.73])
    assert vase.matrix_world.translation.x > 2.0
    assert vase.parent == top


def test_a_library_model_is_scaled_and_carries_decor(tmp_path, caplog):
    from furnisher.core.assets import choose_assets
    from furnisher.core.options import Options

    add_box("Body", (-0.25, -0.21, 0), (0.25, 0.21, 0.48))
    add_box("Gallery", (-0.25, 0.2, 0.48), (0.25, 0.21, 0.55))
    (tmp_path / "library").mkdir()
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "library/nightstand.glb"))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    room = choose_assets(BEDROOM, Options(libraries=(tmp_path / "library",), cache=tmp_path / "cache"), None, [1, 2])
    room = decorate(room, Brief(), extras=True)
    objects = place(room)
    assert objects[1].data == objects[2].data
    assert objects[1][props.ASSET] == room.objects[1].asset
    assert tuple(objects[1].dimensions) == pytest.approx(room.objects[1].size, abs=1e-3)
    lamp = next(obj for obj in objects[1].children if obj[props.CATEGORY] == "table_lamp")
    assert lamp.matrix_world.translation.z == pytest.approx(room.objects[1].size[2] * 0.48 / 0.55, abs=1e-3)
    assert np.array(lamp.matrix_world.to_scale()) == pytest.approx(1)

    (tmp_path / "library/nightstand.glb").unlink()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    assert props.ASSET not in place(room)[1]
    assert "stands in" in caplog.text
