"""Write the extension's zips to dist/, one a platform, with Blender's own builder."""

import argparse
import json
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path
from platform import machine

import bpy

from .dev import BLENDERS, ROOT, run

DIST = ROOT / "dist"
MANIFEST = ROOT / "blender_manifest.toml"
SHIPPED_FILES = ("__init__.py", "LICENSE")
SHIPPED_FOLDERS = ("addon", "core", "pretrained")
# Blender's name for each platform, and pip's.
WHEEL_TAGS = {
    "windows-x64": ["win_amd64"],
    "macos-arm64": ["macosx_12_0_arm64"],
    "macos-x64": ["macosx_11_0_x86_64"],
    "linux-x64": ["manylinux_2_28_x86_64", "manylinux2014_x86_64"],
}


def download_wheels(folder: Path, platform: str) -> None:
    """Fetch the pinned wheels for every Python that a supported Blender has."""
    for python in sorted({python for python, *_ in BLENDERS.values()}):
        run(
            *(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"),
            *(f"--python-version={python}", *(f"--platform={tag}" for tag in WHEEL_TAGS[platform])),
            *("--requirement=tools/requirements-bundled.txt", f"--dest={folder}"),
        )


def stage(folder: Path) -> None:
    """Copy what is shipped, and write a manifest that lists the wheels already in the folder."""
    for name in SHIPPED_FILES:
        shutil.copy(ROOT / name, folder)
    for name in SHIPPED_FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    wheels = json.dumps([f"./wheels/{wheel.name}" for wheel in sorted(folder.glob("wheels/*.whl"))], indent=2)
    manifest = MANIFEST.read_text(encoding="utf-8").replace("\nplatforms =", f"\nwheels = {wheels}\nplatforms =")
    (folder / MANIFEST.name).write_text(manifest, encoding="utf-8")


def this_platform() -> str:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    return f"{system}-{'arm64' if machine().lower() in ('arm64', 'aarch64') else 'x64'}"


def zip_path(platform: str) -> Path:
    manifest = tomllib.loads(MANIFEST.read_text(encoding="utf-8"))
    return DIST / f"{manifest['id']}-{manifest['version']}-{platform.replace('-', '_')}.zip"


def build(platforms: list[str]) -> None:
    builder = Path(bpy.utils.system_resource("SCRIPTS"), "addons_core/bl_pkg/cli/blender_ext.py")
    DIST.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as source, tempfile.TemporaryDirectory() as output:
        for platform in platforms:
            download_wheels(Path(source, "wheels"), platform)
        stage(Path(source))
        run(sys.executable, builder, "build", "--split-platforms", f"--source-dir={source}", f"--output-dir={output}")
        # The builder writes a zip for every platform of the manifest, also those whose wheels were not fetched.
        for platform in platforms:
            target = zip_path(platform)
            shutil.move(Path(output, target.name), target)
            run(sys.executable, builder, "validate", target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", choices=WHEEL_TAGS, action="append", help="build only this one; may be repeated")
    build(parser.parse_args().platform or list(WHEEL_TAGS))


if __name__ == "__main__":
    main()
