"""What lines reveal of abilities and items."""

from vecbattle.dex.ids import Ability, Item, Move, Species
from vecbattle.dex.tables import DEX
from vecbattle.engine.state.queries import is_ability, is_berry, is_item
from vecbattle.engine.state.records import Line, Record, Token, Word
from vecbattle.jit import compiled, inlined
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.fields import Fields, cause_in, has_word, name_at, name_in, occupied_place, word_in
from vecbattle.tracking.places import NOWHERE
from vecbattle.tracking.state import UNKNOWN_ABILITY, UNKNOWN_ITEM, View, member_at

_AS_ONE = (Ability.AS_ONE_GLASTRIER, Ability.AS_ONE_SPECTRIER)
ONCE_A_BATTLE = (  # the first four in the order of the engine's `Once`
    Ability.INTREPID_SWORD,
    Ability.DAUNTLESS_SHIELD,
    Ability.SUPERSWEET_SYRUP,
    Ability.BATTLE_BOND,
    Ability.ZERO_TO_HERO,
)
_COPYING = (Ability.TRACE, Ability.RECEIVER, Ability.POWER_OF_ALCHEMY, Move.ROLE_PLAY, Move.ENTRAINMENT)
_STEALING = (Ability.PICKPOCKET, Ability.MAGICIAN, Move.THIEF, Move.COVET)


@compiled
def reveal_ability(view: View, place: int, ability: int) -> None:
    if place == NOWHERE or not is_ability(ability):
        return
    spot, seen = view.spots[place], member_at(view, place)
    if spot.ability in _AS_ONE and ability in (Ability.UNNERVE, Ability.CHILLING_NEIGH, Ability.GRIM_NEIGH):
        ability = spot.ability if ability == Ability.UNNERVE else _AS_ONE[int(ability == Ability.GRIM_NEIGH)]
    spot.ability = ability
    for bit in range(len(ONCE_A_BATTLE)):
        seen.once_used |= int(ability == ONCE_A_BATTLE[bit]) << bit
    if not spot.changed_ability:
        seen.ability = ability


@compiled
def change_ability(view: View, place: int, ability: int, old: int) -> None:
    reveal_ability(view, place, old)
    spot = view.spots[place]
    spot.ability, spot.changed_ability = ability if is_ability(ability) else UNKNOWN_ABILITY, True


@compiled
def reveal_item(view: View, place: int, item: int) -> None:
    if place != NOWHERE and is_item(item):
        seen = member_at(view, place)
        if seen.item == UNKNOWN_ITEM and seen.first_item == UNKNOWN_ITEM:
            seen.first_item = item
        seen.item = item


@compiled
def give_item(view: View, place: int, item: int) -> None:
    seen = member_at(view, place)
    view.spots[place].lost_item = not item and seen.item != 0
    seen.item = item


@compiled
def reveal_effect(view: View, place: int, effect: int) -> None:
    """A line may name an item that has just been used up, or a berry that was someone else's."""
    if is_ability(effect):
        reveal_ability(view, place, effect)
    elif place != NOWHERE and not is_berry(effect):
        if member_at(view, place).item == UNKNOWN_ITEM or effect == Item.STICKY_BARB:
            reveal_item(view, place, effect)


@inlined
def reveal_cause(view: View, line: int, place: int, fields: Fields) -> None:
    """`[of]` names the holder, except where it names whom the holder took from."""
    cause = fields.first[Token.FROM]
    if is_ability(cause) or is_item(cause):
        takes = cause in _COPYING or cause in _STEALING or (line == Line.HEAL and cause != Ability.HOSPITALITY)
        if fields.first[Token.OF] and not takes:
            place = occupied_place(view, fields.first[Token.OF])
        if line != Line.ENDITEM:
            reveal_effect(view, place, cause)


@compiled
def on_ability(view: View, place: int, record: Record, fields: Fields) -> None:
    ability, cause = name_at(record, 1), cause_in(fields)
    if word_in(fields) == Word.SILENT:  # Gen 3 tells only the holder's player of Pressure
        return
    if word_in(fields) == Word.AS_ONE:
        on_ice = view.spots[place].species == Species.CALYREX_ICE  # the line does not say which it is
        reveal_ability(view, place, Ability.AS_ONE_GLASTRIER if on_ice else Ability.AS_ONE_SPECTRIER)
    elif cause and not MEANINGS.of[cause].weather:
        change_ability(view, place, ability, name_at(record, 2))
        if cause in _COPYING:
            reveal_ability(view, occupied_place(view, fields.first[Token.OF]), ability)
    else:
        reveal_ability(view, place, ability)


@compiled(cold=True)
def swap_abilities(view: View, place: int, other: int, record: Record) -> None:
    """Between allies, the line does not name them."""
    gained, given = name_at(record, 2) or view.spots[other].ability, name_at(record, 3) or view.spots[place].ability
    change_ability(view, place, gained, given)
    change_ability(view, other, given, gained)


@compiled
def on_item(view: View, place: int, fields: Fields) -> None:
    item, cause = name_in(fields), cause_in(fields)
    if not is_item(item):
        return
    if cause in (0, Ability.FRISK):
        reveal_item(view, place, item)
        return
    giver = occupied_place(view, fields.first[Token.OF])
    if cause in (Move.TRICK, Move.SWITCHEROO) and view.mover:
        mover = view.mover - 1
        giver = view.spots[mover].last_target - 1 if place == mover else mover
    if giver != NOWHERE and view.spots[giver].member:
        seen = member_at(view, giver)
        if cause in _STEALING:
            reveal_item(view, giver, item)
            give_item(view, giver, 0)
        elif seen.first_item == UNKNOWN_ITEM:
            seen.first_item = item
    if cause in (Ability.HARVEST, Move.RECYCLE):
        member_at(view, place).last_item = 0
    give_item(view, place, item)
    victim = view.spots[place].last_target - 1
    view.spots[place].first_move, member_at(view, place).robbed_when_fainted = 0, False
    if cause == Ability.MAGICIAN and victim != NOWHERE and view.spots[victim].member:
        member_at(view, victim).robbed_when_fainted = not view.spots[victim].standing


@compiled
def on_end_item(view: View, place: int, record: Record, fields: Fields) -> None:
    item, cause, seen = name_in(fields), cause_in(fields), member_at(view, place)
    reveal_item(view, place, item)
    give_item(view, place, 0)
    if cause in (Move.TRICK, Move.SWITCHEROO) and view.mover:  # the other had nothing to give
        other = view.spots[place].last_target - 1 if place == view.mover - 1 else view.mover - 1
        if other != NOWHERE and view.spots[other].member and member_at(view, other).first_item == UNKNOWN_ITEM:
            member_at(view, other).first_item = 0
    used_up = cause == Move.FLING or not (cause or has_word(record, Word.FROM_STEALEAT) or item == Item.AIR_BALLOON)
    if used_up and is_item(item):
        seen.last_item, seen.ate_berry = item, seen.ate_berry or has_word(record, Word.EAT)
    elif has_word(record, Word.FROM_STEALEAT) and (thief := occupied_place(view, fields.first[Token.OF])) != NOWHERE:
        member_at(view, thief).ate_berry |= not DEX.effects[item].inedible
