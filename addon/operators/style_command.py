"""`blender --command likewise_index FOLDER`, for a build server or a nightly job."""

import argparse
import sys
from typing import Any

import bpy

from ...core.errors import LikewiseError

COMMAND = "likewise_index"

_handles: list[Any] = []


def main(arguments: list[str]) -> int:
    """0 if all was read, 1 if some file failed, and 2 if nothing could be done."""
    from ..style.console import index_library

    parser = argparse.ArgumentParser(f"blender --command {COMMAND}", description="Index a library for Rank by Style.")
    parser.add_argument("folder", help="a folder, or the name of an asset library")
    parser.add_argument("--workers", type=int, help="how many processes read files at once")
    parser.add_argument("--retry-failed", action="store_true", help="read again the unchanged files that failed")
    parser.add_argument("--rebuild", action="store_true", help="read every file again")
    parser.add_argument("--share", action="store_true", help="leave a copy of the index in the folder, for others")
    try:
        result = index_library(**vars(parser.parse_args(arguments)))
    except LikewiseError as error:
        print(error, file=sys.stderr)
        return 2
    for line in (*result.notes, *(f"{file}: {reason}" for file, reason in result.failed)):
        print(line, file=sys.stderr)
    print(result.summary)
    return int(bool(result.failed))


def register() -> None:
    _handles.append(bpy.utils.register_cli_command(COMMAND, main))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
