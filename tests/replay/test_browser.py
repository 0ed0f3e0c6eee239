import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.replay.logs import HOSTILE_NAMES, battle, hostile_log, story, text_of
from vecbattle.replay import render, save

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET.split(), "--disable-sync"])


@pytest.fixture
def open_page(browser, tmp_path):
    """Offline. A script error, a blocked resource or a request for anything but the file fails the test."""
    context, problems = browser.new_context(offline=True), []

    def opened(log):
        page, address = context.new_page(), save(log, tmp_path / "replay.html").as_uri()
        page.on("pageerror", problems.append)
        page.on("console", problems.append)
        page.on("request", lambda request: request.url == address or problems.append(request))
        page.goto(address)
        return page

    yield opened
    context.close()
    assert problems == []


def current_words(page):
    return page.locator(".beat.now p").all_text_contents()


@pytest.mark.parametrize(("format", "slots"), [("gen9randombattle", 1), ("gen9vgc2025regi", 2)])
def test_the_keyboard_steps_through_a_battle(open_page, format, slots):
    log = battle(format).input_log(0)
    page, beats = open_page(log), story(log)["beats"]
    told, turns = [[text_of(each) for each in beat["words"]] for beat in beats], [beat["turn"] for beat in beats]
    steps = [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("Home", 0),
        ("ArrowDown", turns.index(1)),
        ("ArrowDown", turns.index(2)),
        ("ArrowUp", turns.index(1)),
        ("End", len(beats) - 1),
        ("ArrowRight", len(beats) - 1),
        ("ArrowLeft", len(beats) - 2),
    ]
    for key, index in steps:
        page.keyboard.press(key)
        assert current_words(page) == told[index]
        assert page.inner_text("#turn") == (f"Turn {turns[index]}" if turns[index] else "Start")
    assert (page.locator(".member").count(), page.locator(".active").count()) == (12, 2 * slots)
    assert page.locator(".member.fainted").count() == battle(format).log(0).count("|faint|")
    for line in page.locator("#chart polyline").all():
        assert len(line.get_attribute("points").split()) == len(beats)
    page.evaluate("beats.forEach((_, index) => show(index))")


def test_playing_and_seeking(open_page):
    page = open_page(battle().log(0))
    start = current_words(page)
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Pause"
    page.click("#chart", position={"x": page.locator("#chart").bounding_box()["width"] - 2, "y": 50})
    assert page.inner_text("#play") == "Play"
    assert current_words(page) == ["Player 1 wins."]
    page.locator(".beat").first.click()
    assert current_words(page) == start


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_names_stay_text(open_page, name):
    page = open_page(hostile_log(name))
    page.keyboard.press("End")
    assert page.title() == f"{name} vs. Blue"
    assert page.locator("#side0 .active .name").text_content() == name
    assert current_words(page) == [f"{name} wins."]
    assert page.text_content("#field") == page.text_content("#side1 .conditions") == name
    assert page.locator("img, #x").count() == 0
    assert page.locator("script").count() == 2
    bar, fill = (page.locator(f"#side1 .active {part}").bounding_box()["width"] for part in (".bar", ".fill"))
    assert fill / bar == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_the_page_for_showdowns_viewer_holds_the_log(open_page, name):
    """It is only parsed here, so its viewer is not fetched."""
    read = """(html) => {
        const scripts = new DOMParser().parseFromString(html, "text/html").scripts;
        return [...scripts].map((script) => [script.className, script.textContent]);
    }"""
    log = hostile_log(name)
    (kind, text), _viewer = open_page(log).context.new_page().evaluate(read, render(log, "showdown"))
    assert kind == "battle-log-data"
    assert text.replace("\\/", "/").replace("\u200b", "") == render(log, "log")


def test_four_players_each_have_a_panel(open_page):
    lines = [f"|player|p{n}|{name}|" for n, name in enumerate("ABCD", 1)]
    lines += [f"|switch|p{n}{'aabb'[n - 1]}: No. {n}|Mew|100/100" for n in range(1, 5)]
    page = open_page(["|gametype|multi", *lines, "|-sidestart|p3: C|Reflect", "|-damage|p4b: No. 4|40/100"])
    page.keyboard.press("End")
    assert page.text_content("#players") == "A & C vs. B & D"
    assert page.locator("#far .active .end").all_text_contents() == ["100%", "40%"]
    assert page.locator(".conditions").all_text_contents() == ["", "", "Reflect", "Reflect"]
    assert page.locator("#chart polyline").count() == 4
