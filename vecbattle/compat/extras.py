"""What to tell a user who lacks the optional packages."""

import contextlib
from collections.abc import Iterator


@contextlib.contextmanager
def needs_poke_env() -> Iterator[None]:
    """Goes around imports of poke-env, or of the websockets library that comes with it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("poke_env", "websockets"):
            raise
        raise ModuleNotFoundError("this needs the poke-env extra: pip install 'vecbattle[poke-env]'") from error
