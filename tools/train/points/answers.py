"""Reads a study: a folder with shapes.json and answers.csv, as data/points/README.md describes."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from likewise.core.arrays import Floats
from likewise.core.errors import LikewiseError
from likewise.core.mapping.inputs import as_outline
from likewise.core.mapping.outline import Outline

from ...fixtures.tables import read_rows, read_text

STUDY = Path(__file__).parents[3] / "data" / "points"
NAME_COLUMNS = ("source", "target")
NUMBER_COLUMNS = ("query_x", "query_y", "answer_x", "answer_y")
STRAY = 0.1  # a point farther than this share of the diagonal from its shape is a mistake, not a slip of the hand


@dataclass(frozen=True, eq=False)
class MappingTask:
    """The queries on one ordered pair of shapes."""

    names: tuple[str, str]
    source: Outline
    target: Outline
    queries: Floats  # (n, 2)
    answers: list[Floats]  # for each query, (k, 2)

    @property
    def diagonal(self) -> float:
        """Of the target's bounding box, as it was shown."""
        return float(np.hypot(*np.ptp(self.target.rings[0], axis=0)))


def read_study(folder: Path) -> list[MappingTask]:
    """The tasks, in an order that does not depend on that of the rows."""
    shapes = _read_shapes(folder / "shapes.json")
    path = folder / "answers.csv"
    grouped: dict[tuple[str, str], dict[tuple[float, float], list[tuple[float, float]]]] = defaultdict(dict)
    for line, row in read_rows(path, NAME_COLUMNS + NUMBER_COLUMNS):
        where = f"{path}, line {line}"
        source, target = (row[column] for column in NAME_COLUMNS)
        x, y, u, v = (_number(row[column], f"{where}: {column}") for column in NUMBER_COLUMNS)
        for name, point in ((source, (x, y)), (target, (u, v))):
            if name not in shapes:
                raise LikewiseError(f"{where}: shapes.json has no shape {name!r}. Add it, or correct the name.")
            if not shapely.dwithin(shapes[name].polygon, shapely.Point(point), STRAY * shapes[name].diagonal):
                raise LikewiseError(f"{where}: {point} is far outside {name!r}. Use the coordinates of shapes.json.")
        grouped[source, target].setdefault((x, y), []).append((u, v))
    if not grouped:
        raise LikewiseError(f"{path} has no answers. Add one row for each.")
    return [
        MappingTask(
            names,
            shapes[names[0]],
            shapes[names[1]],
            np.array(sorted(queries)),
            [np.array(sorted(queries[query])) for query in sorted(queries)],
        )
        for names, queries in sorted(grouped.items())
    ]


def read_names(path: Path) -> set[str]:
    """The names of shapes in a text file, one a line."""
    return {line.strip() for line in read_text(path).splitlines()} - {""}


def _read_shapes(path: Path) -> dict[str, Outline]:
    try:
        rings = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise LikewiseError(f"{path} is not JSON: {error}. Correct it.") from error
    if not isinstance(rings, dict):
        raise LikewiseError(f'{path} must give each shape by name, as in {{"triangle": [[0, 0], [4, 0], [2, 3]]}}.')
    return {name.strip(): as_outline(ring, f"{path}: shape {name!r}") for name, ring in rings.items()}


def _number(text: str, where: str) -> float:
    try:
        number = float(text)
        if math.isfinite(number):
            return number
    except ValueError:
        pass
    raise LikewiseError(f"{where} is {text!r}. Write a plain number, with a point for decimals, or remove the row.")
