"""A scenario for every Trainer and Special Energy."""

import pytest

from tests.cards.table import WALL, Table, Why, names

DECK = "Budew, Dreepy, Riolu, Latias ex, Drakloak, Dragapult ex, Hariyama, Fighting, Mist Energy, "
DECK += "Eri, Switch, Air Balloon, N's Castle"


def played(card, mine=WALL, theirs=WALL, hand="", **piles):
    return Table(mine, theirs, hand=f"{card}, {hand}", **piles).do(card)


def playable(card, mine=WALL, theirs=WALL, hand="", **piles):
    return card in Table(mine, theirs, hand=f"{card}, {hand}", **piles).options


@pytest.mark.parametrize(
    ("card", "questions"),
    [
        ("Poké Pad", [(1, "Budew, Dreepy, Riolu, Drakloak, Hariyama")]),
        ("Fighting Gong", [(1, "Riolu, Fighting")]),
        ("Cyrano", [(3, "Latias ex, Dragapult ex, Dragapult ex, Dragapult ex")]),
        ("Team Rocket's Petrel", [(1, "Eri, Switch, Air Balloon, N's Castle")]),
        ("Hilda", [(1, "Drakloak, Dragapult ex, Hariyama"), (1, "Fighting, Mist Energy")]),
        ("Dawn", [(1, "Budew, Dreepy, Riolu, Latias ex"), (1, "Drakloak, Hariyama"), (1, "Dragapult ex")]),
    ],
)
def test_searches(card, questions):
    table, taken = played(card, whole_deck=DECK + ", 2 Dragapult ex"), []
    for most, offered in questions:
        assert (set(table.options), table.bounds) == (set(offered.split(", ")), (0, most))
        taken += table.options[:most]
        table.do(", ".join(table.options[:most]))
    assert (table.hand, table.shuffled, table.select.context) == (taken, True, Why.MAIN)
    assert not playable(card, whole_deck="")


def test_ultra_ball():
    table = played("Ultra Ball", hand="Fire, Grass, Eri", deck=DECK).do("Fire, Grass")
    assert len(table.options) == 7
    assert (table.do("Dragapult ex").hand, names(table.me.discard)) == (
        ["Eri", "Dragapult ex"],
        ["Fire", "Grass", "Ultra Ball"],
    )
    assert not playable("Ultra Ball", hand="Fire")


def test_secret_box():
    found = ["Switch", "Air Balloon", "Eri", "N's Castle"]
    assert played("Secret Box", hand="3 Fire", deck=DECK).do(*found).hand == found
    assert not playable("Secret Box", hand="2 Fire")


def test_buddy_buddy_poffin():
    table = played("Buddy-Buddy Poffin", deck=DECK + ", Rabsca")
    assert table.options == ["Budew", "Dreepy"]
    assert table.do("Budew, Dreepy").field(0) == [WALL, "Budew", "Dreepy"]
    assert not playable("Buddy-Buddy Poffin", ", ".join(["Budew"] * 6))


def test_brocks_scouting():
    assert played("Brock's Scouting", deck=DECK).do("Drakloak").select.context == Why.MAIN
    table = played("Brock's Scouting", deck=DECK).do("Budew")
    assert set(table.options) == {"Dreepy", "Riolu", "Latias ex"}
    assert table.do("Riolu").hand == ["Budew", "Riolu"]


def test_crispin():
    table = played("Crispin", f"{WALL}, Budew", whole_deck="2 Fire, Grass, Mist Energy").do("Fire")
    assert table.options == ["Grass"]
    assert (table.do("Grass", "Budew").hand, table.energy(0), table.shuffled) == (["Fire"], [[], ["Grass"]], True)


def test_ciphermaniacs_codebreaking():
    table = played("Ciphermaniac's Codebreaking", deck=DECK)
    assert table.bounds == (2, 2)
    assert (table.do("Eri, Budew").pile(0, "deck")[-2:], table.shuffled) == (["Eri", "Budew"], True)
    assert played("Ciphermaniac's Codebreaking", whole_deck="Eri, Budew").do("Budew, Eri").pile(0, "deck")[1] == "Eri"


def test_salvatore():
    table = played("Salvatore", "Buneary, Dreepy", deck="Mega Lopunny ex, Drakloak", turn=2)
    assert table.options == ["Mega Lopunny ex on Buneary"]
    assert table.do("Mega Lopunny ex on Buneary").field(0)[0] == "Mega Lopunny ex"


def test_pokegear():
    table = played("Pokégear 3.0", deck="Judge, Eri, 6 Switch")
    assert (table.options, table.bounds, table.do("Eri").hand, table.shuffled) == (["Eri"], (0, 1), ["Eri"], True)


def test_bug_catching_set():
    table = played(
        "Bug Catching Set", deck="Grookey, Grass, Meganium, Budew, Growing Grass Energy, Legacy Energy, Dreepy, Fire"
    )
    assert (table.options, table.bounds) == (["Budew", "Meganium", "Grass"], (0, 2))
    assert table.do("Budew, Grass").hand == ["Budew", "Grass"]


def test_explorers_guidance():
    table = played("Explorer's Guidance", deck="Judge, Eri, 4 Fire")
    assert (table.bounds, table.do("Judge, Eri").hand, len(table.me.discard)) == ((2, 2), ["Judge", "Eri"], 5)


@pytest.mark.parametrize(
    ("card", "piles", "mine", "theirs"),
    [("Judge", {}, 4, 4), ("Lillie's Determination", {}, 8, 1), ("Lillie's Determination", {"prizes": 5}, 6, 1)],
)
def test_new_hands(card, piles, mine, theirs):
    table = played(card, hand="2 Fire", their_hand="Eri", **piles)
    assert (table.me.handCount, table.them.handCount, names(table.me.discard)) == (mine, theirs, [card])
    assert table.shuffled


def test_unfair_stamp():
    table = Table("Budew, Dreepy", "Dragapult ex + Fire", hand="Unfair Stamp", their_hand="6 Fire")
    assert "Unfair Stamp" not in table.options
    table.do("end", "Jet Headbutt", "prize", "Unfair Stamp")
    assert (table.me.handCount, table.them.handCount) == (5, 2)


def test_special_red_card():
    table = played("Special Red Card", their_hand="Eri, Judge", their_deck="3 Fire", their_prizes=3)
    assert (table.pile(1, "hand"), set(table.pile(1, "deck")[:2])) == (["Fire"] * 3, {"Eri", "Judge"})
    assert not playable("Special Red Card", their_hand="Eri", their_prizes=4)
    assert not playable("Special Red Card", their_prizes=3)


def test_gwynn():
    table = played("Gwynn", hand="Budew, Drakloak, Dreepy, Latias ex")
    assert (table.options, table.bounds) == (["Budew", "Drakloak", "Dreepy"], (1, 2))
    assert table.do("Budew, Dreepy").hand.count("Water") == 6
    assert not playable("Gwynn", hand="Latias ex")


def test_eri():
    table = played("Eri", their_hand="Switch, Judge, Poké Pad, Air Balloon, Switch")
    assert (table.options, table.bounds, len(table.state.looking)) == (["Switch", "Poké Pad", "Switch"], (1, 2), 5)
    assert table.do("Switch, Poké Pad").pile(1, "hand") == ["Judge", "Air Balloon", "Switch"]
    assert names(table.them.discard) == ["Switch", "Poké Pad"]


def test_xerosics_machinations():
    table = played("Xerosic's Machinations", their_hand="Eri, Judge, 3 Fire")
    assert (table.asked, table.bounds, table.do("Eri, Fire").them.handCount) == (1, (2, 2), 3)
    assert not playable("Xerosic's Machinations", their_hand="3 Fire")


@pytest.mark.parametrize(
    ("card", "offered", "most", "pile"),
    [
        ("Night Stretcher", {"Fire", "Budew", "Latias ex"}, 1, "hand"),
        ("Lana's Aid", {"Fire", "Budew"}, 3, "hand"),
        ("Energy Recycler", {"Fire"}, 5, "deck"),
        ("Sacred Ash", {"Budew", "Latias ex"}, 5, "deck"),
    ],
)
def test_cards_that_recover_discards(card, offered, most, pile):
    table = played(card, discard="6 Fire, 3 Budew, 3 Latias ex, Mist Energy, Eri")
    assert (set(table.options), table.bounds) == (offered, (1, most))
    taken = table.options[:most]
    assert sorted(each for each in table.do(", ".join(taken)).pile(0, pile) if each != "Water") == sorted(taken)
    assert table.shuffled == (pile == "deck")
    assert not playable(card, discard="Eri")


def test_hammers():
    theirs = f"{WALL} + Fire, Shuppet + Mist Energy"
    assert played("Crushing Hammer", theirs=theirs).do("heads", "Mist Energy").energy(1) == [["Fire"], []]
    assert played("Crushing Hammer", theirs=theirs).do("tails").energy(1) == [["Fire"], ["Mist Energy"]]
    assert played("Enhanced Hammer", theirs=theirs).energy(1) == [["Fire"], []]
    assert not playable("Crushing Hammer")
    assert not playable("Enhanced Hammer", theirs=f"{WALL} + Fire")


def test_energy_switch():
    table = played("Energy Switch", f"{WALL} + Fire + Mist Energy, Budew, Dreepy")
    assert table.options == ["Budew", "Dreepy"]
    assert table.do("Dreepy").energy(0) == [["Mist Energy"], [], ["Fire"]]
    assert not playable("Energy Switch", f"{WALL} + Fire")


def test_cards_that_switch():
    sides = (f"{WALL}, Budew", f"{WALL}, Dreepy")

    def actives(table):
        return table.field(0)[0], table.field(1)[0]

    assert actives(played("Switch", *sides)) == actives(played("Kieran", *sides).do("yes")) == ("Budew", WALL)
    assert actives(played("Boss's Orders", *sides)) == (WALL, "Dreepy")
    assert actives(played("Pokémon Catcher", *sides).do("heads")) == (WALL, "Dreepy")
    assert actives(played("Pokémon Catcher", *sides).do("tails")) == (WALL, WALL)
    assert actives(played("Prime Catcher", *sides)) == ("Budew", "Dreepy")
    assert actives(played("Prime Catcher", WALL, sides[1])) == (WALL, "Dreepy")
    assert not any(playable(card, sides[0]) for card in ("Boss's Orders", "Pokémon Catcher", "Prime Catcher"))
    assert not playable("Switch")


@pytest.mark.parametrize(
    ("card", "mine", "attack", "against_ex", "against_other"),
    [
        ("Kieran", "Budew", "Itchy Pollen", 40, 10),
        ("Black Belt's Training", "Budew", "Itchy Pollen", 50, 10),
        ("Gladion's Final Battle", "Budew", "Itchy Pollen", 90, 90),
        ("Gladion's Final Battle", "Dragapult ex + Fire", "Jet Headbutt", 70, 70),
        ("Premium Power Pro", "Makuhita + Fighting", "Corkscrew Punch", 40, 40),
        ("Premium Power Pro", "Budew", "Itchy Pollen", 10, 10),
    ],
)
def test_more_damage_this_turn(card, mine, attack, against_ex, against_other):
    assert played(card, mine, "Dragapult ex").do(attack).dealt == against_ex
    assert played(card, mine, "N's Zekrom").do(attack).dealt == against_other
    assert played(card, mine, "Dragapult ex").do("end", "end", attack).dealt in (10, 70)


def test_gladion_must_be_the_last_card():
    assert not playable("Gladion's Final Battle", hand="Fire")


def test_briar():
    assert played("Briar", "Dragapult ex + Fire", "Budew, Dreepy", their_prizes=2).do("Jet Headbutt").bounds == (2, 2)
    assert played("Briar", "Meowth ex + 3 Fire, Budew", "Budew, Dreepy", their_prizes=2).do("Tuck Tail").bounds == (
        1,
        1,
    )
    assert not playable("Briar", their_prizes=1)


def test_rare_candy():
    table = played("Rare Candy", "Abra, Dreepy", hand="Alakazam, Dusknoir").do("yes")
    assert (table.field(0)[0], names(table.me.active[0].preEvolution), len(table.hand)) == ("Alakazam", ["Abra"], 4)
    assert not playable("Rare Candy", "Abra", hand="Alakazam", turn=2)
    assert not playable("Rare Candy", "Kadabra", hand="Alakazam")
    assert (
        "Rare Candy"
        not in Table(hand="Rare Candy, Chikorita, Meganium", stadium="Forest of Vitality").do("Chikorita").options
    )


def test_strange_timepiece():
    mine = "Abra>Kadabra>Alakazam + Psychic @30, Dreepy>Drakloak"
    table = played("Strange Timepiece", mine).do("no")
    assert (table.field(0)[0], table.hand, table.damage(0)[0]) == ("Kadabra", ["Alakazam"], 30)
    assert "Alakazam on Kadabra" not in table.options
    assert played("Strange Timepiece", mine).do("yes").hand == ["Alakazam", "Kadabra"]
    assert not playable("Strange Timepiece", "Abra, Dreepy>Drakloak")


def test_transformation_tome():
    tome = "Transformation Tome"
    table = played(
        tome, "N's Zorua + Fire @20, Drakloak", hand=f"{tome}, Drakloak", discard="Dreepy, Kadabra", conditions="POISON"
    )
    assert (table.field(0)[0], table.energy(0)[0], table.damage(0)[0], table.me.poisoned) == (
        "Dreepy",
        ["Fire"],
        20,
        True,
    )
    assert sorted(names(table.me.discard)) == ["Kadabra", "N's Zorua", tome, tome]
    assert "Drakloak on Dreepy" in table.options
    assert not playable(tome, discard="Dreepy")


def test_glass_trumpet():
    mine = "Buneary, Dunsparce, Meowth ex, Dragapult ex"
    table = played("Glass Trumpet", mine, discard="Fire, Grass, Fire, Mist Energy").do("Fire")
    assert table.options == ["Dunsparce", "Meowth ex"]
    assert table.do("Dunsparce", "Grass").energy(0) == [[], ["Fire"], ["Grass"], []]
    assert not playable("Glass Trumpet", "Buneary, Dunsparce", discard="Fire")


def test_ns_pp_up():
    assert played("N's PP Up", "N's Zorua, N's Zekrom, Budew", discard="Fire").energy(0) == [[], ["Fire"], []]
    assert not playable("N's PP Up", "N's Zorua, Budew", discard="Fire")


def test_rosas_encouragement():
    table = played("Rosa's Encouragement", "Drakloak, Dragapult ex", discard="3 Fire", their_prizes=5)
    assert (table.bounds, table.do("Fire, Fire").energy(0)) == ((1, 2), [[], ["Fire"] * 2])
    assert not playable("Rosa's Encouragement", "Dragapult ex", discard="Fire")


def test_tool_scrapper():
    table = played("Tool Scrapper", f"{WALL} + Air Balloon", f"{WALL} + Brave Bangle, Budew + Hero's Cape @50")
    assert (table.options, table.bounds) == (["Air Balloon", "Brave Bangle", "Hero's Cape"], (1, 2))
    assert (table.do("Air Balloon, Hero's Cape", "prize").field(1), table.me.active[0].tools) == ([WALL], [])
    assert not playable("Tool Scrapper")


def test_healing():
    assert played("Jumbo Ice Cream", f"{WALL} + 3 Fire @100").damage(0) == [20]
    assert not playable("Jumbo Ice Cream", f"{WALL} + 2 Fire @100")
    table = played("Pokémon Center Lady", f"{WALL} @100", conditions="POISON CONFUSE")
    assert (table.damage(0), table.me.poisoned, table.me.confused) == ([40], False, False)
    table = played("Wally's Compassion", f"{WALL} + Fire + Mist Energy @250, Latias ex @10")
    assert (table.damage(0), table.hand) == ([0, 10], ["Fire", "Mist Energy"])
    assert not any(
        playable(card, f"{WALL} + 3 Fire") for card in ("Jumbo Ice Cream", "Pokémon Center Lady", "Wally's Compassion")
    )


def test_festival_grounds():
    table = played("Festival Grounds", f"{WALL} + Fire", conditions="POISON", their_conditions="POISON")
    assert (table.me.poisoned, table.them.poisoned) == (False, True)
    table = Table("Munkidori + 2 Psychic", f"{WALL} + Fire", stadium="Festival Grounds")
    assert not table.do("Mind Bend").them.confused


def test_area_zero_underdepths():
    crowd = "Dragapult ex @310, " + ", ".join(["Budew"] * 6) + ", Dreepy"
    table = Table(crowd, stadium="Area Zero Underdepths")
    assert (table.me.benchMax, table.them.benchMax) == (8, 5)
    table = Table(crowd, crowd, hand="Prism Tower", their_stadium="Area Zero Underdepths").do("Prism Tower")
    assert (table.asked, table.bounds, table.do("Budew, Dreepy").asked) == (1, (2, 2), 0)
    assert (len(table.do("Budew, Budew").me.bench), len(table.me.prize), len(table.them.prize)) == (5, 6, 6)
    table = Table("Budew", crowd, stadium="Area Zero Underdepths").do("Itchy Pollen", "Budew, Budew", "prize, prize")
    assert len(table.do("Dreepy").them.bench) == 4


def test_area_zero_underdepths_makes_room_only_beside_a_tera_pokemon():
    table = played("Area Zero Underdepths", "Dragapult ex" + ", Budew" * 5, hand="4 Dreepy").do(*["Dreepy"] * 3)
    assert (len(table.me.bench), "Dreepy" in table.options) == (8, False)
    assert "Dreepy" not in played("Area Zero Underdepths", WALL + ", Budew" * 5, hand="Dreepy").options


def test_gravity_mountain():
    table = played("Gravity Mountain", "Dragapult ex, Drakloak", f"{WALL}, Alakazam @110").do("prize")
    assert ([each.maxHp for each in table.pokemon(0)], table.field(1)) == ([290, 90], [WALL])


def test_ns_castle():
    assert "retreat" in Table("N's Zekrom, Budew", their_stadium="N's Castle").options
    assert "retreat" not in Table("Dreepy, Budew", stadium="N's Castle").options


def test_spikemuth_gym():
    table = Table(deck="Marnie's Morgrem, Yveltal", their_stadium="Spikemuth Gym").do("use Spikemuth Gym")
    assert table.options == table.do("Marnie's Morgrem").hand == ["Marnie's Morgrem"]
    assert "use Spikemuth Gym" not in table.options
    assert "use Spikemuth Gym" in table.do("end").options


def test_team_rockets_factory():
    use, stadium = "use Team Rocket's Factory", "Team Rocket's Factory"
    assert played("Team Rocket's Petrel", stadium=stadium).do(use).hand == ["Water"] * 2
    assert use not in played("Judge", stadium=stadium).options + Table(stadium=stadium).options


def test_forest_of_vitality():
    table = played("Forest of Vitality", hand="Chikorita, Bayleef, Meganium, Dragon Applin, Dipplin")
    assert table.do("Chikorita", "Bayleef on Chikorita", "Meganium on Bayleef").field(0)[1] == "Meganium"
    assert "Dipplin on Applin" not in table.do("Applin").options
    assert "Bayleef on Chikorita" not in played("Forest of Vitality", "Chikorita", hand="Bayleef", turn=2).options


def test_risky_ruins():
    table = played("Risky Ruins", hand="Dreepy, Yveltal, Buddy-Buddy Poffin, Switch", deck="Shuppet")
    assert table.do("Dreepy", "Yveltal", "Buddy-Buddy Poffin", "Shuppet", "Switch", "Yveltal").damage(0) == [
        0,
        20,
        0,
        20,
    ]


def test_lumiose_city():
    table = Table(deck="Latias ex", stadium="Lumiose City").do("use Lumiose City", "Latias ex")
    assert (table.field(0), table.state.turn) == ([WALL, "Latias ex"], 4)


def test_prism_tower():
    assert Table(hand="2 Fire", stadium="Prism Tower").do("use Prism Tower").hand == ["Water"]
    assert "use Prism Tower" not in Table(hand="Fire", stadium="Prism Tower").options


def test_heros_cape():
    assert Table("Budew", hand="Hero's Cape").do("Hero's Cape on Budew").me.active[0].hp == 130


def test_handheld_fan():
    table = Table("Dragapult ex + Fire + Grass, Budew, Dreepy", "Budew + Handheld Fan, Abra").do("Jet Headbutt")
    assert (table.asked, table.do("Grass", "Dreepy").energy(0)) == (1, [["Fire"], [], ["Grass"]])
    table = Table("Fezandipiti ex + 3 Fire, Budew", f"Budew, {WALL} + Handheld Fan").do("Cruel Arrow", WALL)
    assert table.energy(0)[1] == []


def test_binding_mochi():
    assert Table("Budew + Binding Mochi", conditions="POISON").do("Itchy Pollen").dealt == 50
    assert Table("Budew + Binding Mochi").do("Itchy Pollen").dealt == 10


def test_air_balloon():
    assert Table(f"{WALL} + Air Balloon + Fire, Budew").do("retreat").energy(0) == [[], []]
    assert Table("Dreepy + Air Balloon + Fire, Budew").do("retreat").energy(0) == [[], ["Fire"]]


def test_brave_bangle():
    assert Table("Budew + Brave Bangle").do("Itchy Pollen").dealt == 40
    assert Table("Budew + Brave Bangle", "Dreepy").do("Itchy Pollen").dealt == 10
    assert Table("Dragapult ex + Fire + Brave Bangle").do("Jet Headbutt").dealt == 70


def test_mist_energy():
    table = Table("Munkidori + 2 Psychic", f"{WALL} + Mist Energy").do("Mind Bend")
    assert (table.damage(1), table.them.confused) == ([60], False)
    assert Table("Budew, Dusclops", f"{WALL} + Mist Energy").do("use Dusclops").damage(1) == [50]
    table = Table("Yveltal + Darkness", "Yveltal, Budew", their_hand="Mist Energy").do(
        "Clutch", "Mist Energy on Yveltal"
    )
    assert "retreat" not in table.options


def test_legacy_energy():
    assert "Bite" in Table("Dreepy + Legacy Energy + Fire").options
    assert "Bite" not in Table("Dreepy + Legacy Energy + Water").options
    table = Table("Dragapult ex + Fire", "Budew + Legacy Energy, Abra + Legacy Energy, Dreepy").do(
        "Jet Headbutt", "Abra"
    )
    assert len(table.me.prize) == 6
    assert table.do("end", "Jet Headbutt").options == ["prize"] * 6
    assert Table("Poltchageist + Fire", "Budew + Legacy Energy @20, Abra").do("Furtive Drop").options == ["prize"] * 6


def test_enriching_energy():
    assert Table(hand="Enriching Energy").do(f"Enriching Energy on {WALL}").hand == ["Water"] * 4


def test_spiky_energy():
    assert Table("Dragapult ex + Fire", "Budew + 2 Spiky Energy, Abra").do("Jet Headbutt").damage(0) == [40]
    assert Table("Dragapult ex + Fire", "Crustle + Spiky Energy").do("Jet Headbutt").damage(0) == [0]
    assert Table("Poltchageist + Fire", "Dreepy + Spiky Energy").do("Furtive Drop").damage(0) == [0]


def test_growing_grass_energy():
    table = Table("Grookey + 2 Growing Grass Energy, Dreepy + Growing Grass Energy")
    assert ([each.maxHp for each in table.pokemon(0)], "Branch Poke" in table.options) == ([110, 70], True)


def test_losing_growing_grass_energy_may_knock_out():
    table = Table("Goldeen + 2 Fire", "Grookey + Growing Grass Energy @60, Budew")
    assert table.do("Whirlpool", "tails").damage(1) == [70, 0]
    assert table.do("end", "Whirlpool", "heads", "prize").field(1) == ["Budew"]


def test_telepathic_psychic_energy():
    energy = "Telepathic Psychic Energy"
    table = Table("Abra", hand=energy, deck="Latias ex, Duskull, Kadabra, Dreepy").do(f"{energy} on Abra")
    assert (table.options, table.bounds) == (["Duskull", "Latias ex"], (0, 2))
    assert table.do("Duskull, Latias ex").field(0) == ["Abra", "Duskull", "Latias ex"]
    assert Table(hand=energy, deck="Duskull").do(f"{energy} on {WALL}").select.context == Why.MAIN
