"""Use a pip-installed Likewise where there is no Blender. The argument is the source tree."""

import pkgutil
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull

import likewise


def main() -> None:
    source, installed = Path(sys.argv[1]), Path(likewise.__file__).parent
    assert find_spec("bpy") is None and installed != source
    for pattern in ("addon/**/__init__.py", "core/**/__init__.py", "pretrained/*"):
        for path in source.glob(pattern):
            assert (installed / path.relative_to(source)).exists(), f"pyproject.toml leaves out {path}"
    for module in pkgutil.walk_packages([str(installed / "core")], "likewise.core."):
        import_module(module.name)

    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    middle = likewise.map_points(square, square * (4, 2), [(0.5, 0.5)])
    assert np.allclose(middle, [(2, 1)], atol=0.3), middle

    cloud = np.random.default_rng(0).normal(size=(200, 3))
    rock, ball = cloud[:12], cloud / np.linalg.norm(cloud, axis=1, keepdims=True)
    distances = likewise.style_distances([(points, ConvexHull(points).simplices) for points in (rock, rock * 3, ball)])
    assert distances[0, 1] < distances[0, 2], distances
    print("  mapped points and compared styles")


if __name__ == "__main__":
    main()
