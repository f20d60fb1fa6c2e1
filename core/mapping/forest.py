"""A regression forest as plain arrays, and its evaluation with NumPy alone."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints

BATCH = 768  # samples walked together: with all trees they fit the processor's cache


@dataclass(frozen=True, eq=False)
class Forest:
    """Complete binary trees. Node 1 is the root, and node i has the children 2i and 2i + 1; node 0 is unused.

    A sample goes to the second child if its feature exceeds the threshold. All paths have one length, so a step down
    is the same few array operations for every sample and tree.
    """

    features: Ints  # (trees, leaves): what each inner node tests
    thresholds: Floats  # (trees, leaves)
    values: Floats  # (trees, leaves): what each leaf predicts

    def predict(self, samples: Floats) -> Floats:
        """The (n,) mean prediction for (features, n) samples."""
        trees, leaves = self.values.shape
        first = np.arange(trees)[:, None] * leaves
        predictions = np.empty(samples.shape[1], np.float32)
        for start in range(0, len(predictions), BATCH):
            batch = np.ascontiguousarray(samples[:, start : start + BATCH], dtype=np.float32)
            columns = np.arange(batch.shape[1])
            rows = self.features * len(columns)  # where each node's feature starts in the flattened batch
            nodes = np.repeat(first + 1, len(columns), axis=1)  # indices into the flattened arrays
            for _ in range(leaves.bit_length() - 1):
                cells: np.ndarray = rows.take(nodes)
                cells += columns
                second = batch.take(cells) > self.thresholds.take(nodes)
                nodes += nodes
                nodes -= first
                nodes += second
            predictions[start : start + BATCH] = self.values.take(nodes - leaves).mean(0)
        return predictions
