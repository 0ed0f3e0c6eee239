"""Machine code is built on the user's machine, so its first use plays a few battles whose ends are known."""

import contextlib
import hashlib
import platform
from dataclasses import replace
from functools import cache

from vecbattle.dex.formats import find_format
from vecbattle.dex.variants import BattleVariant
from vecbattle.engine.state.battle import is_over
from vecbattle.jit import INTERPRETED, cache_directory, using
from vecbattle.protocol.match import Match
from vecbattle.protocol.options import PlayerOptions
from vecbattle.protocol.seeds import current_seed

# Each variant has machine code of its own. A test plays the same battles on Showdown.
KNOWN_CHECKSUMS = {
    "gen9 singles": ("gen9randombattle", "8d2445c4b7ecea7e"),
    "gen9 doubles": ("gen9randomdoublesbattle", "c9e38a2e2fae0bd5"),
    "champions singles": ("gen9championsrandombattle", "8e185042ba71d162"),
    "gen8 singles": ("gen8randombattle", "3b2cfe4ac655cc80"),
    "gen7 singles": ("gen7randombattle", "132ca6739126d90e"),
    "gen6 singles": ("gen6randombattle", "0729155919952361"),
    "gen5 singles": ("gen5randombattle", "f9b46d389a626f92"),
    "gen4 singles": ("gen4randombattle", "b0c81e16109a44e3"),
    "gen3 singles": ("gen3randombattle", "a7b3b558f36249f8"),
    "gen2 singles": ("gen2randombattle", "93a45b2f68f6f174"),
    "gen1 singles": ("gen1randombattle", "f473fbcf65966e5e"),
    "champions doubles": ("gen9championsvgc2026regmb", "9a4cc8ed6f0e0a18"),
    "gen8 doubles": ("gen8doublesou", "f1319f810ec41700"),
    "gen7 doubles": ("gen7doublesou", "d2476e7dfee0375e"),
    "gen6 doubles": ("gen6doublesou", "cb4b0efd92b68e44"),
    "gen5 doubles": ("gen5doublesou", "65f5b2dc180d34b8"),
    "gen4 doubles": ("gen4doublesou", "500ff4c81040deee"),
    "gen3 doubles": ("gen3doublesou", "43f02f11751bb69a"),
}
_BATTLES, _MOST_STEPS = 4, 60


def play_battles(format_id: str, variant: BattleVariant | None = None) -> list[Match]:
    played = find_format(format_id)
    played = replace(played, variant=variant or played.variant)
    with using(played.variant):
        matches = [Match(played, f"1,2,3,{number}", False, False) for number in range(_BATTLES)]
        for number, match in enumerate(matches):
            for side in range(2):
                match.set_player(side, PlayerOptions("", "", "", None, f"{number}/{side}"))
            for step in range(2 * _MOST_STEPS):
                if not is_over(match.battle) and not match.battle.fault:
                    match.choose(step % 2, "default")
    return matches


def checksum(ends: list[tuple[int, str]]) -> str:
    """Of each battle's last turn and its generator's state."""
    return hashlib.sha256(repr(ends).encode()).hexdigest()[:16]


@cache
def check_machine(variant: BattleVariant) -> None:
    """Raises OSError if this machine plays differently. A file in the cache remembers that it passed."""
    name = variant.name.replace("singles or ", "")  # that variant plays the doubles battles
    if INTERPRETED or name not in KNOWN_CHECKSUMS:
        return
    from vecbattle.jit.toolchain import toolchain_key  # it loads LLVM

    format_id, known = KNOWN_CHECKSUMS[name]
    passed = cache_directory() / "native" / f"{toolchain_key()}-{variant.number}-{known}.passed"
    with contextlib.suppress(OSError):
        if passed.exists():
            return
    found = checksum([(each.battle.turn, current_seed(each.battle.rng)) for each in play_battles(format_id, variant)])
    if found != known:
        raise OSError(
            f"vecbattle plays {format_id} wrongly on this machine ({platform.platform()}): its test battles give the "
            f"checksum {found}, and Showdown's give {known}. Unless you have changed a rule, please report this. "
            "NUMBA_DISABLE_JIT=1 plays without machine code, slowly."
        )
    with contextlib.suppress(OSError):
        passed.touch()
