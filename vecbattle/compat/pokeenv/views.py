"""Rows of a batch as poke-env's own `Battle` objects, which poke-env's own parser keeps up to date."""

import itertools
import logging
from weakref import WeakKeyDictionary

import orjson
from poke_env.battle import AbstractBattle, Battle, DoubleBattle

from vecbattle.batch.store import Store
from vecbattle.compat.pokeenv.seat import Seat

LOGGER = logging.getLogger("vecbattle.views")
_NUMBERS = itertools.count(1)  # bots keep notes by a battle's tag, so no two battles share one
_SEATS: WeakKeyDictionary[AbstractBattle, Seat] = WeakKeyDictionary()
_VIEWS: WeakKeyDictionary[Store, dict[tuple[int, int], AbstractBattle]] = WeakKeyDictionary()


def view_of(store: Store, row: int, player: int) -> AbstractBattle:
    """The same object for as long as the row holds the same battle."""
    views = _VIEWS.setdefault(store, {})
    # It is put back only if poke-env's parser gets through, since half an update cannot be taken back.
    view = views.pop((row, player), None)
    if view is None or not _SEATS[view].replay.follow(store, row):
        view = _new_view(Seat(store, row, player))
    seat = _SEATS[view]
    known = len(seat.lines)
    seat.catch_up()
    _parse(view, seat.lines[known:])
    if store.sampler.format.rules.team_preview:
        picked = {seat.names[place] for place in seat.picked()}
        for pokemon in view.team.values():
            pokemon._selected_in_teampreview = pokemon.name in picked
    views[row, player] = view
    return view


def seat_of(view: AbstractBattle) -> Seat | None:
    """None for a battle that is no view."""
    return _SEATS.get(view)


def _new_view(seat: Seat) -> AbstractBattle:
    battle_format, names = seat.match.format, [seat.match.player(index).name for index in range(2)]
    kind = Battle if battle_format.rules.slots == 1 else DoubleBattle
    view = kind(f"battle-{battle_format.base_id}-{next(_NUMBERS)}", names[seat.player], LOGGER, gen=battle_format.gen)
    _SEATS[view] = seat
    _parse(view, ["|init|battle", f"|title|{' vs. '.join(names)}", *seat.lines])
    return view


def _parse(view: AbstractBattle, lines: list[str]) -> None:
    for line in lines:
        if line.startswith("|request|"):
            view.parse_request(orjson.loads(line.removeprefix("|request|")))
        elif line.startswith("|win|"):
            view.won_by(line.removeprefix("|win|"))
        elif line == "|tie":
            view.tied()
        elif not line.startswith("|error|"):
            view.parse_message(line.split("|"))
