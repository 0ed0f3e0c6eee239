"""What must be so, if a line names an ability, a raised power or a cause of damage or healing."""

from typing import Any, NamedTuple

from vecbattle.dex.ids import NAMES, Ability, Cond, Item

Keywords = dict[str, Any]


class Implied(NamedTuple):
    attacker: Keywords = {}  # noqa: RUF012
    defender: Keywords = {}  # noqa: RUF012
    field: Keywords = {}  # noqa: RUF012


_PARALYSED, _IDLE_ITEM = {"status": "par"}, {"item": "Shed Shell"}  # neither does anything at the end of a turn
BY_ABILITY = {
    **{
        ("attacker", name): Implied({"hp_percent": 33})
        for name in ("Blaze", "Overgrow", "Swarm", "Torrent", "Defeatist")
    },
    **{("attacker", name): Implied({"volatiles": [name]}) for name in ("Flash Fire", "Slow Start")},
    **{("attacker", name): Implied({"status": "brn"}) for name in ("Guts", "Flare Boost")},
    ("attacker", "Toxic Boost"): Implied({"status": "psn"}),
    ("attacker", "Analytic"): Implied(field={"moves_last": True}),
    ("attacker", "Rivalry"): Implied(defender={"gender": "M"}),
    ("attacker", "Stakeout"): Implied(defender={"switching_in": True}),
    ("defender", "Marvel Scale"): Implied(defender=_PARALYSED),
}
BY_MOVE = {
    "Brine": Implied(defender={"hp_percent": 50}),
    "Facade": Implied(_PARALYSED),
    "Payback": Implied(field={"moves_last": True}),
    **dict.fromkeys(("Hex", "Infernal Parade"), Implied(defender=_PARALYSED)),
    **dict.fromkeys(("Knock Off", "Poltergeist"), Implied(defender=_IDLE_ITEM)),
}
_IN_WEATHER = {
    -Ability.DRY_SKIN: "rain",
    -Ability.RAIN_DISH: "rain",
    -Ability.ICE_BODY: "snow",
    Ability.DRY_SKIN: "sun",
    Ability.SOLAR_POWER: "sun",
}
BY_CAUSE: dict[int, Implied] = {
    **{each: Implied(field={"weather": NAMES[each]}) for each in (Cond.SANDSTORM, Cond.HAIL)},
    **{each: Implied({}, {"ability": NAMES[abs(each)]}, {"weather": weather}) for each, weather in _IN_WEATHER.items()},
    **{
        each: Implied(defender={"item": NAMES[abs(each)]})
        for each in (-Item.LEFTOVERS, -Item.BLACK_SLUDGE, Item.BLACK_SLUDGE, Item.STICKY_BARB)
    },
    **{each: Implied(defender={"volatiles": [NAMES[each]]}) for each in (Cond.LEECH_SEED, Cond.SALT_CURE)},
    Cond.PARTIALLY_TRAPPED: Implied(defender={"volatiles": ["Bind"]}),
    Cond.NIGHTMARE: Implied(defender={"volatiles": ["Nightmare"], "status": "slp"}),
    -Cond.LEECH_SEED: Implied({"volatiles": ["Leech Seed"]}),
    -Cond.GRASSY_TERRAIN: Implied(field={"terrain": "grassy"}),
    -Ability.POISON_HEAL: Implied(defender={"ability": "Poison Heal", "status": "psn"}),
    Ability.BAD_DREAMS: Implied({"ability": "Bad Dreams"}, {"status": "slp"}),
    Cond.POISON: Implied(defender={"status": "psn"}),
    Cond.TOXIC: Implied(defender={"status": "tox"}),
    Cond.BURN: Implied(defender={"status": "brn"}),
}
