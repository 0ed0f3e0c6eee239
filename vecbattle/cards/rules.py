"""The rules of the game as one program, written in the same language as the cards."""

from vecbattle.cards.engine import actions, phases
from vecbattle.cards.engine.language import Effect, Value, do, lesser, repeat_while, when
from vecbattle.cards.engine.phases import CURRENT, NEXT, SHRINKS_FIRST, become
from vecbattle.cards.engine.questions import choose_cards, choose_number, choose_pokemon, yes_or_no
from vecbattle.cards.engine.state import PRIZES
from vecbattle.cards.engine.steps import change_sides, cure, move_to, put_counters, remove, select_top, switch_in
from vecbattle.cards.engine.values import afflicted
from vecbattle.cards.enums import AreaType, OptionType
from vecbattle.cards.enums import SelectContext as Why
from vecbattle.cards.enums import SpecialConditionType as Condition
from vecbattle.cards.kinds import ANY, BASIC
from vecbattle.cards.pieces import (
    ALL,
    DECK,
    DISCARD,
    EVERYONE,
    FLIP,
    HAND,
    HAS_DECK,
    HEADS,
    MY_ACTIVE,
    MY_BENCH,
    NUMBER,
    ROOM,
    TARGET,
    YES,
    draw,
    each_player,
    on_heads,
    pick,
    switch,
    take_energy,
)


def _both(first: int, *effects: Effect) -> Effect:
    return do(become(first), each_player(*effects), become(CURRENT))


def _is(condition: Condition) -> Value:
    return afflicted(MY_ACTIVE, 1 << condition)


def _cure(condition: Condition) -> Effect:
    return cure(MY_ACTIVE, 1 << condition)


_OPENING_BENCH = when(
    ~phases.bench_is_chosen(), phases.choose_opening_bench(ALL), move_to(AreaType.BENCH), phases.settle_bench()
)

# A search may guess a hand with no Basic, and cannot guess a face-down Bench. So both are seen to a second time.
_SETUP = do(
    FLIP,
    when(~HEADS, change_sides()),
    yes_or_no(Why.IS_FIRST),
    phases.decide_order(YES),
    _both(CURRENT, phases.deal_hand()),
    _both(
        CURRENT,
        phases.deal_hand(),
        choose_cards(Why.SETUP_ACTIVE_POKEMON, HAND, BASIC),
        move_to(AreaType.ACTIVE),
        _OPENING_BENCH,
    ),
    _both(CURRENT, select_top(DECK, PRIZES), move_to(AreaType.PRIZE)),
    _both(
        CURRENT,
        choose_number(Why.DRAW_COUNT, 0, lesser(phases.extra_mulligans(), HAS_DECK)),
        draw(NUMBER),
        phases.choose_opening_bench(NUMBER),
        move_to(AreaType.BENCH),
    ),
    _both(CURRENT, _OPENING_BENCH),
    _both(CURRENT, phases.turn_up()),
)

_SHRINK_BENCH = do(choose_pokemon(Why.DISCARD, MY_BENCH, -1 * ROOM, -1 * ROOM), remove(TARGET, DISCARD))
_TAKE_PRIZES = choose_cards(Why.TO_HAND, AreaType.PRIZE, ANY, phases.prizes_owed(), phases.prizes_owed())

_SETTLE = do(
    actions.resolve_triggers(),
    phases.check_pokemon(),
    when(
        phases.is_unsettled(),
        _both(SHRINKS_FIRST, repeat_while(ROOM <= -1, _SHRINK_BENCH)),
        _both(NEXT, _TAKE_PRIZES, move_to(HAND)),
        phases.check_for_winner(),
        _both(NEXT, when(~MY_ACTIVE, pick(Why.TO_ACTIVE, MY_BENCH), switch_in(TARGET))),
    ),
)

_RETREAT = do(take_energy(MY_ACTIVE, actions.cost_of_retreat()), switch())

_ONE_ATTACK = when(
    _is(Condition.CONFUSE),
    FLIP,
    when(HEADS, actions.start_attack(), otherwise=do(put_counters(MY_ACTIVE, 3), actions.cancel_attack())),
    otherwise=actions.start_attack(),
)

_ATTACK = do(
    _ONE_ATTACK,
    _SETTLE,
    when(
        actions.can_attack_again(),
        actions.speak_for_attacker(True),
        yes_or_no(Why.ACTIVATE),
        actions.speak_for_attacker(False),
        when(YES, _ONE_ATTACK),
    ),
)

_ACTION = do(
    actions.choose_action(),
    actions.act(),
    when(actions.action_is(OptionType.RETREAT), _RETREAT),
    when(actions.action_is(OptionType.ATTACK), _ATTACK),
    _SETTLE,
)

_CHECKUP = do(
    phases.begin_checkup(),
    when(
        afflicted(EVERYONE),
        _both(NEXT, when(_is(Condition.POISON), put_counters(MY_ACTIVE, 1))),
        _both(NEXT, when(_is(Condition.BURN), put_counters(MY_ACTIVE, 2), on_heads(_cure(Condition.BURN)))),
        _both(NEXT, when(_is(Condition.SLEEP), on_heads(_cure(Condition.SLEEP)))),
        _cure(Condition.PARALYZE),
    ),
    _SETTLE,
)

TURNS = repeat_while(1, phases.begin_turn(), repeat_while(~phases.turn_is_over(), _ACTION), _CHECKUP)
GAME = do(_SETUP, TURNS)
