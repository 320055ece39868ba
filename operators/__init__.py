"""Blender's operators and stored settings. They gather settings, call `core` and `scene`, and report."""

from . import asking, correct, example, furnish, job, pieces, preferences, settings

CLASSES = tuple(
    cls for part in (settings, job, preferences, furnish, pieces, correct, asking, example) for cls in part.CLASSES
)
