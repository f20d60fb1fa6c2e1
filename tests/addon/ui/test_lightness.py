import subprocess
import sys

SCRIPT = """
import sys, types, bpy, likewise
likewise.register()
from helpers.sidebar import Sidebar, registered
sidebar = Sidebar(types.SimpleNamespace(readouterr=tuple))
sidebar.panels()
for menu in registered(bpy.types.Menu):
    sidebar.draw(menu)
print("Loaded:", [name for name in ("scipy", "shapely", "sklearn") if name in sys.modules])
"""


def test_drawing_loads_none_of_the_slow_libraries():
    script = f"import sys; sys.path[:] = {sys.path!r}{SCRIPT}"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert "Loaded: []" in done.stdout, done.stderr
