"""Makes pools from what indexes hold."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..appearance.kind_names import LAST_RESORTS, WORDS, named_kind
from ..appearance.model import AppearanceModel
from ..style.model import StyleModel
from .appearances import embeddings_in, histograms_in, proportions_in
from .assets import Asset, Pool, likely_sizes
from .descriptions import vectors_of
from .index import opened

Arrays = list[NDArray[Any]]


def stored_pool(assets: Sequence[Asset], model: StyleModel) -> Pool:
    """Of assets that have been described before, with their kinds as they are known by now."""
    pools = []
    for store, grouped in groupby(assets, lambda asset: asset.store):
        own = list(grouped)
        with opened(Path(store)) as database:
            vectors = vectors_of(database, [asset.digest for asset in own], model)
            kinds, *arrays = appearance_arrays(database, own)
        pools.append(
            Pool([a._replace(kind=kind) for a, kind in zip(own, kinds.tolist(), strict=True)], vectors, *arrays)
        )
    return Pool.joined(pools)


def appearance_arrays(database: sqlite3.Connection, assets: Sequence[Asset]) -> Arrays:
    """The assets' kinds, and then the arrays of a pool that follow its vectors."""
    model, keys = AppearanceModel.bundled(), [asset.appearance for asset in assets]
    proportions, embeddings = proportions_in(database, keys), embeddings_in(database, keys)
    shapes = model.shape_chances(proportions) * proportions.any(1, keepdims=True)
    named = (named_kind(asset.name, asset.catalog, asset.tags) for asset in assets)
    guessed = model.kinds(shapes, likely_sizes(assets), embeddings)
    kinds = [guess if kind is None else kind for kind, guess in zip(named, guessed, strict=True)]
    seen = [model.subject_chances(embeddings), model.vectors(embeddings)] if embeddings.any() else []
    return [np.array(kinds, str), shapes, histograms_in(database, keys), *seen]


def appearance_basis() -> list[bytes]:
    """All else that `appearance_arrays` depend on."""
    return [
        repr((WORDS, LAST_RESORTS)).encode(),
        *(array.tobytes() for array in vars(AppearanceModel.bundled()).values()),
    ]


def cached(file: Path, inputs: Sequence[bytes], make: Callable[[], Arrays]) -> Arrays:
    """Working out the arrays of 30,000 assets takes seconds; reading them takes a fiftieth of that."""
    key = hashlib.sha256(b"".join(inputs)).hexdigest()
    with suppress(OSError, ValueError, EOFError), file.open("rb") as stored:
        if np.load(stored).item() == key:
            return [np.load(stored) for _ in range(np.load(stored).item())]
    arrays, draft = make(), file.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        with draft.open("wb") as stored:
            for array in (np.array(key), np.array(len(arrays)), *arrays):
                np.save(stored, array)
        draft.replace(file)
    with suppress(OSError):
        draft.unlink()  # if the drive is full, or Windows has the cache open elsewhere
    return arrays
