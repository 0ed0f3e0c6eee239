"""The report and the OpenAPI page, in Chromium."""

import json
import shutil

import pytest
from click.testing import CliRunner

from tests.red.toy import put_trap
from tests.replay.test_browser import browser  # noqa: F401
from vecbattle.cli import main
from vecbattle.red import write_report

MARKUP = "<img src=x onerror=alert(1)></pre>&amp;$name"


@pytest.fixture
def session(server, game, tmp_path):
    put_trap(game, 8, 6, 0xD356, 3)
    game.pyboy.game_wrapper.set_event_flag("got_starter")
    game.save(server.sessions / "test.state")
    name = server.start("test.state")["session_id"]
    for key in ("right", "right", "right", "a", "b", "down", "down", "left"):
        server.press(key)
    return shutil.copytree(server.sessions / name, tmp_path / name)


def test_the_report_works_offline(browser, session):  # noqa: F811
    journal = session / "steps.jsonl"
    journal.write_text(journal.read_text("utf-8").replace('"HI!"', json.dumps(MARKUP)), "utf-8")
    result = CliRunner().invoke(main, ["red", "report", str(session)])
    assert result.output == f"{session / 'report.html'}\n"
    page, problems, address = browser.new_context(offline=True).new_page(), [], (session / "report.html").as_uri()
    page.on("console", problems.append)
    page.on("request", lambda request: request.url.startswith((address, "data:")) or problems.append(request))
    page.goto(address)
    assert page.inner_text("#summary").startswith("Score 25 after 8 steps")
    assert page.locator("#scoring td:nth-child(3)").all_inner_texts() == ["GOT_STARTER", "BOULDER BADGE, CASCADE BADGE"]
    page.locator("svg circle").last.click()
    assert page.locator("figure:target b").text_content() == "3"
    widths = "images => Promise.all(images.map(i => (i.loading = 'eager', i.decode().then(() => i.naturalWidth))))"
    assert page.eval_on_selector_all("img", widths) == [320] * 9
    assert page.text_content("#step-4 pre") == MARKUP
    assert problems == []


def test_a_long_report_keeps_the_steps_that_scored(session):
    next(session.glob("images/8_*")).unlink()
    page = write_report(session, screenshots=3).read_text("utf-8")
    assert [step for step in range(9) if f'id="step-{step}"' in page] == [0, 3, 4, 8]
    assert page.count("This screenshot is missing") == 1
    with pytest.raises(ValueError, match="not a session's folder"):
        write_report(session / "images")
    with pytest.raises(ValueError, match="would overwrite"):
        write_report(session, session / "steps.jsonl")


def test_the_openapi_page_can_press_a_key(browser, server):  # noqa: F811
    server.start()
    page = browser.new_page()
    page.set_default_timeout(300_000)
    page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
    page.goto(f"{server.url}/docs")
    page.click("#operations-default-action .opblock-summary-control")
    routes = {"/initialize", "/action", "/status", "/stop", "/evaluate", "/save_state", "/team"}
    assert set(page.locator(".opblock-summary-path").all_text_contents()) == routes
    page.click(".try-out__btn")
    with page.expect_response("**/action") as sent:
        page.click(".execute")
    assert sent.value.json()["dialog"] == "HI!"
