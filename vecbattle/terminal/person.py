"""A person as a player, and the battle that `vecbattle play` runs."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.numbering import FORFEIT, PASS, each_action, second_options
from vecbattle.batch.battles import Battles, store_of
from vecbattle.dex.formats import find_format
from vecbattle.dex.ids import NAMES
from vecbattle.jit import using
from vecbattle.players.lineups import lineup_of
from vecbattle.players.matches import BatchMatches
from vecbattle.protocol.simulator import battle_log
from vecbattle.replay import save
from vecbattle.terminal.screen import Screen, option_text

_BACK = None


def _rank(text: str) -> int:
    """Moves come first, so that their numbers stay the same as the bench empties. Aiming at an ally comes last."""
    return 2 if " at ally " in text else 0 if text.startswith("move") else 1


class Person:
    """Plays p1 in a batch of one. `read` takes a prompt, and raises EOFError when the person has gone."""

    def __init__(self, opponent_name: str, read: Callable[[str], str], write: Callable[[str], object]) -> None:
        self._names, self._read, self._write, self._screen = ("Human", opponent_name), read, write, Screen()

    def _show(self, lines: Iterable[str]) -> None:
        for line in lines:  # a nickname must not be able to command the terminal
            self._write("".join(each if each.isprintable() else " " for each in line))

    def input_log(self, battles: Battles) -> str:
        text = battles.input_log(0)
        for number, name in enumerate(self._names, 1):
            text = text.replace(f'"Player {number}"', json.dumps(name), 1)
        return text

    def catch_up(self, battles: Battles) -> None:
        log = battle_log(self.input_log(battles), "p1")
        with using(store_of(battles).batch):
            self._show(self._screen.news(log))

    def choose_actions(self, battles: Battles, rows: NDArray[np.int64], side: int) -> NDArray[np.int64]:
        self.catch_up(battles)
        store = store_of(battles)
        battle, options, chosen = store.battle(0), store.legal(0).players[0], list[int]()
        with using(battle):
            self._show(self._screen.position(battle))
            while len(chosen) < battle.rules.slots and FORFEIT not in chosen:
                slot, active = len(chosen), battle.mons[battle.sides[0].party[len(chosen)] - 1]
                legal = list(each_action(second_options(options, chosen[0]) if slot else options.slots[0]))
                if battle.rules.slots > 1 and legal == [PASS]:
                    chosen.append(PASS)
                    continue
                texts = {action: option_text(battle, slot, action) for action in legal}
                texts = dict(sorted(texts.items(), key=lambda option: _rank(option[1])))
                title = f"Choose for {NAMES[active.shown_species]}" if battle.turn else "Choose"
                action = self._ask(title, texts, can_go_back=slot > 0 and options.slots[0] != 1 << PASS)
                chosen = [] if action is _BACK else [*chosen, action]
        chosen = [FORFEIT] * battle.rules.slots if FORFEIT in chosen else chosen
        return np.array(chosen, np.int64).reshape(1, *battles.mask.shape[2:-1])

    def _ask(self, title: str, texts: dict[int, str], can_go_back: bool) -> int | None:
        self._show([title, *(f"{number:3}. {text}" for number, text in enumerate(texts.values(), 1))])
        answers: dict[str, int | None] = {str(number): action for number, action in enumerate(texts, 1)}
        answers |= {"q": FORFEIT, "b": _BACK} if can_go_back else {"q": FORFEIT}
        hint = f"1 to {len(texts)}{', b to go back' * can_go_back}, or q to forfeit"
        try:
            while (answer := self._read(f"{hint}: ").strip().lower()) not in answers:
                self._write("That is not one of the choices.")
        except (EOFError, KeyboardInterrupt):
            answer = "q"
        self._write("")
        return answers[answer]


def play(
    format: str,
    opponent: str,
    seed: int,
    page: Path,
    read: Callable[[str], str],
    write: Callable[[str], object],
    **options: Any,
) -> None:
    """The page is written however the battle stops. The options are those of `Battles`."""
    if (shape := find_format(format, any_shape=True).game_type) not in ("singles", "doubles"):
        raise ValueError(f"a person can play singles and doubles, and {format} is a {shape} format")
    if not page.parent.is_dir():
        raise ValueError(f"the replay cannot be written, because there is no folder {page.parent}")
    foe, person = lineup_of(opponent), Person(opponent, read, write)
    battles = Battles(format, 1, seed, **options)
    matches = BatchMatches(battles, (lineup_of(person), foe))
    try:
        for _ in matches.steps():
            pass
        person.catch_up(battles)
    finally:
        write(f"The replay is in {save(person.input_log(battles), page)}")
