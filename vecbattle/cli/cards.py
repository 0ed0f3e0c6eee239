"""The commands of the trading card game."""

from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from vecbattle.cards.matches import Agent

_AGENTS = click.Choice(["greedy", "random"])
_seed = click.option("--seed", type=int, default=0, show_default=True, help="The same seed plays the same games.")


def _agent(kind: str, deck: list[int], seed: int) -> "Agent":
    from vecbattle.cards import GreedyAgent, RandomAgent

    return GreedyAgent(deck) if kind == "greedy" else RandomAgent(deck, seed)


def _print(text: str) -> None:
    click.echo(text.encode(errors="replace"))  # as bytes, since "Pokémon" may not fit the terminal's encoding


@click.group("cards")
def cards() -> None:
    """Play the trading card game.

    A DECK is a file exported from TCG Live or Limitless, or a bundled deck: dragons, fists, garden or shadows.
    """


@cards.command("play")
@click.argument("deck0", default="dragons")
@click.argument("deck1", default="fists")
@click.option("--agents", nargs=2, type=_AGENTS, default=("greedy", "greedy"), help="Both are greedy by default.")
@_seed
def play_game(deck0: str, deck1: str, agents: tuple[str, str], seed: int) -> None:
    """Play one game between two decks, and print it in words."""
    from vecbattle.cards import play, read_deck

    first, second = _agent(agents[0], read_deck(deck0), 2 * seed), _agent(agents[1], read_deck(deck1), 2 * seed + 1)
    _print(play(first, second, seed).in_words())


@cards.command("matchups")
@click.argument("decks", metavar="[DECK]...", nargs=-1)
@click.option("--games", type=click.IntRange(1), default=100, show_default=True, help="How many each pair plays.")
@click.option("--agent", type=_AGENTS, default="greedy", show_default=True, help="Who plays every deck.")
@_seed
def matchups(decks: tuple[str, ...], games: int, agent: str, seed: int) -> None:
    """Print each deck's win rate against each later one, with a 95% interval. A draw counts as half a win.

    One deck plays itself. With none, the bundled decks play.
    """
    from tqdm import tqdm

    from vecbattle.cards import BUNDLED_DECKS, play, read_deck
    from vecbattle.players.scores import score_of, score_table

    decks = decks or BUNDLED_DECKS
    stems = [Path(deck).stem for deck in decks]
    entrants = list(zip(stems if len(set(stems)) == len(stems) else decks, map(read_deck, decks), strict=True))
    pairs = list(combinations(entrants, 2)) or [(entrants[0], entrants[0])]
    rows = []
    with tqdm(total=games * len(pairs), unit="game", leave=False) as bar:
        for (name, deck), (other_name, other) in pairs:
            tally = [0, 0, 0]
            for number in range(seed * games, (seed + 1) * games):
                tally[play(_agent(agent, deck, 2 * number), _agent(agent, other, 2 * number + 1), number).winner] += 1
                bar.update()
            rows.append(((name, other_name), score_of(*tally)))
    _print(score_table(("deck", "against"), rows))


@cards.command("list")
@click.option("--text", is_flag=True, help="Also print what each card does.")
def list_cards(text: bool) -> None:
    """Print the supported cards with their ids and printings."""
    from vecbattle.cards.narration import card_list

    _print("\n".join(card_list(text)))
