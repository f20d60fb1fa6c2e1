"""Trains the model that maps points between outlines, or prints how well it does on shapes that it has not seen."""

import argparse
import sys
from pathlib import Path

import numpy as np

from likewise.core.errors import LikewiseError
from likewise.core.mapping.model import BUNDLED

from . import table, training
from .answers import STUDY, MappingTask, read_names, read_study
from .statistics import Fold, fold_of, folds

FORMATS = (".3f", ".4f", ".3f", ".2e")  # of table.MEASURES


def print_table(tasks: list[MappingTask], splits: list[Fold]) -> None:
    """As Markdown, for docs/figures.md."""
    scores = table.cross_validate(tasks, splits, progress=lambda text: print(text, file=sys.stderr))
    print("\n| Method |", " | ".join(table.MEASURES), "|\n|---" + "|---" * len(table.MEASURES) + "|")
    for name, row in scores.items():
        cells = ["" if np.isnan(value) else format(value, form) for value, form in zip(row, FORMATS, strict=True)]
        print(f"| {name} |", " | ".join(cells), "|")
    print(f"\nAgreement (kappa): {table.mean_agreement(tasks):.2f}\n\n| Relationship | r |\n|---|---|")
    for number, (name, value) in enumerate(table.correlations(tasks).items(), 1):
        print(f"| R{number} {name} | {value:.2f} |")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.train.points", description=__doc__)
    parser.add_argument("study", nargs="?", type=Path, default=STUDY, help="a folder like data/points, the default")
    parser.add_argument("--output", type=Path, default=BUNDLED, help="by default pretrained/points.npz")
    parser.add_argument("--table", action="store_true", help="cross-validate every method, and write no model")
    parser.add_argument("--set-aside", type=Path, metavar="FILE", help="the table, on the shapes that FILE names")
    options = parser.parse_args(arguments)
    try:
        tasks = read_study(options.study)
        answers = [len(each) for task in tasks for each in task.answers]
        print(f"{sum(answers)} answers to {len(answers)} queries on {len(tasks)} pairs of shapes")
        if options.set_aside:
            print_table(tasks, [fold_of(tasks, read_names(options.set_aside))])
        elif options.table:
            print_table(tasks, folds(tasks))
        else:
            model = training.train([training.prepare(task) for task in tasks])
            training.save_model(model, options.output)
            print(f"Wrote {options.output}")
    except (LikewiseError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
