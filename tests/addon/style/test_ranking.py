import os
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest
from helpers.inspection import base, census
from helpers.libraries import add_chair, add_styled, add_table
from mathutils import Matrix

import likewise
from likewise.addon.style import matching, thumbnails
from likewise.addon.style.scope import Scope
from likewise.addon.style.shown import shown
from likewise.core.library.assets import Filter
from tools.fixtures.scenes import add_box, add_floor, add_mesh, add_object, parent, select


def names(matches):
    return [match.name for match in matches]


def look_in(library, **filters):
    settings = bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", str(library)
    for name, value in filters.items():
        setattr(settings, name, value)


def test_one_chair_in_seven_formats_is_one_match(library):
    matches = likewise.rank_by_style(add_chair("Chair", (3, 4, 0), 1.0), library, limit=5)
    assert matches[0].name.startswith("chair") and len(matches[0].duplicates) == 6 and matches[0].close
    assert len(matches) == 5 and [m.distance for m in matches] == sorted(m.distance for m in matches)
    assert all(Path(match.path).is_file() for match in matches)


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ({"name": "LAMP nordic"}, {"Nordic Table Lamp"}),
        ({"catalog": "lighting"}, {"Lamp"}),
        ({"catalog": "Light"}, set()),
        ({"tag": "tall"}, {"Lamp"}),
        ({"height": (1.4, 2)}, {"Lamp", "Shelf"}),
        ({"name": "%'; DROP TABLE assets; --"}, set()),
    ],
)
def test_filters(library, wanted, expected):
    assert set(names(likewise.rank_by_style(add_chair("Chair"), library, **wanted))) == expected


def test_an_asset_library_is_found_by_name_and_from_the_panel(asset_library):
    chair = add_chair("Chair")
    expected = names(likewise.rank_by_style(chair, "Studio"))
    bpy.context.scene.likewise_style.source = "LIBRARY"
    select(chair)
    assert bpy.ops.likewise.rank_by_style() == {"FINISHED"}
    assert names(shown.matches) == expected and len(expected) == 12 and shown.picked == shown.matches[0].asset


def test_the_open_file_is_ranked_by_whole_items_with_copies_folded():
    chair, table = add_chair("Chair"), add_table("Table", (1, 1, 0.7), (3, 0, 0))
    add_object("Chair Copy", chair.data, (0, 3, 0), 2.0)
    add_object("Table Copy", table.data, (6, 0, 0), 0.3).scale = (1.5, 1.5, 1.5)
    parent(add_box("Shade", (9, 0, 1), (0.4, 0.4, 0.3)), add_box("Lamp", (9, 0, 0), (0.05, 0.05, 1)))
    add_box("Hidden", (12, 0, 0), (1, 2, 3)).hide_set(True)
    add_mesh("No Faces", [(0, 0, 0), (1, 1, 1)], [])
    add_object("Sun", bpy.data.lights.new("Sun", "SUN"))
    before = census()
    matches = {match.name: match for match in likewise.rank_by_style(chair)}
    assert set(matches) == {"Table", "Lamp"} and names(matches["Table"].duplicates) == ["Table Copy"]
    assert matches["Lamp"].asset.size[2] == pytest.approx(1.3) and likewise.object_of(matches["Table"]) == table
    assert census() == before


def test_meshes_imported_onto_one_spot_stay_apart():
    styled = list(add_styled(["chair", "table_lamp", "floor_lamp", "desk"]).values())
    for obj in styled:
        obj.location = (0, 0, 0)
        obj.data.transform(Matrix.Translation((0, 0, -obj.dimensions.z / 2)))
    assert len(likewise.rank_by_style(styled[0], styled[1:], fold=False)) == 11


def test_a_collection_marked_as_an_asset_is_one_match():
    add_box("Top", (5, 0, 1), (1, 1, 0.1), into="Stand")
    add_box("Post", (5, 0, 0), (0.1, 0.1, 1), into="Stand")
    bpy.data.collections["Stand"].asset_mark()
    matches = likewise.rank_by_style(add_chair("Chair"))
    assert names(matches) == ["Stand"] and len(bpy.data.objects) == 3 and len(bpy.data.scenes) == 1
    np.testing.assert_allclose(base(likewise.add_asset(matches[0], (1, 2, 0))), (1, 2, 0), atol=1e-4)


@pytest.mark.parametrize("flaw", ["loose parts", "flipped", "soup", "dense", "centimetres"])
def test_a_messy_mesh_has_the_neighbours_of_the_clean_one(library, flaw):
    (clean,) = (obj for name, obj in add_styled(["nightstand"]).items() if name.startswith("Classic"))
    messy, mesh = add_object("Messy", clean.data.copy(), (0, 9, 0)), bmesh.new()
    mesh.from_mesh(messy.data)
    if flaw == "flipped":
        bmesh.ops.reverse_faces(mesh, faces=list(mesh.faces)[::2])
    if flaw == "soup":
        bmesh.ops.triangulate(mesh, faces=mesh.faces)
        bmesh.ops.split_edges(mesh, edges=mesh.edges)
    if flaw == "dense":
        bmesh.ops.triangulate(mesh, faces=mesh.faces)
        bmesh.ops.subdivide_edges(mesh, edges=mesh.edges, cuts=3, use_grid_fill=True)
    if flaw == "centimetres":
        mesh.transform(Matrix.Scale(100, 4))
    mesh.to_mesh(messy.data)
    if flaw == "loose parts":
        select(messy)
        bpy.ops.mesh.separate(type="LOOSE")
    assert names(likewise.rank_by_style(messy, library, limit=2)) == names(
        likewise.rank_by_style(clean, library, limit=2)
    )


def test_the_shortlist_comes_before_the_final_order(library):
    early = []
    job = matching.ranking(bpy.context, add_chair("Chair"), Scope.of(library), Filter(), 3, preview=early.append)
    next(progress for progress in job if progress.text == "Comparing styles")
    job.close()
    assert len(early[0].matches) == 3 and early[0].matches[0].name.startswith("chair")


def test_a_room_finds_more_of_its_style(library):
    room = [obj for name, obj in add_styled(["armchair", "desk", "bed"]).items() if name.startswith("Classic")]
    assert likewise.rank_by_style(room, library, name="lamp")[0].name == "Classic Table Lamp"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: add_object("Empty", None), r"'Empty' has no faces"),
        (lambda: add_mesh("Broken", [(0, 0, 0), (1, 0, 0), (0, np.nan, 1)], [(0, 1, 2)]), "'Broken'"),
        (lambda: add_mesh("Line", [(0, 0, 0), (1, 0, 0), (2, 0, 0)], [(0, 1, 2)]), "'Line'"),
        (lambda: "Sofa", "Give objects"),
        (lambda: None, "Give objects"),
        (list, "no mesh"),
    ],
)
def test_a_query_without_a_surface_gets_a_message(make, message):
    with pytest.raises(likewise.LikewiseError, match=message):
        likewise.rank_by_style(make())


def test_results_outlast_deletion_and_undo_but_not_the_file(tmp_path):
    chair = add_chair("Chair")
    add_table("Table", (1, 1, 0.7), (3, 0, 0))
    select(chair)
    bpy.ops.ed.undo_push()
    bpy.ops.likewise.rank_by_style()
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.delete("EXEC_DEFAULT", True)
    assert bpy.ops.likewise.explain_match() == bpy.ops.likewise.pick_match(index=0) == {"FINISHED"}
    with pytest.raises(RuntimeError, match="no longer in this file"):
        bpy.ops.likewise.add_asset()
    bpy.ops.ed.undo()
    bpy.data.objects["Table"].name = "Renamed"
    assert bpy.ops.likewise.add_asset() == {"FINISHED"} and bpy.data.meshes["Table"].users == 2
    bpy.ops.wm.read_homefile(use_empty=True)
    assert shown.matches == [] and not bpy.ops.likewise.add_asset.poll()


def test_thumbnails_are_made_only_once_asked_for(library):
    thumbnails.clear()
    asset = likewise.rank_by_style(add_chair("Chair"), library)[0].asset
    assert thumbnails._previews is None and thumbnails.icon(asset) == 0
    assert thumbnails.draw_wanted() is None
    alpha = np.array(thumbnails._previews[asset.appearance].image_pixels_float)[3::4]
    assert 0.1 < alpha.mean() < 0.6 and len(thumbnails._previews) == 1


def test_why_colours_the_matching_elements_of_both(library):
    look_in(library, words="chair obj")
    select(add_chair("Chair", (7, 7, 0), 2.0))
    bpy.ops.likewise.rank_by_style()
    why = matching.why_thumbnails(shown.queries, shown.picked, 64)
    assert [name for name, _ in why.thumbnails] == ["Chair", "chair obj"] and why.elements
    for _, pixels in why.thumbnails:
        assert (np.ptp(pixels[pixels[..., 3] == 1][:, :3], axis=1) > 0.15).mean() > 0.2


def test_suggestions_keep_the_kind_and_take_the_style(library):
    styled = add_styled(["desk", "chair", "table_lamp"])
    others = [styled["Block Chair"], styled["Nordic Table Lamp"], styled["Classic Chair"]]
    look_in(library / "styled")
    select(styled["Classic Desk"], others)
    bpy.ops.likewise.suggest_matches()
    found = {each.piece.name: each.match and each.match.name for each in shown.suggestions}
    assert found == {"Block Chair": "Classic Chair", "Nordic Table Lamp": "Classic Table Lamp", "Classic Chair": None}
    bpy.ops.likewise.apply_suggestions()
    assert not {"Block Chair", "Nordic Table Lamp"} & set(bpy.data.objects.keys()) and len(bpy.data.objects) == 9


def test_the_odd_one_out_is_selected():
    styled = add_styled(["desk", "chair", "nightstand"])
    room = [styled[name] for name in ("Block Desk", "Block Chair", "Block Nightstand", "Classic Chair")]
    select(room[0], [*room, add_floor("Floor", [(-2, -2), (30, -2), (30, 2), (-2, 2)])])
    bpy.ops.likewise.select_misfit()
    assert bpy.context.selected_objects == [styled["Classic Chair"]]
    with pytest.raises(likewise.LikewiseError, match="three different"):
        likewise.find_misfits(room[:2])


def test_every_asset_can_be_reached_on_the_style_map(library):
    look_in(library)
    bpy.ops.likewise.organise_library(clusters=3)
    chart, reached = shown.style_map, set()
    assert sum(shown.cluster_sizes) == 21 and len(shown.cluster_sizes) == 3

    def visit():
        for tile, (_, rows) in enumerate([tile for line in shown.tiles for tile in line]):
            bpy.ops.likewise.browse_style_map(tile=tile)
            if len(rows) == 1:
                reached.add(shown.picked)
            else:
                visit()
                bpy.ops.likewise.browse_style_map()

    visit()
    assert reached == set(chart.assets)
    bpy.ops.likewise.browse_style_map(cluster=0)
    assert len(shown.trail[-1]) == max(shown.cluster_sizes)


def test_objects_that_a_script_has_just_made_are_organised():
    styled = add_styled(["desk", "chair"])
    chart = likewise.organise_library()
    assert {asset.name for asset in chart.assets} == set(styled) and chart.positions.shape == (6, 2)


def test_a_mesh_is_described_once(monkeypatch):
    chair = add_chair("Chair")
    add_table("Table", (1, 1, 0.7), (3, 0, 0))
    first = likewise.rank_by_style(chair)
    monkeypatch.setattr("likewise.core.library.descriptions.describe", None)
    chair.location, chair.rotation_euler.z = (40, -7, 2), 0.4
    assert likewise.rank_by_style(chair) == first and Path(os.environ["LIKEWISE_DATA"]).is_dir()


def test_nowhere_to_look_gives_no_matches(tmp_path):
    chair, table = add_chair("Chair"), add_table("Table", (1, 1, 0.7), (3, 0, 0))
    assert likewise.rank_by_style(chair, []) == likewise.rank_by_style(chair, tmp_path, tag="x") == []
    assert [each.match for each in likewise.suggest_matches(chair, table, tmp_path)] == [None]
    assert likewise.apply_suggestions([]).placed == []


def test_the_height_filter_takes_a_file_in_millimetres_as_a_swap_would(library):
    query = add_box("Query", (0, 0, 0), (1, 1, 1))
    assert [each.name for each in likewise.rank_by_style(query, library, name="bench", height=(0.4, 0.5))] == ["bench"]
    assert likewise.rank_by_style(query, library, name="bench", height=(2, np.inf)) == []
