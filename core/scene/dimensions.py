"""The real sizes, in metres, by which several rules judge a scene. What one rule alone needs is beside that rule."""

# People and buildings.
HEADROOM = 1.9  # two sheets further apart are a floor and a ceiling, not the two sides of a slab
STEP = 0.5  # a platform no higher than this is floor
SAME_LEVEL = 0.01
REACH = 0.5  # beyond an outline, in which its walls, doors and windows lie
EDGE_SLACK = 0.04  # what hangs this far beyond the outline still hangs at its edge
WIDEST_FURNITURE = 3.0  # both ways; a wider mesh holds several items, or is architecture
LARGEST_OPEN_ROOM = 120.0  # square metres; a larger floor with no wall or ceiling is taken for a garden
COVERS = 0.85  # of a floor's area; what spans more encloses or finishes it

# How far above the ground an object may begin, and still stand on it.
LOT_GAP, TERRAIN_GAP = 0.03, 0.5  # when choosing between a lot and its terrain, where roots and boulders are sunk
PART_GAP, PART_GAP_ON_SLOPE = 0.05, 0.3  # for a part, which otherwise needs another to hold it
CLEAR_OF_GROUND = 0.062  # for the layout solver; an item that is no higher than this is flat
HANGING = 0.25  # for furniture; what begins higher hangs
WALL_FOOT = 0.3  # for a wall

# What lies flat.
RUG_HEIGHT, RUG_AREA = 0.04, 0.5  # at most, and square metres at least
FINISH_HEIGHT = 0.08  # planks, tiles and fitted carpets are thinner
FOOT = 0.15  # what is low and shorter may be the foot of a cupboard, and is no skirting board
PIT = -0.1  # what begins deeper is a pond or a pit, however low its top

# How far apart two objects may be, and still touch.
PART_TOUCH = 0.015  # the parts of one item
TRIM_TOUCH = 0.03  # a skirting board and its wall
WALL_TOUCH = 0.05  # walls, doors and the outline
RESTING_GAP = 0.032  # the box of an item and that of its support
HOVER, SUNK = 0.03, 0.06  # above or into the very faces of its support

# Trees.
CROWN = 0.8  # wide and high at least
TRUNK = 0.8  # high at least
TREE_HEIGHT = 2.4  # a stem with a top higher than this has its crown above people and furniture
