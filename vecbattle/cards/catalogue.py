"""Every supported card by id, and the engine's tables filled from them."""

from vecbattle.cards.definitions import Definition
from vecbattle.cards.engine import tables
from vecbattle.cards.engine.actions import finish
from vecbattle.cards.engine.language import AttackNamed, Call, Effect, Kind, Modifier, Operand, do
from vecbattle.cards.engine.state import NONE
from vecbattle.cards.engine.tables import COMPUTED, MAX_CARDS, Instruction
from vecbattle.cards.enums import CardType, EnergyType
from vecbattle.cards.pool import POOL
from vecbattle.cards.records import Attack, CardData, Skill
from vecbattle.cards.rules import GAME

CARDS = {card.id: card for card in sorted(POOL, key=lambda card: card.id)}
# Attacks are numbered in the order of their cards, so a new card with the next id changes no attack's.
ATTACKS = dict(enumerate((attack for card in CARDS.values() for attack in card.attacks), 1))


class _Assembler:
    """Writes programs, and all that they refer to, into the tables."""

    def __init__(self) -> None:
        self.steps = self.rules = 0
        self._expressions: dict[tuple[int, ...], int] = {}
        self._kinds: dict[Kind, int] = {}

    def operand(self, given: Operand) -> int:
        if isinstance(given, int):
            return given
        if isinstance(given, AttackNamed):
            (attack_id,) = (number for number, attack in ATTACKS.items() if attack.name == given.name)
            return attack_id
        if isinstance(given, Kind):
            return self._kind(given)
        if isinstance(given, Modifier):
            rule = tables.RULES[self.rules]
            rule.stat, rule.group, rule.amount = given.stat, self.operand(given.group), self.operand(given.amount)
            self.rules += 1
            return self.rules - 1
        encoded = self._encoded(given)
        number = self._expressions.setdefault(encoded, len(self._expressions))
        _write(tables.EXPRESSIONS[number], encoded)
        return COMPUTED + number

    def _kind(self, kind: Kind) -> int:
        if kind not in self._kinds:
            self._kinds[kind] = len(self._kinds) + 1
            for card in CARDS.values():
                tables.KINDS[self._kinds[kind] * MAX_CARDS + card.id] = bool(kind.includes(card))
        return self._kinds[kind]

    def _encoded(self, call: Call) -> tuple[int, ...]:
        return (call.function, *map(self.operand, call.operands))

    def program(self, effect: Effect) -> int:
        start = self.steps
        for call in effect.steps:
            _write(tables.STEPS[self.steps], self._encoded(call))
            self.steps += 1
        return start


def _write(instruction: Instruction, encoded: tuple[int, ...]) -> None:
    instruction.function = encoded[0]
    for index, operand in enumerate(encoded[1:]):
        instruction.operands[index] = operand


def _write_printed(card: Definition, names: dict[str | None, int]) -> None:
    facts = tables.FACTS[card.id]
    facts.card_type, facts.type, facts.hp, facts.retreat = card.card_type, card.type, card.hp, card.retreat
    facts.weakness, facts.resistance = card.weakness or NONE, card.resistance or NONE
    facts.basic, facts.tera = card.stage == 0, "tera" in card.tags
    facts.prizes = 1 + len(card.tags & {"ex", "mega"})
    facts.name, facts.evolves_from = names[card.name], names[card.evolves_from]
    if card.stage == 2:
        facts.basic_stage = names[CARDS[facts.evolves_from].evolves_from]


def _fill_tables() -> _Assembler:
    assembler, attack_id = _Assembler(), 1
    assembler.program(GAME)
    names: dict[str | None, int] = {None: 0} | {card.name: card.id for card in reversed(CARDS.values())}
    limited: dict[str, int] = {}
    for card in CARDS.values():
        _write_printed(card, names)
        facts = tables.FACTS[card.id]
        if text := card.text:
            facts.first_rule = assembler.rules
            for rule in text.rules:
                assembler.operand(rule)
                facts.stats |= 1 << rule.stat
            facts.end_rule = assembler.rules
            if text.timing:
                facts.timing, facts.needs = text.timing, assembler.operand(text.effect.possible)
                facts.program = assembler.program(do(text.effect, finish()))
            if text.once_by_name:
                facts.name_limit = 1 << limited.setdefault(text.name, len(limited))
        facts.first_attack = attack_id
        for attack in card.attacks:
            tables.ATTACKS[attack_id].program = assembler.program(do(attack.effect, finish()))
            for energy_type in attack.cost:
                tables.ATTACKS[attack_id].cost[energy_type] += 1
            attack_id += 1
        facts.end_attack = attack_id
    return assembler


ASSEMBLED = _fill_tables()


def _card_data(card: Definition) -> CardData:
    facts = tables.FACTS[card.id]
    return CardData(
        cardId=card.id,
        name=card.name,
        cardType=card.card_type,
        retreatCost=card.retreat,
        hp=card.hp,
        weakness=card.weakness,
        resistance=card.resistance,
        energyType=EnergyType.COLORLESS if card.card_type == CardType.SPECIAL_ENERGY else card.type,
        basic=card.stage == 0,
        stage1=card.stage == 1,
        stage2=card.stage == 2,
        ex="ex" in card.tags,
        megaEx="mega" in card.tags,
        tera="tera" in card.tags,
        aceSpec="ace_spec" in card.tags,
        evolvesFrom=card.evolves_from,
        skills=[Skill(card.text.name, card.text.wording)] if card.text else [],
        attacks=list(range(facts.first_attack, facts.end_attack)),
    )


def all_card_data() -> list[CardData]:
    """Every supported card, in order of id. The ids start at 1."""
    return list(map(_card_data, CARDS.values()))


def all_attack() -> list[Attack]:
    """Every attack, in order of id. The ids start at 1."""
    return [Attack(number, each.name, each.wording, each.damage, list(each.cost)) for number, each in ATTACKS.items()]
