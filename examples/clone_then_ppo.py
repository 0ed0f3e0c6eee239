"""Clones a player from spectators' replays, and then improves the clone with PPO.

pip install 'vecbattle[examples]'
python examples/clone_then_ppo.py                                 # clones the heuristic
python examples/clone_then_ppo.py --logs replays --player NAME    # or whoever played your Gen 9 Random Battles
"""

import argparse
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from ppo_jax import FORMAT, SHAPING, VALUE_WEIGHT, chosen, train, win_rate
from ppo_policy import forward, initial_weights, load_policy, policy_of, save_weights
from tqdm import trange

import vecbattle
from vecbattle import datasets

BATCH_SIZE = 256
OPTIMISER = optax.adam(2e-3)


def write_replays(folder, count, seed):
    """Stands in for a folder of downloads. The heuristic is Player 2, and only what a spectator sees is kept."""
    env, rival = vecbattle.make_vec(FORMAT, count, "heuristic", seed, autoreset_mode="disabled"), load_policy()
    seen, _ = env.reset()
    while not env.battles.done.all():
        seen, *_ = env.step(rival(seen))
    folder.mkdir(parents=True, exist_ok=True)
    for row in trange(count, desc="writing", unit=" replays"):
        (folder / f"{seed}-{row}.log").write_text(env.battles.log(row, "spectator"), "utf-8")
    return folder


def loss(weights, observation, action_mask, action, result):
    """The value learns the result, so that PPO does not start from a critic that knows nothing."""
    logits, value = forward(weights, observation, action_mask, jnp)
    error = value - SHAPING["victory_value"] * result
    return (VALUE_WEIGHT * error**2 - chosen(jax.nn.log_softmax(logits), action)).mean()


@jax.jit
def descend(weights, momentum, *batch):
    change, momentum = OPTIMISER.update(jax.grad(loss)(weights, *batch), momentum)
    return optax.apply_updates(weights, change), momentum


def clone(dataset, where, epochs, seed):
    weights = initial_weights(seed)
    momentum = OPTIMISER.init(weights)
    for epoch in trange(epochs, desc="cloning", unit=" epochs"):
        for batch in dataset.batches(BATCH_SIZE, seed=seed + epoch, where=where):
            if len(batch["action"]) == BATCH_SIZE:  # another size would be compiled again
                columns = (batch[name] for name in ("observation", "action_mask", "action", "result"))
                weights, momentum = descend(weights, momentum, *columns)
    return weights


def agreement(policy, dataset, where):
    """How often the policy chooses as the player did, in battles that it has not learnt from."""
    matches = [policy(batch) == batch["action"] for batch in dataset.batches(split="validation", where=where)]
    return np.concatenate(matches).mean() if matches else float("nan")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--logs", type=Path, help="a folder of replays; by default the heuristic's are made")
    parser.add_argument("--player", help="learn only from the player of this name")
    parser.add_argument("--replays", type=int, default=1000, help="how many to make, without --logs")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--steps", type=int, default=1_000_000, help="of PPO")
    parser.add_argument("--envs", type=int, default=512)
    parser.add_argument("--battles", type=int, default=10_000, help="how many to evaluate on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/clone"), help="a folder for the dataset and weights")
    options = parser.parse_args()

    logs = options.logs or write_replays(options.out / "replays", options.replays, options.seed)
    print(datasets.convert(logs, options.out / "dataset", progress=True))
    dataset = datasets.Dataset(options.out / "dataset", FORMAT)
    player = options.player or (None if options.logs else "Player 2")
    where = (lambda batch: batch["name"] == player) if player else None
    if next(dataset.batches(where=where), None) is None:
        parser.error("the replays have no decision to learn from; check --player")

    def evaluate(name, weights):
        save_weights(options.out / f"{name}_weights.npz", weights)
        rate = win_rate(policy_of(weights), "heuristic", options.battles, options.seed + 1)
        print(f"{name}: won {rate:.1%} of {options.battles:,} new battles against the heuristic")

    cloned = clone(dataset, where, options.epochs, options.seed)
    print(f"the clone agrees with {agreement(policy_of(cloned), dataset, where):.1%} of the choices set aside")
    evaluate("clone", cloned)
    evaluate("ppo", train(options.steps, options.envs, options.seed, cloned)[0])


if __name__ == "__main__":
    main()
