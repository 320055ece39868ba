"""Runs an operator's work, a generator: to its end for a script, and a slice at a time behind a progress bar."""

import textwrap
import time
import traceback
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar

import bpy
from bpy.types import Context, Event, Operator

from ..core.errors import FurnisherError
from ..core.steps import mapped
from ..scene.survey import forget, redraw

T = TypeVar("T")
# What is being done, and the share of it that is. None: the next step is long, so the words are shown first.
Progress = tuple[str, float | None]
Steps = Generator[Progress, None, T]

AT_ONCE = 0.3  # seconds; work that ends sooner never shows a progress bar
SLICE = 0.08  # seconds of work between two redraws
NAVIGATION = ("MIDDLEMOUSE", "MOUSEMOVE", "INBETWEEN_MOUSEMOVE", "WHEEL", "TRACKPAD", "NDOF", "TIMER")


def labelled(text: str, shares: Generator[float, None, T]) -> Steps[T]:
    return mapped(lambda share: (text, share), shares)


@dataclass
class Running:
    steps: Steps[None]
    holds_scene: bool
    text: str = ""
    share: float = 0.0
    cleanup: ExitStack = field(default_factory=ExitStack)


class Plain(Operator):
    """An operator that implements `run`. Its faults become a message, never a traceback."""

    bl_options = {"UNDO"}

    @classmethod
    def why_not(cls, context: Context) -> str | None:
        """What the tooltip of the disabled button says."""
        return None

    @classmethod
    def poll(cls, context: Context) -> bool:
        if reason := cls.why_not(context):
            cls.poll_message_set(reason)
        return not reason

    def run(self, context: Context) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        if self.must_wait():
            return {"CANCELLED"}
        with self.reporting():
            self.run(context)
            forget()
            return {"FINISHED"}
        return {"CANCELLED"}

    def must_wait(self) -> bool:
        """Not part of `poll`: a button that greys out under the pointer stays grey until the pointer leaves it."""
        if (job := Job.running) and (job.holds_scene or isinstance(self, Job)):
            self.report({"ERROR"}, f"{job.text} is under way. Wait for it, or cancel it")
            return True
        return False

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except FurnisherError as error:
            self.report({"ERROR"}, str(error) if bpy.app.background else textwrap.fill(str(error), 80))
        except Exception as error:
            if bpy.app.debug_python:
                traceback.print_exc()
            self.report(
                {"ERROR"},
                f"Furnisher failed unexpectedly ({type(error).__name__}: {error}). "
                "Start Blender with --debug-python for details to report",
            )
        finally:
            redraw()


class Job(Plain):
    """An operator that implements `steps`. It changes the scene only after its last yield, so Esc is always safe."""

    running: ClassVar[Running | None] = None
    holds_scene = True  # while it runs the user may only look around, so what it has read stays true

    def steps(self, context: Context) -> Steps[None]:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        for _ in self.steps(context):
            pass

    def invoke(self, context: Context, event: Event) -> set[str]:
        if self.must_wait():
            return {"CANCELLED"}
        self._job = Job.running = job = Running(self.steps(context), self.holds_scene)
        job.cleanup.callback(job.steps.close)
        outcome = self._advance(context, AT_ONCE)
        if outcome == {"RUNNING_MODAL"}:
            manager = context.window_manager
            job.cleanup.callback(manager.event_timer_remove, manager.event_timer_add(0.01, window=context.window))
            job.cleanup.callback(lambda: bpy.context.workspace and bpy.context.workspace.status_text_set(None))
            manager.modal_handler_add(self)
        return outcome

    def modal(self, context: Context, event: Event) -> set[str]:
        if Job.running is not self._job:
            return {"CANCELLED", "PASS_THROUGH"}
        if event.type == "ESC" and event.value == "PRESS":
            Job.stop()
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self._advance(context, SLICE)
        return {"RUNNING_MODAL"} if self.holds_scene and not event.type.startswith(NAVIGATION) else {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        Job.stop()

    @staticmethod
    def stop() -> None:
        job, Job.running = Job.running, None
        if job:
            job.cleanup.close()
            forget()
            redraw()

    def _advance(self, context: Context, seconds: float) -> set[str]:
        job, deadline, outcome = self._job, time.monotonic() + seconds, {"CANCELLED"}
        with self.reporting():
            for text, share in job.steps:
                if share is None or time.monotonic() > deadline:
                    job.text, job.share = text, share or 0.0
                    context.workspace.status_text_set(f"{job.text}: {job.share:.0%}. Esc cancels")
                    return {"RUNNING_MODAL"}
            outcome = {"FINISHED"}
        Job.stop()
        return outcome


class Cancel(Operator):
    """Stop the work that is running, as Esc does in the window where it began"""

    bl_idname = "furnisher.cancel"
    bl_label = "Cancel"

    def execute(self, context: Context) -> set[str]:
        Job.stop()
        return {"FINISHED"}


CLASSES = (Cancel,)
