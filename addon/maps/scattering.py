"""Gives a target the example's scatterers, and keeps each setting up to date that the artist leaves alone."""

import zlib
from collections.abc import Collection
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Ints
from ...core.maps.sheet import Sheet
from ..blender.journal import Journal
from ..blender.made import MADE
from ..blender.maps import maps_on, offered_maps
from ..blender.paint_records import GivenScatterer, read_scatterers, write_scatterers
from ..blender.scatterers import (
    INPUT,
    PARTICLE_SETTINGS,
    ModifierSettings,
    names_read_by,
    read_settings,
    scatterers_on,
    write_settings,
)
from .mesh_paint import MeshPaint
from .reading import ExamplePaint

SCALE, UNSCALE = "Likewise Scale", "Likewise Unscale"
FACTORS = "Socket_2"  # the identifier of their one input
SAME_SCALE = 0.01
MOST_PARTICLES = 1_000_000  # on one target, unless the example has more
NODE_GROUP = ("node_group",)
SHOWN = ("show_viewport", "show_render", "show_in_editmode")


class _Wanted(NamedTuple):
    """A modifier as a target should have it."""

    settings: ModifierSettings
    source: Any = None  # the example's modifier, if it is a scatterer


class ExampleScatterers:
    """Those of the object that holds the example's paint."""

    def __init__(self, paint: ExamplePaint) -> None:
        obj, floor_faces = paint.obj, paint.floor_faces
        self.obj, self.modifiers, self.ground_material = obj, scatterers_on(obj), paint.main_material
        self.scale = np.array(obj.matrix_world.to_scale())  # of the units in which its nodes work
        if (scaling := obj.modifiers.get(SCALE)) and scaling.type == "NODES":  # it was a target once
            self.scale /= read_settings(scaling).get((INPUT, FACTORS), 1)
        names = {paint_map.name for paint_map in offered_maps(obj, [])}
        self.maps_read = {each.name: names_read_by(each) & names for each in self.modifiers}
        self.areas = {
            each.name: _emitting_area(obj, floor_faces.sheet, floor_faces.faces, each.particle_system)
            for each in self.modifiers
            if each.type == "PARTICLE_SYSTEM"
        }


class Scattering:
    """The scatterers of one object, once its maps are written. If it `is_shared`, it is more than the targets."""

    def __init__(
        self, example: ExampleScatterers, obj: bpy.types.Object, sheet: Sheet, faces: Ints, is_shared: bool
    ) -> None:
        self._example, self._obj, self._sheet, self._faces, self._is_shared = example, obj, sheet, faces, is_shared
        self._given = read_scatterers(obj)
        self.notes: list[str] = []

    def commit(self, journal: Journal) -> None:
        obj, given = self._obj, self._given
        if not self._example.modifiers and all(each.example != self._example.obj.name for each in given.values()):
            return  # an example that has none takes only its own away
        if not given and scatterers_on(obj):
            self.notes.append(f"'{obj.name}' keeps its own scatter, in place of the example's.")
            return
        wanted = self._wanted(journal)
        for key in [key for key in given if key not in wanted]:
            earlier = given.pop(key)
            if self._is_as_given(earlier):
                journal.at_last(_remove, obj, earlier.name)
        for index, (key, each) in enumerate(wanted.items()):
            if key in given:
                self._update(key, each, journal)
            else:
                self._add(key, each, list(wanted)[index + 1 :], journal)
        journal.at_last(write_scatterers, obj, given)

    def _wanted(self, journal: Journal) -> dict[str, _Wanted]:
        """In order, by their names on the example."""
        sources = [each for each in self._example.modifiers if self._has_maps_for(each.name)]
        wanted = {source.name: _Wanted(self._settings_from(source), source) for source in sources}
        ratio = np.divide(self._obj.matrix_world.to_scale(), self._example.scale)
        if np.allclose(np.abs(ratio), 1, SAME_SCALE) or not ratio.all() or all(s.type != "NODES" for s in sources):
            return wanted
        # Nodes work in their object's own units, so they are handed the ground in the example's.
        return {SCALE: _scaling(np.abs(ratio), journal), **wanted, UNSCALE: _scaling(1 / np.abs(ratio), journal)}

    def _has_maps_for(self, name: str) -> bool:
        needed = self._example.maps_read[name]
        if missing := sorted(needed - {paint_map.name for paint_map in maps_on(self._obj)}):
            self.notes.append(f"'{name}' was left out: it reads '{missing[0]}', which '{self._obj.name}' lacks.")
        elif self._is_shared and not needed:
            self.notes.append(f"'{name}' was left out: it reads no map, and would cover all of '{self._obj.name}'.")
        return not missing and bool(needed or not self._is_shared)

    def _settings_from(self, source: Any) -> ModifierSettings:
        settings = read_settings(source)
        settings |= {path: self._obj for path, value in settings.items() if value == self._example.obj}
        if source.type == "PARTICLE_SYSTEM":
            system, area = source.particle_system, self._example.areas[source.name]
            count = system.settings.count
            share = _emitting_area(self._obj, self._sheet, self._faces, system) / area if area else 1.0
            settings[*PARTICLE_SETTINGS, "count"] = min(round(count * share), max(count, MOST_PARTICLES))
            settings[*PARTICLE_SETTINGS, "material"] = self._slot_for(system.settings) + 1
        return settings

    def _slot_for(self, particles: bpy.types.ParticleSettings) -> int:
        """That of the material of hair. One that is not the ground's is added, if the object lacks it."""
        slots, held = self._example.obj.material_slots, [slot.material for slot in self._obj.material_slots]
        material = slots[particles.material - 1].material if particles.material <= len(slots) else None
        if material in held:
            return held.index(material)
        if particles.render_type != "PATH" or material in (None, self._example.ground_material):
            return 0
        self._obj.data.materials.append(material)
        return len(held)

    def _is_as_given(self, given: GivenScatterer) -> bool:
        modifier = self._obj.modifiers.get(given.name)
        is_combed = modifier and modifier.type == "PARTICLE_SYSTEM" and modifier.particle_system.is_edited
        return bool(modifier and not is_combed and not _retouched(read_settings(modifier), given))

    def _add(self, key: str, wanted: _Wanted, following: Collection[str], journal: Journal) -> None:
        stack, source = self._obj.modifiers, wanted.source
        modifier = stack.new(key, source.type if source else "NODES")
        journal.on_failure(_remove, self._obj, modifier.name)
        for name in SHOWN if source else ():
            setattr(modifier, name, getattr(source, name))
        if modifier.type == "PARTICLE_SYSTEM":
            modifier.particle_system.name = source.particle_system.name
            _copy_particles(source.particle_system.settings, modifier.particle_system, journal)
        places = [stack.find(self._given[each].name) for each in following if each in self._given]
        if places := [place for place in places if place >= 0]:
            stack.move(stack.find(modifier.name), places[0])
        write_settings(modifier, wanted.settings)
        self._given[key] = GivenScatterer(modifier.name, self._example.obj.name, _checksums(read_settings(modifier)))

    def _update(self, key: str, wanted: _Wanted, journal: Journal) -> None:
        given = self._given[key]
        modifier: Any = self._obj.modifiers.get(given.name)
        if modifier is None or modifier.type != (wanted.source.type if wanted.source else "NODES"):
            self.notes.append(f"'{given.name}' stays off '{self._obj.name}', from which it was removed.")
            return
        own = read_settings(modifier)
        kept = {path for path in _retouched(own, given) if own[path] != wanted.settings.get(path)}
        if NODE_GROUP in kept or (modifier.type == "PARTICLE_SYSTEM" and modifier.particle_system.is_edited):
            return
        arriving = {path: value for path, value in wanted.settings.items() if path not in kept}
        if any(own.get(path) != value for path, value in arriving.items()):
            if modifier.type == "PARTICLE_SYSTEM" and modifier.particle_system.settings.users > 1:
                _copy_particles(modifier.particle_system.settings, modifier.particle_system, journal)
            journal.on_failure(write_settings, modifier, own)
            write_settings(modifier, arriving)
        written = {path: value for path, value in read_settings(modifier).items() if path not in kept}
        self._given[key] = GivenScatterer(given.name, self._example.obj.name, given.checksums | _checksums(written))


def _emitting_area(obj: bpy.types.Object, sheet: Sheet, faces: Ints, system: bpy.types.ParticleSystem) -> float:
    """Of some faces from above, each weighted as by the density group of a system."""
    group = next((each for each in maps_on(obj) if each[:2] == (system.vertex_group_density, "GROUP")), None)
    if group is None or len(obj.data.vertices) != sheet.count("POINT"):
        return float(sheet.shadows[faces].sum())
    weights = np.add.reduceat(MeshPaint(obj).read(group)[sheet.corners, 0], sheet.starts) / sheet.sizes
    return float((sheet.shadows * (1 - weights if system.invert_vertex_group_density else weights))[faces].sum())


def _copy_particles(particles: bpy.types.ParticleSettings, system: bpy.types.ParticleSystem, journal: Journal) -> None:
    """Each target has settings of its own, since they hold the count."""
    earlier, copy = system.settings, particles.copy()
    copy.use_fake_user = False
    journal.on_failure(bpy.data.particles.remove, copy)
    journal.set(system, "settings", copy)
    journal.at_last(_replace_particles, earlier, copy, f"{system.id_data.name} {particles.name}")


def _replace_particles(earlier: bpy.types.ParticleSettings, copy: bpy.types.ParticleSettings, name: str) -> None:
    if not earlier.users:
        bpy.data.particles.remove(earlier)
    copy.name = name


def _remove(obj: bpy.types.Object, name: str) -> None:
    modifier: Any = obj.modifiers[name]
    particles = modifier.particle_system.settings if modifier.type == "PARTICLE_SYSTEM" else None
    obj.modifiers.remove(modifier)
    if particles and not particles.users:
        bpy.data.particles.remove(particles)


def _scaling(factors: Any, journal: Journal) -> _Wanted:
    """A modifier that scales all geometry by (3,) factors."""
    tree = next((each for each in bpy.data.node_groups if MADE in each and each.name.startswith(SCALE)), None)
    if tree is None:
        tree = _scaling_nodes()
        journal.on_failure(bpy.data.node_groups.remove, tree)
    return _Wanted({NODE_GROUP: tree, (INPUT, FACTORS): tuple(factors.astype(np.float32).tolist())})


def _scaling_nodes() -> bpy.types.NodeTree:
    tree = bpy.data.node_groups.new(SCALE, "GeometryNodeTree")
    tree.is_modifier, tree[MADE] = True, True
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    tree.interface.new_socket("Scale", in_out="INPUT", socket_type="NodeSocketVector")
    start, transform, end = map(tree.nodes.new, ("NodeGroupInput", "GeometryNodeTransform", "NodeGroupOutput"))
    start.location.x, end.location.x = -250, 250
    for name in ("Geometry", "Scale"):
        tree.links.new(start.outputs[name], transform.inputs[name])
    tree.links.new(transform.outputs[0], end.inputs[0])
    return tree


def _retouched(settings: ModifierSettings, given: GivenScatterer) -> list[tuple[str, ...]]:
    """The paths of the settings that are not as a run left them."""
    found = _checksums(settings).items()
    return [path for path, (key, sum_) in zip(settings, found, strict=True) if given.checksums.get(key, sum_) != sum_]


def _checksums(settings: ModifierSettings) -> dict[int, int]:
    """Of each path, and of its value. Saving a file may turn a truth value into a number."""

    def checksum(value: Any) -> int:
        plain = sorted(value) if isinstance(value, set) else int(value) if isinstance(value, bool) else value
        return zlib.crc32(repr(plain).encode())

    return {checksum(path): checksum(value) for path, value in settings.items()}
