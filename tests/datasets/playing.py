"""Battles to make datasets from, and their spectators' logs."""

import numpy as np

from vecbattle import Battles, datasets
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.players.lineups import lineup_of
from vecbattle.players.matches import BatchMatches
from vecbattle.protocol.simulator import Simulator, seen_by


def played(format, count, p1="heuristic", p2="heuristic", seed=0, **options):
    battles = Battles(format, count, seed, threads=1, **options)
    for _ in BatchMatches(battles, (lineup_of(p1), lineup_of(p2))).steps():
        pass
    return battles


def write_logs(folder, logs):
    folder.mkdir(parents=True, exist_ok=True)
    for number, log in enumerate(logs):
        (folder / f"{number}.log").write_text(log, "utf-8")
    return folder


def own_logs(battles):
    return (battles.log(row, "spectator") for row in range(len(battles)))


def showdowns_logs(battles):
    """The real Showdown plays each battle again."""
    with Oracle() as oracle:
        for row in range(len(battles)):
            replies = oracle.write(battles.input_log(row).split("\n"), replay="spectator")
            assert not any(reply.error for reply in replies)
            yield "\n".join(message for reply in replies for message in reply.messages)


def rows_of(logs, folder, **options):
    """All the rows that these texts give, as one array for each column."""
    summary = datasets.convert(write_logs(folder / "logs", logs), folder / "data", workers=1, **options)
    assert not summary.skipped, (folder / "data/skipped.txt").read_text("utf-8")
    return all_rows(folder / "data")


def all_rows(folder):
    episodes = list(datasets.Dataset(folder).episodes("all"))
    return {name: np.concatenate([episode[name] for episode in episodes]) for name in episodes[0]}


def differences(first, second):
    return [name for name in first if not np.array_equal(first[name], second[name])]


def messages_of(input_log):
    simulator = Simulator()
    return [message.split("\n") for line in input_log.split("\n") for message in simulator.write(line)]


def players_log(input_log, player, early_requests=False):
    """All that a server sends one player. Older ones sent each request before the lines that lead to it."""
    pieces = []
    for kind, *lines in messages_of(input_log):
        if kind == "update":
            pieces.append(seen_by(player, lines))
        elif kind == "sideupdate" and lines[0] == player:
            is_early = early_requests and lines[1].startswith("|request|") and '"update"' not in lines[1]
            pieces.insert(len(pieces) - is_early, lines[1:])
    return "\n".join(line for piece in pieces for line in piece)
