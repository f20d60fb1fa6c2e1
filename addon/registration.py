"""Registers every module of `settings`, `operators` and `ui`, in that order.

A module lists its Blender classes in `CLASSES`, and may have both `register()` and `unregister()` for properties, menus
and handlers. These modules import NumPy, shapely, SciPy and scikit-learn only inside functions.
"""

import atexit
import pkgutil
import typing
from contextlib import ExitStack
from importlib import import_module
from types import ModuleType

import bpy

from . import operators, settings, ui

_registered: list[ExitStack] = []


def register() -> None:
    if _registered:
        return
    with ExitStack() as undo:  # a failure leaves nothing half registered
        modules = _modules(settings, operators, ui)
        classes = [cls for module in modules for cls in getattr(module, "CLASSES", ())]
        for cls in sorted(classes, key=lambda cls: hasattr(cls, "bl_parent_id")):  # a subpanel needs its parent
            bpy.utils.register_class(cls)
            undo.callback(bpy.utils.unregister_class, cls)
        for module in modules:
            if hasattr(module, "register"):
                module.register()
                undo.callback(module.unregister)
        _registered.append(undo.pop_all())
    if not bpy.app.binary_path:
        atexit.unregister(_leave_wheel)
        atexit.register(_leave_wheel)


def unregister() -> None:
    if _registered:
        _registered.pop().close()


def _modules(*packages: ModuleType) -> list[ModuleType]:
    return [
        import_module(f".{found.name}", package.__name__)
        for package in packages
        for found in pkgutil.iter_modules(package.__path__)
    ]


def _leave_wheel() -> None:
    """The `bpy` wheel hangs or crashes at exit while anything still refers to it.

    Registered classes do. So do the caches of `typing` once the glTF add-on has run and, in 4.2, the callbacks of
    unregistered property groups, through their modules.
    """
    unregister()
    for clear_cache in getattr(typing, "_cleanups", ()):
        clear_cache()
    if bpy.app.version < (4, 3):
        for module in _modules(settings):
            vars(module).clear()
