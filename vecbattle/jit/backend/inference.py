"""Numba's type inference, taught about structs, arrays and this package's operations."""

from functools import cache
from typing import Any

from numba.core import errors, ir, typeinfer, types
from numba.core.datamodel import models, register_default

from vecbattle.jit.backend.abi import INT, POINTER
from vecbattle.jit.backend.graph import Operand
from vecbattle.jit.definitions import Signature
from vecbattle.jit.errors import SourceError
from vecbattle.jit.kinds import ArrayKind, Kind

_NUMBA_TYPES: dict[Kind, Any] = {"int": types.int64, "bool": types.boolean, "float": types.float64, "None": types.none}
_KINDS = {numba: kind for kind, numba in _NUMBA_TYPES.items()}
_LITERAL_KINDS: dict[type, Kind] = {int: "int", bool: "bool", float: "float", type(None): "None"}


class _Custom(types.Type):
    """A struct, an array, or an optional int."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        super().__init__(repr(kind))

    def unify(self, context: Any, other: Any) -> Any:
        mine, theirs = self.kind, getattr(other, "kind", None)
        if isinstance(mine, ArrayKind) and isinstance(theirs, ArrayKind) and mine.element == theirs.element:
            return numba_type(ArrayKind(mine.element, None))
        return None


class _CustomModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, custom: _Custom) -> None:
        super().__init__(manager, custom, INT if custom.kind == "int | None" else POINTER)


register_default(_Custom)(_CustomModel)


@cache
def numba_type(kind: Kind) -> Any:
    return _NUMBA_TYPES.get(kind) or _Custom(kind)


def kind_from(numba: Any) -> Kind:
    return numba.kind if isinstance(numba, _Custom) else _KINDS[numba]


def literal_kind(operand: Operand) -> Kind:
    return _LITERAL_KINDS[type(operand)]


def located(error: SourceError, loc: Any) -> SourceError:
    return SourceError(error.message, loc.filename, loc.line)


def _display_name(variable: Any) -> str:
    return "this expression" if variable.is_temp else f"'{variable.name.partition('.')[0]}'"


class _Constraint:
    """Types one operation from its operands, and leaves the outcome on the expression for lowering."""

    def __init__(self, target: Any, expression: Any) -> None:
        self.target, self.expression, self.loc = target, expression, expression.loc
        self.kinds: list[Kind] | None = None

    def __call__(self, inferer: Any) -> None:
        kinds = []
        for operand in self.expression.operands:
            if not isinstance(operand, ir.Var):
                kinds.append(literal_kind(operand))
            elif (known := inferer.typevars[operand.name].type) is not None:
                kinds.append(kind_from(known))
            else:
                return
        if kinds != self.kinds:
            self.kinds = kinds
            try:
                self.expression.typed = self.expression.operation(*kinds)
                self._widen(inferer, self.expression.typed.result)
            except SourceError as error:
                raise located(error, self.loc) from None

    def _widen(self, inferer: Any, result: Kind) -> None:
        try:
            inferer.add_type(self.target.name, numba_type(result), loc=self.loc)
        except errors.TypingError:
            earlier = kind_from(inferer.typevars[self.target.name].type)
            raise SourceError(f"{_display_name(self.target)} cannot be both {earlier} and {result}") from None


class _Network(typeinfer.ConstraintNetwork):  # type: ignore[misc]
    def propagate(self, inferer: Any) -> list[Exception]:
        """Without numba's capture of warnings around each constraint, which costs more than the constraint."""
        for constraint in self.constraints:
            constraint(inferer)
        return []


class _Inferer(typeinfer.TypeInferer):  # type: ignore[misc]
    def typeof_expr(self, statement: Any, target: Any, expression: Any) -> None:
        self.constraints.append(_Constraint(target, expression))


def infer_types(context: Any, function: Any, signature: Signature) -> dict[str, Any]:
    """The numba type of every variable. A variable has one type: the widest that is assigned to it."""
    inferer = _Inferer(context, function, warnings=None)
    inferer.constraints = _Network()
    for index, (name, kind) in enumerate(zip(signature.names, signature.kinds, strict=True)):
        inferer.seed_argument(name, index, numba_type(kind))
    inferer.build_constraint()
    inferer.propagate()
    for constraint in inferer.constraints.constraints:
        if isinstance(constraint, _Constraint) and constraint.kinds is None:
            variables = [operand for operand in constraint.expression.operands if isinstance(operand, ir.Var)]
            unknown = next(variable for variable in variables if not inferer.typevars[variable.name].defined)
            raise located(SourceError(f"{_display_name(unknown)} is read before it is assigned"), constraint.loc)
    return {name: variable.type for name, variable in inferer.typevars.items()}
