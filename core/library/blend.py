"""One distance from three terms: form, colour, and what the image model sees.

Each is first rid of what is usual for an asset's kind in the library, since a sofa is otherwise nearer to any sofa than
to the lamp that was made for it.
"""

from dataclasses import replace

import numpy as np

from ..appearance.colour_weight import COLOUR_WEIGHT
from ..arrays import Floats
from ..geometry.vectors import TINY, length
from .assets import Pool

# The image model's share, at the usual weight of colour. Where there is no colour to see, form is the better judge.
IMAGE_SHARE, PLAIN_IMAGE_SHARE = 0.7, 0.3
# From squared distances to the unit of form: a fifth of unrelated pairs are close by each term.
COLOUR_SCALE, IMAGE_SCALE = 3.7, 2.3
RIDGE = 1.0  # a kind of one asset keeps half of what sets it apart
MOST_FITTED = 3000  # an even choice of this many assets shows what is usual as well as all
BATCH = 1000  # rows that stay in the processor's cache
# The vectors of a pool, and the chances that tell what each is of.
TERMS = {"vectors": "shapes", "colours": "shapes", "images": "subjects"}


class KindEffects:
    """How the vectors of a library vary with what its assets are: a ridge regression on their chances."""

    def __init__(self, library: Pool, queries: Pool) -> None:
        """The queries count too, since they may be of a kind that the library hardly has."""
        rows = range(0, len(library.assets), len(library.assets) // MOST_FITTED + 1)
        sample = Pool.joined([library.take(rows), queries])
        self._fits = {}
        for name, explaining in TERMS.items():
            vectors, chances = getattr(sample, name), getattr(sample, explaining)
            known = vectors.any(1) & chances.any(1)
            if known.any() and getattr(queries, name).any():  # a term that no query has is never used
                mean = chances[known].mean(0)
                offsets = chances[known] - mean
                spread = offsets.T @ offsets + RIDGE * np.eye(len(mean), dtype=np.float32)
                self._fits[name] = mean, np.linalg.solve(spread, offsets.T @ vectors[known])

    def removed(self, pool: Pool) -> Pool:
        """The pool with unit vectors that no longer vary so. What was unknown stays zero."""
        changed = {}
        for name, (mean, slopes) in self._fits.items():
            vectors, chances = getattr(pool, name), getattr(pool, TERMS[name])
            if vectors.size and chances.size:
                offsets = (chances - mean) * (chances.any(1) & (length(vectors) > 0))[:, None]
                changed[name] = np.empty_like(vectors)
                for start in range(0, len(vectors), BATCH):
                    rest = vectors[start : start + BATCH] - offsets[start : start + BATCH] @ slopes
                    np.divide(rest, length(rest)[:, None] + TINY, out=changed[name][start : start + BATCH])
        return replace(pool, **changed)


def blended(form: Floats, pool: Pool, queries: Pool, colour: float) -> Floats:
    """(n, m) distances between a pool and queries, given those of form. A term that either lacks is left out.

    `colour` weighs colour against form, from 0 to 1. The image model sees both, so it has no say at either end.
    """
    colours, has_colours = _gaps(pool.colours, queries.colours)
    images, has_images = _gaps(pool.images, queries.images)
    mixture = form + has_colours * colour * (COLOUR_SCALE * colours - form)
    share = np.where(has_colours, IMAGE_SHARE, PLAIN_IMAGE_SHARE) * np.interp(colour, [0, COLOUR_WEIGHT, 1], [0, 1, 0])
    return mixture + has_images * share * (IMAGE_SCALE * images - mixture)


def _gaps(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """(n, m) squared distances between unit vectors, and 1 where both are known."""
    if not (a.size and b.any()):
        return np.zeros((len(a), len(b))), np.zeros((len(a), len(b)))
    return np.maximum(2 - 2 * (a @ b.T), 0), np.outer(length(a) > 0, length(b) > 0).astype(float)
