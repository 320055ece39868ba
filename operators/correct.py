"""Correcting what was detected: room types, categories, fronts, doors, windows and clear areas."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object
from bpy_extras import view3d_utils
from mathutils import Vector
from mathutils.geometry import intersect_line_plane

from ..core.errors import RoomError
from ..scene import props, survey
from ..scene.target import last_floors, select_only, selection, target_floors
from .furnish import leave_edit_mode
from .job import NAVIGATION, Plain
from .pieces import NO_PIECE, editable, selected_roots
from .settings import AUTO, CATEGORY_MENU, ROOM_TYPE_ITEMS, chosen

MARKER_ITEMS = [
    ("DOOR", "Door", "The floor in front of it stays free"),
    ("WINDOW", "Window", "Nothing tall stands in front of it"),
    ("KEEP_CLEAR", "Keep Clear", "Floor that stays free, and may be walked on"),
]
MARK_ITEMS = [
    (AUTO, "Automatic", "Detect what it is"),
    *MARKER_ITEMS,
    ("OBSTACLE", "Obstacle", "It is never moved, and furniture keeps out of it"),
    ("IGNORE", "Ignored", "As if it were not there"),
]


class OnObject(Plain):
    object: StringProperty(description="Its name. Empty: the selection", options={"SKIP_SAVE", "HIDDEN"})

    def objects(self, context: Context) -> list[Object]:
        if self.object and self.object not in context.scene.objects:
            raise RoomError(f'There is no object "{self.object}".')
        if not (objects := [context.scene.objects[self.object]] if self.object else self.selected(context)):
            raise RoomError("Nothing that this applies to is selected.")
        return editable(objects)

    def selected(self, context: Context) -> list[Object]:
        return selected_roots(context) or selection(context)


def _store(obj: Object, key: str, value: str | None) -> None:
    if value:
        obj[key] = value
    elif key in obj:
        del obj[key]


class SetRoomType(OnObject):
    """What the room on this floor is for"""

    bl_idname = "furnisher.set_room_type"
    bl_label = "Room Type"
    room_type: EnumProperty(name="Room Type", items=ROOM_TYPE_ITEMS)

    def selected(self, context: Context) -> list[Object]:
        return target_floors(context)

    def run(self, context: Context) -> None:
        for floor in self.objects(context):
            _store(floor, props.ROOM_TYPE, chosen(self.room_type))
        context.scene.furnisher.room_type = AUTO  # from now on the floors say


class Mark(OnObject):
    """Say what an object is"""

    bl_idname = "furnisher.mark"
    bl_label = "Treat As"
    kind: EnumProperty(name="Treat As", items=[("", "Room", ""), *MARK_ITEMS, *CATEGORY_MENU])

    def run(self, context: Context) -> None:
        kind = chosen(self.kind)
        for obj in self.objects(context):
            _store(obj, props.ROLE, kind if kind in props.ROLES else None)
            if props.SIZE not in obj or (kind and kind not in props.ROLES):  # a generated piece keeps its category
                _store(obj, props.CATEGORY, None if kind in props.ROLES else kind)


class TurnFront(OnObject):
    """Take the next side as this piece's front, which the overlay shows as an arrow. The object stays as it is"""

    bl_idname = "furnisher.turn_front"
    bl_label = "Turn Front"

    def run(self, context: Context) -> None:
        objects, rooms = self.objects(context), survey.read_target(context)
        from ..scene.read import front_axis

        found = [(room, piece) for room in rooms for obj in objects if (piece := room.piece_of(obj))]
        if not found:
            raise RoomError(f"{NO_PIECE}.")
        for room, piece in found:
            obj = bpy.data.objects[piece.handle]
            obj[props.FRONT] = front_axis(room, piece, 1)
            _store(obj, props.STAMP, None)  # a generated piece is now the user's


class CorrectOpening(Plain):
    bl_idname = "furnisher.correct_opening"
    bl_label = "Correct Opening"
    room: IntProperty(min=0, options={"SKIP_SAVE"})
    index: IntProperty(min=0, options={"SKIP_SAVE"})
    remove: BoolProperty(options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return "This is no opening" if properties.remove else "Take a door for a window, or a window for a door"

    def run(self, context: Context) -> None:
        rooms = survey.read_target(context)
        from ..scene.markers import add_marker_over, is_marker

        if self.room >= len(rooms) or self.index >= len(rooms[self.room].room.openings or ()):
            raise RoomError("That opening is no longer there.")
        room = rooms[self.room]
        opening = (room.room.openings or ())[self.index]
        role = "ignore" if self.remove else "window" if opening.kind == "door" else "door"
        leave_edit_mode(context)
        room.remember()
        source = bpy.data.objects.get(opening.extra.get("object", ""))
        if source and is_marker(source):
            if source.select_get():
                select_only(context, [bpy.data.objects[room.floor]])
            bpy.data.objects.remove(source)
        elif source and not source.library:
            source[props.ROLE] = "ignore"
        # What was marked or named may hide a gap in the wall, which the marker then has to answer for.
        context.view_layer.update()
        now = survey.read_floors(context, [bpy.data.objects[room.floor]])
        middle = (Vector(opening.start) + Vector(opening.end)) / 2
        reach = (Vector(opening.start) - middle).length
        others = [(Vector(o.start) + Vector(o.end)) / 2 for one in now for o in one.room.openings or ()]
        if not self.remove or any((other - middle).length < reach for other in others):
            add_marker_over(room, role, opening)


class AddMarker(Plain):
    bl_idname = "furnisher.add_marker"
    bl_label = "Add Marker"
    bl_options = {"REGISTER", "UNDO"}
    kind: EnumProperty(name="Kind", items=MARKER_ITEMS)
    location: FloatVectorProperty(
        name="Near", description="By default the 3D cursor", subtype="TRANSLATION", options={"SKIP_SAVE"}
    )
    width: FloatProperty(name="Width", description="In metres", default=0.9, min=0.3, max=20, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        if properties.kind == "KEEP_CLEAR":
            return "Click on the floor to keep an area free, then move and scale its box"
        return f"Click on a wall, or near the floor's edge, to add a {properties.kind.lower()} there"

    @classmethod
    def why_not(cls, context: Context) -> str | None:
        return None if selection(context) or last_floors(context) else "Select a floor"

    def invoke(self, context: Context, event: Event) -> set[str]:
        if not context.area or context.area.type != "VIEW_3D":
            return self.execute(context)
        context.window.cursor_modal_set("CROSSHAIR")
        context.workspace.status_text_set(f"Click where the {self.kind.lower().replace('_', ' ')} is. Esc cancels")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.value != "PRESS" or event.type not in {"LEFTMOUSE", "RIGHTMOUSE", "ESC"}:
            return {"PASS_THROUGH" if event.type.startswith(NAVIGATION) else "RUNNING_MODAL"}
        self.cancel(context)
        if event.type == "LEFTMOUSE":
            with self.reporting():
                self.location = self._clicked(context, event)
                return self.execute(context)
        return {"CANCELLED"}

    def cancel(self, context: Context) -> None:
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)

    def _clicked(self, context: Context, event: Event) -> Vector:
        """Where the click meets a wall or, failing that, the floor's level."""
        region = next(region for region in context.area.regions if region.type == "WINDOW")
        view = region, region.data, (event.mouse_x - region.x, event.mouse_y - region.y)
        start, way = view3d_utils.region_2d_to_origin_3d(*view), view3d_utils.region_2d_to_vector_3d(*view)
        room = self._rooms(context)[0]
        level = intersect_line_plane(start, start + way, room.frame.translation, Vector((0, 0, 1)))
        for _ in range(16 if self.kind != "KEEP_CLEAR" else 0):
            hit, start, normal, _, obj, _ = context.scene.ray_cast(context.evaluated_depsgraph_get(), start, way)
            height = (start.z - room.frame.translation.z) * room.unit
            if not hit or height < 0.02:
                break
            if abs(normal.z) < 0.5 and height < room.room.height and not room.piece_of(obj.original):
                return start
            start += way * 0.002 / room.unit
        if level is None:
            raise RoomError("Look at the floor from above, then click on it.")
        return level

    def _rooms(self, context: Context) -> list[Any]:
        if not (rooms := survey.read_target(context)):
            raise RoomError("Nothing is selected. Select the floor.")
        return rooms

    def run(self, context: Context) -> None:
        rooms = self._rooms(context)
        from ..scene.markers import SIZES, add_marker_near

        if not self.properties.is_property_set("location"):
            self.location = context.scene.cursor.location
        if not self.properties.is_property_set("width"):
            self.width = SIZES[self.kind.lower()][0]
        leave_edit_mode(context)
        for room in rooms:
            room.remember()
        select_only(context, [add_marker_near(rooms, self.kind.lower(), self.location, self.width)])


class Refresh(Plain):
    """Read the scene again. One as large as this is not read after every change"""

    bl_idname = "furnisher.refresh"
    bl_label = "Read Again"
    bl_options = set()

    def run(self, context: Context) -> None:
        survey.refresh(context)


CLASSES = (SetRoomType, Mark, TurnFront, CorrectOpening, AddMarker, Refresh)
