"""Runs the code blocks of every page, in order, in an empty folder that has the files which the pages speak of."""

import ast
import os
import re
import shutil
import subprocess
import sys
import types

import pytest

import vecbattle
from tests.docs.pages import PAGES, ROOT, blocks
from vecbattle.compat.node import node_available

TEAM = "Garchomp\nAbility: Rough Skin\n- Earthquake\n- Outrage\n\nHeatran\nAbility: Flash Fire\n- Lava Plume\n"
EXTRAS = {"jax", "pettingzoo", "poke_env", "pyboy", "sb3_contrib"}
EXCERPT = re.compile(r"# ([\w/]+\.py)\n(.*)", re.DOTALL)  # a block that quotes the file named in its first line

# What a page's blocks leave to the reader.
GIVEN = {
    "observations.md": """
import vecbattle
from vecbattle.protocol.simulator import Simulator
observations = vecbattle.make_vec("gen9ou", 2, observation="ids").reset()[0]["observation"]
observation = observations[0]
simulator, sent = Simulator(viewer="p1"), []
start = vecbattle.Battles("gen9randombattle").input_log(0).split("\\n")
lines = [message for line in start for message in simulator.write(line)]
messages = [*lines, ">battle\\n|request|" + simulator.match._request_text(0)]
policy, send = lambda observation, mask: int(mask.argmax()), sent.append
""",
    "red.md": """
import pathlib, warnings
from tests.red.toy import put_scene, toy_game, toy_rom
warnings.filterwarnings("ignore", ".*is not the English")
pathlib.Path("Pokemon_Red.gb").write_bytes(toy_rom())
with toy_game("Pokemon_Red.gb") as toy:
    put_scene(toy)
    toy.save("pallet.state")
""",
    "replays.md": "import vecbattle; battles = vecbattle.Battles('gen9randombattle')",
    "verifying.md": "import vecbattle",
}
# These are only checked for their syntax.
NOT_RUN = (
    "ShowdownServerConfiguration",  # logs in to the public server
    "127.0.0.1:8000/initialize",  # needs the server; tests/red runs this block against one
    "HANDLERS = Table(",  # a sketch; tests/jit has the real thing
)
# Other commands install or profile, or are long runs with tests of their own. The server runs until it is stopped.
COMMAND = re.compile(r"(printf |vecbattle (?!serve|red |soak --format|verify --all)|python -m vecbattle\.mods)")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")
    (tmp_path / "teams").mkdir()
    for name in ("mine.txt", "theirs.txt", "teams/one.txt"):
        (tmp_path / name).write_text(TEAM, "utf-8")
    return tmp_path


def shortened(code):
    """The pages ask for enough battles to mean something. A few show that the code runs."""
    return re.sub(r'(--battles |--judge |battles=|verify\("\w+", )\d{2,}', r"\g<1>4", code)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python(page, folder, monkeypatch):
    if page == "verifying.md" and not node_available():
        pytest.skip("needs Node.js")
    module = types.ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    exec(GIVEN.get(page, ""), vars(module))
    for number, block in enumerate(blocks(page, "python"), 1):
        if excerpt := EXCERPT.match(block):
            assert excerpt[2] in (ROOT / excerpt[1]).read_text("utf-8")
        elif any(each in block for each in NOT_RUN):
            compile(block, page, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        else:
            file = folder / f"block_{number}.py"  # the compile layer and tracebacks read the source
            file.write_text(shortened(block), "utf-8")
            module.__file__ = str(file)
            try:
                exec(compile(shortened(block), file, "exec"), vars(module))
            except ImportError as error:
                if not any(extra in str(error) for extra in EXTRAS):
                    raise
                pytest.skip(str(error))


def commands(page):
    lines = re.sub(r"([\\|])\n", lambda end: end[1].strip("\\"), "".join(blocks(page, "sh"))).splitlines()
    return [line for line in lines if COMMAND.match(line)]


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands(page, folder):
    if page == "cards.md":
        shutil.copy(ROOT / "vecbattle/cards/bundled_decks/garden.txt", "mine.txt")
    (folder / "my-battle.txt").write_text(vecbattle.Battles("gen9randombattle").input_log(0), "utf-8")
    start = 'set -o pipefail; python() { "$PYTHON" "$@"; }; vecbattle() { python -m vecbattle "$@"; }; '
    environment = os.environ | {"PYTHON": sys.executable}
    for command in commands(page):
        if node_available() or "verify" not in command:
            done = subprocess.run(["bash", "-c", start + shortened(command)], env=environment, capture_output=True)
            assert done.returncode == 0, (command, done.stderr.decode())
