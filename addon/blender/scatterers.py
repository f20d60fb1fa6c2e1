"""An object's scatterers, which are its particle systems and the geometry-nodes modifiers that scatter."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import bpy

from .links import node_inputs
from .traits import fields_of

# A setting's path leads from the modifier by attributes, but for those that begin with INPUT or PROPERTY.
ModifierSettings = dict[tuple[str, ...], Any]

INPUT, PROPERTY = "input", "property"
PARTICLE_SETTINGS = ("particle_system", "settings")
SCATTERING_NODES = {"GeometryNodeDistributePointsOnFaces", "GeometryNodeInstanceOnPoints"}
NOT_CARRIED = (
    *("show_", "active_", "bake_", "use_pin", "material_slot"),  # of the interface, or of one object alone
    *("use_fake_user", "use_extra_user", "is_runtime_data", "tag"),  # of a data block
    "trail_count",  # Blender changes it when it opens a file
)


def scatterers_on(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    return [
        modifier
        for modifier in obj.modifiers
        if modifier.type == "PARTICLE_SYSTEM" or any(node.bl_idname in SCATTERING_NODES for node in nodes_of(modifier))
    ]


def nodes_of(modifier: bpy.types.Modifier) -> Iterator[bpy.types.Node]:
    """Those within node groups too."""
    trees = [modifier.node_group] if modifier.type == "NODES" and modifier.node_group else []
    for tree in trees:
        yield from tree.nodes
        trees += {node.node_tree for node in tree.nodes if node.type == "GROUP"} - {None, *trees}


def names_read_by(modifier: bpy.types.Modifier) -> set[str]:
    """All the text in a modifier and its nodes that may name a map."""
    names = [value for path, value in read_settings(modifier).items() if path[:2] != PARTICLE_SETTINGS]
    names += [each.default_value for node in nodes_of(modifier) for each in node.inputs if each.type == "STRING"]
    return {name for name in names if isinstance(name, str)}


def read_settings(modifier: bpy.types.Modifier) -> ModifierSettings:
    """In an order in which they can be written."""
    settings: ModifierSettings = {}
    for path in [(), PARTICLE_SETTINGS[:1], PARTICLE_SETTINGS] if modifier.type == "PARTICLE_SYSTEM" else [()]:
        holder = reduce(getattr, path, modifier)
        names = [name for name in fields_of(holder).names if not name.startswith(NOT_CARRIED) and name != "settings"]
        settings |= {(*path, name): getattr(holder, name) for name in names}
    if modifier.type == "NODES":
        settings |= {(INPUT, name): getattr(*link) for name, link in node_inputs(modifier).items()}
        settings |= _attribute_settings(modifier)
    return {path: _detached(value) for path, value in settings.items()}


def write_settings(modifier: Any, settings: ModifierSettings) -> None:
    for path, value in settings.items():
        if path[0] == PROPERTY:
            modifier[path[1]] = value
            continue
        if path[0] == INPUT:
            holder, name = node_inputs(modifier)[path[1]]
        else:
            holder, name = reduce(getattr, path[:-1], modifier), path[-1]
        if _detached(getattr(holder, name)) != value:
            setattr(holder, name, value)
    modifier.id_data.update_tag()


def _attribute_settings(modifier: Any) -> ModifierSettings:
    """Which attributes a geometry-nodes modifier reads and writes. Before Blender 5.2 they are custom properties."""
    if not hasattr(modifier, "properties"):
        endings = ("_use_attribute", "_attribute_name")
        return {(PROPERTY, key): value for key, value in modifier.items() if key.endswith(endings)}
    return {
        ("properties", side, identifier, name): getattr(socket, name)
        for side in (("inputs", "outputs") if modifier.node_group else ())
        for sockets in [getattr(modifier.properties, side)]
        for identifier in sockets.bl_rna.properties.keys()  # noqa: SIM118 (it is no dictionary)
        if hasattr(socket := getattr(sockets, identifier), "attribute_name")
        for name in ("type", "attribute_name")
        if hasattr(socket, name)
    }


def _detached(value: Any) -> Any:
    """An array as a tuple, which is no view of Blender's own data."""
    return tuple(value) if hasattr(value, "__len__") and not isinstance(value, str | set | bpy.types.ID) else value
