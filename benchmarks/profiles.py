"""Records the profiles that guide the optimiser: `python -m benchmarks.profiles`.

The seed differs from every benchmark's, and competitive teams and players have a share beside random ones.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

import vecbattle
from benchmarks.damage import battle_matchups
from benchmarks.search import mcts_iterations_per_second, puct_leaves_per_second
from vecbattle import calc
from vecbattle.dex.shapes import SHAPES, SINGLES_OR_DOUBLES
from vecbattle.dex.variants import MODS, profile_file
from vecbattle.jit.backend.profiling import site_of
from vecbattle.jit.functions import FUNCTIONS
from vecbattle.jit.profiles import Counts, profile_of, take_counts
from vecbattle.jit.settings import COUNTING

SEED = 20_261_231
NAMES = (*(f"{mod}-singles" for mod in MODS), "gen9-doubles", "gen9-calculator")
_BATTLE_CODE = ("vecbattle.engine", "vecbattle.effects", "vecbattle.mods")
Work = tuple[float, Callable[[], object]]  # with its share of the profile


def _rollouts(format_id: str, player: str = "random") -> Callable[[], object]:
    return lambda: vecbattle.rollout(format_id, 1500, SEED, p1=player, p2=player, threads=1)


def _environment(format_id: str, **options: Any) -> Callable[[], None]:
    def run() -> None:
        env = vecbattle.make_vec(format_id, 128, seed=SEED, threads=1, illegal="random", **options)
        env.reset()
        env.action_space.seed(SEED)
        for _ in range(250):
            mask = env.action_masks()
            env.step((mask * env.action_space.np_random.integers(1, 256, mask.shape)).argmax(-1))

    return run


def _calculator(verdicts: bool) -> Callable[[], object]:
    matchups = battle_matchups(5000, SEED)
    inputs = [[each[part] for each in matchups] for part in ("attacker", "defender", "move", "field")]
    return lambda: calc.damage(*inputs).verdict().chance if verdicts else calc.damage(*inputs).rolls


def _work(mod: str, game_type: str) -> Iterator[Work]:
    if game_type == "calculator":
        yield from ((0.6, _calculator(verdicts=False)), (0.4, _calculator(verdicts=True)))
        return
    prefix = "gen9champions" if mod == "champions" else mod
    kind = "doubles" if game_type == "doubles" else ""
    random_battle, competitive = f"{prefix}random{kind}battle", f"{prefix}{kind}ou"
    yield 0.4, _rollouts(random_battle)
    yield 0.05, _rollouts(competitive)
    yield 0.05, _rollouts(competitive, "heuristic")
    yield 0.25, _environment(random_battle)
    yield 0.15, _environment(random_battle, observation="ids")
    yield 0.03, _environment(random_battle, observation="ids", events=True, full_state=True)
    yield 0.03, _environment(random_battle, observation_dtype="float16")
    if (mod, game_type) == ("gen9", "singles"):
        yield 0.15, lambda: mcts_iterations_per_second(60, seed=SEED)
        yield 0.03, lambda: puct_leaves_per_second(64, seed=SEED)


def _counted(work: Callable[[], object]) -> Counts:
    """Battle code that never ran is rare. Anything else may be some other program's busiest code, so it is left out."""
    work()
    counts = take_counts()
    for function in FUNCTIONS.values():
        if not function.package.startswith(_BATTLE_CODE) and counts.get(site_of(function.symbol)) == (0, 1):
            del counts[site_of(function.symbol)]
    return counts


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Record the profiles NAMES, by default all of them, into data/profiles."""
    for name in names or NAMES:
        if not COUNTING:  # a process for each, since counts are taken from all the code that is loaded
            command = [sys.executable, "-m", "benchmarks.profiles", name]
            subprocess.run(command, env=os.environ | {"VECBATTLE_COUNT": "1"}, check=True)
            continue
        mod, game_type = name.split("-")
        file = profile_file(mod, SHAPES.get(game_type, SINGLES_OR_DOUBLES))
        file.write_bytes(profile_of([(share, _counted(work)) for share, work in _work(mod, game_type)]))
        click.echo(f"wrote {file.name}")


if __name__ == "__main__":
    main()
