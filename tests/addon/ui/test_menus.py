import bpy
import pytest
from helpers.sidebar import registered

from likewise.addon.operators.maps import TransferMaps
from likewise.addon.operators.transfer_all import TransferAll
from likewise.addon.ui.menus import LikewiseMenu


def operators():
    return {name: getattr(bpy.ops.likewise, name).get_rna_type() for name in dir(bpy.ops.likewise)}


def test_every_menu_draws(sidebar):
    drawn = {menu: sidebar.draw(menu) for menu in registered(bpy.types.Menu)}
    assert all(f"likewise.{name}()" in drawn[LikewiseMenu] for name in ("transfer", "transfer_layout", "transfer_maps"))
    assert "pick_examples" in drawn[bpy.types.LIKEWISE_MT_rooms]


@pytest.mark.parametrize(("operator", "option"), [(TransferAll, "fill"), (TransferMaps, "mode")])
def test_the_redo_panels_draw(sidebar, operator, option):
    properties = bpy.context.window_manager.operator_properties_last(operator.bl_idname)
    assert option in sidebar.draw(operator, properties=properties)


def test_every_operator_and_visible_option_has_a_tooltip():
    for name, operator in operators().items():
        assert operator.description and "undocumented" not in operator.description, name
        options = [option for option in operator.properties if option.identifier != "rna_type" and not option.is_hidden]
        is_internal = "INTERNAL" in getattr(bpy.ops.likewise, name).bl_options
        assert is_internal or all(option.description for option in options), name
