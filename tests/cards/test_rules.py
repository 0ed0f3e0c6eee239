"""The rules of the game, from setup to winning."""

from itertools import count

import pytest

from tests.cards.table import IDS, WALL, Area, Table, Why, ids, names
from vecbattle import cards
from vecbattle.cards import api
from vecbattle.cards.api import LogType
from vecbattle.cards.engine.phases import TURN_LIMIT

HITTER = "Dragapult ex + Fire"
BASICS = ids("4 Budew, 4 Dreepy, 4 Meowth ex, 4 Abra, 4 Riolu, 4 Grookey, 4 Beldum, 4 Duskull, 4 Shuppet, 24 Fire")


def watch(deck0, deck1, seed, turns=1):
    """The observations of a game in which every reply is the last options, as many as it may be."""
    seen = []

    def agent(deck):
        def answer(obs):
            if not obs["select"]:
                return deck
            if obs["current"]["turn"] <= turns:
                seen.append(api.to_observation_class(obs))
            return list(range(len(obs["select"]["option"])))[-obs["select"]["maxCount"] :]

        return answer

    cards.play(agent(deck0), agent(deck1), seed)
    return seen


def test_a_coins_winner_chooses_who_starts_before_any_card_is_drawn():
    winners = set()
    for seed in range(4):
        first, second, *_ = watch(BASICS, BASICS, seed)
        winner = first.current.yourIndex
        assert (first.select.context, first.current.firstPlayer) == (Why.IS_FIRST, -1)
        assert (first.logs[0].head, first.current.players[0].deckCount) == (winner == 0, 60)
        assert second.current.firstPlayer == 1 - winner  # the last option is NO
        winners.add(winner)
    assert winners == {0, 1}


def test_setup_is_face_down_until_the_first_turn():
    *setup, opening = watch(BASICS, BASICS, 1)
    assert [obs.select.context for obs in setup[1:]] == [Why.SETUP_ACTIVE_POKEMON, Why.SETUP_BENCH_POKEMON] * 2
    last = setup[-1]
    other = last.current.players[1 - last.current.yourIndex]
    assert (other.active, other.bench, other.handCount) == ([None], [], 6)
    assert not any(log.cardId for log in last.logs if log.playerIndex != last.current.yourIndex)
    assert (last.select.minCount, last.select.maxCount) == (0, min(5, len(last.select.option)))
    for player, side in enumerate(opening.current.players):
        assert side.active[0] and side.bench and side.prize == [None] * 6
        assert side.deckCount == 47 - (player == opening.current.firstPlayer)  # the starter has drawn


def test_mulligans_are_shown_and_give_the_opponent_draws_whose_basics_may_be_benched():
    for seed in count():
        seen = [obs for obs in watch(BASICS, ids("Budew, 59 Fire"), seed) if obs.current.yourIndex == 0]
        contexts = [obs.select.context for obs in seen]
        if Why.DRAW_COUNT in contexts and Why.SETUP_BENCH_POKEMON in contexts[contexts.index(Why.DRAW_COUNT) :]:
            break
    logs = [log for obs in seen for log in obs.logs]
    mulligans = sum(log.type == LogType.HAS_BASIC_POKEMON and not log.hasBasicPokemon for log in logs)
    assert sum(log.cardId == IDS["Fire"] and log.toArea == Area.DECK for log in logs) == 7 * mulligans
    draws, benching = seen[contexts.index(Why.DRAW_COUNT) :][:2]
    assert [option.number for option in draws.select.option] == list(range(mulligans + 1))
    assert min(option.index for option in benching.select.option) >= draws.current.players[0].handCount


def test_only_the_difference_in_mulligans_may_be_drawn():
    deck = ids("2 Budew, 58 Fire")
    for seed in count():
        seen = watch(deck, deck, seed)
        logs = [log for obs in seen if obs.current.yourIndex == seen[-1].current.yourIndex for log in obs.logs]
        taken = [sum(log.hasBasicPokemon is False and log.playerIndex == player for log in logs) for player in (0, 1)]
        if 0 < min(taken) < max(taken):
            break
    (asked,) = (obs for obs in seen if obs.select.context == Why.DRAW_COUNT)
    assert (taken[asked.current.yourIndex], asked.select.option[-1].number) == (min(taken), max(taken) - min(taken))


def test_a_turn_opens_with_a_draw_and_its_rights_are_new():
    table = Table(hand="Fire", their_deck="Eri").do(f"Fire on {WALL}")
    assert (table.state.energyAttached, table.state.turnActionCount) == (True, 1)
    table.do("end")
    assert (table.state.turn, table.asked, names(table.them.hand)) == (4, 1, ["Eri"])
    assert (table.state.energyAttached, table.state.turnActionCount) == (False, 0)


def test_the_bench_has_five_places():
    table = Table(hand="6 Dreepy").do(*["Dreepy"] * 5)
    assert "Dreepy" not in table.options
    assert [each.appearThisTurn for each in table.pokemon(0)] == [False] + [True] * 5


@pytest.mark.parametrize(
    ("hand", "first", "second", "flag"),
    [
        ("Fire, Mist Energy", "Fire on Budew", "Mist Energy on Budew", "energyAttached"),
        ("Cyrano, Judge", "Cyrano", "Judge", "supporterPlayed"),
        ("N's Castle, Prism Tower", "N's Castle", "Prism Tower", "stadiumPlayed"),
        ("", "retreat", "retreat", "retreated"),
    ],
)
def test_what_may_be_done_once_a_turn(hand, first, second, flag):
    table = Table("Budew, Budew", hand=hand).do(first)
    assert getattr(table.state, flag)
    assert second not in table.options
    assert second in table.do("end", "end").options


def test_items_are_unlimited_and_discarded_once_resolved():
    table = Table(hand="2 Poké Pad", deck="Budew").do("Poké Pad")
    assert (table.me.discard, names([table.select.effect])) == ([], ["Poké Pad"])
    assert names(table.do("", "Poké Pad", "").me.discard) == ["Poké Pad"] * 2


def test_a_pokemon_holds_one_tool():
    table = Table("Budew, Dreepy", hand="2 Air Balloon").do("Air Balloon on Budew")
    assert [each for each in table.options if "Balloon" in each] == ["Air Balloon on Dreepy"]
    assert not table.state.energyAttached


def test_a_stadium_replaces_one_of_another_name():
    table = Table(hand="N's Castle, Prism Tower", their_stadium="N's Castle")
    assert "N's Castle" not in table.options
    assert (names(table.do("Prism Tower").state.stadium), names(table.them.discard)) == (
        ["Prism Tower"],
        ["N's Castle"],
    )


def test_abilities_count_per_pokemon_and_ignore_conditions():
    table = Table("Drakloak, Drakloak", conditions="SLEEP")
    assert table.options.count("use Drakloak") == 2
    assert table.do("use Drakloak", "Water").options.count("use Drakloak") == 1


def test_the_starter_can_neither_attack_nor_play_a_supporter_in_turn_one():
    assert Table("Budew", hand="Judge, Poké Pad", turn=1).options == ["Poké Pad", "end"]
    assert Table("Budew", hand="Judge", turn=2).options == ["Judge", "Itchy Pollen", "end"]


def test_an_attack_may_be_used_to_no_effect():
    assert Table("Marnie's Impidimp + Fire", whole_deck="").do("Filch").state.turn == 4


def test_when_a_pokemon_may_evolve():
    hand = "Dreepy, Drakloak, Dragapult ex, Kadabra"
    for turn in (1, 2):
        assert Table("Dreepy", hand=hand, turn=turn).options == ["Dreepy", "end"]
    assert Table("Dreepy", hand=hand).do("Dreepy").options == ["Drakloak on Dreepy", "end"]
    table = Table("Dreepy", hand=hand).do("Drakloak on Dreepy")
    assert "Dragapult ex on Drakloak" not in table.options
    assert names(table.do("end", "end", "Dragapult ex on Drakloak").me.active[0].preEvolution) == ["Dreepy", "Drakloak"]
    assert "use Drakloak" not in table.options  # only the top card's text counts


def test_evolving_keeps_damage_and_cards_and_ends_conditions_and_effects():
    table = Table(
        "Riolu + 2 Fighting + Brave Bangle, Budew", "Yveltal + Darkness", hand="Mega Lucario ex", conditions="POISON"
    )
    table.do("end", "Clutch", "Mega Lucario ex on Riolu")
    evolved = table.me.active[0]
    assert (table.damage(0)[0], len(evolved.energies), len(evolved.tools), evolved.appearThisTurn) == (40, 2, 1, True)
    assert (table.me.poisoned, "retreat" in table.options, table.state.turn) == (False, True, 5)


def test_devolving_ends_conditions_and_may_knock_out():
    assert not Table("Abra>Kadabra", hand="Strange Timepiece", conditions="CONFUSE").do("Strange Timepiece").me.confused
    table = Table("Abra>Kadabra @50, Budew", hand="Strange Timepiece").do("Strange Timepiece", "prize")
    assert (table.field(0), table.hand, len(table.them.prize)) == (["Budew"], ["Kadabra"], 5)


def test_a_retreat_is_paid_one_card_at_a_time_and_the_newcomer_may_attack():
    table = Table(f"{WALL} + Grass + 3 Fire, Meganium, Budew", conditions="POISON CONFUSE").do("retreat")
    assert (table.select.context, table.select.remainEnergyCost) == (Why.DISCARD_ENERGY, 3)
    assert table.do("Grass").select.remainEnergyCost == 1
    assert (table.do("Fire", "Budew").energy(0)[2], table.me.poisoned, table.me.confused) == (
        ["Fire"] * 2,
        False,
        False,
    )
    assert "Itchy Pollen" in table.options
    assert "retreat" not in Table("Budew").options + Table(f"{WALL} + 2 Fire, Budew").options


@pytest.mark.parametrize("condition", ["SLEEP", "PARALYZE"])
def test_sleep_and_paralysis_stop_attacks_and_retreats_but_not_switching(condition):
    table = Table("Budew, Budew", hand="Switch", conditions=condition)
    assert table.options == ["Switch", "end"]
    assert table.do("Switch").options == ["retreat", "Itchy Pollen", "end"]


def test_the_bench_ends_effects_on_a_pokemon_but_not_on_a_player():
    table = Table("Latias ex + 3 Psychic, Budew", hand="Switch").do("Eon Blade", "end", "Switch", "retreat")
    assert "Eon Blade" in table.options
    table = Table("Budew", "Budew, Yveltal", their_hand="Poké Pad").do("Itchy Pollen", "retreat")
    assert "Poké Pad" not in table.options


def test_a_pokemon_that_leaves_play_forgets_everything():
    table = Table("Meowth ex + 3 Fire @50, Budew", conditions="POISON").do("Tuck Tail", "end", "Meowth ex", "no")
    assert (table.damage(0), table.me.poisoned, len(table.them.prize)) == ([0, 0], False, 6)


def test_an_attacks_cost_is_matched_by_type_and_not_spent():
    assert "Mind Bend" not in Table("Munkidori + 2 Fire").options + Table("Munkidori + Psychic").options
    assert Table("Munkidori + Fire + Psychic").do("Mind Bend").energy(0) == [["Fire", "Psychic"]]


def test_damage_goes_through_bonuses_then_weakness_then_resistance():
    assert Table("Makuhita + Fighting + Brave Bangle").do("Corkscrew Punch").dealt == 80
    assert Table("Makuhita + Fighting + Brave Bangle", "Latias ex").do("Corkscrew Punch").dealt == 10
    assert Table("Makuhita + Fighting", "Latias ex @20").do("Corkscrew Punch").damage(1) == [20]
    assert Table("Makuhita + Fighting", "Chikorita + Fire").do("end", "Growl", "Corkscrew Punch").dealt == 0
    assert Table("Dunsparce + Fire + Brave Bangle").do("Trading Places").dealt == 0


def test_the_targets_modifiers_never_heal_it():
    table = Table("Latias ex, Budew", "Genesect ex + 3 Metal @20").do("end", "Protect Charge")
    assert table.do("retreat", "Itchy Pollen").damage(1) == [20]


def test_an_attacks_text_comes_before_what_its_damage_triggers():
    sides = ("Goldeen + 2 Fire", f"{WALL} + Spiky Energy")
    assert Table(*sides).do("Whirlpool", "tails").damage(0) == [20]
    assert Table(*sides).do("Whirlpool", "heads").damage(0) == [0]


def test_a_benched_tera_pokemon_takes_counters_but_no_damage():
    theirs = "Dragapult ex, Teal Mask Ogerpon ex"
    assert Table("Marnie's Grimmsnarl ex + 2 Darkness", theirs).do("Shadow Bullet").damage(1) == [180, 0]
    assert Table("Iron Crown ex + 3 Psychic", theirs).do("Twin Shotels").damage(1) == [50, 0]
    assert Table(f"{HITTER} + Psychic", theirs).do("Phantom Dive").damage(1) == [200, 60]


def test_a_copied_attack_has_the_copiers_type():
    assert Table("N's Zoroark ex + 2 Darkness, N's Zekrom", "Latias ex").do("Night Joker", "Shred").dealt == 140


def test_a_confused_attacker_flips():
    table = Table(HITTER, conditions="CONFUSE").do("Jet Headbutt", "tails")
    assert (table.damage(0), table.damage(1), table.state.turn, table.me.confused) == ([30], [0], 4, True)
    assert Table(HITTER, conditions="CONFUSE").do("Jet Headbutt", "heads").damage(1) == [70]


def test_which_conditions_replace_each_other():
    table = Table("Munkidori + 2 Psychic", their_conditions="POISON BURN PARALYZE").do("Mind Bend")
    them = table.them
    assert (them.poisoned, them.burned, them.paralyzed, them.confused) == (True, True, False, True)
    assert Table("Munkidori + 2 Psychic", their_conditions="SLEEP").do("Mind Bend").state.turn == 4


def test_a_repeated_condition_does_not_add_up():
    table = Table("Munkidori + 2 Psychic", HITTER, their_conditions="CONFUSE").do("Mind Bend")
    assert table.do("Jet Headbutt", "tails").damage(1) == [60 + 30]


def test_the_checkup_covers_both_actives_in_order():
    table = Table(conditions="POISON SLEEP", their_conditions="POISON BURN").do("end")
    assert (table.damage(0), table.damage(1), table.asked) == ([10], [30], 1)
    assert (table.do("heads").them.burned, table.asked, table.do("tails").me.asleep) == (False, 0, True)
    assert not table.do("end", "heads").me.asleep
    assert Table(conditions="BURN").do("end", "tails").me.burned


def test_paralysis_ends_after_its_owners_turn():
    table = Table(conditions="PARALYZE", their_conditions="PARALYZE").do("end")
    assert (table.me.paralyzed, table.them.paralyzed, table.do("end").them.paralyzed) == (False, True, False)


def test_card_effects_follow_conditions_and_knock_outs_wait_for_the_end_of_the_checkup():
    table = Table("Froslass @80, Fezandipiti ex", conditions="BURN").do("end")
    assert (table.field(0)[0], table.damage(1)) == ("Froslass", [0])
    assert (table.do("tails", "prize").field(0), table.damage(1)) == (["Fezandipiti ex"], [10])
    assert "use Fezandipiti ex" not in table.do("end").options


def test_a_knock_out_in_the_checkup_is_in_neither_players_turn():
    table = Table("Budew @10, Fezandipiti ex", conditions="POISON").do("end", "end", "prize")
    assert (table.state.turn, "use Fezandipiti ex" in table.options) == (5, False)


@pytest.mark.parametrize(("victim", "prizes"), [("Dreepy", 1), ("Meowth ex @100", 2), (f"{WALL} @230", 3)])
def test_a_knock_out_gives_prizes_and_then_a_new_active(victim, prizes):
    table = Table(HITTER, f"{victim.replace(' @', ' + Fire @') if '@' in victim else victim + ' + Fire'}, Budew, Abra")
    table.do("Jet Headbutt")
    assert (table.select.context, table.bounds, len(table.them.discard)) == (Why.TO_HAND, (prizes, prizes), 2)
    assert (len(table.do("prize," * prizes).hand), table.asked, table.select.context) == (prizes, 1, Why.TO_ACTIVE)
    assert not any(log.cardId for log in table.obs.logs if log.fromArea == Area.PRIZE)


def test_knock_outs_wait_for_the_whole_attack_and_their_prizes_are_taken_together():
    table = Table(f"{HITTER} + Psychic", "Budew, Abra, Dreepy").do("Phantom Dive", *["Abra"] * 5)
    assert table.field(1) == ["Budew", "Abra", "Dreepy"]
    assert (table.do("Dreepy").bounds, names(table.them.discard)) == ((2, 2), ["Budew", "Abra"])


def test_the_next_player_chooses_first_after_a_double_knock_out():
    table = Table("Rellor + Fire @40, Budew, Abra", "Budew, Abra, Dreepy").do("Slight Intrusion")
    assert [table.asked] + [table.do(reply).asked for reply in ("prize", "prize", "Abra")] == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("mine", "theirs", "piles", "replies", "result", "reason"),
    [
        (HITTER, "Meowth ex @100, Budew", {"prizes": 1}, ["Jet Headbutt"], 0, 1),
        (HITTER, "Budew", {}, ["Jet Headbutt", "prize"], 0, 3),
        ("Abra TWM", WALL, {}, ["use Abra"], 1, 3),
        (WALL, WALL, {"their_whole_deck": ""}, ["end"], 0, 2),
        ("Rellor + Fire @40", "Budew", {}, ["Slight Intrusion", "prize", "prize"], 2, 3),
        ("Rellor + Fire @40, Abra", "Budew, Abra", {"prizes": 1, "their_prizes": 1}, ["Slight Intrusion"], 2, 1),
        ("Rellor + Fire @40", "Budew, Abra", {"prizes": 1}, ["Slight Intrusion", "prize"], 2, 1),
        ("Rellor + Fire @40", "Budew, Abra", {"prizes": 1, "their_prizes": 1}, ["Slight Intrusion"], 1, 1),
        (WALL, WALL, {"turn": TURN_LIMIT}, ["end"], 2, 4),
    ],
)
def test_how_a_game_ends(mine, theirs, piles, replies, result, reason):
    table = Table(mine, theirs, **piles).do(*replies)
    last = table.obs.logs[-1]
    assert (table.select, table.state.result, last.type, last.result, last.reason) == (
        None,
        result,
        LogType.RESULT,
        result,
        reason,
    )


def test_a_draw_takes_as_much_as_there_is_and_an_empty_deck_is_harmless():
    table = Table(whole_deck="Eri").do(f"use {WALL}", "end")
    assert (table.hand, table.state.result) == (["Eri"], -1)


def test_from_your_hand_triggers_ignore_other_ways_into_play():
    table = Table("Drilbur + Fire", deck="Meowth ex, Judge").do("Call for Family", "Meowth ex")
    assert (table.hand, table.state.turn) == ([], 4)
    assert Why.ACTIVATE not in [obs.select.context for obs in watch(ids("4 Meowth ex, 56 Fire"), BASICS, 0)]


def test_hands_decks_and_prizes_are_hidden_and_a_found_card_is_shown():
    table = Table(hand="Poké Pad", deck="Dreepy, Eri, Budew").do(f"use {WALL}", "Poké Pad")
    assert [card.id for card in table.select.deck] == sorted(card.id for card in table.select.deck)
    table.do("Dreepy", "end")
    assert (table.me.hand, table.me.handCount, table.me.prize) == (None, 3, [None] * 6)
    told = [log.cardId for log in table.obs.logs if log.playerIndex == 0 and log.cardId]
    assert set(told) == {IDS["Poké Pad"], IDS["Dreepy"]}
    assert sum(log.type == LogType.DRAW_REVERSE for log in table.obs.logs) == 2
