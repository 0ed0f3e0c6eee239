"""A scenario for every Ability."""

import pytest

from tests.cards.table import WALL, Table, Why, names

DIVER = "Dragapult ex + Fire + Psychic"


def test_spherical_shield():
    assert Table(DIVER, f"{WALL}, Rabsca").do("Phantom Dive").damage(1) == [200, 0]
    assert Table("Fezandipiti ex + 3 Fire", "Rabsca, Latias ex").do("Cruel Arrow", "Latias ex").damage(1) == [0, 0]
    assert Table("Dusclops, Budew", f"{WALL}, Rabsca").do("use Dusclops", "Rabsca", "prize").damage(1) == [0, 50]


def test_rapid_vernier():
    table = Table("Budew + Grass + Fire, Dreepy + Mist Energy", hand="Iron Leaves ex").do("Iron Leaves ex")
    assert names([table.select.contextCard]) == ["Iron Leaves ex"]
    table.do("yes", "Grass, Mist Energy")
    assert (table.field(0)[0], table.energy(0)) == ("Iron Leaves ex", [["Grass", "Mist Energy"], [], ["Fire"]])
    assert Table("Budew", hand="Iron Leaves ex").do("Iron Leaves ex", "no").field(0)[0] == "Budew"


def test_boom_boom_groove():
    assert Table("Goldeen, Thwackey", deck="Judge").do("use Thwackey", "Judge").hand == ["Judge"]
    assert "use Thwackey" not in Table("Thwackey, Goldeen").options


@pytest.mark.parametrize(
    ("mine", "replies", "each"),
    [
        ("Dipplin + Grass", ["Do the Wave"], 20),
        ("Goldeen + 2 Fire", ["Whirlpool", "tails"], 10),
        ("Seaking + Fire", ["Rapid Draw"], 60),
    ],
)
def test_festival_lead(mine, replies, each):
    table = Table(f"{mine}, Budew", stadium="Festival Grounds").do(*replies, "yes", *replies[1:])
    assert (table.damage(1), table.state.turn) == ([2 * each], 4)
    assert Table(f"{mine}, Budew", stadium="Festival Grounds").do(*replies, "no").damage(1) == [each]
    assert Table(f"{mine}, Budew").do(*replies).state.turn == 4


def test_festival_lead_goes_on_after_a_knock_out():
    table = Table("Seaking + Fire", "Budew, Dreepy, Latias ex", stadium="Festival Grounds")
    assert table.do("Rapid Draw", "prize", "Latias ex", "yes").damage(1) == [60, 0]


def test_teal_dance():
    table = Table("Budew, Teal Mask Ogerpon ex", hand="Grass, Growing Grass Energy").do("use Teal Mask Ogerpon ex")
    assert (table.energy(0), table.hand) == ([[], ["Grass"]], ["Growing Grass Energy", "Water"])
    assert not table.state.energyAttached
    assert "use Teal Mask Ogerpon ex" not in Table("Teal Mask Ogerpon ex", hand="Growing Grass Energy").options


def test_ripening_charge():
    table = Table("Hydrapple ex @50, Grookey @40", hand="Grass").do("use Hydrapple ex", "Grookey")
    assert (table.energy(0), table.damage(0)) == ([[], ["Grass"]], [50, 10])


def test_flower_curtain():
    mine, theirs = "Fezandipiti ex + 3 Fire", "Meganium, Shaymin, Meowth ex"
    assert [Table(mine, theirs).do("Cruel Arrow", each).dealt for each in theirs.split(", ")] == [100, 0, 100]
    assert Table(DIVER, f"{WALL}, Shaymin").do("Phantom Dive").damage(1) == [200, 60]


def test_mysterious_rock_inn():
    assert Table(DIVER, "Crustle").do("Phantom Dive").damage(1) == [0]
    assert Table("Drakloak + Fire + Psychic", "Crustle").do("Dragon Headbutt").damage(1) == [70]


def test_wild_growth():
    table = Table("Tapu Bulu + 2 Grass, Meganium + Growing Grass Energy, Meganium", f"{WALL} + Grass")
    assert [len(each.energies) for each in table.pokemon(0) + table.pokemon(1)] == [4, 1, 0, 1]
    assert "Wood Hammer" in table.options
    assert [option.count for option in table.do("retreat").select.option] == [2, 2]


@pytest.mark.parametrize("sneak", ["Poltchageist", "Sinistcha", "Shuppet", "Banette"])
def test_hide_n_sneak(sneak):
    assert Table(DIVER, f"{WALL}, {sneak}").do("Phantom Dive").damage(1) == [200, 0]
    assert Table("Budew, Dusclops", sneak).do("use Dusclops", "prize").damage(1) == [0]
    table = Table(f"Budew, Froslass, {sneak}", sneak).do("Itchy Pollen")
    assert (table.damage(0), table.damage(1)) == ([0, 0, 10], [10])
    assert Table(theirs=f"Budew, {sneak}", hand="Boss's Orders").do("Boss's Orders").field(1)[0] == sneak


def test_freezing_shroud():
    table = Table("Froslass, Froslass, Munkidori, Budew", f"{WALL}, Froslass, Dreepy").do("end")
    assert (table.damage(0), table.damage(1)) == ([0, 0, 30, 0], [30, 0, 0])


def test_snow_sink():
    table = Table(hand="Chien-Pao", their_stadium="Prism Tower").do("Chien-Pao", "yes")
    assert (table.state.stadium, names(table.them.discard)) == ([], ["Prism Tower"])
    assert Table(hand="Chien-Pao").do("Chien-Pao").select.context == Why.MAIN


def test_cobalt_command():
    assert Table("Iron Leaves ex + 3 Grass, Iron Crown ex, Iron Crown ex").do("Prism Edge").dealt == 220
    assert Table("Iron Crown ex + 3 Psychic, Iron Crown ex").do("Twin Shotels").dealt == 50
    assert Table("Budew, Iron Crown ex").do("Itchy Pollen").dealt == 10


def test_teleporter():
    table = Table("Abra TWM + Psychic, Budew").do("use Abra")
    assert (table.field(0), table.state.turn, table.shuffled) == (["Budew"], 3, True)
    assert {"Abra", "Psychic"} <= set(table.pile(0, "deck"))
    assert "use Abra" not in Table("Budew, Abra TWM").options


@pytest.mark.parametrize(("earlier", "card", "drawn"), [("Abra", "Kadabra", 2), ("Kadabra", "Alakazam", 3)])
def test_psychic_draw(earlier, card, drawn):
    assert len(Table(earlier, hand=card).do(f"{card} on {earlier}", "yes").hand) == drawn
    assert Table(earlier, hand=card).do(f"{card} on {earlier}", "no").hand == []


def test_adrena_brain():
    table = Table("Munkidori + Darkness, Dreepy @40", f"{WALL}, Abra").do("use Munkidori")
    assert table.options == ["1", "2", "3"]
    assert (table.do("3", "Abra").damage(0), table.damage(1)) == ([0, 10], [0, 30])
    assert Table("Munkidori + Legacy Energy @10").do("use Munkidori").damage(1) == [10]
    assert "use Munkidori" not in Table("Munkidori + Psychic @10").options + Table("Munkidori + Darkness").options


@pytest.mark.parametrize(("card", "damage"), [("Dusclops", 50), ("Dusknoir", 130)])
def test_cursed_blast(card, damage):
    table = Table(f"{card} + Legacy Energy, Budew").do(f"use {card}", "prize")
    assert (table.damage(1), table.field(0), len(table.them.prize), table.state.turn) == ([damage], ["Budew"], 5, 3)


def test_skyliner():
    assert "retreat" in Table(f"{WALL}, Latias ex").options
    assert "retreat" not in Table("Drakloak, Latias ex").options + Table(f"{WALL}, Budew", "Latias ex").options


def test_fairy_zone():
    assert Table("Enamorus + Fire, Lillie's Clefairy ex, Lillie's Clefairy ex", "Dreepy").do("Heart Sign").dealt == 60
    assert Table("Enamorus + Fire", "Dreepy, Lillie's Clefairy ex").do("Heart Sign").dealt == 30


def test_heave_ho_catcher():
    table = Table("Makuhita", f"{WALL}, Budew", hand="Hariyama").do("Hariyama on Makuhita", "yes")
    assert table.field(1) == ["Budew", WALL]
    table = Table("Makuhita", f"{WALL}, Budew, Shuppet", hand="Hariyama").do("Hariyama on Makuhita", "yes", "Shuppet")
    assert table.field(1)[0] == WALL


def test_lunar_cycle():
    table = Table("Lunatone, Lunatone, Solrock", hand="2 Fighting").do("use Lunatone", "Fighting")
    assert (len(table.hand), names(table.me.discard)) == (4, ["Fighting"])
    assert "use Lunatone" not in table.options + Table("Lunatone", hand="Fighting").options


def test_flip_the_script():
    table = Table("Budew, Fezandipiti ex, Fezandipiti ex", DIVER)
    assert "use Fezandipiti ex" not in table.options
    assert len(table.do("end", "Jet Headbutt", "prize", "Fezandipiti ex", "use Fezandipiti ex").hand) == 4
    assert "use Fezandipiti ex" not in table.options + table.do("end", "end").options


def test_subjugating_chains():
    table = Table("Budew, Pecharunt ex, Pecharunt ex, Yveltal, N's Zorua, Dreepy").do("use Pecharunt ex")
    assert table.options == ["Yveltal", "N's Zorua"]
    assert (table.do("Yveltal").field(0)[0], table.me.poisoned) == ("Yveltal", True)
    assert "use Pecharunt ex" not in table.options


def test_trade():
    table = Table("N's Zoroark ex", hand="Judge").do("use N's Zoroark ex")
    assert (table.hand, names(table.me.discard)) == (["Water"] * 2, ["Judge"])
    assert "use N's Zoroark ex" not in Table("N's Zoroark ex").options


def test_punk_up():
    table = Table("Marnie's Morgrem, Marnie's Impidimp, Yveltal", hand="Marnie's Grimmsnarl ex", deck="6 Darkness")
    assert table.do("Marnie's Grimmsnarl ex on Marnie's Morgrem", "yes").bounds == (0, 5)
    assert table.do("Darkness, Darkness, Darkness").options == ["Marnie's Grimmsnarl ex", "Marnie's Impidimp"]
    table.do("Marnie's Grimmsnarl ex", "Marnie's Impidimp", "Marnie's Grimmsnarl ex")
    assert (list(map(len, table.energy(0))), table.shuffled) == ([2, 1, 0], True)


def test_metal_maker():
    table = Table("Metang, Budew", deck="Metal, Metal, Judge, Metal, Fire").do("use Metang")
    assert (table.options, table.bounds) == (["Metal"] * 2, (0, 2))
    assert table.do("Metal, Metal", "Metang", "Budew").energy(0) == [["Metal"], ["Metal"]]
    assert (set(table.pile(0, "deck")[:2]), table.pile(0, "deck")[-1]) == ({"Judge", "Fire"}, "Metal")


def test_metallic_signal():
    table = Table("Genesect ex", deck="Beldum, Metang, Metagross, Mega Excadrill ex, Drakloak").do("use Genesect ex")
    assert (table.options, table.bounds) == (["Metang", "Metagross", "Mega Excadrill ex"], (0, 2))
    assert table.do("Metang, Metagross").hand == ["Metang", "Metagross"]


def test_recon_directive():
    table = Table("Drakloak", deck="Judge, Eri").do("use Drakloak")
    assert (names(table.state.looking), table.bounds) == (["Eri", "Judge"], (1, 1))
    assert (table.do("Judge").hand, table.pile(0, "deck")[0]) == (["Judge"], "Eri")


def test_attract_customers():
    table = Table("Tatsugiri", deck="Eri, Judge, 5 Switch").do("use Tatsugiri")
    assert (table.options, table.do("Judge").hand, table.shuffled) == (["Judge"], ["Judge"], True)
    assert "use Tatsugiri" not in Table("Budew, Tatsugiri").options


def test_run_away_draw():
    table = Table("Budew, Dunsparce>Dudunsparce + Fire").do("use Dudunsparce")
    assert (table.hand, table.field(0)) == (["Water"] * 3, ["Budew"])
    assert {"Dunsparce", "Dudunsparce", "Fire"} <= set(table.pile(0, "deck"))
    assert "use Dudunsparce" not in Table("Budew, Dudunsparce", whole_deck="").options


@pytest.mark.parametrize(("prizes", "needed"), [(6, 5), (4, 3), (2, 1)])
def test_seasoned_skill(prizes, needed):
    assert "Blood Moon" in Table(f"Bloodmoon Ursaluna ex + {needed} Fire", their_prizes=prizes).options
    assert "Blood Moon" not in Table(f"Bloodmoon Ursaluna ex + {needed - 1} Fire", their_prizes=prizes).options


def test_run_errand():
    table = Table(f"{WALL}, {WALL}", hand="Switch")
    assert table.options.count(f"use {WALL}") == 1
    assert table.do(f"use {WALL}", "Switch").hand == ["Water"] * 2
    assert f"use {WALL}" not in table.options


def test_last_ditch_catch():
    table = Table(hand="3 Meowth ex", deck="Judge, Eri, Switch").do("Meowth ex", "no", "Meowth ex", "yes")
    assert table.options == ["Judge", "Eri"]
    assert (table.do("Eri", "Meowth ex").select.context, table.hand) == (Why.MAIN, ["Eri"])
