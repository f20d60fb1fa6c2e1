"""Install the zip in a real Blender, and do the three jobs there by simulated mouse.

A screenshot of each step goes to build/window/. A failed check, or a traceback from any part of Blender, fails the run.
"""

import argparse
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from threading import Timer

from PIL import ImageGrab

from ..build import build, this_platform, zip_path
from ..dev import ROOT
from .application import HEIGHT, WIDTH, debian_blender, virtual_screen
from .pictures import write_pictures
from .tours import TOURS
from .user import SCREENSHOT

OUTPUT = ROOT / "build" / "window"
SECONDS_ALLOWED = 1800  # for one tour, drawn in software on a busy machine
PREFERENCES = """import bpy
bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.smooth_view = 0
bpy.context.preferences.view.show_tooltips = False
bpy.ops.wm.save_userpref()"""


def install(blender: list[str]) -> None:
    shutil.rmtree(OUTPUT, ignore_errors=True)
    OUTPUT.mkdir(parents=True)
    build([this_platform()])
    archive = str(zip_path(this_platform()))
    subprocess.run([*blender, "-c", "extension", "install-file", "-r", "user_default", "-e", archive], check=True)
    subprocess.run([*blender, "--background", "--python-expr", PREFERENCES], check=True)


def passes(blender: list[str], tour: str) -> bool:
    # The tours are imported from this tree; Likewise itself only from where the zip put it.
    start = (
        f"import sys; sys.path.append({str(ROOT)!r}); sys.dont_write_bytecode = True; "
        "from tools.window import runner; "
        f"runner.start({tour!r}, {str(OUTPUT)!r}, {str(zip_path(this_platform()))!r})"
    )
    window = ["--enable-event-simulate", "--window-geometry", "0", "0", str(WIDTH), str(HEIGHT)]
    command = [*blender, *window, "--python-exit-code", "1", "--python-expr", start]
    lines = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        watchdog = Timer(SECONDS_ALLOWED, process.kill)
        watchdog.start()
        for line in process.stdout or ():
            lines.append(line)
            if line.startswith(SCREENSHOT):  # Blender's own screenshots are black on a virtual screen
                ImageGrab.grab().save(line.removeprefix(SCREENSHOT).strip())
            else:
                print(line, end="", flush=True)
        watchdog.cancel()
    return process.returncode == 0 and f"{tour} passed\n" in lines and "Traceback" not in "".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--application", help="a Blender to run on your own screen, in place of Debian's")
    parser.add_argument("--tour", choices=TOURS, action="append", help="run only this one; may be repeated")
    parser.add_argument("--pictures", action="store_true", help="renew the manual's pictures, if all tours pass")
    args = parser.parse_args()
    blender = [args.application] if args.application else debian_blender()
    os.environ["BLENDER_USER_RESOURCES"] = str(OUTPUT / "user")  # the developer's own preferences stay untouched
    with ExitStack() as stack:
        if not args.application:
            os.environ["DISPLAY"] = stack.enter_context(virtual_screen())
        install(blender)
        failed = [tour for tour in args.tour or TOURS if not passes(blender, tour)]
    if args.pictures and not failed:
        write_pictures(OUTPUT)
    print(f"Failed: {', '.join(failed)}" if failed else f"All passed. Screenshots are in {OUTPUT}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
