"""Registering, undo, and saved files."""

import subprocess
import sys

import furnisher


def test_registering_imports_nothing_heavy(blender):
    code = "import sys, furnisher; furnisher.register(); print({'torch', 'shapely', 'PIL'} & set(sys.modules)); "
    done = subprocess.run([sys.executable, "-c", code + "furnisher.unregister()"], capture_output=True, text=True)
    assert "set()" in done.stdout and "Traceback" not in done.stderr


def test_disabling_leaves_nothing_and_enabling_again_works(bpy, scene, bedroom):
    furnisher.unregister()
    assert not dir(bpy.ops.furnisher) and not hasattr(bpy.context.scene, "furnisher")
    assert not any("furnisher" in handler.__module__ for handler in bpy.app.handlers.depsgraph_update_post)
    furnisher.register()
    furnisher.register()
    bpy.ops.furnisher.clear()
    assert not scene.furniture()


def test_a_press_is_one_undo_step(bpy, scene):
    scene.floor()
    bpy.ops.ed.undo_push(message="Floor")
    states = [scene.state()]
    for seed in (1, 2):
        bpy.ops.furnisher.generate("EXEC_DEFAULT", True, seed=seed)
        states.append(scene.state())
    for step, state in ((bpy.ops.ed.undo, 1), (bpy.ops.ed.undo, 0), (bpy.ops.ed.redo, 1)):
        step()
        assert scene.state() == states[state]
    assert bpy.context.scene.furnisher.last.seed == 1


def test_a_saved_file_opens_whole_without_the_addon_and_goes_on_with_it(bpy, scene, bedroom, tmp_path):
    before = scene.state()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    furnisher.unregister()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    assert scene.state() == before
    furnisher.register()
    scene.select()
    bpy.ops.furnisher.clear()
    assert bpy.data.objects.keys() == ["Plane"]
