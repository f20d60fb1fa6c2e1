"""Pictures and texts as vectors of one space, in which a picture lies near what describes it."""

import string
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from sentencepiece import SentencePieceProcessor

from ..arrays import Floats
from ..errors import LikewiseError
from .files import VOCABULARY, WEIGHTS
from .transformer import Tower

# The model's own sizes.
VECTOR_LENGTH = 768
PICTURE_SIZE, TILE_SIZE = 224, 16  # pixels
TEXT_LENGTH = 64  # tokens
WITHOUT_PUNCTUATION = str.maketrans("", "", string.punctuation)


class ImageModel:
    """Reads each tower, some 400 MB, when it is first needed, and holds it for as long as this object lives.

    Each picture and text is run by itself, so its vector does not depend on the others. A batch is hardly faster.
    """

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)

    def embed_pictures(self, pictures: NDArray[np.uint8]) -> Floats:
        """(n, 224, 224, 3) in sRGB, top row first, to (n, 768) of unit length."""
        if pictures.dtype != np.uint8 or pictures.shape[1:] != (PICTURE_SIZE, PICTURE_SIZE, 3):
            raise ValueError(f"Pictures must be uint8 of shape (n, 224, 224, 3), not {pictures.dtype} {pictures.shape}")
        return _unit_rows([self._embed_picture(picture) for picture in pictures])

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        """(n, 768) of unit length. The model knows English, and reads about the first 50 words."""
        return _unit_rows([self._embed_text(text) for text in texts])

    def tokens(self, text: str) -> list[int]:
        """As in training: lower case, without punctuation, and filled up with at least one end mark."""
        words = text.lower().translate(WITHOUT_PUNCTUATION).split()
        tokens = self._vocabulary.encode(" ".join(words).encode(errors="ignore"))[: TEXT_LENGTH - 1]
        return tokens + [self._vocabulary.eos_id()] * (TEXT_LENGTH - len(tokens))

    def _embed_picture(self, picture: NDArray[np.uint8]) -> Floats:
        tower, across = self._picture_tower, PICTURE_SIZE // TILE_SIZE
        tiles = picture.reshape(across, TILE_SIZE, across, TILE_SIZE, 3).transpose(4, 1, 3, 0, 2)
        pixels = tiles.reshape(-1, across**2).astype(np.float32) / 127.5 - 1
        sequence = tower.encode(tower.linear("embeddings.patch_embedding", pixels))
        return tower.pool("head", tower.norm("post_layernorm", sequence))

    def _embed_text(self, text: str) -> Floats:
        tower = self._text_tower
        sequence = tower.encode(tower.weights["embeddings.token_embedding.weight"][self.tokens(text)].T.copy())
        return tower.linear("head", tower.norm("final_layer_norm", sequence[:, -1:]))

    @cached_property
    def _picture_tower(self) -> Tower:
        return self._read_tower("vision_model.")

    @cached_property
    def _text_tower(self) -> Tower:
        return self._read_tower("text_model.")

    @cached_property
    def _vocabulary(self) -> SentencePieceProcessor:
        with self._reading():  # from bytes, since SentencePiece cannot open every path on Windows
            return SentencePieceProcessor(model_proto=(self.folder / VOCABULARY.name).read_bytes())

    def _read_tower(self, prefix: str) -> Tower:
        with self._reading(), safe_open(self.folder / WEIGHTS.name, framework="numpy") as file:
            names = [name for name in file.offset_keys() if name.startswith(prefix)]
            return Tower({name.removeprefix(prefix): file.get_tensor(name) for name in names})

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, SafetensorError) as error:
            raise LikewiseError(f'The image model in "{self.folder}" cannot be read. Install it again.') from error


def _unit_rows(columns: list[Floats]) -> Floats:
    rows = np.array(columns, np.float32).reshape(-1, VECTOR_LENGTH)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
