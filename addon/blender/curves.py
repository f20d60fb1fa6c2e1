"""Reads and writes the control points of a curve."""

import hashlib

import bpy
import numpy as np

from ...core.geometry.routes import Route
from .arrays import read, write

SPLINE_SETTINGS = (
    *("resolution_u", "order_u", "use_endpoint_u", "use_bezier_u", "use_smooth", "material_index"),
    *("tilt_interpolation", "radius_interpolation"),
)
HANDLES = "handle_left", "handle_right"
IN_LINE = 1e-4  # sine of the angle within which two handles count as aligned


def followed_curve(obj: bpy.types.Object) -> bpy.types.Object | None:
    """The curve along which a modifier bends an object, or else the object itself; if that is a single spline."""
    curve = next((each.object for each in obj.modifiers if each.type == "CURVE" and each.show_viewport), obj)
    if curve is None or curve.type != "CURVE" or len(curve.data.splines) != 1:
        return None
    spline = curve.data.splines[0]
    return curve if len(spline.bezier_points) + len(spline.points) > 1 else None


def read_route(spline: bpy.types.Spline) -> Route:
    """In the curve's own coordinates."""
    if spline.type != "BEZIER":
        points = read(spline.points, "co", 4)[:, :3].astype(float)
        return Route(points, None, spline.use_cyclic_u, is_nurbs=spline.type == "NURBS")
    points, *handles = (read(spline.bezier_points, name, 3).astype(float) for name in ("co", *HANDLES))
    return Route(points, np.stack(handles, 1), spline.use_cyclic_u)


def write_route(curve: bpy.types.Curve, route: Route) -> None:
    """Replace a curve's one spline. Its settings stay, and its tilts and radii are spread over the new points."""
    if np.ptp(route.points[:, 2]) > IN_LINE or abs(route.points[0, 2]) > IN_LINE:
        curve.dimensions = "3D"
    old = curve.splines[0]
    new = curve.splines.new("BEZIER" if route.handles is not None else "NURBS" if route.is_nurbs else "POLY")
    before, after = (each.bezier_points if each.type == "BEZIER" else each.points for each in (old, new))
    after.add(len(route.points) - 1)

    def spread(values: np.ndarray) -> np.ndarray:
        return np.interp(np.linspace(0, len(values) - 1, len(after)), np.arange(len(values)), values)

    for name in ("tilt", "radius"):
        write(after, name, spread(read(before, name)))
    if route.handles is None:
        weights = spread(read(before, "co", 4)[:, 3]) if old.type == new.type else np.ones(len(after))
        write(after, "co", np.column_stack([route.points, weights]))
    else:
        _write_bezier(after, route.points, route.handles)
    new.use_cyclic_u = route.is_closed
    for name in SPLINE_SETTINGS:
        setattr(new, name, getattr(old, name))
    curve.splines.remove(old)


def _write_bezier(bezier_points: bpy.types.SplineBezierPoints, points: np.ndarray, handles: np.ndarray) -> None:
    """Handles that are in line stay so when they are edited."""
    back, ahead = (handles - points[:, None]).transpose(1, 0, 2)
    lengths = np.linalg.norm(back, axis=1) * np.linalg.norm(ahead, axis=1)
    for point, is_smooth in zip(bezier_points, (back * ahead).sum(1) < (IN_LINE - 1) * lengths, strict=True):
        point.handle_left_type = point.handle_right_type = "ALIGNED" if is_smooth else "FREE"
    for name, values in zip(("co", *HANDLES), (points, handles[:, 0], handles[:, 1]), strict=True):
        write(bezier_points, name, values)


def splines_digest(curve: bpy.types.Curve) -> str:
    """Equal for curves whose splines have the same points and settings."""
    digest = hashlib.blake2b(digest_size=8)
    for spline in curve.splines:
        is_bezier = spline.type == "BEZIER"
        widths = dict.fromkeys(("co", *HANDLES), 3) if is_bezier else {"co": 4}
        for name, width in (widths | {"tilt": 1, "radius": 1}).items():
            digest.update(read(spline.bezier_points if is_bezier else spline.points, name, width).tobytes())
        digest.update(repr([getattr(spline, name) for name in ("type", "use_cyclic_u", *SPLINE_SETTINGS)]).encode())
    return digest.hexdigest()
