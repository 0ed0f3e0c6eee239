"""The tables of Mega Evolution, Z-Moves and Dynamax. They stand apart from the dex, as few turns read them."""

from enum import IntEnum
from typing import Annotated

from vecbattle.dex.files import table
from vecbattle.dex.ids import EFFECT_LIMIT, FIRST_ABILITY, ITEM_IDS, MOVE_IDS, SPECIES_IDS, TYPE_IDS, to_id
from vecbattle.dex.layout import TYPE_COUNT
from vecbattle.dex.stages import pack_stages
from vecbattle.dex.tables import Entry, is_playable
from vecbattle.dex.variants import active_mod, mechanics_of
from vecbattle.jit import I16, I64, U8, Array, Flag, Struct, per_variant

STONES_PER_SPECIES = 2


class ZEffect(IntEnum):
    """What Z-Power adds to a status move, if not stat stages. The names are Showdown's."""

    NONE, CLEARNEGATIVEBOOST, CRIT2, CURSE, HEAL, HEALREPLACEMENT, REDIRECT = range(7)


class MoveGimmicks(Struct):
    z_stages: I64
    z_effect: U8
    z_power: U8
    max_power: U8


class CrystalData(Struct):
    """A Z-Crystal works either on every move of a type, or on one move."""

    type: U8
    base_move: I16
    z_move: I16


class SpeciesGimmicks(Struct):
    stones: Annotated[Array[I16], STONES_PER_SPECIES]
    mega_formes: Annotated[Array[I16], STONES_PER_SPECIES]
    required_item: I16
    own_crystal: I16  # one that only some species can use
    gigantamax_move: I16
    is_transcended: Flag  # a Mega, a Primal or Ultra Necrozma
    cannot_dynamax: Flag


class Gimmicks(Struct):
    moves: Annotated[Array[MoveGimmicks], FIRST_ABILITY]
    crystals: Annotated[Array[CrystalData], EFFECT_LIMIT]
    species: Annotated[Array[SpeciesGimmicks], EFFECT_LIMIT]
    z_moves: Annotated[Array[I16], TYPE_COUNT]  # by type
    max_moves: Annotated[Array[I16], TYPE_COUNT]


def _playable(mod: str, kind: str) -> dict[str, Entry]:
    return {key: entry for key, entry in table(f"{mod}/{kind}").items() if is_playable(entry)}


def _fill_moves(gimmicks: Gimmicks, mod: str) -> None:
    items = table(f"{mod}/items")
    for key, entry in _playable(mod, "moves").items():
        move, z_move = gimmicks.moves[MOVE_IDS[key]], entry.get("zMove", {})
        move.z_power, move.max_power = z_move.get("basePower", 0), entry.get("maxMove", {}).get("basePower", 0)
        move.z_stages, move.z_effect = (
            pack_stages(**z_move.get("boost", {})),
            ZEffect[z_move.get("effect", "none").upper()],
        )
        if "isZ" in entry and "zMoveType" in items[entry["isZ"]]:
            gimmicks.z_moves[TYPE_IDS[items[entry["isZ"]]["zMoveType"]]] = MOVE_IDS[key]
        if entry.get("isMax") is True and entry["category"] != "Status":
            gimmicks.max_moves[TYPE_IDS[entry["type"]]] = MOVE_IDS[key]


def _fill_crystals(gimmicks: Gimmicks, mod: str) -> None:
    for key, entry in _playable(mod, "items").items():
        crystal = gimmicks.crystals[ITEM_IDS[key]]
        crystal.type = TYPE_IDS.get(entry.get("zMoveType", ""), 0)
        if "zMoveFrom" in entry:
            crystal.base_move, crystal.z_move = MOVE_IDS[to_id(entry["zMoveFrom"])], MOVE_IDS[to_id(entry["zMove"])]
            for user in entry["itemUser"]:
                gimmicks.species[SPECIES_IDS[to_id(user)]].own_crystal = ITEM_IDS[key]


def _mega_forme(mod: str, formes: dict[str, str], holder: Entry) -> str | None:
    """`formes` is a stone's, by holder. Any of a family can use an old stone, and a new one goes by the forme first."""
    own = formes.get(holder["name"])
    if mechanics_of(mod).stones_fit_one_forme or (own and table(f"{mod}/species")[to_id(own)]["gen"] >= 9):
        return own
    shared = formes.get(holder["baseSpecies"])
    return shared if shared != holder["name"] else None


def _fill_species(gimmicks: Gimmicks, mod: str) -> None:
    stones_by_family: dict[str, list[Entry]] = {}
    for entry in _playable(mod, "items").values():
        for holder in list(entry.get("megaStone", ()))[:1]:
            stones_by_family.setdefault(table(f"{mod}/species")[to_id(holder)]["baseSpecies"], []).append(entry)
    for key, entry in _playable(mod, "species").items():
        species = gimmicks.species[SPECIES_IDS[key]]
        for place, stone in enumerate(stones_by_family.get(entry["baseSpecies"], ())):
            if forme := _mega_forme(mod, stone["megaStone"], entry):
                species.stones[place], species.mega_formes[place] = (
                    ITEM_IDS[to_id(stone["name"])],
                    SPECIES_IDS[to_id(forme)],
                )
        if "battleOnly" in entry and "requiredItems" in entry:
            species.required_item = ITEM_IDS[to_id(entry["requiredItems"][0])]
        if "canGigantamax" in entry:
            species.gigantamax_move = MOVE_IDS[to_id(entry["canGigantamax"])]
        species.is_transcended = "isMega" in entry or "isPrimal" in entry or entry.get("forme") == "Ultra"
        species.cannot_dynamax = "cannotDynamax" in entry


def _built(mod: str) -> Gimmicks:
    gimmicks = Gimmicks()
    _fill_moves(gimmicks, mod)
    _fill_crystals(gimmicks, mod)
    _fill_species(gimmicks, mod)
    return gimmicks


GIMMICKS = per_variant("gimmicks", lambda: _built(active_mod()))
