"""Registers every module of `settings`, `operators` and `ui`, in that order.

A module lists its Blender classes in `CLASSES`, and may have `register()` and `unregister()` for properties, menus
and handlers. These modules import NumPy, shapely, SciPy and scikit-learn only inside functions.
"""

import pkgutil
from importlib import import_module
from types import ModuleType

import bpy

from . import operators, settings, ui

_registered: list[ModuleType] = []


def register() -> None:
    if _registered:
        return
    for package in (settings, operators, ui):
        for found in pkgutil.iter_modules(package.__path__):
            module = import_module(f".{found.name}", package.__name__)
            for cls in getattr(module, "CLASSES", ()):
                bpy.utils.register_class(cls)
            if hasattr(module, "register"):
                module.register()
            _registered.append(module)


def unregister() -> None:
    while _registered:
        module = _registered.pop()
        if hasattr(module, "unregister"):
            module.unregister()
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
