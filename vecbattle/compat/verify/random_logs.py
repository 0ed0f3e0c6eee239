"""Random battles as input logs, for the teams that are too large for a batch."""

import contextlib
import json
import random
from collections.abc import Sequence
from typing import Any

from vecbattle.protocol.options import to_json
from vecbattle.protocol.simulator import BattleFaultError, Simulator

_GIMMICKS = {
    "canMegaEvo": "mega",
    "canUltraBurst": "ultra",
    "canZMove": "zmove",
    "canDynamax": "dynamax",
    "canTerastallize": "terastallize",
}
_AIMED = ("normal", "any", "adjacentFoe", "adjacentAlly", "adjacentAllyOrSelf")
_TRIES = 40  # of random choices for one request, before the default one
_KEPT_REFUSALS = 0.02  # the share of refused choices that stay in the log, to be compared too


def _slot_choice(request: dict[str, Any], slot: int, rng: random.Random) -> str:
    team = request["side"]["pokemon"]
    wanted = bool(team[slot].get("reviving"))
    places = [n for n, each in enumerate(team, 1) if each["condition"].endswith(" fnt") == wanted]
    bench = [f"switch {place}" for place in places if wanted or not team[place - 1]["active"]]
    if "forceSwitch" in request:
        return rng.choice(bench) if bench and request["forceSwitch"][slot] and rng.random() < 0.9 else "pass"
    if team[slot]["condition"].endswith(" fnt") or team[slot].get("commanding"):
        return "pass"
    if rng.random() < 0.15 and (others := bench + ["shift"] * (len(request["active"]) == 3 and slot != 1)):
        return rng.choice(others)
    offer = request["active"][slot]
    index = rng.randrange(len(offer["moves"]))
    target = rng.choice((1, 2, 1, 2, 3, -1, -2, -3)) if offer["moves"][index].get("target") in _AIMED else ""
    gimmicks = [word for key, word in _GIMMICKS.items() if offer.get(key) and rng.random() < 0.2]
    return " ".join(filter(None, ["move", str(index + 1), str(target), *gimmicks[:1]]))


def _random_choice(request: dict[str, Any], rng: random.Random) -> str:
    if "teamPreview" in request:
        size = len(request["side"]["pokemon"])
        return "team " + ",".join(map(str, rng.sample(range(1, size + 1), size)))
    return ", ".join(
        _slot_choice(request, slot, rng) for slot in range(len(request.get("active") or request["forceSwitch"]))
    )


def requests_in(messages: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The latest for each side that is sent one."""
    updates = (message.split("\n", 2)[1:] for message in messages if message.startswith("sideupdate\n"))
    return {side: json.loads(text[len("|request|") :]) for side, text in updates if text.startswith("|request|")}


def random_input_log(format_id: str, teams: Sequence[str], rng: random.Random) -> list[str]:
    """Our simulator plays it, which sorts the legal choices from the rest. It is cut short at a fault."""
    start = {"formatid": format_id, "seed": [rng.randrange(2**16) for _ in range(4)]}
    lines = [f">start {to_json(start)}"]
    lines += [f">player p{n} {to_json({'name': f'Player {n}', 'team': team})}" for n, team in enumerate(teams, 1)]
    simulator, tries = Simulator(), 0
    waiting = requests_in([message for line in lines for message in simulator.write(line)])
    with contextlib.suppress(BattleFaultError):
        while tries <= _TRIES and (side := next((key for key in waiting if "wait" not in waiting[key]), None)):
            lines.append(f">{side} {_random_choice(waiting[side], rng) if tries < _TRIES else 'default'}")
            messages = simulator.write(lines[-1])
            is_refused, news = any("\n|error|" in message for message in messages), requests_in(messages)
            if is_refused and not news and rng.random() > _KEPT_REFUSALS:
                lines.pop()
            tries = tries + 1 if is_refused else 0
            waiting = {key: each for key, each in waiting.items() if is_refused or key != side} | news
            if messages and messages[-1].startswith("end\n"):
                break
    return lines
