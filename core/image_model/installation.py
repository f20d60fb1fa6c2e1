"""Puts the image model into the data folder, whole and with the published checksums or not at all, and takes it out."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import LikewiseError
from ..steps import Progress, Steps, part_of
from ..wording import listed
from .download import download, hub, size_of
from .files import MODEL_FILES, MODEL_NAME, ModelFile, installed_folder, model_folder

CHUNK = 1 << 22  # bytes between two reports of progress
DOWNLOAD_SHARE = 0.95  # of the time; the rest goes to the checksum


def is_intact(data_folder: Path) -> Steps[bool]:
    """Whether the model is installed, and still has its checksums."""
    folder = installed_folder(data_folder)
    if folder is None:
        return False
    with _reporting():
        for file in MODEL_FILES:
            with (folder / file.name).open("rb") as stream:
                if not (yield from _is_published(file, stream)):
                    return False
    return True


def install(data_folder: Path, source: Path | None) -> Steps[None]:
    """From a folder of the published files, which is only read, or else from the hub."""
    with _reporting():
        if source:
            _check_source(source)
        data_folder.mkdir(parents=True, exist_ok=True)
        total = sum(file.size for file in MODEL_FILES)
        _check_space(data_folder, total if source else 2 * total)
        folder, done = model_folder(data_folder), 0
        with tempfile.TemporaryDirectory(prefix=f"{folder.name}.", dir=data_folder) as staging:
            for file in MODEL_FILES:
                with Path(staging, file.name).open("wb") as copy:
                    steps = _take(file, source, copy) if source else _download(file, data_folder, copy)
                    yield from part_of(steps, done / total, (done + file.size) / total)
                done += file.size
            folder.mkdir(exist_ok=True)
            for file in MODEL_FILES:
                Path(staging, file.name).replace(folder / file.name)


def remove(data_folder: Path) -> bool:
    """Also what a crash has left of an installation. Returns whether there was a model."""
    was_installed = installed_folder(data_folder) is not None
    with _reporting():
        for folder in data_folder.glob(f"{model_folder(data_folder).name}*"):
            if folder.is_symlink():  # to a copy that others may use
                folder.unlink()
            else:
                shutil.rmtree(folder)
    return was_installed


def _take(file: ModelFile, source: Path, copy: IO[bytes]) -> Steps[None]:
    with (source / file.name).open("rb") as stream:
        if not (yield from _is_published(file, stream, copy)):
            raise LikewiseError(
                f"{source / file.name} is damaged, or belongs to another model than {MODEL_NAME}. Download it again."
            )


def _download(file: ModelFile, data_folder: Path, copy: IO[bytes]) -> Steps[None]:
    """By way of a file without a name, which the system deletes even if Blender crashes during the long wait."""
    with tempfile.TemporaryFile(dir=data_folder) as stream:
        yield from part_of(download(file, stream), 0, DOWNLOAD_SHARE)
        stream.seek(0)
        if not (yield from part_of(_is_published(file, stream, copy), DOWNLOAD_SHARE, 1)):
            raise LikewiseError(
                f"{file.name} from {hub()} has the wrong checksum. Try again, or install the image model from a folder."
            )


def _is_published(file: ModelFile, stream: IO[bytes], copy: IO[bytes] | None = None) -> Steps[bool]:
    """Whether a stream holds exactly this file. What is read is also written to `copy`."""
    if size_of(stream) != file.size:
        return False
    checksum = hashlib.sha256()
    while chunk := stream.read(CHUNK):
        checksum.update(chunk)
        if copy:
            copy.write(chunk)
        yield Progress("Checking", stream.tell() / file.size)
    return checksum.hexdigest() == file.sha256


def _check_source(source: Path) -> None:
    if missing := [file.name for file in MODEL_FILES if not (source / file.name).is_file()]:
        raise LikewiseError(f"{source} lacks {listed(missing)}. Choose a folder with the files of {MODEL_NAME}.")


def _check_space(data_folder: Path, needed: int) -> None:
    if shutil.disk_usage(data_folder).free < needed:
        raise LikewiseError(
            f"Installing the image model takes {needed / 1e6:,.0f} MB in {data_folder}. Make room there."
        )


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LikewiseError(
            f"{error.filename or 'The image model'} cannot be used ({error.strerror}). Check its drive and permissions."
        ) from error
