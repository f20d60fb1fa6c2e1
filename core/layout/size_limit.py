"""Refuses a target on which Fill or a count would make too many copies."""

from ..errors import LikewiseError
from .designs.design import Design
from .target.space import TargetSpace

MOST_COPIES = 200_000  # on one target


def check_size(space: TargetSpace, design: Design, count: int | None) -> None:
    example, name = space.example, space.floor.name
    if count is not None and count < 1:
        raise LikewiseError(f"The count for '{name}' is {count}. Ask for 1 or more, or for no count.")
    if count and design.grids and count * len(design.grids[0].units.stack) > MOST_COPIES * len(design.grids[0].units):
        raise LikewiseError(f"A count of {count:,} would put over {MOST_COPIES:,} copies on '{name}'. Ask for fewer.")
    fenced = sum(space.floor.polygon.length / tier.pitch for fence in design.fences for tier in fence.tiers)
    if fenced > MOST_COPIES:
        raise LikewiseError(
            f"A fence round '{name}' would take about {fenced:,.0f} copies, and the limit is {MOST_COPIES:,}. "
            "Divide the floor into smaller lots, or mark the fence as Stay."
        )
    spreading = sum(len(grid.units.stack) for grid in design.grids[count is not None :] if not grid.is_row)
    in_line = example.roles.in_row.sum() + sum(len(run.stacks) for run in design.runs)
    in_line += sum(len(grid.units.stack) for grid in design.grids[count is not None :] if grid.is_row)
    copies = (example.roles.scattered.sum() + spreading) * space.scale**2
    copies += in_line * space.floor.polygon.length / example.floor.polygon.length
    if example.fill and copies > MOST_COPIES:
        raise LikewiseError(
            f"Fill would put about {copies:,.0f} copies on '{name}', and the limit is {MOST_COPIES:,}. "
            "Turn Fill off, or divide the floor into smaller lots."
        )
