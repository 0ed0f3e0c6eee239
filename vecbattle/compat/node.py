"""Runs the scripts of `compat/` against the pinned Showdown, which is installed on first use."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from vecbattle.dex.files import bundled
from vecbattle.jit import cache_directory

_NPM_INSTALL = ("install", "--omit=optional", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock")
_ERROR_LINES = 12


class NodeError(RuntimeError):
    """Installing or running the real Showdown failed."""


def node_available() -> bool:
    """Whether scripts can run: Node is there, and so is either Showdown or npm to install it."""
    return bool(shutil.which("node") and (_installation().is_dir() or shutil.which("npm")))


def run_script(name: str, *args: str, input: str | None = None) -> str:
    """Runs a script, such as `export-dex.js`, to its end and returns what it printed."""
    command, environment = _invocation(name, args)
    result = subprocess.run(command, env=environment, input=input or "", capture_output=True, encoding="utf-8")
    if result.returncode:
        raise NodeError(f"{name} failed with status {result.returncode}:\n{_last_lines(result.stderr)}")
    return result.stdout


def start_script(name: str, *args: str) -> subprocess.Popen[str]:
    """Starts a script with line-buffered text pipes to its input and output. Its errors go to our stderr."""
    command, environment = _invocation(name, args)
    pipe = subprocess.PIPE
    return subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, encoding="utf-8", bufsize=1)


def _last_lines(text: str) -> str:
    return "\n".join(text.strip().splitlines()[-_ERROR_LINES:])


def _program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise NodeError(
            f"this runs the real Showdown, which needs Node.js and npm, but `{name}` is not on the PATH. "
            "Install Node.js 20 or later, from your package manager or https://nodejs.org, and try again."
        )
    return path


def _invocation(name: str, args: tuple[str, ...]) -> tuple[list[str], dict[str, str]]:
    command = [_program("node"), str(bundled(f"compat/{name}")), *args]
    folder = _installation()
    if not folder.is_dir():
        _install(folder)
    return command, os.environ | {"NODE_PATH": str(folder / "node_modules")}


def _installation() -> Path:
    """Named after the pins, so that new pins get a new installation."""
    pins = hashlib.sha256(bundled("compat/package.json").read_bytes()).hexdigest()
    return cache_directory().absolute() / f"node-{pins[:12]}"


def _install(folder: Path) -> None:
    """Installs beside the folder and then renames, so that the folder is either whole or absent."""
    npm = _program("npm")
    staging = folder.with_suffix(".partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if folder.is_dir():
                return
            print(f"Installing Pokemon Showdown into {folder}; this happens once.", file=sys.stderr)
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            shutil.copyfile(bundled("compat/package.json"), staging / "package.json")
            result = subprocess.run(
                [npm, *_NPM_INSTALL], cwd=staging, input="", capture_output=True, encoding="utf-8", errors="replace"
            )
            if result.returncode:
                raise NodeError(f"npm could not install Showdown:\n{_last_lines(result.stderr)}")
            staging.rename(folder)
    except OSError as error:
        raise NodeError(f"cannot install Showdown ({error}); set VECBATTLE_CACHE to a writable folder") from None
