import numpy as np
import pytest

from likewise.core.appearance.kind_names import checked_kind, named_kind
from likewise.core.appearance.model import AppearanceModel
from likewise.core.appearance.proportions import proportions_of
from likewise.core.errors import LikewiseError
from likewise.core.geometry.mesh import Mesh
from likewise.core.geometry.transforms import pose, transformed
from likewise.core.library.assets import OBJECT, Asset
from likewise.core.library.stand_ins import StandIns
from tools.fixtures.furniture_sets import FUNCTIONS, FurnitureStyle, make_furniture


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (["SM_TableLamp_02.001"], "lamp"),
        (["lampSquareTable"], "lamp"),
        (["Desk Chairs"], "seat"),
        (["bedside_table"], "storage"),
        (["Sofa Table"], "table"),
        (["Klippan 2-seat sofa"], "sofa"),
        (["Dining Table, 6 Seats"], "table"),
        (["Window Seat"], "seat"),
        (["Sofa Cushion"], ""),
        (["Light Oak Table"], "table"),
        (["Light.004"], "lamp"),
        (["Desk with Drawers"], "table"),
        (["Wall Shelves"], "storage"),
        (["Vegetable"], None),
        (["椅子"], None),
        (["Billy", "Furniture/Bookcases/Oak"], "storage"),
        (["Billy", "Tables and Chairs"], None),
        (["Billy", "", ["oak", "couch"]], "sofa"),
        (["Pillow", "Beds"], ""),
    ],
)
def test_the_kind_in_a_name_catalog_or_tag(labels, kind):
    assert named_kind(*labels) == kind


def test_an_unknown_kind_is_refused_with_the_known_ones():
    assert checked_kind(" Chairs") == "seat"
    for word in ("spaceship", "pillow", 3):
        with pytest.raises(LikewiseError, match="lamp, "):
            checked_kind(word)


def test_unseen_furniture_is_told_by_shape_in_any_unit_and_turn():
    rng, model, right = np.random.default_rng(77), AppearanceModel.bundled(), []
    for job in FUNCTIONS * 3:
        vertices, triangles = make_furniture(FurnitureStyle.random(rng), job, rng)
        moved = transformed(pose(rng.normal(size=3), rng.uniform(0, 7), 10 ** rng.uniform(-2, 3)), vertices)
        chances = model.shape_chances(proportions_of(Mesh(moved, triangles))[None])
        right.append(
            model.kinds(chances, np.ptp(moved, axis=0)[None], np.zeros((1, model.subjects.shape[1])))
            == [named_kind(job)]
        )
    assert np.mean(right) >= 0.85


def test_a_stand_in_has_the_kind_and_about_the_size():
    def asset(name, kind, *size):
        return Asset(name, OBJECT, name, size, kind=kind)

    stand_ins = StandIns(
        [
            asset("A1", "seat", 0.5, 0.5, 0.9),
            asset("A2", "storage", 0.5, 0.5, 0.9),
            asset("A3", "seat", 1.8, 0.4, 0.45),
            asset("Harp", "lamp", 0.5, 0.6, 1),
        ]
    )
    assert (
        stand_ins.like(asset("Cube", "seat", 0.45, 0.5, 1))
        == stand_ins.like(asset("Chair", "seat", 0.45, 0.5, 1))
        == [0]
    )
    assert stand_ins.like(asset("Old Harp", "seat", 0.45, 0.5, 1)) == [3]
    assert (
        stand_ins.like(asset("Cube", "seat", 0.1, 0.1, 0.1)) == stand_ins.like(asset("Bed", "bed", 0.5, 0.5, 0.9)) == []
    )
