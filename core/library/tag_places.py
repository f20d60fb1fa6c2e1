"""Keeps a tag with its asset through edits and moves. A tag is stored by the asset's place and by its geometry."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..steps import Progress, Steps
from .assets import Asset
from .files import MISSING, stamp


class TagRow(NamedTuple):
    path: str
    name: str
    storage: str
    digest: str
    tag: str

    @property
    def place(self) -> tuple[str, str, str]:
        return self.path, self.name, self.storage


def followed(rows: set[TagRow], root: Path, assets: Sequence[Asset]) -> Steps[set[TagRow]]:
    """The rows, such that each tagged asset of a library has its tags under its present place and geometry.

    Earlier geometry keeps its rows, since a copy of the library may still have it.
    """
    by_place, by_digest, by_name = defaultdict(list), defaultdict(list), defaultdict(list)
    for row in rows:
        by_place[row.place].append(row)
        by_digest[row.digest].append(row)
        by_name[row.name, row.storage].append(row)
    result = set(rows)
    for asset in assets:
        place = asset.path, asset.name, asset.storage
        found = [*by_place.get(place, ()), *by_digest.get(asset.digest, ())]
        if place not in by_place:
            namesakes = [row for row in by_name[place[1:]] if _is_at_like_path(row, root, asset)]
            for earlier in {row.place for row in found or namesakes}:
                yield Progress(f"Following the tags of {asset.name}", 1.0)
                if stamp(earlier[0]) == MISSING:
                    result.difference_update(by_place[earlier])
                    result.update(TagRow(*place, row.digest, row.tag) for row in by_place[earlier])
                    found += by_place[earlier]
        result.update(TagRow(*place, asset.digest, row.tag) for row in found)
    return result


def _is_at_like_path(row: TagRow, root: Path, asset: Asset) -> bool:
    """Whether a row is of the same file in another folder, as when a library was edited and moved between two looks."""
    parts = Path(asset.path).relative_to(root).parts
    return Path(row.path).parts[-len(parts) :] == parts
