"""Version 1 of the layout record, built by hand."""

import bpy
import numpy as np
import pytest

import likewise
from likewise.addon.blender.layout_records import read_records, upgrade
from likewise.addon.blender.layout_types import LayoutOptions, StoredAlignment
from likewise.addon.blender.stored import LAYOUTS
from tools.fixtures.scenes import add_box, add_floor

FACTS = {
    **{"fill": True, "seed": 7, "instances": False, "salt": 12345},
    **{"turn": 1.5, "mirrored": 1, "held": 1, "alternative": 2},
    **{"name": "Target", "view": [13.0, 2.0, 0.0, 3.6], "strain": 1.25, "missing": 1},
    **{"left_out": ["Chest: no free wall is left"], "notes": []},
}


@pytest.fixture
def stored():
    example, target = add_floor("Example"), add_floor("Target", at=(10, 0, 0))
    bed, copy = add_box("Bed", (1, 2, 0), (2, 1.6, 0.5)), add_box("Bed.001", (11, 2, 0), (2, 1.6, 0.5))
    layout = {"example": example, "target": target, "target_matrix": np.eye(4).ravel().tolist(), "instancers": []}
    for floor in ("example", "target"):
        layout |= {f"{floor}_anchor": [3.0, 2.0, 0.0], f"{floor}_extent": "", f"{floor}_joined": []}
    layout |= {"roots": [bed], "parts": [""], "ordinals": [0], "sources": [bed], "copies": [copy], "swapped": [0]}
    layout |= {"matrices": np.eye(4).ravel().tolist(), "looks": ["0123456789abcdef"], "facts": FACTS}
    bpy.context.scene["likewise_layouts"] = {"version": 1, "count": 1, "layouts": {"1": layout}}
    return bpy.context.scene["likewise_layouts"]


def test_a_record_is_read_whole_and_says_the_same_once_it_is_upgraded(stored):
    facts = stored["layouts"]["1"]["facts"].to_dict()
    for version in (1, 2):
        assert bpy.context.scene["likewise_layouts"]["version"] == version
        (record,) = read_records(bpy.context.scene)
        assert record.options == LayoutOptions(fill=True, seed=7) and record.alignment == StoredAlignment(1.5, True)
        assert record.is_alignment_chosen and record.alternative == 2 and record.summary.radius == 3.6
        assert (record.target.owner.name, record.target.anchor) == ("Target", (3, 2, 0))
        assert [(entry.source.name, entry.copy.name) for entry in record.entries] == [("Bed", "Bed.001")]
        upgrade(bpy.context.scene)
    assert facts.items() <= bpy.context.scene["likewise_layouts"]["layouts"]["1"]["facts"].to_dict().items()


def test_a_newer_record_stops_what_would_rewrite_it_but_not_a_ranking(stored):
    stored["version"] = LAYOUTS.version + 1
    before, objects = stored.to_dict(), bpy.data.objects
    chest = add_box("Chest", (5, 3, 0), (1, 0.5, 0.8))
    assert likewise.rank_by_style(chest, [objects["Bed"]])[0].name == "Bed"
    with pytest.raises(likewise.LikewiseError, match="newer Likewise"):
        likewise.transfer_layout(objects["Example"], objects["Target"])
    with pytest.raises(likewise.LikewiseError, match="newer Likewise"):
        likewise.swap_asset(chest, objects["Bed"])
    assert stored.to_dict() == before
