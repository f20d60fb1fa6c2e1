import subprocess
import sys
from pathlib import Path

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
    tests = Path(__file__).parents[2]  # where the helpers are found
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tests, capture_output=True, text=True, timeout=120)
    assert "Loaded: []" in done.stdout, done.stderr
