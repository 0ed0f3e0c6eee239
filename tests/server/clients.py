"""Clients for the server's tests: poke-env's own players, and bare sockets."""

import asyncio
import itertools
import json

from poke_env import AccountConfiguration
from poke_env.player import RandomPlayer
from websockets.sync.client import connect

from vecbattle.teams import pack_team
from vecbattle.teams.pools import bundled_pool

PATIENCE = 120
_numbers = itertools.count(1)


def run(awaitable):
    async def bounded():
        return await asyncio.wait_for(awaitable() if callable(awaitable) else awaitable, PATIENCE)

    return asyncio.run(bounded())


def together(*coroutines):
    return run(lambda: asyncio.gather(*coroutines))


def account():
    return AccountConfiguration(f"Tester {next(_numbers)}", None)


def player(server, kind=RandomPlayer, **settings):
    return kind(account_configuration=account(), server_configuration=server.configuration, **settings)


def pool_team(format_id, index=0):
    return pack_team(bundled_pool(format_id).team(index))


class Client:
    def __init__(self, server, **options):
        self.socket, self.heard, self.name = connect(server.url, proxy=None, **options), [], account().username
        self.send(f"/trn {self.name},0,")
        self.until(f"|updateuser| {self.name}|")  # Showdown first gives a guest's name

    def send(self, text, room=""):
        self.socket.send(f"{room}|{text}")

    def until(self, part):
        while True:
            self.heard.append(self.socket.recv(PATIENCE))
            if part in self.heard[-1]:
                return self.heard[-1]

    def request(self):
        return json.loads(self.until("|request|").partition("|request|")[2])

    def settle(self):
        """Returns once the server has dealt with all that this client has sent."""
        self.send("/leave nowhere")
        self.until(">nowhere\n|deinit")


def start_battle(first, second, format_id="gen9randombattle"):
    """The room, and each player's first request."""
    first.send(f"/challenge {second.name}, {format_id}")
    second.until("/challenge")
    second.send(f"/accept {first.name}")
    room = first.until("|init|").split("\n")[0][1:]
    return room, first.request(), second.request()
