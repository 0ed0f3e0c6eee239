"""`verify` finds each kind of fault when one is planted, and reads input logs as people have them."""

import json
from contextlib import nullcontext

import pytest
from click.testing import CliRunner

import vecbattle
from tests.protocol.record import FOLDER, input_of
from vecbattle.batch.battles import Battles
from vecbattle.cli import main
from vecbattle.compat.verify import battles as verification
from vecbattle.compat.verify import rows as row_checks
from vecbattle.compat.verify.input_logs import read_input_logs
from vecbattle.compat.verify.legality import Seat, playable_choices
from vecbattle.compat.verify.lockstep import Lockstep
from vecbattle.protocol import kernels, lines, match

TEAM = "]".join(f"{name}|||RunAway|Tackle,Surf|||||||" for name in ("Eevee", "Meowth", "Psyduck"))
UNDO = input_of(FOLDER / "undo.txt")


@pytest.fixture
def shared_oracle(oracle, monkeypatch):
    """Saves starting Node for each test."""
    monkeypatch.setattr(verification, "Oracle", lambda: nullcontext(oracle))


def changed(monkeypatch, owner, name, change):
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: change(original(*args)))


def run(*arguments, input=None):
    return CliRunner().invoke(main, ["verify", *map(str, arguments)], input=input, catch_exceptions=False)


def without_action(action):
    def change(mask):
        mask = mask.copy()
        mask[..., action] = False
        return mask

    return change


@pytest.mark.usefixtures("shared_oracle")
class TestPlantedFaults:
    def subject(self, format_id="gen9randombattle", **options):
        report = vecbattle.verify(format_id, 2, seed=0, teams=TEAM, **options)
        assert bool(report) == (not report.differences)
        return report.differences[0].subject if report.differences else None

    @pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9bssregi", "gen9doublesou"])
    def test_none(self, format_id):
        assert self.subject(format_id, judge=6) is None

    def test_log(self, monkeypatch):
        changed(monkeypatch, lines, "health_text", lambda text: text.replace("0 fnt", "0"))
        assert self.subject() == "log"

    def test_request(self, monkeypatch):
        changed(monkeypatch, match.RequestWriter, "text", lambda text: text.replace("canTerastallize", "canTera"))
        assert self.subject() == "request"

    def test_rng_state(self, monkeypatch):
        def start_and_slip(battle, log, start=kernels.start):
            start(battle, log)
            battle.rng.state ^= 1

        monkeypatch.setattr(kernels, "start", start_and_slip)
        assert self.subject() == "RNG state"

    def test_batchs_rng_state(self, monkeypatch):
        changed(monkeypatch, row_checks, "current_seed", lambda seed: seed + "0")
        assert self.subject() == "batch's RNG state"

    def test_mask(self, monkeypatch):
        read = Battles.mask.fget
        monkeypatch.setattr(Battles, "mask", property(lambda battles: without_action(23)(read(battles))))
        assert self.subject() == "mask of p1"

    def test_joint_mask(self, monkeypatch):
        changed(monkeypatch, Battles, "second_mask", without_action(90))
        assert self.subject("gen9doublesou") == "joint mask of p1"

    def test_choices_that_showdown_takes(self, monkeypatch):
        changed(monkeypatch, row_checks, "playable_choices", lambda playable: playable | {"dance": "dance"})
        assert self.subject(judge=1).startswith("set of choices")

    def test_batchs_input_log(self, monkeypatch):
        changed(monkeypatch, Battles, "input_log", lambda text: text + ">forcetie\n")
        assert self.subject() == "batch's input log"

    def test_the_saved_file_reproduces_the_difference(self, monkeypatch, tmp_path):
        changed(monkeypatch, lines, "health_text", lambda text: text.replace("0 fnt", "0"))
        (tmp_path / "team.txt").write_text(TEAM)
        options = ("--battles", 1, "--seed", 5, "--teams", tmp_path / "team.txt", "--save", tmp_path / "found")
        first, second = run(*options), run(*options)
        assert (first.exit_code, second.exit_code) == (1, 1)
        assert "0/1 battles identical" in first.stdout
        files = sorted((tmp_path / "found").iterdir())
        assert len(files) == 2
        again = run(files[0], "--save", tmp_path)
        assert again.exit_code == 1
        assert again.stdout.splitlines()[1:9] == first.stdout.splitlines()[1:9]


@pytest.mark.usefixtures("shared_oracle")
class TestInputLogs:
    @pytest.mark.parametrize(
        "data",
        [
            "\r\n".join(UNDO).encode("utf-8-sig"),
            "\r\n".join(UNDO).encode("utf-16"),
            json.dumps([{"id": "a", "input": UNDO}]).encode(),
            json.dumps({"winner": "", "inputLog": UNDO}).encode(),
        ],
        ids=["bom", "utf-16", "cases", "end-message"],
    )
    def test_each_form_is_compared(self, data, tmp_path):
        (tmp_path / "log").write_bytes(data)
        for result in run(tmp_path / "log"), run("-", input=data):
            assert (result.exit_code, result.stdout) == (0, "1/1 battles identical to Showdown's\n")

    def test_several_battles_in_one_text(self):
        report = vecbattle.verify(input_log="\n".join(UNDO * 3))
        assert report and report.battles == 3

    def test_missing_seeds_are_shared(self):
        assert vecbattle.verify(input_log=['>start {"formatid":"gen9randombattle"}', *UNDO[1:3], ">reseed", *UNDO[3:]])

    def test_a_players_seed_means_showdowns_team(self, oracle):
        given = [UNDO[0], '>player p1 {"seed":"1,2,3,4"}', '>player p2 {"seed":"sodium,ab"}']
        [(_, pinned)] = read_input_logs(given, oracle)
        assert '"team":' in pinned[1] and '"team":' in pinned[2]
        assert oracle.write(pinned)[-1].messages[1:] == oracle.write(given)[-1].messages[1:]

    def test_a_battle_that_breaks_showdown_is_left_out(self):
        alone = f">player p1 {json.dumps({'team': TEAM.split(']')[0]})}"
        start = '>start {"formatid":"gen9randomdoublesbattle"}'
        report = vecbattle.verify(input_log=[start, alone, UNDO[1].replace("p1", "p2"), ">p1 default"])
        assert not report and (report.battles, len(report.left_out)) == (0, 1)

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("|turn|1\n", "not an input log"),
            ('[{"id": 1}]', "JSON input logs look like"),
            (f"{UNDO[0]}\n>eval 1", "line 2: >eval is not supported"),
        ],
    )
    def test_a_bad_one_is_an_error(self, text, cause):
        result = run("-", input=text)
        assert result.exit_code == 1 and cause in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--format", "gen9uo"], "nearest"),
        (["--battles", 0], "number of battles"),
        (["--seed", -1], "seed"),
        (["log.txt", "--battles", 5], "its own"),
        (["log.txt", "--seed", 5], "its own"),
    ],
)
def test_bad_options_are_named(arguments, cause):
    result = run(*arguments)
    assert result.exit_code and cause in result.stderr


def test_without_node_it_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = run()
    assert result.exit_code == 1 and "Install Node.js" in result.stderr


def test_a_hidden_trap_is_playable_until_it_is_known(oracle):
    opening = input_of(FOLDER / "hidden-trap.txt")[:3]
    oracle.write(opening)
    assert [each.verdict for each in oracle.judge(0, ["switch 2", "switch 2", "move 1", "move 2"])] == [
        *["unavailable"] * 2,
        "accepted",
        "invalid",
    ]
    assert "[Unavailable choice]" in oracle.write([">p1 switch 2"])[0].messages[0]
    assert set(playable_choices(oracle, Seat("singles", 9, 0))) == {"move 1", "move 1 terastallize"}


def test_a_player_who_is_told_of_its_struggle_has_still_chosen(oracle):
    lockstep = Lockstep(oracle, "struggle")
    teams = {"p1": "Jolteon|||voltabsorb|taunt|||M||||", "p2": "Wooper|||damp|splash|||M||||"}
    start = {"formatid": "gen3ou", "seed": [1, 2, 3, 4]} | {side: {"team": team} for side, team in teams.items()}
    lockstep.write([f">start {json.dumps(start)}", ">p1 move 1", ">p2 move 1"])
    assert lockstep.write([">p2 move 1"]) == ["sideupdate\np2\n|-activate|p2a: Wooper|move: Struggle"]
    assert lockstep.pending[:2] == [True, False]


def test_a_z_move_that_showdown_offers_and_refuses_is_not_expected_of_the_mask():
    # Ditto's IVs make its copy of Hidden Power a Dark move, so the request offers Black Hole Eclipse.
    team = "Ditto||darkiniumz|imposter|transform|||||||]Unown|||levitate|hiddenpower|||||||"
    report = vecbattle.verify("gen7customgame", 8, seed=1, teams=[team], judge=20)
    assert report, str(report)
