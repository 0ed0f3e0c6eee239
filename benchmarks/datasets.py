"""How fast replays become a dataset on one core, beside poke-env's parser on the same logs."""

import logging
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from poke_env.battle import Battle

from benchmarks.timing import Figure
from vecbattle import datasets
from vecbattle.players.rollouts import rollout_battle

FORMAT = "gen9randombattle"


def write_replays(folder: Path, numbers: range) -> Path:
    folder.mkdir()
    for number in numbers:
        log = rollout_battle(FORMAT, number, 0, "heuristic", "heuristic").log(0, "spectator")
        (folder / f"{number}.log").write_text(log, "utf-8")
    return folder


def replays_per_second(logs: Path, out: Path) -> float:
    """In CPU time, from the files to the finished Parquet, with both players' vector observations."""
    started = time.process_time()
    summary = datasets.convert(logs, out, workers=1)
    return summary.battles / (time.process_time() - started)


def parsed_by_poke_env_per_second(logs: Path) -> float:
    """It only follows the lines, for one player, and makes no observation."""
    started, paths = time.process_time(), sorted(logs.iterdir())
    for path in paths:
        battle = Battle(f"battle-{FORMAT}-1", "Player 1", logging.getLogger(__name__), gen=9)
        for line in path.read_text("utf-8").split("\n"):
            if len(fields := line.split("|")) > 1 and fields[1] not in ("", "t:", "win", "tie"):
                battle.parse_message(fields)
    return len(paths) / (time.process_time() - started)


def datasets_from(first: Path, logs: Path, scratch: Path) -> Figure:
    """The logs in `first` load the code, and are not timed."""
    replays_per_second(first, scratch / "first dataset")
    parsed_by_poke_env_per_second(first)
    ours, theirs = replays_per_second(logs, scratch / "dataset"), parsed_by_poke_env_per_second(logs)
    return Figure("Random Battle replays into a dataset", ours, "replays/s", ours / theirs, "poke-env's parser")


def replays(count: int = 1000) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        first = write_replays(scratch / "first", range(count, count + 2))
        yield datasets_from(first, write_replays(scratch / "logs", range(count)), scratch)
