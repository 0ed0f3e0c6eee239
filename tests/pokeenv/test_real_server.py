"""What only Showdown's own server does: it renames rooms, answers late choices, and lets a player rejoin."""

import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.server.clients import PATIENCE, Client, account, pool_team, run
from vecbattle import Observer, PolicyPlayer
from vecbattle.compat.pokeenv import player as player_module
from vecbattle.compat.showdown_server import showdown_server

CUSTOM, VGC = "gen9customgame", "gen9vgc2025regi"
WEAKLING = "Magikarp|||SwiftSwim|Splash||||||1|"
STRONG = "Snorlax|||Immunity|Strength|||M||||"
FIVE_MOVES = STRONG.replace("Strength", "Strength,Tackle,Pound,Scratch,Slash")


@pytest.fixture(scope="module")
def server(needs_node):
    with showdown_server() as running:
        yield running


def last_legal(seen):
    mask = seen["action_mask"]
    return mask.shape[-1] - 1 - mask[..., ::-1].argmax(axis=-1)


class Foe(Client):
    """A bare socket, which a test drives while the agent plays."""

    def accept(self, agent, team):
        self.send(f"/utm {team}")
        self.until("/challenge")
        self.send(f"/accept {agent.username}")
        self.room = self.until("|init|battle").split("\n")[0][1:]

    def say(self, text):
        self.send(text, self.room)

    def hide(self, command="/hideroom"):
        self.say(command)
        self.room = self.until("|noinit|rename|").split("|")[3]

    def play_on(self, until="|win|"):
        self.say("/choose default")
        while until not in (message := self.until("")):
            if "|request|" in message:
                self.say("/choose default")


def battle(server, script, team=STRONG, foe_team=WEAKLING, policy=last_legal, kind=PolicyPlayer, **settings):
    settings = {"battle_format": CUSTOM, "team": team, "server_configuration": server.configuration} | settings
    agent, foe = kind(policy, account(), **settings), Foe(server)

    def foes_part():
        foe.accept(agent, foe_team)
        script(foe)

    with foe.socket, ThreadPoolExecutor(1) as pool:
        playing = pool.submit(foes_part)
        run(agent.send_challenges(foe.name, 1))
        playing.result(PATIENCE)
    assert agent.n_finished_battles == 1
    return agent


def plays_on(foe):
    foe.request()
    foe.play_on()


def while_choosing(server, act):
    """The foe acts after the agent has made its first choice, and before that leaves."""
    chosen, acted = threading.Event(), threading.Event()

    class Slow(PolicyPlayer):
        async def teampreview(self, battle):
            order = super().teampreview(battle)
            chosen.set()
            await asyncio.to_thread(acted.wait, PATIENCE)
            return order

    def script(foe):
        foe.request()
        chosen.wait(PATIENCE)
        act(foe, acted.set)

    return battle(server, script, kind=Slow)


def test_a_room_that_is_hidden_and_shown_again(server):
    def act(foe, release):
        foe.hide()
        release()
        foe.hide("/publicroom")
        foe.hide()
        foe.play_on()

    agent = while_choosing(server, act)
    assert (agent.n_won_battles, agent.invalid_choices) == (1, 0)
    assert all(tag == each.battle_tag and tag.endswith("pw") for tag, each in agent.battles.items())


def test_a_forfeit_that_crosses_our_choice(server, caplog):
    def act(foe, release):
        foe.say("/forfeit")
        foe.until("|win|")
        release()

    with caplog.at_level(logging.INFO):
        agent = while_choosing(server, act)
        run(heard(caplog, "|deinit"))
    assert "There's nothing to choose" in caplog.text and agent.invalid_choices == 0
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


async def heard(caplog, text):
    while text not in caplog.text:
        await asyncio.sleep(0.05)
    await asyncio.sleep(0.05)


def test_return_is_read(server, caplog):
    agent = battle(server, plays_on, STRONG.replace("Strength", "Return"))
    assert agent.n_won_battles == 1 and "default choice" not in caplog.text


@pytest.mark.parametrize("team", ["]".join([STRONG] * 7), FIVE_MOVES], ids=["seven Pokemon", "five moves"])
def test_a_request_that_cannot_be_read_gets_the_default_choice(server, caplog, team):
    asked = []
    agent = battle(server, plays_on, team, policy=asked.append)
    assert agent.n_won_battles == 1 and not asked and "making the default choice" in caplog.text


def test_a_policy_that_raises_gets_the_default_choice(server, caplog):
    agent = battle(server, plays_on, policy=lambda seen: 1 / 0)
    assert agent.n_won_battles == 1 and "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("answer", ["/rejectopenteamsheets", "/acceptopenteamsheets", None])
def test_open_team_sheets(server, monkeypatch, answer):
    monkeypatch.setattr(player_module, "SHEET_SECONDS", 2 * PATIENCE if answer else 0.1, raising=False)
    previews, answered = [], threading.Event()

    class Late(PolicyPlayer):
        async def _handle_battle_message(self, split_messages):
            """Holds the request back until the foe's refusal has been read."""
            text = "\n".join(map("|".join, split_messages))
            if answer and "reject" in answer and "|request|" in text and not answered.is_set():
                self.request = split_messages
                return
            await super()._handle_battle_message(split_messages)
            if "rejected open team sheets" in text and not answered.is_set():
                answered.set()
                if hasattr(self, "request"):
                    await super()._handle_battle_message(self.request)

        def teampreview(self, battle):
            previews.append(self.observer(battle).text.count("|showteam|"))
            return super().teampreview(battle)

    def script(foe):
        if answer:
            foe.say(answer)
        foe.request()
        foe.play_on("|turn|1")
        foe.say("/forfeit")

    team = pool_team(VGC)
    battle(server, script, team, team, kind=Late, battle_format=VGC, accept_open_team_sheet=True)
    assert previews == [2 if answer == "/acceptopenteamsheets" else 0]


def test_rejoining(server):
    team = "]".join(f"{name}|||Pressure|Splash,Harden|||||||" for name in ("Mew", "Ditto", "Eevee"))
    first, second, observer = Foe(server), Foe(server), Observer(CUSTOM)
    with first.socket, second.socket:
        first.send(f"/utm {team}")
        first.send(f"/challenge {second.name}, {CUSTOM}")
        second.accept(SimpleNamespace(username=first.name), "Mew|||Pressure|Leer|||||||")
        first.room = second.room
        for choice in ("team 2", "move 2", "move 1", "switch 3", "move 1", "switch 2"):
            first.request(), second.request()
            first.say(f"/choose {choice}")
            second.say("/choose default")
        first.request()
        first.hide()
        for message in first.heard:
            observer.feed(message)
        expected, late = observer.observation("ids").tolist(), Observer(CUSTOM)
        first.send(f"/noreply /leave {first.room}")
        first.until("|deinit")
        first.send(f"/join {first.room}")
        for message in (first.until("|init|battle"), first.until("|request|")):
            observer.feed(message)
            late.feed(message)
    assert observer.turn == 6 and observer.observation("ids").tolist() == late.observation("ids").tolist() == expected
