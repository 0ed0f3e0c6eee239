"""What the batch tests share."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from vecbattle.batch.battles import store_of

SINGLES, DOUBLES, VGC = "gen9randombattle", "gen9randomdoublesbattle", "gen9vgc2025regi"
FORMATS = (SINGLES, DOUBLES, "gen9ou", "gen9bssregi", "gen9doublesou", VGC)
formats, seeds = st.sampled_from(FORMATS), st.integers(0, 2**64 - 1)

# Only damage, so that a battle of these stays the same whatever else changes.
PLAIN = "]".join(
    f"{species}|||honeygather|{moves}|||||||"
    for species, moves in (
        ("Snorlax", "tackle,strength"),
        ("Garchomp", "dragonclaw,drillrun"),
        ("Vaporeon", "surf,watergun"),
        ("Jolteon", "shockwave,swift"),
    )
)
# These never hurt each other, and have PP for more steps than a row keeps in its own memory.
IDLE = "]".join(
    f"{species}|||honeygather|growl,leer,tailwhip,harden|||||||" for species in ("Blissey", "Chansey", "Mew")
)


def examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


def play(battles, steps=10_000):
    for _ in range(steps):
        if battles.done.all():
            break
        battles.step(battles.random_actions())
    return battles


def state(battles, rows=None):
    """What users see of the rows, and each one's generator and HP."""
    store = store_of(battles, any_shape=True)
    return [
        (
            [each[row].tolist() for each in (battles.mask, battles.to_act, battles.done, battles.winner, battles.turn)],
            store.battle(row).rng.state,
            [mon.hp for mon in store.battle(row).mons],
        )
        for row in (range(len(battles)) if rows is None else rows)
    ]


def legal(mask):
    return np.flatnonzero(mask).tolist()


def choices(battles, row=0):
    """The input log after the teams."""
    return battles.input_log(row).split("\n")[3:]
