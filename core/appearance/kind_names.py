"""The kinds of assets, and the words by which a name, a catalog or a tag tells one."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..errors import LikewiseError

NO_KIND = ""
# In the order in which they win: a "Table Lamp" is a lamp, a "Desk Chair" a seat, and a "Sofa Table" a table.
WORDS = {
    "lamp": "lamp lighting chandelier sconce lantern luminaire lamppost streetlight spotlight floorlamp tablelamp "
    "desklamp walllight ceilinglight pendantlight lampe leuchte lampara lampada",
    "plumbing": "toilet sink washbasin basin bathtub shower bidet faucet urinal lavatory",
    "seat": "chair armchair stool barstool bench ottoman pouf pouffe recliner throne footstool stuhl sessel "
    "hocker chaise fauteuil tabouret silla sedia",
    "storage": "cabinet cupboard wardrobe closet dresser drawer commode sideboard credenza buffet hutch armoire shelf "
    "shelve shelving bookcase bookshelf bookshelve nightstand bedsidetable nighttable chest locker tvstand tvunit "
    "storage schrank regal kommode armario",
    "table": "table desk coffeetable sidetable endtable diningtable console workbench tisch schreibtisch mesa tavolo",
    "sofa": "sofa couch couche settee loveseat sectional divan futon canape",
    "bed": "bed bunkbed daybed crib cot bett cama letto",
    "rug": "rug carpet doormat",
    "curtain": "curtain drape blind showercurtain",
    "picture": "picture painting poster artwork photo mirror",
    "appliance": "appliance fridge refrigerator oven stove cooker microwave dishwasher washer washingmachine toaster "
    "freezer chestfreezer television tv monitor computer laptop gameconsole tablefan deskfan",
    "plant": "plant houseplant tree bush bushe shrub hedge fern cactus deskplant tableplant",
    "vase": "vase urn tablevase",
    "tableware": "tableware plate cup mug bowl teapot jug bottle cutlery fork spoon knife",
    "building": "building house tower castle cottage barn church temple",
    NO_KIND: "book pillow cushion blanket statue clock candle barrel crate door window wall floor ceiling stair fence "
    "column rock sofacushion sofapillow seatcushion bedpillow tableclock deskclock",
}
KINDS = tuple(kind for kind in WORDS if kind)
KINDS_OF_WORDS = {word: kind for kind, listed in WORDS.items() for word in listed.split()}
# Count only where no other word does: a "Light Oak Table" is no lamp, and a "3 Seat Sofa" no seat.
LAST_RESORTS = {"light": "lamp", "pendant": "lamp", "seat": "seat"}
RELATIONS = re.compile(r" (?:with|w|and|for|on) .*")  # a "Desk with Drawers" is a desk


def words_in(text: str) -> list[str]:
    """ "floorLamps_02.001" gives "floor" and "lamp"."""
    found = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return [word if word in KINDS_OF_WORDS else word.removesuffix("s") for word in found]


def named_kind(name: str, catalog: str = "", tags: Iterable[str] = ()) -> str | None:
    """None if no word tells. A catalog, from the innermost on, or the tags count only if they name a single kind."""
    if kinds := _kinds_in(RELATIONS.sub("", " ".join(words_in(name)))):
        return kinds[0]
    labels = (*reversed(catalog.split("/")), " ".join(tags))
    return next((kinds[0] for kinds in map(_kinds_in, labels) if len(kinds) == 1 and kinds[0]), None)


def checked_kind(word: str) -> str:
    """The kind that a word of the artist's stands for, such as "seat" for "Chairs"."""
    if kind := isinstance(word, str) and named_kind(word):
        return kind
    raise LikewiseError(f"{word!r:.80} is no kind. Use one of {', '.join(KINDS)}, or filter by name.")


@lru_cache(4096)
def _kinds_in(text: str) -> list[str]:
    """Two words that are one name, such as "bedside table", count as that alone."""
    words, found = words_in(text), set()
    while words:
        taken = 2 if "".join(words[:2]) in KINDS_OF_WORDS else 1
        found.add("".join(words[:taken]))
        del words[:taken]
    kinds = {KINDS_OF_WORDS.get(word) for word in found}
    if not any(kinds):
        kinds.update(map(LAST_RESORTS.get, found))
    return [kind for kind in WORDS if kind in kinds]
