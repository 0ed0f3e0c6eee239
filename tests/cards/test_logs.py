"""The fields that each kind of log entry sets, and which card each names."""

import pytest

from tests.cards.table import NAMES, WALL, Area, Table

TOME = "Transformation Tome"


def entries(table, log_type):
    """Those of one type since the last question, with names for cards and without serials."""
    ids = table.position.game.ids
    for log in table.obs.logs:
        given = {name: value for name, value in vars(log).items() if value is not None}
        if given.pop("type").name == log_type:
            for name in [name for name in given if name.startswith("cardId")]:
                assert ids[given.pop(name.replace("cardId", "serial"))] == given[name]
                given[name] = NAMES[given[name]]
            yield given


@pytest.mark.parametrize(
    ("mine", "piles", "replies", "log_type", "fields"),
    [
        (WALL, {"hand": "Budew"}, ["Budew"], "PLAY", {"cardId": "Budew"}),
        (
            WALL,
            {"hand": "Budew"},
            ["Budew"],
            "MOVE_CARD",
            {"cardId": "Budew", "fromArea": Area.HAND, "toArea": Area.BENCH},
        ),
        (WALL, {"whole_deck": "Eri"}, [f"use {WALL}"], "DRAW", {"cardId": "Eri"}),
        (WALL, {"whole_deck": "Eri"}, [f"use {WALL}", "end"], "DRAW_REVERSE", {}),
        (
            "Drakloak",
            {"whole_deck": "Eri"},
            ["use Drakloak", "end"],
            "MOVE_CARD_REVERSE",
            [{"fromArea": Area.DECK, "toArea": Area.LOOKING}, {"fromArea": Area.LOOKING, "toArea": Area.HAND}],
        ),
        ("Budew, Abra", {}, ["retreat"], "SWITCH", {"cardIdActive": "Budew", "cardIdBench": "Abra"}),
        (
            "Budew",
            {"hand": f"2 {TOME}", "discard": "Abra"},
            [TOME],
            "CHANGE",
            {"cardIdBefore": "Budew", "cardIdAfter": "Abra"},
        ),
        ("Budew", {"hand": "Fire"}, ["Fire on Budew"], "ATTACH", {"cardId": "Fire", "cardIdTarget": "Budew"}),
        (
            "Dreepy",
            {"hand": "Drakloak"},
            ["Drakloak on Dreepy"],
            "EVOLVE",
            {"cardId": "Drakloak", "cardIdTarget": "Dreepy"},
        ),
        (
            "Abra>Kadabra",
            {"hand": "Strange Timepiece"},
            ["Strange Timepiece"],
            "DEVOLVE",
            {"cardId": "Kadabra", "cardIdTarget": "Abra"},
        ),
        (
            "Budew + Fire, Abra",
            {"hand": "Energy Switch"},
            ["Energy Switch"],
            "MOVE_ATTACHED",
            {"cardId": "Fire", "cardIdBefore": "Budew", "cardIdAfter": "Abra"},
        ),
        ("Rellor + Fire", {}, ["Slight Intrusion"], "ATTACK", {"cardId": "Rellor", "attackId": 1}),
        (
            "Rellor + Fire",
            {},
            ["Slight Intrusion"],
            "HP_CHANGE",
            [
                {"playerIndex": 1, "cardId": WALL, "value": -30, "putDamageCounter": False},
                {"cardId": "Rellor", "value": -10, "putDamageCounter": False},
            ],
        ),
        (
            "Munkidori + Darkness @10",
            {},
            ["use Munkidori"],
            "HP_CHANGE",
            [
                {"cardId": "Munkidori", "value": 10, "putDamageCounter": False},
                {"playerIndex": 1, "cardId": WALL, "value": -10, "putDamageCounter": True},
            ],
        ),
        (
            "Munkidori + 2 Psychic",
            {},
            ["Mind Bend"],
            "CONFUSED",
            {"playerIndex": 1, "cardId": WALL, "isRecover": False},
        ),
        ("Budew, Abra", {"conditions": "POISON"}, ["retreat"], "POISONED", {"cardId": "Budew", "isRecover": True}),
        (WALL, {}, ["end"], "TURN_END", {}),
        (WALL, {}, ["end"], "TURN_START", {"playerIndex": 1}),
    ],
)
def test_fields(mine, piles, replies, log_type, fields):
    expected = [{"playerIndex": 0} | each for each in (fields if isinstance(fields, list) else [fields])]
    assert list(entries(Table(mine, **piles).do(*replies), log_type)) == expected
