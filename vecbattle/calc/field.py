"""Everything about a damage question but its two Pokémon and its move."""

from dataclasses import dataclass, field
from itertools import compress

from vecbattle.batch.checks import checked_flag
from vecbattle.calc.layout import HIT_LIMIT, FieldSetup, MoveOrder
from vecbattle.calc.pokemon import named
from vecbattle.calc.setup import HAZARDS
from vecbattle.dex.ids import Cond
from vecbattle.dex.spreads import whole_number
from vecbattle.teams.convert import NUMBERINGS
from vecbattle.teams.sets import FIELD_CHECKS

WEATHERS = {
    word: weather
    for weather, words in {
        Cond.SUN: "sun sunnyday",
        Cond.RAIN: "rain raindance",
        Cond.SANDSTORM: "sand sandstorm",
        Cond.SNOW: "snow snowscape",
        Cond.HAIL: "hail",
        Cond.DESOLATE_LAND: "harshsunshine desolateland",
        Cond.PRIMORDIAL_SEA: "heavyrain primordialsea",
        Cond.DELTA_STREAM: "strongwinds deltastream",
    }.items()
    for word in words.split()
}
TERRAINS = {
    word + ending: getattr(Cond, f"{word.upper()}_TERRAIN")
    for ending in ("", "terrain")
    for word in ("electric", "grassy", "misty", "psychic")
}
# For each keyword, its condition and whose side it is on.
SWITCHES = {
    "reflect": (Cond.REFLECT, 1),
    "light_screen": (Cond.LIGHT_SCREEN, 1),
    "aurora_veil": (Cond.AURORA_VEIL, 1),
    "attacker_tailwind": (Cond.TAILWIND, 0),
    "defender_tailwind": (Cond.TAILWIND, 1),
    "gravity": (Cond.GRAVITY, 0),
    "magic_room": (Cond.MAGIC_ROOM, 0),
    "trick_room": (Cond.TRICK_ROOM, 0),
    "wonder_room": (Cond.WONDER_ROOM, 0),
}
_MOST_SPIKES = 3


@dataclass(frozen=True, kw_only=True)
class Field:
    """docs/calculator.md explains each keyword. Screens and hazards are on the defender's side."""

    weather: str | None = None
    terrain: str | None = None
    reflect: bool = False
    light_screen: bool = False
    aurora_veil: bool = False
    critical: bool = False
    z_move: bool = False
    hit_count: int | None = None
    moves_last: bool | None = None
    attacker_tailwind: bool = False
    defender_tailwind: bool = False
    gravity: bool = False
    magic_room: bool = False
    trick_room: bool = False
    wonder_room: bool = False
    doubles: bool = False
    spread: bool = True
    helping_hand: bool = False
    attacker_ally: str | None = None
    defender_ally: str | None = None
    stealth_rock: bool = False
    steelsurge: bool = False
    spikes: int = 0
    _setup: FieldSetup = field(init=False, repr=False, compare=False, default_factory=FieldSetup)

    def __post_init__(self) -> None:
        setup = self._setup
        conditions = [placed for name, placed in SWITCHES.items() if checked_flag(name, getattr(self, name))]
        if self.weather:
            conditions.append((named("weather", self.weather, WEATHERS), 0))
        if self.terrain:
            conditions.append((named("terrain", self.terrain, TERRAINS), 0))
        setup.spikes = whole_number("spikes", self.spikes, 0, _MOST_SPIKES)
        laid = (
            checked_flag("stealth_rock", self.stealth_rock),
            checked_flag("steelsurge", self.steelsurge),
            self.spikes,
        )
        conditions += [(hazard, 1) for hazard in compress(HAZARDS, laid)]
        setup.has_hazards = any(laid)
        setup.count = len(conditions)
        for index, (condition, side) in enumerate(conditions):
            setup.conditions[index], setup.sides[index] = condition, side
        for name in ("critical", "z_move", "doubles", "helping_hand"):
            setattr(setup, name, checked_flag(name, getattr(self, name)))
        setup.single_target = not checked_flag("spread", self.spread)
        if self.hit_count is not None:
            setup.hit_count = whole_number("hit_count", self.hit_count, 1, HIT_LIMIT)
        if self.moves_last is not None:
            setup.order = MoveOrder.LAST if checked_flag("moves_last", self.moves_last) else MoveOrder.FIRST
        for side, ability in enumerate((self.attacker_ally, self.defender_ally)):
            if ability and not self.doubles:
                raise ValueError(f"an ally with {ability} needs doubles=True")
            setup.allies[side] = NUMBERINGS["ability"](FIELD_CHECKS["ability"](ability or ""))  # type: ignore[assignment]


def setup_of(given: Field) -> FieldSetup:
    return given._setup
