"""Translates a material's nodes into a formula for its shading.

Only colour, metal, roughness and opacity are followed. A node that is not known here passes on its first linked input.
"""

from collections.abc import Callable, Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix

from ...core.appearance import operations as op
from ...core.appearance.colours import from_hsv, to_hsv
from ...core.appearance.formulas import Formula, attribute, constant
from ...core.appearance.shaded_mesh import GENERATED, POSITION
from ...core.appearance.shading import NO_COLOUR, added_shading, mixed_shading, plain, shading
from .textures import Textures

RENDER_UV, RENDER_COLOUR = ".uv", ".colour"  # stand for those of a mesh that are used when a node names none
OBJECT_COLOUR = ".object"
DEFAULT_GREY = 0.8  # the colour of a material that nobody has coloured
GLASS_OPACITY = 0.3  # enough for a pane to be seen
FACING_SHARE = 0.1  # what a Fresnel factor gives on most of a mesh
TABLE_ROWS = 65  # of a ramp or a curve
LONGEST_CHAIN = 80  # nodes one after another; Python's stack holds no more
UNKNOWN = constant(np.nan)
# The outputs of nodes that depend on the scene, as they are on a plain face that the camera sees. Others are zero.
SCENE_NODES = "LIGHT_PATH", "NEW_GEOMETRY", "OBJECT_INFO", "FRESNEL", "LAYER_WEIGHT", "AMBIENT_OCCLUSION", "WIREFRAME"
SCENE_VALUES = {"Is Camera Ray": 1, "AO": 1, "Alpha": 1, "Pointiness": 0.5, "Random": 0.5, "Random Per Island": 0.5}
# Nodes that are one operation on all their inputs.
DIRECT: dict[str, Callable[..., Any]] = {
    "INVERT": op.inverted,
    "BRIGHTCONTRAST": op.brightened,
    "HUE_SAT": op.hue_shifted,
    "COMBXYZ": op.combined,
    "MIX_SHADER": mixed_shading,
    "ADD_SHADER": added_shading,
}


def material_formula(material: bpy.types.Material | None, textures: Textures) -> Formula:
    """Without a material, the mesh's own colours serve, as those of a scan."""
    if material is None:
        return plain(_rgb(attribute(RENDER_COLOUR)))
    shown = _chosen(material.diffuse_color, NO_COLOUR)
    has_nodes = material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes)
    outputs = [material.node_tree.get_output_node(target) for target in ("CYCLES", "EEVEE")] if has_nodes else []
    for output in filter(None, outputs):
        return NodeReader(material.node_tree, textures, shown).input(output.inputs[0])
    return plain(shown, material.metallic, material.roughness)


class NodeReader:
    """Reads one node tree: a material's, or that of the group node in `outer`. `shown` is the viewport's colour."""

    def __init__(
        self,
        tree: bpy.types.NodeTree,
        textures: Textures,
        shown: Formula,
        outer: tuple["NodeReader", bpy.types.Node] | None = None,
    ) -> None:
        self._textures, self._shown, self._outer = textures, shown, outer
        self._links = {link.to_socket: link.from_socket for link in tree.links if link.is_valid and not link.is_muted}
        self._outputs: dict[bpy.types.NodeSocket, Formula | None] = {}
        self._groups: dict[bpy.types.Node, NodeReader] = {}
        self._chain: list[bpy.types.Node] = outer[0]._chain if outer else []

    def input(self, socket: bpy.types.NodeSocket) -> Formula:
        """The value of an input, converted to its type."""
        source = self._links.get(socket)
        value = self._output(source) if source else None
        if source is None or value is None or (source.type == "SHADER" != socket.type):
            return plain(self._shown) if socket.type == "SHADER" else _default(socket)
        if source.type == socket.type:
            return value
        if socket.type == "SHADER":
            return plain(Formula(op.as_triple, value))
        return Formula(op.as_triple if socket.type in ("RGBA", "VECTOR") else op.as_number, value)

    def _output(self, socket: bpy.types.NodeSocket) -> Formula | None:
        """None for an output that leads nowhere, as if it were not linked."""
        if socket not in self._outputs and len(self._chain) < LONGEST_CHAIN:
            self._chain.append(socket.node)
            self._outputs[socket] = self._muted(socket) if socket.node.mute else self._translated(socket.node, socket)
            self._chain.pop()
        return self._outputs.get(socket)

    def _muted(self, socket: bpy.types.NodeSocket) -> Formula | None:
        through = [link.from_socket for link in socket.node.internal_links if link.to_socket == socket]
        return self._passed_on(through, socket)

    def _passed_on(self, inputs: Iterable[bpy.types.NodeSocket], output: bpy.types.NodeSocket) -> Formula | None:
        linked = [each for each in inputs if each in self._links and each.type == output.type]
        return self.input(linked[0]) if linked else None

    def _translated(self, node: Any, output: bpy.types.NodeSocket) -> Formula | None:
        if node.type in DIRECT:
            return Formula(DIRECT[node.type], *self._inputs(node))
        if node.type in ("GROUP", "GROUP_INPUT"):
            return self._across_group(node, output)
        if node.type == "REROUTE":
            return self._passed_on(node.inputs, output)
        if output.type == "SHADER":
            return self._shader(node, output)
        found = self._source(node, output) or self._pattern(node, output) or self._converter(node, output)
        return found or self._passed_on(node.inputs, output)

    def _inputs(self, node: bpy.types.Node) -> list[Formula]:
        """Those that the node shows in its present mode."""
        return [self.input(socket) for socket in node.inputs if socket.enabled]

    def _across_group(self, node: Any, output: bpy.types.NodeSocket) -> Formula | None:
        if node.type == "GROUP_INPUT":
            reader, other = self._outer or (self, None)
        elif node.node_tree:
            if node not in self._groups:
                self._groups[node] = NodeReader(node.node_tree, self._textures, self._shown, (self, node))
            ends = (each for each in node.node_tree.nodes if each.type == "GROUP_OUTPUT" and each.is_active_output)
            reader, other = self._groups[node], next(ends, None)
        else:
            return None
        inputs = other.inputs if other else []
        return next((reader.input(socket) for socket in inputs if socket.identifier == output.identifier), None)

    def _shader(self, node: Any, output: bpy.types.NodeSocket) -> Formula | None:
        def number(name: str, usual: float) -> Formula:
            socket = node.inputs.get(name)
            return Formula(op.otherwise, self.input(socket), _default(socket)) if socket else constant(usual)

        if node.type in ("BSDF_TRANSPARENT", "HOLDOUT"):
            return plain(NO_COLOUR, opacity=0)
        socket = node.inputs.get("Base Color") or node.inputs.get("Color")
        if socket is None:
            return self._passed_on(node.inputs, output)
        colour = _chosen(socket.default_value, self._shown)
        if socket in self._links:
            colour = Formula(op.otherwise, self.input(socket), colour)
        metal = number("Metallic", node.type in ("BSDF_GLOSSY", "BSDF_ANISOTROPIC", "BSDF_METALLIC"))
        roughness = constant(1) if node.type == "BSDF_DIFFUSE" else number("Roughness", 1)
        glass = number("Transmission Weight", node.type in ("BSDF_GLASS", "BSDF_REFRACTION"))
        alpha = constant(1) if self._is_zero(node.inputs.get("Alpha")) else number("Alpha", 1)
        opacity = Formula(op.mixed, glass, alpha, constant(GLASS_OPACITY), settings=("MULTIPLY",))
        return Formula(shading, colour, metal, roughness, opacity)

    def _is_zero(self, alpha: Any) -> bool:
        """Many FBX files arrive so, and older Blenders showed them opaque."""
        return alpha is not None and alpha not in self._links and not alpha.default_value

    def _source(self, node: Any, output: bpy.types.NodeSocket) -> Formula | None:
        """Nodes that bring a value into the tree."""
        match node.type, output.name:
            case "RGB" | "VALUE", _:
                return _default(output)
            case "TEX_IMAGE", _ if node.image:
                place = self._vector(node, RENDER_UV)
                texture = self._textures.of(node.image, is_smooth=node.interpolation != "Closest")
                settings = texture, node.extension != "EXTEND"
                return _output_of(Formula(op.sampled, place, settings=settings), output)
            case "TEX_IMAGE", _:
                return _output_of(Formula(op.combined, NO_COLOUR, UNKNOWN), output)
            case "VERTEX_COLOR", _:
                return _output_of(attribute(node.layer_name or RENDER_COLOUR), output)
            case "ATTRIBUTE", _:
                return _output_of(attribute(node.attribute_name), output)
            case "UVMAP", _:
                return _rgb(attribute(node.uv_map or RENDER_UV))
            case ("TEX_COORD", _) | ("NEW_GEOMETRY", "Position"):
                return _rgb(attribute({"UV": RENDER_UV, "Generated": GENERATED}.get(output.name, POSITION)))
            case "OBJECT_INFO", "Color":
                return _rgb(attribute(OBJECT_COLOUR))
            case "AMBIENT_OCCLUSION", "Color":
                return self.input(node.inputs["Color"])
            case "FRESNEL" | "LAYER_WEIGHT", _:
                return constant(FACING_SHARE)
            case kind, name if kind in SCENE_NODES and output.type == "VALUE":
                return constant(SCENE_VALUES.get(name, 0))
        return None

    def _pattern(self, node: Any, output: bpy.types.NodeSocket) -> Formula | None:
        """Procedural textures. They give the right colours in about the right shares, but not Blender's patterns."""
        if not node.type.startswith("TEX_") or "Vector" not in node.inputs:
            return None
        place = self._vector(node, GENERATED)
        scale = self.input(node.inputs["Scale"]) if "Scale" in node.inputs else constant(1)
        if node.type == "TEX_GRADIENT":
            factor = Formula(op.clamped, Formula(op.columns, place, settings=(0, 1)))
        else:
            factor = Formula({"TEX_WAVE": op.bands, "TEX_CHECKER": op.checks}.get(node.type, op.noise), place, scale)
        if output.type == "VALUE":
            return constant(0) if node.type == "TEX_BRICK" else factor  # that of bricks marks their mortar
        if "Color1" in node.inputs:
            return Formula(op.mixed, factor, *(self.input(node.inputs[f"Color{n}"]) for n in "21"), settings=("MIX",))
        return Formula(op.as_triple, factor)

    def _converter(self, node: Any, output: bpy.types.NodeSocket) -> Formula | None:
        match node.type:
            case "MIX" | "MIX_RGB":
                mode = node.blend_type if output.type == "RGBA" else "MIX"
                return Formula(op.mixed, *self._inputs(node), settings=(mode,))
            case "MATH" | "VECT_MATH" if node.operation in op.MATH:
                value = Formula(op.calculated, *map(self.input, node.inputs[:3]), settings=(node.operation,))
                return Formula(op.clamped, value) if getattr(node, "use_clamp", False) else value
            case "GAMMA":
                return Formula(op.calculated, *self._inputs(node), UNKNOWN, settings=("POWER",))
            case "MAP_RANGE":
                return Formula(op.mapped_range, *self._inputs(node)[:5])
            case "RGBTOBW":
                return Formula(op.as_number, *self._inputs(node))
            case "VALTORGB":
                table = _table(node.color_ramp.evaluate)
                return _output_of(Formula(op.looked_up, *self._inputs(node), settings=(table,)), output)
            case "CURVE_RGB":
                factor, colour = self._inputs(node)
                curved = Formula(op.looked_up, colour, settings=(_curves(node.mapping),))
                return Formula(op.mixed, factor, colour, curved, settings=("MIX",))
            case "SEPARATE_COLOR" | "SEPXYZ":
                value, channel = self.input(node.inputs[0]), node.outputs[:].index(output)
                value = value if getattr(node, "mode", "RGB") == "RGB" else Formula(to_hsv, value)
                return Formula(op.columns, value, settings=(channel, channel + 1))
            case "COMBINE_COLOR":
                value = Formula(op.combined, *self._inputs(node))
                return value if node.mode == "RGB" else Formula(from_hsv, value)
            case "MAPPING":
                return Formula(op.placed, self.input(node.inputs["Vector"]), settings=(_matrix(node),))
        return None

    def _vector(self, node: bpy.types.Node, usual: str) -> Formula:
        return self._passed_on([node.inputs["Vector"]], node.inputs["Vector"]) or _rgb(attribute(usual))


def _default(socket: Any) -> Formula:
    if socket.type in ("RGBA", "VECTOR"):
        return constant(*(*socket.default_value, 0)[:3])
    return constant(float(socket.default_value)) if socket.type in ("VALUE", "INT", "BOOLEAN") else UNKNOWN


def _chosen(colour: Any, fallback: Formula) -> Formula:
    """A colour, unless it is still Blender's default."""
    return fallback if np.allclose(colour[:3], DEFAULT_GREY) else constant(*colour[:3])


def _rgb(rgba: Formula) -> Formula:
    return Formula(op.columns, rgba, settings=(0, 3))


def _output_of(rgba: Formula, output: bpy.types.NodeSocket) -> Formula:
    if output.name == "Alpha":
        return Formula(op.columns, rgba, settings=(3, 4))
    return Formula(op.as_number, _rgb(rgba)) if output.type == "VALUE" else _rgb(rgba)


def _table(row_at: Callable[[float], Iterable[float]]) -> list[tuple[float, ...]]:
    return [tuple(row_at(place)) for place in np.linspace(0, 1, TABLE_ROWS)]


def _curves(mapping: bpy.types.CurveMapping) -> list[tuple[float, ...]]:
    mapping.initialize()
    *channels, common = mapping.curves
    return _table(lambda level: (mapping.evaluate(curve, mapping.evaluate(common, level)) for curve in channels))


def _matrix(node: Any) -> list[tuple[float, ...]]:
    """Of a Mapping node. Its sockets come in the order vector, location, rotation and scale."""
    location, rotation, scale = (socket.default_value for socket in node.inputs[1:4])
    matrix = Matrix.LocRotScale(location if node.inputs[1].enabled else None, Euler(rotation), scale)
    return [tuple(row) for row in (matrix.inverted_safe() if node.vector_type == "TEXTURE" else matrix)]
