import shutil

import bpy
import numpy as np
import pytest
from helpers.editing import RELEASED
from helpers.libraries import add_chair, add_styled, add_table, save
from helpers.materials import BLUE, RED, Nodes, add_cube, painted, striped_image

import likewise
from likewise.addon.library import workers
from likewise.addon.library.folders import library_at, user_data
from likewise.addon.style import matching
from likewise.addon.style.shown import shown
from likewise.core.library import library as libraries
from likewise.core.library.appearances import swatches_of
from likewise.core.steps import finish
from likewise.core.style.model import StyleModel
from tools.fixtures.scenes import add_box, select

# Written by the last release with an index of version 2. It has one tag and one lesson.
VERSION_2 = RELEASED / "library-2"


def names(matches):
    return [match.name for match in matches]


def nameless(objects):
    for number, obj in enumerate(objects.values()):
        obj.name = f"Cube.{number:03}"
    return objects


def test_the_slider_weighs_form_against_colour():
    styled = add_styled(["desk", "chair"])
    query = painted(styled["Classic Desk"], RED)
    among = [painted(styled["Classic Chair"], BLUE), painted(styled["Block Chair"], RED)]
    assert names(likewise.rank_by_style(query, among, colour=0)) == ["Classic Chair", "Block Chair"]
    assert names(likewise.rank_by_style(query, among, colour=1)) == ["Block Chair", "Classic Chair"]
    select(query)
    bpy.context.scene.likewise_style.colour = 1
    bpy.ops.likewise.rank_by_style()
    assert shown.picked.name == "Block Chair"


@pytest.mark.parametrize("colour", [-0.1, 40, float("nan"), "0.5", None])
def test_a_weight_that_is_no_share_gets_a_message(colour):
    with pytest.raises(likewise.LikewiseError, match="from 0"):
        likewise.rank_by_style(add_chair("Chair"), colour=colour)


@pytest.mark.parametrize("limit", [0, 2.5, "3", None])
def test_a_limit_that_is_no_count_gets_a_message(limit):
    with pytest.raises(likewise.LikewiseError, match="whole number"):
        likewise.rank_by_style(add_chair("Chair"), limit=limit)


def test_the_odd_one_out_heeds_the_slider():
    styled = add_styled(["chair", "desk"])
    room = [painted(styled[name], RED) for name in ("Classic Chair", "Block Chair", "Block Desk")]
    room.append(painted(styled["Classic Desk"], BLUE))
    for colour in (0, 1):
        select(room[0], room)
        bpy.context.scene.likewise_style.colour = colour
        bpy.ops.likewise.select_misfit()
        assert bpy.context.active_object.name == likewise.find_misfits(room, colour=colour)[0].name
    assert bpy.context.active_object == room[-1]


def test_of_a_design_in_several_colours_the_fitting_one_leads():
    query = painted(add_chair("Chair"), BLUE)
    for place, (name, colour) in enumerate({"Red": RED, "Blue": BLUE}.items()):
        painted(add_table(name, (1, 1, 0.7), (3 + 3 * place, 0, 0)), colour)
    (match,) = likewise.rank_by_style(query)
    assert match.name == "Blue" and names(match.duplicates) == ["Red"]
    (suggestion,) = likewise.suggest_matches(query, bpy.data.objects["Red"])
    assert suggestion.match.name == "Blue"


def test_why_shows_each_palette_under_its_mesh():
    select(painted(add_chair("Chair"), BLUE))
    painted(add_table("Table", (1, 1, 0.7), (3, 0, 0)), RED)
    bpy.ops.likewise.rank_by_style()
    why = matching.why_thumbnails(shown.queries, shown.picked, 64)
    assert [pixels[0, :, :3].mean(0).argmax() for _, pixels in why.thumbnails] == [2, 0]
    assert all(pixels.shape == (64, 64, 4) for _, pixels in why.thumbnails)
    assert bpy.ops.likewise.explain_match() == {"FINISHED"}


def test_the_kind_comes_from_the_name_the_catalog_or_the_shape(library):
    query = add_chair("Query")
    assert set(names(likewise.rank_by_style(query, library, kind="Lamps"))) >= {"Lamp", "Nordic Table Lamp"}
    styled = nameless(add_styled(["desk", "chair", "floor_lamp", "bed"]))
    for kind, word in {"table": "Desk", "seat": "Chair", "lamp": "Lamp", "bed": "Bed"}.items():
        expected = {obj.name for name, obj in styled.items() if name.endswith(word)}
        assert set(names(likewise.rank_by_style(query, kind=kind, fold=False))) == expected
    styled["Block Desk"].asset_mark()
    styled["Block Desk"].asset_data.tags.new("Bench")
    assert likewise.rank_by_style(query, styled["Block Desk"])[0].kind == "seat"
    select(query)
    bpy.context.scene.likewise_style.kind = "BED"
    bpy.ops.likewise.rank_by_style()
    assert {match.kind for match in shown.matches} == {"bed"}


def test_suggestions_need_no_names():
    styled = nameless(add_styled(["desk", "chair", "floor_lamp"]))
    found = likewise.suggest_matches(styled["Classic Desk"], [styled["Block Chair"], styled["Nordic Floor Lamp"]])
    assert [each.match.name for each in found] == [styled[f"Classic {job}"].name for job in ("Chair", "Floor Lamp")]


def test_a_file_is_read_again_when_its_missing_texture_arrives(tmp_path):
    folder, nodes = tmp_path / "library", Nodes()
    (folder / "textures").mkdir(parents=True)
    nodes.on(add_cube(), nodes.add("TexImage", image=striped_image(RED, path=folder / "textures" / "wood.png")))
    save(folder / "crate.blend")
    held = (folder / "textures" / "wood.png").rename(tmp_path / "wood.png")
    query = add_chair("Chair")
    assert not len(swatches_of(likewise.rank_by_style(query, folder)[0].asset))
    held.rename(folder / "textures" / "wood.png")
    assert swatches_of(likewise.rank_by_style(query, folder)[0].asset)[0, :3].argmax() == 0
    assert likewise.index_library(folder).indexed == []


def test_cached_kinds_follow_a_renamed_file(tmp_path, monkeypatch):
    monkeypatch.setattr(libraries, "WORTH_CACHING", 1)
    add_box("Box", (0, 0, 0), (1, 1, 1))
    file = save(tmp_path / "library" / "stool.obj")
    assert likewise.rank_by_style(add_chair("Chair"), file.parent)[0].kind == "seat"
    file.rename(file.with_name("lamp.obj"))
    assert likewise.rank_by_style(bpy.data.objects["Chair"], file.parent)[0].kind == "lamp"


def test_an_index_of_version_2_ranks_as_it_is_and_then_gains_colours(tmp_path, monkeypatch):
    folder = shutil.copytree(VERSION_2, tmp_path / "library", ignore=shutil.ignore_patterns("*.sqlite"))
    library = library_at(folder)
    library.index.parent.mkdir(parents=True)
    for name, place in {"likewise-index.sqlite": library.index, "personal.sqlite": user_data().path}.items():
        shutil.copyfile(VERSION_2 / name, place)
    query, scope = add_chair("Chair"), matching.Scope([library], refresh=False)
    with monkeypatch.context() as patch:
        patch.delattr(workers, "Worker")
        before = finish(matching.ranking(bpy.context, query, scope, matching.Filter(), 9)).matches
    assert len(before) == 3 and library.index.read_bytes() == (VERSION_2 / "likewise-index.sqlite").read_bytes()

    assert len(likewise.index_library(folder).indexed) == 3 and likewise.index_library(folder).indexed == []
    (tagged,) = likewise.rank_by_style(query, folder, tag="deco")
    np.testing.assert_allclose(swatches_of(tagged.asset)[0, :3], RED, atol=0.01)
    assert {m.asset.digest for m in likewise.rank_by_style(query, folder)} == {m.asset.digest for m in before}
    assert user_data().lesson_count() == 1
    assert not np.allclose(user_data().model().projection, StyleModel.bundled().projection)
