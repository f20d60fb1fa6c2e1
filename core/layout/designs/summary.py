"""The rules of a design in the artist's words, with the items that each concerns."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...scene.item import Role
from ...scene.items.fence_parts import THIN
from ...wording import counted
from ..example.situation import FEATURE, GRID, ROW, SCATTER
from .design import Design


@dataclass(frozen=True, eq=False)
class RuleSummary:
    title: str
    name: str  # of its first item
    role: str  # that which it amounts to, or "" if none does
    choices: tuple[Role, ...]  # the roles that would change or drop it
    leading: list[int]  # the items that take such a role: of a unit, its anchor
    items: list[int]  # all that follow the rule, which drop it as features
    is_marked: bool  # by the artist


def summarise(design: Design) -> list[RuleSummary]:
    """The rules that were found, and then those that the artist has dropped."""
    found, stacks = design.found, design.found.stacks

    def summary(title: str, role: str, choices: tuple[Role, ...], leading: Ints, members: Ints) -> RuleSummary:
        name = stacks.items[stacks.main_item[leading[0]]].name
        items = stacks.main_item[leading].tolist(), stacks.main_item[members].tolist()
        return RuleSummary(title, name, role, choices, *items, bool((found.marked[members] != "").any()))

    rules = []
    for grid in design.grids:
        units, role = grid.units, ROW if grid.is_row else GRID
        choices = (GRID, ROW, SCATTER, FEATURE) if units.are_single else (GRID, ROW, FEATURE)
        rules.append(summary(f"{role.title()} of {len(units):,}", role, choices, units.anchors, units.stack))
    for fence in design.fences:
        members, title = np.unique(stacks.of_item[fence.items]), "Fence" if fence.thickness < THIN else "Hedge"
        leading = stacks.of_item[fence.tiers[0].parts.item]
        rules.append(summary(f"{title} of {counted(len(members), 'item')}", "", (FEATURE,), leading, members))
    for row in design.rows:
        rules.append(summary(f"Row of {len(row.stacks):,}", ROW, (ROW, SCATTER, FEATURE), row.stacks, row.stacks))
    for run in design.runs:
        modules = counted(sum(len(leg.modules) for leg in run.legs), "module")
        rules.append(summary(f"Run of {modules}", "", (FEATURE,), run.plain[0].stacks, run.stacks))
    for each in design.opening_sets:
        title = f"One for each {'door' if each.is_door else 'window'}"
        rules.append(summary(title, "", (FEATURE,), each.stacks, each.stacks))
    roles = np.array([stacks.items[item].role or "" for item in stacks.main_item], dtype=str)
    for role in (SCATTER, FEATURE):
        marked = np.flatnonzero(roles == role)
        if len(marked):
            rules.append(summary(f"{len(marked):,} marked {role.title()}", role, (), marked, marked))
    return rules
