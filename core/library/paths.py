"""Names of files, in ways that hold on Windows too."""

import os
import posixpath
from contextlib import suppress
from pathlib import Path, PurePath, PureWindowsPath
from typing import TypeVar

AnyPath = TypeVar("AnyPath", bound=PurePath)


def is_folder(path: Path) -> bool:
    """False too for one that is barred, or on a drive that does not answer."""
    with suppress(OSError):
        return path.is_dir()
    return False


def canonical(path: str | os.PathLike[str]) -> Path:
    """Absolute and without links, but still on the drive by which it was named."""
    given = Path(path).absolute()
    return on_drive(given.anchor, real_path(given), real_path(given.anchor))


def real_path(path: str | os.PathLike[str]) -> Path:
    """The same for every name of a file. Unlike `Path.resolve`, it raises nothing for a circular link."""
    return Path(os.path.realpath(path))


def on_drive(drive: str, real: AnyPath, real_drive: AnyPath) -> AnyPath:
    """Windows resolves a mapped drive to its server. A .blend file on that drive has no relative path to there."""
    return type(real)(drive, real.relative_to(real_drive)) if real.is_relative_to(real_drive) else real


def is_same_file(one: str, other: str) -> bool:
    """Only files of the same name are looked up, so it is cheap to ask for every asset of a library."""
    return bool(one) and other.casefold().endswith(PurePath(one).name.casefold()) and real_path(one) == real_path(other)


def named_by(file: str, address: str) -> str:
    """The path from the library, with "/", of what one of its files names. An absolute address stays absolute."""
    address = address.replace("\\", "/")
    return address if PureWindowsPath(address).anchor else posixpath.join(posixpath.dirname(file), address)


def linked_by(file: str, link: str) -> str:
    """As `named_by`, for a link of a .blend file: "//" is its folder, and two backslashes start a server's name."""
    return named_by(file, link.lstrip("/\\") if link.startswith("//") else link)


def within(root: Path, file: Path) -> str:
    """The path from the library, with "/", of a file inside it. Any other stays absolute."""
    file = Path(os.path.normpath(file))
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
