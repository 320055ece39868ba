"""The settings of this computer, and the operators that prepare it: libraries, CLIP and the device."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context, Event, PropertyGroup

from ..core.advice import require
from ..core.errors import FurnisherError, LibraryError, ModelError
from ..core.options import Options
from .job import Job, Plain, Steps, labelled

ADDON = __name__.rsplit(".", 2)[0]
DEVICE_ITEMS = [
    ("AUTO", "Automatic", "A GPU where there is one"),
    ("CPU", "CPU", ""),
    ("CUDA", "CUDA", "An NVIDIA GPU; needs the CUDA build of Furnisher"),
    ("MPS", "Apple GPU", ""),
]
# Whether each choice of device works, and why, as last found out. Finding out loads torch, so drawing never does.
device_status: dict[str, tuple[bool, str]] = {}


class Library(PropertyGroup):
    path: StringProperty(name="Path", description="A folder or a file of models", subtype="FILE_PATH")
    use: BoolProperty(name="Use", description="Choose models from this library", default=True)
    summary: StringProperty()
    problems: StringProperty()


class Stored:
    device: EnumProperty(name="Device", description="What runs the model", items=DEVICE_ITEMS)
    weights: StringProperty(
        name="Weights", description="A model made by 'furnisher train'. Empty: the bundled one", subtype="FILE_PATH"
    )
    libraries: CollectionProperty(type=Library)
    use_clip: BoolProperty(name="Use CLIP", description="Use CLIP for prompts, once it is there", default=True)
    clip: StringProperty(
        name="CLIP Folder", description="A folder that has CLIP's weights. Empty: the download", subtype="DIR_PATH"
    )
    cache: StringProperty(
        name="Cache", description="For library indexes and CLIP. Empty: your cache folder", subtype="DIR_PATH"
    )


class SessionPreferences(Stored, PropertyGroup):
    """Stands in where a script registered the package, and Blender has no entry for the add-on."""

    @classmethod
    def register(cls) -> None:
        bpy.types.WindowManager.furnisher = PointerProperty(type=cls)

    @classmethod
    def unregister(cls) -> None:
        del bpy.types.WindowManager.furnisher


def preferences(context: Context) -> Any:
    addon = context.preferences.addons.get(ADDON)
    return addon.preferences if addon and addon.preferences else context.window_manager.furnisher


def as_path(text: str) -> Path | None:
    """As browsed to, typed or pasted with its quotes."""
    text = text.strip().strip('"')
    return Path(bpy.path.abspath(text)).expanduser().resolve() if text else None


def computer_options(context: Context) -> Options:
    stored = preferences(context)
    return Options(
        device=stored.device.lower(),
        weights=as_path(stored.weights),
        libraries=tuple(path for library in stored.libraries if library.use and (path := as_path(library.path))),
        cache=as_path(stored.cache),
        clip=stored.use_clip and (as_path(stored.clip) or True),
    )


def check_device(name: str) -> None:
    """Loads torch, and notes which device is in use, or why none can be."""
    try:
        require("torch")
        from ..core.model.device import choose_device

        device, reason = choose_device(name)
    except ModelError as error:
        device_status[name] = False, str(error)
        raise
    device_status[name] = True, f"Runs on {device.type.upper()}: {reason}"


class CheckModel(Job):
    """Load torch and the weights, and show which device runs them"""

    bl_idname = "furnisher.check_model"
    bl_label = "Check"
    bl_options = set()

    def steps(self, context: Context) -> Steps[None]:
        options = computer_options(context)
        yield "Loading the model", None
        check_device(options.device)
        from ..core.model.weights import load_model

        load_model(options.weights)
        self.report({"INFO"}, f"The weights load. {device_status[options.device][1]}")


class AddLibrary(Plain):
    """Add 3D-FUTURE, ShapeNet, an asset library, a folder of models, or a .blend or .sh3f file"""

    bl_idname = "furnisher.add_library"
    bl_label = "Add Library"
    bl_options = set()
    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
    browsed: BoolProperty(options={"SKIP_SAVE", "HIDDEN"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        self.browsed = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Context) -> None:
        self.layout.label(text="Open a folder, or pick")
        self.layout.label(text="a .blend or .sh3f file")

    def run(self, context: Context) -> None:
        path, libraries = as_path(self.filepath), preferences(context).libraries
        if not path or not path.exists():
            raise LibraryError(f"There is no library at {self.filepath!r}")
        paths = [as_path(library.path) for library in libraries]
        if path not in paths:
            libraries.add().path = str(path)
            context.preferences.is_dirty = True
        index = [*paths, path].index(path)
        if not self.browsed:
            for _ in index_library(context, index):
                pass
            return
        # The browser's window is about to close, and a modal operator would end with it.
        window = context.window_manager.windows[0]
        bpy.app.timers.register(lambda: _start_indexing(window, index), first_interval=0.1)


def _start_indexing(window: bpy.types.Window, index: int) -> None:
    manager = bpy.context.window_manager
    showing = (one for one in manager.windows if any(area.type == "PREFERENCES" for area in one.screen.areas))
    with bpy.context.temp_override(window=next(showing, window)):
        try:
            bpy.ops.furnisher.index_library("INVOKE_DEFAULT", index=index)
        except RuntimeError:  # the library's row shows why
            return


def _library(context: Context, index: int) -> Any:
    if not 0 <= index < len(libraries := preferences(context).libraries):
        raise LibraryError(f"There is no library number {index}")
    return libraries[index]


def index_library(context: Context, index: int) -> Steps[str]:
    from ..core.assets import open_library

    text, summary, problems = _library(context, index).path, "Not indexed to the end", ""
    try:
        if not (path := as_path(text)):
            raise LibraryError("Choose the library's folder or file first")
        library = yield from labelled(f"Indexing {path.name}", open_library(path, computer_options(context).cache))
        summary, problems = library.summary, "\n".join(library.problems[:5])
        return summary
    except FurnisherError as error:
        summary, problems = "", str(error)
        raise
    finally:
        for entry in preferences(context).libraries:  # the list may have been edited meanwhile
            if entry.path == text:
                entry.summary, entry.problems = summary, problems


class IndexLibrary(Job):
    """Look through the library now. Otherwise the next press does"""

    bl_idname = "furnisher.index_library"
    bl_label = "Index Library"
    bl_options = set()
    holds_scene = False
    index: IntProperty(options={"SKIP_SAVE"})

    def steps(self, context: Context) -> Steps[None]:
        self.report({"INFO"}, (yield from index_library(context, self.index)))


class RemoveLibrary(Plain):
    """Take the library off this list. Its files stay"""

    bl_idname = "furnisher.remove_library"
    bl_label = "Remove Library"
    bl_options = set()
    index: IntProperty(options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        _library(context, self.index)
        preferences(context).libraries.remove(self.index)
        context.preferences.is_dirty = True


class FetchClip(Job):
    """Download CLIP's weights from huggingface.co, once. With them prompts may use rarer words and describe looks"""

    bl_idname = "furnisher.fetch_clip"
    bl_label = "Download CLIP (605 MB)"
    bl_options = set()
    holds_scene = False

    @classmethod
    def why_not(cls, context: Context) -> str | None:
        return None if bpy.app.online_access else "Online access is off: allow it in Preferences > System > Network"

    def steps(self, context: Context) -> Steps[None]:
        from ..core.text.clip import fetch_clip

        yield "Downloading CLIP", None
        folder = yield from labelled("Downloading CLIP", fetch_clip(computer_options(context).cache))
        self.report({"INFO"}, f"CLIP is in {folder}")


CLASSES = (Library, SessionPreferences, CheckModel, AddLibrary, IndexLibrary, RemoveLibrary, FetchClip)
