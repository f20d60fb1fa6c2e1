import bpy
import pytest

import likewise


@pytest.fixture(scope="session", autouse=True)
def enabled():
    likewise.register()
    yield
    likewise.unregister()  # the bpy wheel hangs at exit otherwise


@pytest.fixture(autouse=True)
def fresh_file(enabled, tmp_path, monkeypatch):
    monkeypatch.setenv("LIKEWISE_DATA", str(tmp_path / "user data"))
    bpy.ops.wm.read_homefile(use_empty=True)
