"""The engine reports in records, never in text. A record is one protocol line: its kind, then a token for each field.

A token is a `Token` kind above a 56-bit payload. Kind 0 is an effect's bare name, so an effect id is a token as it is.
"""

from enum import IntEnum, auto
from typing import Annotated

from vecbattle.dex.ids import STAT_IDS
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Mon
from vecbattle.jit import I32, I64, Array, Constants, Struct, inlined

TOKEN_SHIFT = 56
TOKEN_LIMIT = 11
RECORD_LIMIT = 1024  # Showdown itself gives up on a step of over 1,000 lines


class Line(Constants):
    """`Line.SWITCH` for `|switch|`, `Line.SIDESTART` for `|-sidestart|`, and so on. 0 is a line that was withdrawn."""


LINE_NAMES = (
    "",
    "",
    *"""t: cant clearpoke detailschange drag faint message move poke replace start swap switch teampreview teamsize tie
    turn upkeep win -ability -activate -anim -block -boost -burst -candynamax -center -clearallboost -clearboost
    -clearnegativeboost -clearpositiveboost -combine -copyboost
    -crit -curestatus -cureteam
    -damage -end -endability -enditem -fail -fieldactivate -fieldend -fieldstart -formechange -heal
    -hitcount -immune -invertboost -item -mega -miss -mustrecharge
    -notarget -nothing -ohko -prepare -primal -resisted -setboost -sethp -sideend
    -sidestart -singlemove -singleturn -start -status -supereffective -swapboost -swapsideconditions -terastallize
    -transform -unboost -waiting -weather -zbroken -zpower""".split(),
)
for _number, _name in enumerate(LINE_NAMES[1:], 1):
    setattr(Line, {"": "BLANK", "t:": "TIME", "start": "BATTLE_START"}.get(_name, _name.lstrip("-").upper()), _number)


class Token(IntEnum):
    NAME = 0  # Protect
    ID = auto()  # protect
    TITLED = auto()  # move: Protect
    FROM = auto()  # [from] item: Leftovers
    FROM_NAME = auto()  # [from] U-turn
    FROM_ID = auto()  # [from] drain
    BLOCK_TAG = auto()  # [block] Toxic
    MOVE_TAG = auto()  # [move] Pluck
    ABILITY_TAG = auto()  # [ability] Levitate
    MON = auto()  # p1a: Pikachu
    OF = auto()  # [of] p1a: Pikachu
    OF_NAME = auto()  # [of] Pikachu
    WISHER = auto()  # [wisher] Pikachu
    SIDE = auto()  # p1: Alice
    PLAYER_ID = auto()  # p1
    PLAYER_NAME = auto()  # Alice
    HEALTH = auto()  # 75/100 brn
    DETAILS = auto()  # Pikachu, L88, F, tera:Water
    PREVIEW = auto()  # details, less what team preview hides
    NUMBER = auto()
    TYPES = auto()  # Fire/Flying
    STAT = auto()  # atk
    SPREAD = auto()  # [spread] p2a,p2b
    TYPED_MOVE = auto()  # Hidden Power Ice
    ANIMATION = auto()  # [anim] Tera Blast Fire
    Z_NAME = auto()  # Z-Splash
    Z_ANIMATION = auto()  # [anim]Splash
    ONLY_FOR = auto()  # no field: the side that alone is sent the line
    WORD = auto()


class Word(Constants):
    """Fixed fields, as ready tokens: `Word.SILENT` for `[silent]`. Numbered ones follow each other."""


WORDS = {
    "EMPTY": "",
    **{
        tag.upper(): f"[{tag}]"
        for tag in """broken consumed damage eat fail fatigue forme fromitem heavy interrupt miss msg notarget ohko
        partiallytrapped premajor silent source still upkeep weak weaken zeffect""".split()
    },
    **{
        word.upper(): word
        for word in "boost flinch heal item mail none nopp null recharge trapped typeadd typechange unboost".split()
    },
    **{f"PERISH_{count}": f"perish{count}" for count in range(5)},
    **{f"STOCKPILE_{count}": f"stockpile{count}" for count in range(4)},
    **{f"FALLEN_{count}": f"fallen{count or 'undefined'}" for count in range(6)},
    **{f"PROTOSYNTHESIS_{stat.upper()}": f"protosynthesis{stat}" for stat in STAT_IDS[:6]},
    **{f"QUARK_DRIVE_{stat.upper()}": f"quarkdrive{stat}" for stat in STAT_IDS[:6]},
    "TOXIC_COUNTER": "Toxic counter",
    "ATTACK": "Attack",
    "DEFENSE": "Defense",
    "GMAX": "Gmax",
    "AS_ONE": "As One",
    "DELTA_STREAM": "Delta Stream",
    "ATK_SPA": "atk, spa",
    "DEF_SPD": "def, spd",
    "FROM_GEM": "[from] gem",
    "FROM_COPYVOLATILE": "[from] copyvolatile",
    "FROM_STEALEAT": "[from] stealeat",
    "ALL_OUT": "[anim] Fickle Beam All Out",
    "PHYSICAL_SIDE_ARM": "[anim] Shell Side Arm Physical",
    "SPECIAL_SIDE_ARM": "[anim] Shell Side Arm Special",
    "FREEZE_CLAUSE": "Freeze Clause: only one foe may be frozen at a time.",
    "SLEEP_CLAUSE": "Sleep Clause: only one foe may be put to sleep at a time.",
    "TURN_LIMIT": "The battle is a tie after 1,000 turns.",
    "ENDLESS_BATTLE": "Endless Battle Clause: this battle could go on for ever.",
}
for _number, _name in enumerate(WORDS):
    setattr(Word, _name, Token.WORD << TOKEN_SHIFT | _number)


class Record(Struct):
    line: I32
    count: I32
    tokens: Annotated[Array[I64], TOKEN_LIMIT]


class Log(Struct):
    """Its reader empties it between steps, by setting both counters to 0."""

    count: I32
    move_line: I32  # the latest move's record, counted from 1, which later events still amend
    records: Annotated[Array[Record], RECORD_LIMIT]


@inlined
def token(kind: int, payload: int) -> int:
    return kind << TOKEN_SHIFT | payload


@inlined
def titled(effect: int) -> int:
    """A condition is titled as the move that it is named after."""
    return token(Token.TITLED, effect)


@inlined
def because(cause: int) -> int:
    return token(Token.FROM, cause) if cause else 0


@inlined
def _ident(mon: Mon) -> int:
    """The id whose name it goes by, then its slot counted from 1, or 0 off the field."""
    slot = mon.position + (mon.side >> 1 if SHAPE.sides > 2 else 0)
    return (mon.illusion or mon.id) | (slot + 1 if mon.is_active else 0) << SHAPE.id_bits


@inlined
def who(mon: Mon) -> int:
    return token(Token.MON, _ident(mon)) if mon.id else 0


@inlined
def of(mon: Mon) -> int:
    return token(Token.OF, _ident(mon)) if mon.id else 0


@inlined
def on_side(side: int) -> int:
    return token(Token.SIDE, side)


@inlined
def number(value: int) -> int:
    return token(Token.NUMBER, value & (1 << TOKEN_SHIFT) - 1)


@inlined
def typing(types: int) -> int:
    return token(Token.TYPES, types)


@inlined
def stat_name(stat: int) -> int:
    return token(Token.STAT, stat)


@inlined
def health(mon: Mon) -> int:
    """HP in 20 bits, maximum HP in 20, the status in 13, then the side."""
    return token(Token.HEALTH, mon.hp | mon.max_hp << 20 | mon.status << 40 | mon.side << 53)


@inlined
def details(mon: Mon, species: int, level: int, tera_type: int = 0, kind: int = Token.DETAILS) -> int:
    """The species in 13 bits, the level in 14, the gender in 2, shininess in 1, then the Tera type or a `Preview`."""
    looks = mon.gender << 27 | int(mon.build.shiny) << 29
    return token(kind, DEX.species[species].shown_as | level << 13 | looks | tera_type << 30)
