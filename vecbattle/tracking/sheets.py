"""Open team sheets in a battle that is played here. On a server they come as `|showteam|` lines."""

from vecbattle.dex.ids import Item, Move, Species
from vecbattle.engine.state.battle import Battle, mon_at
from vecbattle.engine.state.records import Line, Log
from vecbattle.jit import compiled, copy, inlined, scratch
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE, Build
from vecbattle.tracking.roster import show_sheet
from vecbattle.tracking.state import View
from vecbattle.tracking.tracker import track_record


@inlined
def _crown(sheet: Build, species: int, signature: int) -> None:
    sheet.species = species
    for slot in range(MOVE_SLOTS):
        if sheet.moves[slot] == Move.IRON_HEAD:
            sheet.moves[slot] = signature


@compiled(cold=True)
def show_sheets(view: View, battle: Battle, log: Log) -> None:
    """Comes before a battle's first `track_log`.

    That log may run on past team preview, so the preview's lines are read here and withdrawn.
    """
    for index in range(log.count):
        if log.records[index].line == Line.TEAMPREVIEW:
            break
        track_record(view, log.records[index], 0)
        log.records[index].line = 0
    sheet = scratch(Build)
    for side in range(len(view.teams)):
        for place in range(view.teams[side].count):
            copy(sheet, mon_at(battle, side * TEAM_SIZE + place + 1).build)
            if sheet.species == Species.ZACIAN and sheet.item == Item.RUSTED_SWORD:
                _crown(sheet, Species.ZACIAN_CROWNED, Move.BEHEMOTH_BLADE)
            elif sheet.species == Species.ZAMAZENTA and sheet.item == Item.RUSTED_SHIELD:
                _crown(sheet, Species.ZAMAZENTA_CROWNED, Move.BEHEMOTH_BASH)
            if battle.rules.terastal_clause:
                sheet.tera_type = 0
            show_sheet(view.teams[side], place, sheet)
