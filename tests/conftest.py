import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of optional sample data."""
    if "FURNISHER_DATA" not in os.environ:
        pytest.skip("FURNISHER_DATA is not set")
    return Path(os.environ["FURNISHER_DATA"])


@pytest.fixture
def blender():
    """bpy with an empty scene."""
    bpy = pytest.importorskip("bpy")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    return bpy
