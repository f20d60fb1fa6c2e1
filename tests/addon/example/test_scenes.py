import bpy
import pytest


@pytest.mark.parametrize(("kind", "example"), [("BEDROOMS", "Bedroom"), ("RESTAURANT", "Restaurant"), ("PARK", "Park")])
def test_it_leaves_the_example_active_and_the_targets_selected(kind, example):
    assert bpy.ops.likewise.add_example_scene(kind=kind) == {"FINISHED"}
    assert bpy.context.object.name == example
    assert len(bpy.context.selected_objects) == 4
    assert not any(mesh.validate() for mesh in bpy.data.meshes)


def test_the_artists_scene_is_left_alone_and_undo_removes_the_example():
    bpy.ops.mesh.primitive_cube_add()
    own = bpy.context.scene.name
    bpy.ops.ed.undo_push()
    bpy.ops.likewise.add_example_scene("EXEC_DEFAULT", True)
    assert bpy.context.scene.name != own
    assert [obj.name for obj in bpy.data.scenes[own].objects] == ["Cube"]
    bpy.ops.ed.undo()
    assert [scene.name for scene in bpy.data.scenes] == [own]
    assert [obj.name for obj in bpy.data.objects] == ["Cube"]


def test_flowers_grow_only_where_they_are_painted():
    bpy.ops.likewise.add_example_scene(kind="PARK")
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    flowers = [(found.parent.name, found.matrix_world.translation.y) for found in instances if found.is_instance]
    assert len(flowers) > 100
    assert all(lot == "Park" and y < 6 for lot, y in flowers)
