"""Why an object is no item."""

from typing import Literal, NamedTuple

Architectural = Literal["WALL", "DOOR", "WINDOW", "OBSTACLE", "STAY", "FINISH", "CEILING"]

CERTAIN, LIKELY, DOUBTFUL = 1.0, 0.8, 0.5  # confidences: a mark or a fact, clear geometry, and a guess worth checking


class Verdict(NamedTuple):
    kind: Architectural | Literal["FLOOR", "ELSEWHERE", "UNSEEN"]
    reason: str  # for the artist; it reads on from the object's name
    confidence: float = LIKELY
