"""What an object's name says it is. That may settle a doubtful case, and never overrules clear geometry."""

import re
from functools import lru_cache
from typing import Literal

Named = Literal["WALL", "DOOR", "WINDOW", "FINISH", "CEILING", "STAIR", "FURNITURE"]

# In the order in which they win: a "Wall Lamp" is a lamp, and a "Wall Window" a window. IFC classes are among them.
WORDS: dict[Named, str] = {
    "FURNITURE": "lamp light sconce shelf shelves clock art picture painting poster photo mirror cabinet cupboard unit "
    "wardrobe closet dresser bookcase curtain blind drape mat rug tv television screen board bed headboard table desk "
    "chair seat sofa bench plant fridge oven radiator fan decor furniture furnishing",
    "STAIR": "stair staircase stairway railing banister handrail",
    "DOOR": "door doorway doorframe",
    "WINDOW": "window mullion glazing sill",
    "FINISH": "skirting skirt baseboard cornice moulding molding wainscot architrave covering",
    "CEILING": "ceiling roof beam rafter",
    "WALL": "wall partition column pillar pilaster",
}
KINDS_OF_WORDS = {word: kind for kind, words in WORDS.items() for word in words.split()}


def words_of(name: str) -> list[str]:
    """In lower case, however the name parts them."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


@lru_cache(4096)
def named_as(name: str) -> Named | None:
    phrase = " ".join(words_of(name))
    words = phrase.replace("curtain wall", "wall").split()
    kinds = {KINDS_OF_WORDS.get(word) or KINDS_OF_WORDS.get(word.removesuffix("s")) for word in words}
    return next((kind for kind in WORDS if kind in kinds), None)
