"""Keeps the overlay's labels from covering each other."""

from collections import defaultdict

SHIFTS = (0, 1, -1, 2, -2)  # in lines; further off, a label would seem to name something else


class LabelLines:
    """The places on the screen that labels have taken, in pixels."""

    def __init__(self, line_height: float) -> None:
        self._height = line_height
        self._taken: dict[int, list[tuple[float, float, float]]] = defaultdict(list)  # by line

    def place(self, left: float, right: float, y: float) -> float:
        """The nearest height at which a label is clear of the earlier ones; its own if there is none."""
        for shifted in (y + shift * self._height for shift in SHIFTS):
            line = int(shifted // self._height)
            near = (place for number in (line - 1, line, line + 1) for place in self._taken[number])
            if not any(
                left < end and start < right and abs(at - shifted) < self._height - 1 for start, end, at in near
            ):
                self._taken[line].append((left, right, shifted))
                return shifted
        return y
