"""A scenario for every attack."""

import pytest

from tests.cards.table import NAMES, WALL, Table, Why, names
from vecbattle.cards.catalogue import CARDS

PLAIN = [(card, attack) for card in CARDS.values() for attack in card.attacks if not attack.wording]
ALIASES = {("Abra", 40): "Abra TWM", ("Abra", 50): "Abra MEG"}
BIG = "Mega Excadrill ex"


@pytest.mark.parametrize(("card", "attack"), PLAIN, ids=lambda each: each.name)
def test_an_attack_with_no_text_needs_its_cost_and_does_its_damage(card, attack):
    name = "Dragon Applin" if card.name == "Applin" else ALIASES.get((card.name, card.hp), card.name)
    cost = [NAMES[each or 3] for each in attack.cost]
    assert attack.name not in Table(" + ".join([name, *cost[2 if name == "Meganium" else 1 :]])).options
    assert Table(" + ".join([name, *cost]), "Raging Bolt ex").do(attack.name).dealt == attack.damage


@pytest.mark.parametrize(
    ("mine", "theirs", "piles", "replies", "expected"),
    [
        ("Rabsca + Grass", f"{WALL} + 2 Fire", {}, "Psychic", 70),
        ("Rabsca + Grass", f"{WALL} + 2 Grass, Meganium", {}, "Psychic", 130),
        ("Applin + Grass", WALL, {}, "Tumbling Attack/heads", 30),
        ("Applin + Grass", WALL, {}, "Tumbling Attack/tails", 10),
        ("Dipplin + Grass, Budew, Budew, Budew", f"{WALL}, Budew", {}, "Do the Wave", 60),
        ("Dipplin + Grass + Brave Bangle", WALL, {}, "Do the Wave", 0),
        ("Teal Mask Ogerpon ex + 3 Grass, Budew + Grass", f"{WALL} + 2 Fire", {}, "Myriad Leaf Shower", 180),
        ("Hydrapple ex + Grass + Fire, Budew + Legacy Energy + Growing Grass Energy", WALL, {}, "Syrup Storm", 120),
        (
            "N's Darmanitan + 2 Fire",
            WALL,
            {"their_discard": "3 Fire, Mist Energy", "discard": "Fire"},
            "Back Draft",
            90,
        ),
        ("Moltres + Fire", WALL, {}, "Fighting Wings", 110),
        ("Moltres + Fire", "Dudunsparce", {}, "Fighting Wings", 20),
        ("Bronzor + Psychic", "Latias ex", {}, "Mirror Attack", 40),
        ("Bronzor + Psychic", f"{WALL}, Latias ex", {}, "Mirror Attack", 10),
        ("Enamorus + 3 Psychic, Budew", f"{WALL}, Grookey", {}, "Love Resonance", 200),
        ("Enamorus + 3 Psychic, Budew", f"{WALL}, Dreepy", {}, "Love Resonance", 80),
        ("Lillie's Clefairy ex + 2 Psychic, Budew", f"{WALL}, Budew, Budew", {}, "Full Moon Rondo", 80),
        ("Dhelmise + Psychic", WALL, {"discard": "2 Shuppet, Banette, Sinistcha"}, "Vengeful Anchor", 170),
        ("Dhelmise + Psychic", WALL, {"discard": "3 Shuppet, Dhelmise"}, "Vengeful Anchor", 30),
        ("Solrock + Fighting, Lunatone", WALL, {}, "Cosmic Beam", 70),
        ("Solrock + Fighting, Lunatone", "Latias ex", {}, "Cosmic Beam", 70),
        ("Solrock + Fighting", f"{WALL}, Lunatone", {}, "Cosmic Beam", 0),
        ("Pecharunt ex + 2 Darkness", WALL, {"their_prizes": 2}, "Irritated Outburst", 240),
        ("Mega Excadrill ex + 3 Metal + 2 Fire", BIG, {}, "Maximum Drilling", 330),
        ("Mega Excadrill ex + 4 Metal", BIG, {}, "Maximum Drilling", 200),
        (f"{WALL} + 3 Fire", BIG, {}, "Rapid-Fire Combo/heads/heads/tails", 300),
        (f"{WALL} + 3 Fire", BIG, {}, "Rapid-Fire Combo/tails", 200),
        ("Mega Lopunny ex + Fire", WALL, {}, "Gale Thrust", 60),
        ("Budew, Mega Lopunny ex + Fire", WALL, {}, "retreat/Gale Thrust", 230),
        (
            "Budew, Buneary + Fire",
            WALL,
            {"hand": "Mega Lopunny ex"},
            "retreat/Mega Lopunny ex on Buneary/Gale Thrust",
            230,
        ),
        ("Mega Lopunny ex + 2 Fire", "Crustle + Hero's Cape", {}, "Spiky Hopper", 160),
        ("Mega Lopunny ex + 2 Fire", "Crustle", {}, "Gale Thrust", 0),
    ],
)
def test_damage_that_depends_on_the_table(mine, theirs, piles, replies, expected):
    assert Table(mine, theirs, **piles).do(*replies.split("/")).dealt == expected


@pytest.mark.parametrize(
    ("mine", "attack", "dealt", "recoil"),
    [
        ("Rellor + Fire", "Slight Intrusion", 30, 10),
        ("Tapu Bulu + 4 Grass", "Wood Hammer", 220, 30),
        ("Hariyama + 3 Fighting", "Wild Press", 210, 70),
    ],
)
def test_recoil(mine, attack, dealt, recoil):
    table = Table(mine, "Dragapult ex").do(attack)
    assert (table.damage(0), table.damage(1)) == ([recoil], [dealt])


@pytest.mark.parametrize(
    ("mine", "attack", "left"),
    [
        ("Iron Leaves ex + 3 Grass", "Prism Edge", []),
        ("Latias ex + 3 Psychic", "Eon Blade", []),
        ("Bloodmoon Ursaluna ex + 5 Fire", "Blood Moon", []),
        ("N's Zekrom + 2 Fire + 2 Lightning", "Rampaging Thunder", []),
        ("Riolu + Fighting", "Accelerating Stab", []),
        ("Mega Lucario ex + 2 Fighting", "Mega Brave", ["Aura Jab"]),
    ],
)
def test_attacks_that_lock_the_next_turn(mine, attack, left):
    table = Table(mine, "Dragapult ex").do(attack, "end")
    assert [option for option in table.options if "Water" not in option] == [*left, "end"]
    assert attack in table.do("end", "end").options


@pytest.mark.parametrize(
    ("mine", "attack"),
    [
        ("Wellspring Mask Ogerpon ex + Fire", "Sob"),
        ("Dusknoir + 3 Psychic", "Shadow Bind"),
        ("Yveltal + Darkness", "Clutch"),
    ],
)
def test_attacks_that_stop_a_retreat(mine, attack):
    table = Table(mine, "Mega Skarmory ex, Budew").do(attack)
    assert "retreat" not in table.options
    assert "retreat" in table.do("end", "end").options


@pytest.mark.parametrize(
    ("mine", "attack", "dealt"), [("Crustle + 3 Grass", "Superb Scissors", 90), ("N's Zekrom + 3 Fire", "Shred", 70)]
)
def test_attacks_that_ignore_effects_still_meet_resistance(mine, attack, dealt):
    table = Table(f"{mine} + Hero's Cape", "Genesect ex + 3 Metal").do("end", "Protect Charge")
    assert table.do(attack).dealt == dealt


@pytest.mark.parametrize(
    ("mine", "attack", "dealt"),
    [
        ("Abra MEG + Psychic", "Teleportation Attack", 10),
        ("Dunsparce + Fire", "Trading Places", 0),
        ("Buneary + Fire", "Run Around", 0),
    ],
)
def test_attacks_that_switch_the_attacker(mine, attack, dealt):
    table = Table(f"{mine}, Budew, Dreepy").do(attack, "Dreepy")
    assert (table.field(0)[0], table.damage(1)) == ("Dreepy", [dealt])
    assert Table(mine).do(attack).state.turn == 4


@pytest.mark.parametrize(
    ("mine", "attack", "dealt"), [("Bayleef + 2 Grass", "Push Down", 50), ("Metagross + Metal", "Bounce Back", 60)]
)
def test_attacks_that_force_the_target_out(mine, attack, dealt):
    table = Table(mine, f"{WALL}, Budew, Dreepy").do(attack)
    assert (table.asked, table.select.context) == (1, Why.SWITCH)
    assert (table.do("Dreepy").field(1), table.damage(1)) == (["Dreepy", "Budew", WALL], [0, 0, dealt])
    assert Table(mine, f"{WALL} + Mist Energy, Budew").do(attack).field(1)[0] == WALL


@pytest.mark.parametrize(
    ("mine", "attack", "hand"),
    [
        ("Seaking + Fire", "Rapid Draw", ["Judge", "Water", "Water"]),
        ("Marnie's Impidimp + Fire", "Filch", ["Judge", "Water"]),
        ("Raging Bolt ex + Fire", "Burst Roar", ["Water"] * 6),
    ],
)
def test_attacks_that_draw(mine, attack, hand):
    table = Table(mine, hand="Judge").do(attack)
    assert (table.hand, len(table.me.discard)) == (hand, "Judge" not in hand)


def test_itchy_pollen():
    table = Table("Budew", their_hand="Poké Pad, Air Balloon, Judge").do("Itchy Pollen")
    assert "Poké Pad" not in table.options
    assert {f"Air Balloon on {WALL}", "Judge"} <= set(table.options)
    assert "Poké Pad" in table.do("end", "end").options


def test_ascension():
    table = Table("Dwebble + Fire, Dwebble", deck="Crustle, Dipplin", turn=2).do("Ascension")
    assert table.options == ["Crustle on Dwebble"]
    assert (table.do("Crustle on Dwebble").field(0), table.shuffled) == (["Crustle", "Dwebble"], True)


def test_growl_comes_before_weakness():
    table = Table("Chikorita + Fire + Hero's Cape", "N's Darumaka + 3 Fire").do("Growl", "Flare")
    assert table.damage(0) == [60]
    assert table.do("end", "Flare").damage(0) == [160]


def test_traverse_time():
    table = Table("Celebi + Grass", deck="Grass, Budew, Meganium, Dreepy, Prism Tower, Grookey").do("Traverse Time")
    assert (set(table.options), table.bounds) == ({"Budew", "Meganium", "Prism Tower", "Grookey"}, (0, 3))
    assert table.do("Budew, Prism Tower").hand == ["Budew", "Prism Tower"]


def test_furtive_drop():
    assert Table("Poltchageist + Fire", BIG).do("Furtive Drop").damage(1) == [10]


def test_matcha_spin():
    theirs = f"{WALL}, Dragapult ex, Shuppet"
    assert Table("Sinistcha + Fire", theirs, discard="6 Shuppet").do("Matcha Spin").damage(1) == [40, 40, 0]
    assert Table("Sinistcha + Fire", theirs, discard="5 Shuppet").do("Matcha Spin").damage(1) == [0, 0, 0]


def test_spiritual_end():
    theirs = f"{WALL} @30, Dreepy @10, Latias ex @50"
    table = Table("Spiritomb + Psychic", theirs, discard="13 Banette").do("Spiritual End", f"{WALL}, Latias ex")
    assert table.damage(1) == [120, 10, 200]
    assert Table("Spiritomb + Psychic", theirs, discard="12 Banette").do("Spiritual End").damage(1) == [30, 10, 50]


def test_flamebody_cannon():
    table = Table("N's Darmanitan + 4 Fire", f"{WALL}, Meganium, Budew").do("Flamebody Cannon", "Meganium")
    assert (table.damage(1), table.energy(0)) == ([90, 90, 0], [[]])


def test_whirlpool():
    table = Table("Goldeen + 2 Fire", f"{WALL} + Fire + Grass").do("Whirlpool", "heads", "Grass")
    assert (table.energy(1), table.damage(1)) == ([["Fire"]], [10])
    assert Table("Goldeen + 2 Fire", f"{WALL} + Fire").do("Whirlpool", "tails").energy(1) == [["Fire"]]
    assert Table("Goldeen + 2 Fire", f"{WALL} + Mist Energy").do("Whirlpool", "heads").energy(1) == [["Mist Energy"]]


def test_torrential_pump():
    mine, theirs = "Wellspring Mask Ogerpon ex + Water + 2 Fire + Grass", f"{WALL}, Latias ex"
    table = Table(mine, theirs).do("Torrential Pump", "yes", "Water", "Fire", "Fire")
    assert (table.damage(1), table.energy(0), table.pile(0, "deck").count("Fire")) == ([100, 120], [["Grass"]], 2)
    assert Table(mine, theirs).do("Torrential Pump", "no").damage(1) == [100, 0]


def test_icicle_loop():
    table = Table("Chien-Pao + 2 Water + Fire").do("Icicle Loop", "Fire")
    assert (table.damage(1), table.hand) == ([120], ["Fire"])


def test_evolution_jammer():
    table = Table(
        "Bronzong + Psychic",
        "Dreepy, Buneary",
        their_hand="Drakloak, Dragapult ex, Rare Candy, Salvatore",
        their_deck="Mega Lopunny ex, Water",
    ).do("Evolution Jammer")
    assert not {"Drakloak on Dreepy", "Rare Candy"} & set(table.options)
    assert table.do("Salvatore", "Mega Lopunny ex on Buneary").field(1)[1] == "Mega Lopunny ex"
    assert {"Drakloak on Dreepy", "Rare Candy"} <= set(table.do("end", "end").options)


def test_twin_shotels():
    table = Table("Iron Crown ex + 3 Psychic", "Riolu, Shaymin, Rabsca").do("Twin Shotels")
    assert table.bounds == (2, 2)
    assert table.do("Riolu, Shaymin").damage(1) == [50, 50, 0]


def test_powerful_hand():
    assert Table("Alakazam + Psychic", "Mega Lucario ex", hand="7 Fire").do("Powerful Hand").damage(1) == [140]


def test_mind_bend():
    table = Table("Munkidori + 2 Psychic").do("Mind Bend")
    assert (table.damage(1), table.them.confused) == ([60], True)


def test_come_and_get_you():
    table = Table("Duskull + Psychic, Budew, Budew, Budew", discard="3 Duskull, Dusclops").do("Come and Get You")
    assert (table.options, table.bounds) == (["Duskull"] * 3, (0, 2))
    assert table.do("Duskull, Duskull").field(0).count("Duskull") == 3


def test_puppet_pull():
    table = Table("Banette + Psychic", deck="Judge").do("Puppet Pull", "yes")
    assert table.bounds == (1, 1)
    assert (table.do("Judge").hand, table.damage(1)) == (["Judge"], [80])
    assert not any(log.cardId and NAMES[log.cardId] == "Judge" for log in table.obs.logs)
    assert Table("Banette + Psychic").do("Puppet Pull", "no").hand == []


def test_aura_jab():
    table = Table("Mega Lucario ex + Fighting, Riolu, Budew", BIG, discard="4 Fighting, Fire").do("Aura Jab")
    assert (table.options, table.bounds) == (["Fighting"] * 4, (0, 3))
    table.do("Fighting, Fighting, Fighting", "Riolu", "Budew", "Riolu")
    assert (list(map(len, table.energy(0))), table.damage(1)) == ([1, 2, 1], [130])


def test_call_for_family():
    table = Table("Drilbur + Fire", deck="Latias ex, Budew, Dreepy, Drakloak").do("Call for Family")
    assert (len(table.options), table.bounds) == (3, (0, 2))
    assert table.do("Latias ex, Budew").field(0) == ["Drilbur", "Latias ex", "Budew"]


def test_cruel_arrow_meets_weakness_only_in_the_active_spot():
    mine, theirs = "Fezandipiti ex + 3 Fire", "Latias ex, Iron Crown ex"
    assert Table(mine, theirs).do("Cruel Arrow", "Latias ex").damage(1) == [200, 0]
    assert Table(mine, theirs).do("Cruel Arrow", "Iron Crown ex").damage(1) == [0, 100]


def test_night_joker():
    table = Table("N's Zoroark ex + 2 Darkness, N's Zekrom, N's Zoroark ex, N's Darmanitan, Budew").do("Night Joker")
    assert table.options == ["Shred", "Rampaging Thunder", "Back Draft", "Flamebody Cannon"]
    assert table.do("Rampaging Thunder").damage(1) == [250]
    assert "Night Joker" not in table.do("end").options
    assert table.do("end", "end", "Night Joker", "Flamebody Cannon").energy(0)[0] == []
    assert Table("N's Zoroark ex + 2 Darkness").do("Night Joker").state.turn == 4


def test_shadow_bullet():
    table = Table("Marnie's Grimmsnarl ex + 2 Darkness", f"{WALL}, Abra, Dreepy").do("Shadow Bullet", "Abra")
    assert table.damage(1) == [180, 30, 0]


def test_metallic_hammer():
    mine = "Metagross + 3 Metal + Fire"
    table = Table(mine, BIG).do("Metallic Hammer", "yes", "Metal", "Metal")
    assert (table.damage(1), table.energy(0)) == ([300], [["Fire"]])
    assert Table(mine, BIG).do("Metallic Hammer", "no").damage(1) == [150]


def test_protect_charge_comes_after_weakness():
    table = Table("Genesect ex + 3 Metal", "N's Darumaka + 3 Fire + Hero's Cape").do("Protect Charge", "Flare")
    assert table.damage(0) == [70]
    assert table.do("end", "Flare").damage(0) == [170]


def test_sonic_ripper():
    table = Table("Mega Skarmory ex + 4 Metal", f"Budew, {WALL}").do("Sonic Ripper", WALL)
    assert (table.damage(1), table.pile(0, "deck").count("Metal"), table.shuffled) == ([0, 220], 4, True)


def test_undermine():
    table = Table("Mega Excadrill ex + 2 Metal", their_deck="Fire, Judge, Eri").do("Undermine")
    assert (names(table.them.discard), table.pile(1, "hand"), table.damage(1)) == (["Eri", "Judge"], ["Fire"], [90])


def test_bellowing_thunder():
    table = Table("Raging Bolt ex + Lightning + Fighting, Budew + Grass + Mist Energy").do("Bellowing Thunder")
    assert (table.options, table.bounds) == (["Lightning", "Fighting", "Grass"], (0, 3))
    assert (table.do("Grass, Fighting").damage(1), table.energy(0)) == ([140], [["Lightning"], ["Mist Energy"]])


def test_find_a_friend():
    table = Table("Dragon Applin + Fire", deck="Hydrapple ex, Judge").do("Find a Friend")
    assert table.options == table.do("Hydrapple ex").hand == ["Hydrapple ex"]


def test_phantom_dive():
    table = Table("Dragapult ex + Fire + Psychic", f"{WALL}, Dreepy, Dragapult ex").do("Phantom Dive", "Dreepy")
    assert (table.select.context, table.select.remainDamageCounter) == (Why.DAMAGE_COUNTER_ANY, 5)
    assert table.do("Dreepy", *["Dragapult ex"] * 4).damage(1) == [200, 20, 40]


def test_tuck_tail():
    table = Table("Meowth ex + 3 Fire + Air Balloon, Budew", f"{WALL} + Spiky Energy").do("Tuck Tail")
    assert (table.hand, table.field(0)) == (["Meowth ex", "Fire", "Fire", "Fire", "Air Balloon"], ["Budew"])
    assert (table.damage(0), table.damage(1), len(table.them.prize)) == ([0], [60], 6)
