"""What the environments' tests share."""

import numpy as np

from vecbattle.envs import second_mask


def any_legal(mask, random):
    return (random.random(mask.shape) * (mask != 0)).argmax(axis=-1)


def last_legal(seen):
    """A policy with no chance in it, for numpy or JAX, in singles or doubles."""

    def last(mask):
        return ((mask != 0) * np.arange(mask.shape[-1])).argmax(axis=-1)

    mask = seen["action_mask"]
    if mask.ndim == 2:
        return last(mask)
    first = last(mask[:, 0])
    return first[:, None] * np.array([1, 0]) + last(second_mask(mask, first))[:, None] * np.array([0, 1])


def transitions(env, steps):
    """Each step of seeded random play: the actions, then what `step` gave."""
    env.action_space.seed(0)
    for _ in range(steps):
        actions = env.action_space.sample()
        yield actions, *env.step(actions)


def play_out(env):
    """For an environment that does not reset itself. Gives each row's return."""
    env.reset()
    total = 0
    for _, _, reward, terminated, truncated, _ in transitions(env, 3000):
        total = total + reward
        if (terminated | truncated).all():
            return total
    raise AssertionError("the battles did not end")


def trace(env, steps):
    """The bytes of what each step gave."""
    env.reset()
    return [
        [each.tobytes() for each in (actions, *seen.values(), reward, terminated, truncated)]
        for actions, seen, reward, terminated, truncated, _ in transitions(env, steps)
    ]
