"""Writes that leave either the old file or the new one, whenever the process dies."""

import os
from pathlib import Path

from ccg_rnng.errors import CcgRnngError


def write_atomically(path: Path, content: bytes) -> None:
    """A link stays a link, and a pipe a pipe."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        path.write_bytes(content)
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise CcgRnngError(f"could not be saved: {error.strerror}", path) from error
