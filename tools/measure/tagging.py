"""Measure how well tags spread among buildings, with three examples of each style group.

The model is trained here on the folder's other meshes, so it has seen no building. The folder is as for `train-style`.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from likewise.core.library.search import vector_distances
from likewise.core.library.tags import choose, tag_scores

from ..fitting.training import train
from ..fitting.training_data import from_sets
from ..fixtures.set_folders import describe_file, load, read_sets
from ..fixtures.shape_distribution import shape_distribution

DOMAIN = "building"
EXAMPLES = 3
DRAWS = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    members = read_sets(parser.parse_args().folder)
    seen, tested = ([member for member in members if (member.domain == DOMAIN) == side] for side in (False, True))
    model = train(from_sets(seen, [describe_file(member.path) for member in seen]))
    vectors = model.vectors(np.array([describe_file(member.path).summary for member in tested]))
    spans = np.array([shape_distribution(load(member.path)) for member in tested])
    spans /= spans.mean(1, keepdims=True)
    nearest = {
        "Nearest example by D2": np.abs(spans[:, None] - spans).mean(2),
        "Nearest example by style vector": vector_distances(vectors, vectors),
    }
    groups = np.unique([member.group for member in tested], return_inverse=True)[1]
    truth, rng, figures = groups[:, None] == np.unique(groups), np.random.default_rng(0), defaultdict(list)
    for _ in range(DRAWS):
        given = np.concatenate([rng.choice(np.flatnonzero(group), EXAMPLES, replace=False) for group in truth.T])
        rest = np.setdiff1d(np.arange(len(tested)), given)
        for name, distances in nearest.items():
            figures[name].append(np.mean(groups[given][distances[rest][:, given].argmin(1)] == groups[rest]))
        job = vectors[rest], vectors[given], truth[given]
        figures["Likewise, made to answer"].append(np.mean(tag_scores(*job).argmax(1) == groups[rest]))
        chosen = choose(*job)
        figures["Likewise: share that it answers"].append(chosen.any(1).mean())
        figures["Likewise: share of its answers that are right"].append(truth[rest][chosen].mean())
    print(f"{len(tested)} buildings in {truth.shape[1]} groups; mean and standard deviation over {DRAWS} draws")
    for name, values in figures.items():
        print(f"{name:<48}{np.mean(values):.2f} ± {np.std(values):.2f}")


if __name__ == "__main__":
    main()
