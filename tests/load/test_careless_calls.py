"""Gives each argument of each public function many wrong values. Worth running with VECBATTLE_BOUNDSCHECK=1 too."""

import contextlib
import inspect
import re
import traceback
from functools import cache, partial, wraps
from pathlib import Path

import numpy as np
import pytest

import vecbattle
from tests.batch.playing import DOUBLES, PLAIN, SINGLES, play
from vecbattle import Battles, Observer, calc, dex, envs, players, replay, search, teams, view

NAN, HUGE = float("nan"), 2**70
ODD = [None, True, -1, 0, -HUGE, HUGE, 1.5, NAN, "", "nope", "\0", b"\xff", object(), [], [None], [[1], [1, 2]]]
ODD += [
    lambda *_: None,
    {},
    {"p1": 1},
    {1: 2},
    slice(1.5),
    np.array(NAN),
    np.array([-9, 10**9]),
    np.ones((2, 2, 2), "f4"),
]
ENDLESS = {"battles", "playouts"}  # a large number here is no mistake
# Python and numpy name these causes well enough.
PLAIN_ENOUGH = re.compile(
    "not iterable|os.PathLike|as an integer|integer scalar|slice indices|null byte|inhomogeneous|0-d array|"
    "truth value|keyword|required positional"
)
PACKAGE = Path(vecbattle.__file__).parent


def wrong_values(name, good):
    values = ODD + [10**12] * (name not in ENDLESS)
    if isinstance(good, np.ndarray):
        values += [good.astype(kind) for kind in ("f8", "u8", "i1", ">i4", "?", "O", "U")]
        values += [good[1:], good[None], good.T, good[::-1], good * NAN, good - 99, good + np.int64(2**40)]
        values += [good.repeat(2, -1)[..., ::2], np.broadcast_to(good[:1], good.shape)]
    return values


def is_clear(error):
    """Raised on purpose by a public layer, or by the system about a file: not tripped over, and not a kernel's."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    folders = Path(place.filename).parents
    on_purpose = PACKAGE in folders and place.line.startswith("raise")
    is_plain = PLAIN_ENOUGH.search(str(error)) or (isinstance(error, OSError) and error.filename)
    return PACKAGE / "jit" not in folders and (on_purpose or is_plain)


@cache
def team():
    return teams.parse_team(PLAIN)


def batch(format=SINGLES):
    return play(Battles(format, 2), 2)


@cache
def log():
    return play(Battles(SINGLES, 1, teams=PLAIN)).log(0)


@cache
def sent(format):
    from vecbattle.protocol.simulator import Simulator, seen_by

    simulator = Simulator()
    messages = [each.split("\n") for line in Battles(format).input_log(0).split("\n") for each in simulator.write(line)]
    updates = [line for each in messages if each[0] == "update" for line in seen_by("p1", each[1:])]
    return "\n".join(updates + [each[2] for each in messages if each[:2] == ["sideupdate", "p1"]])


def observer(format=SINGLES):
    made = Observer(format, "p1")
    made.feed(sent(format))
    return made


def env(make, format=SINGLES, **options):
    made = make(format, **options)
    made.reset(seed=0)
    return made


def saved():
    batch().save("saved")
    return "saved"


def root():
    return search.search_begin(observer())[0]


def mew():
    return calc.Pokemon("Mew", moves=["Surf"])


def then(make, use):
    """So that what a constructor lets through reaches the engine."""
    return wraps(make, updated=())(lambda **arguments: use(make(**arguments)))


def rollout_of(answer):
    return vecbattle.rollout(battles=1, p1=lambda _: answer)


def against(answer):
    made = env(envs.make_vec, num_envs=2, opponent=lambda _: answer)
    return made.step([-2, -2])


ROWS, DEFAULTS = np.arange(2), np.full((2, 2), -2)
OPTIONS = dict.fromkeys(["encoder", "reward", "max_episode_steps", "teams", "threads"]) | {"hp_value": 0.0}
OPTIONS |= {"observation": "ids", "illegal": "raise", "full_state": False, "slot_by_slot": False, "first_index": 0}
OPTIONS |= {"copy": True, "autoreset_mode": "same_step", "render_mode": None}
# Each makes a call that works. Its keywords and its defaults are then replaced, one at a time.
CALLS = {
    "Battles": lambda: partial(Battles),
    "step": lambda: partial(batch().step, actions=DEFAULTS),
    "step doubles": lambda: partial(batch(DOUBLES).step, actions=np.full((2, 2, 2), -2)),
    "second_mask": lambda: partial(batch(DOUBLES).second_mask, first_actions=DEFAULTS + 1),
    "reset": lambda: partial(batch().reset, where=ROWS),
    "reseed": lambda: partial(batch().reseed, seed=ROWS, where=ROWS),
    "clone": lambda: partial(batch().clone, rows=ROWS),
    "copy_from": lambda: partial(batch().copy_from, other=batch(), source_rows=ROWS, target_rows=ROWS),
    "input_log": lambda: partial(batch().input_log, i=0),
    "log": lambda: partial(batch().log, i=0),
    "save": lambda: partial(batch().save, path="saved"),
    "load": lambda: partial(Battles.load, path=saved()),
    "rollout": lambda: partial(vecbattle.rollout, battles=1),
    "cross_evaluate": lambda: partial(vecbattle.cross_evaluate, battles=1),
    "Policy": lambda: partial(players.Policy, function=len),
    "League": lambda: partial(players.League),
    "League.add": lambda: partial(
        lambda **given: players.League(len).add(**given), name="random", player=None, parameters=None, weight=1
    ),
    "Pool": lambda: partial(players.Pool, players=["random"] * 2, weights=ROWS + 1),
    "Observer": lambda: partial(Observer),
    "feed": lambda: partial(observer().feed, text="|"),
    "observation": lambda: partial(observer().observation),
    "Observer.second_mask": lambda: partial(observer(DOUBLES).second_mask, first_action=3),
    "choice": lambda: partial(observer().choice, action=6),
    "choice doubles": lambda: partial(observer(DOUBLES).choice, action=ROWS + 3),
    "observation_layout": lambda: partial(view.observation_layout),
    "columns": lambda: partial(view.observation_layout().columns, pattern="team"),
    "describe": lambda: partial(
        view.observation_layout(form="ids").describe, observation=observer().observation("ids")
    ),
    **{
        kind: lambda kind=kind, name=name: partial(getattr(dex, kind), name=name)
        for kind, name in {"species": "Mew", "move": "Surf", "ability": "Levitate", "item": "Leftovers"}.items()
    },
    "effectiveness": lambda: partial(dex.effectiveness, attack_type="Fire", defender="Mew"),
    "stats": lambda: partial(dex.stats, species="Mew", evs=np.arange(6)),
    "PokemonSet": lambda: partial(teams.PokemonSet, species="Mew"),
    "display_name": lambda: partial(teams.display_name, pokemon=team()[0]),
    **{
        name: lambda name=name: partial(getattr(teams, name), team=team())
        for name in ("export_team", "pack_team", "team_to_json")
    },
    "parse_team": lambda: partial(teams.parse_team, source=PLAIN),
    "read_teams": lambda: partial(teams.read_teams, path=Path(__file__).parents[1] / "teams/cases/lower-case.txt"),
    "team_from_json": lambda: partial(teams.team_from_json, sets=[{"species": "Mew"}]),
    "replay.render": lambda: partial(replay.render, log=log(), form="log"),
    "replay.save": lambda: partial(replay.save, log=log(), path="replay", form="log"),
    "make_vec": lambda: partial(then(envs.make_vec, lambda made: made.reset()), **OPTIONS),
    "env.reset": lambda: partial(env(envs.make_vec, num_envs=2).reset),
    "env.step": lambda: partial(env(envs.make_vec, num_envs=2).step, actions=DEFAULTS[0]),
    "env.step lenient": lambda: partial(
        env(envs.make_vec, DOUBLES, num_envs=2, illegal="random").step, actions=DEFAULTS
    ),
    "an opponent's answer": lambda: partial(against, answer=DEFAULTS[0]),
    "a policy's answer": lambda: partial(rollout_of, answer=ROWS[:1] - 2),
    "envs.second_mask": lambda: partial(envs.second_mask, action_mask=batch(DOUBLES).mask[0], first_actions=ROWS),
    "damage": lambda: partial(calc.damage, attackers="Mew", defenders="Mew", moves="Surf"),
    "calc.describe": lambda: partial(calc.describe, attacker="Mew", defender="Mew", move="Surf"),
    "calc.Pokemon": lambda: partial(then(calc.Pokemon, lambda made: calc.damage(made, made, "Surf")), species="Mew"),
    "calc.Field": lambda: partial(then(calc.Field, lambda made: calc.damage(mew(), mew(), "Bullet Seed", made))),
    "spreads": lambda: partial(lambda stat: mew().spreads(stat), stat="hp"),
    "ko_chance": lambda: partial(calc.damage(mew(), mew()).ko_chance),
    "verdict": lambda: partial(calc.damage(mew(), mew()).verdict),
    "within": lambda: partial(calc.damage(mew(), mew()).verdict().within, uses=2),
    "together": lambda: partial(calc.together, attacks=[("Mew", "Surf")], defenders="Mew"),
    "read_line": lambda: partial(calc.read_line, line="Mew Surf vs. Mew"),
    "usual_set": lambda: partial(calc.usual_set, species="Mew", format="gen9ou"),
    "fewest_evs": lambda: partial(calc.fewest_evs, pokemon="Mew", goals=[calc.Outspeed("Muk")]),
    "fits": lambda: partial(calc.damage(mew(), mew()).fits, damage=ROWS[:1]),
    "batch_damage": lambda: partial(calc.batch_damage, battles=batch(), rows=ROWS),
    "damage_ranges": lambda: partial(calc.damage_ranges, source=batch(), row=0, player="p1"),
    "MCTS": lambda: partial(search.MCTS),
    "MCTS.search": lambda: partial(search.MCTS(4, 1).search, view=observer()),
    "choose_actions": lambda: partial(search.MCTS(4, 1).choose_actions, battles=batch(), rows=ROWS, side=0),
    "PUCT": lambda: partial(search.PUCT, network=len),
    "analyze": lambda: partial(search.analyze, log=log(), side="p1", turn=1, playouts=1),
    "expand": lambda: partial(search.expand, battles=batch(), row=0),
    "playout": lambda: partial(search.playout, positions=batch()),
    "position_hashes": lambda: partial(search.position_hashes, battles=batch(), rows=ROWS),
    "search_begin": lambda: partial(search.search_begin, view=observer()),
    "search_step": lambda: partial(search.search_step, id=root(), actions=ROWS + 6),
    "search_release": lambda: partial(search.search_release, id=root()),
    "outcomes": lambda: partial(search.outcomes, state=root(), actions=ROWS + 1),
    "State.observation": lambda: partial(root().observation),
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_argument_is_taken_or_clearly_refused(name, tmp_path):
    unclear = []
    with contextlib.chdir(tmp_path):
        call = CALLS[name]()
        call()
        parameters = inspect.signature(call).parameters.values()
        for argument, good in ({each.name: each.default for each in parameters} | call.keywords).items():
            for value in wrong_values(argument, good) if good is not inspect.Parameter.empty else ():
                try:
                    call(**{argument: value})
                except Exception as error:
                    if not is_clear(error):
                        unclear.append(f"{argument}={value!r:.40}: {error!r:.120}".replace("\n", ""))
    search.search_end()
    assert not unclear, "\n".join(unclear)
