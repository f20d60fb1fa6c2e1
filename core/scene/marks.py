"""Join, Split, One Floor and Apart, as they are stored on objects, and what they mean once those are duplicated.

A duplicate inherits its original's value. `ALONE` needs no more. Objects that belong together store "set/member": an
id that they share, and the name that each had. So a member that occurs twice has been duplicated.
Version 1 stored the id alone, and gave an object that was alone an id of its own.
"""

import uuid
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal

import numpy as np
import shapely

from ..arrays import Floats, Ints
from ..geometry.graphs import connected
from ..geometry.indexing import members_of
from .objects import SceneObject, object_bounds

ALONE = "ALONE"
SEPARATOR = "/"
# Objects whose bounds are nearer than this, in metres, lie together: a chair at its table, two patches of a floor.
TOGETHER = {"group": 0.6, "floor": 0.06}

Field = Literal["group", "floor"]
Objects = list[SceneObject]


def values_to_store(names: Sequence[str], *, together: bool) -> list[str]:
    """For the objects with these names."""
    set_id = uuid.uuid4().hex[:8]
    return [f"{set_id}{SEPARATOR}{name}" if together else ALONE for name in names]


def resolve_marks(objects: Iterable[SceneObject]) -> None:
    """Replace the stored values in `marks` by names that are equal for just those objects that belong together."""
    marked = [obj for obj in objects if obj.marks.group is not None or obj.marks.floor is not None]
    for field in ("group", "floor"):
        by_id = defaultdict(list)
        for obj in marked:
            if (value := getattr(obj.marks, field)) is not None:
                by_id[value.partition(SEPARATOR)[0]].append(obj)
        for set_id, bearers in by_id.items():
            sets = _sets(set_id, bearers, field)
            names = {obj: f"{set_id} {number}" for number, members in enumerate(sets) for obj in members}
            for obj in bearers:
                name = names.get(obj)
                obj.marks = obj.marks._replace(group=name) if field == "group" else obj.marks._replace(floor=name)


def _sets(set_id: str, bearers: Objects, field: Field) -> list[Objects]:
    """The bearers of one id, parted. One that is in none of the sets is left to the guess."""
    if set_id == ALONE:
        return [[obj] for obj in bearers]
    members = [getattr(obj.marks, field).partition(SEPARATOR)[2] for obj in bearers]
    if not all(members):
        return _version_1_sets(bearers, field)
    by_member = defaultdict(list)
    for obj, member in zip(bearers, members, strict=True):
        by_member[member].append([obj])
    originals = {obj for obj, member in zip(bearers, members, strict=True) if obj.name == member}
    if len(by_member) == len(bearers):
        return [bearers]
    first, *others = _parted(list(by_member.values()), originals)
    # Members that were duplicated one by one, to places far apart, are no set.
    width = float(np.linalg.norm(np.ptp(np.concatenate(object_bounds(first)), axis=0)))
    sets = [first, *(cluster for each in others for cluster in _clusters(each, width))]
    if field == "floor":
        sets = _with_extensions(sets, len(by_member))
    return [each for each in sets if len(each) > 1 or len(by_member) == 1]


def _version_1_sets(bearers: Objects, field: Field) -> list[Objects]:
    """Only shapes tell duplicates here: objects that lie together, and are like some that lie elsewhere."""
    clusters = _clusters(bearers, TOGETHER[field])
    if len(clusters) == 1:
        return clusters
    shapes = {obj: _shape_of(obj) for obj in bearers}
    alike = defaultdict(list)
    for cluster in clusters:
        alike[frozenset(Counter(shapes[obj] for obj in cluster).items())].append(cluster)
    # Like items may well have been joined, such as two chairs, or a bed and both of its nightstands.
    is_repeated = len(set(shapes.values())) > 1 and len(set(map(len, alike.values()))) == 1
    return _parted(list(alike.values()), set()) if is_repeated or field == "floor" else [bearers]


def _shape_of(obj: SceneObject) -> Hashable:
    """Equal for an object and its duplicate, however that was moved or turned."""
    spreads = ((each.mesh.vertices @ each.matrix[:3, :3].T).var(0).sum() for each in obj.meshes)
    return sum(len(each.mesh.vertices) for each in obj.meshes), f"{sum(spreads):.3g}"


def _parted(members: list[list[Objects]], originals: set[SceneObject]) -> list[Objects]:
    """Sets, each with at most one occurrence of each member. The known `originals` are in the first."""
    sets: list[Objects] = []
    queues = [sorted(occurrences, key=originals.isdisjoint) for occurrences in members]
    for waiting in sorted(queues, key=lambda queue: (len(queue), originals.isdisjoint(queue[0]))):
        open_sets = list(sets)
        if sets and not originals.isdisjoint(waiting[0]):
            open_sets.pop(0).extend(waiting.pop(0))
        pairs = _paired(_middles(open_sets), _middles(waiting)) if open_sets and waiting else {}
        for row, occurrence in enumerate(waiting):
            if row in pairs:
                open_sets[pairs[row]].extend(occurrence)
            else:
                sets.append(list(occurrence))
    return sets


def _middles(sets: Sequence[Objects]) -> Floats:
    """(n, 3)."""
    return np.nan_to_num([np.mean(object_bounds(each), axis=(0, 1)) for each in sets])


def _paired(sets: Floats, members: Floats) -> dict[int, int]:
    """The row of a set for as many members as can have one.

    The least sum of squared distances is right for sets that were moved by any amount, even into each other.
    """
    costs = ((members[:, None] - sets) ** 2).sum(2)
    nearest = costs.argmin(1).tolist()
    if len(set(nearest)) == len(nearest):  # then SciPy's slow import is spared
        return dict(enumerate(nearest))
    from scipy.optimize import linear_sum_assignment

    return dict(np.transpose(linear_sum_assignment(costs)).tolist())


def _with_extensions(sets: list[Objects], whole: int) -> list[Objects]:
    """Duplicates of only some pieces of a floor extend the floor that they touch. A `whole` one has so many."""
    if all(len(each) == whole for each in sets):
        return sets
    objects = [obj for each in sets for obj in each]
    set_of = np.repeat(np.arange(len(sets)), [len(each) for each in sets])
    first, second = set_of[_near_pairs(objects, TOGETHER["floor"])]
    is_part = np.array([len(each) < whole for each in sets])[first]
    labels = connected(len(sets), first[is_part], second[is_part])
    return [[objects[row] for row in rows] for rows in members_of(labels[set_of])]


def _clusters(objects: Objects, gap: float) -> list[Objects]:
    labels = connected(len(objects), *_near_pairs(objects, gap))
    return [[objects[row] for row in rows] for rows in members_of(labels)]


def _near_pairs(objects: Objects, gap: float) -> Ints:
    """(2, n) rows of the objects whose bounds are within a gap of each other."""
    lows, highs = np.nan_to_num(object_bounds(objects))
    boxes = shapely.box(*lows[:, :2].T, *highs[:, :2].T)
    first, second = pairs = shapely.STRtree(boxes).query(boxes, "dwithin", gap)
    return pairs[:, (lows[first, 2] < highs[second, 2] + gap) & (lows[second, 2] < highs[first, 2] + gap)]
