"""The dataclasses of the agents' API, whose names and field order that API fixes."""

from dataclasses import dataclass

from vecbattle.cards.enums import (
    AreaType,
    CardType,
    EnergyType,
    LogType,
    OptionType,
    SelectContext,
    SelectType,
    SpecialConditionType,
)


@dataclass
class Card:
    """`id` says which card it is, and `serial` which copy."""

    id: int
    serial: int
    playerIndex: int


@dataclass
class Pokemon:
    """A Pokémon in play. `energies` has one entry for each unit, and `preEvolution` starts with the Basic."""

    id: int
    serial: int
    hp: int
    maxHp: int
    appearThisTurn: bool
    energies: list[EnergyType]
    energyCards: list[Card]
    tools: list[Card]
    preEvolution: list[Card]


@dataclass
class PlayerState:
    """One side of the table. A face-down card is None, and so is the opponent's hand."""

    active: list[Pokemon | None]
    bench: list[Pokemon]
    benchMax: int
    deckCount: int
    discard: list[Card]
    prize: list[Card | None]
    handCount: int
    hand: list[Card] | None
    poisoned: bool
    burned: bool
    asleep: bool
    paralyzed: bool
    confused: bool


@dataclass
class State:
    """The table as player `yourIndex` sees it. `result` is the winner, 2 for a draw, or -1 while the game runs."""

    turn: int
    turnActionCount: int
    yourIndex: int
    firstPlayer: int
    supporterPlayed: bool
    stadiumPlayed: bool
    energyAttached: bool
    retreated: bool
    result: int
    stadium: list[Card]
    looking: list[Card | None] | None
    players: list[PlayerState]


@dataclass
class Option:
    """One possible answer."""

    type: OptionType
    number: int | None = None
    area: AreaType | None = None
    index: int | None = None
    playerIndex: int | None = None
    toolIndex: int | None = None
    energyIndex: int | None = None
    count: int | None = None
    inPlayArea: AreaType | None = None
    inPlayIndex: int | None = None
    attackId: int | None = None
    cardId: int | None = None
    serial: int | None = None
    specialConditionType: SpecialConditionType | None = None


@dataclass
class SelectData:
    """A question. The reply is a list of `minCount` to `maxCount` different positions in `option`."""

    type: SelectType
    context: SelectContext
    minCount: int
    maxCount: int
    remainDamageCounter: int
    remainEnergyCost: int
    option: list[Option]
    deck: list[Card] | None
    contextCard: Card | None
    effect: Card | None


@dataclass
class Log:
    """One thing that happened."""

    type: LogType
    playerIndex: int | None = None
    hasBasicPokemon: bool | None = None
    cardId: int | None = None
    serial: int | None = None
    fromArea: AreaType | None = None
    toArea: AreaType | None = None
    cardIdActive: int | None = None
    serialActive: int | None = None
    cardIdBench: int | None = None
    serialBench: int | None = None
    cardIdBefore: int | None = None
    serialBefore: int | None = None
    cardIdAfter: int | None = None
    serialAfter: int | None = None
    cardIdTarget: int | None = None
    serialTarget: int | None = None
    attackId: int | None = None
    value: int | None = None
    putDamageCounter: bool | None = None
    isRecover: bool | None = None
    head: bool | None = None
    result: int | None = None
    reason: int | None = None


@dataclass
class Observation:
    """What an agent is given. The opening call, which asks for a deck, has no `select` and no `current`."""

    select: SelectData | None
    logs: list[Log]
    current: State | None
    search_begin_input: str | None = None


@dataclass
class SearchState:
    """A position in a search."""

    observation: Observation
    searchId: int


@dataclass
class ApiResult:
    """Part of the API, though no function here returns one: errors are raised."""

    state: SearchState | None
    error: int


@dataclass
class Skill:
    """An Ability, or the text of a Trainer or a Special Energy."""

    name: str
    text: str


@dataclass
class CardData:
    """What is printed on a card."""

    cardId: int
    name: str
    cardType: CardType
    retreatCost: int
    hp: int
    weakness: EnergyType | None
    resistance: EnergyType | None
    energyType: EnergyType
    basic: bool
    stage1: bool
    stage2: bool
    ex: bool
    megaEx: bool
    tera: bool
    aceSpec: bool
    evolvesFrom: str | None
    skills: list[Skill]
    attacks: list[int]


@dataclass
class Attack:
    """`damage` is the printed number, and `energies` the cost."""

    attackId: int
    name: str
    text: str
    damage: int
    energies: list[EnergyType]
