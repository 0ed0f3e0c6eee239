"""poke-env's own players, unchanged."""

import logging

import pytest
from poke_env.player import MaxBasePowerPlayer, RandomPlayer, SimpleHeuristicsPlayer, cross_evaluate
from poke_env.player.battle_order import ForfeitBattleOrder
from poke_env.teambuilder import Teambuilder

from tests.server.clients import player, pool_team, run, together
from vecbattle.teams import export_team, parse_team
from vecbattle.teams.pools import bundled_pool

VGC = "gen9vgc2025regi"


def complaints(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9randomdoublesbattle"])
def test_concurrent_battles(server, format_id):
    first, second = (player(server, battle_format=format_id, max_concurrent_battles=4) for _ in range(2))
    run(first.battle_against(second, n_battles=6))
    assert first.n_finished_battles == 6
    assert (first.n_won_battles, first.n_lost_battles) == (second.n_lost_battles, second.n_won_battles)
    assert all(battle.turn > 3 and battle.opponent_username == second.username for battle in first.battles.values())


def test_challenges_and_the_ladder(server):
    first, second = player(server, MaxBasePowerPlayer), player(server, MaxBasePowerPlayer)
    together(first.send_challenges(second.username, 2, second.ps_client.logged_in), second.accept_challenges(None, 2))
    together(first.ladder(2), second.ladder(2))
    assert first.n_won_battles + second.n_won_battles == 4


def test_cross_evaluate(server):
    kinds = RandomPlayer, MaxBasePowerPlayer, SimpleHeuristicsPlayer
    players = [player(server, kind, max_concurrent_battles=6) for kind in kinds]
    table = run(cross_evaluate(players, 6))
    assert table[players[2].username][players[0].username] > 0.5


def test_teams_teambuilders_and_team_preview(server):
    class Rotating(Teambuilder):
        given = 0

        def yield_team(self):
            self.given += 1
            return pool_team("gen9ou", self.given)

    class LeadsWithLast(MaxBasePowerPlayer):
        def teampreview(self, battle):
            return "/team 612345"

    team = bundled_pool("gen9ou").team(0)
    first = player(server, LeadsWithLast, battle_format="gen9ou", team=export_team(team))
    second = player(server, MaxBasePowerPlayer, battle_format="gen9ou", team=Rotating())
    run(first.battle_against(second, n_battles=2))
    for battle in first.battles.values():
        assert next(line for line in battle._replay_data if line[1] == "switch")[3].startswith(team[5].species)
    for index, battle in enumerate(second.battles.values(), 1):
        items = [pokemon.species for pokemon in parse_team(pool_team("gen9ou", index))]
        assert [line[3].split(",")[0][:4] for line in battle._replay_data if line[1:3] == ["poke", "p2"]] == [
            species[:4] for species in items
        ]


@pytest.mark.parametrize("wishes", [(True, True), (True, False), (False, True), (False, False)])
def test_open_team_sheets_need_both_players(server, wishes):
    class Peeking(RandomPlayer):
        def teampreview(self, battle):
            self.knows_moves = all(pokemon.moves for pokemon in battle.opponent_team.values())
            return super().teampreview(battle)

    players = [
        player(server, Peeking, battle_format=VGC, team=pool_team(VGC, index), accept_open_team_sheet=wish)
        for index, wish in enumerate(wishes)
    ]
    run(players[0].battle_against(players[1]))
    assert [each.knows_moves for each in players] == [all(wishes)] * 2
    (battle,) = players[0].battles.values()
    assert battle.turn > 1 and {pokemon.level for pokemon in battle.team.values()} == {50}


def test_forfeits_and_replays(server, tmp_path):
    class Quitter(RandomPlayer):
        def choose_move(self, battle):
            return ForfeitBattleOrder() if battle.turn == 3 else super().choose_move(battle)

    first, second = player(server, Quitter), player(server, save_replays=str(tmp_path))
    run(first.battle_against(second))
    ((tag, battle),) = second.battles.items()
    assert battle.won and battle.turn == 3
    for path in (*tmp_path.iterdir(), first.save_replay(tag, tmp_path / "own.html")):
        assert f"|win|{second.username}" in path.read_text(encoding="utf-8")
    assert len(list(tmp_path.iterdir())) == 2


class TestRefusals:
    """Each is reported, and each call returns."""

    @staticmethod
    def bad_team():
        class Broken(Teambuilder):
            def yield_team(self):
                return "Garchomp||Leftovers|RoughSkin|Earthquak|||||||"

        return Broken()

    @pytest.mark.parametrize("culprit", [0, 1])
    def test_a_bad_team(self, server, caplog, culprit):
        teams = [self.bad_team() if side == culprit else pool_team("gen9ou") for side in range(2)]
        first, second = (player(server, battle_format="gen9ou", team=team) for team in teams)
        run(first.battle_against(second, n_battles=2))
        assert first.n_tied_battles == second.n_tied_battles == 2
        told = {record.name for record in caplog.records if "Earthquak" in record.getMessage()}
        assert told == {(first, second)[culprit].username}

    def test_an_unknown_format(self, server, caplog):
        first, second = (player(server, battle_format="gen9nonsense") for _ in range(2))
        run(first.battle_against(second))
        run(first.ladder(1))
        assert first.n_tied_battles == 2
        assert any("'gen9nonsense' is not supported" in text for text in complaints(caplog))

    @pytest.mark.skipif(not hasattr(RandomPlayer, "format_is_bestof"), reason="poke-env 0.15 cannot be woken")
    def test_a_format_with_no_generation(self, server, caplog):
        first, second = (player(server, battle_format="[Gen X] What-ever") for _ in range(2))
        run(first.battle_against(second))
        assert any("is not supported" in text for text in complaints(caplog))

    def test_a_bad_challenge_that_nobody_accepts(self, server, caplog, monkeypatch):
        monkeypatch.setattr("vecbattle.compat.server.limits.DOOMED_CHALLENGE_SECONDS", 0)
        first, second = player(server, battle_format="gen9ou", team=self.bad_team()), player(server)
        run(first.send_challenges(second.username, 1, second.ps_client.logged_in))
        assert any("Your team was rejected" in text for text in complaints(caplog))

    def test_an_absent_opponent(self, server, caplog):
        run(player(server).send_challenges("Nobody", 1))
        assert any("no other user is named" in text for text in complaints(caplog))
