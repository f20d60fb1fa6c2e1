"""Tells whether the files of a library have changed, and which other files each one needs."""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ..steps import Progress, Steps

SUFFIXES = (".blend", ".glb", ".gltf", ".obj", ".fbx", ".stl", ".ply")
UNITLESS = (".obj", ".stl", ".ply")  # these formats do not say what one unit is
MISSING = "missing"
BLOCK = 1 << 20  # bytes; a slow share gives as many in a tenth of a second
GLB_HEADER = 20  # bytes before the JSON, of which the fourth word is its length
IN_USE_ATTEMPTS, IN_USE_SECONDS = 20, 0.1  # an index is open for milliseconds at a time


def stamp(path: str | Path) -> str:
    """Changes whenever the file is written."""
    try:
        return stamp_of(Path(path).stat())
    except (OSError, ValueError):
        return MISSING


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns}"


def strict_stamp(path: Path) -> str:
    """For a file that failed. It also changes when the file is unlocked, or filled in under its old size and date."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                status = os.fstat(file.fileno())
            return f"{stamp_of(status)} {status.st_ctime_ns}"
    return MISSING


def checksum(path: Path) -> Steps[str]:
    """The same for every copy of the file."""
    with suppress(OSError, ValueError):
        if path.is_file():
            hashed = hashlib.sha256()
            with path.open("rb") as file:
                while block := file.read(BLOCK):
                    hashed.update(block)
                    yield Progress(f"Comparing {path.name}", 0.0)
            return hashed.hexdigest()
    return MISSING


def companions(path: Path) -> list[str]:
    """The buffers, images and material files that a glTF or OBJ file names. A broken file names none."""
    suffix = path.suffix.lower()
    with suppress(OSError, ValueError, TypeError, AttributeError):
        if suffix in (".gltf", ".glb"):
            return _named_in_gltf(path)
        if suffix == ".obj":
            return _named_in_obj(path)
    return []


def _named_in_gltf(path: Path) -> list[str]:
    with path.open("rb") as file:
        is_binary = path.suffix.lower() == ".glb"
        length = int.from_bytes(file.read(GLB_HEADER)[12:16], "little") if is_binary else -1
        document = json.loads(file.read(min(length, path.stat().st_size)))
    addresses = [entry.get("uri", "data:") for kind in ("buffers", "images") for entry in document.get(kind, [])]
    return [unquote(address) for address in addresses if not address.startswith("data:")]


def _named_in_obj(path: Path) -> list[str]:
    """Blender also tries the material file that has the mesh's own name."""
    with path.open("rb") as file:
        head = file.read(BLOCK).decode(errors="replace")
    named = [name.strip().strip('"') for name in re.findall(r"^mtllib[ \t]+(\S.*)", head, re.MULTILINE)]
    return list(dict.fromkeys([*named, f"{path.stem}.mtl"]))


def once_free(change: Callable[[], object]) -> None:
    """Delete or replace a file. Windows refuses that for as long as another program has it open."""
    for _ in range(IN_USE_ATTEMPTS):
        with suppress(PermissionError):
            change()
            return
        time.sleep(IN_USE_SECONDS)
    change()
