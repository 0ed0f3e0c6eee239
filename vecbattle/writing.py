"""Writes a file so that an earlier one is replaced only once the new one is whole."""

import os
from pathlib import Path


def write(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or a device is not to be replaced
        return
    draft = path.resolve().with_name(f".{os.urandom(8).hex()}.partial")
    try:
        draft.write_bytes(data)
        draft.replace(path.resolve())
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None
