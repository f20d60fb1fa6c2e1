import numpy as np
import pytest

from likewise.core.errors import LikewiseError
from likewise.core.style.distance import distance
from likewise.core.style.model import StyleModel
from tools.fitting.embedding import fit_embedding
from tools.fitting.training_data import SetTriplets
from tools.fixtures.set_folders import Member, read_triplets
from tools.train.style.__main__ import main


def test_the_embedding_damps_what_varies_within_a_style():
    rng, styles = np.random.default_rng(0), np.repeat(np.arange(20), 4)
    summaries = np.c_[rng.normal(size=20)[styles], 10 * rng.normal(size=80)]
    alike = np.argwhere((styles[:, None] == styles) & ~np.eye(80, dtype=bool))
    _, projection = fit_embedding(summaries, alike, np.ones(len(alike)), np.full(80, -1), styles)
    style, nuisance = np.linalg.norm(projection, axis=1)
    assert style > 10 * nuisance


def test_a_style_group_is_never_its_own_rival():
    rows = [("a", "x", "chair"), ("a", "x", "table"), ("b", "x", "table"), ("c", "y", "table"), ("c", "y", "")]
    sets = SetTriplets.of([Member(None, family, group, "furniture", function) for family, group, function in rows])
    assert sets.triplets.tolist() == [[0, 1, 3], [1, 0, 3]] and sets.questions.tolist() == [0, 1]


@pytest.fixture
def folder(tmp_path, furniture):
    for (style, function), (vertices, faces) in furniture.items():
        if style != "turned":
            (tmp_path / style).mkdir(exist_ok=True)
            np.savez(tmp_path / style / f"{function}.npz", vertices=vertices, faces=faces)
    return tmp_path


def test_triplets_are_read_as_a_spreadsheet_saves_them(folder):
    table = folder / "answers.csv"
    table.write_bytes(
        "\ufeffMy answers\r\nQuery;Preferred;Other;Confidence\r\n"
        "Plain\\chair;plain/table.npz;chunky/table;0,8\r\n;;;\r\n".encode()
    )
    assert read_triplets(folder, table) == [
        (folder / "plain/chair.npz", folder / "plain/table.npz", folder / "chunky/table.npz", 0.8)
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("plain/chair,plain/sofa,chunky/table,1", "line 2.*no mesh 'plain/sofa'"),
        ("plain/chair,table,chunky/table,1", "line 2.*may be"),
        ("plain/chair,plain/chair,chunky/table,1", "line 2.*twice"),
        ("plain/chair,plain/table,chunky/table,80", "line 2.*confidence"),
        ("", "no triplets"),
    ],
)
def test_a_bad_triplet_is_named(folder, row, message):
    (folder / "answers.csv").write_text(f"query,preferred,other,confidence\n{row}\n")
    with pytest.raises(LikewiseError, match=message):
        read_triplets(folder, folder / "answers.csv")


def test_training_follows_the_table_of_triplets(folder, described):
    functions = ("chair", "table", "cabinet")
    rows = [
        f"plain/{function},chunky/{function},plain/{other}"
        for function in functions
        for other in functions
        if other != function
    ]
    (folder / "answers.csv").write_text("\n".join(["query,preferred,other", *rows]))
    output = folder / "model.bin"
    arguments = [folder, "--triplets", folder / "answers.csv", "--generated", 4, "--output", output]
    assert main([str(word) for word in arguments]) == 0
    model, chair = StyleModel.from_bytes(output.read_bytes()), described["plain", "chair"]
    assert distance(chair, described["chunky", "chair"], model) < distance(chair, described["plain", "table"], model)
