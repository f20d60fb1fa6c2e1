"""Transfer Layout and its revisions, for the operators and the console alike."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from numbers import Integral
from typing import Any, Literal

import bpy
import numpy as np

from ..core.errors import LikewiseError
from ..core.layout.plan import Plan
from ..core.layout.planner import Planner
from ..core.layout.target import Target
from ..core.mapping.alignment import Alignment, rank_alignments
from ..core.steps import Progress, Steps, finish, part_of
from ..core.wording import listed
from .paint.zones import painted_zones
from .scene import records
from .scene.copies import Revision, Workshop
from .scene.edits import Edits
from .scene.items import SceneItem, read_items
from .scene.records import Record
from .scene.removal import tidying
from .scene.scale import post_notice
from .scene.site import FloorLike, Floors, SceneFloor, Site, floor_list, usable_targets
from .settings.layout import list_layouts

MOST_COPIES = 200_000  # objects in one run; Blender itself slows down sharply beyond

Change = Literal["TURN", "MIRROR", "NEXT", "RESET"]


@dataclass(frozen=True)
class Options:
    fill: bool = False
    seed: int = 0
    instances: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**31:
            raise LikewiseError(f"{self.seed!r} is no seed. Use a whole number from 0 to {2**31 - 1:,}.")
        object.__setattr__(self, "seed", int(self.seed))


@dataclass
class LayoutResult:
    """What one target got. A target that could not be used has only an `error`, which is also its note."""

    name: str
    target: bpy.types.Object | None = None
    collection: bpy.types.Collection | None = None
    placed: list[tuple[bpy.types.Object, bpy.types.Object]] = field(default_factory=list)
    left_out: list[tuple[bpy.types.Object, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str | None = None


def transfer_layout(
    example: FloorLike,
    targets: Floors,
    *,
    fill: bool = False,
    seed: int = 0,
    instances: bool = False,
    terrain: bpy.types.Object | None = None,
) -> list[LayoutResult]:
    """Carry the layout on the floor `example` to each of `targets`, or update the copies made earlier.

    `fill` keeps the spacing of rows and the density of scatter. A `seed` other than 0 varies each target.
    `instances` makes geometry-nodes instances of numerous items. `terrain` names the mesh that lots lie over.
    Raises `LikewiseError`, having changed nothing, if the example or every target is unusable.
    """
    return finish(transfer_steps(bpy.context, example, targets, Options(bool(fill), seed, bool(instances)), terrain))


def revise_layout(target: FloorLike, change: Change) -> list[LayoutResult]:
    """Lay out a target again: "TURN", "MIRROR", the "NEXT" alternative, or "RESET" to forget these and hand edits."""
    if change not in ("TURN", "MIRROR", "NEXT", "RESET"):
        raise LikewiseError(f"{change!r} is not a change. Use 'TURN', 'MIRROR', 'NEXT' or 'RESET'.")
    found = layouts_of(bpy.context, [target])
    if not found:
        raise LikewiseError(f"'{getattr(target, 'name', target)}' has no layout yet. Run Transfer Layout first.")
    return finish(revise_steps(bpy.context, found[-1:], change))


def clear_layout(targets: Floors) -> int:
    """Remove what Likewise made on these targets, and nothing else. Returns the number of objects removed."""
    return clear_records(bpy.context.scene, layouts_of(bpy.context, targets))


def layouts_of(context: bpy.types.Context, targets: Floors) -> list[Record]:
    """The records of the layouts on these floors, oldest first."""
    things = floor_list(targets)
    found = [record for record in records.read_records(context.scene) if record.target.owner in things]
    if rooms := [thing for thing in things if not isinstance(thing, bpy.types.Object)]:
        site = Site(context)
        floors = [site.example(room) for room in rooms]
        found += [record for record in site.records if any(floor.is_at(record.target) for floor in floors)]
    return sorted({record.number: record for record in found}.values(), key=lambda record: int(record.number))


def clear_records(scene: bpy.types.Scene, layouts: Sequence[Record]) -> int:
    made = {obj for record in layouts for obj in record.made()}
    with tidying(scene) as unwanted:
        unwanted += made
        homes = [record.collection for record in layouts if record.collection]
        unwanted += [home for home in homes if not home.children and made.issuperset(home.objects)]
        records.forget(scene, layouts)
    list_layouts(scene)
    return len(made)


def revise_steps(
    context: bpy.types.Context, layouts: Sequence[Record], change: Change | None = None
) -> Steps[list[LayoutResult]]:
    """Run recorded layouts of the first one's example again, each with the options that it was made with."""
    present = set(context.scene.objects)
    layouts = [record for record in layouts if {record.example.owner, record.target.owner} <= present]
    if not layouts:
        raise LikewiseError("A floor of this layout was deleted. Clear the layout, or run Transfer Layout again.")
    first = layouts[0]
    if any(record.example.owner != first.example.owner for record in layouts):
        raise LikewiseError("These layouts come from different examples. Revise those of one example at a time.")
    targets = [record.target for record in layouts]
    return transfer_steps(context, first.example, targets, None, first.terrain, change)


def transfer_steps(
    context: bpy.types.Context,
    example: FloorLike,
    targets: Floors,
    options: Options | None,
    terrain: bpy.types.Object | None = None,
    change: Change | None = None,
) -> Steps[list[LayoutResult]]:
    """The whole job. Without `options`, each target keeps those of its last run."""
    site = Site(context, terrain)
    source = site.example(example)
    floors = yield from part_of(site.target_steps(source, floor_list(targets)), 0.0, 0.1)
    if options is None:  # the same object may hold another example, whose layouts are not meant
        floors = [floor for floor in floors if not isinstance(floor, SceneFloor) or site.record(source, floor)]
    usable = usable_targets(source, floors)
    items = read_items(site, source)
    if not items:
        raise LikewiseError(f"Nothing stands on '{source.floor.name}'. Furnish it, or select the furnished floor last.")
    if options and not options.instances and len(items) * len(usable) > MOST_COPIES:
        raise LikewiseError(_too_many(source, len(items) * len(usable)))
    run = Run(site, source, items, options)
    jobs, count = {}, 0
    for index, floor in enumerate(usable):
        start, end = (0.1 + 0.8 * done / len(usable) for done in (index, index + 1))
        jobs[floor] = yield from part_of(run.plan(floor, change), start, end)
        count += 0 if jobs[floor].record.facts["instances"] else len(jobs[floor].plan.items)
        if count > MOST_COPIES:
            raise LikewiseError(_too_many(source, count))
    results = yield from part_of(run.apply(list(jobs.values())), 0.9, 1.0)
    return [
        results[floor]
        if isinstance(floor, SceneFloor)
        else LayoutResult(floor.name, notes=[floor.reason], error=floor.reason)
        for floor in floors
    ]


def _too_many(example: SceneFloor, count: int) -> str:
    return (
        f"'{example.floor.name}' would make {count:,} objects or more, and the limit is {MOST_COPIES:,}. "
        "Turn on Instances, or select fewer targets."
    )


@dataclass(eq=False)
class Planned:
    target: SceneFloor
    record: Record
    edits: Edits
    plan: Plan


class Run:
    """One example on its way to its targets."""

    def __init__(self, site: Site, example: SceneFloor, items: list[SceneItem], options: Options | None) -> None:
        self._site, self._example, self._items, self._options = site, example, items, options
        self._planner = cache(lambda fill: Planner(example.floor, [item.item for item in items], fill=fill))
        self._zones = painted_zones(site, example)

    def plan(self, target: SceneFloor, change: Change | None, *, quick: bool = False) -> Steps[Planned]:
        example = self._example
        record = self._site.record(example, target) or Record(example.place, target.place)
        record.example, record.target = example.place, target.place
        record.terrain = self._site.terrain.obj if self._site.terrain else None
        edits = Edits(record, self._items, self._site.metres, forget=change == "RESET")
        facts = record.facts = asdict(Options()) | record.facts | (asdict(self._options) if self._options else {})
        facts.setdefault("salt", zlib.crc32(target.floor.name.encode()) >> 1)
        alignment = self._alignment(target, facts, change, has_edits=bool(edits.pinned))
        zones = None
        if self._zones:
            alignment = alignment or rank_alignments(example.floor.outline, target.floor.outline)[0]
            zones = self._zones(target, alignment)
        seed = facts["seed"] and 1 + zlib.crc32(f"{facts['seed']} {facts['salt']}".encode())
        wish = Target(
            target.floor,
            target.survey.obstacles,
            edits.pinned,
            frozenset(edits.deleted),
            alignment,
            facts["alternative"],
            seed,
            zones,
        )
        plan = yield from self._planner(bool(facts["fill"])).steps(wish, quick=quick)
        facts |= records.alignment_facts(example, target, plan.alignment)
        low, high = np.reshape(target.floor.polygon.bounds, (2, 2))
        view = np.array(
            [*(low + high) / 2, target.floor.surface.heights((low + high)[None] / 2)[0], np.hypot(*high - low) / 2]
        )
        facts["name"], facts["view"] = target.floor.name, (view / self._site.metres).tolist()
        facts["strain"], facts["notes"] = float(plan.strain), list(plan.notes)
        reasons = defaultdict(list)
        for index, reason in plan.left_out:
            reasons[reason].append(self._items[index].item.name)
        facts["missing"] = len(plan.left_out)
        facts["left_out"] = [f"{listed(names)}: {reason}" for reason, names in reasons.items()]
        return Planned(target, record, edits, plan)

    def _alignment(
        self, target: SceneFloor, facts: dict[str, Any], change: Change | None, has_edits: bool
    ) -> Alignment | None:
        """The alignment to hold to, if any. Notes the artist's choice in `facts`."""
        facts["alternative"] = {None: facts.get("alternative", 0), "NEXT": facts.get("alternative", 0) + 1}.get(
            change, 0
        )
        facts["held"] = {None: facts.get("held", 0), "TURN": 1, "MIRROR": 1}.get(change, 0)
        # A room must not flip around a copy that was placed by hand.
        if "turn" not in facts or not (facts["held"] or (has_edits and not facts["alternative"])):
            return None
        turn = facts["turn"] + (np.pi / 2 if change == "TURN" else 0)
        return records.nearest_alignment(self._example, target, turn, bool(facts["mirrored"]) != (change == "MIRROR"))

    def apply(self, jobs: list[Planned]) -> Steps[dict[SceneFloor, LayoutResult]]:
        scene, workshop = self._site.scene, Workshop(self._site, self._example, self._items)
        revisions = [Revision(workshop, job.target, job.record, job.edits) for job in jobs]
        try:
            for index, (job, revision) in enumerate(zip(jobs, revisions, strict=True)):
                for _ in revision.prepare(job.plan, instances=job.record.facts["instances"]):
                    yield Progress(f"Copying to {job.target.floor.name}", index / len(jobs))
        except BaseException:
            workshop.take_back()
            raise
        with tidying(scene) as unwanted:
            unwanted += workshop.clumps.models
            for job, revision in zip(jobs, revisions, strict=True):
                unwanted += revision.commit()
                records.write_record(scene, job.record)
        self._site.view_layer.update()
        for revision in revisions:
            revision.hide()
        list_layouts(scene)
        notice = post_notice(self._site, self._example)
        return {
            job.target: LayoutResult(
                job.target.floor.name,
                job.target.owner,
                job.record.collection,
                revision.placed,
                [(self._items[index].root, reason) for index, reason in job.plan.left_out],
                [*notice, *job.plan.notes],
            )
            for job, revision in zip(jobs, revisions, strict=True)
        }
