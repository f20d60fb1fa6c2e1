"""The artist's style tags, and those proposed from them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import bpy

from ...core.errors import LikewiseError
from ...core.library.assets import LOCAL, Asset
from ...core.library.search import distinct
from ...core.library.tags import clean, propose
from ...core.steps import Steps
from ..library.folders import user_data
from .open_file import owner_of, set_tags_on, tags_on
from .scope import Scope, reader_for_style


def set_tag(assets: Sequence[Asset], tag: str, *, remove: bool = False) -> None:
    """Objects of the open file carry their tags in it. Library files are not written."""
    tag, owners = clean(tag), [owner_of(asset) for asset in assets if asset.storage == LOCAL]
    for owner in owners:
        if owner.library:
            raise LikewiseError(f"'{owner.name}' is linked from another file. Tag it among its library's matches.")
    others = [[name for name in tags_on(owner) if name != tag] for owner in owners]
    user_data().set_tag(assets, tag, remove=remove)
    for owner, names in zip(owners, others, strict=True):
        set_tags_on(owner, names if remove else [*names, tag])


def tags_of(asset: Asset) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The artist's own tags and, where there are none, the proposed ones."""
    if asset.storage == LOCAL:
        with suppress(LikewiseError):  # it may have been deleted since it was ranked
            asset = asset._replace(own_tags=tags_on(owner_of(asset)))
    own = user_data().own_tags([asset])[0]
    return own, () if own else user_data().proposed_tags([asset])[0]


def proposals(
    context: bpy.types.Context, scope: Scope, asset_tags: Iterable[str] = ()
) -> Steps[list[tuple[Asset, list[str]]]]:
    """Propose and store tags for the assets that have none. Blender's own `asset_tags` can serve as examples too."""
    model, spread = user_data().model(), {clean(tag) for tag in asset_tags}
    pool = yield from scope.pool(reader_for_style(context), model)
    known: dict[str, set[str]] = {}
    for asset, own in zip(pool.assets, user_data().own_tags(pool.assets), strict=True):
        if tags := {*own, *spread.intersection(clean(tag) for tag in asset.tags if tag.strip())}:
            known.setdefault(asset.digest, set()).update(tags)
    if not known:
        raise LikewiseError("Nothing here has a style tag yet. Tag about three assets of each style first.")
    different = distinct(pool)
    examples = different.take(row for row, asset in enumerate(different.assets) if asset.digest in known)
    rest = different.take(row for row, asset in enumerate(different.assets) if asset.digest not in known)
    guesses = propose(rest.vectors, examples.vectors, [sorted(known[asset.digest]) for asset in examples.assets])
    proposed = {asset.digest: tags for asset, tags in zip(rest.assets, guesses, strict=True)}
    user_data().set_proposals(proposed)
    return [(asset, proposed[asset.digest]) for asset in pool.assets if asset.digest in proposed]
