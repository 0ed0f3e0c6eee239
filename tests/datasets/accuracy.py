"""Compares the rows made from spectators' logs with what the players really saw and chose.

python -m tests.datasets.accuracy FORMAT BATTLES [--showdown] [--keep FOLDER]
"""

import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import click
import numpy as np

from tests.datasets.playing import own_logs, played, showdowns_logs, write_logs
from vecbattle import Battles, datasets
from vecbattle.batch.battles import store_of
from vecbattle.datasets import NO_ACTION, Doubt
from vecbattle.datasets.recording import battle_id
from vecbattle.dex.ids import FIRST_SPECIES, NAMES
from vecbattle.search import MCTS

NOT_SHOWN = Doubt.ACTION_NOT_SHOWN | Doubt.TARGET_NOT_SHOWN
DEFAULT_CHOICE = "default"


def meaning(layout, seen, slot, action, doubles):
    """An action in words, since a rebuilt team has its Pokémon and moves in another order."""
    if action == NO_ACTION or (doubles and action == 0):
        return "pass" if action == 0 else DEFAULT_CHOICE
    if action < 6 + doubles:
        return NAMES[FIRST_SPECIES + seen[layout.slices[f"team.{action - doubles}.species"]][0]].split("-")[0]
    (gimmick, move), target = divmod((action - 7) // 5 if doubles else action - 6, 4), (action - 7) % 5 - 2
    return NAMES[seen[layout.slices[f"slots.{slot}.offer.moves"]][move]], gimmick, target * doubles


def meanings(layout, episode, row, actions):
    doubles = episode["action"].ndim > 1
    return [meaning(layout, episode["observation"][row], slot, int(action), doubles) for slot, action in actions]


def accepted(layout, episode):
    """Without the choices that were answered as unavailable, which leave no trace in a log."""
    phases, turns = episode["observation"][:, layout.slices["field.phase"].start], episode["turn"]
    asked_again = np.append((phases[:-1] == 1) & (phases[1:] == 1) & (turns[:-1] == turns[1:]), False)
    return {name: values[~asked_again] for name, values in episode.items()}


def by_seat(dataset, name_of=str):
    return {(name_of(each["battle"][0]), int(each["player"][0])): each for each in dataset.episodes("all")}


def compare(battles, logs, folder):
    """Row i's log is named i.log. Gives counts, and the decisions that came out wrong."""
    summary = datasets.convert(logs, folder / "rebuilt", observation="ids", workers=1)
    assert not summary.skipped, (folder / "rebuilt/skipped.txt").read_text()[:2000]
    rebuilt, counts, wrong = datasets.Dataset(folder / "rebuilt"), Counter(), []
    layout, guesses = rebuilt.layout, by_seat(rebuilt)
    datasets.record(battles, folder / "true", observation="ids")
    rows_by_id = {battle_id(store_of(battles), row): row for row in range(len(battles))}
    for (number, player), whole in by_seat(datasets.Dataset(folder / "true"), rows_by_id.get).items():
        true, guess = accepted(layout, whole), guesses[str(number), player]
        phases = (each["observation"][:, layout.slices["field.phase"].start].tolist() for each in (true, guess))
        if next(phases) != next(phases) or true["result"][0] != guess["result"][0]:
            counts["episodes with other decisions"] += 1
            wrong.append((number, player, "other decisions"))
            continue
        for row, flags in enumerate(guess["flags"].tolist()):
            counts.update(decisions=1, shown=not flags & NOT_SHOWN, unflagged=not flags)
            counts.update({"move or switch shown": not flags & Doubt.ACTION_NOT_SHOWN})
            counts.update(doubt.name for doubt in Doubt(flags))
            if not flags:
                counts.update(judge(layout, true, guess, row, (number, player), wrong))
    return counts, wrong


@cache
def public_columns(layout):
    return np.concatenate([layout.columns(name) for name in ("field", "foe_side", "foes", "slots.*.foe")])


def judge(layout, true, guess, row, seat, wrong):
    chosen, named = (
        meanings(layout, each, row, enumerate(np.atleast_1d(each["action"][row]))) for each in (true, guess)
    )
    masks = [np.atleast_2d(each["action_mask"][row]) for each in (true, guess)]
    is_legal = all(mask[action] for mask, action in zip(masks[1], np.atleast_1d(guess["action"][row]), strict=True))
    if not is_legal or any(real not in (DEFAULT_CHOICE, ours) for real, ours in zip(chosen, named, strict=True)):
        wrong.append((*seat, int(true["turn"][row]), chosen, named))
        yield "wrong"
    foes = public_columns(layout)
    if (true["observation"][row, foes] != guess["observation"][row, foes]).any():
        wrong.append((*seat, int(true["turn"][row]), "another view of the foe"))
        yield "another view of the foe"
    if (masks[0].sum(axis=1) == masks[1].sum(axis=1)).all():
        yield "as many legal actions"


@click.command()
@click.argument("format")
@click.argument("count", type=int)
@click.option("--showdown", is_flag=True, help="Take the logs from the real Showdown.")
@click.option("--random", is_flag=True, help="Random players, who reach more rare cases.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the battles and logs here, or use those here.")
def main(format, count, showdown, random, keep):
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        if not (folder / "battles.batch").exists():
            players = ("random", "random") if random else ("heuristic", ["heuristic", "max_base_power", MCTS(40, 2)])
            battles = played(format, count, *players)
            write_logs(folder / "logs", (showdowns_logs if showdown else own_logs)(battles))
            battles.save(folder / "battles.batch")
        battles = Battles.load(folder / "battles.batch").clone(slice(count))
        counts, wrong = compare(battles, [folder / f"logs/{row}.log" for row in range(count)], Path(scratch))
    print(format, dict(counts), *wrong[:12], sep="\n")
    for among in ("shown", "move or switch shown"):
        print(f"unflagged / {among}: {counts['unflagged'] / counts[among]:.1%}")


if __name__ == "__main__":
    main()
