"""The process that indexes files: it takes them from its input, one a line, and ends when that closes.

It writes straight to the index, and tells of its progress in a file, since no pipe can be polled on every system.
"""

import json
import os
import posixpath
import random
import sys
from pathlib import Path
from typing import TextIO

import numpy as np

from ...core.errors import LikewiseError
from ...core.library.database import StoreError
from ...core.library.descriptions import describe_once
from ...core.library.index import AssetRow, file_row, record
from ...core.library.library import Library
from .importing import reason
from .reading import FileAsset, needed_files, open_file


class Indexer:
    def __init__(self, library: Library, news: TextIO) -> None:
        self._library, self._news, self._parent = library, news, os.getppid()

    def tell(self, event: str, value: int | str = 0) -> None:
        print(json.dumps([event, value]), file=self._news, flush=True)

    def index(self, path: str, stamp: str) -> None:
        root = self._library.root
        while True:
            rows, needs, problems = [], [], []
            try:
                assets = open_file(root / path)
                needs = [posixpath.join(posixpath.dirname(path), other) for other in needed_files(root / path)]
            except (RuntimeError, ValueError, OSError) as error:
                assets, problems = [], [reason(error)]
            # Workers that share a large file skip what the others have described, so they must not keep in step.
            random.shuffle(assets)
            for done, asset in enumerate(assets):
                self.tell("left", len(assets) - done)
                if os.getppid() != self._parent:
                    return
                try:
                    rows.append(self._row(path, asset))
                except StoreError:
                    raise
                except LikewiseError as error:
                    problems.append(str(error))
                except Exception as error:  # one asset must not cost the file all its others
                    problems.append(f"'{asset.name}' could not be read: {reason(error)}")
            if record(self._library.index, file_row(root, path, stamp, needs, " ".join(sorted(problems))), rows):
                return

    def _row(self, path: str, asset: FileAsset) -> AssetRow:
        mesh = asset.read()
        digest, extent = describe_once(self._library.index, mesh)
        width, depth, height = np.multiply(extent, mesh.scale * asset.unit).tolist()
        catalog = asset.marking.catalog_id if asset.marking else ""
        tags = "\n".join(tag.name for tag in asset.marking.tags) if asset.marking else ""
        members = json.dumps(asset.members)
        return AssetRow(
            path, asset.name, asset.storage, digest, width, depth, height, asset.unit, catalog, tags, members
        )


def main() -> None:
    root, index, news = map(Path, sys.argv[-3:])
    with news.open("a", encoding="ascii") as file:
        indexer = Indexer(Library(root, index), file)
        indexer.tell("ready")
        try:
            for line in sys.stdin.buffer:
                indexer.index(*json.loads(line))
                indexer.tell("done")
        except StoreError as error:
            indexer.tell("stop", str(error))
    os._exit(0)  # there is nothing to save, and Blender is slow to tidy up
