"""Measures kinds and the blended distance on style groups that the appearance model was not trained on."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.metrics import f1_score

from likewise.core.appearance.colour_weight import COLOUR_WEIGHT
from likewise.core.appearance.kind_names import NO_KIND
from likewise.core.appearance.model import SHAPE_KINDS, AppearanceModel
from likewise.core.arrays import Floats
from likewise.core.geometry.vectors import squared_distances
from likewise.core.library.assets import Asset, Pool
from likewise.core.library.blend import KindEffects, blended
from likewise.core.library.search import USUAL_ELEMENTS
from likewise.core.style.distance import distance_matrix
from likewise.core.style.model import StyleModel

from ...fitting.appearance import fit_pictures
from ...fitting.training import fit_whole
from ...fitting.training_data import SetTriplets, from_sets
from .appearance_data import SeenSets
from .evaluation import accuracy_header, accuracy_row


def kind_line(name: str, sets: SeenSets, shapes: Floats, model: AppearanceModel) -> str:
    """The mean F1 over the kinds of furniture, by shape alone and with the image model."""
    scores = [
        f1_score(
            sets.kinds,
            model.kinds(shapes, sets.sizes, embeddings),
            labels=sorted({*SHAPE_KINDS} - {NO_KIND}),
            average="macro",
        )
        for embeddings in (0 * sets.embeddings, sets.embeddings)
    ]
    return f"| {name} | {scores[0]:.2f} | {scores[1]:.2f} |"


def textured_lines(sets: SeenSets, shapes: Floats, model: AppearanceModel) -> Iterator[str]:
    """Each member is ranked against a library of all the others."""
    form, triplets = StyleModel.bundled(), SetTriplets.of(sets.members)
    seen = _pool(sets, shapes, form, model)
    unseen = Pool(seen.assets, seen.vectors, seen.shapes, seen.colours)
    elements = distance_matrix(sets.descriptions, replace(form, whole=0.0))
    yield accuracy_header(triplets)
    for name, pool, colour in (
        ("Form, as `style_distances` has it", Pool(seen.assets, seen.vectors), 0),
        ("Form alone", unseen, 0),
        ("Colour alone", unseen, 1),
        ("Default", unseen, COLOUR_WEIGHT),
        ("With the image model", seen, COLOUR_WEIGHT),
    ):
        yield _row(name, triplets, _distances(pool, elements, form.whole, colour))


def bare_lines(sets: SeenSets, shapes: Floats, model: AppearanceModel) -> Iterator[str]:
    """Each domain is ranked by a whole-mesh term and a whitening that have seen nothing of it."""
    data, triplets = from_sets(sets.members, sets.descriptions), SetTriplets.of(sets.members)
    domains, families = sets.column("domain"), np.unique(sets.column("family"), return_inverse=True)[1]
    names = "Form, as `style_distances` has it", "Default", "With the image model"
    tables = np.zeros((len(names), len(domains), len(domains)))
    for domain in np.unique(domains):
        own = domains == domain
        form, pictures = fit_whole(data.without(own)), fit_pictures(model, sets.embeddings[~own], families[~own])
        seen = _pool(sets, shapes, form, pictures).take(np.flatnonzero(own))
        pools = Pool(seen.assets, seen.vectors), Pool(seen.assets, seen.vectors, seen.shapes), seen
        for table, pool in zip(tables, pools, strict=True):
            elements = np.full((own.sum(), own.sum()), USUAL_ELEMENTS)
            table[np.ix_(own, own)] = _distances(pool, elements, StyleModel.bundled().whole, COLOUR_WEIGHT)
    yield accuracy_header(triplets)
    yield from (_row(name, triplets, table) for name, table in zip(names, tables, strict=True))


def _pool(sets: SeenSets, shapes: Floats, form: StyleModel, model: AppearanceModel) -> Pool:
    assets = [Asset(member.path.stem, "", "", (1, 1, 1)) for member in sets.members]
    vectors = form.vectors(np.array([description.summary for description in sets.descriptions]))
    seen = model.subject_chances(sets.embeddings), model.vectors(sets.embeddings)
    return Pool(assets, vectors, shapes, sets.histograms, *seen)


def _distances(pool: Pool, elements: Floats, whole: float, colour: float) -> Floats:
    """(n, n). The kinds' effects are fitted on library and query, which here are always the whole pool."""
    pool = KindEffects(Pool.joined([]), pool).removed(pool)
    return blended(elements + whole * squared_distances(pool.vectors, pool.vectors), pool, pool, colour)


def _row(name: str, sets: SetTriplets, distances: Floats) -> str:
    query, preferred, other = sets.triplets.T
    return accuracy_row(name, sets, np.sign(distances[query, other] - distances[query, preferred]) / 2 + 0.5)
