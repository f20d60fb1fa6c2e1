"""Gives a copy the traits that its source has changed, but none that the artist has changed on the copy."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import Any

import bpy

from .animation import play
from .journal import Journal
from .links import node_inputs
from .traits import DATA, STACKS, Trait, Traits, differences, fields_of, registered_properties

# Scripts can neither read nor set all that these modifiers hold: bindings, curves and physics.
COPIED_BY_BLENDER = {
    *("MESH_DEFORM", "SURFACE_DEFORM", "LAPLACIANDEFORM", "CORRECTIVE_SMOOTH", "UV_PROJECT", "WARP"),
    *("VERTEX_WEIGHT_EDIT", "VERTEX_WEIGHT_PROXIMITY", "PARTICLE_SYSTEM", "DYNAMIC_PAINT", "FLUID"),
}
ONE_TO_AN_OBJECT = {"CLOTH", "COLLISION", "DYNAMIC_PAINT", "FLUID", "SOFT_BODY"}
STRIP_SETTINGS = (
    *("action_frame_start", "action_frame_end", "scale", "repeat", "frame_start", "frame_end"),
    *("blend_type", "extrapolation", "use_reverse", "mute"),
)


class TraitUpdate:
    """Of one copy, which has its `own` traits. Its source had the `old` ones at the last run, and has the `new` ones.

    `action_for` gives the action that the copy is to play in place of one of its source's.
    """

    def __init__(
        self,
        copy: bpy.types.Object,
        source: bpy.types.Object,
        traits: tuple[Traits, Traits, Traits],
        action_for: Callable[[bpy.types.Action], bpy.types.Action],
        journal: Journal,
    ) -> None:
        self._copy, self._source, self._action_for, self._journal = copy, source, action_for, journal
        self._own, self._old, self._new = traits
        self._renamed: list[Trait] = []  # modifiers and constraints that keep the artist's settings under a new name

    def apply(self) -> None:
        changed = differences(self._new, self._old, self._own)
        arriving = [trait for trait in changed if self._own.get(trait) == self._old.get(trait)]
        if DATA in arriving:  # first, since it brings the material slots
            self._journal.set(self._copy, "data", self._source.data)
        for kind in STACKS:
            if (kind,) in changed or any(trait[0] == kind and len(trait) == 2 for trait in arriving):
                self._update_stack(kind)
        for trait in arriving:
            if trait[:2] not in self._renamed:
                self._carry(trait)

    def _carry(self, trait: Trait) -> None:
        match trait:
            case ("object", *names) if trait != DATA:
                self._carry_setting(self._copy, self._source, names)
            case ("modifiers" | "constraints" as kind, member, *names) if names:
                own, model = (getattr(obj, kind).get(member) for obj in (self._copy, self._source))
                if own and model and own.type == model.type:
                    self._carry_setting(own, model, names)
            case ("property", *keys):
                self._carry_property(self._copy, self._source, keys)
            case ("registered", *keys):
                own = registered_properties(self._copy, create=True)
                self._carry_property(own, registered_properties(self._source) or {}, keys)
            case ("slot", number):
                self._carry_slot(int(number))
            case ("action",):
                self._carry_action()
            case ("strips",):
                self._carry_strips()
            case ("driver", path, index):
                self._carry_driver(path, int(index))

    def _carry_setting(self, own: Any, model: Any, names: list[str]) -> None:
        if names[0] == "inputs":
            own_input, model_input = (node_inputs(modifier).get(names[1]) for modifier in (own, model))
            if own_input and model_input and own.node_group == model.node_group:
                self._journal.set(*own_input, getattr(*model_input))
                self._copy.update_tag()
            return
        own, model = (reduce(lambda part, name: getattr(part, name, None), names[:-1], each) for each in (own, model))
        name = names[-1]  # which may be that of a setting of another Blender
        if own is not None and hasattr(model, name) and _may_take(own, model, name):
            self._journal.set(own, name, getattr(model, name))

    def _carry_property(self, own: Any, model: Any, keys: list[str]) -> None:
        """Follows the keys as far as both have groups, and copies or removes what is there."""
        key, *deeper = keys
        if deeper and all(hasattr(group.get(key), "to_dict") for group in (own, model)):
            self._carry_property(own[key], model[key], deeper)
        elif key in model:
            self._journal.on_failure(_store, own, key, _detached(own.get(key)))
            own[key] = model[key]
            if own == self._copy and isinstance(model[key], int | float | str):  # its range and description
                own.id_properties_ui(key).update_from(model.id_properties_ui(key))
        elif deeper and hasattr(own.get(key), "to_dict"):
            self._carry_property(own[key], {}, deeper)
        else:
            self._journal.on_failure(_store, own, key, _detached(own.get(key)))
            _store(own, key, None)
        self._copy.update_tag()

    def _carry_slot(self, number: int) -> None:
        if number < min(len(self._copy.material_slots), len(self._source.material_slots)):
            own, model = self._copy.material_slots[number], self._source.material_slots[number]
            self._journal.set(own, "link", model.link)
            if model.link == "OBJECT":
                self._journal.set(own, "material", model.material)

    def _update_stack(self, kind: str) -> None:
        """Add, remove and reorder modifiers or constraints. One that the artist has changed on the copy stays."""
        own, old, new = (traits.get((kind,), ()) for traits in (self._own, self._old, self._new))
        stack = getattr(self._copy, kind)
        added = [name for name in new if name not in old and name not in own]
        for name in [name for name in old if name not in new and name in own]:
            renamed = next((each for each in added if self._new[kind, each] == self._own[kind, name]), None)
            if not any(trait[:2] == (kind, name) for trait in differences(self._own, self._old)):
                self._journal.at_last(stack.remove, stack[name])
            elif renamed:
                self._journal.set(stack[name], "name", renamed)
                self._renamed.append((kind, renamed))
                added.remove(renamed)
        for name in added:
            member = self._add_modifier(name) if kind == "modifiers" else stack.copy(self._source.constraints[name])
            if member is None:
                continue
            self._journal.on_failure(stack.remove, member)
            before = [stack.find(each) for each in new[: new.index(name)]]
            _move(stack, member.name, min(max(before, default=-1) + 1, stack.find(member.name)))
        if [name for name in own if name in old] == [name for name in old if name in own]:
            self._journal.at_last(_sort, stack, new)

    def _add_modifier(self, name: str) -> bpy.types.Modifier | None:
        """None if the artist has given the copy one of a type of which an object can have only one."""
        model, stack = self._source.modifiers[name], self._copy.modifiers
        if model.type in ONE_TO_AN_OBJECT and any(modifier.type == model.type for modifier in stack):
            return None
        if model.type in COPIED_BY_BLENDER or getattr(model, "profile_type", "") == "CUSTOM":
            known = set(stack.keys())
            with bpy.context.temp_override(object=self._source, selected_objects=[self._copy]):
                bpy.ops.object.modifier_copy_to_selected(modifier=name)
            added = next(modifier for modifier in stack if modifier.name not in known)
            added.name = name
        else:
            added = stack.new(name, model.type)
        _fill_like(added, model)
        if model.type == "HOOK":
            added.vertex_indices_set(model.vertex_indices[:])
        return added

    def _carry_action(self) -> None:
        own, model = self._copy.animation_data_create(), self._source.animation_data
        self._journal.on_failure(setattr, own, "action", own.action)
        play(own, self._action_for(model.action) if model and model.action else None, like=model)

    def _carry_strips(self) -> None:
        tracks, model = self._copy.animation_data_create().nla_tracks, self._source.animation_data
        for track in tracks:
            self._journal.at_last(tracks.remove, track)
        for model_track in model.nla_tracks if model else ():
            track = tracks.new()
            self._journal.on_failure(tracks.remove, track)
            track.name, track.mute = model_track.name, model_track.mute
            for model_strip in (each for each in model_track.strips if each.action):
                action = self._action_for(model_strip.action)
                strip = track.strips.new(model_strip.name, int(model_strip.frame_start), action)
                play(strip, action, like=model_strip)
                for name in STRIP_SETTINGS:
                    setattr(strip, name, getattr(model_strip, name))

    def _carry_driver(self, path: str, index: int) -> None:
        drivers, model = self._copy.animation_data_create().drivers, self._source.animation_data
        if old := drivers.find(path, index=index):
            self._journal.at_last(drivers.remove, old)
        if new := model and model.drivers.find(path, index=index):
            self._journal.on_failure(drivers.remove, drivers.from_existing(src_driver=new))


def _may_take(own: Any, model: Any, name: str) -> bool:
    return getattr(own, name) != getattr(model, name) and not own.is_property_readonly(name)


def _fill_like(own: Any, model: Any) -> None:
    """A new modifier does not always start from the defaults that Blender states."""
    fields = fields_of(model)
    for name in fields.names:
        if _may_take(own, model, name):
            setattr(own, name, getattr(model, name))
    for name in fields.parts:
        if getattr(own, name) and getattr(model, name):
            _fill_like(getattr(own, name), getattr(model, name))


def _sort(stack: Any, order: tuple[str, ...]) -> None:
    """Put the members that have these names in this order, and leave the others where they are."""
    named = iter([name for name in order if name in stack])
    for place, name in enumerate([next(named) if member.name in order else member.name for member in stack]):
        _move(stack, name, place)


def _move(stack: Any, name: str, place: int) -> None:
    if stack.find(name) != place:
        with suppress(RuntimeError):  # Blender lets no modifier pass one that needs the original mesh
            stack.move(stack.find(name), place)


def _detached(value: Any) -> Any:
    """A custom property's value, in a form that outlasts the property."""
    if hasattr(value, "to_dict"):
        return value.to_dict()
    return value.to_list() if hasattr(value, "to_list") else value


def _store(group: Any, key: str, value: Any) -> None:
    if value is not None:
        group[key] = value
    elif key in group:
        del group[key]
