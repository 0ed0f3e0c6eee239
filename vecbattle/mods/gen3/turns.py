"""The order of a turn."""

from vecbattle.dex.ids import Item
from vecbattle.engine.pokemon.fainting import interrupt_turn
from vecbattle.engine.pokemon.stats import action_speed
from vecbattle.engine.queue import cancel_actions
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import actives, is_doubles
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import inlined, replaces, unreplaced

QUICK_CLAW_SPEED = 65535
_action_speed = unreplaced(action_speed)


@replaces(action_speed)
@inlined
def speed_with_quick_claw(battle: Battle, mon: Mon) -> int:
    speed = _action_speed(battle, mon)
    return QUICK_CLAW_SPEED if battle.quick_claw_roll and has_item(battle, mon, Item.QUICK_CLAW) else speed


@replaces(interrupt_turn)
@inlined
def end_turn_in_singles(battle: Battle) -> None:
    if not is_doubles(battle):
        for mon in actives(battle):
            cancel_actions(battle, mon)
