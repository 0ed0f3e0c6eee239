"""Assembles the blocks of a function in numba's IR."""

from typing import Any, TypeAlias

from numba.core import ir

from vecbattle.jit.backend.abi import Operation
from vecbattle.jit.backend.calls import identity
from vecbattle.jit.errors import SourceError

# A variable, or a number or None that stands for itself.
Operand: TypeAlias = Any


def _at_site(statement: Any, site: int) -> Any:
    statement.site = site
    return statement


class Graph:
    def __init__(self, file: str, line: int) -> None:
        self.loc = ir.Loc(file, line)
        self._blocks: dict[int, Any] = {}
        self._scope = ir.Scope(None, self.loc)
        self._count = 0
        self._targets = {0}
        self._block: Any = None
        self.start(0)

    @property
    def reachable(self) -> bool:
        return self._block is not None

    def move_to(self, file: str, line: int) -> None:
        if (file, line) != (self.loc.filename, self.loc.line):
            self.loc = ir.Loc(file, line)

    def error(self, message: str) -> SourceError:
        return SourceError(message, self.loc.filename, self.loc.line)

    def label(self) -> int:
        """A number not used before, for a block or a name."""
        self._count += 1
        return self._count

    def variable(self, name: str = "") -> Any:
        return ir.Var(self._scope, name or f"${self.label()}", self.loc)

    def argument(self, name: str, index: int) -> None:
        self._append(ir.Assign(ir.Arg(name, index, self.loc), self.variable(name), self.loc))

    def apply(self, operation: Operation, *operands: Operand, into: Any = None, site: int = 0) -> Any:
        target = self.variable() if into is None else into
        expression = ir.Expr("operation", self.loc, operation=operation, operands=list(operands))
        self._append(_at_site(ir.Assign(expression, target, self.loc), site))
        return target

    def assign(self, target: Any, operand: Operand) -> None:
        self.apply(identity, operand, into=target)

    def snapshot(self, operand: Operand) -> Operand:
        """The operand's value now, whatever is assigned to it later."""
        is_named = isinstance(operand, ir.Var) and not operand.is_temp
        return self.apply(identity, operand) if is_named else operand

    def start(self, label: int) -> None:
        """Continues in a new block, falling into it from the current one. A block that nothing reaches is dropped."""
        self.jump(label)
        if label in self._targets:
            self._block = self._blocks[label] = ir.Block(self._scope, self.loc)

    def jump(self, label: int) -> None:
        self._finish(ir.Jump(label, self.loc), label)

    def branch(self, condition: Any, if_true: int, if_false: int, site: int) -> None:
        self._finish(_at_site(ir.Branch(condition, if_true, if_false, self.loc), site), if_true, if_false)

    def leave(self, result: Any) -> None:
        self._finish(ir.Return(result, self.loc))

    def numbered_blocks(self) -> dict[int, Any]:
        """Relabels the blocks in the order they were written, which is then the order numba works in."""
        numbers = {label: number for number, label in enumerate(self._blocks)}
        for block in self._blocks.values():
            last = block.terminator
            if isinstance(last, ir.Jump):
                last.target = numbers[last.target]
            elif isinstance(last, ir.Branch):
                last.truebr, last.falsebr = numbers[last.truebr], numbers[last.falsebr]
        return dict(enumerate(self._blocks.values()))

    def _append(self, statement: Any) -> None:
        if self.reachable:
            self._block.append(statement)

    def _finish(self, terminator: Any, *targets: int) -> None:
        if self.reachable:
            self._block.append(terminator)
            self._targets.update(targets)
            self._block = None
