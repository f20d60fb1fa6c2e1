"""Runs one tour inside Blender."""

import os
import traceback
from pathlib import Path

import bpy

from .tours import TOURS
from .user import Action, User


def start(tour: str, folder: str, archive: str) -> None:
    """Run a tour, a step at each turn of Blender's event loop."""
    user = User(tour, Path(folder), archive)

    def whole_tour() -> Action:
        yield from user.pause(1)
        try:
            yield from TOURS[tour](user)
        except Exception:
            traceback.print_exc()
            yield from user.screenshot("failed")
            os._exit(1)
        print(f"{tour} passed", flush=True)
        bpy.context.preferences.view.use_save_prompt = False
        bpy.ops.wm.quit_blender()

    steps = whole_tour()
    bpy.app.timers.register(lambda: 0.0 if next(steps, "ended") is None else None, persistent=True)
