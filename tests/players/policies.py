"""Policies whose every action depends on all that they are given. They count in integers, for numpy or JAX."""

import numpy as np

from vecbattle.envs import second_mask
from vecbattle.players import Policy


def nth_legal(mask, number):
    mask = mask != 0
    if mask.ndim == 3:
        first = nth_legal(mask[:, 0], number)
        second = nth_legal(second_mask(mask, first), number // 7)
        return first[:, None] * np.array([1, 0]) + second[:, None] * np.array([0, 1])
    return (mask.cumsum(axis=1) > (number % mask.sum(axis=1))[:, None]).argmax(axis=1)


def digest(values):
    return (values.astype(np.int32) % 97 * (np.arange(values.shape[1], dtype=np.int32) % 13 + 1)).sum(axis=1)


def plain(seen):
    return nth_legal(seen["action_mask"], digest(seen["observation"]))


def recurrent(seen, state):
    total = (3 * state["total"] + digest(seen["observation"])) % 1009
    calls = state["calls"][0] + 1
    return nth_legal(seen["action_mask"], total + calls[:, 1]), {"total": total, "calls": (calls,)}


def by_slot(seen, state):
    state = (5 * state + digest(seen["observation"]) + digest(seen["first_action"])) % 1013
    return nth_legal(seen["action_mask"], state), state


def every_third(observations):
    return observations[:, ::3]


POLICIES = {
    "plain": Policy(plain, "ids"),
    "recurrent": Policy(recurrent, "ids", encoder=every_third, initial_state={"total": 1, "calls": (np.arange(2),)}),
    "by_slot": Policy(by_slot, "ids", slot_by_slot=True, initial_state=0),
}
