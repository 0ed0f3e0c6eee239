"""Trains one network on both sides of every battle, then plays it against the heuristic and its earlier selves.

pip install 'vecbattle[examples]'
python examples/self_play.py
"""

import argparse
from pathlib import Path

import jax
from ppo_jax import FORMAT, ROLLOUT_STEPS, SHAPING, make_optimiser, update, win_rate
from ppo_policy import initial_weights, policy_of, save_weights
from tqdm import trange

import vecbattle


class BothSeats:
    """Shows n two-player battles as 2n rows. A player who waits has one legal action, and nothing to learn."""

    def __init__(self, num_envs):
        self.env = vecbattle.make_jax(FORMAT, num_envs, opponent=None, **SHAPING)

    def reset(self, key):
        return self.by_seat(*self.env.reset(key))

    def step(self, state, actions):
        return self.by_seat(*self.env.step(state, actions.reshape(-1, 2)))

    @staticmethod
    def by_seat(state, timestep):
        def spread(values):
            """Endings come once for each battle, and the rest once for each player."""
            return values.repeat(2) if values.ndim == 1 else values.reshape(-1, *values.shape[2:])

        return state, jax.tree.map(spread, timestep)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--steps", type=int, default=500_000, help="in each round, counting both players")
    parser.add_argument("--envs", type=int, default=256)
    parser.add_argument("--battles", type=int, default=1000, help="how many to evaluate on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/self_play"), help="a folder for the weights")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    env, updates = BothSeats(options.envs), max(1, options.steps // (2 * options.envs * ROLLOUT_STEPS))
    optimiser, weights = make_optimiser(options.rounds * updates), initial_weights(options.seed)
    reset_key, key = jax.random.split(jax.random.key(options.seed))
    learner, position, earlier = (weights, optimiser.init(weights)), env.reset(reset_key), [policy_of(weights)]
    for number in range(1, options.rounds + 1):
        for _ in trange(updates, desc=f"round {number}", leave=False):
            key, update_key = jax.random.split(key)
            learner, position, *_ = update(env, optimiser, learner, position, update_key)
        save_weights(options.out / f"round_{number}.npz", learner[0])
        policy = policy_of(learner[0])
        # A list of opponents is a pool, from which each battle draws one.
        rates = [win_rate(policy, opponent, options.battles, number) for opponent in ("heuristic", earlier)]
        print(f"round {number}: won {rates[0]:.1%} against the heuristic and {rates[1]:.1%} against its earlier selves")
        earlier.append(policy)


if __name__ == "__main__":
    main()
