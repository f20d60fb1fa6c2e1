"""The properties that the sidebar edits."""
