"""Spreads style tags from a few examples to the rest of a library.

Lun et al. give a mesh the tag of its nearest examples. Ridge regression on the style vectors does better, since it
learns what tells the artist's own tags apart.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats
from ..errors import LikewiseError
from .search import vector_distances

RIDGE = 0.3
MARGIN = 0.1  # by which a tag's score must beat every rival's, or the asset stays unsure
REACH = 1.1  # between unit vectors; an asset this far from every example is of some other style
BATCH = 2000


def clean(tag: str) -> str:
    """Tags differ by their words only, not by case or spacing."""
    if not (cleaned := " ".join(str(tag).split()).lower()):
        raise LikewiseError("The tag is empty. Type a word for the style, such as gothic.")
    return cleaned


def tag_scores(vectors: Floats, examples: Floats, tagged: Bools) -> Floats:
    """(n, tags), about 1 for a tag's own examples and 0 for others. `tagged` (examples, tags) says which has which."""
    examples = examples.astype(float)
    return vectors @ np.linalg.solve(examples.T @ examples + RIDGE * np.eye(examples.shape[1]), examples.T @ tagged)


def choose(vectors: Floats, examples: Floats, tagged: Bools) -> Bools:
    """(n, tags) proposed. Tags that some example has together, such as "gothic" and "stone", are no rivals."""
    scores, rivals = tag_scores(vectors, examples, tagged), ~(tagged.T @ tagged)
    chosen = np.zeros(scores.shape, bool)
    for tag, own in enumerate(tagged.T):
        rows = np.flatnonzero(scores[:, tag] > scores[:, rivals[tag]].max(1, initial=0) + MARGIN)
        for batch in np.array_split(rows, len(rows) // BATCH + 1):
            chosen[batch, tag] = vector_distances(vectors[batch], examples[own]).min(1) <= REACH
    return chosen


def propose(vectors: Floats, examples: Floats, tags: Sequence[Sequence[str]]) -> list[list[str]]:
    """The tags proposed for each of `vectors`, given those of each example. An empty list means unsure."""
    names = sorted({tag for own in tags for tag in own})
    chosen = choose(vectors, examples, np.array([[name in own for name in names] for own in tags]))
    return [[name for name, has in zip(names, row, strict=True) if has] for row in chosen.tolist()]
