"""Sets up a position by card names and plays it through the API's questions.

A Pokémon is written as "Dreepy>Drakloak + Fire + Air Balloon @30": its stages, its attachments and its damage. Piles
are names with commas between, the top last, and "3 Fire" is three Basic Fire Energy. Water Energy fills the prizes, and
the bottom of the deck or, if the deck is given in full, the discard pile.
"""

import re

from vecbattle.cards import api
from vecbattle.cards.catalogue import ATTACKS, CARDS
from vecbattle.cards.engine import running
from vecbattle.cards.engine.board import put
from vecbattle.cards.engine.phases import begin_turn
from vecbattle.cards.engine.state import NONE, Game, push
from vecbattle.cards.observing import CLASSES, WORKSPACE
from vecbattle.cards.positions import Position
from vecbattle.cards.rules import GAME

Area, Type, Why = api.AreaType, api.OptionType, api.SelectContext
IDS = {card.name: card.id for card in CARDS.values()}
IDS |= {card.name.split()[1]: card.id for card in CARDS.values() if card.card_type == api.CardType.BASIC_ENERGY}
IDS |= {f"{card.name} {card.printings[0][0]}": card.id for card in CARDS.values() if card.name == "Abra"}
IDS |= {"Applin" if card.weakness else "Dragon Applin": card.id for card in CARDS.values() if card.name == "Applin"}
NAMES = {card.id: card.name.split()[1] if card.id <= 8 else card.name for card in CARDS.values()}
WALL = "Mega Kangaskhan ex"  # 300 HP, and weak only to Fighting
_AFTER_THE_DRAW = GAME.steps.index(begin_turn().steps[0]) + 1


def ids(text, separator=","):
    entries = (re.fullmatch(r"(?:(\d+) )?(.+)", entry.strip()) for entry in text.split(separator) if entry.strip())
    return [IDS[entry[2]] for entry in entries for _ in range(int(entry[1] or 1))]


def names(cards):
    return [NAMES[card.id] for card in cards]


class _Dealer:
    def __init__(self, game, player):
        self.game, self.player, self.serials = game, player, iter(range(60 * player, 60 * player + 60))

    def place(self, card_ids, area, slot=NONE):
        for card_id in card_ids:
            self.game.ids[serial := next(self.serials)] = card_id
            put(self.game, serial, area, slot)

    def pokemon(self, text, slot):
        cards, _, damage = text.partition("@")
        stages, _, attachments = cards.partition("+")
        *earlier, top = ids(stages, ">")
        self.place([top], Area.BENCH, slot)
        self.place(earlier, Area.PRE_EVOLUTION, slot)
        for card_id in ids(attachments, "+"):
            self.place([card_id], Area.TOOL if CARDS[card_id].card_type == api.CardType.TOOL else Area.ENERGY, slot)
        self.game.slots[slot].damage = int(damage or 0)
        self.game.occupied |= 1 << slot
        push(self.game.sides[self.player].lineup, slot)

    def side(self, field, hand="", deck="", discard="", prizes=6, conditions="", stadium="", whole_deck=None):
        for place, text in enumerate(field.split(",")):
            self.pokemon(text, 9 * self.player + place)
        self.place(ids(stadium), Area.STADIUM)
        self.place(ids(hand), Area.HAND)
        self.place(ids(discard), Area.DISCARD)
        self.place(ids(f"{prizes} Water"), Area.PRIZE)
        top = ids(deck if whole_deck is None else whole_deck)
        spare = self.game.ids[60 * self.player : 60 * self.player + 60].count(0) - len(top)
        self.place(ids(f"{spare} Water"), Area.DECK if whole_deck is None else Area.DISCARD)
        self.place(top, Area.DECK)
        self.game.sides[self.player].conditions = sum(
            1 << api.SpecialConditionType[each] for each in conditions.split()
        )


class Table:
    """Player 0 is to act. Keywords that start with `their_` are player 1's. Coins are asked for."""

    def __init__(self, mine=WALL, theirs=WALL, turn=3, **piles):
        game = Game(turn=turn, first_player=1 - turn % 2, result=NONE, stadium=NONE, manual_coin=True, rng=1)
        game.now.attacker = game.frames[0].card = game.frames[0].holder = NONE
        game.frames[0].next_step = _AFTER_THE_DRAW
        _Dealer(game, 0).side(mine, **{key: value for key, value in piles.items() if not key.startswith("their_")})
        _Dealer(game, 1).side(theirs, **{key[6:]: value for key, value in piles.items() if key.startswith("their_")})
        running.sort_cards(game)
        self.logs, self.position = [], Position(game, 0, (), ())
        self.reply([])

    def reply(self, picks):
        self.position = self.position.after(picks)
        self.obs = self.position.observation(CLASSES)
        self.select, self.state = self.obs.select, self.obs.current
        self.me, self.them = self.state.players
        self.logs += self.obs.logs if self.asked == 0 else []
        return self

    @property
    def asked(self):
        return self.state.yourIndex

    def _at(self, player, area, index):
        side = self.state.players[self.asked if player is None else player]
        piles = {Area.DECK: self.select.deck, Area.LOOKING: self.state.looking, Area.STADIUM: self.state.stadium}
        piles |= {Area.HAND: side.hand, Area.DISCARD: side.discard, Area.ACTIVE: side.active, Area.BENCH: side.bench}
        return piles[area][index]

    def _label(self, option):
        if option.type == Type.ATTACK:
            return ATTACKS[option.attackId].name
        if option.index is None:
            return option.type.name.lower() if option.number is None else str(option.number)
        if option.area == Area.PRIZE:
            return "prize"
        card = self._at(option.playerIndex, option.area or Area.HAND, option.index)
        if option.inPlayArea:
            return f"{NAMES[card.id]} on {NAMES[self._at(None, option.inPlayArea, option.inPlayIndex).id]}"
        if option.toolIndex is not None:
            return NAMES[card.tools[option.toolIndex].id]
        if option.energyIndex is not None:
            return NAMES[card.energyCards[option.energyIndex].id]
        return "use " * (option.type == Type.ABILITY) + NAMES[card.id]

    @property
    def options(self):
        return list(map(self._label, self.select.option))

    @property
    def bounds(self):
        return self.select.minCount, self.select.maxCount

    def do(self, *replies):
        """Each reply is the labels of its options, with commas between."""
        for reply in replies:
            options, picks = self.options, []
            for label in filter(None, map(str.strip, reply.split(","))):
                label = {"heads": "yes", "tails": "no"}.get(label, label)
                assert label in options, f"{label} is not among {options} in {self.position.question}"
                picks.append(options.index(label))
                options[picks[-1]] = None
            self.reply(self.position.checked(picks))
        return self

    def pokemon(self, player):
        return self.state.players[player].active + self.state.players[player].bench

    def field(self, player):
        return names(self.pokemon(player))

    def damage(self, player):
        return [each.maxHp - each.hp for each in self.pokemon(player)]

    def energy(self, player):
        return [names(each.energyCards) for each in self.pokemon(player)]

    def pile(self, player, name):
        """The truth, bottom first."""
        game = self.position.game
        pile = getattr(game.sides[player], name)
        return [NAMES[game.ids[card]] for card in pile.cards[: pile.count]]

    @property
    def hand(self):
        return self.pile(0, "hand")

    @property
    def dealt(self):
        """The first damage to the opponent's Pokémon, or 0."""
        events = WORKSPACE.journal.events[: WORKSPACE.journal.count]
        return next((-each.second for each in events if each.type == api.LogType.HP_CHANGE and each.player), 0)

    @property
    def shuffled(self):
        """Whether the last reply led to a shuffle of player 0's deck."""
        events = WORKSPACE.journal.events[: WORKSPACE.journal.count]
        return any(each.type == api.LogType.SHUFFLE and each.player == 0 for each in events)
