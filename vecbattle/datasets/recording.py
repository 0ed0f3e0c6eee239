"""Adds a batch's battles to a dataset, by playing each again from its history."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from vecbattle.actions.numbering import FORFEIT, paired
from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import INDEX_LIMIT, whole_number
from vecbattle.batch.play import must_act
from vecbattle.batch.progress import battle_bar
from vecbattle.batch.replaying import RowReplay
from vecbattle.batch.store import Store
from vecbattle.datasets.battles import ConvertedBattle, converted
from vecbattle.datasets.parts import PartWriter, fingerprint
from vecbattle.datasets.rows import BattleRows, Contents, add_known_row
from vecbattle.datasets.writing import Summary, adding_to, checked_contents, summary_of
from vecbattle.players.lineups import lineup_of
from vecbattle.players.matches import BatchMatches

_BATCH_SIZE = 1024


def battle_id(store: Store, row: int) -> str:
    """The format, and a fingerprint of all that decides the battle."""
    drawn = (store.team_of(row, side) for side in range(2))
    teams = [pool.builds[pool.teams[index]].tobytes() for pool, index in drawn]
    start = f"{store.sampler.format.id} {store.history(row).origin.seed} ".encode()
    return f"{store.sampler.format.base_id}-{fingerprint(b''.join([start, *teams, store.history_data(row)]))}"


def _recorded(store: Store, row: int, contents: Contents, id: str) -> ConvertedBattle:
    format, replay = store.sampler.format, RowReplay(store, row, events=True)
    rows = BattleRows(format, contents, len(store.history_data(row)) // format.rules.slots)
    for _ in replay.steps():
        for player in range(0 if replay.entry.is_reseed else 2):
            if must_act(replay.legal, player) and FORFEIT not in (actions := replay.actions(player)):
                add_known_row(replay.battle, rows.out, replay.views, replay.events, player, paired(*actions))
    return converted(format, id, rows.columns(), replay.battle.winner, ["Player 1", "Player 2"], [0, 0])


def record(
    battles: Battles | Iterable[Battles],
    out: str | os.PathLike[str],
    *,
    observation: Literal["vector", "ids"] = "vector",
    events: bool = False,
) -> Summary:
    """Adds every row of a batch, or of many, to the dataset in the folder `out`, unless it has that battle already."""
    contents = checked_contents(observation, events)
    with adding_to(out, contents) as (folder, done):
        writer = PartWriter(folder, contents)
        for batch in [battles] if isinstance(battles, Battles) else battles:
            store = store_of(batch)
            for row in range(store.count):
                if (source := battle_id(store, row)) in done:
                    writer.counts["already_there"] += 1
                else:
                    done.add(source)
                    writer.add(_recorded(store, row, contents, source), source)
        writer.flush()
    return summary_of(writer.counts)


def self_play(
    out: str | os.PathLike[str],
    format: str = "gen9randombattle",
    battles: int = 1000,
    seed: int = 0,
    *,
    p1: Any = "heuristic",
    p2: Any = "heuristic",
    observation: Literal["vector", "ids"] = "vector",
    events: bool = False,
    teams: Any = None,
    progress: bool = False,
) -> Summary:
    """Plays the battles that `rollout` would with these arguments, and records them."""
    count, lineups = whole_number("the number of battles", battles, 1, INDEX_LIMIT), (lineup_of(p1), lineup_of(p2))
    store_of(Battles(format, 1, seed, teams=teams))  # bad arguments leave no folder behind

    def batches() -> Iterator[Battles]:
        with battle_bar(count, progress) as bar:
            for start in range(0, count, _BATCH_SIZE):
                batch = Battles(format, min(_BATCH_SIZE, count - start), seed, teams=teams, first_index=start)
                for _ in BatchMatches(batch, lineups).steps():
                    pass
                yield batch
                bar.update(len(batch))

    return record(batches(), out, observation=observation, events=events)
