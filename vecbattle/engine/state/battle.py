"""A battle: one flat struct with its random generator inside, so that a copy is a clone.

Pokémon refer to each other by id: 1 to 6 for p1's in team order, 7 to 12 for p2's and so on, and 0 for nobody. In a
large shape each side has 24 ids.
A *group* is a list of up to six ids, packed into an integer.
"""

from enum import IntEnum, auto
from typing import Annotated

from vecbattle.dex.events import EVENT_WORDS
from vecbattle.dex.formats import Rules
from vecbattle.dex.layout import MoveData
from vecbattle.dex.shapes import LARGE, LARGE_SIZE
from vecbattle.dex.variants import SHAPE
from vecbattle.jit import (
    F64,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    Array,
    Flag,
    Larger,
    Pointer,
    Struct,
    address_of,
    inlined,
    null,
    prefetch,
    shared,
    size_of,
    struct_at,
)
from vecbattle.jit.structs import CACHE_LINE
from vecbattle.teams.builds import LARGER_LIST, MOVE_SLOTS, TEAM_SIZE, Build

SLOT_LIMIT, CENTRE = 3, 1
MAX_SLOTS = 2  # in singles and doubles, which is what observations and search are laid out for
CONDITION_LIMIT = 63
QUEUE_LIMIT = 25  # also makes `Battle.mons` start on a cache line
MOVE_LIMIT = 16
DRAW_LIMIT = 256
PLAIN_SWITCH = -1  # as a switch flag, which is otherwise the move that asked for the switch
LARGER_QUEUE = Larger(LARGE, 2 * LARGE_SIZE + 1)  # at team preview, each Pokémon has an action
_LARGER_TEAMS = Larger(LARGE, 2 * LARGE_SIZE)
_Ids = Annotated[I32, Larger(LARGE, I64)]  # a group, or a bit for each id
_EarlyIds = Annotated[I16, Larger(LARGE, I64)]
_MoveBits = Annotated[U8, Larger(LARGE, U32)]


class Secrecy(IntEnum):
    """Whether a Pokémon is trapped, or a move disabled, and whether its player is told."""

    NO, OPENLY, SECRETLY = range(3)


class Staleness(IntEnum):
    """Endless Battle Clause's mark on a Pokémon that could keep a battle going for ever, and who brought that about."""

    FRESH, INTERNAL, EXTERNAL = range(3)


class Winner(IntEnum):
    NOT_YET, P1, P2, TIE, P3, P4 = range(-1, 5)


class Phase(IntEnum):
    """What a player is asked for."""

    WAIT, MOVE, SWITCH, TEAM_PREVIEW = range(4)


class Gimmick(IntEnum):
    """What a Pokémon can do along with its move. The first five are in the order of poke-env's actions."""

    NONE, MEGA, Z_MOVE, DYNAMAX, TERA, ULTRA = range(6)


GIMMICK_WORDS = ("", "mega", "zmove", "dynamax", "terastallize", "ultra")  # as a choice spells each


class Act(IntEnum):
    PASS = 0
    TEAM = auto()
    START = auto()
    INSTANT_SWITCH = auto()
    BEFORE_TURN = auto()
    BEFORE_TURN_MOVE = auto()
    REVIVE = auto()
    RUN_SWITCH = auto()
    SWITCH = auto()
    MEGA_EVOLVE = auto()
    DYNAMAX = auto()
    TERASTALLIZE = auto()
    PRIORITY_CHARGE = auto()
    SHIFT = auto()
    MOVE = auto()
    CUSTAP = auto()  # before Gen 5, an item's chance to bring its holder's move forward
    WHITE_HERB = auto()  # in Champions, it acts between moves
    RESIDUAL = auto()


class EffectState(Struct):
    """What an effect remembers while it is in play. `count`, `tally`, `move` and `flag` are its own to use."""

    count: I64
    effect: I16  # 0 once a condition has ended
    cause: I16
    move: Annotated[I16, Larger(LARGE, I32)]  # Dynamax keeps a bit for each move slot here
    age: U16  # states are numbered as they start
    duration: I8
    tally: I8
    flag: Flag
    source: U8
    source_place: U8
    side: U8
    next: U8
    has_answered: Flag  # Showdown files a field or slot condition differently once it has answered a broadcast


class ConditionList(Struct):
    """A holder's conditions, oldest first, linked through `Battle.conditions`."""

    sieve: U32  # bit `condition % 32` for each, which rules out most searches
    first: U8


class MoveSlot(Struct):
    move: I16
    pp: I8  # Gen 1 can take it below 0 in Custom Game
    max_pp: U8
    target: U8
    disabled: U8  # a Secrecy
    used: Flag
    conditional: Flag  # whether it can be chosen, or its target, depends on the situation


class OwnSlot(Struct):
    """What a move slot held before Transform or Mimic filled it."""

    move: I16
    pp: I8
    max_pp: U8


class Mon(Struct):
    """Exactly six cache lines. With any more, every Pokémon's busy fields would straddle lines."""

    hears: Annotated[Array[I64], EVENT_WORDS]
    overhears: Annotated[Array[I64], EVENT_WORDS]
    conditions_hear: Annotated[Array[I64], EVENT_WORDS]  # the part of `hears` that is not its status, ability or item
    volatiles: ConditionList
    boosts: Annotated[Array[I8], 8]

    # Options and observations read only the next two cache lines of a benched Pokémon.
    hp: I32
    max_hp: I32
    moves: Annotated[Array[MoveSlot], MOVE_SLOTS, LARGER_LIST]
    species: I16
    shown_species: I16  # in its details
    level: I16
    ability: I16
    item: I16
    status: I16
    types: I16
    id: U8
    side: U8
    position: U8
    is_active: Flag
    fainted: Flag
    terastallized: U8  # the type
    added_type: U8
    illusion: U8
    transformed: Flag
    force_switch: Flag

    stats: Annotated[Array[I32], 6]
    speed: I32  # as last worked out, which is what every sort reads
    stats_altered: Flag
    borrowed_slots: _MoveBits  # a bit for each slot that Transform or Mimic has filled
    tera_type: U8
    gender: U8
    switch_flag: I16  # only `mark_for_switch` sets it
    last_move: I16
    last_base_move: I16  # what Z-Power or Dynamax made it from
    move_result: I16  # an outcome
    last_move_result: I16
    apparent_types: I16
    active_turns: I16
    move_actions: I16
    times_attacked: I16
    base_species: I16
    hp_after_hurt: I32  # this turn; 0 if it was not hurt
    hp_at_start: I32  # of a switch-in or the end of the turn
    last_hit_damage: I32
    last_foe_damage: I32
    foe_attacks: Annotated[U32, Larger(LARGE, I64)]  # see attackers.py
    attackers: _Ids  # a bit for each id
    hurt_by_this_turn: _Ids  # likewise
    attacked_this_turn: Flag  # by a foe, with damage
    last_type_used: U8
    last_target_loc: I8
    last_move_target: U8  # a Target, as it was once the move had been modified
    entry_rank: U8  # its place by speed when Pokémon last came in
    trapped: U8  # a Secrecy
    maybe_trapped: Flag
    maybe_disabled: Flag
    maybe_locked: Flag
    known_type: Flag
    newly_switched: Flag
    used_item_this_turn: Flag
    stats_raised_this_turn: Flag
    stats_lowered_this_turn: Flag
    prankster_boosted: Flag
    faint_queued: Flag
    being_called_back: Flag
    leaving_announced: Flag
    can_tera: Flag
    tera_suspended: Flag
    staleness: U8
    volatile_staleness: U8
    base_ability: I16
    weight: I16
    attacks_taken: Annotated[Array[Annotated[U16, Larger(LARGE, U32)]], 3]  # see attackers.py

    ability_state: EffectState
    item_state: EffectState
    status_state: EffectState

    stellar_spent: U32  # a bit for each type
    last_item: I16
    mega_forme: I16  # what it could become, unless its side has used that up
    stats_species: I16  # whose stats its player is shown
    item_was_given: Flag
    ate_berry: Flag
    reverts_on_faint: Flag
    cure_shown: I8  # Natural Cure: 1 yes, -1 no, 0 undecided
    once_used: U8  # a bit for each ability that works once a battle
    hero_announced: Flag
    item_knocked_off: Flag  # before Gen 5, that keeps it from trading items
    loafs_next: Flag  # Truant, in Gen 3
    own_moves: Annotated[Array[OwnSlot], MOVE_SLOTS, LARGER_LIST]  # what the borrowed slots held
    build: Build


class Action(Struct):
    speed: I32
    move: I16
    cause: I16
    order: I16
    priority: I16  # in tenths
    kind: U8
    mon: U8
    target: U8  # who comes in, or who stood at `target_loc` when the move was chosen
    target_loc: I8  # 1 and 2 are the foes' slots, -1 and -2 the user's side's
    move_slot: U8  # counted from 1, where moves are chosen by slot; 0 for a forced move
    move_priority: I8
    fraction: I8
    prankster_boosted: Flag
    ignore_ability: Flag  # inherited from the move that is its cause
    gimmick: U8  # `DYNAMAX` for every Max Move


class SlotRequest(Struct):
    """What a request says about one active Pokémon."""

    moves: Annotated[Array[I16], MOVE_SLOTS, LARGER_LIST]
    powered_moves: Annotated[Array[I16], MOVE_SLOTS, LARGER_LIST]  # the Z-Move or Max Move for each, or 0
    targets: Annotated[Array[U8], MOVE_SLOTS, LARGER_LIST]
    disabled: Annotated[Array[Flag], MOVE_SLOTS, LARGER_LIST]
    refused: Annotated[Array[Flag], MOVE_SLOTS, LARGER_LIST]
    count: U8
    locked: Flag  # its one move is forced on it
    struggling: Flag
    trapped: Flag
    maybe_trapped: Flag
    maybe_disabled: Flag
    maybe_locked: Flag
    can_tera: Flag
    gimmicks: U8  # a bit for each other `Gimmick` on offer
    withdrawn: U8  # likewise, for those taken back once every move turned out to be disabled
    has_max_moves: Flag  # it is Dynamaxed, or can be
    max_moves_disabled: _MoveBits  # a bit for each
    must_switch: Flag


class Request(Struct):
    phase: U8
    no_cancel: Flag
    updated: Flag  # it has been revised since it was first made
    unsent: Flag  # for whoever sends requests to clear
    slots: Annotated[Array[SlotRequest], SLOT_LIMIT]


class Choice(Struct):
    """A player's answer so far."""

    count: U8
    switches_left: U8
    passes_left: U8
    gimmicks: U8  # a bit for each that a slot has chosen to start
    cant_undo: Flag
    unannounced_struggles: U8  # a bit for each slot, for whoever tells the player to clear
    chosen_mons: I32  # a group: who is to come in, or the team's order
    long_order: Annotated[Array[U8], 0, Larger(LARGE, LARGE_SIZE + 1)]  # a large shape's order: a count, then the ids
    actions: Annotated[Array[Action], SLOT_LIMIT]


class Side(Struct):
    index: U8
    size: U8
    left: U8
    total_fainted: U8
    gimmicks_spent: U8  # a bit for each `Gimmick` but Terastallization, which each Pokémon keeps track of
    fainted_this_turn: Flag
    fainted_last_turn: Flag
    active: Annotated[Array[U8], SLOT_LIMIT]
    party: Annotated[Array[U8], TEAM_SIZE, LARGER_LIST]  # by position; switching reorders it
    conditions: ConditionList
    slot_conditions: Annotated[Array[ConditionList], SLOT_LIMIT]
    request: Request
    choice: Choice


class Faint(Struct):
    cause: I16
    mon: U8
    source: U8


class Rng(Struct):
    state: I64
    source: U8
    key: Annotated[Array[U32], 8]


class Draw(Struct):
    kind: I16
    sides: I16
    threshold: I16
    result: I16


class Script(Struct):
    """Decides chance in a battle whose generator is set to `RngSource.SCRIPT`, and notes each draw."""

    fixed: Annotated[Array[I16], 8]  # by `DrawKind`: 1 more than the result of every such draw, which is then not noted
    planned: I32  # the first draws give the `result` already written for them; later ones come from the LCG
    count: I32  # may pass the limit, and then the rest went unnoted
    draws: Annotated[Array[Draw], DRAW_LIMIT]


class Workspace(Struct):
    """Room that one action needs and no battle keeps. The first move stays blank and stands for "none"."""

    moves: Annotated[Array[MoveData], MOVE_LIMIT]
    script: Script
    unrounded: F64  # the value of an event whose listeners multiply in floats


class EarlySide(Struct):
    """What only Gens 1 and 2 remember about a side, or about the Pokémon that it has out."""

    modified_stats: Annotated[Array[I32], 5]  # Gen 1: from Attack to Speed, as boosts and statuses have left them
    selected_move: I16  # Gen 1: it is used again when the player is given no menu; 0 before the first choice
    selected_slot: U8
    shows_counter: Flag  # Gen 1: the foe's game takes the selected move for Counter
    counterable: Flag  # Gen 1: about the last move that the side used
    has_moved: Flag  # this turn
    dragged_in: Flag
    encore_move: I16  # Gen 2: its last move, which Encore remembers even after the foe has switched
    hit_by: I16  # Gen 2: the last attack that it took this turn


class EarlyState(Struct):
    """What only Gens 1 and 2 remember. The last three fields are Gen 1's, and have a bit for each id."""

    sides: Annotated[Array[EarlySide], 2]
    last_damage: I32  # Gen 1: that anyone took
    broken_substitutes: _EarlyIds
    slowed: _EarlyIds  # by paralysis, when its stats were last set anew
    weakened: _EarlyIds  # by a burn, likewise


class Battle(Struct):
    overheard: Annotated[Array[I64], EVENT_WORDS]  # events that something answers on another's behalf
    heard: Annotated[Array[I64], EVENT_WORDS]  # those, and the events that any active Pokémon hears
    field_hears: Annotated[Array[I64], EVENT_WORDS]  # the sides' and the field's part of both
    actives_overhear: Annotated[Array[I64], EVENT_WORDS]  # the Pokémon's part of `overheard`

    # Each call into the engine attaches these. At rest they point nowhere, so a copy does not share them.
    workspace: Pointer[Workspace]
    log: I64

    on_field: _Ids  # a group: the active Pokémon that have not fainted
    slotted: _Ids  # a group: whoever is in a slot, fainted or not
    updating: _Ids  # a group: those in a slot that may answer `UPDATE`
    speed_order: _Ids  # see `field_by_speed`
    modifier: I32  # of the event in progress, in 4096ths
    effect: I16  # whose handler is running
    turn: I16
    depth: U8
    current_move: U8  # the innermost move in use, as a place in the workspace
    active_move: U8  # the latest move begun, which outlasts a move that another one called
    active_user: U8
    active_target: U8
    moves_in_use: U8
    abilities_muted: Flag  # some active Pokémon's ability may be off
    switch_pending: Flag  # some Pokémon in a slot may have a `switch_flag`
    listeners_tied: Flag  # for whoever wants to know whether an event drew to clear and read
    defending_type: U8  # during an Effectiveness event

    rules: Rules
    rng: Rng
    phase: U8
    winner: I8
    mid_turn: Flag
    drag_pending: Flag
    quick_claw_roll: Flag
    traps_suspected: Flag  # some species in the battle can have a trapping ability
    fault: Flag  # a fixed buffer overflowed, effects answered each other without end, or a player has no choice
    queue_length: U8
    faint_count: U8
    weather: I16
    terrain: I16
    last_move: I16
    last_base_move: I16
    last_successful_move: I16  # this turn
    next_age: U16
    field_conditions: ConditionList
    weather_list: ConditionList
    terrain_list: ConditionList
    conditions_taken: I64
    conditions_ended: I64  # their states stay readable until the action is over

    sides: Annotated[Array[Side], 2]
    queue: Annotated[Array[Action], QUEUE_LIMIT, LARGER_QUEUE]
    faints: Annotated[Array[Faint], 2 * TEAM_SIZE, _LARGER_TEAMS]
    spare: Annotated[Array[U8], 16]  # up to the next cache line; a field added above comes out of it
    mons: Annotated[Array[Mon], 2 * TEAM_SIZE, _LARGER_TEAMS]
    conditions: Annotated[Array[EffectState], CONDITION_LIMIT]  # the first stays blank and stands for "none"
    early: EarlyState


class FourSidedBattle(Struct):
    """Multi and free-for-all keep two more sides behind the battle, so that no other shape has to make room."""

    battle: Battle
    sides: Annotated[Array[Side], 2]
    mons: Annotated[Array[Mon], 2 * TEAM_SIZE]


NOBODY = shared("nobody", Mon())
NOBODY.side = 4


@inlined
def four_sided(battle: Battle) -> FourSidedBattle:
    return struct_at(FourSidedBattle, address_of(battle))


@inlined
def side_at(battle: Battle, index: int) -> Side:
    return four_sided(battle).sides[index - 2] if SHAPE.sides > 2 and index >= 2 else battle.sides[index]


@inlined
def mon_at(battle: Battle, mon_id: int) -> Mon:
    """The id is not 0."""
    if SHAPE.sides > 2 and mon_id > 2 * TEAM_SIZE:
        return four_sided(battle).mons[mon_id - 1 - 2 * TEAM_SIZE]
    return battle.mons[mon_id - 1]


@inlined
def prefetch_mon(mon: Mon) -> None:
    """In a large batch, a benched Pokémon has left the processor's cache by the time that it is sent out."""
    for offset in range(0, size_of(Mon), CACHE_LINE):
        prefetch(address_of(mon) + offset)


@inlined
def win_for(side: int) -> int:
    return side if side < 2 else Winner.P3 + side - 2


@inlined
def winning_side(winner: int) -> int:
    return winner if winner < Winner.TIE else winner - Winner.P3 + 2


@inlined
def is_over(battle: Battle) -> bool:
    return battle.winner != Winner.NOT_YET


@inlined
def attach_workspace(battle: Battle, workspace: Workspace, log_address: int = 0) -> None:
    """Comes before any call that plays. With no log, nothing is recorded."""
    battle.workspace, battle.log = workspace, log_address
    workspace.moves[0].id = 0


@inlined
def detach_workspace(battle: Battle) -> None:
    battle.workspace, battle.log = null(Workspace), 0
