"""Puts a set in the forme that it has before a battle, and checks what that forme needs."""

from collections.abc import Iterator

from vecbattle.dex.ids import Stat, to_id
from vecbattle.teams.legality.facts import facts
from vecbattle.teams.legality.members import TeamMember

_BY_ABILITY = {("Greninja", "Battle Bond"): "Greninja-Bond", ("Rockruff", "Own Tempo"): "Rockruff-Dusk"}
_BY_ITEM = {
    ("groudon", "Red Orb"): "groudonprimal",
    ("kyogre", "Blue Orb"): "kyogreprimal",
    ("zacian", "Rusted Sword"): "zaciancrowned",
    ("zamazenta", "Rusted Shield"): "zamazentacrowned",
}
_NECROZMA_MOVES = {"sunsteelstrike": "Necrozma-Dusk-Mane", "moongeistbeam": "Necrozma-Dawn-Wings"}
_CROWNED_MOVES = {"zaciancrowned": "behemothblade", "zamazentacrowned": "behemothbash"}  # Iron Head, out of battle
_OTHER_HOOPAS_MOVE = {"hoopa": "hyperspacefury", "hoopaunbound": "hyperspacehole"}


def _unmet_needs(member: TeamMember) -> Iterator[str]:
    species = member.species
    if (items := species.get("requiredItems")) and member.given.item not in items:
        yield f"{member.name} must hold {' or '.join(items)} to be in that forme."
    if (move := species.get("requiredMove")) and to_id(move) not in member.moves:
        yield f"{member.name} must know {move} to be in that forme."


def _leave_battle_forme(member: TeamMember) -> Iterator[str]:
    origins = member.species["battleOnly"]
    if (ability := member.species.get("requiredAbility", member.ability)) != member.ability:
        yield f"{member.name} must have {ability} to be in that forme."
    fused = [forme for move, forme in _NECROZMA_MOVES.items() if move in member.moves]
    if isinstance(origins, str):
        member.become(origins)
    elif member.species["id"] == "necrozmaultra" and len(fused) == 1:
        member.become(fused[0])
        member.ability = "Prism Armor"
    else:
        yield f"{member.name} must be given in the forme that it starts in: {' or '.join(origins)}."


def _unown_letter(ivs: tuple[int, ...]) -> str:
    """In Gen 2 it comes from the two middle bits of each DV."""
    stats = (Stat.SPA, Stat.SPE, Stat.DEF, Stat.ATK)
    return chr(ord("A") + sum((ivs[stat] >> 2 & 3) << 2 * place for place, stat in enumerate(stats)) // 10)


def _settle(member: TeamMember) -> Iterator[str]:
    given, gen = member.species, member.rules.gen
    family = given["baseSpecies"]
    if family == "Terapagos":
        member.become(family)
        member.ability = "Tera Shift"
        return
    yield from _unmet_needs(member)
    if "battleOnly" in given:
        yield from _leave_battle_forme(member)
    elif (forced := member.item.get("forcedForme", "")).startswith(f"{given['name']}-") and given["name"] == family:
        member.become(forced)
    if given["id"] == "keldeo" and "secretsword" in member.moves and gen >= 8:
        member.become("Keldeo-Resolute")
    if forme := _BY_ABILITY.get((family, member.ability)):
        member.become(forme)
    member.moves = ["ironhead" if move == _CROWNED_MOVES.get(given["id"]) else move for move in member.moves]
    if gen >= 9 and (move := _OTHER_HOOPAS_MOVE.get(given["id"], "")) in member.moves:
        yield f"{member.name} forgets {member.move_name(move)} when it takes that forme."
    if family == "Zygarde" and member.given.item == "Zygardite" and member.ability != "Power Construct":
        yield f"{member.name} must have Power Construct to use Zygardite."
    if family == "Unown" and gen == 2 and (letter := _unown_letter(member.given.ivs)) != given.get("forme", "A"):
        yield f"{member.name} has the DVs of the letter {letter}."


def _final_forme(member: TeamMember) -> str:
    rules, species = member.rules, member.species
    if mega := member.item.get("megaStone", {}).get(species["name"]):
        return to_id(mega)
    if species["id"] == "rayquaza" and "dragonascent" in member.moves and not rules.has("megarayquazaclause"):
        return "rayquazamega" if rules.gen <= 7 or rules.allows("tag:past") else "rayquaza"
    return _BY_ITEM.get((species["id"], member.given.item), str(species["id"]))


def _settle_hacked(member: TeamMember) -> Iterator[str]:
    """Hackmons takes most formes as they are, but not those that the games would change back."""
    species = member.species
    stays = "isMega" in species or "isPrimal" in species or species["id"] in ("greninjaash", "necrozmaultra")
    if "battleOnly" in species and not stays and not member.rules.allows(f"pokemon:{species['id']}"):
        yield from _unmet_needs(member)
        member.become(species["battleOnly"] if isinstance(species["battleOnly"], str) else species["battleOnly"][0])
    if species["baseSpecies"] == "Xerneas" and member.ability != "Fairy Aura":
        yield f"{member.name} must have Fairy Aura."


def settle_forme(member: TeamMember) -> list[str]:
    """Changes the member, and gives the problems."""
    problems: list[str] = []
    if member.rules.has("obtainableformes"):
        problems += _settle(member)
        member.final_forme = facts(member.rules.mod, "species", _final_forme(member))
    if member.rules.has("hackmonsformelegality"):
        problems += _settle_hacked(member)
    return problems
