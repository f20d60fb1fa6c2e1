import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers.image_models import published_model
from safetensors.numpy import load_file, save_file

from likewise.core.errors import LikewiseError
from likewise.core.image_model.model import ImageModel
from tools.fixtures.image_models import sample_pictures, write_small_model

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_small_model(tmp_path_factory.mktemp("Modèle 模型"))


def test_the_published_model_gives_the_reference_values():
    model, texts = ImageModel(published_model()), REFERENCE["texts"]
    pictures, words = model.embed_pictures(sample_pictures()), model.embed_texts([each["text"] for each in texts])
    for each in texts:
        assert model.tokens(each["text"]) == each["tokens"] + [1] * (64 - len(each["tokens"]))
    np.testing.assert_allclose(pictures[:, ::64], REFERENCE["pictures"], atol=1e-5)
    np.testing.assert_allclose(words[:, ::64], [each["vector"] for each in texts], atol=1e-5)
    assert list((words[:2] @ pictures.T).argmax(axis=1)) == [0, 1]  # "a red circle", "a blue square"


def test_vectors_have_unit_length_and_tell_inputs_apart(folder):
    model = ImageModel(folder)
    for vectors in (model.embed_pictures(sample_pictures()), model.embed_texts(["bed", "sofa", ""])):
        assert vectors.shape == (3, 768) and vectors.dtype == np.float32
        np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
        assert (vectors @ vectors.T)[np.triu_indices(3, 1)].max() < 0.999


def test_a_vector_does_not_depend_on_what_else_was_asked(folder):
    model, pictures = ImageModel(folder), sample_pictures()
    assert np.array_equal(model.embed_pictures(pictures)[2:], model.embed_pictures(pictures[2:]))
    assert np.array_equal(model.embed_texts(["bed", "sofa"])[1:], model.embed_texts(["sofa"]))


def test_case_punctuation_and_spacing_are_ignored(folder):
    model = ImageModel(folder)
    assert model.tokens("  Gothic,\tBED!\ud800\n") == model.tokens("gothic bed") != model.tokens("gothic bench")


def test_a_long_text_is_cut_and_still_ends(folder):
    model = ImageModel(folder)
    tokens, (end,) = model.tokens("sofa " * 1000), set(model.tokens(""))
    assert len(tokens) == 64 and tokens.index(end) == 63


def test_nothing_is_read_for_no_input(tmp_path):
    model = ImageModel(tmp_path / "missing")
    assert model.embed_pictures(sample_pictures()[:0]).shape == model.embed_texts([]).shape == (0, 768)


def test_pictures_need_nothing_of_the_text_tower(folder, tmp_path):
    weights = load_file(folder / "model.safetensors")
    save_file({name: each for name, each in weights.items() if "vision" in name}, tmp_path / "model.safetensors")
    pictures = sample_pictures()
    assert np.array_equal(ImageModel(tmp_path).embed_pictures(pictures), ImageModel(folder).embed_pictures(pictures))


@pytest.mark.parametrize("pictures", [sample_pictures() / 255, sample_pictures()[0], sample_pictures()[:, :200]])
def test_pictures_of_another_form_are_refused(folder, pictures):
    with pytest.raises(ValueError, match="must be uint8"):
        ImageModel(folder).embed_pictures(pictures)


@pytest.mark.parametrize("name", ["model.safetensors", "spiece.model"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:1000])])
def test_a_damaged_model_says_to_install_it_again(folder, tmp_path, name, damage):
    copy = shutil.copytree(folder, tmp_path / "copy")
    damage(copy / name)
    with pytest.raises(LikewiseError, match="Install it again"):
        ImageModel(copy).embed_texts(["bed"])
