"""Asset libraries: reading, indexing and searching them."""
