"""Converts an input log by playing it. Nothing is guessed: each row is what a batch would have given."""

from vecbattle.actions.choosing import choose
from vecbattle.actions.legal import is_asked, picks_left
from vecbattle.actions.numbering import DEFAULT, PASS, Options, is_legal, move_action, paired, switch_action
from vecbattle.datasets.battles import ConvertedBattle, converted
from vecbattle.datasets.lines import LogParser, tell_all
from vecbattle.datasets.rows import BattleRows, Contents, Told, add_known_row
from vecbattle.dex.formats import narrow
from vecbattle.engine.state.battle import Act, Battle, Gimmick, Phase, Secrecy, Side
from vecbattle.engine.state.groups import in_slot, members
from vecbattle.jit import using
from vecbattle.observations.kernels import run_find_options, run_note_request
from vecbattle.protocol.choices import make_choice, move_parts
from vecbattle.protocol.logs import SavedBattle
from vecbattle.protocol.match import Match
from vecbattle.protocol.options import json_object
from vecbattle.protocol.piping import checked_line
from vecbattle.protocol.simulator import SIDES, Simulator, seen_by
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.sets import display_name
from vecbattle.tracking.own_team import forced_slot
from vecbattle.tracking.tracker import reset_views


def _without_secrets(battle: Battle, player: int) -> Battle:
    """A copy in which all that the request offers is allowed, since a mask follows the request."""
    trial = Battle.from_buffer_copy(battle)
    side = trial.sides[player]
    for slot in range(trial.rules.slots if side.request.phase == Phase.MOVE else 0):
        mon, offer = in_slot(trial, side, slot), side.request.slots[slot]
        if mon.id:
            mon.trapped = mon.trapped if offer.trapped else Secrecy.NO
            for move, disabled in zip(mon.moves, offer.disabled, strict=True):
                move.disabled = move.disabled if disabled else Secrecy.NO
    return trial


def _slot_action(battle: Battle, side: Side, slot: int, words: str) -> int:
    """Of a choice that the engine has taken."""
    action, offer = side.choice.actions[slot], side.request.slots[slot]
    if words in ("default", "auto") and action.kind == Act.MOVE and battle.rules.slots > 1:
        return DEFAULT  # it has no target
    if slot >= side.choice.count or action.kind == Act.PASS:
        return PASS
    if action.kind != Act.MOVE:
        return switch_action(battle, action.target)
    if (forced := forced_slot(in_slot(battle, side, slot), offer)) >= 0:
        return move_action(battle, forced)
    name, offered = move_parts(words.partition(" ")[2].strip())[0], list(offer.moves)
    # Gen 1 can turn a choice into a move that goes on.
    index = int(name) - 1 if name in tuple("1234") else offered.index(action.move) if action.move in offered else 0
    is_dynamaxed = offer.has_max_moves and not offer.gimmicks
    target = action.target_loc if battle.rules.slots > 1 else 0
    return move_action(battle, index, target, Gimmick.NONE if is_dynamaxed else action.gimmick)


class _Recorder:
    def __init__(self, match: Match, contents: Contents, room: int) -> None:
        self.match, self.format = match, narrow(match.format)
        self.rows, self.withdrawn = BattleRows(self.format, contents, room), set[int]()
        self._told, self._parser = Told(), LogParser(self.format)
        self._open: dict[int, range] = {}  # by player, the rows of a choice that can still be taken back
        reset_views(self._told.views, self.format.rules, True)

    def add_choice(self, player: int, text: str) -> range:
        """Before the battle is given it. One that no mask has adds no row."""
        match, first = self.match, self.rows.out.count
        battle, trial = Battle.from_buffer_copy(match.battle), _without_secrets(match.battle, player)
        names = [""] * (2 * TEAM_SIZE)
        names[player * TEAM_SIZE : player * TEAM_SIZE] = map(display_name, match.player(player).team)
        if text == "undo" or make_choice(trial, trial.sides[player], text, names) is not None:
            return range(0)
        side, slots = battle.sides[player], battle.rules.slots
        side.choice.count, side.choice.chosen_mons = 0, 0
        if side.request.phase == Phase.TEAM_PREVIEW:
            picks = [switch_action(trial, mon.id) for mon in members(trial, trial.sides[player].choice.chosen_mons)]
            steps = range(0, picks_left(battle, side, 0), slots)
            for step in steps:
                decision = paired(*picks[step : step + slots])
                add_known_row(battle, self.rows.out, self._told.views, self._told.history, player, decision)
                choose(battle, side, decision)
            return range(first, self.rows.out.count)
        parts, options = [part.strip() for part in text.split(",")], Options()
        parts += parts[-1:] * slots  # one `default` stands for all that are left
        actions = [_slot_action(trial, trial.sides[player], slot, parts[slot]) for slot in range(slots)]
        run_find_options(battle, player, options)
        actions = actions if actions[0] != DEFAULT and is_legal(options, *actions) else [DEFAULT] * slots
        run_note_request(self._told.views, battle, player)
        add_known_row(battle, self.rows.out, self._told.views, self._told.history, player, paired(*actions))
        return range(first, self.rows.out.count)

    def follow(self, player: int | None, added: range) -> None:
        """After the battle has been given a line."""
        battle, lines = self.match.battle, self.match.news(()).lines
        if player is not None and (added or is_asked(battle, battle.sides[player])):
            self.withdrawn.update(self._open.pop(player, ()))
            if not is_asked(battle, battle.sides[player]):
                self._open[player] = added
        if "|" in lines:
            self._open.clear()
        if lines:
            self._parser.read("\n".join(seen_by("spectator", lines)))
            tell_all(self._parser.log, self._told)


def _players_in(command: str, argument: str) -> dict[str, dict[str, object]]:
    if command == ">player":
        return {argument[:2]: json_object(command, argument[3:])}
    given = json_object(command, argument) if command == ">start" else {}
    return {side: given[side] for side in SIDES if isinstance(given.get(side), dict)}


def convert_input_log(saved: SavedBattle, name: str, contents: Contents) -> ConvertedBattle:
    lines = [(number, line) for number, line in enumerate(saved.text.split("\n"), 1) if line.startswith(">")]
    if (battles := sum(line.startswith(">start ") for _, line in lines)) > 1:
        raise ValueError(f"the input log holds {battles} battles; give each a file of its own")
    simulator, recorder, joined = Simulator(), None, dict[str, dict[str, object]]()
    for number, line in lines:
        command, _, argument = line.partition(" ")
        if command.startswith((">version", ">request")):
            continue
        try:
            joined = _players_in(command, argument) | joined
            if teamless := [side for side, options in joined.items() if options.get("team") is None]:
                raise ValueError(f"it leaves out {teamless[0]}'s team, which only Showdown can draw")
            player = SIDES.index(command[1:]) if command[1:] in SIDES and len(joined) == len(SIDES) else None
            added = range(0)
            if recorder and player is not None:
                with using(simulator.battle):
                    added = recorder.add_choice(player, argument)
            simulator.apply(checked_line(line))
            if simulator.match.shape.is_large:
                raise ValueError("a team has more than six Pokémon or four moves, which no observation has room for")
            with using(simulator.battle):
                recorder = recorder or _Recorder(simulator.match, contents, len(lines) + 2 * TEAM_SIZE)
                recorder.follow(player, added)
        except ValueError as error:
            raise ValueError(f"line {number} of the input log: {error}") from None
    if recorder is None or len(joined) < len(SIDES):
        raise ValueError("the input log does not start a battle between two players")
    columns = recorder.rows.columns([row for row in range(recorder.rows.out.count) if row not in recorder.withdrawn])
    names = [simulator.match.player(side).name for side in range(len(SIDES))]
    stated = [str(joined[side].get("rating")) for side in SIDES]
    ratings = [int(rating) if rating.isdecimal() and len(rating) < 5 else saved.rating for rating in stated]
    return converted(recorder.format, saved.id or name, columns, simulator.battle.winner, names, ratings)
