"""What a spread can be asked to do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.calc.inputs import Prebuilt, as_field, as_pokemon, move_id
from vecbattle.calc.kernels import run, speed_leads
from vecbattle.calc.layout import QueryInputs
from vecbattle.calc.queries import ask, damage
from vecbattle.calc.sums import together
from vecbattle.dex.names import quoted


@dataclass(frozen=True)
class Goal(ABC):
    _: KW_ONLY
    chance: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.chance, Real) or not 0 < self.chance <= 1:
            raise ValueError(f"a goal's chance is above 0 and at most 1, not {quoted(self.chance)}")

    @abstractmethod
    def _chances(self, mod: str, own: Prebuilt) -> NDArray[np.float64]:
        """That each of these Pokémon does what is asked."""

    @abstractmethod
    def _evidence(self, mod: str, own: Prebuilt) -> NDArray[Any]:
        """Numbers along a new last axis, which change with every stat that the goal depends on."""

    @abstractmethod
    def _words(self, mod: str) -> str:
        """What follows "no spread can"."""


@dataclass(frozen=True)
class _AttackGoal(Goal):
    _: KW_ONLY
    uses: int = 1
    end_of_turn: bool = True
    accuracy: bool = False
    critical_hits: bool = False
    varying_hits: bool = False

    def _ko_chances(self, mod: str, attacks: list[tuple[Any, str]], defender: Any, field: Any) -> NDArray[np.float64]:
        luck = {"accuracy": self.accuracy, "critical_hits": self.critical_hits, "varying_hits": self.varying_hits}
        verdict = together(attacks, defender, as_field(field), gen=mod, **luck)
        return verdict.within(self.uses, end_of_turn=self.end_of_turn)

    def _times(self) -> str:
        return f" {self.uses} times" * (self.uses > 1)


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _moves(given: str | Sequence[str]) -> list[str]:
    for name in _listed(given):
        move_id(name)
    return _listed(given)


@dataclass(frozen=True)
class Survive(_AttackGoal):
    """Be left standing. A list of moves is a sum, by one attacker or by a list with one for each move."""

    attacker: Any
    move: str | Sequence[str]
    field: Any = None

    def _attacks(self, mod: str) -> list[tuple[Any, str]]:
        attackers, moves = [as_pokemon(each, mod) for each in _listed(self.attacker)], _moves(self.move)
        if len(attackers) not in (1, len(moves)):
            raise ValueError(f"{len(attackers)} attackers need a move each, but there are {len(moves)}")
        return list(zip(attackers * len(moves), moves, strict=False))

    def _chances(self, mod: str, own: Prebuilt) -> NDArray[np.float64]:
        return 1 - self._ko_chances(mod, self._attacks(mod), own, self.field)

    def _evidence(self, mod: str, own: Prebuilt) -> NDArray[Any]:
        results = [damage(attacker, own, move, as_field(self.field)) for attacker, move in self._attacks(mod)]
        return np.concatenate([results[0].max_hp[..., None], *(each.rolls for each in results)], -1)

    def _words(self, mod: str) -> str:
        return (
            f"survive {' and '.join(f'{each.set.species} {move}' for each, move in self._attacks(mod))}{self._times()}"
        )


@dataclass(frozen=True)
class KnockOut(_AttackGoal):
    """Knock the defender out. A list of moves is a sum."""

    defender: Any
    move: str | Sequence[str]
    field: Any = None

    def _chances(self, mod: str, own: Prebuilt) -> NDArray[np.float64]:
        return self._ko_chances(
            mod, [(own, move) for move in _moves(self.move)], as_pokemon(self.defender, mod), self.field
        )

    def _evidence(self, mod: str, own: Prebuilt) -> NDArray[Any]:
        defender, field = as_pokemon(self.defender, mod), as_field(self.field)
        return np.concatenate([damage(own, defender, move, field).rolls for move in _moves(self.move)], -1)

    def _words(self, mod: str) -> str:
        moves = " and ".join(_moves(self.move))
        return f"knock out {as_pokemon(self.defender, mod).set.species} with {moves}{self._times()}"


@dataclass(frozen=True)
class Outspeed(Goal):
    """Move before the other Pokémon, which is the field's defender. A speed tie has a chance of 0.5."""

    other: Any
    field: Any = None

    def _evidence(self, mod: str, own: Prebuilt) -> NDArray[Any]:
        inputs, queries = ask(mod, own, as_pokemon(self.other, mod), "", as_field(self.field))
        leads = np.empty((*queries.shape, 1), np.int32)
        run(speed_leads, QueryInputs(*inputs), queries, leads, leads.size)
        return leads

    def _chances(self, mod: str, own: Prebuilt) -> NDArray[np.float64]:
        return np.asarray((np.sign(self._evidence(mod, own)[..., 0]) + 1) / 2)

    def _words(self, mod: str) -> str:
        return f"outspeed {as_pokemon(self.other, mod).set.species}"
