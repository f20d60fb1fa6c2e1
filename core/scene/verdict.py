"""Why an object is no item, and how surely."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

Architectural = Literal["WALL", "DOOR", "WINDOW", "OBSTACLE", "STAY", "FINISH", "CEILING"]

CERTAIN, LIKELY, DOUBTFUL = 1.0, 0.9, 0.7  # confidences: a mark or a fact, clear geometry, and a guess worth checking


class Verdict(NamedTuple):
    kind: Architectural | Literal["FLOOR", "ELSEWHERE", "UNSEEN"]
    reason: str  # for the artist; it reads on from the object's name
    confidence: float = LIKELY


class Cue(NamedTuple):
    """One piece of evidence that something is architecture, or against it."""

    weight: float  # what it adds to the logarithm of the odds
    reason: str = ""  # of the verdict, if this is its strongest cue


def weighed(kind: Architectural, cues: Iterable[Cue]) -> Verdict | None:
    """The verdict, if the cues together speak for it."""
    cues = list(cues)
    log_odds = sum(cue.weight for cue in cues)
    return Verdict(kind, max(cues).reason, 1 / (1 + math.exp(-log_odds))) if log_odds > 0 else None


def ramp(value: float, start: float, end: float) -> float:
    """From 0 at `start` to 1 at `end`, so that a cue fades and a centimetre decides nothing."""
    return min(max((value - start) / (end - start), 0.0), 1.0)
