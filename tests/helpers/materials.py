"""Builds materials for tests."""

import bpy
import numpy as np

RED, GREEN, BLUE = (0.7, 0.05, 0.03), (0.05, 0.5, 0.08), (0.03, 0.1, 0.6)


class Nodes:
    """A new material with its Principled BSDF, or a node group."""

    def __init__(self, group=None):
        self.tree = group
        if group is None:
            self.material = bpy.data.materials.new("Material")
            if bpy.app.version < (5, 0):
                self.material.use_nodes = True
            self.tree = self.material.node_tree
            self.bsdf, self.output = (self.tree.nodes[name] for name in ("Principled BSDF", "Material Output"))

    def add(self, kind, *inputs, **settings):
        """Returns the first output. `inputs` go to the sockets in order; None skips one."""
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, value in zip([each for each in node.inputs if each.enabled], inputs, strict=False):
            self.set(socket, value)
        return next(each for each in node.outputs if each.enabled)

    def set(self, socket, value):
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        elif value is not None:
            socket.default_value = (*value, 1) if socket.type == "RGBA" else value

    def on(self, obj, colour=None, **inputs):
        for name, value in {"Base Color": colour, **inputs}.items():
            self.set(self.bsdf.inputs[name], value)
        obj.data.materials.clear()
        obj.data.materials.append(self.material)
        return obj


def painted(obj, colour, **inputs):
    return Nodes().on(obj, colour, **inputs)


def striped_image(*levels, path=None):
    """Upright stripes of 8-bit sRGB levels, each RGB or RGBA. With a path, it is saved and loaded from there."""
    row = np.repeat([(*level, 1)[:4] for level in levels], 32 // len(levels), axis=0)
    image = bpy.data.images.new("Stripes", 32, 32, alpha=True)
    image.pixels.foreach_set(np.tile(row, (32, 1, 1)).astype(np.float32).ravel())
    if path is None:
        return image
    image.filepath_raw, image.file_format = str(path), "PNG"
    image.save()
    bpy.data.images.remove(image)
    return bpy.data.images.load(str(path))


def add_cube():
    """With Blender's UV map."""
    bpy.ops.mesh.primitive_cube_add()
    return bpy.context.active_object
