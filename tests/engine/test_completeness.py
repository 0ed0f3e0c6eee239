import pytest

import vecbattle.effects  # noqa: F401 (registers the handlers)
from vecbattle.dex.events import Event
from vecbattle.dex.files import table
from vecbattle.dex.ids import ABILITY_IDS, CONDITION_IDS, ITEM_IDS, MOVE_IDS, NAMES, Ability
from vecbattle.dex.tables import CALLBACKS, is_playable
from vecbattle.effects.registry import ACCOUNTED_FOR, on

KINDS = {"moves": MOVE_IDS, "abilities": ABILITY_IDS, "items": ITEM_IDS}
# Conditions that only another generation's mechanic or species brings about.
OUT_OF_REACH = {"dynamax", "hail", "healreplacement", "rolloutstorage", "silvally", "zenmode"}


def unhandled(effects):
    return sorted(
        (NAMES[effect], event.name) for effect, event, _ in CALLBACKS.keys() - ACCOUNTED_FOR if effect in effects
    )


@pytest.mark.parametrize(("kind", "count"), [("moves", 685), ("abilities", 310), ("items", 249)])
def test_no_standard_effect_lacks_a_handler(kind, count):
    entries = table(f"gen9/{kind}")
    assert sum("nonstandard" not in entry for entry in entries.values()) == count
    playable = {KINDS[kind][key]: entry for key, entry in entries.items() if is_playable(entry)}
    assert sum(len(entry.get("events", ())) for entry in playable.values()) == sum(
        key[0] in playable for key in CALLBACKS
    )
    assert unhandled(playable) == []


def test_no_reachable_condition_lacks_a_handler():
    moves = table("gen9/moves")
    named_by_playable_moves = "".join(str(entry) for entry in moves.values() if is_playable(entry))
    of_past_moves = {key for key, entry in moves.items() if not is_playable(entry)}
    out_of_reach = OUT_OF_REACH | {
        key for key in of_past_moves if f"'volatileStatus': '{key}'" not in named_by_playable_moves
    }
    assert "healblock" not in out_of_reach
    assert unhandled({number for key, number in CONDITION_IDS.items() if key not in out_of_reach}) == []


@pytest.mark.parametrize(("event", "problem"), [(Event.DAMAGING_HIT, "twice"), (Event.RESIDUAL, "Showdown does not")])
def test_a_handler_needs_an_unclaimed_callback(event, problem):
    from vecbattle.effects.abilities.reactions import hurt_on_contact

    with pytest.raises(LookupError, match=f"Rough Skin answers {event.name}.*{problem}"):
        on(event, Ability.ROUGH_SKIN)(hurt_on_contact)
