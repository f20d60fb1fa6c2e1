"""A small model that understands nothing shows the plumbing. What is understood takes the published one."""

import shutil
import time
from dataclasses import replace

import bpy
import pytest
from helpers.image_models import published_model
from helpers.libraries import add_chair, add_styled, add_table, save
from helpers.materials import BLUE, RED, painted

import likewise
from likewise.addon.library import workers
from likewise.addon.library.data_folder import data_folder
from likewise.addon.library.folders import library_at
from likewise.addon.style import background, panel
from likewise.addon.style.shown import shown
from likewise.core.image_model.files import WEIGHTS, model_folder
from likewise.core.library.appearances import without_embedding
from likewise.core.steps import finish
from tools.fixtures.image_models import write_small_model


@pytest.fixture(scope="module")
def small_model(tmp_path_factory):
    return write_small_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def folder(tmp_path):
    for name, colour in {"red": RED, "blue": BLUE}.items():
        painted(add_table("Table", (1, 1 + colour[0], 0.7)), colour)
        save(tmp_path / "library" / f"{name}.glb")
    return tmp_path / "library"


def put_in_place(model):
    shutil.copytree(model, model_folder(data_folder()))


def distances(query, among):
    return {match.name: match.distance for match in likewise.rank_by_style(query, among)}


def test_a_shared_index_carries_embeddings_to_those_without_the_model(folder, small_model, tmp_path, monkeypatch):
    query = painted(add_chair("Chair"), RED)
    plain = distances(query, folder)
    put_in_place(small_model)
    assert likewise.index_library(folder, share=True).indexed == [] == without_embedding(library_at(folder).index)
    seen = distances(query, folder)
    assert seen != plain
    monkeypatch.setenv("LIKEWISE_DATA", str(tmp_path / "colleague"))
    monkeypatch.delattr(workers, "Worker")
    assert distances(query, folder) == plain and without_embedding(library_at(folder).index) == []
    put_in_place(small_model)
    assert distances(query, folder) == seen


def test_in_a_window_the_answer_comes_first_and_the_model_follows(folder, small_model, monkeypatch):
    query, settings = painted(add_chair("Chair"), RED), bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", str(folder)
    plain, scope, rankings = distances(query, folder), replace(panel.panel_scope(bpy.context.scene), waits=False), []
    put_in_place(small_model)
    monkeypatch.setattr(panel, "panel_scope", lambda _: scope)

    def rank():
        finish(background.panel_ranking(bpy.context, shown.queries or query, refresh=False))
        rankings.append({match.name: match.distance for match in shown.matches})

    monkeypatch.setattr(background, "rank_again", rank)
    try:
        rank()
        assert bpy.ops.likewise.stop_indexing() == {"FINISHED"} and background.run_jobs() is None
        shown.is_embedding_stopped = False
        rank()
        while background.run_jobs() is not None:
            time.sleep(0.01)
    finally:
        background.stop_all()
    assert rankings[:3] == [pytest.approx(plain)] * 3
    assert rankings[-1] == pytest.approx(distances(query, folder)) != plain


def test_a_damaged_model_gets_a_message_and_costs_no_index(folder, small_model):
    put_in_place(small_model)
    (model_folder(data_folder()) / WEIGHTS.name).write_bytes(b"noise")
    for call in (likewise.index_library, lambda place: distances(add_chair("Chair"), place)):
        with pytest.raises(likewise.LikewiseError, match="Install it again"):
            call(folder)
    assert library_at(folder).asset_count() == 2


def test_a_search_by_text_says_what_it_lacks(small_model):
    add_chair("Chair")
    with pytest.raises(likewise.LikewiseError, match="needs the image model"):
        likewise.find_assets("chair")
    assert not bpy.ops.likewise.find_assets.poll()
    put_in_place(small_model)
    for text in (" ", None):
        with pytest.raises(likewise.LikewiseError, match="Describe what"):
            likewise.find_assets(text)
    assert likewise.find_assets("chair", []) == [] and len(likewise.find_assets("'; 椅子 {0} %s")) == 1
    assert bpy.ops.likewise.find_assets(text="chair") == {"FINISHED"} and shown.picked.name == "Chair"
    assert not bpy.ops.likewise.explain_match.poll()


def test_the_published_model_finds_nameless_assets_by_description_and_kind():
    likewise.install_image_model(published_model())
    styled = add_styled(["bed", "chair", "table_lamp"])
    for number, obj in enumerate(styled.values()):
        obj.name = f"Cube.{number:03}"
    red, blue = painted(styled["Nordic Chair"], RED), painted(styled["Classic Chair"], BLUE)
    assert [likewise.find_assets(text)[0].name for text in ("red chair", "blue chair")] == [red.name, blue.name]
    lamps = {obj.name for name, obj in styled.items() if name.endswith("Lamp")}
    assert {match.name for match in likewise.find_assets("a light to read by", limit=3)} == lamps
    assert {match.name for match in likewise.rank_by_style(red, kind="lamp")} == lamps
