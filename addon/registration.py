"""Registers every module of `settings`, `operators` and `ui`, in that order.

A module lists its Blender classes in `CLASSES`, and may have `register()` and `unregister()` for properties, menus
and handlers. These modules import NumPy, shapely, SciPy and scikit-learn only inside functions.
"""

import pkgutil
from contextlib import ExitStack
from importlib import import_module

import bpy

from . import operators, settings, ui

_registered: list[ExitStack] = []


def register() -> None:
    if _registered:
        return
    with ExitStack() as undo:  # a failure leaves nothing half registered
        for package in (settings, operators, ui):
            for found in pkgutil.iter_modules(package.__path__):
                module = import_module(f".{found.name}", package.__name__)
                for cls in getattr(module, "CLASSES", ()):
                    bpy.utils.register_class(cls)
                    undo.callback(bpy.utils.unregister_class, cls)
                if hasattr(module, "register"):
                    module.register()
                    undo.callback(module.unregister)
        _registered.append(undo.pop_all())


def unregister() -> None:
    if _registered:
        _registered.pop().close()
