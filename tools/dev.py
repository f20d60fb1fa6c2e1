#!/usr/bin/env python3
"""Set up an environment with Blender's `bpy` wheel under .venv/, and run one job in it.

Arguments after the job's name go to the job.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENTS = ROOT / ".venv"
# Each Blender's Python, bpy wheel and own NumPy.
BLENDERS = {
    "4.2": ("3.11", "bpy==4.2.23", "numpy==1.24.3"),
    "4.5": ("3.11", "bpy==4.5.18", "numpy==1.26.4"),
    "5.2": ("3.13", "bpy==5.2.6", "numpy==2.3.4"),
}
DEBIAN_LIBRARIES = (
    "libx11-6 libxext6 libxfixes3 libxi6 libxrender1 libxkbcommon0 libsm6 libice6 libgl1 libxt6 libxxf86vm1 libgomp1 "
    "libegl1 libegl-mesa0 libgl1-mesa-dri"
)
JOBS = {
    "test": "pytest",
    "lint": "tools.lint",
    "demo": "tools.demo",
    "build": "tools.build",
    "check-install": "tools.install",
    "bench": "tools.benchmarks",
    "window": "tools.window",
    "train-points": "tools.train.points",
    "train-style": "tools.train.style",
    "train-appearance": "tools.train.style.appearance",
    "measure-layouts": "tools.measure.layouts",
    "measure-maps": "tools.measure.maps",
    "measure-rooms": "tools.measure.rooms",
    "measure-tagging": "tools.measure.tagging",
}


def run(*command: str | Path) -> None:
    subprocess.run([str(word) for word in command], check=True, cwd=ROOT)


def succeeds(*command: str | Path) -> bool:
    return subprocess.run([str(word) for word in command], capture_output=True).returncode == 0


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def installed_pythons(version: str) -> list[str | Path]:
    """Commands that may start that version of Python: this one, those on PATH, and pyenv's."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found: list[str | Path] = [sys.executable] if sys.version.startswith(version + ".") else []
    found += filter(None, (shutil.which(f"python{version}", path=folder) for folder in os.get_exec_path()))
    return found + sorted(pyenv.glob(f"versions/{version}.*/bin/python{version}"), reverse=True)


def create(folder: Path, version: str) -> None:
    """Make an empty environment. Where that Python is not installed, uv fetches it."""
    if any(succeeds(python, "-m", "venv", "--clear", folder) for python in installed_pythons(version)):
        return
    helper = ENVIRONMENTS / "uv"
    run(sys.executable, "-m", "venv", helper)
    run(python_in(helper), "-m", "pip", "install", "--quiet", "uv")
    run(python_in(helper), "-m", "uv", "venv", "--clear", "--python", version, folder)
    run(python_in(folder), "-m", "ensurepip")


def install_debian_packages(names: list[str]) -> None:
    """Install those that are missing. On a system without apt, the user has to."""
    if shutil.which("apt-get") and not succeeds("dpkg", "--status", *names):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        run(*apt, "update", "-qq")
        run(*apt, "install", "-qq", "--yes", "--no-install-recommends", *names)


def environment(blender: str, *, bare: bool = False) -> Path:
    """The Python of an up-to-date environment. A `bare` one has only what Blender itself has."""
    version, *packages = BLENDERS[blender]
    folder = ENVIRONMENTS / (f"{blender}-bare" if bare else blender)
    python, stamp = python_in(folder), folder / "installed"
    inputs = []
    if not bare:
        inputs = [ROOT / "pyproject.toml", *sorted(ROOT.glob("tools/requirements-*.txt"))]
        packages += ["--requirement", "tools/requirements-dev.txt", "--editable", str(ROOT)]
    digest = hashlib.sha256(repr([packages, [path.read_bytes() for path in inputs]]).encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return python
    print(f"Setting up {folder}", flush=True)
    if not python.exists():
        create(folder, version)
    run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages)
    install_debian_packages(DEBIAN_LIBRARIES.split())
    stamp.write_text(digest)
    return python


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blender", choices=BLENDERS, default="5.2" if sys.version_info >= (3, 13) else "4.5")
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    try:
        run(environment(args.blender), "-m", JOBS[args.job], *args.arguments)
    except subprocess.CalledProcessError as error:
        return error.returncode
    return 0


if __name__ == "__main__":
    sys.exit(main())
