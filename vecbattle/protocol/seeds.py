"""Showdown's three spellings of a seed, to and from the engine's generator."""

import re
import secrets
import struct

from vecbattle.dex.names import quoted
from vecbattle.engine.state.battle import Rng
from vecbattle.engine.state.rng import RngSource

_NUMBERS = re.compile(r"\d{1,5}(?:, *\d{1,5}){3}", re.ASCII)
_GEN5 = re.compile("gen5,([0-9a-fA-F]{16})")
_SODIUM = re.compile("sodium,([0-9a-fA-F]{0,64})")
_KEY = struct.Struct("<8I")
_WORDS = struct.Struct(">4H")


def fresh_seed() -> str:
    return f"sodium,{secrets.token_hex(16)}"


def seed_text(seed: object) -> str:
    """A seed from JSON, where four numbers may come as a list."""
    return ",".join(map(str, seed)) if isinstance(seed, list) else str(seed)


def set_seed(rng: Rng, seed: str) -> None:
    """Leaves the generator as it was if the seed is malformed."""
    key, state = bytes(_KEY.size), bytes(_WORDS.size)
    if sodium := _SODIUM.fullmatch(seed):
        key = bytes.fromhex(sodium[1].ljust(2 * _KEY.size, "0"))
    elif gen5 := _GEN5.fullmatch(seed):
        state = bytes.fromhex(gen5[1])
    elif _NUMBERS.fullmatch(seed) and max(words := [int(word) for word in seed.split(",")]) <= 0xFFFF:
        state = _WORDS.pack(*words)
    else:
        raise ValueError(
            f"the seed {quoted(seed)} is not four numbers from 0 to 65535, "
            "`gen5,` and 16 hex digits, or `sodium,` and up to 64"
        )
    rng.source, rng.state = RngSource.CHACHA if sodium else RngSource.LCG, int.from_bytes(state, signed=True)
    for place, word in enumerate(_KEY.unpack(key)):
        rng.key[place] = word


def current_seed(rng: Rng) -> str:
    """The seed that continues from here, as Showdown's `prng.getSeed()` spells it."""
    if rng.source == RngSource.CHACHA:
        return f"sodium,{_KEY.pack(*rng.key).hex()}"
    return ",".join(map(str, _WORDS.unpack(rng.state.to_bytes(_WORDS.size, signed=True))))
