import json
import re
from functools import cache

from vecbattle.players.rollouts import rollout_battle
from vecbattle.protocol.simulator import Simulator
from vecbattle.replay import render

HOSTILE_NAMES = ("</script><b id=x>", "<img src onerror=a", "<!--<script>", "{who} $story ${0}", "&lt;\\/\"'")


@cache
def battle(format="gen9randombattle", index=0, p1="heuristic", p2="random"):
    return rollout_battle(format, index, 0, p1, p2)


def simulator_output(input_log):
    simulator = Simulator()
    return "\n\n".join(message for line in input_log.split("\n") for message in simulator.write(line))


def story(log):
    return json.loads(re.search(r'id="story" type="application/json">(.*?)</script>', render(log))[1])


def final_state(log):
    return {key: value for beat in story(log)["beats"] for key, value in beat["changes"].items()}


def members(state, side):
    return [state[f"{side}.{index}"] for index in range(state[f"{side}"]["count"])]


def text_of(sentence):
    return "".join(part if isinstance(part, str) else part[0] for part in sentence)


def words(log):
    return [text_of(sentence) for beat in story(log)["beats"] for sentence in beat["words"]]


def hostile_log(name):
    """The name is a player's and a Pokémon's, and stands in every other field that is shown."""
    return [
        f"|player|p1|{name}|",
        "|player|p2|Blue|",
        f"|tier|{name}",
        "|start",
        f"|switch|p1a: {name}|Pikachu, L50|100/100",
        f"|switch|p2a: Foe|{name}|100/100",
        "|turn|1",
        f"|move|p1a: {name}|{name}|p2a: Foe",
        f"|-damage|p2a: Foe|40/100|[from] item: {name}|[of] p1a: {name}",
        f"|-start|p2a: Foe|{name}",
        f"|-weather|{name}",
        f"|-sidestart|p2: Blue|{name}",
        f"|raw|{name}",
        f"|win|{name}",
    ]
