"""All that the style distance needs to know about one mesh. It holds nothing learned."""

import json
import zlib
from dataclasses import dataclass, fields
from math import prod

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats
from ..errors import LikewiseError
from .clean_mesh import clean_mesh
from .components import measure_components
from .curves import sample_curves
from .facets import find_facets
from .patches import Patches, describe_patches
from .probes import probe
from .samples import sample
from .segmentation import segment
from .summary import SUMMARY_LENGTH, summarise

__all__ = ["DESCRIPTION_VERSION", "SUMMARY_LENGTH", "Description", "describe"]

DESCRIPTION_VERSION = 1


@dataclass(frozen=True, eq=False)
class Description:
    summary: Floats  # (SUMMARY_LENGTH,) float32 features of the whole mesh
    patches: Patches
    samples: Floats  # (n, 3) on the visible surface, in radii from the centre
    cells: NDArray[np.uint8]  # (n,) the finest patch that each sample lies in
    placement: Floats  # (4,) the centre and the radius, in the mesh's own coordinates

    @property
    def points(self) -> Floats:
        """The samples (n, 3) in the mesh's own coordinates."""
        return self.placement[:3] + self.placement[3] * self.samples.astype(float)

    def to_bytes(self) -> bytes:
        """A line of JSON with the version and each array's type and shape, then the arrays, all deflated."""
        arrays = [self.summary, self.samples, self.cells, self.placement]
        arrays += [getattr(self.patches, field.name) for field in fields(Patches)]
        header = json.dumps([DESCRIPTION_VERSION, [(array.dtype.str, array.shape) for array in arrays]])
        return zlib.compress(b"".join([header.encode(), b"\n", *(array.tobytes() for array in arrays)]))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Description":
        try:
            header, _, body = zlib.decompress(data).partition(b"\n")
            version, formats = json.loads(header)
            if version == DESCRIPTION_VERSION:
                arrays, offset = [], 0
                for dtype, shape in formats:
                    arrays.append(np.frombuffer(body, dtype, prod(shape), offset).reshape(shape).copy())
                    offset += arrays[-1].nbytes
                summary, samples, cells, placement, *patches = arrays
                return cls(summary, Patches(*patches), samples, cells, placement)
        except (zlib.error, ValueError, TypeError) as error:
            raise LikewiseError("A stored style description is damaged. Index the library again.") from error
        raise LikewiseError("A style description is from another version of Likewise. Index the library again.")


def describe(vertices: ArrayLike, triangles: ArrayLike) -> Description:
    """Describe a mesh: vertices (n, 3) with Z up, in any unit, and triangles (m, 3)."""
    mesh = clean_mesh(vertices, triangles)
    samples = sample(mesh)
    facets, edges, creases = find_facets(mesh, samples)
    probes = probe(samples)
    segmentation = segment(probes, mesh.components)
    cells = segmentation.cells_at(probes.points, probes.normals)
    return Description(
        summary=summarise(facets, creases, measure_components(mesh, facets), probes),
        patches=describe_patches(probes, sample_curves(edges, facets), segmentation, cells),
        samples=probes.points.astype(np.float16),
        cells=cells.astype(np.uint8),
        placement=np.append(mesh.centre, mesh.radius),
    )
