"""Whatever a player has not been told can change without a trace in what it observes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vecbattle import Battles
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import RowReplay
from vecbattle.dex.ids import Move
from vecbattle.jit import as_numpy, size_of
from vecbattle.observations import kernels
from vecbattle.teams import parse_team


def played(format_id, seed, steps):
    battles = Battles(format_id, 1, seed)
    for _ in range(steps):
        battles.step(battles.random_actions())
    replay = RowReplay(store_of(battles), 0)
    replay.catch_up()
    return replay


def seen_by(replay, player):
    parts = [replay.observation(player, "vector"), replay.observation(player, "ids")]
    return [part.tobytes() for part in (*parts, kernels.masks(replay.battle, player))]


def scramble(memory, random):
    as_numpy(memory).reshape(-1).view(np.uint8)[:] = random.integers(0, 256, size_of(memory), np.uint8)


@settings(max_examples=60, deadline=None)
@given(
    format_id=st.sampled_from(["gen9randombattle", "gen9ou", "gen9randomdoublesbattle", "gen9vgc2025regi"]),
    seed=st.integers(0, 2**32),
    steps=st.integers(0, 40),
    player=st.integers(0, 1),
)
def test_hidden_state_changes_nothing(format_id, seed, steps, player):
    replay, random = played(format_id, seed, steps), np.random.default_rng(seed)
    before, battle, foe = seen_by(replay, player), replay.battle, 1 - player
    # Every byte of the foe's Pokémon: exact HP, stats, sets, who is under an Illusion, and sleep turns left.
    for index in range(6):
        scramble(battle.mons[6 * foe + index], random)
        own = battle.mons[6 * player + index]
        for memory in (own.status_state, own.ability_state, own.item_state):
            scramble(memory, random)
        own.trapped, own.speed = 2, 1
    for memory in (battle.sides[foe], battle.rng, battle.queue, replay.views.notes[foe]):
        scramble(memory, random)
    for state in battle.conditions:
        state.count, state.duration = random.integers(1, 9, 2).tolist()
    assert seen_by(replay, player) == before


def opening(foe_team, steps, format_id="gen9ou"):
    """p1 and p2 lead with their first Pokémon, and keep using their first moves."""
    own = parse_team("Blissey||Leftovers|NaturalCure|SeismicToss,Splash|||F||||")
    battles = Battles(format_id, 1, 0, teams={"p1": own, "p2": parse_team(foe_team)}, team_preview="auto")
    for _ in range(steps):
        battles.step([[7, 6]])
    replay = RowReplay(store_of(battles), 0)
    replay.catch_up()
    return replay


@pytest.mark.parametrize(
    "other",
    [
        "Garchomp||ChoiceBand|SandVeil|Splash,Outrage|Jolly|252,252,,,,|M||||,,,,,Steel]Zoroark|||Illusion|Splash|||M||||",
        "Nick|Garchomp||RoughSkin|Splash|||M|0,0,0,0,0,0|||]Zoroark||Leftovers|Illusion|Toxic|||M||||",
    ],
)
def test_another_unrevealed_set_gives_the_same_view(other):
    first = opening("Garchomp||LumBerry|RoughSkin|Splash,Earthquake|||M||||]Zoroark|||Illusion|Splash|||M||||", 2)
    second = opening(other, 2)
    assert first.views.public.teams[1].members[0].moves[0] == Move.SPLASH
    assert bytes(first.views.public) == bytes(second.views.public)
    assert seen_by(first, 0) == seen_by(second, 0)
    assert first.observation(0, "full").tobytes() != second.observation(0, "full").tobytes()


def test_an_illusion_looks_like_the_real_thing():
    team = ["Zoroark|||Illusion|Splash|||M||||", "Garchomp|||RoughSkin|Splash|||M||||"]
    replays = []
    for lead in range(2):
        teams = {"p1": parse_team("Blissey|||NaturalCure|Splash|||F||||"), "p2": parse_team("]".join(team))}
        battles = Battles("gen9ou", 1, 0, teams=teams)
        battles.step([[0, lead]])
        battles.step([[6, 6]])
        replays.append(RowReplay(store_of(battles), 0))
        replays[-1].catch_up()
    assert [bool(each.battle.mons[each.battle.sides[1].active[0] - 1].illusion) for each in replays] == [True, False]
    assert seen_by(replays[0], 0) == seen_by(replays[1], 0)
