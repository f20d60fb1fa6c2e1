"""Tells the artist when an example does not look modelled to scale."""

from ...core.scene.items.scale import wrong_scale
from ...core.scene.rooms.room import Room
from .reader import SceneReader


def scale_notice(reader: SceneReader, example: Room) -> tuple[str, float]:
    """The notice, empty if all is well, and the Real Size that would put it right."""
    found = wrong_scale(example.floor, [item.shape for item in example.contents.items])
    if found is None or not hasattr(reader.scene, "likewise_layout"):
        return "", 1.0
    shape, factor = found
    remedy = factor * reader.scene.likewise_layout.scale
    return (
        f"'{shape.name}' is {shape.size.max():,.3g} m long. If it is furniture, the scene is not to scale: "
        f"set Real Size to {remedy:.3g}."
    ), remedy


def post_notice(reader: SceneReader, example: Room) -> list[str]:
    """Show the notice in the sidebar, or take it down. Returns it as notes for a result."""
    text, remedy = scale_notice(reader, example)
    if hasattr(reader.scene, "likewise_rooms"):
        reader.scene.likewise_rooms.scale_notice, reader.scene.likewise_rooms.scale_remedy = text, remedy
    return [text] if text else []
