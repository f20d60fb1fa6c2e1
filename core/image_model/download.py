"""Downloads a file of the image model in a process of its own, so that a stalled network never holds Blender up."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

from ..errors import LikewiseError
from ..steps import Progress, Steps
from .files import MODEL_NAME, ModelFile

HUB = "https://huggingface.co"
HUB_VARIABLE = "HF_ENDPOINT"  # names a mirror, as it does for Hugging Face's own programs
SILENCE_SECONDS = 60  # a mirror may first have to fetch the file itself
POLL_SECONDS = 0.01
DOWNLOADING = "Downloading"
SCRIPT = Path(__file__).with_name("fetch.py")


def hub() -> str:
    return os.environ.get(HUB_VARIABLE, "").rstrip("/") or HUB


def download(file: ModelFile, into: IO[bytes]) -> Steps[None]:
    """Write the whole file, whose checksum is yet to be compared."""
    address = f"{hub()}/{MODEL_NAME}/resolve/main/{file.name}"
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [sys.executable, "-I", SCRIPT, address, str(file.size), str(SILENCE_SECONDS)],
            stdin=subprocess.DEVNULL,
            stdout=into,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            while not _ends_soon(process):
                yield Progress(DOWNLOADING, size_of(into) / file.size, is_waiting=True)
        finally:
            process.kill()
            process.wait()
        log.seek(0)
        reason = log.read().decode(errors="replace").strip().rpartition("\n")[2] or "it arrived incomplete"
    if size_of(into) < file.size:
        raise LikewiseError(
            f"{address} could not be downloaded ({reason}). "
            "Check the connection and try again, or install the image model from a folder."
        )


def size_of(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _ends_soon(process: "subprocess.Popen[bytes]") -> bool:
    try:
        process.wait(POLL_SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return True
