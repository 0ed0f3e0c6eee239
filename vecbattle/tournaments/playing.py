"""`matchups`: every team against every other, or some teams against a field."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import PLAYERS, checked_seed, fault_in, whole_number
from vecbattle.batch.progress import battle_bar, reporter
from vecbattle.batch.rollouts import play_all
from vecbattle.batch.sampling import TeamPreview, TeamSampler
from vecbattle.batch.threads import thread_count
from vecbattle.dex.formats import find_format
from vecbattle.dex.names import quoted
from vecbattle.engine.state.battle import Winner
from vecbattle.jit import array, as_numpy
from vecbattle.players.lineups import Lineup, lineup_of
from vecbattle.players.matches import BatchMatches
from vecbattle.players.scores import Score, score_of
from vecbattle.teams.packed import pack_team
from vecbattle.teams.pools import TeamPool
from vecbattle.teams.sets import Team, located
from vecbattle.tournaments.entrants import teams_by_name
from vecbattle.tournaments.kernels import Pairing, note_row_picks, play_pairings
from vecbattle.tournaments.results import Matchups, Pick

_MOST_BATTLES = 10**9  # for each pair
_COMPILED_BLOCK, _BATCH_SIZE = 2**15, 2048
_MASKS = 64  # of the places in a team


class _Tournament:
    """Battle k is between the teams of pair `k // battles`, which swap sides from each battle to the next."""

    def __init__(self, sampler: TeamSampler, names: list[str], pairs: NDArray[np.int64], battles: int) -> None:
        self._sampler, self._names, self._pairs, self._battles = sampler, names, pairs, battles
        pool = sampler.sources[0]
        assert isinstance(pool, TeamPool)
        self._packed = [pack_team(pool.team(place)) for place in range(len(pool))]
        self.counts = np.zeros((len(pairs), 3), np.int64)  # the first team's wins, losses and ties
        self.picks: Counter[tuple[int, ...]] = Counter()  # by team, leads, those brought, and result

    def play(self, lineup: Lineup, seed: int, threads: int, report: Callable[[int], object]) -> None:
        kind, total = lineup.only_baseline, len(self._pairs) * self._battles
        size = _BATCH_SIZE if kind is None else _COMPILED_BLOCK
        for start in range(0, total, size):
            indexes = range(start, min(start + size, total))
            pairings = array(Pairing, len(indexes))
            pair, number = np.divmod(np.arange(indexes.start, indexes.stop), self._battles)
            swapped, rows = number % 2 == 1, as_numpy(pairings)
            rows["teams"] = np.where(swapped[:, None], self._pairs[pair, ::-1], self._pairs[pair])
            told = partial(_report_from, report, start)
            if kind is None:
                self._play_batch(lineup, pairings, seed, start, threads, told)
            else:
                play_all(partial(play_pairings, kind, pairings, start), self._sampler, seed, indexes, threads, told)
            self._check(rows, start)
            self._count(rows, pair, swapped)

    def _play_batch(
        self, lineup: Lineup, pairings: Any, seed: int, start: int, threads: int, report: Callable[[int], object]
    ) -> None:
        rows, sampler = as_numpy(pairings), self._sampler
        in_order = (iter([self._packed[team] for team in side]) for side in rows["teams"].T.tolist())
        teams = {player: each.__next__ for player, each in zip(PLAYERS, in_order, strict=True)}
        options: dict[str, Any] = {"threads": threads, "team_preview": sampler.team_preview, "first_index": start}
        battles = Battles(sampler.format.id, len(rows), seed % 2**64, teams=teams, **options)
        note_row_picks(store_of(battles).batch, pairings, len(rows))
        for playing in BatchMatches(battles, (lineup, lineup)).steps():
            note_row_picks(store_of(battles).batch, pairings, len(rows))
            report(len(rows) - playing)
        rows["winner"] = battles.winner

    def _check(self, rows: NDArray[Any], start: int) -> None:
        if len(faulted := np.flatnonzero(rows["winner"] == Winner.NOT_YET)):
            first, second = (quoted(self._names[team]) for team in rows["teams"][faulted[0]])
            raise fault_in(start + faulted[0], f"it was between {first} and {second}")

    def _count(self, rows: NDArray[Any], pair: NDArray[np.int64], swapped: NDArray[np.bool_]) -> None:
        winner = rows["winner"].astype(np.int64)[:, None]
        results = np.where(winner == Winner.TIE, 2, winner ^ np.arange(2))  # for each side: won, lost or tied
        np.add.at(self.counts, (pair, np.where(swapped, results[:, 1], results[:, 0])), 1)
        shape = (len(self._names), _MASKS, _MASKS, 3)
        keys = np.ravel_multi_index((rows["teams"], rows["leads"], rows["brought"], results), shape)
        seen, counts = np.unique(keys, return_counts=True)
        places = np.transpose(np.unravel_index(seen, shape)).tolist()
        self.picks.update(dict(zip(map(tuple, places), counts.tolist(), strict=True)))


def _report_from(report: Callable[[int], object], earlier: int, ended: int) -> None:
    report(earlier + ended)


def _ranked_picks(team: Team, tallies: dict[tuple[int, int], list[int]]) -> list[Pick]:
    """By the low end of the interval, so that a few lucky battles do not put a pick first."""

    def species(mask: int) -> tuple[str, ...]:
        return tuple(pokemon.species for place, pokemon in enumerate(team) if mask >> place & 1)

    picks = [Pick(species(leads), species(back), score_of(*tally)) for (leads, back), tally in sorted(tallies.items())]
    return sorted(picks, key=lambda pick: -pick.score.low)


def _picks_by_name(tournament: _Tournament, teams: dict[str, Team], with_back: bool) -> dict[str, list[Pick]]:
    tallies: dict[int, dict[tuple[int, int], list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0, 0]))
    for (place, leads, brought, result), count in tournament.picks.items():
        tallies[place][leads, (brought & ~leads) * with_back][result] += count
    return {name: _ranked_picks(team, tallies[place]) for place, (name, team) in enumerate(teams.items())}


def _scores(
    names: Sequence[str], ranked: int, pairs: NDArray[np.int64], counts: NDArray[np.int64]
) -> dict[str, dict[str, Score]]:
    scores: dict[str, dict[str, Score]] = {name: {} for name in names[:ranked]}
    for (first, second), (wins, losses, ties) in zip(pairs.tolist(), counts.tolist(), strict=True):
        scores[names[first]][names[second]] = score_of(wins, losses, ties)
        if second < ranked:
            scores[names[second]][names[first]] = score_of(losses, wins, ties)
    return scores


def matchups(
    teams: Any,
    format: str,
    battles: int = 200,
    seed: int = 0,
    *,
    against: Any = None,
    player: Any = "heuristic",
    threads: int | None = None,
    team_preview: TeamPreview = "choose",
    progress: bool = False,
) -> Matchups:
    """Plays `battles` battles for each pair of `teams`, or for each of them with each team of `against`.

    Both take a file, a folder, text, a list of teams or a dict of teams by name. `player` plays both sides. Each team
    is p1 in half of a pair's battles, and the result does not depend on `threads`.
    """
    battles, key = whole_number("the number of battles", battles, 1, _MOST_BATTLES), checked_seed(seed)
    found, lineup, threads = find_format(format), lineup_of(player), thread_count(threads)
    ranked = teams_by_name(found.id, teams, "team")
    field = {} if against is None else teams_by_name(found.id, against, "opponent")
    if len(ranked) + len(field) < 2:
        raise ValueError("matchups needs at least 2 teams, or a field for the one team to play against")
    names, entered = [*ranked, *field], [*ranked.values(), *field.values()]
    for name, team in zip(names, entered, strict=True):
        with located(f"the team {quoted(name)}"):
            TeamSampler(found.id, [team], team_preview)
    if field:
        pairs = np.argwhere(np.ones((len(ranked), len(field)))) + np.array([0, len(ranked)])
    else:
        pairs = np.transpose(np.triu_indices(len(ranked), 1))
    tournament = _Tournament(TeamSampler(found.id, entered, team_preview), names, pairs, battles)
    with battle_bar(len(pairs) * battles, progress) as bar:
        tournament.play(lineup, key, threads, reporter(bar))
    previews = bool(found.rules.team_preview) and team_preview == "choose"
    return Matchups(
        format=found.id,
        battles=battles,
        seed=key % 2**64,
        scores=_scores(names, len(ranked), pairs, tournament.counts),
        leads=_picks_by_name(tournament, ranked, False) if previews else {},
        picks=_picks_by_name(tournament, ranked, True)
        if previews and found.rules.picked_size > found.rules.slots
        else {},
    )
