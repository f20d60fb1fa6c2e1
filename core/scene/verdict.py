"""Why an object is no item, and how surely."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

Architectural = Literal["WALL", "DOOR", "WINDOW", "OBSTACLE", "STAY", "FINISH", "CEILING"]

CERTAIN, LIKELY, DOUBTFUL = 1.0, 0.9, 0.7  # confidences: a mark or a fact, clear geometry, and a guess worth checking
EVEN = 0.5  # the confidence at which there is as much against a verdict as for it


class Verdict(NamedTuple):
    kind: Architectural | Literal["FLOOR", "ELSEWHERE", "UNSEEN"]
    reason: str  # for the artist; it reads on from the object's name
    confidence: float = LIKELY


class Cue(NamedTuple):
    """One piece of evidence that something is architecture, or against it."""

    weight: float  # what it adds to the logarithm of the odds
    reason: str = ""  # of the verdict, if this is its strongest cue


def weighed(kind: Architectural, cues: Sequence[Cue]) -> Verdict:
    """The verdict that some cues speak for. It holds only if its confidence is over `EVEN`."""
    return Verdict(kind, max(cues).reason, 1 / (1 + math.exp(-sum(cue.weight for cue in cues))))


def ramp(value: float, start: float, end: float) -> float:
    """From 0 at `start` to 1 at `end`, so that a cue fades and a centimetre decides nothing."""
    return min(max((value - start) / (end - start), 0.0), 1.0)
