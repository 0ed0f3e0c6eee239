import pytest

from tests.cards.table import ids
from vecbattle import cards
from vecbattle.cards.catalogue import CARDS

LIST = """Pokémon: 6
4 Dreepy TWM 128
2 N's Zorua JTG 97

Trainer: 4
4 Poké Pad POR 81

Energy: 50
50 Fire Energy MEE 10
"""
EXPECTED = ids("4 Dreepy, 2 N's Zorua, 4 Poké Pad, 50 Fire")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Fire Energy MEE 10", "Basic {R} Energy SVE 2"),
        ("Fire Energy MEE 10", "Basic Fire Energy"),
        ("Fire Energy MEE 10", "Basic {R} Energy Energy 11 PH"),
        ("Fire Energy MEE 10", "Fire Energy 2"),
        ("Fire Energy MEE 10", "Basic Fire Energy 2"),
        ("Fire Energy MEE 10", "Fire Energy SUM R"),
        ("Fire Energy MEE 10", "fire energy evo 92\n\nTotal Cards: 60"),
        ("4 Dreepy TWM 128", "3x Dreepy PRE 071\n* 1\tDreepy"),
        ("N's Zorua JTG 97", "N’s Zorua PR-SV 189"),
        ("Poké Pad POR 81", "Poke Pad ASC 198"),
        ("Poké Pad POR 81", "Poke\u0301\u00a0Pad"),
        ("Pokémon: 6", "\ufeffPokemon (6)"),
        ("Trainer: 4", "##Trainer Cards - 4"),
        ("Energy: 50\n", ""),
        ("Energy: 50", "50 Energy"),
        ("Poké Pad POR 81", "Poké Pad (Promo) (POR 81)"),
        ("\n", " \r\n"),
    ],
)
def test_spellings(old, new):
    assert cards.read_deck(LIST.replace(old, new)) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files(tmp_path, encoding):
    (path := tmp_path / "deck.txt").write_text(LIST.replace("'", "’"), encoding=encoding)
    assert cards.read_deck(path) == cards.read_deck(str(path)) == EXPECTED


def test_every_printing_of_every_card():
    for card in CARDS.values():
        for code, number in card.printings:
            assert cards.read_deck(f"1 {card.name} {code} {number}\n1 Budew\n58 Fire Energy")[0] == card.id


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Dreepy TWM 128", "Pikachu ex SSP 57", "line 2: Pikachu ex SSP 57 is not a supported card"),
        ("Dreepy TWM 128", "Dunsparce TEF 128", "line 2: Dunsparce TEF 128 is not .* Dunsparce JTG 120"),
        ("Dreepy TWM 128", "Drakloak TWM 128", "line 2: TWM 128 is Dreepy, not Drakloak"),
        ("Dreepy TWM 128", "Dunsparce (TEF 128)", "line 2: Dunsparce .* is not a supported card"),
        ("Dreepy TWM 128", "Dragapult", "line 2: Dragapult is not a supported card"),
        ("N's Zorua JTG 97", "Zorua", "line 3: Zorua is not a supported card"),
        ("Dreepy TWM 128", "Abra", "line 2: Abra needs its set"),
        ("4 Dreepy", "Dreepy", "line 2: expected a count"),
        ("4 Dreepy", "0 Dreepy", "line 2: the count"),
        ("4 Dreepy TWM 128\n2 N's Zorua JTG 97", "4 Abra TWM 80\n2 Abra MEG 54", "line 3: .* at most 4 .* 6 Abra"),
        ("4 Poké Pad POR 81", "1 Secret Box\n1 Legacy Energy\n2 Switch", "line 7: .* one ACE SPEC"),
        ("50 Fire", "51 Fire", "line 9: .* exactly 60 cards, and this one has 61"),
        ("50 Fire", "49 Fire", "line 9: .* exactly 60 cards, and this one ends after 59"),
        ("Dreepy TWM 128\n2 N's Zorua JTG 97", "Drakloak\n2 Kadabra", "at least one Basic Pokémon"),
        ("Trainer", "x" * 70_000, "limited to"),
        (LIST, "", "exactly 60"),
        (LIST, "missing.txt", "cannot read missing.txt"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_deck_gets_its_line_and_its_rule(old, new, message):
    with pytest.raises(cards.DeckError, match=message):
        cards.read_deck(LIST.replace(old, new))


def test_a_files_problems_all_name_it(tmp_path):
    (path := tmp_path / "deck.txt").write_text("4 Mew\n4 Iono PAL 185")
    with pytest.raises(cards.DeckError, match=r"deck.txt: line 1: Mew .*\n.*deck.txt: line 2: Iono"):
        cards.read_deck(path)


def test_the_bundled_decks_are_legal():
    assert [len(cards.read_deck(name)) for name in cards.BUNDLED_DECKS] == [60] * 4
