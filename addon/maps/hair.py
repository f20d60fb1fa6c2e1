"""Gives a target the hair that nodes grow on the example, which Blender keeps in an object of its own."""

from typing import Any

import bpy
from mathutils import Matrix

from ...core.scene.items.index import SceneIndex
from ..blender.duplicates import Duplicator
from ..blender.journal import Journal
from ..blender.links import object_links
from ..blender.scatterers import nodes_of, scatterers_on


class ExampleHair:
    """The hair objects whose surface is the example's `ground`. Hair that shows meshes is a layout's to carry."""

    def __init__(self, ground: bpy.types.Object, index: SceneIndex) -> None:
        hair = [obj for obj in index.by_original.values() if obj.type == "CURVES"]
        self._ground, self._surfaces = ground, {obj.original.data.surface for obj in hair}
        own = [obj.original for obj in hair if obj.original.data.surface == ground and not (obj.hidden or obj.meshes)]
        self.grown = [obj for obj in own if not obj.data.curves and scatterers_on(obj)]
        self._sculpted = [obj for obj in own if obj.data.curves]

    def give(self, target: bpy.types.Object, journal: Journal) -> list[str]:
        """Unless it has hair, be that its own or from an earlier run. Returns notes."""
        if target in self._surfaces:
            return []
        maker = Duplicator()
        journal.on_failure(maker.take_back)
        for source in self.grown:
            self._grow(source, target, maker)
            journal.set(target, "add_rest_position_attribute", self._ground.add_rest_position_attribute)
        return [f"'{obj.name}' was left out: sculpted hair fits only its own ground." for obj in self._sculpted]

    def _grow(self, source: bpy.types.Object, target: bpy.types.Object, maker: Duplicator) -> None:
        hair = maker.duplicate(source, is_root=True, travelling=())
        hair.data = maker.keep(source.data.copy())
        hair.data.surface, layers = target, target.data.uv_layers
        if layers and hair.data.surface_uv_map not in layers:
            hair.data.surface_uv_map = layers.active.name
        # Hair nodes read their surface in its own coordinates, so the hair must lie to it as its source does.
        hair.parent, hair.matrix_parent_inverse = target, Matrix.Identity(4)
        hair.matrix_basis = self._ground.matrix_world.inverted_safe() @ source.matrix_world
        for link in list(object_links(hair)):
            if getattr(*link) == self._ground:
                setattr(*link, target)
        for modifier in hair.modifiers:
            if any(map(self._ground_inputs, nodes_of(modifier))):
                modifier.node_group = self._for_target(modifier.node_group, target, maker)
        target.users_collection[0].objects.link(hair)

    def _ground_inputs(self, node: bpy.types.Node) -> list[Any]:
        return [each for each in node.inputs if each.type == "OBJECT" and each.default_value == self._ground]

    def _for_target(self, tree: Any, target: bpy.types.Object, maker: Duplicator) -> Any:
        """A node group, or a copy if it or a group in it names the ground."""
        groups = {node.name: node.node_tree for node in tree.nodes if node.type == "GROUP" and node.node_tree}
        changed = {name: new for name, old in groups.items() if (new := self._for_target(old, target, maker)) != old}
        if not changed and not any(map(self._ground_inputs, tree.nodes)):
            return tree
        copy = maker.keep(tree.copy())
        copy.use_fake_user = False
        for node in copy.nodes:
            if node.name in changed:
                node.node_tree = changed[node.name]
            for socket in self._ground_inputs(node):
                socket.default_value = target
        return copy
