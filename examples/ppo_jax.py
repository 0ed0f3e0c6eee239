"""Trains masked PPO against the heuristic, with each rollout inside one `lax.scan`.

pip install 'vecbattle[examples]'
python examples/ppo_jax.py
"""

import argparse
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from matplotlib.figure import Figure
from ppo_policy import SHAPING, forward, initial_weights, policy_of, save_weights
from tqdm import trange

import vecbattle

FORMAT = "gen9randombattle"
ROLLOUT_STEPS, MINIBATCHES = 32, 16
LEARNING_RATE, DISCOUNT, TRACE_DECAY = 3e-3, 0.99, 0.8
CLIP, VALUE_WEIGHT, ENTROPY_WEIGHT = 0.2, 0.5, 0.01


class Sample(NamedTuple):
    observation: jax.Array
    action_mask: jax.Array
    action: jax.Array
    log_chance: jax.Array
    value: jax.Array


def chosen(values, actions):
    return jnp.take_along_axis(values, actions[..., None], axis=-1)[..., 0]


def act(weights, observation, action_mask, key):
    logits, value = forward(weights, observation, action_mask, jnp)
    action = jax.random.categorical(key, logits)
    return Sample(observation, action_mask, action, chosen(jax.nn.log_softmax(logits), action), value)


def advantages_of(values, last_value, rewards, dones):
    """Generalised advantage estimates."""

    def back(later, step):
        (advantage, next_value), (value, reward, done) = later, step
        advantage = reward - value + DISCOUNT * ~done * (next_value + TRACE_DECAY * advantage)
        return (advantage, value), advantage

    return jax.lax.scan(back, (jnp.zeros_like(last_value), last_value), (values, rewards, dones), reverse=True)[1]


def loss(weights, sample, advantage):
    logits, value = forward(weights, sample.observation, sample.action_mask, jnp)
    log_chances = jax.nn.log_softmax(logits)
    ratio = jnp.exp(chosen(log_chances, sample.action) - sample.log_chance)
    scaled = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
    gain = jnp.minimum(ratio * scaled, ratio.clip(1 - CLIP, 1 + CLIP) * scaled)
    entropy = -(jnp.exp(log_chances) * log_chances).sum(axis=-1)
    return (VALUE_WEIGHT * (value - sample.value - advantage) ** 2 - gain - ENTROPY_WEIGHT * entropy).mean()


def learn(optimiser, learner, samples, advantages, key):
    """One pass over a rollout, in shuffled minibatches."""
    batch = jax.tree.map(lambda each: each.reshape(-1, *each.shape[2:]), (samples, advantages))

    def descend(learner, rows):
        weights, momentum = learner
        gradient = jax.grad(loss)(weights, *jax.tree.map(lambda each: each[rows], batch))
        change, momentum = optimiser.update(gradient, momentum)
        return (optax.apply_updates(weights, change), momentum), None

    return jax.lax.scan(descend, learner, jax.random.permutation(key, advantages.size).reshape(MINIBATCHES, -1))[0]


def make_optimiser(updates, learning_rate=LEARNING_RATE):
    schedule = optax.linear_schedule(learning_rate, 0.0, updates * MINIBATCHES)
    return optax.chain(optax.clip_by_global_norm(0.5), optax.adam(schedule))


def play_and_learn(step, optimiser, learner, position, key):
    """Plays a rollout and learns from it. Also gives each step's opponent and winner."""

    def play(position, key):
        state, before = position
        sample = act(learner[0], before.observation, before.action_mask, key)
        state, after = step(state, sample.action)
        return (state, after), (sample, after.reward, after.done, (after.opponent, after.winner))

    keys = jax.random.split(key, ROLLOUT_STEPS + 1)
    (state, last), (samples, rewards, dones, results) = jax.lax.scan(play, position, keys[1:])
    last_value = forward(learner[0], last.observation, last.action_mask, jnp)[1]
    learner = learn(optimiser, learner, samples, advantages_of(samples.value, last_value, rewards, dones), keys[0])
    return learner, (state, last), results


@partial(jax.jit, static_argnums=(0, 1), donate_argnums=3)
def update(env, optimiser, learner, position, key):
    """Also gives how many battles were won, and how many ended."""
    learner, position, (_, winners) = play_and_learn(env.step, optimiser, learner, position, key)
    return learner, position, (winners == 0).sum(), (winners >= 0).sum()


def train(steps, num_envs, seed, weights=None, format=FORMAT):
    """The weights, and a row for each update: steps so far, battles won, battles ended."""
    env = vecbattle.make_jax(format, num_envs, opponent="heuristic", **SHAPING)
    updates = max(1, steps // (num_envs * ROLLOUT_STEPS))
    optimiser, weights = make_optimiser(updates), initial_weights(seed) if weights is None else weights
    reset_key, key = jax.random.split(jax.random.key(seed))
    learner, position, history = (weights, optimiser.init(weights)), env.reset(reset_key), []
    for number in (bar := trange(updates, desc="training", unit=" updates")):
        learner, position, won, ended = update(env, optimiser, learner, position, jax.random.fold_in(key, number))
        history.append(((number + 1) * num_envs * ROLLOUT_STEPS, int(won), int(ended)))
        _, won, ended = np.sum(history[-10:], axis=0)
        bar.set_postfix_str(f"wins {won / max(1, ended):.1%}", refresh=False)
    return learner[0], np.array(history)


def win_rate(policy, opponent, battles, seed, format=FORMAT):
    return vecbattle.rollout(format, battles, seed, p1=policy, p2=opponent).p1_wins / battles


def plot(history, final, battles, format, path):
    groups = [group for group in np.array_split(history, 60) if group[:, 2].sum()]
    steps = [group[-1, 0] / 1e6 for group in groups]
    rates = [100 * group[:, 1].sum() / group[:, 2].sum() for group in groups]
    figure = Figure(figsize=(7, 3.6), dpi=140, layout="constrained")
    axes = figure.subplots()
    axes.axhline(50, color="grey", linewidth=1, linestyle="--")
    axes.plot(steps, rates, linewidth=2, label="while training, sampling its actions")
    axes.plot(history[-1, 0] / 1e6, 100 * final, "o", label=f"best actions, {battles:,} new battles: {final:.1%}")
    axes.set(title=f"PPO from scratch in {format}", ylim=(0, 100))
    axes.set(xlabel="steps (millions)", ylabel="wins against the heuristic (%)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--format", default=FORMAT, help="any singles format")
    parser.add_argument("--steps", type=int, default=5_000_000)
    parser.add_argument("--envs", type=int, default=512)
    parser.add_argument("--battles", type=int, default=10_000, help="how many to evaluate on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/ppo"), help="a folder for the weights and the curve")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    started = time.perf_counter()
    weights, history = train(options.steps, options.envs, options.seed, format=options.format)
    save_weights(options.out / "ppo_weights.npz", weights)
    print(f"trained for {history[-1, 0]:,} steps in {time.perf_counter() - started:.0f} s")
    final = win_rate(policy_of(weights), "heuristic", options.battles, options.seed + 1, options.format)
    print(f"won {final:.1%} of {options.battles:,} new battles against the heuristic")
    plot(history, final, options.battles, options.format, options.out / "learning-curve.png")
    print(f"the weights and the learning curve are in {options.out}")


if __name__ == "__main__":
    main()
