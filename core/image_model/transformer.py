"""The layers that both towers of the image model are made of, in float32.

A sequence is (width, tokens), a token a column. So the weights multiply as they are stored, a head is a run of rows,
and every sum over a token runs along whole rows, which NumPy does fastest.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile

import numpy as np

from ..arrays import Floats

HEADS = 12
NORM_EPSILON = 1e-6  # as in training
GELU_SCALE, GELU_CUBIC = math.sqrt(2 / math.pi), 0.044715  # the tanh form of Hendrycks and Gimpel, as in training


@dataclass(frozen=True)
class Tower:
    """The weights of one tower, under the names that they were published with."""

    weights: Mapping[str, Floats]

    def encode(self, sequence: Floats) -> Floats:
        """Add each token's position, and run every layer of the encoder."""
        sequence = sequence + self.weights["embeddings.position_embedding.weight"].T
        layers = (f"encoder.layers.{index}" for index in count())
        for layer in takewhile(lambda name: f"{name}.mlp.fc1.weight" in self.weights, layers):
            normed = self.norm(f"{layer}.layer_norm1", sequence)
            queries, keys, values = (self.linear(f"{layer}.self_attn.{each}_proj", normed) for each in "qkv")
            sequence += self.linear(f"{layer}.self_attn.out_proj", attend(queries, keys, values))
            sequence += self.perceptron(f"{layer}.mlp", self.norm(f"{layer}.layer_norm2", sequence))
        return sequence

    def pool(self, name: str, sequence: Floats) -> Floats:
        """(width, 1): what a learnt probe makes of the whole sequence, by attending to it."""
        matrices = np.split(self.weights[f"{name}.attention.in_proj_weight"], 3)
        biases = np.split(self.weights[f"{name}.attention.in_proj_bias"], 3)
        inputs = (self.weights[f"{name}.probe"].reshape(-1, 1), sequence, sequence)
        queries, keys, values = map(affine, matrices, biases, inputs)
        pooled = self.linear(f"{name}.attention.out_proj", attend(queries, keys, values))
        return pooled + self.perceptron(f"{name}.mlp", self.norm(f"{name}.layernorm", pooled))

    def linear(self, name: str, sequence: Floats) -> Floats:
        """Also serves a convolution whose windows do not overlap, with one window a token."""
        matrix = self.weights[f"{name}.weight"]
        return affine(matrix.reshape(len(matrix), -1), self.weights[f"{name}.bias"], sequence)

    def norm(self, name: str, sequence: Floats) -> Floats:
        normed = sequence - sequence.mean(axis=0)
        normed /= np.sqrt(np.square(normed).mean(axis=0) + NORM_EPSILON)
        normed *= self.weights[f"{name}.weight"][:, None]
        normed += self.weights[f"{name}.bias"][:, None]
        return normed

    def perceptron(self, name: str, sequence: Floats) -> Floats:
        return self.linear(f"{name}.fc2", gelu(self.linear(f"{name}.fc1", sequence)))


def affine(matrix: Floats, bias: Floats, sequence: Floats) -> Floats:
    result = matrix @ sequence
    result += bias[:, None]
    return result


def attend(queries: Floats, keys: Floats, values: Floats) -> Floats:
    """Scaled dot-product attention (Vaswani et al. 2017, equation 1). The result has the shape of `queries`."""
    width = len(queries)
    queries, keys, values = (each.reshape(HEADS, width // HEADS, -1) for each in (queries, keys, values))
    scores = keys.transpose(0, 2, 1) @ (queries / math.sqrt(width // HEADS))  # (heads, keys, queries)
    scores -= scores.max(axis=1, keepdims=True)
    np.exp(scores, out=scores)
    attended = values @ scores
    attended /= scores.sum(axis=1, keepdims=True)
    return attended.reshape(width, -1)


def gelu(x: Floats) -> Floats:
    """x (1 + tanh u) / 2 with u = scale (x + cubic x³), as x / (1 + exp(-2u)), which is quicker.

    It is worked out in one new array, as these are the largest of the model.
    """
    result = np.square(x)
    result *= -2 * GELU_SCALE * GELU_CUBIC
    result -= 2 * GELU_SCALE
    result *= x
    with np.errstate(over="ignore"):  # far below zero, where the result is zero
        np.exp(result, out=result)
    result += 1
    return np.divide(x, result, out=result)
