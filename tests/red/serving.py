"""The real command, serving the toy ROM in a process of its own."""

import csv
import http.client
import json
import subprocess
import sys
from pathlib import Path

from tests.red.toy import put_scene, toy_game, toy_rom


def prepare(folder, busy=False):
    """Writes toy.gb, and sessions/scene.state for it."""
    (folder / "sessions").mkdir()
    (folder / "toy.gb").write_bytes(toy_rom(busy))
    with toy_game(folder / "toy.gb") as game:
        put_scene(game)
        game.save(folder / "sessions/scene.state")
    return folder


class Client:
    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)

    def send(self, method, path, body=None, headers=None):
        self.connection.request(
            method, path, json.dumps(body).encode() if isinstance(body, dict) else body, headers or {}
        )
        response = self.connection.getresponse()
        return response.status, json.loads(response.read())

    def get(self, path):
        status, reply = self.send("GET", path)
        assert status == 200, reply
        return reply

    def post(self, path, **body):
        status, reply = self.send("POST", path, body or None)
        assert status == 200, reply
        return reply

    def press(self, *keys):
        return self.post("/action", action_type="press_key", keys=keys)

    def start(self, state="scene.state", **options):
        return self.post("/initialize", load_state_file=state, **options)


class Server(Client):
    def __init__(self, folder, *options, environment=None):
        self.sessions = Path(folder) / "sessions"
        command = ["red", "serve", "--rom", folder / "toy.gb", "--port", "0", "--sessions", self.sessions, *options]
        with (folder / "errors.txt").open("ab") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "vecbattle", *command], stdout=subprocess.PIPE, stderr=errors, env=environment
            )
        announced = self.process.stdout.readline().decode()
        assert announced.startswith("Listening on http://127.0.0.1:"), (folder / "errors.txt").read_text("utf-8")
        self.url = announced.split()[2]
        self.port = int(self.url.rpartition(":")[2])
        super().__init__(self.port)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.connection.close()
        self.process.terminate()
        self.process.communicate(timeout=120)


def rows_of(folder):
    with (folder / "gameplay_data.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def lasting(reply):
    """Without what may differ between two runs."""
    return {field: value for field, value in reply.items() if field not in ("execution_time", "session_id")}
