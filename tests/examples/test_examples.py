import importlib
import re
from pathlib import Path

import numpy as np
import pytest

import vecbattle


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    return importlib.import_module


@pytest.fixture
def run(example, monkeypatch, capsys, tmp_path):
    """Runs an example's command line here, which saves loading the engine again. Gives the rates that it printed."""

    def run(command):
        name, *arguments = command.split()
        monkeypatch.setattr("sys.argv", [name, *arguments, "--out", str(tmp_path)])
        example(name).main()
        return [float(rate) for rate in re.findall(r"([\d.]+)%", capsys.readouterr().out)]

    return run


def test_ppo_learns_saves_and_plots(run, example, tmp_path):
    pytest.importorskip("optax")
    (rate,) = run("ppo_jax --steps 60000 --envs 64 --battles 200")
    assert rate > 20  # random play wins 1%
    assert (tmp_path / "learning-curve.png").read_bytes().startswith(b"\x89PNG")
    assert example("ppo_policy").load_weights(tmp_path / "ppo_weights.npz")["trunk"].any()


def test_the_saved_network_plays_inside_a_search(example, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["ppo_search", "--battles", "10", "--leaves", "64"])
    example("ppo_search").main()
    assert float(re.search(r"([\d.]+)% of 10 battles", capsys.readouterr().out)[1]) >= 40


def test_self_play_beats_its_start_and_resumes(run, example, tmp_path):
    pytest.importorskip("optax")

    def members():
        return vecbattle.players.League.load(tmp_path / "league.zip", example("self_play").network).members

    against_its_start, _ = run("self_play --rounds 1 --steps 30000 --envs 32 --battles 100")
    assert against_its_start > 60
    assert (tmp_path / "ratings.png").read_bytes().startswith(b"\x89PNG")
    earlier = members()
    run("self_play --rounds 2 --steps 4000 --envs 32 --battles 2")
    assert list(members()) == ["0", "1", "2"] and 100 < earlier["0"].wins <= members()["0"].wins


@pytest.mark.parametrize("format", ["gen9randombattle", "gen9randomdoublesbattle", "gen9vgc2025regi"])
def test_maskable_ppo_trains_with_no_illegal_action(run, format, tmp_path):
    trainers = pytest.importorskip("sb3_contrib")
    (rate,) = run(f"maskable_ppo --format {format} --steps 2048 --envs 32 --battles 4")
    assert rate in (0, 25, 50, 75, 100)
    assert trainers.MaskablePPO.load(tmp_path / "model").num_timesteps == 2048


def test_the_saved_policy_beats_the_heuristic(example):
    policy = example("ppo_policy").load_policy()
    env = vecbattle.make_vec("gen9randombattle", 300, "heuristic", 0, autoreset_mode="disabled")
    seen, _ = env.reset()
    while not env.battles.done.all():
        seen, *_ = env.step(policy(seen))
    assert (env.battles.winner == 0).mean() > 0.7


def test_weights_for_another_layout_are_refused(example, tmp_path):
    saved = example("ppo_policy")
    np.savez(tmp_path / "old.npz", layout="singles-vector", layout_version=0, **saved.load_weights())
    with pytest.raises(ValueError, match="layout"):
        saved.load_policy(tmp_path / "old.npz")
