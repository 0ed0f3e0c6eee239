"""A record's fields by kind, so that their order, and any that are missing, do not matter."""

from typing import Annotated

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.groups import after_first, first_id
from vecbattle.engine.state.records import TOKEN_SHIFT, Record, Token
from vecbattle.jit import I64, Array, Struct, clear, compiled, inlined
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.places import NOWHERE, place_of
from vecbattle.tracking.state import View

_PAYLOAD_MASK = (1 << TOKEN_SHIFT) - 1


class Fields(Struct):
    """The payload of the first token of each kind, or 0. The Pokémon that a line is about is kept apart."""

    first: Annotated[Array[I64], len(Token)]
    subject: I64


@inlined
def read_fields(fields: Fields, record: Record) -> None:
    clear(fields)
    start = int(record.count > 0 and record.tokens[0] >> TOKEN_SHIFT == Token.MON)
    fields.subject = record.tokens[0] & _PAYLOAD_MASK if start else 0
    for index in range(record.count - 1, start - 1, -1):
        field = record.tokens[index]
        fields.first[field >> TOKEN_SHIFT] = field & _PAYLOAD_MASK


@inlined
def side_in(ident: int) -> int:
    return int(first_id(ident) > TEAM_SIZE) if SHAPE.sides == 2 else max(0, first_id(ident) - 1) // TEAM_SIZE


@inlined
def place_in(view: View, ident: int) -> int:
    """With four players, the letter of a side's only slot is b for p3 and p4."""
    letter = after_first(ident)
    return place_of(view, side_in(ident), letter - 1 if SHAPE.sides == 2 else 0) if letter else NOWHERE


@inlined
def occupied_place(view: View, ident: int) -> int:
    place = place_in(view, ident)
    return place if place != NOWHERE and view.spots[place].member else NOWHERE


@inlined
def effect_in(fields: Fields) -> int:
    """The effect that a line is about, with its kind in front or not."""
    return MEANINGS.of[fields.first[Token.TITLED] or fields.first[Token.NAME]].effect


@inlined
def name_in(fields: Fields) -> int:
    return MEANINGS.of[fields.first[Token.NAME]].effect


@inlined
def cause_in(fields: Fields) -> int:
    return MEANINGS.of[fields.first[Token.FROM] or fields.first[Token.FROM_NAME] or fields.first[Token.FROM_ID]].effect


@inlined
def name_at(record: Record, index: int) -> int:
    is_name = index < record.count and record.tokens[index] >> TOKEN_SHIFT in (Token.NAME, Token.ID)
    return MEANINGS.of[record.tokens[index] & _PAYLOAD_MASK].effect if is_name else 0


@compiled
def has_word(record: Record, word: int) -> bool:
    for index in range(record.count):
        if record.tokens[index] == word:
            return True
    return False


@inlined
def number_in(fields: Fields) -> int:
    """With its sign."""
    payload = fields.first[Token.NUMBER]
    return payload - (payload >> TOKEN_SHIFT - 1 << TOKEN_SHIFT)


@inlined
def word_in(fields: Fields) -> int:
    """The first fixed field, as `Word` has it."""
    return Token.WORD << TOKEN_SHIFT | fields.first[Token.WORD]
