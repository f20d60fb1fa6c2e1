"""The custom properties in which an object carries the artist's word. They are plain, so a file needs no add-on."""

MARK, GROUP, ROLE, FLOOR = MARKS = "likewise_mark", "likewise_group", "likewise_role", "likewise_floor"
ITEM_MARKS = MARK, GROUP, ROLE  # these are about one item: its copies go without them, and its replacement takes them
