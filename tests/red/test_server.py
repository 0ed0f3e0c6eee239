import ast
import base64
import io
import os
import pickle
import socket
import time
from datetime import datetime
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner
from PIL import Image

from tests.docs.pages import blocks
from tests.red import soak
from tests.red.serving import Server, lasting, rows_of
from tests.red.toy import FIELD, bare_state, put_map, put_text, put_trap, toy_rom
from vecbattle.cli import main
from vecbattle.red import extra
from vecbattle.teams import parse_team

DOCUMENTED = {
    "player_name": str, "rival_name": str, "money": int, "location": str, "coordinates": list, "badges": list,
    "valid_moves": list, "inventory": list, "dialog": str, "pokemons": list, "screenshot_base64": str,
    "collision_map": str, "step_number": int, "execution_time": float, "score": float,
}  # fmt: skip


def start_from(server, game):
    game.save(server.sessions / "test.state")
    return server.start("test.state")


def wait_for(path):
    for _ in range(1000):
        if path.exists():
            return
        time.sleep(0.2)
    pytest.fail(f"{path} was never written")


def test_a_client_of_the_original_works(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=300) as client:
        first = client.post("/initialize", json={"headless": True, "sound": False}).json()
        assert (first["step_number"], first["coordinates"], first["dialog"]) == (0, [5, 6], None)
        pressed = client.post("/action", json={"action_type": "press_key", "keys": ["up", "up", "a"]}).json()
        assert (pressed["step_number"], pressed["coordinates"], pressed["dialog"]) == (1, [5, 4], "HI!")
        waited = client.post("/action", json={"action_type": "wait", "frames": 60, "keys": None}).json()
        status, stopped = client.get("/status").json(), client.post("/stop").json()
        assert client.get("/status").json() == client.post("/stop").json() == {"status": "not_initialized"}
        for refused in (client.post("/action", json={"action_type": "wait", "frames": 1}), client.get("/evaluate")):
            assert refused.status_code == 400 and "/initialize" in refused.json()["detail"]
    assert (status["status"], status["steps_taken"], status["remaining_time_seconds"]) == ("running", 2, None)
    assert status["average_action_time"] == pytest.approx((pressed["execution_time"] + waited["execution_time"]) / 2)
    assert (stopped["status"], stopped["steps_taken"], stopped["final_score"]) == ("stopped", 2, 0)

    folder = Path(stopped["session_dir"])
    datetime.strptime(folder.name[:23], "session_%Y%m%d_%H%M%S")
    assert {"autosave.state", "final_state.state", "evaluation_summary.txt"} < set(os.listdir(folder))
    images = ["0_initial.png", "0_initialize.png", "1_press_up-up-a.png", "2_wait_60.png"]
    assert sorted(os.listdir(folder / "images")) == images
    assert Image.open(io.BytesIO(base64.b64decode(waited["screenshot_base64"]))).size == (320, 288)
    rows = rows_of(folder)
    assert " ".join(rows[0]) == (
        "timestamp step_number action_type action_details badges inventory location money coordinates pokemons dialog "
        "execution_time score"
    )
    assert [ast.literal_eval(row["action_details"]) for row in rows[1:]] == [
        {"keys": ["up", "up", "a"]},
        {"frames": 60},
    ]
    assert datetime.fromisoformat(rows[0]["timestamp"]) <= datetime.fromisoformat(rows[2]["timestamp"])


def test_the_manuals_client(server, capsys):
    exec(blocks("red.md", "python")[0].replace("http://127.0.0.1:8000", server.url), {})
    assert capsys.readouterr().out.startswith("PALLET TOWN [5, 4] HI!")


def test_what_pyboys_wrapper_wrote_is_read_back(server, game):
    wrapper = game.pyboy.game_wrapper
    wrapper.set_money(987_698)  # it writes the three bytes backwards, so the first and last are made alike
    wrapper.set_inventory({"POTION": 3})
    wrapper.set_item("POKE_BALL", 99)
    for badge in ("boulder", "cascade", "earth"):
        wrapper.set_badge(badge)
    start_from(server, game)
    reply = server.press("a")
    assert {field: type(reply[field]) for field in DOCUMENTED} == DOCUMENTED
    assert (reply["player_name"], reply["rival_name"], reply["money"]) == ("RED", "BLUE", 987_698)
    assert reply["inventory"] == [{"item": "POTION", "quantity": 3}, {"item": "POKE BALL", "quantity": 99}]
    assert (reply["badges"], reply["score"]) == (["BOULDER", "CASCADE", "EARTH"], 30)
    species = ["PIKACHU", "IVYSAUR", "PIDGEY", "GEODUDE", "ABRA", "NIDORAN F"]
    for name, read, written in zip(species, reply["pokemons"], wrapper.party, strict=True):
        assert (read["species"], read["level"]) == (name, written["level"])
        assert read["hp"] == {"current": written["hp"], "max": written["max_hp"]}
        assert [move["name"] for move in read["moves"]] == ["TACKLE", "GROWL", "THUNDERSHOCK", "DOUBLESLAP"]
        assert tuple(move["pp"]["current"] for move in read["moves"]) == written["pp"]
    team = server.get("/team")
    assert parse_team(team["export"], gen=1) == parse_team(team["packed"]) == game.team()


def test_the_score_counts_each_thing_once_and_never_falls(server, game):
    put_map(game, FIELD)
    put_trap(game, 7, 6, 0xD747 + 119 // 8, 1 << 119 % 8)
    session = start_from(server, game)["session_id"]
    walked = server.post("/action", action_type="walk_to", x=8, y=6)
    assert (walked["walk"], walked["score"]) == ({"outcome": "arrived", "keys": ["right"] * 3}, 5)
    assert server.post("/action", action_type="walk_to", row=4, column=1)["coordinates"] == [5, 6]
    back = server.start(session_id=session)
    assert (back["step_number"], back["milestones"], back["score"]) == (3, [], 5)
    evaluation = server.get("/evaluate")
    assert evaluation["milestones"] == {"count": 1, "items": ["BEAT_BROCK"]}
    assert evaluation["locations"] == {"count": 1, "items": ["PALLET TOWN"]}
    assert (evaluation["score"], evaluation["pokemon"]["count"], evaluation["badges"]["count"]) == (5, 6, 0)
    assert server.post("/stop")["milestones_reached"] == ["BEAT_BROCK"]
    assert "- BEAT_BROCK" in (server.sessions / session / "evaluation_summary.txt").read_text("utf-8")


def test_the_same_keys_from_a_saved_state_give_the_same_replies(server):
    server.start()
    server.press("left")
    saved = server.post("/save_state", filename="before brock")
    assert saved["status"] == "success" and Path(saved["state_file"]).name == "before brock.state"
    assert Path(server.post("/save_state")["state_file"]).is_file()
    runs, sessions = [], set()
    for name in ("before brock.state", saved["state_file"], os.path.relpath(saved["state_file"], server.sessions)):
        replies = [server.start(name), *(server.press(key, "down") for key in ("a", "right", "b"))]
        runs.append([lasting(reply) for reply in replies])
        sessions.add(replies[0]["session_id"])
    assert runs[0] == runs[1] == runs[2] and runs[0][0]["coordinates"] == [4, 6] and len(sessions) == 3


def test_resuming(server):
    first = server.start()["session_id"]
    reply = server.press(*["down"] * 100)
    assert max(map(len, os.listdir(server.sessions / first / "images"))) < 80
    server.start()
    assert lasting(server.post("/initialize", session_id=first)) == lasting(reply)
    assert server.press("up")["step_number"] == 2
    assert server.post("/initialize", session_id=first)["coordinates"] == [5, 105]
    server.post("/stop")
    assert server.post("/initialize", load_autosave=True)["session_id"] == first
    soak.check_folder(server.sessions / first, 2)


def test_twenty_clients_at_once(server):
    assert soak.crowd(server, clients=20, steps=3) == 60


def test_kills_lose_no_answered_step(busy_folder):
    assert soak.kills(busy_folder, count=2) > 0


@pytest.mark.parametrize("text", ["-2/3", "1/2", "'Tis", "¥300", "TRUE"])
def test_the_games_text_stays_text_in_the_csv(server, game, text):
    put_text(game, 0, 0, text)
    reply = start_from(server, game)
    server.press("a")
    cells = [row["dialog"] for row in rows_of(server.sessions / reply["session_id"])]
    assert reply["dialog"] == text and cells[0] == f"'{text}" and cells[1].removeprefix("'") == f"{text}\nHI!"


def press(keys):
    return {"action_type": "press_key", "keys": keys}


REFUSED = [
    ("/action", press(["up", "north"]), "unknown key 'north'"),
    ("/action", press(["up"] * 101), "1 to 100 keys, not 101"),
    ("/action", press([]), "1 to 100 keys, not 0"),
    ("/action", press("up"), "keys: Input should be a valid array"),
    ("/action", press(["up", 1]), "keys: Input should be a valid string"),
    ("/action", {"action_type": "fly"}, "unknown action_type 'fly'"),
    ("/action", {}, "action_type: Field required"),
    *(("/action", {"action_type": "wait", "frames": bad}, "frames") for bad in (None, 0, -1, 36_001, 1.5, True, "x")),
    ("/action", {"action_type": "walk_to", "x": 5}, "either x and y, or row and column"),
    ("/action", {"action_type": "walk_to", "x": 5, "y": 5}, "no path"),
    ("/action", {"action_type": "walk_to", "row": 9, "column": 0}, "row must be"),
    ("/action", b'{"action_type": ', "Invalid JSON"),
    ("/action", b"[" * 60_000, "the body"),
    ("/action", b"\xff\xfe", "Invalid JSON"),
    ("/action", press(["up"]) | {"padding": "x" * 70_000}, "too large"),
    ("/action", [b" " * 40_000] * 2, "too large"),  # in chunks, with no stated length
    ("/stop", b" " * 70_000, "too large"),
    ("/initialize", {"headless": "perhaps"}, "headless"),
    ("/initialize", {"load_state_file": "../outside.state"}, "outside the sessions folder"),
    ("/initialize", {"load_state_file": "link.state"}, "outside the sessions folder"),
    ("/initialize", {"load_state_file": "none.state"}, "no state file 'none.state'"),
    ("/initialize", {"load_state_file": "a\0b"}, "state file"),
    ("/initialize", {"load_state_file": "a" * 5000}, "state file"),
    ("/initialize", {"load_state_file": "short.state"}, "damaged"),
    ("/initialize", {"load_state_file": "pickle.state"}, "damaged"),
    ("/initialize", {"session_id": ".."}, "session_id must be"),
    ("/initialize", {"session_id": "session_1"}, "no session 'session_1'"),
    ("/save_state", {"filename": "../escaped"}, "plain name"),
    ("/save_state", {"filename": "é" * 200}, "plain name"),
]


def test_bad_input_gets_a_400_with_nothing_pressed(server, game):
    state = game.save(outside := server.sessions.parent / "outside.state")
    (server.sessions / "link.state").symlink_to(outside)
    (server.sessions / "short.state").write_bytes(state[:-99])
    (server.sessions / "pickle.state").write_bytes(pickle.dumps({"pyboy_state": state}))
    session = server.start()["session_id"]
    before, folders = Path(server.post("/save_state")["state_file"]).read_bytes(), set(os.listdir(server.sessions))
    for path, body, cause in [*REFUSED, ("/initialize", {"load_state_file": str(outside)}, "outside")]:
        status, reply = server.send("POST", path, body)
        assert status == 400 and cause in reply["detail"], (path, cause, reply)
    status, reply = server.send("POST", "/stop", headers={"Origin": "http://localhost:1"})
    assert status == 400 and "other sites" in reply["detail"]
    assert (server.get("/status")["session_id"], server.get("/status")["steps_taken"]) == (session, 0)
    assert Path(server.post("/save_state")["state_file"]).read_bytes() == before
    assert set(os.listdir(server.sessions)) == folders


def test_pyboys_own_state_is_taken(server, game):
    game.press("left")
    (server.sessions / "bare.state").write_bytes(bare_state(game))
    assert server.start("bare.state")["coordinates"] == [4, 6]


def test_a_second_server_with_a_window_and_a_time_limit(server, folder):
    taken = server.start()["session_id"]
    options = ("--time-limit", "1", "--hold-frames", "2", "--release-frames", "2")
    hidden = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    with Server(folder, *options, environment=hidden) as other:
        assert other.get("/status") == {"status": "not_initialized"}
        status, reply = other.send("POST", "/initialize", {"session_id": taken})
        assert status == 400 and "another server" in reply["detail"]
        session = other.start(headless=False, sound=True)["session_id"]
        wait_for(other.sessions / session / "timeout_state.state")
        status, reply = other.send("POST", "/action", press(["a"]))
        assert status == 400 and "time limit" in reply["detail"]
    assert server.post("/initialize", session_id=session)["step_number"] == 0
    assert "not the English Pokémon Red" in (folder / "errors.txt").read_text("utf-8")


def test_reload_restarts_the_server_and_the_session_resumes(folder):
    with Server(folder, "--reload") as server:
        session, reply = server.start()["session_id"], server.press("left")
        os.utime(extra.__file__)
        wait_for(server.sessions / session / "final_state.state")
        server.connection.close()
        assert lasting(server.post("/initialize", session_id=session)) == lasting(reply)


def test_faults_are_told_at_launch(folder, tmp_path):
    (tmp_path / "other.gb").write_bytes(toy_rom(title=b"TETRIS"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        causes = {
            tmp_path / "none.gb": "no ROM at",
            tmp_path / "other.gb": "TETRIS",
            folder / "toy.gb": "cannot listen",
        }
        for rom, cause in causes.items():
            result = CliRunner().invoke(main, ["red", "serve", "--rom", rom, "--port", port, "--sessions", tmp_path])
            assert result.exit_code == 1 and cause in result.output
