"""How a card is written down. The cards themselves are in `pool`."""

from dataclasses import dataclass, field

from vecbattle.cards.engine.language import Effect, Modifier, do
from vecbattle.cards.engine.tables import Timing
from vecbattle.cards.enums import CardType, EnergyType

TYPE_LETTERS = {letter: EnergyType(number) for number, letter in enumerate("CGRWLPFDMN")}


@dataclass(frozen=True)
class Text:
    """An Ability, or what a Trainer or a Special Energy does."""

    name: str
    wording: str
    timing: Timing = Timing.NEVER
    effect: Effect = field(default_factory=do)
    rules: tuple[Modifier, ...] = ()
    once_by_name: bool = False


@dataclass(frozen=True)
class AttackText:
    name: str
    cost: tuple[EnergyType, ...]
    damage: int
    wording: str
    effect: Effect


@dataclass(frozen=True)
class Definition:
    id: int
    name: str
    printed_in: str  # as in "TEF 25 186, PRE 176"
    card_type: CardType
    text: Text | None = None
    type: EnergyType = EnergyType.COLORLESS  # for Energy, what it provides
    tags: frozenset[str] = frozenset()
    hp: int = 0
    stage: int | None = None
    evolves_from: str | None = None
    weakness: EnergyType | None = None
    resistance: EnergyType | None = None
    retreat: int = 0
    attacks: tuple[AttackText, ...] = ()

    @property
    def printings(self) -> list[tuple[str, str]]:
        sets = map(str.split, self.printed_in.split(","))
        return [(code, number) for code, *numbers in sets for number in numbers]
