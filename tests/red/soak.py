"""Long checks of the server: `python -m tests.red.soak`. The tests run them at a smaller size."""

import base64
import http.client
import random
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from tests.red.serving import Client, Server, lasting, prepare, rows_of
from vecbattle.red import KEYS


def check_folder(folder, last_step):
    assert [int(row["step_number"]) for row in rows_of(folder)] == list(range(last_step + 1))
    numbers = sorted(int(image.name.partition("_")[0]) for image in (folder / "images").iterdir())
    assert numbers == [0, *range(last_step + 1)]


def crowd(server, clients, steps):
    """Clients that all play at once get every step number once."""
    session, gate = server.start()["session_id"], threading.Barrier(clients)

    def play(seed):
        client, chance = Client(server.port), random.Random(seed)
        gate.wait()
        numbers = [client.press(chance.choice(KEYS))["step_number"] for _ in range(steps)]
        client.connection.close()
        return numbers

    with ThreadPoolExecutor(clients) as pool:
        numbers = [number for each in pool.map(play, range(clients)) for number in each]
    assert sorted(numbers) == list(range(1, clients * steps + 1))
    check_folder(server.sessions / session, clients * steps)
    return len(numbers)


def kills(folder, count, seed=0):
    """Kills the server at random moments. Every reply is then compared with a run that nobody killed."""
    chance, replies, session, last = random.Random(seed), [], None, 0
    options = ("--hold-frames", "2", "--release-frames", "2")  # so that most of the time goes on writing

    def key_of(step):
        return random.Random(step).choice(KEYS)

    for life in range(count + 1):
        with Server(folder, *options) as server:
            reply = server.post("/initialize", session_id=session) if session else server.start()
            assert reply["step_number"] in (last, last + 1)  # a step may be written and not yet answered
            session, last = reply["session_id"], reply["step_number"]
            check_folder(server.sessions / session, last)
            replies.append(reply)
            if life == count:
                unbroken = [server.start(), *(server.press(key_of(step)) for step in range(1, last + 1))]
                break
            # The timer starts at a random step, so that a busy machine plays as far as an idle one.
            timer, timer_step = (
                threading.Timer(chance.uniform(0, 0.05), server.process.kill),
                last + chance.randrange(60),
            )
            try:
                while True:
                    if last == timer_step:
                        timer.start()
                    replies.append(server.press(key_of(last + 1)))
                    last = replies[-1]["step_number"]
            except (OSError, http.client.HTTPException):
                server.process.wait()
    rows = rows_of(folder / "sessions" / session)
    for reply in replies:
        step = reply["step_number"]
        assert lasting(reply) == lasting(unbroken[step])
        assert rows[step]["pokemons"] == repr(reply["pokemons"])
        image = next((folder / "sessions" / session / "images").glob(f"{step}_*"))
        assert image.read_bytes() == base64.b64decode(reply["screenshot_base64"])
    return last


@click.command()
@click.option("--kills", "kill_count", default=20, show_default=True)
@click.option("--clients", default=20, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(kill_count, clients, seed):
    with tempfile.TemporaryDirectory() as name:
        folder = prepare(Path(name), busy=True)
        with Server(folder) as server:
            print(f"{clients} clients at once: {crowd(server, clients, 25)} steps, with no gap")
        print(f"{kill_count} kills: {kills(folder, kill_count, seed)} steps, all as in an unbroken run")


if __name__ == "__main__":
    main()
