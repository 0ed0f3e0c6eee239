"""A player's pending request, as Showdown's JSON."""

import re
from functools import lru_cache
from operator import attrgetter

from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import NAMES, RECHARGE, SHOWDOWN_IDS, STAT_IDS, TYPE_NAMES, Cond, Stat, to_id
from vecbattle.dex.layout import Target
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.gimmicks.dynamax import gigantamax_move
from vecbattle.engine.pokemon.stats import natural_stat
from vecbattle.engine.state.battle import Battle, Gimmick, Mon, Phase, SlotRequest, mon_at, side_at
from vecbattle.engine.state.groups import in_slot
from vecbattle.engine.state.queries import has_volatile, is_reviving
from vecbattle.protocol.lines import details_text, health_text
from vecbattle.protocol.move_names import listed_id, offered_name, powered_names
from vecbattle.protocol.options import to_json
from vecbattle.teams.builds import Build
from vecbattle.teams.sets import PokemonSet, Team, display_name

TARGET_NAMES = tuple(re.sub("_(.)", lambda start: start[1].upper(), target.name.lower()) for target in Target)
GIMMICK_KEYS = {Gimmick.MEGA: "canMegaEvo", Gimmick.ULTRA: "canUltraBurst", Gimmick.DYNAMAX: "canDynamax"}
_BOOLEANS = ("false", "true")
_lasting_facts = attrgetter(
    "shown_species", "stats_species", "level", "gender", "base_ability", "ability", "item", "tera_type",
    "terastallized",
    "species",  # Transform can change Hidden Power
)  # fmt: skip


class RequestWriter:
    """Writes one side's requests. Little changes from one to the next, so each Pokémon's text is kept."""

    def __init__(self, battle: Battle, side_index: int, team: Team) -> None:
        """`team` is in the order in which it was given."""
        self._battle, self._side, self._slots = battle, side_at(battle, side_index), range(battle.rules.slots)
        first = side_index * SHAPE.team_size
        self._entries = {
            first + i + 1: _Entry(battle, mon_at(battle, first + i + 1), each) for i, each in enumerate(team)
        }
        self.kept_side = ""  # the `side_text` that the pending request was made with, if it may have changed since

    def text(self, player: str, partner: str = "") -> str:
        """The battle must have begun, and not be over. `partner` is the other team's `side_text` in a multi battle."""
        request = self._side.request
        ally = f',"ally":{partner}' if partner and request.phase == Phase.MOVE else ""
        flags = _if_set(noCancel=request.no_cancel, update=request.updated)
        return f'{{{self._question()},"side":{self.kept_side or self.side_text(player)}{ally}{flags}}}'

    def side_text(self, player: str, for_partner: bool = False) -> str:
        side = self._side
        pokemon = ",".join([self._entries[mon_id].text(for_partner) for mon_id in side.party[: side.size]])
        return f'{{"name":{to_json(player)},"id":"p{side.index + 1}","pokemon":[{pokemon}]}}'

    def _question(self) -> str:
        battle, side, offers = self._battle, self._side, self._side.request.slots
        match side.request.phase:
            case Phase.MOVE:
                active = [_offer_text(in_slot(battle, side, slot), offers[slot]) for slot in self._slots]
                return f'"active":[{",".join(active)}]'
            case Phase.SWITCH:
                return f'"forceSwitch":[{",".join([_BOOLEANS[offers[slot].must_switch] for slot in self._slots])}]'
            case Phase.TEAM_PREVIEW:
                return f'"teamPreview":true{_if_set(maxChosenTeamSize=battle.rules.picked_size)}'
        return '"wait":true'


@lru_cache(maxsize=256)
def _if_set(**fields: object) -> str:
    return "".join(f',"{key}":{to_json(value)}' for key, value in fields.items() if value)


def _move_texts(mon: Mon, offer: SlotRequest) -> list[str]:
    if offer.locked:
        name = "Recharge" if (locked := offer.moves[0]) == RECHARGE else NAMES[locked]
        return [f'{{"move":"{name}","id":"{SHOWDOWN_IDS[locked]}"}}']
    texts = []
    columns = offer.moves[: offer.count], mon.moves[:], offer.targets[:], offer.disabled[:], offer.refused[:]
    for move, slot, target, disabled, refused in zip(*columns, strict=False):
        pp = "" if offer.struggling else f',"pp":{slot.pp},"maxpp":{slot.max_pp}'
        # Showdown adds this key after a refusal, and never has a value for it.
        source = ',"disabledSource":""' if refused else ""
        aim = f',"target":"{TARGET_NAMES[target]}"' if target else ""  # before Gen 5, a learned move has none
        texts.append(
            f'{{"move":"{offered_name(mon, move)}","id":"{SHOWDOWN_IDS[move]}"{pp}{aim},'
            f'"disabled":{_BOOLEANS[disabled]}{source}}}'
        )
    return texts


def _gimmick_fields(mon: Mon, offer: SlotRequest) -> dict[str, object]:
    shown = offer.gimmicks | offer.withdrawn
    fields: dict[str, object] = {
        key: bool(offer.gimmicks >> gimmick & 1) for gimmick, key in GIMMICK_KEYS.items() if shown >> gimmick & 1
    }
    entries: dict[int, dict[str, object]] = {
        index: {"move": name, "target": TARGET_NAMES[DEX.moves[offer.powered_moves[index]].target]}
        | ({"disabled": True} if offer.max_moves_disabled >> index & 1 else {})
        for index, name in powered_names(offer).items()
    }
    if offer.has_max_moves:
        own = gigantamax_move(mon)
        fields["maxMoves"] = {"maxMoves": list(entries.values())} | ({"gigantamax": NAMES[own]} if own else {})
    elif entries:
        fields["canZMove"] = [entries.get(index) for index in range(offer.count)]
    return fields


def _offer_text(mon: Mon, offer: SlotRequest) -> str:
    if not mon.id:
        return "null"
    flags = _if_set(
        maybeDisabled=offer.maybe_disabled,
        maybeLocked=offer.maybe_locked,
        trapped=offer.trapped,
        maybeTrapped=offer.maybe_trapped,
        canTerastallize=offer.can_tera and TYPE_NAMES[mon.tera_type],
    )
    if offer.gimmicks or offer.withdrawn or offer.has_max_moves:
        flags += "".join(f',"{key}":{to_json(value)}' for key, value in _gimmick_fields(mon, offer).items())
    return f'{{"moves":[{",".join(_move_texts(mon, offer))}]{flags}}}'


@lru_cache(maxsize=2048)
def _stats(rules: bytes, build: bytes, species: int) -> dict[str, int]:
    given = Rules.from_buffer_copy(rules), Build.from_buffer_copy(build)
    return {STAT_IDS[stat]: natural_stat(*given, species, stat) for stat in range(Stat.ATK, Stat.SPE + 1)}


class _Entry:
    """One Pokémon's part of a request."""

    def __init__(self, battle: Battle, mon: Mon, pokemon: PokemonSet) -> None:
        self._battle, self._mon, self._slots = battle, mon, battle.rules.slots
        self._move_slots = mon.moves[:]
        self._ident = to_json(f"p{mon.side + 1}: {display_name(pokemon)}")
        self._pokeball = to_id(pokemon.pokeball) if pokemon.pokeball else "pokeball"
        self._state, self._text = b"", ""
        self._facts: object = None
        self._before = self._after = ""  # the text around its health, which changes most often

    def text(self, own_moves: bool) -> str:
        """With `own_moves`, it lists those that the Pokémon had before Transform or Mimic."""
        battle, mon = self._battle, self._mon
        state, is_active = bytes(mon), mon.is_active
        if is_active or state != self._state:
            moves = [slot.move for slot in self._move_slots]
            if own_moves and mon.borrowed_slots:
                moves = [mon.own_moves[i].move if mon.borrowed_slots >> i & 1 else move for i, move in enumerate(moves)]
            commanding = is_active and has_volatile(battle, mon, Cond.COMMANDING)
            reviving = is_active and is_reviving(battle, mon)
            if (facts := (_lasting_facts(mon), moves, commanding, reviving)) != self._facts:
                self._facts = facts
                self._describe(moves, commanding, reviving)
            health, active = health_text(mon.hp, mon.max_hp, mon.status), _BOOLEANS[mon.position < self._slots]
            self._state, self._text = state, f'{self._before},"condition":"{health}","active":{active},{self._after}'
        return self._text

    def _describe(self, moves: list[int], commanding: bool, reviving: bool) -> None:
        mon, build = self._mon, self._mon.build
        details = details_text(NAMES[DEX.species[mon.shown_species].shown_as], mon.level, mon.gender, build.shiny)
        rest: dict[str, object] = {
            "stats": _stats(bytes(self._battle.rules), bytes(build), mon.stats_species),
            "moves": [listed_id(mon, move) for move in moves if move],
            "baseAbility": SHOWDOWN_IDS[mon.base_ability],
            "item": SHOWDOWN_IDS[mon.item],
            "pokeball": self._pokeball,
        }
        if MECHANICS.requests_show_ability:
            rest["ability"] = SHOWDOWN_IDS[mon.ability]
        if MECHANICS.requests_show_roles:
            rest |= {"commanding": commanding, "reviving": reviving}
        if MECHANICS.terastal:
            rest |= {"teraType": TYPE_NAMES[mon.tera_type], "terastallized": TYPE_NAMES[mon.terastallized]}
        self._before, self._after = f'{{"ident":{self._ident},"details":{to_json(details)}', to_json(rest)[1:]
