"""Reads a folder of artists' sets as a library would, with pictures and their embeddings."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from likewise.core.appearance.kind_names import NO_KIND, named_kind
from likewise.core.appearance.model import SHAPE_KINDS
from likewise.core.appearance.shaded_mesh import ShadedItem
from likewise.core.arrays import Floats
from likewise.core.geometry.mesh import Mesh
from likewise.core.image_model.model import ImageModel
from likewise.core.library.appearances import embed, embeddings_in, histograms_in, record_once
from likewise.core.library.index import opened
from likewise.core.style.description import Description, describe

from ...fitting.appearance import varied_proportions
from ...fixtures.set_folders import Member, load, read_sets


@dataclass(frozen=True)
class SeenSets:
    members: list[Member]
    descriptions: list[Description]
    proportions: Floats  # (n, VARIANTS, PROPORTIONS_LENGTH)
    sizes: Floats  # (n, 3) in metres, if the file is to scale
    histograms: Floats
    embeddings: Floats

    def column(self, name: str) -> np.ndarray:
        return np.array([getattr(member, name) for member in self.members])

    @property
    def kinds(self) -> np.ndarray:
        return np.array([shape_kind(member.function) for member in self.members])


def shape_kind(function: str) -> str:
    kind = named_kind(function)
    return kind if kind and kind in SHAPE_KINDS else NO_KIND


def read_seen_sets(folder: Path, model: ImageModel, index: Path) -> SeenSets:
    """Pictures and embeddings are kept in `index`, so that a second run is quick."""
    members, rng = read_sets(folder), np.random.default_rng(0)
    keys, descriptions, proportions, sizes = [], [], [], []
    for member in members:
        mesh, item = _read(member.path)
        sizes.append(np.ptp(mesh.vertices, axis=0))
        keys.append(record_once(index, item))
        descriptions.append(describe(mesh.vertices, mesh.triangles))
        proportions.append(varied_proportions(mesh, rng))
    with opened(index) as database:
        known = embeddings_in(database, keys).any(1)
    for key in np.array(keys)[~known]:
        embed(index, key, model)
    with opened(index) as database:
        arrays = histograms_in(database, keys), embeddings_in(database, keys)
    return SeenSets(members, descriptions, np.array(proportions), np.array(sizes), *arrays)


def _read(path: Path) -> tuple[Mesh, ShadedItem]:
    if path.suffix.lower() == ".npz":
        vertices, triangles = load(path)
        mesh = Mesh(vertices.astype(float), triangles.astype(np.int32))
        return mesh, ShadedItem.bare(mesh)
    from likewise.addon.library.reading import open_file
    from likewise.addon.library.textures import Textures

    item_mesh, item = open_file(path)[0].read(Textures())
    mesh = item_mesh.mesh()
    return Mesh(mesh.vertices * item_mesh.scale, mesh.triangles), item
