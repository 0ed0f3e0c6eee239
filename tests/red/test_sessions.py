"""What a kill, a full disk or a person can leave in a session's folder."""

import shutil
import zipfile
from pathlib import Path

import pytest

from tests.red.serving import lasting, rows_of
from tests.red.soak import check_folder
from tests.red.toy import bare_state, toy_game
from vecbattle.red import KEYS, states, write_report
from vecbattle.red.console import KeyTiming
from vecbattle.red.host import Host, Settings
from vecbattle.red.rom import read_rom
from vecbattle.red.schemas import ActionRequest, InitializeRequest

pytestmark = pytest.mark.filterwarnings("ignore:.*is not the English")
LCD_CLOCK_TARGET = 9161  # its offset in PyBoy's state


def new_host(rom, sessions):
    return Host(Settings(read_rom(rom), sessions, KeyTiming(2, 2), None))


def play(host, steps):
    return [host.act(ActionRequest(action_type="press_key", keys=[KEYS[step % 8]])) for step in range(steps)]


@pytest.fixture
def host(busy_folder, tmp_path):
    shutil.copy(busy_folder / "sessions/scene.state", tmp_path)
    host = new_host(busy_folder / "toy.gb", tmp_path)
    host.initialize(InitializeRequest(load_state_file="scene.state"))
    yield host
    host.finish()


def as_if_killed(host):
    """A copy of the session's folder as it is now."""
    folder = Path(host.status()["session_dir"])
    return shutil.copytree(folder, folder.with_name("killed"))


def resume(host):
    return lasting(host.initialize(InitializeRequest(session_id="killed")))


def cut(path, count):
    path.write_bytes(path.read_bytes()[:-count])


def test_a_torn_row_is_completed(host):
    play(host, 52)
    last, folder = host.act(ActionRequest(action_type="walk_to", row=6, column=6)), as_if_killed(host)
    whole = (folder / "gameplay_data.csv").read_bytes()
    cut(folder / "gameplay_data.csv", 40)
    assert resume(host) == lasting(last) | {"walk": None}
    assert [path.read_bytes() for path in folder.glob("*.csv")] == [whole]


@pytest.mark.parametrize("is_written", [False, True])
def test_a_kill_in_the_middle_of_an_autosave(host, is_written):
    before = play(host, 49)[-1]
    old = Path(host.status()["session_dir"], "autosave.state").read_bytes()
    after, folder = play(host, 1)[-1], as_if_killed(host)
    (folder / "autosave.state").rename(folder / ".autosave.partial")
    (folder / "autosave.state").write_bytes(old)
    rows = (folder / "gameplay_data.csv").read_bytes().splitlines(keepends=True)
    (folder / "gameplay_data.csv").write_bytes(b"".join(rows[:-1]))
    if not is_written:
        cut(folder / "steps.jsonl", 1)
    assert resume(host) == lasting(after if is_written else before)
    play(host, 1)
    check_folder(folder, 50 + is_written)
    assert resume(host)["step_number"] == 50 + is_written


def test_a_csv_that_someone_saved_again_is_kept(host):
    last, folder = play(host, 3)[-1], as_if_killed(host)
    (folder / "gameplay_data.csv").write_text("my;notes\n")
    assert resume(host) == lasting(last)
    assert (folder / "gameplay_data_edited_1.csv").read_text() == "my;notes\n" and len(rows_of(folder)) == 4


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("steps.jsonl", b'"version":1', b'"version":2', "line 1: the session is from a later release"),
        ("steps.jsonl", b'"step_number":2', b'"step_number":7', "line 4: expected step 2"),
        ("steps.jsonl", b'"inputs":[["a",2,2]]', b'"inputs":[["left",2,2]]', "does not lead to its last step"),
        ("steps.jsonl", b'"inputs":[["a",2,2]]', b'"inputs":[["x",2,2]]', "line 3"),
        ("steps.jsonl", b'"money"', b'"money', "line 2"),
        ("autosave.state", b"\0", b"\1", "checksum is wrong"),
    ],
)
def test_a_damaged_session_is_refused_and_play_goes_on(host, file, old, new, cause):
    play(host, 3)
    path = as_if_killed(host) / file
    whole = path.read_bytes()
    path.write_bytes(whole.replace(old, new, 1))
    with pytest.raises(ValueError, match=f"cannot resume killed: .*{cause}"):
        resume(host)
    assert play(host, 1)[0]["step_number"] == 4
    path.write_bytes(whole)
    assert resume(host)["step_number"] == 3


def test_a_step_that_cannot_be_written_is_undone(host):
    last, images = play(host, 3)[-1], Path(host.status()["session_dir"], "images")
    images.rename(images.with_name("elsewhere"))
    with pytest.raises(OSError):
        play(host, 1)
    with pytest.raises(ValueError, match="could not be written"):
        play(host, 1)
    assert lasting(host.initialize(InitializeRequest(session_id=last["session_id"]))) == lasting(last)


def test_a_session_with_a_window_is_saved_at_every_step(host, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    host.initialize(InitializeRequest(load_state_file="scene.state", headless=False))
    last, folder = play(host, 5)[-1], as_if_killed(host)
    assert last["coordinates"] == [5, 5] and b'"step": 5' in (folder / "autosave.state").read_bytes()
    assert resume(host) == lasting(last)


def test_a_state_that_would_hang_pyboy_is_refused(host, busy_folder, tmp_path, monkeypatch):
    with toy_game(busy_folder / "toy.gb", tmp_path / "scene.state") as game:
        state = bytearray(bare_state(game))
    state[LCD_CLOCK_TARGET + 6] = 0x7F  # the screen's next line is centuries away
    (tmp_path / "hangs.state").write_bytes(state)
    monkeypatch.setattr(states, "_TRIAL_SECONDS", 2)
    with pytest.raises(ValueError, match="damaged: PyBoy cannot play on"):
        host.initialize(InitializeRequest(load_state_file="hangs.state"))
    assert play(host, 1)[0]["step_number"] == 1


def test_a_session_of_version_1_opens(tmp_path):
    """It was killed at step 3, after a press, a walk and a wait."""
    with zipfile.ZipFile(Path(__file__).with_name("session-v1.zip")) as archive:
        archive.extractall(tmp_path)
    host = new_host(tmp_path / "toy.gb", tmp_path)
    reply = resume(host)
    assert (reply["step_number"], reply["coordinates"], reply["score"]) == (3, [7, 8], 10)
    assert "BOULDER BADGE" in write_report(tmp_path / "killed").read_text("utf-8")
    host.finish()
