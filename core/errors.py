"""Faults that the user can act on. Their text is shown as it is, without a traceback."""


class FurnisherError(Exception):
    """Its message names the cause and, where there is one, the likely fix."""


class RoomError(FurnisherError):
    """A room, or the file or scene that it comes from, cannot be furnished as given."""


class PromptError(FurnisherError):
    """A prompt cannot be followed."""


class ModelError(FurnisherError):
    """Weights are missing or damaged, or torch or the device cannot be used."""


class LibraryError(FurnisherError):
    """An asset library, or a model in it, cannot be read."""
