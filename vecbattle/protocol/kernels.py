"""The calls that play one battle and record its events."""

from vecbattle.dex.formats import Rules
from vecbattle.engine.pokemon.fainting import end_battle, knock_out_side
from vecbattle.engine.state.battle import Battle, Mon, Side, Workspace, attach_workspace, detach_workspace
from vecbattle.engine.state.records import Log
from vecbattle.engine.turn import choices
from vecbattle.engine.turn.loop import all_have_chosen, commit_choices
from vecbattle.engine.turn.setup import add_mon, new_battle, start_battle
from vecbattle.jit import Array, address_of, kernel, scratch
from vecbattle.teams.builds import Build


@kernel
def set_up(battle: Battle, rules: Rules) -> None:
    attach_workspace(battle, scratch(Workspace))
    new_battle(battle, rules)
    detach_workspace(battle)


@kernel
def add_team(battle: Battle, side: Side, builds: Array[Build], count: int) -> None:
    attach_workspace(battle, scratch(Workspace))
    for index in range(count):
        add_mon(battle, side, builds[index])
    detach_workspace(battle)


@kernel
def start(battle: Battle, log: Log) -> None:
    attach_workspace(battle, scratch(Workspace), address_of(log))
    start_battle(battle)
    detach_workspace(battle)


@kernel
def commit(battle: Battle, log: Log) -> None:
    attach_workspace(battle, scratch(Workspace), address_of(log))
    commit_choices(battle)
    detach_workspace(battle)


@kernel
def finish(battle: Battle, log: Log, winner: int) -> None:
    attach_workspace(battle, scratch(Workspace), address_of(log))
    end_battle(battle, winner)
    detach_workspace(battle)


@kernel
def forfeit(battle: Battle, log: Log, side: Side) -> None:
    attach_workspace(battle, scratch(Workspace), address_of(log))
    knock_out_side(battle, side)
    detach_workspace(battle)


# The commonest checks of a choice, which would otherwise run interpreted.


@kernel
def choose_move(battle: Battle, side: Side, index: int, loc: int, gimmick: int, by_name: bool) -> int:
    return choices.choose_move(battle, side, index, loc, gimmick, by_name)


@kernel
def choose_switch(battle: Battle, side: Side, position: int) -> int:
    return choices.choose_switch(battle, side, position)


@kernel
def pick_for_team(battle: Battle, side: Side, mon: Mon) -> None:
    choices.pick_for_team(battle, side, mon)


@kernel
def complete_team(battle: Battle, side: Side) -> None:
    choices.choose_team(battle, side, side.choice.chosen_mons)


@kernel
def has_chosen(battle: Battle, side: Side) -> bool:
    return choices.has_chosen(battle, side)


@kernel
def is_ready(battle: Battle) -> bool:
    return all_have_chosen(battle)
