"""HP where a player sees the length of the foe's bar, as before Gen 7 and in Champions."""

from vecbattle.dex.mechanics import HpShown
from vecbattle.jit import inlined


@inlined
def full_bar(hp_shown: int) -> int:
    return 100 if hp_shown == HpShown.COLOURED_PERCENT else 48


@inlined
def bar_length(hp: int, max_hp: int, hp_shown: int) -> int:
    return max(1, full_bar(hp_shown) * hp // max_hp)


@inlined
def as_shown(health: int, hp_shown: int) -> int:
    """A health token's payload, with only what the foe's bar tells. One that came from a bar stays as it is."""
    hp, max_hp = health & 0xFFFFF, health >> 20 & 0xFFFFF
    if not hp or hp_shown in (HpShown.PERCENT, HpShown.EXACT):
        return health
    return health >> 40 << 40 | full_bar(hp_shown) << 20 | bar_length(hp, max_hp, hp_shown)
