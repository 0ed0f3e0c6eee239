"""A record's fields by kind, so that their order, and any that are missing, do not matter."""

from typing import Annotated

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.groups import after_first, first_id
from vecbattle.engine.state.records import TOKEN_SHIFT, Record, Token
from vecbattle.jit import I64, Array, Struct, clear, compiled, inlined
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.effect_ids import named_effect
from vecbattle.tracking.places import NOWHERE, place_of
from vecbattle.tracking.state import View

_PAYLOAD_MASK = (1 << TOKEN_SHIFT) - 1
_USUAL_TOKENS = 4  # few lines have more
_NO_KIND = len(Token)  # takes what lies beyond a record's last token, and is never read


class Fields(Struct):
    """The payload of the first token of each kind, or 0. The Pokémon that a line is about is kept apart."""

    first: Annotated[Array[I64], len(Token) + 1]
    subject: I64


@inlined
def read_fields(fields: Fields, record: Record) -> None:
    clear(fields)
    start = int(record.count > 0) & int(record.tokens[0] >> TOKEN_SHIFT == Token.MON)
    fields.subject = (record.tokens[0] & _PAYLOAD_MASK) * start
    for index in range(record.count - 1, _USUAL_TOKENS - 1, -1):
        fields.first[record.tokens[index] >> TOKEN_SHIFT] = record.tokens[index] & _PAYLOAD_MASK
    # A loop of one length for all lines, since a processor cannot guess where one that varies will end.
    for index in range(_USUAL_TOKENS - 1, -1, -1):
        field, counts = record.tokens[index], int(index >= start) & int(index < record.count)
        fields.first[field >> TOKEN_SHIFT if counts else _NO_KIND] = field & _PAYLOAD_MASK


@inlined
def read_plain_fields(fields: Fields, record: Record, first: int, second: int) -> bool:
    """Reads a record that is just a subject and tokens of these two kinds, or of the first if the second is -1.

    `fields` is all zeros. It is the same as `read_fields` would leave, but the optimiser knows which fields are empty.
    """
    tokens = record.tokens
    if record.count != (2 if second < 0 else 3) or tokens[0] >> TOKEN_SHIFT != Token.MON:
        return False
    fields.subject, fields.first[first] = tokens[0] & _PAYLOAD_MASK, tokens[1] & _PAYLOAD_MASK
    if second >= 0:
        fields.first[second] = tokens[2] & _PAYLOAD_MASK
    return tokens[1] >> TOKEN_SHIFT == first and (second < 0 or tokens[2] >> TOKEN_SHIFT == second)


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
    return named_effect(fields.first[Token.TITLED] or fields.first[Token.NAME])


@inlined
def name_in(fields: Fields) -> int:
    return named_effect(fields.first[Token.NAME])


@inlined
def cause_in(fields: Fields) -> int:
    return named_effect(fields.first[Token.FROM] or fields.first[Token.FROM_NAME] or fields.first[Token.FROM_ID])


@inlined
def name_at(record: Record, index: int) -> int:
    is_name = index < record.count and record.tokens[index] >> TOKEN_SHIFT in (Token.NAME, Token.ID)
    return named_effect(record.tokens[index] & _PAYLOAD_MASK) if is_name else 0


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
