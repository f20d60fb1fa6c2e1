"""What the Style panel shows. It holds no reference to Blender's data, so undo and deletion cannot leave one stale."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...core.arrays import Ints
    from ...core.library.assets import Asset
    from ...core.library.organise import StyleMap
    from ...core.library.search import Match
    from ..library.indexing import Indexed
    from .matching import Ranking
    from .suggesting import Suggestion

MAP_COLUMNS, MAP_LINES = 3, 5


@dataclass
class Shown:
    queries: list["Asset"] = field(default_factory=list)
    text: str = ""  # what was looked for, if there are no queries
    matches: list["Match"] = field(default_factory=list)
    is_final: bool = True  # false while only the shortlist is known
    catalogs: list[str] = field(default_factory=list)
    tag_names: list[str] = field(default_factory=list)
    lessons: int = 0
    picked: "Asset | None" = None
    picked_tags: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # the artist's, and proposed ones
    suggestions: list["Suggestion"] = field(default_factory=list)
    style_map: "StyleMap | None" = None
    trail: list["Ints"] = field(default_factory=list)  # the assets of each view of the map, the current one last
    tiles: list[list[tuple["Asset", "Ints"]]] = field(default_factory=list)  # by line: a typical asset, and all
    cluster_sizes: list[int] = field(default_factory=list)
    indexed: list["Indexed"] = field(default_factory=list)
    is_embedding_stopped: bool = False  # by the artist, until the next click that ranks or indexes
    problem: str = ""  # of work in the background

    def clear(self) -> None:
        vars(self).update(vars(Shown()))

    def show(self, ranking: "Ranking", *, is_final: bool = True) -> None:
        from ..library.folders import user_data

        self.queries, self.matches, self.is_final = ranking.queries, ranking.matches, is_final
        self.text = ranking.text
        self.catalogs, self.tag_names, self.lessons = ranking.catalogs, ranking.tag_names, user_data().lesson_count()
        assets = [match.asset for match in self.matches]
        if is_final:
            again = [asset for asset in assets if self.picked and asset.place == self.picked.place]
            self.pick(next(iter(again + assets), None))

    def pick(self, asset: "Asset | None") -> None:
        from .tagging import tags_of

        self.picked, self.picked_tags = asset, tags_of(asset) if asset else ((), ())

    def picked_match(self) -> "Match | None":
        return next((match for match in self.matches if self.picked in (match.asset, *match.duplicates)), None)

    def view(self, trail: list["Ints"]) -> None:
        assert self.style_map
        chart, self.trail = self.style_map, trail
        lines = chart.tiles(trail[-1], MAP_COLUMNS, MAP_LINES)
        self.tiles = [[(chart.assets[chart.typical(rows)], rows) for rows in line] for line in lines]


shown = Shown()
