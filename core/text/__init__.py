"""From a prompt to a `Brief`, and CLIP."""

from .clip import Clip, load_clip

__all__ = ["Clip", "load_clip"]
