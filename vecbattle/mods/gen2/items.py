"""Held items. Thick Club, Light Ball and Metal Powder are part of the stats."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import MOVE_IDS, Cond, Item, Species, Type
from vecbattle.dex.layout import MoveData
from vecbattle.effects.common import add_secondary, log_activation
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.queries import is_move
from vecbattle.engine.state.rng import chance
from vecbattle.mods.gen4.unrounded import multiply_unrounded

_TYPE_ITEMS = {
    Item.BLACK_BELT: Type.FIGHTING, Item.BLACK_GLASSES: Type.DARK, Item.CHARCOAL: Type.FIRE,
    Item.DRAGON_SCALE: Type.DRAGON, Item.HARD_STONE: Type.ROCK, Item.MAGNET: Type.ELECTRIC, Item.METAL_COAT: Type.STEEL,
    Item.MIRACLE_SEED: Type.GRASS, Item.MYSTIC_WATER: Type.WATER, Item.NEVER_MELT_ICE: Type.ICE,
    Item.PINK_BOW: Type.NORMAL, Item.POISON_BARB: Type.POISON, Item.POLKADOT_BOW: Type.NORMAL,
    Item.SHARP_BEAK: Type.FLYING, Item.SILVER_POWDER: Type.BUG, Item.SOFT_SAND: Type.GROUND, Item.SPELL_TAG: Type.GHOST,
    Item.TWISTED_SPOON: Type.PSYCHIC,
}  # fmt: skip
_KINGS_ROCK_MOVES = tuple(
    MOVE_IDS[key]
    for key in """absorb aeroblast barrage beatup bide bonemerang bonerush cometpunch counter crabhammer crosschop cut
    dig doubleedge doublekick doubleslap dragonrage drillpeck eggbomb explosion extremespeed falseswipe feintattack
    flail fly frustration furyattack furycutter furyswipes gigadrain hiddenpower highjumpkick hornattack hydropump
    jumpkick karatechop leechlife machpunch magnitude megadrain megahorn megakick megapunch mirrorcoat nightshade
    outrage payday peck petaldance pinmissile pound present psywave pursuit quickattack rage rapidspin razorleaf
    razorwind return reversal rockthrow rollout scratch seismictoss selfdestruct skullbash skyattack slam slash snore
    solarbeam sonicboom spikecannon strength struggle submission superfang surf swift tackle takedown thief thrash
    triplekick twineedle vinewhip visegrip vitalthrow waterfall watergun wingattack""".split()
)


@on(Event.MODIFY_DAMAGE, _TYPE_ITEMS)
def favour_type(battle: Battle, move: MoveData, favoured: Setting) -> None:
    if move.type == favoured:
        multiply_unrounded(battle, 1.1)


@on(Event.MODIFY_ACCURACY, Item.BRIGHT_POWDER)
def dazzle(battle: Battle) -> None:
    battle.workspace.unrounded -= 20.0


@on(Event.DAMAGE, Item.FOCUS_BAND)
def hang_on_by_luck(battle: Battle, holder: Mon, cause: int, damage: int) -> int | None:
    if chance(battle, 30, 256) and is_move(cause) and damage >= holder.hp:
        log_activation(battle, holder)
        return holder.hp - 1


@on(Event.MODIFY_MOVE, Item.KINGS_ROCK)
def add_flinch_chance(move: MoveData) -> None:
    if move.id in _KINGS_ROCK_MOVES:
        add_secondary(move, Cond.FLINCH, 12)


@on(Event.MODIFY_CRIT_RATIO, {Item.LUCKY_PUNCH: Species.CHANSEY, Item.STICK: Species.FARFETCHD})
def set_owners_aim(holder: Mon, owner: Setting) -> int | None:
    return 3 if holder.species == owner else None
