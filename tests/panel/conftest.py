from types import SimpleNamespace

import pytest

import furnisher

L_SHAPE = [(0, 0), (5.2, 0), (5.2, 3.2), (3.6, 3.2), (3.6, 4.4), (0, 4.4)]


@pytest.fixture
def bpy(blender, tmp_path):
    """Blender with the package registered, as a script does it."""
    furnisher.register()
    blender.context.window_manager.furnisher.cache = str(tmp_path / "cache")
    yield blender
    furnisher.unregister()


@pytest.fixture
def scene(bpy):
    """What a user does in a scene, and sees of it."""

    def select(*objects):
        for obj in bpy.context.view_layer.objects:
            obj.select_set(obj in objects)
        bpy.context.view_layer.objects.active = objects[0] if objects else None

    def mesh(name, vertices, faces, location=(0, 0, 0)):
        data = bpy.data.meshes.new(name)
        data.from_pydata(vertices, [], faces)
        obj = bpy.data.objects.new(name, data)
        obj.location = location
        bpy.context.scene.collection.objects.link(obj)
        bpy.context.view_layer.update()
        return obj

    def floor(name="Plane", outline=L_SHAPE, location=(0, 0, 0)):
        obj = mesh(name, [(x, y, 0) for x, y in outline], [range(len(outline))], location)
        select(obj)
        return obj

    def box(name, location, size):
        corners = [(x * size[0], y * size[1], z * size[2]) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (0, 1)]
        faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        return mesh(name, corners, faces, location)

    def furniture(ending=""):
        """The generated pieces whose category ends so, without decor."""
        made = [obj for obj in bpy.context.scene.objects if "furnisher_owner" in obj and not obj.get("furnisher_decor")]
        return [obj for obj in made if obj.get("furnisher_category", "").endswith(ending) and obj.type == "MESH"]

    def place(obj):
        bpy.context.view_layer.update()
        return tuple(round(value, 4) for row in obj.matrix_world for value in row)

    def layout():
        return sorted((obj["furnisher_category"], place(obj)) for obj in furniture())

    def state():
        blocks = [sorted(getattr(bpy.data, kind).keys()) for kind in ("meshes", "materials", "lights", "collections")]
        return blocks, sorted((obj.name, obj.parent and obj.parent.name, place(obj)) for obj in bpy.data.objects)

    return SimpleNamespace(
        select=select, mesh=mesh, floor=floor, box=box, furniture=furniture, place=place, layout=layout, state=state
    )


@pytest.fixture
def bedroom(bpy, scene):
    """The floor of a bedroom that has just been generated."""
    floor = scene.floor()
    assert bpy.ops.furnisher.generate(room_type="BEDROOM", prompt="a double bed and two nightstands") == {"FINISHED"}
    return floor
