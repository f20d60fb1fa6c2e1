"""Counts and lists as a sentence has them."""

from collections.abc import Sequence

MOST_NAMED = 5
NEEDS_FEWER = "needs fewer"  # ends the reason for an item that is left out on purpose, which is no cause for a warning


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
