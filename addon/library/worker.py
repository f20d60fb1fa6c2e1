"""The process that indexes files or embeds pictures: it takes tasks from its input, one a line, until that closes.

It writes straight to the index, and tells of its progress in a file, since no pipe can be polled on every system.
"""

import json
import os
import random
import sys
from functools import cache
from pathlib import Path
from typing import TextIO

import numpy as np

from ...core.errors import LikewiseError
from ...core.image_model.model import ImageModel
from ...core.library.appearances import embed, record_once
from ...core.library.database import StoreError, is_locked
from ...core.library.descriptions import describe_once
from ...core.library.files import MISSING, checksum, companions, stamp, strict_stamp
from ...core.library.index import AssetRow, FileRow, record
from ...core.library.paths import linked_by, named_by, within
from ...core.steps import finish
from .importing import reason
from .reading import FileAsset, links_of, open_file
from .textures import Textures


class FileStates:
    """A file and those that it needs, each as it was when it became known. One that then changes is read again."""

    def __init__(self, root: Path, path: str, found: str) -> None:
        self._root, self._path = root, path
        self._stamps, self._strict = {path: found}, {path: strict_stamp(root / path)}

    def add(self, needs: list[str]) -> None:
        for other in set(needs) - self._stamps.keys():
            self._stamps[other], self._strict[other] = stamp(self._root / other), strict_stamp(self._root / other)

    def row(self, problem: str) -> FileRow:
        checksums = {file: finish(checksum(self._root / file)) for file in self._stamps}
        # What cannot be read to its end is tried again once it can be opened, as after a fault of the network.
        strict = {file: MISSING if checksums[file] == MISSING else then for file, then in self._strict.items()}
        needs = dict(strict if problem else self._stamps)
        own = needs.pop(self._path)
        return FileRow(self._path, own, json.dumps(needs) if needs else "", json.dumps(checksums), problem)


class Indexer:
    """`lock` is held by the Blender that has started it, for as long as that lives."""

    def __init__(self, index: Path, news: TextIO, lock: Path) -> None:
        self._index, self._news, self._lock = index, news, lock

    def tell(self, event: str, value: int | str = 0) -> None:
        print(json.dumps([event, value]), file=self._news, flush=True)

    def index(self, folder: str, path: str, found: str) -> None:
        """One file of the library in `folder`. `found` is its stamp."""
        root, file = Path(folder), Path(folder, path)
        while True:
            rows, problems, states = [], [], FileStates(root, path, found)
            states.add([named_by(path, address) for address in companions(file)])
            try:
                assets = open_file(file)
            except (RuntimeError, ValueError, OSError) as error:
                assets, problems = [], [reason(error)]
            states.add([linked_by(path, link) for link in links_of(file)])
            # Workers that share a large file skip what the others have described, so they must not keep in step.
            random.shuffle(assets)
            textures = Textures()
            for done, asset in enumerate(assets):
                self.tell("left", len(assets) - done)
                if not is_locked(self._lock):
                    return
                try:
                    rows.append(self._row(path, asset, textures))
                except StoreError:
                    raise
                except LikewiseError as error:
                    problems.append(str(error))
                except Exception as error:  # one asset must not cost the file all its others
                    problems.append(f"'{asset.name}' could not be read: {reason(error)}")
            states.add([within(root, image) for image in textures.files])
            if record(self._index, states.row(" ".join(sorted(problems))), rows):
                return

    def embed(self, folder: str, key: str) -> None:
        """`folder` holds the image model."""
        try:
            embed(self._index, key, _image_model(folder))
        except LikewiseError as error:
            raise StoreError(str(error)) from error

    def _row(self, path: str, asset: FileAsset, textures: Textures) -> AssetRow:
        mesh, shaded = asset.read(textures)
        digest, extent = describe_once(self._index, mesh)
        width, depth, height = np.multiply(extent, mesh.scale * asset.unit).tolist()
        catalog = asset.marking.catalog_id if asset.marking else ""
        tags = "\n".join(tag.name for tag in asset.marking.tags) if asset.marking else ""
        members = json.dumps(asset.members)
        key = record_once(self._index, shaded)
        return AssetRow(
            path, asset.name, asset.storage, digest, width, depth, height, asset.unit, catalog, tags, members, key
        )


_image_model = cache(ImageModel)


def main() -> None:
    index, news, lock = map(Path, json.loads(sys.stdin.buffer.readline()))
    with news.open("a", encoding="ascii", newline="\n") as file:
        indexer = Indexer(index, file, lock)
        indexer.tell("ready")
        try:
            for line in sys.stdin.buffer:
                task, *arguments = json.loads(line)
                getattr(indexer, task)(*arguments)
                indexer.tell("done")
        except StoreError as error:
            indexer.tell("stop", str(error))
    os._exit(0)  # there is nothing to save, and Blender is slow to tidy up
