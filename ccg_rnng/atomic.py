"""Writes that leave either the old file or the new one, whenever the process dies."""

import os
from contextlib import suppress
from pathlib import Path
from shutil import copymode

from ccg_rnng.errors import CcgRnngError


def write_atomically(path: Path, content: bytes) -> None:
    """A link stays a link, a pipe a pipe, and a file keeps its permissions."""
    if path.exists() and (stream := _stream_at(path)) is not None:
        with open(stream, "wb", closefd=isinstance(stream, Path)) as file:
            file.write(content)
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise CcgRnngError("could not be saved: it is read-only", path)
    partial = target.parent / f".{target.name}.partial"
    try:
        with partial.open("wb") as file:
            if target.is_file():
                with suppress(OSError):  # some file systems have no permissions
                    copymode(target, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise CcgRnngError(f"could not be saved: {error.strerror}", path) from error


def copy_folder(source: Path, target: Path) -> None:
    """Write each of the source's files whole, and then remove the target's other files."""
    names = {path.relative_to(source) for path in source.rglob("*") if path.is_file()}
    for name in sorted(names):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target / name, (source / name).read_bytes())
    for path in target.iterdir():
        if path.is_file() and path.relative_to(target) not in names:
            path.unlink()


def _stream_at(path: Path) -> Path | int | None:
    """A pipe, a device or a descriptor. `/dev/stdout` is one even where it leads to a file."""
    if path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    if path.is_symlink():
        return _stream_at(path.parent / path.readlink())
    return None if path.is_file() or path.is_dir() else path
