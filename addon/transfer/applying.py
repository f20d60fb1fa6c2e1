"""Brings planned maps and layouts into the file, as one change that is taken back if it fails."""

from collections.abc import Iterable, Sequence

from ...core.scene.rooms.room import Room
from ...core.steps import Steps
from ..blender.journal import journalled
from ..layout.applying import LayoutResult, LayoutUpdate
from ..layout.chosen import ExampleReading
from ..layout.run import PlannedTarget
from .painting import Painting


def apply_both(
    readings: Sequence[ExampleReading], paintings: Iterable[Painting], planned: Sequence[PlannedTarget]
) -> Steps[dict[Room, LayoutResult]]:
    """Returns the result of each layout. The paint comes first, so that records know each floor by its new mesh."""
    update = LayoutUpdate(readings, planned) if planned else None
    with journalled() as journal:
        if update:
            yield from update.prepare(journal)
        for painting in paintings:
            painting.commit(journal)
        if update:
            update.commit(journal)
    return update.finish() if update else {}
