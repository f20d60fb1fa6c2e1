"""The style distance put to work on many assets: indexing, searching, organising, tagging and teaching."""
