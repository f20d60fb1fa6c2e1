"""Real sizes, in metres."""

CLEAR_OF_GROUND = 0.062  # an item that is no higher is flat, and one that begins higher is off the ground
PIT = -0.1  # what begins deeper is a pond or a pit, however low its top
RESTING_GAP = 0.032  # an item this close above another rests on it
TREE_HEIGHT = 2.4  # a stem with a top higher than this has its crown above people and furniture
