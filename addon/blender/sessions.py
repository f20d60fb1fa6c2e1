"""Tells whether an object's session number, stored in a scene, still means that object.

Such numbers outlast undo and renaming, and keep no deleted object in the file. Opening a file deals them out anew.
"""

import uuid

import bpy

_THIS_PROCESS = uuid.uuid4().hex


def session_of(scene: bpy.types.Scene) -> str:
    """A text that stays the same for as long as the numbers do."""
    return f"{_THIS_PROCESS} {scene.session_uid}"
