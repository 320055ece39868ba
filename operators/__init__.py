"""Blender's operators and stored settings. They gather settings, call `core` and `scene`, and report."""

from . import asking, correct, example, furnish, pieces, preferences, settings

CLASSES = tuple(
    cls for part in (settings, preferences, furnish, pieces, correct, asking, example) for cls in part.CLASSES
)
