"""Object > Likewise. Blender's search (F3) finds operators through menus, so each one that stands alone is here."""

import bpy

# The operators of each section, each with the property whose choices make a submenu, if any.
SECTIONS = (
    (
        "transfer",
        "transfer_layout",
        "transfer_maps",
        "add_image_map",
        "update_layouts",
        "use_room",
        "gather_alternatives",
        "revise_layout.change",
        "clear_layout",
    ),
    ("check_items", "only_these_travel", "guess_items"),
    (
        "pick_rooms",
        "pick_examples",
        "pair_rooms",
        "clear_picks",
        "join_floors",
        "mark.choice",
        "group.choice",
        "set_role.choice",
    ),
    ("rank_by_style", "swap_asset", "add_asset", "explain_match"),
    ("select_misfit", "suggest_matches", "restyle_room", "apply_suggestions"),
    ("index_library", "organise_library", "tag_style", "propose_tags", "reset_teaching"),
    ("install_image_model", "install_image_model_from_folder", "remove_image_model"),
    ("add_example_scene.kind",),
)


class LikewiseMenu(bpy.types.Menu):
    """Carry layouts and maps to other floors, and match meshes by style"""

    bl_idname = "LIKEWISE_MT_object"
    bl_label = "Likewise"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"  # with progress and Esc
        for section in SECTIONS:
            for name, _, choices in (entry.partition(".") for entry in section):
                if choices:
                    layout.operator_menu_enum(f"likewise.{name}", choices)
                else:
                    layout.operator(f"likewise.{name}")
            layout.separator()
        for switch in ("guides", "live"):
            layout.prop(context.window_manager.likewise_viewport, switch)


def _draw_entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.menu(LikewiseMenu.bl_idname)


CLASSES = (LikewiseMenu,)


def register() -> None:
    bpy.types.VIEW3D_MT_object.append(_draw_entry)


def unregister() -> None:
    bpy.types.VIEW3D_MT_object.remove(_draw_entry)
