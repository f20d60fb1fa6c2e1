"""Train the style distance on a folder of meshes, and write pretrained/style.npz.

The folder has an index.csv of artists' sets, or --triplets names a table of comparisons.
docs/methods/style-distance.md describes both.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from likewise.core.errors import LikewiseError
from likewise.core.style.model import BUNDLED, StyleModel

from ...fitting.training import INNER_FOLDS, TrainingData, train
from ...fitting.training_data import (
    GENERATED_STYLES,
    SetTriplets,
    from_sets,
    from_triplets,
    reworked_copies,
    with_copies,
    with_generated,
)
from ...fixtures.set_folders import Member, describe_file, read_sets, read_triplets
from . import checks, evaluation

FEWEST_GENERATED = INNER_FOLDS + 1  # so that some inner fold holds two styles


def train_on_sets(args: argparse.Namespace) -> StyleModel:
    members = read_sets(args.folder)
    sets = SetTriplets.of(members)
    if not len(sets.triplets):
        raise LikewiseError(
            f"{args.folder / 'index.csv'} gives no triplets. It needs a set with two functions, and a mesh of "
            "another style group with one of them."
        )
    print(f"{len(members)} meshes, {len(sets.triplets)} triplets", flush=True)
    data = with_generated(from_sets(members, [describe_file(member.path) for member in members]), args.generated)
    copies = reworked_copies([member.path for member in members])
    data = with_copies(data, copies)
    model = train(data)
    if args.evaluate or args.ablate:
        for line in set_figures(members, data, copies, model, args.ablate):
            print(line, flush=True)
    return model


def set_figures(
    members: list[Member], data: TrainingData, copies: dict, model: StyleModel, ablate: bool
) -> Iterator[str]:
    sets, own = SetTriplets.of(members), len(members)
    folds = evaluation.cross_validate(data, np.unique([member.domain for member in members], return_inverse=True)[1])
    hits = evaluation.unseen_hits(folds, sets.triplets)
    yield evaluation.accuracy_header(sets)
    yield evaluation.accuracy_row("Full measure", sets, hits)
    yield "Standard errors: {:.3f} / {:.3f}".format(*evaluation.standard_errors(sets, hits))
    yield from checks.close_lines(sets, folds)
    yield from checks.shortlist_lines(own, folds)
    yield from checks.teaching_lines(sets, folds)
    yield from checks.reworking_lines(copies, own, folds)
    yield from checks.disguise_lines(members, data.descriptions[:own], model)
    if ablate:
        yield evaluation.accuracy_header(sets)
        for name, variant in evaluation.ablations(own, len(data.groups) - own - len(copies)):
            yield evaluation.accuracy_row(name, sets, evaluation.unseen_hits(folds, sets.triplets, variant))


def train_on_triplets(args: argparse.Namespace) -> StyleModel:
    paths, own = from_triplets(read_triplets(args.folder, args.triplets))
    print(f"{len(paths)} meshes, {len(own.triplets)} triplets", flush=True)
    data = with_copies(with_generated(own, args.generated), reworked_copies(paths))
    if args.evaluate or args.ablate:
        hits = evaluation.unseen_hits(evaluation.cross_validate(data, np.zeros(len(paths), int)), own.triplets)
        tested = hits[~np.isnan(hits)]
        print(f"Right on {tested.sum():.1f} of the {len(tested)} triplets whose three meshes were held out together")
    return train(data)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.train.style", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--triplets", type=Path, help="a CSV with query, preferred, other and optionally confidence")
    parser.add_argument("--output", type=Path, default=BUNDLED)
    parser.add_argument("--generated", type=int, default=GENERATED_STYLES, help="how many styles to make by code")
    parser.add_argument("--evaluate", action="store_true", help="also cross-validate")
    parser.add_argument("--ablate", action="store_true", help="also cross-validate without each term (sets only)")
    args = parser.parse_args(arguments)
    if args.generated < FEWEST_GENERATED:
        parser.error(f"--generated must be at least {FEWEST_GENERATED}, which calibration needs")
    if not args.output.parent.is_dir() or args.output.is_dir():
        parser.error("--output must name a file in a folder that exists")
    try:
        model = train_on_triplets(args) if args.triplets else train_on_sets(args)
    except LikewiseError as error:
        print(error, file=sys.stderr)
        return 1
    args.output.write_bytes(model.to_bytes())
    print(f"Wrote {args.output}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
