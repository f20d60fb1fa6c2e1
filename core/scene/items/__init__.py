"""Which objects are one item, how large it is, and what it stands on."""
