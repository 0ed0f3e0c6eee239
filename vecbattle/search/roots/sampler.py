"""Turns whatever a user gives as a view into a `RootSampler`, from which roots are built."""

import json
import re
from typing import Any

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import PLAYERS, checked_row, checked_side
from vecbattle.batch.replaying import ObservedBattle, RowReplay
from vecbattle.dex.formats import Format, find_format
from vecbattle.engine.state.battle import MAX_SLOTS, Phase
from vecbattle.jit import copy
from vecbattle.protocol.reading import Observer, state_of
from vecbattle.search.roots.building import build_root
from vecbattle.search.roots.knowledge import Knowledge, gather, gather_public
from vecbattle.search.roots.predictions import pool_of, predict
from vecbattle.search.roots.sets import SampledTeams, library_of, match_sets, team_size
from vecbattle.teams.pools import TeamPool, bundled_pool

_TIER = re.compile(r"^\|tier\|([^\r\n]+)", re.MULTILINE)


class RootSampler:
    """One player's knowledge, with the sets that it has and predicts, and a pool for the rest."""

    def __init__(
        self, format: Format, knowledge: Knowledge, opponent_team: Any = None, pool: TeamPool | None = None
    ) -> None:
        _check_playable(knowledge)
        self.format, self.knowledge, self.sampled = format, knowledge, SampledTeams()
        self.library = library_of(pool or bundled_pool(format.id), format.mod)
        own = self.sampled.sides[knowledge.player]
        for mon in knowledge.team:
            if mon.id:
                copy(own.builds[own.count], mon.build)
                own.count += 1
        match_sets(knowledge, knowledge.player, own)
        if opponent_team is not None:
            foe = 1 - knowledge.player
            predict(knowledge, foe, self.sampled.sides[foe], format.id, opponent_team)

    def build(self, root: ObservedBattle, seed: int) -> None:
        build_root(root, self.knowledge, self.sampled, self.library.set_index, seed)


def _check_playable(knowledge: Knowledge) -> None:
    view, slots = knowledge.public, knowledge.rules.slots
    if knowledge.is_over:
        raise ValueError("the battle is over, so there is nothing to search")
    previewing = knowledge.side.request.phase == Phase.TEAM_PREVIEW
    for side, name in enumerate(PLAYERS):
        led = previewing or all(view.spots[side * MAX_SLOTS + slot].member for slot in range(slots))
        if not led or team_size(view.teams[side]) < slots or (previewing and not knowledge.rules.team_preview):
            raise ValueError(f"the text does not show {name}'s team and leads; give the battle's lines from its start")
    if knowledge.has_request and knowledge.side.size < slots:
        raise ValueError(f"the request lists fewer than {slots} Pokémon")


def format_in(text: str, format_id: str | None) -> Format:
    if format_id is None and (tier := _TIER.search(text)):
        format_id = tier[1]
    if format_id is None:
        raise ValueError("the text has no |tier| line, so give the battle's lines from its start, or name its format")
    return find_format(format_id)


def follow_row(view: tuple[Any, ...]) -> tuple[Format, RowReplay]:
    if len(view) != 3 or not isinstance(view[0], Battles):
        raise TypeError("a row of a batch is given as (battles, row, side)")
    store = store_of(view[0])
    return store.sampler.format, RowReplay(store, checked_row(view[1], store.count)).catch_up()


def row_knowledge(replay: RowReplay, player: int) -> Knowledge:
    knowledge = Knowledge()
    gather(knowledge, replay.battle, replay.views, player)
    return knowledge


def public_knowledge(observer: Observer, player: int) -> Knowledge:
    """For a log that has no requests."""
    knowledge = Knowledge()
    gather_public(knowledge, observer._format.rules, observer._views, player)
    knowledge.is_over = observer.done
    return knowledge


def _observed(observer: Observer) -> tuple[Format, Knowledge]:
    (views, battle, player), knowledge = state_of(observer), Knowledge()
    gather(knowledge, battle, views, player)
    knowledge.is_over = observer.done
    return observer._format, knowledge


def _from_poke_env(battle: Any, format_id: str | None) -> Observer:
    if not (request := battle.last_request):
        raise ValueError("the poke-env battle has had no request yet, so the player's own team is unknown")
    text = "\n".join("|".join(fields) for fields in battle._replay_data)
    observer = Observer(format_in(text, format_id or battle.format).id)
    # Switch actions count by the team's first order, which poke-env keeps and a later request does not.
    order = {ident: place for place, ident in enumerate(battle.team)}
    team = sorted(request["side"]["pokemon"], key=lambda entry: order.get(entry["ident"], len(order)))
    first = {"wait": True, "side": request["side"] | {"pokemon": team}}
    observer.feed(f"|request|{json.dumps(first)}\n{text}\n|request|{json.dumps(request)}")
    if battle.finished:
        observer.feed("|tie")
    return observer


def knowledge_of(view: Any, format_id: str | None = None) -> tuple[Format, Knowledge]:
    if isinstance(view, tuple):
        format, replay = follow_row(view)
        return format, row_knowledge(replay, checked_side(view[2]))
    if isinstance(view, str):
        text, view = view, Observer(format_in(view, format_id).id)
        view.feed(text)
    elif hasattr(view, "last_request") and hasattr(view, "_replay_data"):
        view = _from_poke_env(view, format_id)
    if not isinstance(view, Observer):
        raise TypeError(
            "a view is (battles, row, side), an Observer, a player's protocol text or a poke-env battle, "
            f"not {type(view).__name__}"
        )
    return _observed(view)


def sampler_for(view: Any, opponent_team: Any = None, teams: Any = None, format_id: str | None = None) -> RootSampler:
    format, knowledge = knowledge_of(view, format_id)
    return RootSampler(format, knowledge, opponent_team, None if teams is None else pool_of(format.id, teams))
