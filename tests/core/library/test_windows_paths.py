"""What can be tested of Windows without it."""

from pathlib import PureWindowsPath as Windows

import pytest

from likewise.core.library import files
from likewise.core.library.paths import linked_by, named_by, on_drive


@pytest.mark.parametrize("root", [r"D:\Assets", r"\\nas\share\Assets"])
@pytest.mark.parametrize(
    ("link", "expected"),
    [
        (r"//parts\leg.blend", r"chairs\parts\leg.blend"),
        (r"//..\leg.blend", r"chairs\..\leg.blend"),
        (r"C:\Kit\leg.blend", r"C:\Kit\leg.blend"),
        (r"\\server\kit\leg.blend", r"\\server\kit\leg.blend"),
    ],
)
def test_a_link_leads_to_its_file_from_any_library(root, link, expected):
    assert Windows(root) / linked_by("chairs/chair.blend", link) == Windows(root) / expected


def test_an_address_in_a_mesh_file_may_be_absolute():
    assert named_by("a/b.gltf", r"C:\Kit\b.bin") == "C:/Kit/b.bin"
    assert named_by("a/b.gltf", "/kit/b.bin") == "/kit/b.bin"
    assert named_by("a/b.obj", r"materials\b.mtl") == "a/materials/b.mtl"


@pytest.mark.parametrize(
    ("real", "real_drive", "expected"),
    [
        (r"\\nas\share\Assets", r"\\NAS\share", r"Z:\Assets"),
        (r"C:\Studio\Assets", r"C:\Studio", r"Z:\Assets"),
        (r"E:\Assets", "Z:\\", r"E:\Assets"),
    ],
)
def test_a_library_stays_on_its_mapped_drive_unless_a_link_leads_off_it(real, real_drive, expected):
    assert str(on_drive("Z:\\", Windows(real), Windows(real_drive))) == expected


def test_a_file_that_is_open_elsewhere_is_waited_for(monkeypatch):
    monkeypatch.setattr(files, "IN_USE_SECONDS", 0)
    refusals = [PermissionError] * (files.IN_USE_ATTEMPTS + 4)

    def replace():
        if refusals:
            raise refusals.pop()

    with pytest.raises(PermissionError):
        files.once_free(replace)
    files.once_free(replace)
    assert not refusals
