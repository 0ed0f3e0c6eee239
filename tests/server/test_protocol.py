"""What the server says to bare sockets, well-behaved or not."""

import signal
import socket
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import vecbattle
from tests.server.clients import PATIENCE, Client, player, pool_team, run, start_battle
from vecbattle.compat.server import limits
from vecbattle.compat.verify.comparable import comparable_log
from vecbattle.compat.verify.observations import told_to


@pytest.fixture
def pair(server):
    return Client(server), Client(server)


def test_a_seed_repeats_battles():
    def first_requests(seed):
        with vecbattle.serve(0, seed=seed) as server:
            clients = Client(server), Client(server)
            return [start_battle(*clients)[1]["side"]["pokemon"] for _ in range(2)]

    once = first_requests(5)
    assert once == first_requests(5) != first_requests(6)
    assert once[0] != once[1]


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9randomdoublesbattle"])
def test_showdown_plays_the_input_logs_as_the_players_heard_them(oracle, tmp_path, format_id):
    with vecbattle.serve(0, seed=2, log_folder=tmp_path / "logs") as server:
        first, second = (player(server, battle_format=format_id, max_concurrent_battles=3) for _ in range(2))
        run(first.battle_against(second, n_battles=3))
    for side, each in (("p1", first), ("p2", second)):
        for tag, battle in each.battles.items():
            lines = (tmp_path / "logs" / f"{tag}.txt").read_text(encoding="utf-8").splitlines()
            told = told_to(side, oracle.messages(lines)).split("\n")
            events = [line for line in told if not line.startswith(("|request|", "|error|"))]
            heard = ["|".join(line) for line in battle._replay_data[2:] if line[1] != "deinit"]
            assert list(comparable_log(heard)) == list(comparable_log(events))


def test_an_earlier_runs_log_is_kept(tmp_path):
    for _ in range(2):
        with vecbattle.serve(0, log_folder=tmp_path) as server:
            clients = Client(server), Client(server)
            start_battle(*clients)
        assert clients[0].until("|tie")
    assert len({path.read_text(encoding="utf-8") for path in tmp_path.iterdir()}) == 2


def test_players_hear_only_their_own_secrets(server, pair):
    room, *requests = start_battle(*pair)
    for client in pair:
        client.send("/choose default", room)
    for number, (client, request) in enumerate(zip(pair, requests, strict=True), 1):
        client.request()
        text, foe = "\n".join(client.heard), f"p{3 - number}"
        assert request["side"]["id"] == f"p{number}" and f'"ident":"{foe}' not in text and "|split|" not in text
        assert all(line.endswith("/100") for line in text.split("\n") if line.startswith(f"|switch|{foe}"))


def test_a_third_user_can_neither_play_nor_watch(server, pair):
    room, *_ = start_battle(*pair)
    third = Client(server)
    for command in ("/choose default", "/forfeit", f"/join {room}", f"/trn {pair[0].name},0,", f"/leave {room}"):
        third.send(command, room)
    third.settle()
    assert not any("|switch|" in text or "|request|" in text for text in third.heard)
    pair[1].send("/choose default", room)
    pair[1].settle()
    assert server.open_battles == 1 and not any("|turn|2" in text for text in pair[1].heard)


@pytest.mark.parametrize("name", ["", "a|b", "a\nb", "x" * 19, "A vs. B", "!!!", "taken"])
def test_bad_names(server, name):
    with connect(server.url, proxy=None) as client:
        client.send(f"|/trn {Client(server).name.upper() if name == 'taken' else name},0,")
        assert client.recv(PATIENCE).startswith("|challstr|")
        answer = client.recv(PATIENCE)
        assert answer.startswith("|nametaken|") and answer.count("|") == 3 and "\n" not in answer


def test_refused_choices_and_undo(pair):
    room, request, _ = start_battle(*pair)
    for choice in ("move 9", "move 1\n>forcewin p1", "x" * 500, f"move 1|{request['rqid'] + 7}"):
        pair[0].send(f"/choose {choice}", room)
        assert "[Invalid choice]" in pair[0].until("|error|")
    for command in ("/move 1", "/undo", f"/choose switch 2|{request['rqid']}"):
        pair[0].send(command, room)
    pair[0].settle()
    pair[1].send("/choose default", room)
    assert "|switch|p1a" in pair[0].until("|t:|")


@pytest.mark.parametrize("ending", ["drops", "too large", "binary", "leaves"])
def test_a_client_that_goes_loses_and_harms_no_other_battle(server, pair, ending):
    others = Client(server), Client(server)
    other_room, *_ = start_battle(*others)
    room, *_ = start_battle(*pair)
    match ending:
        case "drops":
            pair[0].socket.socket.shutdown(socket.SHUT_RDWR)
        case "too large":
            pair[0].send("x" * limits.MESSAGE_BYTES)
        case "binary":
            pair[0].socket.send(b"\xff")
        case "leaves":
            pair[0].send(f"/leave {room}")
    assert pair[1].until("|win|").endswith(pair[1].name)
    for client in others:
        client.send("/choose default", other_room)
    assert others[0].request() and server.open_battles == 1


def test_rubbish_is_survived(server, pair):
    room, *_ = start_battle(*pair)
    for text in (
        "",
        "|",
        "/",
        "||||",
        "|/",
        "|/accept",
        "|/challenge",
        "|/search \n>",
        "|/reject",
        "\x00|/é",
        "|/utm ]|",
    ):
        pair[0].socket.send(text)
        pair[0].socket.send(room + text)
    pair[0].send(f"/challenge {pair[1].name}, gen9ou")
    pair[0].socket.send(iter([room, "|/choose ", "default"]))
    with socket.create_connection(("127.0.0.1", server.port)) as bare:
        bare.sendall(b"\x00\xff not http\r\n\r\n")
        while bare.recv(1024):
            pass
    pair[1].send("/choose default", room)
    assert pair[0].request()


def test_a_client_that_stalls_loses():
    with vecbattle.serve(0, idle_seconds=1.5) as server:
        clients = Client(server), Client(server)
        room, *_ = start_battle(*clients)
        clients[1].send("/choose default", room)
        assert clients[1].until("|win|").endswith(clients[1].name)
        clients[1].settle()
        assert server.open_battles == 0


def test_a_client_that_does_not_read_is_dropped(server, monkeypatch):
    monkeypatch.setattr(limits, "UNREAD_BYTES", 1000)
    deaf, other = Client(server, max_queue=1), Client(server)
    start_battle(deaf, other)
    with pytest.raises(ConnectionClosed):
        for _ in range(10_000):
            deaf.send("/leave " + "x" * 60_000)
    assert other.until("|win|").endswith(other.name)


def test_a_client_that_never_logs_in_is_dropped(server, monkeypatch):
    monkeypatch.setattr(limits, "LOGIN_SECONDS", 0)
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as bare:
        assert bare.recv(1) == b""


def test_the_limits_on_rooms_and_clients(server, pair, monkeypatch):
    monkeypatch.setattr(limits, "ROOMS", 1)
    monkeypatch.setattr(limits, "CONNECTIONS", 2)
    start_battle(*pair)
    for client in pair:
        client.send("/search gen9randombattle")
    assert "limit of 1 battles" in pair[0].until("|popup|") and pair[0].until("|tie")
    with pytest.raises(InvalidStatus, match="503"):
        Client(server)


def test_a_team_is_never_read_from_a_file(pair, tmp_path):
    (path := tmp_path / "team.txt").write_text(pool_team("gen9ou"), encoding="utf-8")
    pair[0].send(f"/utm {path}")
    pair[0].send("/search gen9ou")
    assert "rejected" in pair[0].until("|popup|")


@pytest.mark.parametrize("origin", ["https://example.com", "null", "http://localhost:1"])
def test_web_pages_are_refused(server, origin):
    with pytest.raises(InvalidStatus, match="403"):
        Client(server, origin=origin)
    assert Client(server, origin=f"http://localhost:{server.port}").heard


def test_the_command(server):
    command = [sys.executable, "-m", "vecbattle", "serve", "--port"]
    taken = subprocess.run([*command, str(server.port)], capture_output=True, text=True)
    assert taken.returncode == 1 and f"cannot listen on 127.0.0.1:{server.port}" in taken.stderr
    with subprocess.Popen([*command, "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            with connect(process.stdout.readline().split()[-1], proxy=None) as client:
                assert client.recv(PATIENCE).startswith("|challstr|")
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0


def test_illegal_teams_are_refused_by_an_option():
    with vecbattle.serve(0, validate_teams=True) as server:
        first, second = Client(server), Client(server)
        first.send("/utm Koraidon||||FlareBlitz||1,,,,,|||||")
        first.send("/search gen9ou")
        assert "Koraidon is tagged Uber" in first.until("|popup|")
        first.until("|tie")
        for client in (first, second):
            client.send(f"/utm {pool_team('gen9ou')}")
            client.send("/search gen9ou")
        assert second.request()["teamPreview"]
