"""Add Example Scene: something to try in the first minute."""

import math
from importlib import import_module

import bpy
from mathutils import Euler, Vector

VIEW_TILT = math.radians(22)  # steep enough to look over the walls
# Each scene's name, and the shading that shows it.
SCENES = {
    "BEDROOMS": ("Example Bedrooms", "SOLID"),
    "RESTAURANT": ("Example Restaurant", "SOLID"),
    "PARK": ("Example Park", "MATERIAL"),
    "STREET": ("Example Street", "MATERIAL"),
}


class AddExampleScene(bpy.types.Operator):
    """Add a new scene with a finished example and empty targets, selected and ready to transfer"""

    bl_idname = "likewise.add_example_scene"
    bl_label = "Add Example Scene"
    bl_options = {"REGISTER", "UNDO"}

    kind: bpy.props.EnumProperty(
        name="Scene",
        description="Which example to add",
        items=[
            ("BEDROOMS", "Bedrooms", "A furnished bedroom, three empty rooms, and a showroom in three styles"),
            ("RESTAURANT", "Restaurant", "Six tables, a counter and curtains, and three larger rooms to fill"),
            ("PARK", "Park", "A planted and painted park, and three empty lots"),
            ("STREET", "Street", "A house with its drive, fence, pond and lawn, and five bare lots on its street"),
        ],
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        contents = properties.bl_rna.properties["kind"].enum_items[properties.kind].description
        return f"{contents}, in a new scene and ready to transfer. Your own scenes stay as they are"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Switch to Object Mode first")
        return context.mode == "OBJECT"

    def execute(self, context: bpy.types.Context) -> set[str]:
        name, shading = SCENES[self.kind]
        scene = bpy.data.scenes.new(name)
        floors = import_module(f"..example.{self.kind.lower()}", __package__).build(scene.collection)
        scene.likewise_layout.fill = self.kind in ("RESTAURANT", "STREET")
        context.window.scene = scene
        layer = context.window.view_layer
        layer.update()
        for floor in floors:
            floor.select_set(True, view_layer=layer)
        layer.objects.active = floors[0]
        if context.area and context.area.type == "VIEW_3D":
            look_at(context.space_data, floors, shading)
        self.report({"INFO"}, f'"{floors[0].name}" is the example and the other floors are targets. Press Transfer.')
        return {"FINISHED"}


def look_at(view: bpy.types.SpaceView3D, floors: list[bpy.types.Object], shading: str) -> None:
    corners = [floor.matrix_world @ Vector(corner) for floor in floors for corner in floor.bound_box]
    low, high = (Vector(map(extreme, zip(*corners, strict=True))) for extreme in (min, max))
    view.shading.type = shading
    view.region_3d.view_perspective = "PERSP"
    view.region_3d.view_rotation = Euler((VIEW_TILT, 0, 0)).to_quaternion()
    # Right of the middle, to leave room for the sidebar.
    view.region_3d.view_location = (low + high) / 2 + Vector((0.07 * (high.x - low.x), 0, 0))
    view.region_3d.view_distance = 1.2 * (high - low).length


CLASSES = (AddExampleScene,)
