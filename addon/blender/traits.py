"""An object's traits: all that it has but its name, its place and its visibility in the viewport.

Traits are read from Blender's own description of its types, so a setting that a later Blender adds is covered too.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import bpy

from .animation import LOCATION, keys_digest, players
from .curves import splines_digest
from .links import is_pulling, node_inputs
from .made import MADE, mesh_content

# A trait's first word says what holds it: "object", "property", "registered", "slot", "modifiers", "constraints",
# "action", "strips" or "driver". A setting that has its default is left out.
Trait = tuple[str, ...]
Traits = Mapping[Trait, Any]

DATA: Trait = ("object", "data")
STACKS = "modifiers", "constraints"
OBJECT_PARTS = "display", "lineart", "light_linking"
OF_THE_PLACE = ("location", "rotation_", "scale", "dimensions", "delta_", "matrix_", "parent")
OF_THE_OBJECT = ("use_fake_user", "use_extra_user", "is_runtime_data", "tag", "asset_data", "data", "active_")
OF_THE_MOMENT = ("texspace_", "eval_time")  # of a curve; Blender works these out
OF_THE_VIEW = ("hide_viewport", "hide_select", "use_mesh_mirror_", "use_shape_key_edit_mode")
NO_SETTINGS = {
    *("rna_type", "name", "show_expanded", "is_active", "active", "is_override_data"),  # what the interface keeps
    *("inverse_matrix", "set_inverse_pending"),  # of a Child Of constraint, which each copy has for its own place
    *("properties", "point_cache", "custom_profile", "cloth"),  # read otherwise, or no settings
}
SIMPLE = {bool, int, float, str, type(None)}
DEEPEST = 2  # structs within a modifier, such as a cloth's settings and their field weights


class TypeFields(NamedTuple):
    """Of one of Blender's types."""

    names: tuple[str, ...]  # of its settings
    defaults: tuple[Hashable, ...]
    values: Callable[[Any], tuple[Any, ...]]
    compound: tuple[int, ...]  # which of them are arrays, sets or data
    parts: tuple[str, ...]  # the structs in it that have settings of their own


class TraitReader:
    """Valid until the file changes. `sources` says what an object stands for where a modifier or driver names it."""

    def __init__(self, sources: Mapping[bpy.types.Object, bpy.types.Object] | None = None) -> None:
        self._sources = sources or {}
        self._keys = cache(keys_digest)
        self._contents: dict[bpy.types.Mesh, Hashable] = {}
        self._alike: dict[Hashable, Traits] = {}  # objects with equal traits get the very same mapping
        self._settings: dict[Any, dict[Trait, Hashable]] = {}

    def of(self, obj: bpy.types.Object) -> Traits:
        return self._read(obj, with_location=True, without=())

    def of_source(self, obj: bpy.types.Object, travelling: Collection[bpy.types.Object], *, is_root: bool) -> Traits:
        """Those that a copy takes from it: none that would hold the copy on the example."""
        holding = [each.name for each in obj.constraints if is_pulling(each, travelling)]
        return self._read(obj, with_location=not is_root, without=holding)

    def _read(self, obj: bpy.types.Object, *, with_location: bool, without: Collection[str]) -> Traits:
        traits: dict[Trait, Hashable] = {DATA: self._data(obj)} | self._struct(obj, ("object",))
        traits.update(self._properties(obj, ("property",)))
        traits.update(self._properties(registered_properties(obj) or {}, ("registered",)))
        for number, slot in enumerate(obj.material_slots):
            if slot.link == "OBJECT":
                traits["slot", str(number)] = (slot.material,)
        traits.update(self._stack("modifiers", obj.modifiers[:]))
        traits.update(self._stack("constraints", [each for each in obj.constraints if each.name not in without]))
        if obj.animation_data:
            traits.update(self._animation(obj, with_location))
        present = tuple([pair for pair in traits.items() if pair[1] is not None])
        return self._alike.setdefault(present, dict(present))

    def _data(self, obj: bpy.types.Object) -> Hashable:
        """Data that Likewise made is known by its content, since the artist may edit it and a run makes it anew."""
        if obj.type == "CURVE" and MADE in obj.data:
            settings = self._struct(obj.data, ()).items()
            own = [(name, value) for name, value in settings if not name[0].startswith(OF_THE_OBJECT + OF_THE_MOMENT)]
            return splines_digest(obj.data), *own, *obj.data.materials
        if obj.type != "MESH" or MADE not in obj.data:
            return obj.data
        if obj.data not in self._contents:
            self._contents[obj.data] = mesh_content(obj)
        return self._contents[obj.data]

    def _struct(self, struct: Any, path: Trait) -> dict[Trait, Hashable]:
        fields = fields_of(struct)
        values = list(fields.values(struct))
        for index in fields.compound:
            values[index] = self._plain(values[index])
        key = type(struct), path, *values
        if key not in self._settings:
            settings = zip(fields.names, values, fields.defaults, strict=False)
            self._settings[key] = {(*path, name): value for name, value, default in settings if value != default}
        found = self._settings[key]
        for name in fields.parts if len(path) < 2 + DEEPEST else ():
            if (part := getattr(struct, name)) is not None:
                found = found | self._struct(part, (*path, name))
        return found

    def _stack(self, kind: str, members: list[Any]) -> Iterator[tuple[Trait, Hashable]]:
        """The order of some modifiers or constraints, and the type and the settings of each."""
        yield (kind,), tuple(member.name for member in members) or None
        for member in members:
            yield (kind, member.name), member.type
            yield from self._struct(member, (kind, member.name)).items()
            for identifier, link in node_inputs(member).items() if member.type == "NODES" else ():
                yield (kind, member.name, "inputs", identifier), self._plain(getattr(*link))

    def _properties(self, group: Any, path: Trait) -> Iterator[tuple[Trait, Hashable]]:
        """Before Blender 5, a panel that only looks at an add-on's settings leaves an empty group or list."""
        for key, value in group.items():
            if key.startswith("likewise_"):
                continue
            if hasattr(value, "to_dict"):
                yield from self._properties(value, (*path, key))
            elif value != []:
                yield (*path, key), self._plain(value)

    def _animation(self, obj: bpy.types.Object, with_location: bool) -> Iterator[tuple[Trait, Hashable]]:
        data, strips = obj.animation_data, []
        for player in players(obj):
            keys = self._keys(player.action, with_location=with_location)
            if player == data:
                yield ("action",), keys
            else:
                strips.append((keys, player.frame_start, player.frame_end, player.mute))
        yield ("strips",), tuple(strips) or None
        for curve in data.drivers:
            if with_location or curve.data_path != LOCATION:
                yield ("driver", curve.data_path, str(curve.array_index)), self._driver(curve.driver)

    def _driver(self, driver: bpy.types.Driver) -> Hashable:
        targets = [(variable, target) for variable in driver.variables for target in variable.targets]
        inputs = [(v.name, v.type, t.id, t.data_path, t.bone_target, t.transform_type) for v, t in targets]
        return driver.type, driver.expression, self._plain(inputs)

    def _plain(self, value: Any) -> Hashable:
        """An object is given by its name, since a reference would keep it in the file once it is deleted."""
        if type(value) in SIMPLE:
            return value
        if isinstance(value, bpy.types.bpy_prop_array) and value and type(value[0]) in SIMPLE:
            return value[:]
        if isinstance(value, bpy.types.ID):
            return ("object", self._sources.get(value, value).name) if isinstance(value, bpy.types.Object) else value
        if isinstance(value, set):
            return tuple(sorted(value))
        if hasattr(value, "to_dict"):
            return self._plain(sorted(value.items()))
        return tuple(map(self._plain, value)) if hasattr(value, "__len__") else None


def registered_properties(obj: bpy.types.Object, *, create: bool = False) -> Any:
    """The settings that add-ons such as Cycles keep on an object. Before Blender 5 they are custom properties."""
    return obj.bl_system_properties_get(do_create=create) if bpy.app.version >= (5, 0) else None


def fields_of(struct: Any) -> TypeFields:
    kind: Any = type(struct)
    return _fields(kind)


def differences(own: Traits, *others: Traits) -> list[Trait]:
    """The traits in which something agrees with none of the others."""
    every = dict.fromkeys(trait for traits in (own, *others) for trait in traits)
    return [trait for trait in every if all(own.get(trait) != other.get(trait) for other in others)]


@cache
def _fields(kind: type[bpy.types.bpy_struct]) -> TypeFields:
    own = [each for each in kind.bl_rna.properties if not each.is_runtime and each.identifier not in NO_SETTINGS]
    own = [each for each in own if each.type != "COLLECTION" and not each.identifier.startswith("open_")]
    settings = [each for each in own if not each.is_readonly and (each.type != "POINTER" or _is_data(each.fixed_type))]
    parts = tuple(each.identifier for each in own if each.type == "POINTER" and not _is_data(each.fixed_type))
    if kind is bpy.types.Object:
        settings = [s for s in settings if not s.identifier.startswith(OF_THE_PLACE + OF_THE_OBJECT + OF_THE_VIEW)]
        parts = OBJECT_PARTS
    names = tuple(each.identifier for each in settings)
    defaults = tuple(map(_default, settings))
    compound = tuple(index for index, default in enumerate(defaults) if default is None or isinstance(default, tuple))
    # Two further names make the getter return a tuple, however few settings there are.
    return TypeFields(names, defaults, attrgetter(*names, "__doc__", "__doc__"), compound, parts)


def _is_data(struct: bpy.types.Struct | None) -> bool:
    return struct is not None and (struct.identifier == "ID" or _is_data(struct.base))


def _default(setting: bpy.types.Property) -> Hashable:
    if setting.type == "POINTER":
        return None
    if setting.type == "ENUM" and setting.is_enum_flag:
        return tuple(sorted(setting.default_flag))
    return tuple(setting.default_array) if getattr(setting, "is_array", False) else setting.default
