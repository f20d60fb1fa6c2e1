import subprocess
import sys


def test_a_script_that_never_registers_comes_to_an_end():
    script = "import bpy, likewise; print([getattr(likewise, name).__name__ for name in likewise.__all__])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "transfer_layout" in done.stdout
