"""How long a Blender unit is: the scene's unit scale, times its real size."""

from typing import Any, Literal, NamedTuple

import bpy

from .stored import LAYOUTS, NewerFormatError

SETTINGS, SET_SIZE = "likewise_layout", "scale"  # where Blender keeps a Real Size that has been set


class RealSize(NamedTuple):
    factor: float  # the real length of what measures one metre by the unit scale
    source: Literal["SET", "INFERRED", "EARLIER"]  # the last for layouts that were made without inferring it
    evidence: tuple[str, ...] = ()  # the kinds of things from which it was inferred
    rival: float | None = None  # as in `ScaleEstimate`; it is not stored

    def metres(self, scene: bpy.types.Scene) -> float:
        """In one of Blender's units."""
        return _rounded(declared_metres(scene) * self.factor)

    @property
    def sentence(self) -> str:
        """Where it comes from, for the artist."""
        if self.source == "SET":
            return "Set by hand."
        if self.source == "EARLIER":
            return "Kept from the scene's earlier layouts."
        if not self.evidence:
            return "Nothing speaks against the scene's unit."
        *others, last = self.evidence
        kinds = f"{', '.join(others)} and {last}" if others else last
        if self.factor == 1:
            return f"What look like {kinds} fit the scene's unit."
        return f"By what look like {kinds}, 1 m in the scene is really {self.factor:.3g} m."


def declared_metres(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else _rounded(units.scale_length)


def metres_per_unit(scene: bpy.types.Scene) -> float:
    """By what is known. Only a `SceneReader` infers."""
    return _rounded(declared_metres(scene) * real_size_factor(scene))


def real_size_factor(scene: bpy.types.Scene) -> float:
    size = known_real_size(scene)
    return size.factor if size else 1.0


def known_real_size(scene: bpy.types.Scene) -> RealSize | None:
    """The size that was set, or else that of the scene's layouts. None if it is yet to be inferred."""
    settings = _stored_settings(scene)
    if SET_SIZE in settings:
        return RealSize(_rounded(settings[SET_SIZE]), "SET")
    try:
        stored = LAYOUTS.read(scene)
    except NewerFormatError:
        return RealSize(1.0, "EARLIER")
    if not stored.get("layouts"):
        return None
    factor = stored.get("real_size", 1.0)
    if factor != 1:  # an artist who then mends the unit scale must not have the scene corrected twice
        factor = _rounded(factor * stored.get("real_size_unit", declared_metres(scene)) / declared_metres(scene))
    if "real_size_evidence" not in stored:
        return RealSize(factor, "EARLIER")
    return RealSize(factor, "INFERRED", tuple(filter(None, stored["real_size_evidence"].split(","))))


def set_real_size(scene: bpy.types.Scene, factor: float | None) -> None:
    """None takes the artist's value back."""
    if factor is None:
        scene.likewise_layout.pop(SET_SIZE, None)
    else:
        scene.likewise_layout[SET_SIZE] = factor
    scene.update_tag()


def store_real_size(scene: bpy.types.Scene, size: RealSize) -> None:
    """With the scene's layouts, of which there must be one."""
    stored = LAYOUTS.read(scene)
    stored["real_size"], stored["real_size_unit"] = size.factor, declared_metres(scene)
    if size.source == "INFERRED":
        stored["real_size_evidence"] = ",".join(size.evidence)
    else:
        stored.pop("real_size_evidence", None)


def _stored_settings(scene: bpy.types.Scene) -> Any:
    """As the file holds them, so that a library's worker, which does not register the add-on, reads the same."""
    holder = scene.bl_system_properties_get() if bpy.app.version >= (5, 0) else scene
    return holder.get(SETTINGS, {}) if holder else {}


def _rounded(number: float) -> float:
    """Without the noise of single precision."""
    return float(f"{number:.6g}")
