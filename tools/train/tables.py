"""Reads a table of comma-separated values, as people and spreadsheets save it."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from likewise.core.errors import LikewiseError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise LikewiseError(f"{path} cannot be read ({error.strerror}). Check the path.") from error
    except UnicodeError as error:
        raise LikewiseError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The filled rows below the header that names `columns`, with their line numbers. Other columns come too."""
    lines = read_text(path).split("\n")
    for start, line in enumerate(lines):
        delimiter = max(",;\t|", key=line.count)
        header = _column_names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        if all(header.count(column) == 1 for column in columns):
            reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
            break
    else:
        raise LikewiseError(f"{path} needs a header that names each of these once: {', '.join(columns)}.")
    for cells in reader:
        cells = [cell.strip() for cell in cells]
        number = start + 1 + reader.line_num
        if any(cells[len(header) :]):
            raise LikewiseError(f"{path}, line {number}: more cells than the header has. Write decimals with a point.")
        if any(cells) and _column_names(cells) != header:
            yield number, dict(zip(header, cells + [""] * len(header), strict=False))


def _column_names(cells: list[str]) -> list[str]:
    return ["_".join(cell.lower().split()) for cell in cells]
