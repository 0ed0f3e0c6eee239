from vecbattle import Battles, Observer
from vecbattle.protocol.simulator import Simulator
from vecbattle.search import search_begin


def played(format_id="gen9randombattle", steps=10, seed=0, n=1):
    battles = Battles(format_id, n, seed)
    for _ in range(steps):
        battles.step(battles.random_actions())
    return battles


def staged(first, second, *steps, format_id="gen9customgame", seed=0):
    battles = Battles(format_id, 1, seed, teams={"p1": first, "p2": second}, team_preview="auto")
    for actions in steps:
        battles.step([actions])
    return battles


def output_of(battles):
    simulator = Simulator()
    return "\n".join(message for line in battles.input_log(0).split("\n") for message in simulator.write(line))


def text_for(battles, side):
    """What a server would have sent that player."""
    observer = Observer(battles.format, side)
    observer.feed(output_of(battles))
    return observer.text


def true_root(battles, **options):
    return search_begin((battles, 0, "omniscient"), **options)[0]
