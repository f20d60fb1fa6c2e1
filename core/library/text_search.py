"""Finds assets by a text, which the image model compares with their pictures."""

from itertools import groupby
from pathlib import Path

import numpy as np

from ..appearance.kind_names import words_in
from ..arrays import Floats
from ..image_model.model import ImageModel
from .appearances import embeddings_in
from .assets import Pool
from .index import opened
from .search import Match, nearest_first

PROMPT = "a 3d render of a {}"  # as the kinds are asked for
NAME_BONUS = 0.03  # for a name, catalog and tags that have all the words: about what a fitting adjective adds
UNSEEN_COSINE = 0.03  # of a picture that has no embedding yet: that of an unrelated one
CLOSE_COSINE = 0.1  # the image model's own threshold, at which it gives even odds that a text fits


def matches_for(text: str, pool: Pool, model: ImageModel, limit: int) -> list[Match]:
    """Best first. A distance is one less the cosine between text and picture."""
    if not pool.assets:
        return []
    cosines = _cosines(pool, model.embed_texts([PROMPT.format(text)])[0])
    labels = [" ".join([asset.name, asset.catalog, *asset.tags]).casefold() for asset in pool.assets]
    if words := [word for word in words_in(text) if len(word) > 2]:
        cosines += NAME_BONUS * np.mean([[word in label for label in labels] for word in words], axis=0)
    return [match for _, match in nearest_first(pool, 1 - cosines, limit, close=1 - CLOSE_COSINE)]


def _cosines(pool: Pool, wanted: Floats) -> Floats:
    parts = []
    for store, assets in groupby(pool.assets, lambda asset: asset.store):
        with opened(Path(store)) as database:
            embeddings = embeddings_in(database, [asset.appearance for asset in assets])
        parts.append(np.where(embeddings.any(1), embeddings @ wanted, UNSEEN_COSINE))
    return np.concatenate(parts)
