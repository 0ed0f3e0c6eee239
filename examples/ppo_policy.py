"""The PPO example's network, and its saved weights as a policy. It needs only numpy.

policy = load_policy()
env = vecbattle.make_vec("gen9randombattle", 1024, opponent=policy)
"""

from pathlib import Path

import numpy as np

from vecbattle.view import observation_layout

WEIGHTS = Path(__file__).with_name("ppo_weights.npz")
LAYOUT = observation_layout("gen9randombattle", "vector")  # the vector of every singles format starts with this
SHAPING = {"fainted_value": 0.15, "hp_value": 0.35, "status_value": 0.05, "victory_value": 0.5}


def parts(observation, name, count):
    return observation[:, LAYOUT.slices[name]].reshape(len(observation), count, -1)


def action_features(observation, xp=np):
    """What the observation says about each of the six switches, and about each of the four moves."""
    switches = xp.concatenate([parts(observation, "team", 6), parts(observation, "slots.0.matchups", 6)], axis=-1)
    return switches, parts(observation, "slots.0.moves", 4)


def initial_weights(seed, width=64, head_width=32):
    random = np.random.default_rng(seed)
    switches, moves = action_features(np.zeros((1, LAYOUT.size)))
    layers = {
        "trunk": (LAYOUT.size, width, 2.0),
        "context": (width, 3 * head_width, 1.0),
        "switch": (switches.shape[-1], head_width, 2.0),
        "move": (moves.shape[-1], head_width, 2.0),
        "switch_score": (head_width, 1, 0.05),
        "move_score": (head_width, 2, 0.05),
        "value": (head_width, 1, 0.3),
    }
    weights = {}
    for name, (inputs, outputs, gain) in layers.items():
        weights[name] = random.normal(0, gain / inputs**0.5, (inputs, outputs)).astype(np.float32)
        weights[f"{name}_bias"] = np.zeros(outputs, np.float32)
    weights["move_score_bias"][1] = -2.0  # a gimmick comes once a battle, so start by saving it
    return weights


def forward(weights, observation, action_mask, xp=np):
    """Masked logits and values. `xp` is numpy or jax.numpy.

    One small scorer serves all the moves and another all the switches, so what is learnt about one slot holds for all.
    """

    def layer(name, inputs):
        return inputs @ weights[name] + weights[f"{name}_bias"]

    def scores(name, features, context):
        return layer(f"{name}_score", xp.maximum(layer(name, features) + context[:, None], 0))

    context = layer("context", xp.maximum(layer("trunk", observation[:, : LAYOUT.size]), 0))
    for_switches, for_moves, for_value = xp.split(context, 3, axis=-1)
    switches, moves = action_features(observation, xp)
    switch, move = scores("switch", switches, for_switches)[..., 0], scores("move", moves, for_moves)
    gimmicks = (action_mask.shape[-1] - 10) // 4  # each has the four moves again
    logits = xp.concatenate([switch, move[..., 0], *[move[..., 0] + move[..., 1]] * gimmicks], axis=-1)
    return xp.where(action_mask, logits, -1e9), layer("value", xp.maximum(for_value, 0))[:, 0]


def policy_of(weights):
    """A batched function that takes the best action."""
    frozen = {name: np.array(values) for name, values in weights.items()}
    return lambda seen: forward(frozen, seen["observation"], seen["action_mask"])[0].argmax(axis=-1)


def reward_weights():
    """An observation times these is the sum of the shaped rewards that have led to it."""
    weights = np.zeros(LAYOUT.size, np.float32)
    for sign, side, members in ((1, "own_side", "team"), (-1, "foe_side", "foes")):
        weights[LAYOUT.columns(f"{side}.hp")] = sign * 6 * SHAPING["hp_value"]
        weights[LAYOUT.columns(f"{side}.left")] = sign * 6 * SHAPING["fainted_value"]
        weights[LAYOUT.columns(f"{members}.*.statused")] = -sign * SHAPING["status_value"]
    return weights


def network_of(weights):
    """Logits and values for `vecbattle.search.PUCT`.

    The value head predicts the rewards still to come. A search compares positions, so it needs those so far as well.
    """
    so_far = reward_weights()

    def network(seen):
        logits, to_come = forward(weights, seen["observation"], seen["action_mask"])
        return logits, np.tanh((seen["observation"][:, : LAYOUT.size] @ so_far + to_come) / 2)

    return network


def save_weights(path, weights):
    np.savez_compressed(path, layout=LAYOUT.name, layout_version=LAYOUT.version, **weights)


def load_weights(path=WEIGHTS):
    with np.load(path) as saved:
        weights = dict(saved)
    layout = str(weights.pop("layout")), int(weights.pop("layout_version")), len(weights["trunk"])
    if layout != (LAYOUT.name, LAYOUT.version, LAYOUT.size):
        raise ValueError(f"{path} is for the layout {layout}, not {LAYOUT.name, LAYOUT.version, LAYOUT.size}")
    return weights


def load_policy(path=WEIGHTS):
    return policy_of(load_weights(path))


def load_network(path=WEIGHTS):
    return network_of(load_weights(path))
