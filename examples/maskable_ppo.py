"""Trains sb3-contrib's MaskablePPO, in singles or doubles.

pip install 'vecbattle[sb3]'
python examples/maskable_ppo.py --format gen9randomdoublesbattle
"""

import argparse
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy

import vecbattle


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--format", default="gen9randombattle")
    parser.add_argument("--opponent", default="max_base_power")
    parser.add_argument("--steps", type=int, default=500_000)
    parser.add_argument("--envs", type=int, default=128)
    parser.add_argument("--battles", type=int, default=1000, help="how many to evaluate on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/maskable_ppo"), help="a folder for the model")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    torch.set_num_threads(1)  # the network is too small to gain from more
    env = vecbattle.make_sb3(options.format, options.envs, options.opponent, fainted_value=0.15, hp_value=0.35)
    settings = {"n_steps": 32, "batch_size": 8 * options.envs, "n_epochs": 3, "learning_rate": 1e-3, "gae_lambda": 0.8}
    model = MaskablePPO("MultiInputPolicy", env, seed=options.seed, verbose=1, **settings)
    model.learn(options.steps, log_interval=10)
    model.save(options.out / "model")

    # With no shaping, a battle's return is 1 for a win.
    judge = vecbattle.make_sb3(options.format, min(options.envs, options.battles), options.opponent, options.seed + 1)
    returns, _ = evaluate_policy(model, judge, options.battles, return_episode_rewards=True)
    print(f"won {returns.count(1.0) / len(returns):.1%} of {len(returns):,} new battles against {options.opponent}")


if __name__ == "__main__":
    main()
