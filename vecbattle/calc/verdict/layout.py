"""A verdict's question, its working memory and its answer, as compiled code sees them.

A *round* is one use of each of the question's attacks, of which there is usually one.
"""

from enum import IntEnum
from typing import Annotated

from vecbattle.calc.layout import ROLL_LIMIT, CalcWorkspace, DamageSummary, FieldSetup, HitRolls, QueryInputs
from vecbattle.calc.verdict.shortfalls import Shortfalls
from vecbattle.dex.layout import MoveData
from vecbattle.engine.state.battle import Battle
from vecbattle.engine.state.records import Log
from vecbattle.jit import F64, I16, I32, U8, Array, Flag, Pointer, Struct

ATTACK_LIMIT = 8
BRANCH_LIMIT = 1024
CAUSE_LIMIT = 12
STEPS_PER_ATTACK = 16  # more than any move has hits


class Options(Struct):
    attacks: I32  # in a round
    rounds: I32
    until_possible: Flag  # stop at the first round that can knock out
    only_chance: Flag  # of an answer, nothing else is wanted but its rounds
    accuracy: Flag
    critical_hits: Flag
    varying_hits: Flag
    without_defenders_item: Flag
    without_secondaries: Flag


class Answer(Struct):
    chance: F64
    chance_by_attacks: F64  # before the last turn ends
    rounds: I32  # that were played
    too_varied: Flag  # there was no room for all the branches
    is_overkill: Flag  # the first attack would have knocked out from full HP
    rolls_change: Flag  # from one use to another
    causes: Annotated[Array[I16], CAUSE_LIMIT]  # what else hurt the defender, or if negative healed it


class Attack(Struct):
    move: I32
    record: I32  # its user's, among the attackers
    user: U8
    ends_turn: Flag


class Moment(Struct):
    """A battle before an attack, or between two of its hits. The HP that the hits take is kept apart from it."""

    battle: Battle
    move: MoveData  # between hits
    step: I32  # the attacks made so far times STEPS_PER_ATTACK, plus the hits of this one
    planned: I32  # hits
    accuracy: F64
    is_behind_substitute: Flag  # that HP is the Substitute's, and the defender's own stays in the battle


class Branch(Struct):
    """A moment that can be reached, and the range of HP that the defender can have in it."""

    moment: Moment
    low: I32
    high: I32
    in_use: Flag


class NextHit(Struct):
    """The hit that comes next in a moment, for one amount of HP."""

    moment: Moment
    ordinary: HitRolls
    critical: HitRolls
    critical_chance: F64
    lands: Flag
    is_shielded: Flag  # by a Substitute whose HP stays in the battle
    is_above_half: Flag  # the defender's HP, if something reacts to its falling to half
    is_remembered: Flag  # the battle keeps how much it dealt, so each roll leads to a moment of its own


class Luck(Struct):
    """How a hit turns out, but for its roll."""

    lands: Flag
    critical: Flag
    is_last: Flag


class Fate(IntEnum):
    STANDING, FELL_TO_ATTACK, FELL_LATER = range(3)


class Outcome(Struct):
    moment: Moment
    hp: I32
    fate: U8
    holds_for_less: Flag  # nothing looked at the HP, so any lower amount that is left would fare alike


class Rolls(Struct):
    """Each different damage once, from the weakest."""

    count: I32
    damage: Annotated[Array[I32], ROLL_LIMIT]
    index: Annotated[Array[I32], ROLL_LIMIT]  # of a roll that deals it
    chance: Annotated[Array[F64], ROLL_LIMIT]


class Remainder(Struct):
    """An amount of HP that a hit can leave by subtraction alone. All that are fatal count as 0."""

    chance: F64
    left: I32


class Deal(Struct):
    """Some of `Playout.rolls`, to be dealt to some of a branch's amounts of HP. Both ranges include their ends."""

    row: I32
    low: I32
    high: I32
    first: I32
    last: I32


class Memory(Struct):
    """Arrays that Python lends. `odds` has a row for each branch, which is all zeros outside the branch's range."""

    branches: Pointer[Array[Branch]]
    odds: Pointer[Array[F64]]
    remainders: Pointer[Array[Remainder]]
    log: Pointer[Log]  # if set, answers get their causes
    summaries: Pointer[Array[DamageSummary]]  # of the questions' rolls, if those are known
    row_length: I32


class Timeline(Struct):
    """The one battle that the short cut plays, which is `work.played`, and its latest hit."""

    before: Battle  # that hit
    hit: HitRolls
    other_hit: HitRolls
    shortfalls: Shortfalls  # of the hits since the defender could have only one amount of HP
    low: I32  # the HP that the strongest rolls leave, which can be below 0
    high: I32
    weakest: I32
    strongest: I32
    change: I32  # in HP beyond the hit's damage
    fatal: I32  # the most HP that the hit can leave, and the rest of the turn take
    cap: I32  # on the HP that the turn ends with
    highest_alike: I32  # the most HP for which all this is known to hold
    margin: I32  # by which the strongest rolls knock out; below 0 if they do not
    planned: I32  # hits
    lands: Flag
    goes_on: Flag  # another hit follows
    is_plain: Flag  # nothing after the hit looked at the HP
    has_food: Flag  # which may heal only those with little HP
    is_behind_substitute: Flag  # `low` and `high` are its HP


class Playout(Struct):
    """One thread's working memory."""

    work: CalcWorkspace
    inputs: QueryInputs
    options: Options
    memory: Memory
    setup: FieldSetup
    answer: Answer
    attacks: Annotated[Array[Attack], ATTACK_LIMIT]
    timeline: Timeline
    hit: NextHit
    other_hit: NextHit
    outcome: Outcome
    other_outcome: Outcome
    rolls: Rolls
    luck: Luck
    deal: Deal
    branch_count: I32  # none in use lies beyond
    rows_cleared: I32
    runs: I32  # of HP that the latest step treated alike
    change: I32  # in HP beyond the hit's damage, for the latest run
    fell_to_attack: F64  # in this round
    fell_later: F64
    first_rolls: I32  # the first hit's weakest and strongest added up; -1 before it
    anything_landed: Flag
