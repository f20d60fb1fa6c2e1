"""Time every operator and console call, at the usual size and at ten times it, each in a new process."""

import argparse
import os
import pkgutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from .report import Report

NAMES = [
    found.name
    for found in pkgutil.iter_modules([str(Path(__file__).parent)])
    if found.name not in ("__main__", "report")
]


def run_here(name: str, scale: int, scenes: Path | None = None) -> None:
    import bpy

    import likewise

    bpy.ops.wm.read_homefile(use_empty=True)
    print(f"\n{name}, scale {scale}")
    report = Report()
    with report.timed("register()"):
        likewise.register()
    try:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["LIKEWISE_DATA"] = folder
            module = import_module(f".{name}", __package__)
            if scenes:
                module.run_on_scenes(report, scenes)
            else:
                module.run(report, scale)
    finally:
        likewise.unregister()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES, help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--scale", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--scenes", type=Path, help="time a transfer in each .blend file of this folder instead")
    args = parser.parse_args()
    if args.scenes:
        run_here("real_work", 1, args.scenes)
        return
    runs = [(name, scale) for name in args.names for scale in args.scale]
    if len(runs) == 1:
        run_here(*runs[0])
        return
    for name, scale in runs:
        subprocess.run([sys.executable, "-m", __package__, name, "--scale", str(scale)], check=True)


if __name__ == "__main__":
    main()
