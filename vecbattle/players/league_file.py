"""A saved league. Version 1 is a zip of `league.json` and, numbered from 0, the bytes of each array of parameters."""

import io
import json
import zipfile
from collections import namedtuple
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from vecbattle import writing

VERSION = 1
_HEADER = "league.json"


def _stored(tree: Any, archive: zipfile.ZipFile) -> Any:
    """Puts the arrays in the archive, and returns JSON that says how they nest."""
    if isinstance(tree, Mapping):
        return {"dict": [[key, _stored(each, archive)] for key, each in tree.items()]}
    if isinstance(tree, list | tuple):
        kind = "list" if isinstance(tree, list) else "tuple"
        return {kind: [_stored(each, archive) for each in tree], "fields": getattr(tree, "_fields", None)}
    if tree is None:
        return None
    archive.writestr(name := str(len(archive.filelist)), tree.tobytes())
    return {"array": name, "dtype": tree.dtype.name, "shape": tree.shape}


def _restored(nest: Any, archive: zipfile.ZipFile) -> Any:
    if nest is None:
        return None
    if "array" in nest:
        return np.frombuffer(archive.read(nest["array"]), nest["dtype"]).reshape(nest["shape"])
    if "dict" in nest:
        return {key: _restored(each, archive) for key, each in nest["dict"]}
    parts = [_restored(each, archive) for each in nest.get("list", nest.get("tuple"))]
    if nest["fields"]:
        return namedtuple("Parameters", nest["fields"])(*parts)
    return parts if "list" in nest else tuple(parts)


def write(path: Path, header: dict[str, Any], places: list[dict[str, Any]]) -> None:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        stored = [place | {"parameters": _stored(place["parameters"], archive)} for place in places]
        archive.writestr(_HEADER, json.dumps({"version": VERSION, **header, "places": stored}))
    writing.write(path, data.getvalue())


def read(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read(_HEADER))
            if header["version"] != VERSION:
                raise ValueError(f"it is in format {header['version']}, which needs another version of vecbattle")
            return header, [
                place | {"parameters": _restored(place["parameters"], archive)} for place in header["places"]
            ]
    except (zipfile.BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} cannot be read as a saved league: {error}") from None
