"""Trains a network against a league of its earlier selves, and plots their ratings.

pip install 'vecbattle[examples]'
python examples/self_play.py

Run the same command again to resume a run that was stopped.
"""

import argparse
from functools import partial
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from matplotlib.figure import Figure
from ppo_jax import FORMAT, LEARNING_RATE, ROLLOUT_STEPS, SHAPING, make_optimiser, play_and_learn
from ppo_policy import forward, initial_weights, load_policy, save_weights
from tqdm import trange

import vecbattle
from vecbattle.players import League

MEMBERS, RATED = 8, 6  # how many snapshots the league holds, and how many are rated at the end


def network(weights, seen):
    return forward(weights, seen["observation"], seen["action_mask"], jnp)[0].argmax(axis=-1)


@partial(jax.jit, static_argnums=(0, 1), donate_argnums=3)
def update(env, optimiser, learner, position, key, members):
    """The members are an argument, so a change to the league compiles nothing."""
    return play_and_learn(partial(env.step, members=members), optimiser, learner, position, key)


def take_snapshot(league, number, weights, folder):
    if len(league) == MEMBERS:
        league.drop(max(league.members.values(), key=lambda member: member.win_rate).name)  # the easiest to beat
    league.add(str(number), parameters=weights)
    league.prioritise()
    save_weights(folder / f"round_{number}.npz", weights)
    league.save(folder / "league.zip")


def train(options):
    """Goes on from the newest snapshot in the folder, if there is one. Returns the number of the last round."""
    if (options.out / "league.zip").exists():
        league = League.load(options.out / "league.zip", network)
        print(f"resuming with the snapshots {', '.join(league.members)}")
    else:
        league = League(network, capacity=MEMBERS + 1)  # with room for a dropped one to finish its battles
        take_snapshot(league, 0, initial_weights(options.seed), options.out)
    done = int(list(league.members)[-1])
    if done >= options.rounds:
        return done

    env = vecbattle.make_jax(FORMAT, options.envs, opponent=league, **SHAPING)
    updates, weights = max(1, options.steps // (options.envs * ROLLOUT_STEPS)), league.parameters(str(done))
    optimiser = make_optimiser((options.rounds - done) * updates, LEARNING_RATE * (1 - done / options.rounds))
    reset_key, key = jax.random.split(jax.random.fold_in(jax.random.key(options.seed), done))
    learner, position = (weights, optimiser.init(weights)), env.reset(reset_key)
    for number in trange(done + 1, options.rounds + 1, desc="training", unit=" rounds"):
        for _ in range(updates):
            key, update_key = jax.random.split(key)
            learner, position, results = update(env, optimiser, learner, position, update_key, league.for_jax())
            league.record(*results)
            league.prioritise()
        take_snapshot(league, number, learner[0], options.out)
    return options.rounds


def plot(evaluation, rounds, steps, path):
    ratings = [evaluation.ratings[str(number)] for number in rounds]
    low, rating, high = 400 * np.log10([(each.low, each.strength, each.high) for each in ratings]).T
    figure = Figure(figsize=(7, 3.6), dpi=140, layout="constrained")
    axes, millions = figure.subplots(), np.array(rounds) * steps / 1e6
    heuristic = 400 * np.log10(evaluation.ratings["heuristic"].strength)
    axes.axhline(heuristic, color="grey", linewidth=1, linestyle="--", label="heuristic, which it never trains against")
    axes.errorbar(millions, rating, (rating - low, high - rating), marker="o", label="snapshots, with 95% intervals")
    axes.set(title="Self-play in Gen 9 Random Battle", xlabel="steps (millions)", ylabel="Elo above random play")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=40, help="each ends with a snapshot")
    parser.add_argument("--steps", type=int, default=100_000, help="in each round")
    parser.add_argument("--envs", type=int, default=512)
    parser.add_argument("--battles", type=int, default=1000, help="how many each pair plays for the ratings")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/self_play"), help="a folder for the league and the plot")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    last = train(options)
    rounds = sorted({round(last * share**2) for share in np.linspace(0, 1, RATED)})  # it learns fastest at the start
    players = {str(number): load_policy(options.out / f"round_{number}.npz") for number in rounds}
    evaluation = vecbattle.cross_evaluate(players | {"heuristic": "heuristic"}, FORMAT, options.battles, options.seed)
    first, heuristic = (evaluation.scores[str(last)][other].win_rate for other in ("0", "heuristic"))
    print(f"the last snapshot won {first:.1%} against the first and {heuristic:.1%} against the heuristic")
    plot(evaluation, rounds, options.steps, options.out / "ratings.png")
    print(f"the snapshots, the league and the plot of ratings are in {options.out}")


if __name__ == "__main__":
    main()
