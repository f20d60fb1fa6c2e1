"""How long a Blender unit is."""

import bpy


def metres_per_unit(scene: bpy.types.Scene) -> float:
    """The scene's unit scale, times the artist's correction for a scene that is not modelled to scale."""
    units = scene.unit_settings
    scale = 1.0 if units.system == "NONE" else units.scale_length
    correction = scene.likewise_layout.scale if hasattr(scene, "likewise_layout") else 1.0  # workers do not register
    return float(f"{scale * correction:.6g}")  # without the noise of single precision
