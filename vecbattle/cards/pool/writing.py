"""The forms that the pool's cards are written in."""

from vecbattle.cards.definitions import TYPE_LETTERS, AttackText, Definition, Text
from vecbattle.cards.engine.language import Effect, Modifier, Value, do
from vecbattle.cards.engine.steps import use_up_name
from vecbattle.cards.engine.tables import Timing
from vecbattle.cards.enums import CardType, EnergyType
from vecbattle.cards.pieces import hit, may


def pokemon(
    card_id: int,
    name: str,
    printed_in: str,
    hp: int,
    types: str,
    retreat: int,
    *texts: Text | AttackText,
    stage: int = 0,
    evolves_from: str | None = None,
    tags: str = "",
) -> Definition:
    """`types` is the letters of its type, then of its Weakness and its Resistance if it has them."""
    weakness, resistance = (TYPE_LETTERS.get(types[index : index + 1]) for index in (1, 2))
    return Definition(
        card_id,
        name,
        printed_in,
        CardType.POKEMON,
        text=next((text for text in texts if isinstance(text, Text)), None),
        type=TYPE_LETTERS[types[0]],
        tags=frozenset(tags.split()),
        hp=hp,
        stage=stage or int(evolves_from is not None),
        evolves_from=evolves_from,
        weakness=weakness,
        resistance=resistance,
        retreat=retreat,
        attacks=tuple(text for text in texts if isinstance(text, AttackText)),
    )


def attack(
    name: str,
    cost: str,
    damage: int = 0,
    wording: str = "",
    *after: Effect,
    before: Effect | None = None,
    plus: int | Value = 0,
    times: int | Value = 1,
    ignoring: int = 0,
) -> AttackText:
    """Does `before`, then `damage * times + plus` to the opponent's Active, then `after`."""
    blow = hit(damage * times + plus, ignoring) if damage else do()
    return AttackText(
        name, tuple(map(TYPE_LETTERS.__getitem__, cost)), damage, wording, do(before or do(), blow, *after)
    )


def ability(name: str, wording: str, *effects: Effect, on: Timing = Timing.USED, once_by_name: bool = False) -> Text:
    """By default, one that its player may use once a turn. Those that fire on being played are optional too."""
    effect = do(*effects, use_up_name()) if once_by_name else do(*effects)
    is_optional = on in (Timing.BENCHED, Timing.EVOLVED)
    return Text(name, wording, on, may(effect) if is_optional else effect, once_by_name=once_by_name)


def passive(name: str, wording: str, *rules: Modifier) -> Text:
    return Text(name, wording, rules=rules)


class Printer:
    """Makes Trainers or Energy of one type, whose effects run at one timing unless a card names another."""

    def __init__(self, card_type: CardType, timing: Timing) -> None:
        self._card_type, self._timing = card_type, timing

    def __call__(
        self,
        card_id: int,
        name: str,
        printed_in: str,
        wording: str,
        *parts: Effect | Modifier,
        on: Timing | None = None,
        provides: EnergyType = EnergyType.COLORLESS,
        tags: str = "",
    ) -> Definition:
        effects = [part for part in parts if isinstance(part, Effect)]
        rules = tuple(part for part in parts if isinstance(part, Modifier))
        text = Text(name, wording, on or self._timing if effects else Timing.NEVER, do(*effects), rules)
        return Definition(card_id, name, printed_in, self._card_type, text, provides, frozenset(tags.split()))


item = Printer(CardType.ITEM, Timing.PLAYED)
supporter = Printer(CardType.SUPPORTER, Timing.PLAYED)
stadium = Printer(CardType.STADIUM, Timing.USED)
tool = Printer(CardType.TOOL, Timing.DAMAGED)
special_energy = Printer(CardType.SPECIAL_ENERGY, Timing.ATTACHED)
