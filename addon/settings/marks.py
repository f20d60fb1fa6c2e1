"""The custom properties in which an object carries the artist's word. They are plain, so a file needs no add-on."""

MARK, GROUP, ROLE = KEYS = "likewise_mark", "likewise_group", "likewise_role"
