from dataclasses import replace

import numpy as np

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from tools.fixtures.audit import outline_of
from tools.fixtures.layouts import bedroom, room
from tools.fixtures.plans import motions

BEDROOM, FURNITURE = bedroom()
INDEX = {item.name: index for index, item in enumerate(FURNITURE)}


def test_groups_are_found(bedroom_planner):
    groups = sorted(sorted(FURNITURE[index].name for index in group) for group in bedroom_planner.groups)
    assert groups == [
        ["bed", "lamp", "nightstand left", "nightstand right", "picture", "rug"],
        ["book", "chair", "desk"],
    ]


def test_the_artist_joins_and_splits():
    names = {"wardrobe": "A", "dresser": "A", "chair": "B"}
    planner = Planner(BEDROOM, [replace(item, group=names.get(item.name)) for item in FURNITURE])
    assert [INDEX["wardrobe"], INDEX["dresser"]] in planner.groups and [INDEX["desk"], INDEX["book"]] in planner.groups
    by_name = motions(planner.plan(Target(room(6.5, 5))), FURNITURE)
    assert np.allclose(
        outline_of(FURNITURE[6], by_name["wardrobe"]).distance(outline_of(FURNITURE[10], by_name["dresser"])),
        outline_of(FURNITURE[6]).distance(outline_of(FURNITURE[10])),
    )
