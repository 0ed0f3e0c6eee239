"""A position's options, events and sets in readable form."""

import numpy as np

from vecbattle.actions import numbering as actions
from vecbattle.actions.numbering import DOUBLES_ACTIONS, PASS, Options
from vecbattle.batch.replaying import ObservedBattle
from vecbattle.dex.ids import GENDER_LETTERS, NAMES, NATURE_NAMES, TYPE_NAMES
from vecbattle.engine.state.battle import Battle, Phase, Side
from vecbattle.engine.state.queries import family_of
from vecbattle.engine.state.records import Log, Record
from vecbattle.jit import I64, Array, as_numpy, kernel, size_of, using
from vecbattle.jit.structs import dtype_of
from vecbattle.protocol.lines import Printer
from vecbattle.protocol.simulator import Viewer, seen_by
from vecbattle.teams import PokemonSet
from vecbattle.teams.builds import Build

Action = int | tuple[int, int]
_GIMMICK_TEXTS = ("", " + Mega", " + Z", " + Dynamax", " + Tera", " + Ultra Burst")


@kernel
def _list_pairs(options: Options, pairs: Array[I64]) -> int:
    count = 0
    for first in actions.each_action(options.slots[0]):
        for second in actions.each_action(actions.second_options(options, first) if options.slots[1] else 1 << PASS):
            pairs[2 * count], pairs[2 * count + 1] = first, second
            count += 1
    return count


def legal_actions(options: Options) -> list[Action]:
    """Numbers in singles and pairs in doubles. Empty for a player who is not asked."""
    pairs = np.empty((DOUBLES_ACTIONS**2, 2), np.int64)
    return [(one, two) if options.slots[1] else one for one, two in pairs[: _list_pairs(options, pairs)].tolist()]


def slot_text(battle: Battle, side: Side, slot: int, action: int) -> str:
    if actions.is_move(battle, action):
        request, loc = side.request.slots[slot], actions.target_of(battle, action)
        move = NAMES[request.moves[0 if request.locked else actions.move_slot_of(battle, action)]]
        aim = f" at {'foe' if loc > 0 else 'ally'} {abs(loc)}" if loc else ""
        return f"move {move}{aim}{_GIMMICK_TEXTS[actions.gimmick_of(battle, request, action)]}"
    if action == PASS and battle.rules.slots > 1:
        return "pass"
    mon = actions.incoming(battle, side, action)
    verb = "pick" if side.request.phase == Phase.TEAM_PREVIEW else "revive" if mon.fainted else "switch to"
    return f"{verb} {NAMES[mon.shown_species]}"


def option_texts(position: ObservedBattle, player: int) -> dict[Action, str]:
    battle, side = position.battle, position.battle.sides[player]
    with using(battle):
        return {
            action: ", ".join(
                slot_text(battle, side, slot, each)
                for slot, each in enumerate(action if isinstance(action, tuple) else (action,))
            )
            for action in legal_actions(position.legal.players[player])
        }


def record_bytes(log: Log) -> bytes:
    return as_numpy(log.records)[: log.count].tobytes()


def event_lines(battle: Battle, records: bytes, viewer: Viewer) -> list[str]:
    """Pokémon go by their species' names."""
    log = Log()
    log.count = len(records) // size_of(Record)
    as_numpy(log.records)[: log.count] = np.frombuffer(records, dtype_of(Record))
    with using(battle):
        names = [NAMES[family_of(mon.build.species)] for mon in battle.mons]
        lines = Printer(("Player 1", "Player 2"), names, battle.rules.hp_shown).lines(log)
    return [line for line in seen_by(viewer, lines) if line != "|"]


def set_of(build: Build) -> PokemonSet:
    return PokemonSet(
        NAMES[build.species],
        item=NAMES[build.item],
        ability=NAMES[build.ability],
        moves=tuple(NAMES[move] for move in build.moves if move),
        nature=NATURE_NAMES[build.nature],
        evs=tuple(build.evs),
        ivs=tuple(build.ivs),
        gender=GENDER_LETTERS[build.gender],
        level=build.level,
        shiny=build.shiny,
        tera_type=TYPE_NAMES[build.tera_type],
        gigantamax=build.gigantamax,
        dynamax_level=build.dynamax_level,
        happiness=build.happiness,
        hidden_power_type=TYPE_NAMES[build.hidden_power_type],
    )
