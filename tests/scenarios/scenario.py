"""A scenario is an input log with what Showdown answered: its log to read, and a digest of everything compared."""

import hashlib
import json
from pathlib import Path

from vecbattle.compat.verify.comparable import comparable
from vecbattle.protocol.seeds import current_seed
from vecbattle.protocol.simulator import Simulator

FOLDER = Path(__file__).with_name("recorded")


def load(kind):
    return [json.loads(line) for line in (FOLDER / f"{kind}.jsonl").read_text(encoding="utf-8").splitlines()]


def save(kind, scenarios):
    lines = [json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in scenarios]
    (FOLDER / f"{kind}.jsonl").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _outcome(messages, seed):
    """The digest also covers requests, refusals, the public half of each HP line and the generator's last state."""
    lines = comparable(messages)
    public = {place + 2 for place, line in enumerate(lines) if line.startswith("|split|")}
    log = [line for place, line in enumerate(lines) if line[0] == "|" and place not in public]
    log = [line for line in log if line != "|" and not line.startswith(("|split|", "|poke|", "|player|", "|rule|"))]
    return {"log": log, "digest": hashlib.sha256("\n".join([*lines, seed]).encode()).hexdigest()[:16]}


def on_vecbattle(lines):
    simulator = Simulator()
    messages = [message for line in lines for message in simulator.write(line)]
    return _outcome(messages, current_seed(simulator.battle.rng))


def on_showdown(oracle, name, lines):
    replies = oracle.write(lines)
    messages = [message for reply in replies for message in reply.messages]
    return {"name": name, "input": lines, **_outcome(messages, replies[-1].seed)}
