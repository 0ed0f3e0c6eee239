"""How often the compiled players choose what poke-env's do, given the same player's text.

python -m tests.players.agreement [BATTLES] [FORMAT] [SEED]
"""

import json
import logging
import random
import sys
from collections import Counter

from poke_env.battle import Battle as SinglesBattle
from poke_env.battle import DoubleBattle
from poke_env.player import MaxBasePowerPlayer, SimpleHeuristicsPlayer
from poke_env.teambuilder import Teambuilder

from vecbattle import Battles, Observer
from vecbattle.actions.choosing import choice_text
from vecbattle.actions.legal import find_options
from vecbattle.actions.numbering import Options, action_in
from vecbattle.engine.state.battle import Battle
from vecbattle.jit import kernel, local
from vecbattle.players.baselines import decide
from vecbattle.players.lineups import Baseline
from vecbattle.protocol.reading import state_of
from vecbattle.protocol.simulator import SIDES, Simulator, seen_by
from vecbattle.tracking.state import Views

TRIES = 16  # a choice that this many tries agree on is taken as not random
UNREAD = ("", "t:", "error", "win", "tie")


@kernel
def _decide(kind: int, views: Views, battle: Battle, player: int, noise: int) -> int:
    options = local(Options)
    find_options(battle, battle.sides[player], options)
    return decide(kind, views.public, battle, player, options, noise)


class Seat:
    """One player's text, read both by poke-env and by an Observer, which holds nothing that the player is not told."""

    def __init__(self, format, side, slots):
        self.side, self.slots, self.observer = side, slots, Observer(format, side)
        name = f"Player {side[1]}"
        self.battle = (SinglesBattle, DoubleBattle)[slots - 1](f"battle-{format}-1", name, logging.getLogger(name), 9)

    def hear(self, lines):
        for line in lines:
            self.observer.feed(line)
            parts = line.split("|")
            if parts[1] == "request":
                self.battle.parse_request(json.loads(line.removeprefix("|request|")))
            elif parts[1] == "showteam":
                self._read_own_sheet(parts)
            elif parts[1] not in UNREAD:
                self.battle.parse_message(parts)

    def _read_own_sheet(self, parts):
        """poke-env's Player does this, not its Battle."""
        if parts[2] == self.side:
            sheet = Teambuilder.parse_packed_team("|".join(parts[3:]))
            for mon, entry in zip(self.battle.team.values(), sheet, strict=True):
                mon._update_from_teambuilder(entry)

    def actions(self, kind, noise):
        decision = _decide(kind, *state_of(self.observer), noise)
        return [action_in(decision, slot) for slot in range(self.slots)]

    def ours(self, kind, noise):
        """For each slot: what is chosen, and at what target."""
        views, battle, player = state_of(self.observer)
        text = choice_text(battle, battle.sides[player], _decide(kind, views, battle, player, noise))
        request, choices = self.battle.last_request, []
        for slot, (verb, *rest) in enumerate(each.split() for each in text.split(", ")):
            if verb == "move":
                move = request["active"][slot]["moves"][int(rest[0]) - 1]
                target = int(rest[1]) if rest[1:] and rest[1] != "terastallize" else 0
                choices.append(((move["id"], "terastallize" in rest), target))
            else:
                choices.append((request["side"]["pokemon"][int(rest[0]) - 1]["ident"][4:] if rest else verb, 0))
        return choices

    def theirs(self, player):
        order = player.choose_move(self.battle)
        orders = [order] if self.slots == 1 else [order.first_order, order.second_order]
        return [self._described(slot, each) for slot, each in enumerate(orders)]

    def _described(self, slot, order):
        if isinstance(order.order, str):
            return order.order.removeprefix("/choose "), 0
        if hasattr(order.order, "species"):
            return order.order.name, 0
        is_locked = "target" not in self.battle.last_request["active"][slot]["moves"][0]
        return (order.order.id, order.terastallize), 0 if is_locked else order.move_target


def _compare(seat, kind, player, noise):
    """Whether ours agrees in every slot that theirs does not fill at random, or None if there is no such slot."""
    before = random.getstate()
    tries = [seat.theirs(player)]
    if random.getstate() != before:
        tries += [seat.theirs(player) for _ in range(TRIES - 1)]
    ours, verdicts = seat.ours(kind, noise), []
    for slot, choices in enumerate(zip(*tries, strict=True)):
        if len({chosen for chosen, _ in choices}) == 1 and choices[0][0] != "pass":
            verdicts.append(ours[slot] in choices)
    if verdicts and not all(verdicts):
        logging.getLogger(__name__).info("%s, turn %s: %s, not %s", kind.name, seat.battle.turn, ours, tries[0])
    return all(verdicts) if verdicts else None


def _deliver(messages, seats):
    for message in sorted(messages, key=lambda each: not each.startswith("update")):
        kind, *lines = message.split("\n")
        for seat in seats:
            if kind == "update":
                seat.hear(seen_by(seat.side, lines))
            elif kind == "sideupdate" and lines[0] == seat.side:
                seat.hear(lines[1:])


def agreement(battles=100, format="gen9randombattle", seed=0, open_sheets=False):
    """For each player's name, how many decisions agreed and how many were compared.

    The battles are played by a mix of all three players, for variety.
    """
    random.seed(seed)
    rng, batch, counts = random.Random(seed), Battles(format, battles, seed), Counter()
    slots = batch.mask.ndim - 2
    rivals = {
        Baseline.MAX_BASE_POWER: MaxBasePowerPlayer(battle_format=format, start_listening=False),
        Baseline.HEURISTIC: SimpleHeuristicsPlayer(battle_format=format, start_listening=False),
    }
    for row in range(battles):
        simulator, seats = Simulator(), [Seat(format, side, slots) for side in SIDES]
        for line in batch.input_log(row).split("\n") + [">show-openteamsheets"] * open_sheets:
            _deliver(simulator.write(line), seats)
        while asked := [seat for seat in seats if seat.observer.to_act]:
            lines = []
            for seat in asked:
                for kind, player in rivals.items() if not seat.battle.teampreview else ():
                    counts[kind, _compare(seat, kind, player, rng.getrandbits(63))] += 1
                choice = None
                while choice is None:
                    choice = seat.observer.choice(seat.actions(rng.choice(list(Baseline)), rng.getrandbits(63)))
                lines.append(f">{seat.side} {choice}")
            for line in lines:
                _deliver(simulator.write(line), seats)
    return {kind.name.lower(): (counts[kind, True], counts[kind, True] + counts[kind, False]) for kind in rivals}


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger(__name__).setLevel(logging.INFO)
    given = [int(word) if word.isdigit() else word for word in sys.argv[1:]]
    for name, (agreed, compared) in agreement(*given).items():
        print(f"{name}: {agreed:,} of {compared:,} decisions agree ({agreed / compared:.2%})")
