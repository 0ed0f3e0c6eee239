"""One battle, with the names and text that the engine does not keep."""

import json
import threading
import time
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from vecbattle.dex.formats import Format, Rules
from vecbattle.dex.shapes import LARGE_SIZE
from vecbattle.dex.spreads import MAX_LEVEL
from vecbattle.dex.variants import BattleVariant, large_variant
from vecbattle.engine.state.battle import Battle, FourSidedBattle, Phase, Side, Winner, is_over, win_for, winning_side
from vecbattle.engine.state.groups import each_side, members, party, slot_group
from vecbattle.engine.state.records import Log, who
from vecbattle.engine.turn.choices import undo_choice
from vecbattle.jit import bound, sized, using
from vecbattle.protocol import kernels
from vecbattle.protocol.announcements import format_lines, team_sheet_line
from vecbattle.protocol.choices import CANT_UNDO, choice_text, make_choice
from vecbattle.protocol.lines import Printer
from vecbattle.protocol.options import PlayerOptions, to_json
from vecbattle.protocol.requests import RequestWriter
from vecbattle.protocol.seeds import current_seed, set_seed
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.convert import is_large, to_builds, to_large_builds
from vecbattle.teams.json_form import team_to_json
from vecbattle.teams.packed import pack_team
from vecbattle.teams.pools import bundled_pool
from vecbattle.teams.sets import Team, display_name

OPENING_LINES = 3  # of an input log: `>start` and the two players


@dataclass
class Player:
    name: str
    avatar: str
    team: Team
    requests: RequestWriter
    name_in_request: str = ""  # a request that is sent again keeps the name that it was made with

    def named_team(self) -> Team:
        """As Showdown reports it, with every name filled in."""
        return tuple(replace(pokemon, name=pokemon.name or display_name(pokemon)) for pokemon in self.team)


class News(NamedTuple):
    """In the order in which it is sent. A line for one player comes with that player's index."""

    refusals: list[tuple[int, str]]
    lines: list[str]
    requests: list[tuple[int, str]]


def _side_updates(lines: list[tuple[int, str]]) -> list[str]:
    return [f"sideupdate\np{index + 1}\n{line}" for index, line in lines]


class _Scratch(threading.local):
    """A log is large, and is read as soon as it is written, so a thread's matches share one."""

    def __init__(self) -> None:
        self.records = Log()


_SCRATCH = _Scratch()


class Match:
    """Its methods change nothing when they raise ValueError. What they have to say waits for `news`."""

    def __init__(self, battle_format: Format, seed: str, rated: str | bool, timestamps: bool) -> None:
        self.format, self.seed, self.rated = battle_format, seed, rated
        self.shape = battle_format.variant.shape
        self._names, self._timestamps = [""] * self.shape.sides, timestamps
        self._set_up(battle_format.variant)
        set_seed(self.battle.rng, seed)
        self.players: dict[int, Player] = {}
        options = {"formatid": battle_format.id, "seed": seed} | ({"rated": rated} if rated else {})
        self.input_log = [f">start {to_json(options)}"]
        self.lines = [f"|t:|{int(time.time())}"] if timestamps else []
        self.lines.append(f"|gametype|{battle_format.game_type}")
        self._refusals: list[tuple[int, str]] = []
        self._end_sent = False

    def _set_up(self, variant: BattleVariant) -> None:
        self.shape, rules = variant.shape, Rules.from_buffer_copy(self.format.rules)
        rules.variant = variant.number
        self.battle = sized(Battle, variant)() if self.shape.sides == 2 else FourSidedBattle().battle
        kernels.set_up(self.battle, rules)
        self._nicknames = [""] * (self.shape.sides * self.shape.team_size)
        self._printer = Printer(self._names, self._nicknames, rules.hp_shown, self._timestamps)
        self._is_ready = bound(kernels.is_ready, self.battle)
        with using(self.battle):
            self.sides = list(each_side(self.battle))
        self._requests = [side.request for side in self.sides]

    def set_player(self, index: int, options: PlayerOptions) -> None:
        """Adds a player, or changes one's name or avatar. The last to join starts the battle."""
        joining = self._checked(index) not in self.players
        logged = {"name": options.name, "avatar": options.avatar, "rating": options.rating}
        if joining:
            team = bundled_pool(self.format.id).draw(options.seed) if options.team is None else options.team
            self.players[index] = Player(f"Player {index + 1}", "", team, self._add_team(index, team))
            logged["team"] = pack_team(team)  # also a drawn one, which Showdown would not get from the seed
        elif options.team is not None:
            raise ValueError(f"p{index + 1} already has a team")
        player = self.players[index]
        name, avatar = options.name or player.name, options.avatar or player.avatar
        if not joining and (name, avatar) == (player.name, player.avatar):
            return
        player.name, player.avatar, self._names[index] = name, avatar, name
        self.input_log.append(f">player p{index + 1} {to_json({key: value for key, value in logged.items() if value})}")
        self.lines.append(f"|player|p{index + 1}|{name}|{avatar}|{options.rating}")
        if joining and len(self.players) == len(self.sides):
            self.lines += format_lines(self.format, self.rated)
            with using(self.battle):
                self._play(kernels.start)
                if self.format.open_team_sheets:
                    self.show_team_sheets()

    def _add_team(self, index: int, team: Team) -> RequestWriter:
        # Only Showdown's validator knows a format's level limit; its simulator plays any.
        if self.shape.is_large or (is_large(team) and self.format.takes_large_teams):
            builds: Any = to_large_builds(team, MAX_LEVEL, *self.format.team_limits)
            if not self.shape.is_large:
                self._enlarge()
        else:
            builds = to_builds(team, max_level=MAX_LEVEL)
        kernels.add_team(self.battle, self.sides[index], builds, len(team))
        first = index * self.shape.team_size
        self._nicknames[first : first + len(team)] = map(display_name, team)
        with using(self.battle):
            return RequestWriter(self.battle, index, team)

    def _enlarge(self) -> None:
        """Moves to a large variant. A team that has arrived keeps the genders that were drawn for it."""
        old = self.battle
        self._set_up(large_variant(self.format.variant))
        for index, player in self.players.items():
            player.requests = self._add_team(index, player.team)
            for place in range(len(player.team)):
                self.battle.mons[index * LARGE_SIZE + place].gender = old.mons[index * TEAM_SIZE + place].gender
        self.battle.rng = old.rng

    def _checked(self, index: int) -> int:
        if index >= len(self.sides):
            raise ValueError(f"{self.format.id} has no p{index + 1}")
        return index

    def _all_sides(self) -> list[Side]:
        return [self._side(side.index) for side in self.sides]

    def player(self, index: int) -> Player:
        if self._checked(index) not in self.players:
            raise ValueError(f"p{index + 1} has not joined; send `>player p{index + 1} {{}}` first")
        return self.players[index]

    def _side(self, index: int) -> Side:
        self.player(index)
        return self.sides[index]

    def choose(self, index: int, text: str) -> None:
        battle, side = self.battle, self._side(index)
        reasons = make_choice(battle, side, text, self._nicknames)
        if side.choice.unannounced_struggles:
            self._announce_struggles(side)
        if reasons is not None:
            self._refuse(side, reasons)
        else:
            self._commit_if_ready()

    def _commit_if_ready(self) -> None:
        if self._is_ready():
            choices = [choice_text(self.battle, each) for each in self.sides]
            self.input_log += [f">p{number} {choice}" for number, choice in enumerate(choices, 1) if choice]
            for player in self.players.values():
                player.requests.kept_side = ""
            self._play(kernels.commit)
        elif self.format.rules.no_cancel:
            for side in self.sides:
                side.choice.cant_undo = side.choice.cant_undo or kernels.has_chosen(self.battle, side)

    def _announce_struggles(self, side: Side) -> None:
        for mon in members(self.battle, slot_group(side)):
            if side.choice.unannounced_struggles >> mon.position & 1:
                self._refusals.append((side.index, f"|-activate|{self._printer.token_text(who(mon))}|move: Struggle"))
        side.choice.unannounced_struggles = 0

    def undo(self, index: int) -> None:
        side = self._side(index)
        if side.request.phase != Phase.WAIT and not undo_choice(self.battle, side):
            self._refuse(side, [CANT_UNDO])

    def _refuse(self, side: Side, reasons: list[str]) -> None:
        for number, reason in enumerate(reasons, 1):
            kind = "Unavailable" if side.request.unsent and number == len(reasons) else "Invalid"
            self._refusals.append((side.index, f"|error|[{kind} choice] {reason}"))

    def force_end(self, winner: int, line: str) -> None:
        self._all_sides()
        self.input_log.append(line)
        self._play(kernels.finish, winner)

    def force_win(self, index: int) -> None:
        self.force_end(win_for(self._checked(index)), f">forcewin p{index + 1}")

    def force_loss(self, index: int) -> None:
        side, line = self._all_sides()[self._checked(index)], f">forcelose p{index + 1}"
        if not self.shape.is_free_for_all:
            self.force_end(win_for(index ^ (3 if self.shape.is_multi else 1)), line)
            return
        self.input_log.append(line)
        if side.left and not is_over(self.battle):
            was_asked = side.request.phase != Phase.WAIT
            self._keep_requests(index)
            self._play(kernels.forfeit, side)
            if was_asked and not is_over(self.battle):
                self._refusals.append((index, f"|request|{self._request_text(index)}"))
                self._commit_if_ready()

    def _keep_requests(self, quitter: int) -> None:
        """A forfeit can change the others' Pokémon. A request that is sent again still shows them as they were."""
        for index, player in self.players.items():
            writer = player.requests
            writer.kept_side = "" if index == quitter else writer.kept_side or writer.side_text(player.name_in_request)

    def tiebreak(self) -> None:
        """More Pokémon left wins, then the larger share of HP, then more HP."""
        standings = [self._standing(side) for side in self._all_sides()]
        if not is_over(self.battle):
            best = max(standings)
            self.lines.append("|message|A tiebreak decides the battle.")
            self.force_end(Winner.TIE if standings.count(best) > 1 else win_for(standings.index(best)), ">tiebreak")

    def _standing(self, side: Side) -> tuple[int, float, int]:
        mons, share = list(party(self.battle, side)), 0.0
        for mon in mons:  # `sum` rounds better than Showdown does
            share += mon.hp / mon.max_hp
        return sum(not mon.fainted for mon in mons), share * 100 / 6, sum(mon.hp for mon in mons)

    def reseed(self, seed: str) -> None:
        set_seed(self.battle.rng, seed)
        self.input_log.append(f">reseed {current_seed(self.battle.rng)}")
        self.lines.append("|message|The battle has a new seed.")

    def show_team_sheets(self) -> None:
        sides = self._all_sides()
        if not self.battle.turn:
            self.lines += [team_sheet_line(self.battle, side, self.players[side.index].team) for side in sides]

    def _play(self, kernel: Callable[..., None], *arguments: object) -> None:
        records = _SCRATCH.records
        records.count, records.move_line = 0, 0
        kernel(self.battle, records, *arguments)
        if not self.battle.fault:
            self.lines += self._printer.lines(records)
        for player in self.players.values():
            player.name_in_request = player.name

    def _request_text(self, index: int) -> str:
        player, partner = self.players[index], self.players[index ^ 2] if self.shape.is_multi else None
        return player.requests.text(
            player.name_in_request, partner.requests.side_text(partner.name_in_request, True) if partner else ""
        )

    def news(self, requests_for: Container[int] = range(4)) -> News:
        """What has happened since the last call. Other players' requests are dropped unwritten."""
        news = News(self._refusals, self.lines, [])
        self._refusals, self.lines = [], []
        for index, request in enumerate(self._requests):
            if request.unsent and index in requests_for:
                news.requests.append((index, f"|request|{self._request_text(index)}"))
            request.unsent = False
        return news

    def messages(self, *, update_only: bool = False) -> list[str]:
        """The news as Showdown's stream gives it."""
        news = self.news(() if update_only else range(4))
        messages = ["\n".join(["update", *news.lines])] if news.lines else []
        if not update_only:
            messages = [*_side_updates(news.refusals), *messages, *_side_updates(news.requests)]
        if is_over(self.battle) and not self._end_sent and not update_only:
            self._end_sent = True
            messages.append(f"end\n{to_json(self._summary())}")
        return messages

    def _summary(self) -> dict[str, object]:
        players, winner = sorted(self.players.items()), self.battle.winner
        return {
            "winner": "" if winner == Winner.TIE else self.players[winning_side(winner)].name,
            "seed": self.seed,
            "turns": self.battle.turn,
            **{f"p{index + 1}": player.name for index, player in players},
            **{f"p{index + 1}team": json.loads(team_to_json(player.named_team())) for index, player in players},
            "score": [side.left for side in self.sides],
            "inputLog": self.input_log,
        }
