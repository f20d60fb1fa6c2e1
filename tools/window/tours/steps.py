"""What several tours do, and how they look at the file."""

import time

import bpy

from ...fixtures.scenes import select
from ..user import Action, User, installed

TRANSFER = "likewise.transfer()"


def positions() -> dict[str, tuple[float, ...]]:
    """Where every object of the file is."""
    return {obj.name: obj.matrix_world.translation.to_tuple(3) for obj in bpy.data.objects}


def copies() -> list[bpy.types.Object]:
    records = installed("addon.blender.layout_records").read_records(bpy.context.scene)
    return [obj for record in records for obj in record.made()]


def add_example(user: User, kind: str, shading: str = "") -> Action:
    yield from user.open_sidebar()
    yield from user.press(f"add_example_scene(kind='{kind}')")
    if shading:
        user.area.spaces.active.shading.type = shading
    yield from user.pause(1)


def look_at_all(user: User, example: str, targets: list[bpy.types.Object], shading: str) -> Action:
    select(bpy.data.objects[example], targets)
    installed("addon.operators.example").look_at(user.area.spaces.active, targets, shading)
    with user.in_view():
        bpy.ops.ed.undo_push(message="Add targets")
    yield from user.pause(1)


def interrupt(user: User, button: str) -> Action:
    """Start a job and stop it with Esc. That must be quick, and leave the file as it was."""
    before = positions(), [len(mesh.vertices) for mesh in bpy.data.meshes], len(bpy.data.collections)
    yield from user.press(button)
    yield from user.screenshot("progress", 0.7)
    assert user.window.modal_operators, "the job ended before it could be stopped"
    start = time.monotonic()
    user.send("ESC", "PRESS")
    yield from user.wait_until(lambda: not user.window.modal_operators)
    seconds = time.monotonic() - start
    user.send("ESC", "RELEASE")
    print(f"  Esc stopped {button} in {seconds:.2f} s", flush=True)
    assert before == (positions(), [len(mesh.vertices) for mesh in bpy.data.meshes], len(bpy.data.collections))
