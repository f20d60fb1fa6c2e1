import bpy
import pytest
from helpers.libraries import write_mixed_library

import likewise
from tools.fixtures.scenes import add_box


@pytest.fixture(scope="session", autouse=True)
def enabled():
    likewise.register()
    yield
    likewise.unregister()  # the bpy wheel hangs at exit otherwise


@pytest.fixture(autouse=True)
def fresh_file(enabled, tmp_path, monkeypatch):
    monkeypatch.setenv("LIKEWISE_DATA", str(tmp_path / "user data"))
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture(scope="session")
def library(enabled, tmp_path_factory):
    """Read once. Each test fills its own index from the shared one."""
    folder = tmp_path_factory.mktemp("library") / "Möbel 家具"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LIKEWISE_DATA", str(tmp_path_factory.mktemp("data")))
        bpy.ops.wm.read_homefile(use_empty=True)
        write_mixed_library(folder)
        assert likewise.index_library(folder, workers=1, share=True).failed == []
    return folder


@pytest.fixture
def match(library):
    """Finds an asset of the library by its name."""

    def find(name):
        probe = add_box("Probe", (0, 0, 0), (1, 1, 1))
        matches = likewise.rank_by_style(probe, library, name=name, fold=False)
        bpy.data.batch_remove([probe.data, probe])
        return next(each for each in matches if each.name == name)

    return find


@pytest.fixture
def asset_library(library):
    """The library's entry in Preferences."""
    libraries = bpy.context.preferences.filepaths.asset_libraries
    entry = libraries.new(name="Studio", directory=str(library))
    yield entry
    libraries.remove(entry)
