"""Numbers for the names in a log, which may come from any generation or mod."""

from vecbattle.dex.ids import FIRST_ABILITY, FIRST_ITEM, FIRST_SPECIES, NAMES, SHOWDOWN_IDS, to_id
from vecbattle.protocol.reading_lines import KINDS, LineParser, ProtocolError
from vecbattle.tracking.roster import NICKNAME_SHIFT
from vecbattle.tracking.state import UNKNOWN_ABILITY, UNKNOWN_ITEM, UNKNOWN_MOVE, UNKNOWN_SPECIES

_RANGES = {
    "move": range(1, UNKNOWN_MOVE),
    "ability": range(FIRST_ABILITY + 1, UNKNOWN_ABILITY),
    "item": range(FIRST_ITEM + 1, UNKNOWN_ITEM),
    "pokemon": range(FIRST_SPECIES + 1, UNKNOWN_SPECIES),
}
_NICKNAME_LIMIT = 0xFFFF


class OpenParser(LineParser):
    """Gives a name that the dex lacks one of the ids that the dex leaves free, and numbers nicknames."""

    def __init__(self, slots: int) -> None:
        super().__init__(slots)
        self.names, self.nicknames = list(NAMES), [""]  # by number
        self._free = {kind: (each for each in ids if not SHOWDOWN_IDS[each]) for kind, ids in _RANGES.items()}
        self._given: dict[tuple[str, str], int] = {}

    def id_of(self, kind: str, name: str) -> int:
        return KINDS[kind].get(to_id(name)) or self.unknown_effect(kind, name)

    def species(self, name: str) -> int:
        if species := self.id_of("pokemon", name.removesuffix("-*")):
            return species
        raise ProtocolError("the species has no name, or the log has too many")

    def unknown_effect(self, kind: str, name: str) -> int:
        if kind and name and (kind, name) not in self._given and (free := next(self._free[kind], 0)):
            self._given[kind, name], self.names[free] = free, name
        return self._given.get((kind, name), 0)

    def nickname_bits(self, name: str) -> int:
        if ("nickname", name) not in self._given and len(self.nicknames) <= _NICKNAME_LIMIT:
            self._given["nickname", name] = len(self.nicknames)
            self.nicknames.append(name)
        return self._given.get(("nickname", name), 0) << NICKNAME_SHIFT
