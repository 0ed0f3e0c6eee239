"""Turns the names that a client sends into files, and only into files inside the sessions folder."""

import re
from pathlib import Path

from vecbattle.dex.names import quoted
from vecbattle.red import journal
from vecbattle.red.session import AUTOSAVE

_PLAIN_NAME = re.compile(r"\w[\w .,'()+-]*")
_LONGEST_NAME = 200  # bytes


def _is_plain(name: str) -> bool:
    return _PLAIN_NAME.fullmatch(name) is not None and len(name.encode()) <= _LONGEST_NAME


def _is_inside(path: Path, sessions: Path) -> bool:
    return path.resolve().is_relative_to(sessions.resolve())


def state_name(filename: str) -> str:
    if not _is_plain(filename):
        raise ValueError(f"filename must be a short, plain name with no folder, not {quoted(filename)}")
    return filename.removesuffix(".state") + ".state"


def session_folder(sessions: Path, session_id: str) -> Path:
    if not _is_plain(session_id) or not _is_inside(sessions / session_id, sessions):
        raise ValueError(f"session_id must be the name of a folder in the sessions folder, not {quoted(session_id)}")
    if not (sessions / session_id / journal.NAME).is_file():
        raise ValueError(f"there is no session {quoted(session_id)} in {sessions}")
    return sessions / session_id


def last_played(sessions: Path) -> Path | None:
    journals = (path for path in sessions.glob(f"*/{journal.NAME}") if path.with_name(AUTOSAVE).exists())
    latest = max(journals, key=lambda path: (path.stat().st_mtime_ns, path), default=None)
    return latest and latest.parent


def state_file(sessions: Path, session: Path | None, name: str) -> Path:
    """The name is from the session's folder, from the sessions folder, or as `/save_state` gave it."""
    try:
        places = [*([session / name] if session else []), sessions / name, Path(name)]
        found = next((path for path in places if _is_inside(path, sessions) and path.is_file()), None)
        is_outside = not _is_inside(sessions / name, sessions)
    except (OSError, ValueError, RuntimeError):  # too long, with a null in it, or a loop of links
        raise ValueError(f"{quoted(name)} cannot be the name of a state file") from None
    if found:
        return found
    if is_outside:
        raise ValueError(f"the state file {quoted(name)} is outside the sessions folder, {sessions}")
    raise ValueError(f"there is no state file {quoted(name)} in the sessions folder, {sessions}")
