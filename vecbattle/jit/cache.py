"""The store of built code on disk. Entries are named by a digest of their inputs, so none is ever stale."""

import contextlib
import hashlib
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

_CHECKSUM_SIZE = hashlib.sha256().digest_size
_DEFAULT_LIMIT_MB = 512
# Eviction touches nothing else, whatever folder VECBATTLE_CACHE names.
_ENTRY_NAME = re.compile(r"[0-9a-f]{32}\.(bc|o)(\.\d+\.part)?")


def cache_directory() -> Path:
    """The folder for everything that vecbattle caches. It may not exist yet."""
    if chosen := os.environ.get("VECBATTLE_CACHE"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("vecbattle", appauthor=False)


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


class Cache:
    """Checksummed files, written atomically. What cannot be written stays in memory."""

    def __init__(self) -> None:
        self._folder = cache_directory() / "native"
        self._unwritten: dict[str, bytes] = {}
        self._warned = False

    def read(self, name: str) -> bytes | None:
        """An entry, or None if it is missing or damaged."""
        if name in self._unwritten:
            return self._unwritten[name]
        path = self._folder / name
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        data = stored[_CHECKSUM_SIZE:]
        if stored[:_CHECKSUM_SIZE] != _checksum(name, data):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)  # eviction goes by last use
        return data

    def write(self, name: str, data: bytes) -> None:
        partial = self._folder / f"{name}.{os.getpid()}.part"
        try:
            partial.write_bytes(_checksum(name, data) + data)
            partial.replace(self._folder / name)
        except OSError as error:
            self._unwritten[name] = data
            with contextlib.suppress(OSError):
                partial.unlink()
            self._warn(error)

    @contextlib.contextmanager
    def building(self) -> Iterator[None]:
        """Lets one process build while the others wait. The system drops the lock if its holder dies."""
        import filelock

        with contextlib.ExitStack() as held:
            # The lock only saves work: atomic writes keep the cache sound where it cannot be had.
            with contextlib.suppress(OSError, NotImplementedError):
                self._folder.mkdir(parents=True, exist_ok=True)
                held.enter_context(filelock.FileLock(self._folder / "build.lock"))
            yield
            self._evict()

    def _evict(self) -> None:
        room = float(os.environ.get("VECBATTLE_CACHE_LIMIT_MB") or _DEFAULT_LIMIT_MB) * 2**20
        with contextlib.suppress(OSError):
            entries = [(path.stat(), path) for path in self._folder.iterdir() if _ENTRY_NAME.fullmatch(path.name)]
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                room -= status.st_size
                if room < 0 or path.suffix == ".part":
                    path.unlink()

    def _warn(self, error: OSError) -> None:
        if not self._warned:
            self._warned = True
            warnings.warn(
                f"cannot write to {self._folder} ({error.strerror}), so every run compiles afresh; "
                "set VECBATTLE_CACHE to a writable folder",
                RuntimeWarning,
                stacklevel=2,
            )
