"""Live mode: the copies follow edits to the example and the targets.

During a drag only a ghost is drawn, so a cancelled drag has changed nothing. On release the layouts are solved in
full, and the result joins the undo step of the edit.
"""

import math
import time
from typing import TYPE_CHECKING

import bpy

from ...core.errors import LikewiseError
from ..blender.windows import is_running
from . import overlay
from .listener import DRAGS, Listener

if TYPE_CHECKING:
    from .following import Fingerprint, Fingerprints
    from .ghost import Drag

OVERLAY = "live"
POLL_SECONDS = 0.02
QUIET_SECONDS = 0.2  # a dragged number field has no operator that would tell of its release


class Live(Listener):
    def __init__(self) -> None:
        super().__init__()
        self.problem = ""
        self.preview_seconds = 0.0
        self._fingerprints: Fingerprints | None = None
        self._settled: dict[str, Fingerprint] = {}  # the fingerprint of each layout when it was last up to date
        self._current: dict[str, Fingerprint] = {}
        self._edited: set[int] = set()  # the session numbers of all that has changed since the last solve
        self._drag: Drag | None = None
        self._scene = 0
        self._changed_at = 0.0
        self._is_unread = True

    @property
    def stale(self) -> set[str]:
        """The numbers of the layouts that have yet to follow."""
        return {number for number, value in self._current.items() if value != self._settled[number]}

    def changed(self, depsgraph: bpy.types.Depsgraph) -> None:
        if self._fingerprints:
            self._fingerprints.reshaped(u.id.original.session_uid for u in depsgraph.updates if u.is_updated_geometry)
        self._edited.update(update.id.original.session_uid for update in depsgraph.updates)
        self._is_unread = True
        self.wake()

    def forget(self) -> None:
        """What undo brings back is taken as it is."""
        self._fingerprints, self._current, self._is_unread, self.problem = None, {}, True, ""
        self.settle()

    def settle(self) -> None:
        """Take the layouts as up to date with the scene as it was last read."""
        self._settled, self._edited, self._drag = dict(self._current), set(), None
        overlay.show(OVERLAY, None)

    def tag_edited(self) -> None:
        """An undo step lists what undo must evaluate again. One that replaces the edit's must list what that did."""
        for kind in ("objects", "meshes", "curves", "collections", "scenes"):
            for data in getattr(bpy.data, kind):
                if data.session_uid in self._edited:
                    data.update_tag(refresh={"OBJECT", "DATA"} if kind == "objects" else set())

    def postpone(self) -> None:
        self._changed_at = time.monotonic()

    def read(self, context: bpy.types.Context) -> bool:
        """Look at the scene, and say whether any layout's floors have changed since the last look."""
        from .following import Fingerprints

        if self._scene != context.scene.session_uid:
            self.forget()
        self._scene, self._fingerprints = context.scene.session_uid, self._fingerprints or Fingerprints()
        before, self._current, self._is_unread = self._current, self._fingerprints.read(context), False
        self._settled = {number: self._settled.get(number, value) for number, value in self._current.items()}
        return before != self._current

    def preview(self, context: bpy.types.Context) -> None:
        """Show a ghost on the stale target that is nearest to the middle of the view."""
        from ..blender.layout_records import read_summaries
        from .ghost import Drag

        pivot = context.space_data.region_3d.view_location if context.space_data else (0, 0, 0)
        summaries = read_summaries(context.scene)
        nearest = min(sorted(self.stale), key=lambda number: math.dist(summaries[number].centre, pivot))
        self._drag = self._drag or Drag()
        overlay.show(OVERLAY, self._drag.ghost(context, nearest, self._current[nearest]))

    def tick(self, context: bpy.types.Context) -> float | None:
        if is_running("LIKEWISE_OT_") or context.screen.is_animation_playing:
            return QUIET_SECONDS
        if context.mode not in ("OBJECT", "EDIT_MESH", "EDIT_CURVE"):  # painting and sculpting are left in peace
            return None
        start, is_dragging = time.monotonic(), is_running(*DRAGS)
        self._drag = self._drag if is_dragging else None
        try:
            if self._is_unread and self.read(context):
                self._changed_at = 0.0 if is_dragging else start
                if is_dragging and self.stale:
                    self.preview(context)
                    self.preview_seconds = time.monotonic() - start
        except LikewiseError as error:
            self.problem = str(error)
        if not self.stale:
            overlay.show(OVERLAY, None)
            return None
        if not is_dragging and start > self._changed_at + QUIET_SECONDS:
            bpy.ops.likewise.follow("INVOKE_DEFAULT", True)  # True lets it write an undo step
        return POLL_SECONDS


live = Live()
