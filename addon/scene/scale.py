"""Tells the artist when an example does not look modelled to scale."""

from ...core.floors.scale import misfit
from .places import SceneFloor
from .site import Site


def scale_notice(site: Site, example: SceneFloor) -> tuple[str, float]:
    """The notice, empty if all is well, and the Real Size that would put it right."""
    found = misfit(example.floor, [thing.item for thing in example.survey.things])
    if found is None or not hasattr(site.scene, "likewise_layout"):
        return "", 1.0
    item, factor = found
    remedy = factor * site.scene.likewise_layout.scale
    return (
        f"'{item.name}' is {item.size.max():,.3g} m long. If it is furniture, the scene is not to scale: "
        f"set Real Size to {remedy:.3g}."
    ), remedy


def post_notice(site: Site, example: SceneFloor) -> list[str]:
    """Show the notice in the sidebar, or take it down. Returns it as notes for a result."""
    text, remedy = scale_notice(site, example)
    if hasattr(site.scene, "likewise_rooms"):
        site.scene.likewise_rooms.scale_notice, site.scene.likewise_rooms.scale_remedy = text, remedy
    return [text] if text else []
