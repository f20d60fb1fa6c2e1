"""Train the appearance model, write pretrained/appearance.npz, and print its cross-validated figures.

Both folders are as for `train-style`. Kinds are learned from both; how to read embeddings, from the first alone.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold

from likewise.core.appearance.kind_names import NO_KIND
from likewise.core.appearance.model import ALL_KINDS, BUNDLED, AppearanceModel
from likewise.core.arrays import Floats
from likewise.core.geometry.mesh import Mesh
from likewise.core.geometry.vectors import unit
from likewise.core.image_model.model import ImageModel

from ...fitting.appearance import fit_pictures, fit_shapes, varied_proportions
from ...fixtures.furniture_sets import FUNCTIONS, FurnitureStyle, make_furniture, make_shaded_lamp, make_sheet
from . import appearance_checks as checks
from .appearance_data import SeenSets, read_seen_sets, shape_kind
from .subjects import PROMPTS, SUBJECTS

GENERATED_STYLES = 10
GENERATED_EXTRAS = 30  # lamps and sheets, of which the artists' sets have few
FOLDS = 5
LEFT_OUT = "chess"  # its pieces have the shapes of lamps, and are in few libraries


def with_subjects(image_model: ImageModel) -> AppearanceModel:
    """A model that has learned nothing yet."""
    names = [(ALL_KINDS.index(kind), name) for kind, listed in SUBJECTS.items() for name in listed.split(", ")]
    texts = unit(np.sum([image_model.embed_texts([each.format(name) for _, name in names]) for each in PROMPTS], 0))
    nothing = np.empty(0, np.float32)
    return AppearanceModel(nothing, texts, np.array([kind for kind, _ in names]), nothing, nothing, nothing)


def with_shapes(model: AppearanceModel, folders: list[SeenSets]) -> tuple[AppearanceModel, Floats]:
    """Also the chances of every member, each by weights that have not seen its style group."""
    rng = np.random.default_rng(0)
    styles = [FurnitureStyle.random(rng) for _ in range(GENERATED_STYLES)]
    generated = [(make_furniture(style, job, rng), shape_kind(job)) for style in styles for job in FUNCTIONS]
    for make, kind in ((make_shaded_lamp, "lamp"), (make_sheet, NO_KIND)):
        generated += [(make(rng), kind) for _ in range(GENERATED_EXTRAS)]
    made = [varied_proportions(Mesh(*arrays), rng) for arrays, _ in generated]
    proportions, kinds = np.concatenate([s.proportions for s in folders]), np.concatenate([s.kinds for s in folders])
    groups, domains = (np.concatenate([sets.column(name) for sets in folders]) for name in ("group", "domain"))

    def fitted(rows: np.ndarray) -> AppearanceModel:
        rows = rows[domains[rows] != LEFT_OUT]
        labels = [*kinds[rows], *(kind for _, kind in generated)]
        return replace(model, shape_weights=fit_shapes(np.concatenate([proportions[rows], made]), labels))

    whole = fitted(np.arange(len(kinds)))
    chances = whole.shape_chances(proportions[:, 0]).astype(np.float32)
    for seen, hidden in GroupKFold(FOLDS).split(kinds, groups=groups):
        chances[hidden] = fitted(seen).shape_chances(proportions[hidden, 0])
    return whole, chances


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bare", type=Path, help="sets of meshes without materials")
    parser.add_argument("textured", type=Path, help="sets of files with materials")
    parser.add_argument("image_model", type=Path, help="the folder of the image model's files")
    parser.add_argument("--cache", type=Path, help="a file that keeps pictures and embeddings for the next run")
    parser.add_argument("--output", type=Path, default=BUNDLED)
    args = parser.parse_args()
    image_model = ImageModel(args.image_model)
    with tempfile.TemporaryDirectory() as scratch:
        index = args.cache or Path(scratch, "index.sqlite")
        bare, textured = (read_seen_sets(folder, image_model, index) for folder in (args.bare, args.textured))
    model, chances = with_shapes(with_subjects(image_model), [bare, textured])
    model = fit_pictures(model, bare.embeddings, np.unique(bare.column("family"), return_inverse=True)[1])
    model.save(args.output)
    of_bare, of_textured = np.split(chances, [len(bare.members)])
    print(checks.kind_line("Textured", textured, of_textured, model), flush=True)
    print(checks.kind_line("Bare", bare, of_bare, model), flush=True)
    for line in (*checks.textured_lines(textured, of_textured, model), *checks.bare_lines(bare, of_bare, model)):
        print(line, flush=True)


if __name__ == "__main__":
    main()
