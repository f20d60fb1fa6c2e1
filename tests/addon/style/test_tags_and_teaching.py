import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import bpy
import pytest
from helpers.libraries import add_chair, add_styled, add_table, save

import likewise
from likewise.addon.library.folders import user_data
from likewise.addon.style.shown import shown
from likewise.core.style.model import StyleModel
from tools.fixtures.scenes import select


def tagged(query, among, tag):
    return {match.name for match in likewise.rank_by_style(query, among, tag=tag, fold=False)}


def edit_store(statement):
    with closing(sqlite3.connect(user_data().path)) as database, database:
        database.execute(statement)


def test_tags_spread_and_can_be_searched_by():
    styled = add_styled(["desk", "chair", "nightstand", "armchair"])
    for style in ("Classic", "Block"):
        likewise.tag_assets([styled[f"{style} {kind}"] for kind in ("Desk", "Chair", "Armchair")], f" {style} ")
    among = [obj for name, obj in styled.items() if not name.startswith("Nordic")]
    proposed = {asset.name: tags for asset, tags in likewise.propose_tags(among)}
    assert proposed == {"Classic Nightstand": ["classic"], "Block Nightstand": ["block"]}
    assert len(tagged(styled["Nordic Desk"], among, "Classic")) == 4

    likewise.tag_assets(styled["Classic Nightstand"], "block")  # the artist knows better
    likewise.propose_tags(among)
    assert "Classic Nightstand" in tagged(styled["Nordic Desk"], among, "block")
    assert "Classic Nightstand" not in tagged(styled["Nordic Desk"], among, "classic")


def test_tags_outlast_reindexing_edits_moves_and_reenabling(tmp_path):
    folder = tmp_path / "library"
    for name, width in (("edited", 1), ("moved", 2), ("plain", 3)):
        add_table("Table", (width, 0.6, 0.7))
        save(folder / f"{name}.stl")
    matches = likewise.rank_by_style(add_chair("Chair"), folder)
    likewise.tag_assets([match for match in matches if match.name != "plain"], "Küche 台所")
    bpy.ops.wm.read_homefile(use_empty=True)
    add_table("Table", (1, 1, 1))
    save(folder / "edited.stl")
    (folder / "moved.stl").rename(folder / "elsewhere.stl")
    likewise.unregister()
    shutil.rmtree(Path(os.environ["LIKEWISE_DATA"]) / "indexes")
    likewise.register()
    chair = add_chair("Chair")
    assert tagged(chair, folder, "küche 台所") == {"edited", "elsewhere"}
    likewise.tag_assets(likewise.rank_by_style(chair, folder, name="elsewhere"), "küche 台所", remove=True)
    assert tagged(chair, folder, "küche 台所") == {"edited"}


def test_an_objects_tag_is_saved_with_it(tmp_path):
    select(add_table("Table", (1, 1, 0.7), (3, 0, 0)))
    bpy.ops.likewise.tag_style(tag="Plain")
    bpy.context.object.data.vertices[0].co.z -= 0.1
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "room.blend")))
    chair = add_chair("Chair")
    assert tagged(chair, None, "plain") == {"Table"}
    bpy.data.objects["Table"]["likewise_tags"]["version"] = 99
    with pytest.raises(likewise.LikewiseError, match="newer Likewise"):
        likewise.rank_by_style(chair)


def test_proposing_needs_examples_which_asset_tags_can_be(library):
    with pytest.raises(likewise.LikewiseError, match="Tag about three"):
        likewise.propose_tags(library)
    assert len(likewise.propose_tags(library, asset_tags="tall")) == 20


def test_teaching_favours_the_preferred_match_until_it_is_reset(library):
    select(add_styled(["desk"])["Nordic Desk"])
    settings = bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", str(library)

    def lead():
        bpy.ops.likewise.rank_by_style()
        distances = {match.name: match.distance for match in shown.matches}
        return distances[preferred] / distances[other]

    bpy.ops.likewise.rank_by_style()
    other, preferred = shown.matches[0].name, shown.matches[3].name
    before = lead()
    bpy.ops.likewise.pick_match(index=3)
    bpy.ops.likewise.teach_style(other=0)
    taught = lead()
    assert taught < before and shown.lessons == 1
    likewise.unregister()
    likewise.register()
    assert lead() == taught
    bpy.ops.likewise.reset_teaching()
    assert lead() == before and shown.lessons == 0


def test_a_lesson_replaces_its_opposite_and_outlasts_a_new_release():
    a, b, c = add_styled(["chair"]).values()
    assert likewise.teach_style(a, b, c) == likewise.teach_style(a, c, b) == 1
    with pytest.raises(likewise.LikewiseError, match="three different"):
        likewise.teach_style(a, b, b)
    taught = [match.distance for match in likewise.rank_by_style(a)]
    edit_store("UPDATE shapes SET version = -1, description = x'00'")
    edit_store("UPDATE models SET basis = 'an older model', weights = x'00'")
    assert [match.distance for match in likewise.rank_by_style(a)] == pytest.approx(taught, rel=0.1)
    assert user_data().model() is not StyleModel.bundled()


def test_a_newer_or_damaged_store_is_refused_and_left_alone():
    a, b, c = add_styled(["chair"]).values()
    likewise.teach_style(a, b, c)
    edit_store("PRAGMA user_version = 99")
    with pytest.raises(likewise.LikewiseError, match="newer Likewise"):
        likewise.reset_teaching()
    user_data().path.write_bytes(b"noise" * 1000)
    with pytest.raises(likewise.LikewiseError, match=r"damaged.*backup"):
        likewise.tag_assets(a, "plain")
    assert user_data().path.read_bytes() == b"noise" * 1000 and "likewise_tags" not in a
