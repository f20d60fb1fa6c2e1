import bpy
import pytest

import likewise


@pytest.fixture(scope="session", autouse=True)
def enabled():
    likewise.register()
    yield
    likewise.unregister()  # the bpy wheel hangs at exit otherwise


@pytest.fixture(autouse=True)
def fresh_file(enabled):
    bpy.ops.wm.read_homefile(use_empty=True)
