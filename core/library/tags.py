"""Spreads style tags from a few examples to the rest of a library, as in Lun et al.'s tagging application."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats
from ..errors import LikewiseError
from ..steps import Progress, Steps
from ..style.distance import distance
from ..style.model import StyleModel
from .assets import Pool
from .search import vector_distances
from .shapes import description_of

NEIGHBOURS = 3  # a tag is as far away as its nearest few examples are on average
MARGIN = 0.03  # the next tag must be further by this share, or the asset stays unsure
MEASURED = 18  # the nearest examples by vector that get the full measure
MOST_PAIRS = 6000  # about a minute; a larger job goes by vectors alone


def clean(tag: str) -> str:
    """Tags differ by their words only, not by case or spacing."""
    if not (cleaned := " ".join(str(tag).split()).lower()):
        raise LikewiseError("The tag is empty. Type a word for the style, such as gothic.")
    return cleaned


def tag_distances(distances: Floats, tagged: Bools) -> Floats:
    """(n, tags), from distances (n, examples) and which tags each example has (examples, tags)."""
    return np.column_stack([np.sort(distances[:, has], axis=1)[:, :NEIGHBOURS].mean(1) for has in tagged.T])


def choose(distances: Floats, tagged: Bools, reach: float) -> Bools:
    """(n, tags): the nearest tag of each asset, or none where a rival is about as near or no example is within `reach`.

    Tags that some example has together, such as "gothic" and "stone", are no rivals.
    """
    apart = tag_distances(distances, tagged)
    best = apart.min(1, keepdims=True)
    rivals = ~(tagged.T @ tagged)[apart.argmin(1)]
    contested = (rivals & (apart < best * (1 + MARGIN))).any(1)
    return (apart == best) & (~contested & (distances.min(1) <= reach))[:, None]


def propose(pool: Pool, examples: Pool, tags: Sequence[Sequence[str]], model: StyleModel) -> Steps[list[list[str]]]:
    """The tags proposed for each asset of the pool, given those of each example. None means unsure."""
    names = sorted({tag for own in tags for tag in own})
    tagged = np.array([[name in own for name in names] for own in tags])
    distances = vector_distances(pool.vectors, examples.vectors).astype(float)
    if distances.size <= MOST_PAIRS:
        for row, asset in enumerate(pool.assets):
            for column, example in enumerate(examples.assets):
                yield Progress("Proposing tags", row / len(pool.assets))
                distances[row, column] = distance(description_of(asset), description_of(example), model)
    chosen = choose(distances, tagged, model.close)
    return [[names[column] for column in np.flatnonzero(row)] for row in chosen]
