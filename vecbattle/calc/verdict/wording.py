"""A verdict in the words that players use."""

from collections.abc import Iterable, Sequence

from vecbattle.dex.ids import NAMES, Ability, Cond, Item

_MOST_USES_WITH_CHANCE = 4
# A cause is negative if it heals. These come in the order in which a verdict names them, and any others follow.
CAUSE_WORDS: dict[int, str] = {
    Cond.SANDSTORM: "sandstorm damage",
    Cond.HAIL: "hail damage",
    **{-each: f"{NAMES[each]} recovery" for each in (Ability.DRY_SKIN, Ability.RAIN_DISH, Ability.ICE_BODY)},
    **{each: f"{NAMES[each]} damage" for each in (Ability.DRY_SKIN, Ability.SOLAR_POWER)},
    **{-each: f"{NAMES[each]} recovery" for each in (Item.LEFTOVERS, Item.BLACK_SLUDGE)},
    **{
        each: f"{NAMES[each]} damage" for each in (Item.BLACK_SLUDGE, Item.STICKY_BARB, Cond.LEECH_SEED, Cond.NIGHTMARE)
    },
    **{-each: f"{NAMES[each]} recovery" for each in (Cond.LEECH_SEED, Cond.GRASSY_TERRAIN)},
    -Ability.POISON_HEAL: "Poison Heal",
    Cond.POISON: "poison damage",
    Cond.TOXIC: "toxic damage",
    Cond.BURN: "burn damage",
    Ability.BAD_DREAMS: "Bad Dreams",
    Cond.PARTIALLY_TRAPPED: "trapping damage",
    Cond.SALT_CURE: "Salt Cure",
}
HAZARD_WORDS: dict[int, str] = {
    Cond.STEALTH_ROCK: "Stealth Rock",
    Cond.G_MAX_STEELSURGE: "Steelsurge",
    Cond.SPIKES: "Spikes",
}
_PLACES = {cause: place for place, cause in enumerate(CAUSE_WORDS)}


def _after(words: Sequence[str]) -> str:
    if len(words) > 2:
        words = [", ".join(words[:-1]) + ",", words[-1]]
    return f" after {' and '.join(words)}" if words else ""


def _cause_words(causes: Iterable[int]) -> list[str]:
    return [
        CAUSE_WORDS.get(cause) or f"{NAMES[abs(cause)].removeprefix('G-Max ')} {'damage' if cause > 0 else 'recovery'}"
        for cause in sorted(causes, key=lambda cause: _PLACES.get(cause, len(_PLACES)))
    ]


def _likelihood(chance: float, name: str) -> str:
    """A chance never rounds to 0 or to 100%."""
    return (
        f"guaranteed {name}"
        if chance == 1
        else f"{min(999, max(1, int(1000 * chance + 0.5))) / 10:g}% chance to {name}"
    )


def in_words(uses: int, chance: float, by_attacks: float, causes: Sequence[int], spikes: int, is_sum: bool) -> str:
    """`spikes` is the number of layers, or 0 in a generation that has only one."""
    if not uses:
        return ""
    layers = f"{spikes} layer{'s' * (spikes > 1)} of " if spikes else ""
    hazards = [layers * (each == Cond.SPIKES) + word for each, word in HAZARD_WORDS.items() if each in causes]
    others = _cause_words(cause for cause in causes if cause and cause not in HAZARD_WORDS)
    name = ("KO" if uses == 1 else f"KO in {uses} rounds") if is_sum else "OHKO" if uses == 1 else f"{uses}HKO"
    if uses > _MOST_USES_WITH_CHANCE and chance < 1:
        return f"possible {name}"
    if uses > 1 or not by_attacks or is_sum:
        return _likelihood(chance, name) + _after(hazards + others)
    # Whether the hit itself knocks out decides whether the defender gets to move.
    at_once = _likelihood(by_attacks, name) + _after(hazards)
    return at_once if chance == by_attacks else f"{at_once} ({_likelihood(chance, name)}{_after(others)})"
