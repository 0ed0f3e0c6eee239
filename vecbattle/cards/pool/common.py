"""Texts that several Pokémon share."""

from vecbattle.cards.definitions import AttackText
from vecbattle.cards.engine.language import AttackNamed, Modifier, when
from vecbattle.cards.engine.steps import EFFECTS_ON_TARGET, damage
from vecbattle.cards.engine.tables import Stat
from vecbattle.cards.engine.values import affected, count, stadium_is
from vecbattle.cards.kinds import named, with_ability
from vecbattle.cards.pieces import DISCARD, THEIR_ACTIVE, THIS, in_my_next_turn, in_their_next_turn, opponent, switch
from vecbattle.cards.pool.writing import attack, passive

FESTIVAL_LEAD = passive(
    "Festival Lead",
    "While Festival Grounds is in play, it may use its attack twice, even across a Knock Out.",
    Modifier(Stat.ATTACKS_TWICE, THIS, stadium_is(named("Festival Grounds"))),
)
HIDE_N_SNEAK = passive(
    "Hide 'n' Sneak",
    "Opposing attacks and Abilities have no effect on it, other than damage.",
    Modifier(Stat.SAFE_FROM_ATTACK_EFFECTS, THIS),
    Modifier(Stat.SAFE_FROM_ABILITIES, THIS),
)
SNEAKS_IN_DISCARD = count(DISCARD, with_ability("Hide 'n' Sneak"))


def with_recoil(name: str, cost: str, amount: int, recoil: int) -> AttackText:
    return attack(name, cost, amount, f"It takes {recoil} damage too.", damage(THIS, recoil))


def then_resting(name: str, cost: str, amount: int) -> AttackText:
    return attack(name, cost, amount, "It cannot attack in your next turn.", in_my_next_turn(Stat.CANNOT_ATTACK))


def not_twice_running(name: str, cost: str, amount: int) -> AttackText:
    lock = in_my_next_turn(Stat.LOCKED_ATTACK, AttackNamed(name))
    return attack(name, cost, amount, "It cannot repeat this attack in your next turn.", lock)


def trapping(name: str, cost: str, amount: int) -> AttackText:
    trap = in_their_next_turn(THEIR_ACTIVE, Stat.CANNOT_RETREAT)
    return attack(name, cost, amount, "The target cannot retreat in the opponent's next turn.", trap)


def piercing(name: str, cost: str, amount: int) -> AttackText:
    return attack(name, cost, amount, "The damage ignores effects on the target.", ignoring=EFFECTS_ON_TARGET)


def then_switching(name: str, cost: str, amount: int = 0) -> AttackText:
    return attack(name, cost, amount, "It trades places with one of your Bench.", switch())


def forcing_out(name: str, cost: str, amount: int) -> AttackText:
    wording = "The opponent must trade their Active for a Benched Pokémon of their choice."
    return attack(name, cost, amount, wording, when(affected(THEIR_ACTIVE), opponent(switch())))
