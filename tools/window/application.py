"""A real Blender to run in: the developer's own, or Debian's in a chroot on a virtual screen."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..dev import ROOT, install_debian_packages, run

WIDTH, HEIGHT = 1400, 900
CHROOT = Path.home() / ".cache" / "blender-window"
PACKAGES = "blender,python3-numpy,python3-requests,libgl1-mesa-dri,libglx-mesa0,libegl1,libegl-mesa0"
# The mounts are private to the new namespace and end with it. The tree has the same path inside as outside.
ENTER_CHROOT = """root=$1 tree=$2; shift 2
mkdir -p "$root$tree" && mount --bind "$tree" "$root$tree" && mount -t proc proc "$root/proc" &&
mount --rbind /dev "$root/dev" && exec chroot "$root" "$@"
"""


def debian_blender() -> list[str]:
    """The command that starts Debian 13's Blender. The first call installs it, which takes 1.3 GB."""
    if sys.platform != "linux" or os.geteuid() != 0:
        sys.exit("Debian's Blender needs Linux and root. Name a Blender of your own with --application.")
    install_debian_packages(["mmdebstrap", "xvfb"])
    if not (CHROOT / "usr/bin/blender").exists():
        sources = "".join(path.read_text() for path in Path("/etc/apt/sources.list.d").glob("debian.sources"))
        mirror = re.findall(r"^URIs:\s*(\S+)", sources, re.MULTILINE)[:1]
        CHROOT.parent.mkdir(exist_ok=True)
        run("mmdebstrap", "--variant=apt", f"--include={PACKAGES}", "trixie", CHROOT, *mirror)
    settings = ["HOME=/root", "PATH=/usr/bin", "LANG=C.UTF-8", "LIBGL_ALWAYS_SOFTWARE=1"]
    return ["unshare", "--mount", "sh", "-c", ENTER_CHROOT, "sh", str(CHROOT), str(ROOT), "env", *settings, "blender"]


@contextmanager
def virtual_screen() -> Iterator[str]:
    """The name of a new X display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
