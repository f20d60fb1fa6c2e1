"""What the artist has told Likewise: tags and lessons. It is kept apart from every index, which can be made again."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from sqlite3 import Connection

from ..errors import LikewiseError
from ..steps import Steps
from ..style.description import DESCRIPTION_VERSION, Description, describe
from ..style.model import StyleModel
from .assets import Asset
from .database import Format, transaction
from .descriptions import description_of, proxy_of
from .proxy_mesh import ProxyMesh
from .tag_places import TagRow, followed

FILE_NAME = "personal.sqlite"
FORMAT = Format(
    1,
    """CREATE TABLE IF NOT EXISTS tags (path TEXT, name TEXT, kind TEXT, digest TEXT, tag TEXT);
    CREATE TABLE IF NOT EXISTS proposals (digest TEXT, tag TEXT, PRIMARY KEY (digest, tag));
    CREATE TABLE IF NOT EXISTS lessons (query TEXT, preferred TEXT, other TEXT, PRIMARY KEY (query, preferred, other));
    CREATE TABLE IF NOT EXISTS shapes (digest TEXT PRIMARY KEY, version INTEGER, description BLOB, sketch BLOB);
    CREATE TABLE IF NOT EXISTS models (basis TEXT PRIMARY KEY, weights BLOB)""",
    "It holds your tags and teaching: restore it from a backup, or move it away to start afresh.",
)


class UserData:
    def __init__(self, data_folder: Path) -> None:
        self.path = data_folder / FILE_NAME

    def own_tags(self, assets: Sequence[Asset]) -> list[tuple[str, ...]]:
        """A tag holds by place and by geometry, so it outlasts both an edit of the asset and a move of its library."""
        with transaction(self.path, FORMAT) as database:
            rows = database.execute("SELECT * FROM tags").fetchall()
        found: dict[object, tuple[str, ...]] = defaultdict(tuple)
        for path, name, storage, digest, tag in rows:
            found[path, name, storage] += (tag,)
            found[digest] += (tag,)
        return [
            tuple(dict.fromkeys(a.own_tags + found.get((a.path, a.name, a.storage), ()) + found.get(a.digest, ())))
            for a in assets
        ]

    def follow_tags(self, root: Path, assets: Sequence[Asset]) -> Steps[None]:
        """Bring both keys of each tag up to date, so that the next edit or move of a library's assets finds it."""
        with transaction(self.path, FORMAT) as database:
            before = set(map(TagRow._make, database.execute("SELECT * FROM tags")))
        after = yield from followed(before, root, assets)
        if after != before:
            with transaction(self.path, FORMAT, write=True) as database:
                same = "(path, name, kind, digest, tag) = (?, ?, ?, ?, ?)"
                database.executemany(f"DELETE FROM tags WHERE {same}", before - after)
                database.executemany("INSERT INTO tags VALUES (?, ?, ?, ?, ?)", sorted(after - before))

    def set_tag(self, assets: Sequence[Asset], tag: str, *, remove: bool = False) -> None:
        """Assets of the open file keep their tags themselves, but can lose here one that they have by geometry."""
        with transaction(self.path, FORMAT, write=True) as database:
            for asset in assets:
                row = [asset.path, asset.name, asset.storage, asset.digest, tag]
                same = "path = ? AND name = ? AND kind = ?" + (" OR digest = ?" if remove else " AND digest = ?")
                database.execute(f"DELETE FROM tags WHERE ({same}) AND tag = ?", row)
                database.execute("DELETE FROM proposals WHERE digest = ? AND (tag = ? OR ?)", [*row[3:], not remove])
                if asset.path and not remove:
                    database.execute("INSERT INTO tags VALUES (?, ?, ?, ?, ?)", row)

    def proposed_tags(self, assets: Sequence[Asset]) -> list[tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = defaultdict(tuple)
        with transaction(self.path, FORMAT) as database:
            for digest, tag in database.execute("SELECT * FROM proposals"):
                found[digest] += (tag,)
        return [found.get(asset.digest, ()) for asset in assets]

    def set_proposals(self, proposals: Mapping[str, Sequence[str]]) -> None:
        """Replace those of these digests."""
        with transaction(self.path, FORMAT, write=True) as database:
            database.executemany("DELETE FROM proposals WHERE digest = ?", [[digest] for digest in proposals])
            rows = [(digest, tag) for digest, tags in proposals.items() for tag in tags]
            database.executemany("INSERT INTO proposals VALUES (?, ?)", rows)

    def tag_names(self) -> list[str]:
        with transaction(self.path, FORMAT) as database:
            return [tag for (tag,) in database.execute("SELECT tag FROM tags UNION SELECT tag FROM proposals")]

    def lesson_count(self) -> int:
        with transaction(self.path, FORMAT) as database:
            return database.execute("SELECT count(*) FROM lessons").fetchone()[0]

    def teach(self, query: Asset, preferred: Asset, other: Asset) -> None:
        """Store a lesson and refit. It replaces an earlier one that said the opposite."""
        keys = [asset.digest for asset in (query, preferred, other)]
        if len(set(keys)) < 3:
            raise LikewiseError(f"Two of '{query.name}', '{preferred.name}' and '{other.name}' are the same mesh. "
                                "A lesson needs three different ones.")  # fmt: skip
        with transaction(self.path, FORMAT, write=True) as database:
            for asset in (query, preferred, other):
                row = [asset.digest, DESCRIPTION_VERSION, description_of(asset).to_bytes(), proxy_of(asset).to_bytes()]
                database.execute("INSERT OR REPLACE INTO shapes VALUES (?, ?, ?, ?)", row)
            database.execute("DELETE FROM lessons WHERE query = ? AND other = ? AND preferred = ?", keys)
            database.execute("INSERT OR IGNORE INTO lessons VALUES (?, ?, ?)", keys)
            _refit(database)

    def forget_lessons(self) -> None:
        with transaction(self.path, FORMAT, write=True) as database:
            for table in ("lessons", "shapes", "models"):
                database.execute(f"DELETE FROM {table}")

    def model(self) -> StyleModel:
        """The bundled model as taught. After an update of the add-on, it is fitted again from the lessons."""
        if not self.lesson_count():
            return StyleModel.bundled()
        with transaction(self.path, FORMAT) as database:
            row = database.execute("SELECT weights FROM models WHERE basis = ?", [_basis()]).fetchone()
        if row:
            return _decoded(row[0])
        with transaction(self.path, FORMAT, write=True) as database:
            return _decoded(_refit(database))


@cache
def _basis() -> str:
    """Names the bundled model that taught weights start from."""
    hashed = hashlib.sha256(str(DESCRIPTION_VERSION).encode())
    for _, array in sorted(StyleModel.bundled().to_arrays().items()):
        hashed.update(array.tobytes())
    return hashed.hexdigest()


@lru_cache(1)
def _decoded(weights: bytes) -> StyleModel:
    return StyleModel.from_bytes(weights)


def _refit(database: Connection) -> bytes:
    from ..style.learning import personalise

    outdated = database.execute("SELECT digest, sketch FROM shapes WHERE version != ?", [DESCRIPTION_VERSION])
    for digest, stored in outdated.fetchall():
        row = [DESCRIPTION_VERSION, describe(*ProxyMesh.from_bytes(stored)).to_bytes(), digest]
        database.execute("UPDATE shapes SET version = ?, description = ? WHERE digest = ?", row)
    descriptions = {
        key: Description.from_bytes(data) for key, data in database.execute("SELECT digest, description FROM shapes")
    }
    lessons = [
        (descriptions[a], descriptions[b], descriptions[c])
        for a, b, c in database.execute("SELECT * FROM lessons ORDER BY rowid")
    ]
    weights = personalise(StyleModel.bundled(), lessons).to_bytes()
    database.execute("DELETE FROM models")
    database.execute("INSERT INTO models VALUES (?, ?)", [_basis(), weights])
    return weights
