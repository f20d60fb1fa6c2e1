"""Dense meshes are read only as closely as matters."""

import bpy
import numpy as np

import likewise
from likewise.addon.scene.reader import SceneReader
from likewise.core.geometry.mesh import merged
from likewise.core.scene.floors import terrain
from tools.fixtures.scenes import add_box, add_floor, add_mesh


def test_a_small_subdivided_object_is_measured_at_a_lower_level_and_left_as_it_was():
    mug, sofa = add_box("Mug", (1, 1, 0), (0.1, 0.1, 0.2)), add_box("Sofa", (3, 1, 0), (2, 1, 1))
    for obj in (mug, sofa):
        obj.modifiers.new("Subdivision", "SUBSURF").levels = 6
    reader = SceneReader(bpy.context)
    seen, exact = (
        {obj: merged(read(obj)).vertices for obj in (mug, sofa)}
        for read in (lambda obj: reader.index.by_original[obj].meshes, reader.geometry.meshes)
    )
    assert len(seen[mug]) < len(exact[mug]) / 10 and len(seen[sofa]) == len(exact[sofa])
    assert np.allclose(np.ptp(seen[mug], axis=0), np.ptp(exact[mug], axis=0), atol=1e-3)
    assert mug.modifiers[0].levels == 6 and len(bpy.data.objects) == 2 and len(bpy.data.scenes) == 1


def test_a_ring_of_trees_is_not_searched_for_a_walkable_top(monkeypatch):
    outline = [(0, 0), (5, 0), (5, 4), (0, 4)]
    example, target = add_floor("Example", outline), add_floor("Target", outline, (7, 0, 0))
    bed = add_box("Bed", (2, 2, 0), (1.6, 2, 0.5))
    random, turns = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 200)
    middles = np.column_stack([30 * np.cos(turns), 30 * np.sin(turns), random.uniform(0, 8, 200)])
    leaves = (middles[:, None] + random.normal(0, 0.3, (200, 3, 3))).reshape(-1, 3)
    add_mesh("Wood", leaves.tolist(), np.arange(600).reshape(-1, 3).tolist())
    searched = []
    monkeypatch.setattr(terrain, "walkable_top", searched.append)
    (result,) = likewise.transfer_layout(example, target)
    assert [item for item, _ in result.placed] == [bed] and not searched
