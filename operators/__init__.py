"""Blender's operators and stored settings. They gather settings, call `core` and `scene`, and report."""

from . import correct, example, furnish, pieces, preferences, settings, wanted

CLASSES = tuple(
    cls for part in (settings, preferences, furnish, pieces, correct, wanted, example) for cls in part.CLASSES
)
