"""The sidebar's tab and the preferences. They only draw."""

from . import detected, preferences, sidebar

CLASSES = (*sidebar.FIRST, *detected.CLASSES, *sidebar.LAST, *preferences.CLASSES)
