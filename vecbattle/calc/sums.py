"""The chance that several attacks knock out together."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vecbattle.calc.inputs import PREPARED_DTYPE, fields, mod_for, sides_in
from vecbattle.calc.queries import ask
from vecbattle.calc.verdict.layout import ATTACK_LIMIT
from vecbattle.calc.verdict.verdicts import Chances, Verdict
from vecbattle.dex.generations import Generation
from vecbattle.dex.names import quoted


def _checked(attacks: object) -> Sequence[Sequence[Any]]:
    if not isinstance(attacks, list | tuple) or not all(
        isinstance(each, list | tuple) and len(each) == 2 and each[1] is not None for each in attacks
    ):
        raise TypeError(f"attacks are a list of pairs of an attacker and a move, not {quoted(attacks)}")
    if not 1 <= len(attacks) <= ATTACK_LIMIT:
        raise ValueError(f"a sum has from 1 to {ATTACK_LIMIT} attacks, not {len(attacks)}")
    return attacks


def together(
    attacks: Sequence[tuple[Any, Any]],
    defenders: Any,
    field: Any = None,
    *,
    gen: Generation | None = None,
    accuracy: bool = False,
    critical_hits: bool = False,
    varying_hits: bool = False,
) -> Verdict:
    """The verdict on several attacks in a row, which count as one use. Each is a pair of an attacker and a move.

    There can be two attackers. In doubles they share a turn; otherwise each attack has a turn of its own. Attackers,
    moves, defenders and the field broadcast as in `damage`.
    """
    mod = mod_for(gen, *(attacker for attacker, _ in _checked(attacks)), defenders)
    targets, setting = sides_in(mod, defenders), fields(field)
    asked = [ask(mod, attacker, targets, move, setting) for attacker, move in attacks]
    try:
        queries = np.stack(np.broadcast_arrays(*(each for _, each in asked)), -1)
    except ValueError:
        raise ValueError(f"attacks of the shapes {[each.shape for _, each in asked]} do not broadcast") from None
    # Equal Pokémon are one attacker, so they must have one place among the records.
    records = [np.asarray(inputs.attackers).view(f"V{PREPARED_DTYPE.itemsize}") for inputs, _ in asked]
    distinct, places = np.unique(np.concatenate(records), return_inverse=True)
    queries["attacker"] = users = places[queries["attacker"] + np.cumsum([0, *map(len, records[:-1])])]
    most_users = 1 + int((np.diff(np.sort(users)) != 0).sum(-1).max(initial=0))
    if most_users > 2:
        raise ValueError(f"a sum has one attacker or two, not {most_users}")
    inputs = asked[0][0]._replace(attackers=distinct.view(PREPARED_DTYPE))
    if most_users > 1 and inputs.setups["allies"][:, 0].any():
        raise ValueError("the second attacker is the first one's ally, so the field cannot have an attacker_ally")
    return Verdict(inputs, np.ascontiguousarray(queries), Chances(accuracy, critical_hits, varying_hits))
