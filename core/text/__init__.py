"""From a prompt to a `Brief`, and CLIP. Asking whether CLIP is fetched loads no lexicon and nothing heavy."""

from ..brief import Brief
from ..room import Room
from .clip import Clip, load_clip

__all__ = ["Clip", "load_clip", "understand"]


def understand(prompt: str, room: Room, clip: Clip | None = None) -> Brief:
    """What an English prompt asks of a room, whose `objects` are the pieces that will be kept. Raises PromptError."""
    from .parse import parse

    return parse(prompt, room, clip)
