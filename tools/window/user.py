"""A simulated user inside Blender. Each action is a generator, which yields whenever Blender must handle events."""

import time
from collections.abc import Callable, Generator, Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

Action = Generator[None, None, Any]
Pixel = tuple[int, int]

EXTENSION = "bl_ext.user_default.likewise"
SCREENSHOT = "Screenshot to "  # a line that starts so asks the process outside to take one
ROW = 17  # pixels between two looks for a button; a button is 20 high
PATIENCE = 600  # seconds


def installed(name: str = "") -> ModuleType:
    """The installed extension, or one of its modules."""
    return import_module(f".{name}", EXTENSION)


class User:
    def __init__(self, tour: str, folder: Path, archive: str) -> None:
        self.tour, self.folder, self.archive = tour, folder, archive
        self._pointer = (0, 0)
        self._shots = 0

    @property
    def window(self) -> bpy.types.Window:
        return bpy.context.window_manager.windows[0]

    @property
    def area(self) -> bpy.types.Area:
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    def region(self, kind: str = "WINDOW") -> bpy.types.Region:
        return next(region for region in self.area.regions if region.type == kind)

    def in_view(self, kind: str = "WINDOW") -> Any:
        """A context manager in which operators run as if from that region of the viewport."""
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region(kind))

    def pixel(self, point: Any) -> Pixel:
        """Where a point of the scene is in the window."""
        region = self.region()
        x, y = location_3d_to_region_2d(region, region.data, Vector(point).to_3d())
        return round(region.x + x), round(region.y + y)

    def pause(self, seconds: float = 0.3) -> Action:
        end = time.monotonic() + seconds
        yield from (None, None, None)
        while time.monotonic() < end:
            yield

    def wait_until(self, condition: Callable[[], Any]) -> Action:
        """Returns the longest time for which the window did not respond."""
        start = last = time.monotonic()
        longest = 0.0
        while not condition():
            assert last - start < PATIENCE, "waited in vain"
            yield
            longest, last = max(longest, time.monotonic() - last), time.monotonic()
        return longest

    def finish(self, what: str = "") -> Action:
        """Wait for the running operator, and say how long it took."""
        start = time.monotonic()
        yield from (None, None)
        longest = yield from self.wait_until(lambda: not self.window.modal_operators)
        if what:
            print(f"  {what}: {time.monotonic() - start:.1f} s, longest freeze {longest:.2f} s", flush=True)
        yield from self.pause()

    def send(self, kind: str, value: str, **modifiers: Any) -> None:
        self.window.event_simulate(kind, value, x=self._pointer[0], y=self._pointer[1], **modifiers)

    def move(self, pixel: Pixel) -> Action:
        self._pointer = pixel
        self.send("MOUSEMOVE", "NOTHING")
        yield from (None, None)

    def key(self, kind: str, **modifiers: Any) -> Action:
        for value in ("PRESS", "RELEASE"):
            self.send(kind, value, **modifiers)
            yield

    def type(self, text: str, *, confirm: bool = True) -> Action:
        yield from self.pause()
        for letter in text:
            key = "SPACE" if letter == " " else f"NUMPAD_{letter}" if letter.isdigit() else letter.upper()
            self.send(key, "PRESS", unicode=letter)
            self.send(key, "RELEASE")
            yield
        if confirm:
            yield from self.key("RET")

    def click(self, pixel: Pixel, **modifiers: Any) -> Action:
        yield from self.move(pixel)
        yield from self.key("LEFTMOUSE", **modifiers)

    def point_at_view(self) -> Action:
        region = self.region()
        yield from self.move((region.x + region.width // 3, region.y + region.height // 2))

    def undo(self, *, redo: bool = False) -> Action:
        yield from self.point_at_view()
        yield from self.key("Z", ctrl=True, shift=redo)
        yield from self.pause()

    def drag(self, start: Any, end: Any, steps: int = 4) -> Action:
        """Press G and move from one point of the scene to another, level. The caller confirms or cancels."""
        yield from self.move(self.pixel(start))
        yield from self.key("G")
        yield from self.key("Z", shift=True)
        for step in range(1, steps + 1):
            yield from self.move(self.pixel(Vector(start).lerp(end, step / steps)))
            yield from self.pause(0.2)

    def open_sidebar(self) -> Action:
        yield from self.point_at_view()
        yield from self.point_at_view()
        yield from self.key("N")
        yield from self.pause(1)
        yield from self.open_tab("Likewise")

    def open_tab(self, name: str) -> Action:
        region = self.region("UI")
        for y in range(region.y + region.height - ROW, region.y, -ROW):
            yield from self.click((region.x + region.width - 10, y))
            if region.active_panel_category == name:
                return
        raise AssertionError(f"the sidebar has no tab {name}")

    def hovered(self, kind: str) -> str:
        """The Python command or data path of the control under the pointer."""
        with self.in_view(kind):
            if bpy.ops.ui.copy_python_command_button.poll():
                bpy.ops.ui.copy_python_command_button()
                return str(bpy.context.window_manager.clipboard)
            return str(bpy.context.property[1]) if bpy.context.property else ""

    def _sweep(self, kind: str, shares: tuple[float, ...]) -> Iterator[Pixel]:
        region = self.region(kind)
        for share in shares:
            for y in range(region.y + region.height - ROW // 2, region.y, -ROW):
                yield region.x + round(share * region.width), y

    def find(self, control: str, kind: str = "UI") -> Action:
        """Point at the first control whose command or path holds that text. Blender tells no positions, so feel."""
        for pixel in self._sweep(kind, (0.3, 0.65, 0.1, 0.84, 0.48)):
            yield from self.move(pixel)
            if control in self.hovered(kind):
                return
        raise AssertionError(f"no control for {control}")

    def press(self, control: str, kind: str = "UI") -> Action:
        yield from self.find(control, kind)
        yield from self.key("LEFTMOUSE")

    def slide(self, control: str, kind: str = "UI") -> Action:
        """Drag a number to the right, in three moves."""
        yield from self.find(control, kind)
        self.send("LEFTMOUSE", "PRESS")
        for _ in range(3):
            yield from self.move((self._pointer[0] + 25, self._pointer[1]))
            yield from self.pause(0.5)
        self.send("LEFTMOUSE", "RELEASE")

    def click_first_row(self, below: str, chosen: Callable[[], int]) -> Action:
        """A row of a list has no command. Click down from a control, past any others, until row 0 is `chosen`."""
        is_below = False
        for pixel in self._sweep("UI", (0.3,)):
            yield from self.move(pixel)
            control = self.hovered("UI")
            is_below = is_below or below in control
            if is_below and "bpy.ops" not in control and below not in control:
                yield from self.key("LEFTMOUSE")
                yield from self.pause(0.1)
                if chosen() == 0:
                    return
        raise AssertionError(f"no list below {below}")

    def open_panels(self) -> Action:
        """Returns the labels of the sidebar's panels that are unfolded."""
        drawn: set[str] = set()

        def note(panel: bpy.types.Panel, _context: bpy.types.Context) -> None:
            drawn.add(panel.bl_label)

        panels = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("LIKEWISE_PT_")]
        for panel in panels:
            panel.append(note)
        self.region("UI").tag_redraw()
        yield from self.pause(0.1)
        for panel in panels:
            panel.remove(note)
        return drawn

    def unfold(self, label: str) -> Action:
        yield from self._toggle_header(lambda drawn: label in drawn, label)

    def fold(self, label: str) -> Action:
        yield from self._toggle_header(lambda drawn: label not in drawn, label)

    def _toggle_header(self, is_done: Callable[[set[str]], bool], label: str) -> Action:
        """Try Enter on each header, and put back each that is not the one. A click would reach the view."""
        before = yield from self.open_panels()
        for pixel in reversed(list(self._sweep("UI", (0.48,)))):
            yield from self.move(pixel)
            if not self.hovered("UI"):
                yield from self.key("RET")
                now = yield from self.open_panels()
                if is_done(now):
                    yield from self.pause(0.6)
                    return
                if now != before:
                    yield from self.key("RET")
                    yield from self.pause(0.6)
        raise AssertionError(f"no panel {label}")

    def screenshot(self, name: str, settle: float = 0.5) -> Action:
        yield from self.pause(settle)
        self._shots += 1
        path = self.folder / f"{self.tour}-{self._shots:02}-{name}.png"
        print(f"{SCREENSHOT}{path}", flush=True)
        yield from self.wait_until(path.exists)
