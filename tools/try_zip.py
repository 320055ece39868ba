"""Installs a zip into a throw-away Blender profile, and furnishes a room from a prompt with it.

Run it with a Python that has bpy and nothing else: `python -I tools/try_zip.py ZIP [FOLDER_WITH_CLIP]`.
"""

import importlib
import os
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

PACKAGE = "bl_ext.user_default.furnisher"
PROMPT = "a bedroom with a double bed, two nightstands and a desk"


def try_zip(profile: str, archive: str, clip: str | None = None) -> None:
    os.environ["BLENDER_USER_RESOURCES"] = profile
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    if PACKAGE not in bpy.context.preferences.addons or "torch" in sys.modules:
        raise SystemExit("The extension was not enabled, or enabling it loaded torch")
    bpy.ops.mesh.primitive_plane_add(size=4.4)
    bpy.ops.furnisher.generate(prompt=PROMPT, seed=1)
    pieces = Counter(obj.get("furnisher_category") for obj in bpy.data.objects)
    if (pieces["double_bed"], pieces["nightstand"], pieces["desk"]) != (1, 2, 1):
        raise SystemExit(f"The room is not as asked for: {pieces}")
    print(f"Blender {bpy.app.version_string} placed {sorted(filter(None, pieces))}")
    if clip:
        options = importlib.import_module(f"{PACKAGE}.core.options").Options(clip=Path(clip))
        model = importlib.import_module(f"{PACKAGE}.core.text").load_clip(options)
        couch, sofa, lamp = model.embed(["a couch", "a sofa", "a lamp"])
        print(f"CLIP: a couch is {couch @ sofa:.4f} like a sofa, and {couch @ lamp:.4f} like a lamp")
    for name in ("numpy", "torch", "shapely"):
        print(name, sys.modules[name].__version__, "from", Path(sys.modules[name].__path__[0]).parent)


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try_zip(folder, *(str(Path(argument).resolve()) for argument in sys.argv[1:]))
