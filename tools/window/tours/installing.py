"""Menus, disabling and installing again."""

import bpy

from ..user import EXTENSION, Action, User, installed
from .steps import add_example, copies


def traces() -> list[object]:
    """All that Likewise has hooked into Blender."""
    handlers = [getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers)]
    hooks = [hook for hooks in handlers if isinstance(hooks, list) for hook in hooks]
    hooks += bpy.types.VIEW3D_MT_object._dyn_ui_initialize()
    owners = bpy.types.Scene, bpy.types.Object, bpy.types.WindowManager
    names = [*dir(bpy.types), *(prop.identifier for owner in owners for prop in owner.bl_rna.properties)]
    names = [name for name in names if "likewise" in name.lower()]
    return (
        [hook for hook in hooks if EXTENSION in hook.__module__] + names + installed("addon.viewport.overlay").shown()
    )


def reinstall(user: User) -> Action:
    """The Object menu works. Disabling leaves nothing behind, and installing again loses no tag or lesson."""
    yield from add_example(user, "BEDROOMS")
    yield from user.point_at_view()
    yield from user.key("F3")
    yield from user.type("Transfer Layout", confirm=False)
    yield from user.screenshot("search")
    yield from user.key("RET")
    yield from user.finish()
    assert copies()
    with user.in_view():
        bpy.ops.wm.call_menu(name="LIKEWISE_MT_object")
    yield from user.screenshot("menu")
    yield from user.key("ESC")
    showroom = bpy.data.collections["Showroom"].objects
    likewise = installed()
    likewise.teach_style(showroom["Block Chair"], showroom["Block Armchair"], showroom["Classic Armchair"])
    likewise.tag_assets(showroom["Block Chair"], "steel")
    hooked = len(traces())
    for switch in ("guides", "live"):
        yield from user.press(switch)
    yield from user.wait_until(installed("addon.viewport.overlay").shown)

    bpy.ops.preferences.addon_disable(module=EXTENSION)
    yield from user.screenshot("disabled")
    assert not traces(), traces()
    bpy.ops.preferences.addon_enable(module=EXTENSION)
    assert len(traces()) == hooked
    bpy.ops.extensions.package_install_files(filepath=user.archive, repo="user_default", enable_on_install=True)
    yield from user.screenshot("reinstalled", 1)
    assert len(traces()) == hooked
    likewise = installed()
    assert likewise.teach_style(showroom["Block Chair"], showroom["Block Nightstand"], showroom["Classic Chair"]) == 2
    assert [match.name for match in likewise.rank_by_style(showroom["Block Armchair"], tag="steel")] == ["Block Chair"]
    likewise.reset_teaching()
