import bpy

from likewise.addon.ui.menus import SECTIONS


def operators():
    return {name: getattr(bpy.ops.likewise, name).get_rna_type() for name in dir(bpy.ops.likewise)}


def test_every_menu_entry_is_an_operator():
    for name, _, choices in (entry.partition(".") for section in SECTIONS for entry in section):
        assert not choices or operators()[name].properties[choices].type == "ENUM"
        assert name in operators()


def test_every_operator_and_visible_option_has_a_tooltip():
    for name, operator in operators().items():
        assert operator.description and "undocumented" not in operator.description, name
        options = [option for option in operator.properties if option.identifier != "rna_type" and not option.is_hidden]
        is_internal = "INTERNAL" in getattr(bpy.ops.likewise, name).bl_options
        assert is_internal or all(option.description for option in options), name
