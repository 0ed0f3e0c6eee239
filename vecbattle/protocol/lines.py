"""Prints records as Showdown's protocol lines."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vecbattle.dex.formats import Preview
from vecbattle.dex.ids import (
    FIRST_ABILITY,
    FIRST_CONDITION,
    FIRST_ITEM,
    FIRST_SPECIES,
    GENDER_LETTERS,
    NAMES,
    SHOWDOWN_IDS,
    STAT_IDS,
    TYPE_NAMES,
    Gender,
)
from vecbattle.dex.layout import TYPE_BITS
from vecbattle.dex.mechanics import HpShown
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.state.records import LINE_NAMES, TOKEN_SHIFT, WORDS, Line, Log, Token
from vecbattle.tracking.bars import bar_length, full_bar

_WORD_TEXTS = tuple(WORDS.values())
_PAYLOAD_MASK = (1 << TOKEN_SHIFT) - 1
_PREVIEW_MASKS: dict[int, str] = {
    Preview.TRUE_FORMES: "(Zacian|Zamazenta)$",
    Preview.OWN_TEAM: "Xerneas.*|(Zacian|Zamazenta)$",
}
_TIME, _HEALTH, _ONLY_FOR = int(Line.TIME), int(Token.HEALTH), int(Token.ONLY_FOR)
_PLAYER_NAMES = {Token.SIDE, Token.PLAYER_NAME}  # a player may be renamed


def full_name(effect: int) -> str:
    """With its kind in front, as in `item: Leftovers`. A condition has none."""
    kind = "move: " if effect < FIRST_ABILITY else "ability: " if effect < FIRST_ITEM else "item: "
    if effect > FIRST_CONDITION:
        kind = "pokemon: " if effect > FIRST_SPECIES else ""
    return kind + NAMES[effect]


def _shown_hp(hp: int, max_hp: int, shown: int) -> str:
    if shown == HpShown.EXACT:
        return f"{hp}/{max_hp}"
    if shown == HpShown.PERCENT:
        return f"{min(-(-100 * hp // max_hp), 100 if hp == max_hp else 99)}/100"
    full, length, colour = full_bar(shown), bar_length(hp, max_hp, shown), ""
    if shown != HpShown.PIXELS and length in (full // 5, full // 2):
        colour = "g" if 2 * hp > max_hp else "y" if 5 * hp > max_hp else "r"
    return f"{length}/{full}{colour}"


def health_text(hp: int, max_hp: int, status: int, shown: int = HpShown.EXACT) -> str:
    if not hp:
        return "0 fnt"
    return f"{_shown_hp(hp, max_hp, shown)} {NAMES[status]}" if status else _shown_hp(hp, max_hp, shown)


def _health(token: int, shown: int) -> str:
    return health_text(token & 0xFFFFF, token >> 20 & 0xFFFFF, token >> 40 & 0x1FFF, shown)


def details_text(name: str, level: int, gender: int, shiny: bool = False, tera_type: int = 0) -> str:
    parts = [
        name,
        f"L{level}" if level != 100 else "",
        GENDER_LETTERS[gender] if gender != Gender.NONE else "",
        "shiny" if shiny else "",
        f"tera:{TYPE_NAMES[tera_type]}" if tera_type else "",
    ]
    return ", ".join(filter(None, parts))


def previewed_name(species: str, preview: int = Preview.MASKED_FORMES) -> str:
    """Team preview does not tell some species' formes apart."""
    return re.sub(
        _PREVIEW_MASKS.get(preview, MECHANICS.preview_masks), lambda masked: masked[0].split("-")[0] + "-*", species
    )


def _details(payload: int, preview: bool) -> str:
    name, level, gender = NAMES[payload & 0x1FFF], payload >> 13 & 0x3FFF, payload >> 27 & 3
    if not preview:
        return details_text(name, level, gender, bool(payload >> 29 & 1), payload >> 30)
    shiny = MECHANICS.preview_shows_shiny and payload >> 30 != Preview.OWN_TEAM and bool(payload >> 29 & 1)
    return details_text(previewed_name(name, payload >> 30), level, gender, shiny)


def _fields(packed: int, bits: int) -> Iterator[int]:
    while packed:
        yield packed & (1 << bits) - 1
        packed >>= bits


def _place_name(place: int) -> str:
    side, slot = divmod(place, SHAPE.places)
    return f"p{side + 1}{'abc'[slot + side // 2]}"


def type_names(packed: int) -> list[str]:
    return [TYPE_NAMES[one] for one in _fields(packed, TYPE_BITS)]


@dataclass
class Printer:
    """Knows the names that records leave out."""

    players: Sequence[str]
    nicknames: Sequence[str]  # by id, counted from 0
    hp_shown: int
    timestamps: bool = False
    _texts: dict[int, str] = field(default_factory=dict, init=False)  # of the tokens met so far

    def lines(self, log: Log) -> list[str]:
        """A line with HP in it comes as Showdown's three: `|split|`, the owner's version and everyone else's."""
        lines: list[str] = []
        for record in log.records[: log.count]:
            if (line := record.line) == _TIME:
                lines += [f"|t:|{int(time.time())}"] if self.timestamps else []
            elif line:
                lines += self._print(LINE_NAMES[line], record.tokens[: record.count])
        return lines

    def _print(self, name: str, tokens: list[int]) -> list[str]:
        if tokens and tokens[-1] >> TOKEN_SHIFT == _ONLY_FOR:
            return [f"|split|p{(tokens[-1] & 3) + 1}", *self._print(name, tokens[:-1]), ""]
        fields, health = ["", name], 0
        for token in tokens:
            if (text := self._texts.get(token)) is None:
                kind = token >> TOKEN_SHIFT
                if kind == _HEALTH:
                    health, place, text = token, len(fields), _health(token, HpShown.EXACT)
                else:
                    text = self.token_text(token)
                    if kind not in _PLAYER_NAMES:
                        self._texts[token] = text
            fields.append(text)
        if not health:
            return ["|".join(fields)]
        secret, fields[place] = "|".join(fields), _health(health, self.hp_shown)
        return [f"|split|p{(health >> 53 & 3) + 1}", secret, "|".join(fields)]

    def _ident(self, payload: int) -> str:
        slot, mon_id = divmod(payload, 1 << SHAPE.id_bits)
        return f"p{(mon_id - 1) // SHAPE.team_size + 1}{('', 'a', 'b', 'c')[slot]}: {self.nicknames[mon_id - 1]}"

    def token_text(self, token: int) -> str:
        payload = token & _PAYLOAD_MASK
        match kind := token >> TOKEN_SHIFT:
            case Token.MON:
                return self._ident(payload)
            case Token.NAME:
                return NAMES[payload]
            case Token.WORD:
                return _WORD_TEXTS[payload]
            case Token.NUMBER:
                return str(payload - (payload >> TOKEN_SHIFT - 1 << TOKEN_SHIFT))
            case Token.TITLED:
                return full_name(payload) if payload < FIRST_CONDITION else f"move: {NAMES[payload]}"
            case Token.FROM:
                return f"[from] {full_name(payload)}"
            case Token.FROM_NAME:
                return f"[from] {NAMES[payload]}"
            case Token.ID:
                return SHOWDOWN_IDS[payload]
            case Token.FROM_ID:
                return f"[from] {SHOWDOWN_IDS[payload]}"
            case Token.BLOCK_TAG:
                return f"[block] {NAMES[payload]}"
            case Token.TYPED_MOVE:
                return f"{NAMES[payload & 0x1FFF]} {TYPE_NAMES[payload >> 13]}"
            case Token.MOVE_TAG:
                return f"[move] {NAMES[payload]}"
            case Token.ABILITY_TAG:
                return f"[ability] {NAMES[payload]}"
            case Token.OF:
                return f"[of] {self._ident(payload)}"
            case Token.OF_NAME:
                return f"[of] {self.nicknames[payload - 1]}"
            case Token.WISHER:
                return f"[wisher] {self.nicknames[payload - 1]}"
            case Token.SIDE:
                return f"p{payload + 1}: {self.players[payload]}"
            case Token.PLAYER_ID:
                return f"p{payload + 1}"
            case Token.PLAYER_NAME:
                partners = self.players[payload ^ 2 : (payload ^ 2) + 1] if SHAPE.is_multi else ()
                return " & ".join([self.players[payload], *partners])
            case Token.DETAILS | Token.PREVIEW:
                return _details(payload, kind == Token.PREVIEW)
            case Token.TYPES:
                return "/".join(type_names(payload))
            case Token.Z_NAME:
                return f"Z-{NAMES[payload]}"
            case Token.Z_ANIMATION:
                return f"[anim]{NAMES[payload]}"
            case Token.STAT:
                return STAT_IDS[payload]
            case Token.SPREAD:
                return "[spread] " + ",".join(_place_name(place - 1) for place in _fields(payload, 4))
            case _:
                return f"[anim] {NAMES[payload & 0x1FFF]} {TYPE_NAMES[payload >> 13]}"
