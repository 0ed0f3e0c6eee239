"""Translates a function's statements into numba's IR, expanding the generators that it loops over."""

import ast
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from vecbattle.jit.backend import arithmetic, calls, intrinsics, memory
from vecbattle.jit.backend.abi import Operation
from vecbattle.jit.backend.expressions import SIGNS, Expressions
from vecbattle.jit.backend.graph import Graph, Operand
from vecbattle.jit.definitions import Builtin, LowerJob, Macro, Value

# Emits a loop's body for one item.
Consumer = Callable[[Value], None]


class _Loop(NamedTuple):
    next_item: int
    after: int


class _Expansion(NamedTuple):
    consume: Consumer
    exhausted: int
    path: str


@lru_cache(maxsize=16)
def _functions_by_line(text: str) -> dict[int, ast.FunctionDef]:
    found = {}
    pending: list[ast.AST] = [ast.parse(text)]
    while pending:
        node = pending.pop()
        pending += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
        if isinstance(node, ast.FunctionDef):
            found[node.decorator_list[0].lineno if node.decorator_list else node.lineno] = node
    return found


def translate(symbol: str, job: LowerJob) -> Graph:
    definition, source = job.bodies[symbol]
    graph = Graph(source.file, source.line)
    for index, name in enumerate(definition.signature.names):
        graph.argument(name, index)
    body = _Body(graph, symbol, job)
    body.block(body.tree.body)
    if graph.reachable:
        graph.move_to(source.file, body.tree.end_lineno or source.line)
        if definition.signature.result not in ("None", "int | None"):
            raise graph.error(f"it can end without returning {definition.signature.result}")
        body.leave(None)
    return graph


class _Body:
    """The statements of a function, or of one expansion of a generator."""

    def __init__(self, graph: Graph, symbol: str, job: LowerJob, expansion: _Expansion | None = None) -> None:
        definition, source = job.bodies[symbol]
        if source.line not in _functions_by_line(source.text):
            raise graph.error("only a function made by `def` can be compiled")
        self.tree = _functions_by_line(source.text)[source.line]
        path, suffix = (symbol, "") if expansion is None else (expansion.path, f".{graph.label()}")
        self._expressions = Expressions(graph, self.tree, source.file, definition.scope, path, suffix, job.boundscheck)
        self._graph, self._job, self._expansion = graph, job, expansion
        self._result = definition.signature.result
        self._loops: list[_Loop] = []

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if self._graph.reachable:
                self._graph.move_to(self._expressions.file, statement.lineno)
                self._statement(statement)

    def leave(self, result: Operand) -> None:
        if self._expansion is None:
            self._graph.leave(self._graph.apply(calls.passing(self._result, "the result"), result))
        else:
            self._graph.jump(self._expansion.exhausted)

    def _statement(self, node: ast.stmt) -> None:
        graph, expressions = self._graph, self._expressions
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(ast.Yield(ast.expr() as item)) if self._expansion:
                self._expansion.consume(graph.snapshot(expressions.value(item)))
            case ast.Expr(ast.YieldFrom(iterable)) if self._expansion:
                self._iterate(iterable, self._expansion.consume)
            case ast.Expr(expression):
                expressions.operand(expression)
            case ast.Assign(targets, expression):
                value = expressions.value(expression)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as expression):
                self._assign(target, expressions.value(expression))
            case ast.AugAssign(target, sign, expression) if type(sign) in SIGNS:
                self._update(target, arithmetic.binary(SIGNS[type(sign)]), expression)
            case ast.Return(ast.IfExp(test, if_true, if_false)):  # so that one branch may give None
                branches = [ast.copy_location(ast.Return(branch), branch) for branch in (if_true, if_false)]
                self._if(ast.copy_location(ast.If(test, [branches[0]], [branches[1]]), node))
            case ast.Return(expression):
                self.leave(None if expression is None else expressions.operand(expression))
            case ast.If():
                self._if(node)
            case ast.While():
                self._while(node)
            case ast.For():
                self._for(node)
            case ast.Break():
                graph.jump(self._loops[-1].after)
            case ast.Continue():
                graph.jump(self._loops[-1].next_item)
            case _:
                raise expressions.unsupported(node)

    def _place(self, target: ast.expr) -> tuple[Operation, list[Operand]]:
        """The operation that reads and writes a field or an element, and its leading operands."""
        expressions = self._expressions
        if isinstance(target, ast.Attribute):
            return memory.field(target.attr), [expressions.operand(target.value)]
        if isinstance(target, ast.Subscript):
            if isinstance(array := expressions.value(target.value), tuple):
                raise self._graph.error("a tuple cannot be changed")
            operands = [expressions.as_operand(array, target.value), expressions.operand(target.slice)]
            return memory.element(expressions.boundscheck), operands
        raise expressions.unsupported(target)

    def _assign(self, target: ast.expr, value: Value) -> None:
        expressions = self._expressions
        if isinstance(target, ast.Name):
            self._graph.assign(expressions.local(target.id), expressions.as_operand(value, target))
        elif isinstance(target, ast.Tuple):
            if isinstance(value, tuple) and len(value) != len(target.elts):
                raise self._graph.error(f"cannot unpack {len(value)} values into {len(target.elts)}")
            if not isinstance(value, tuple):
                value = self._graph.apply(memory.of_length(len(target.elts)), expressions.as_operand(value, target))
            items = [expressions.item(value, index, target) for index in range(len(target.elts))]
            for inner, item in zip(target.elts, items, strict=True):
                self._assign(inner, item)
        else:
            operation, operands = self._place(target)
            self._graph.apply(operation, *operands, expressions.as_operand(value, target))

    def _update(self, target: ast.expr, change: Operation, amount: ast.expr) -> None:
        graph, expressions = self._graph, self._expressions
        if isinstance(target, ast.Name):
            graph.apply(
                change, expressions.operand(target), expressions.operand(amount), into=expressions.local(target.id)
            )
        else:
            operation, operands = self._place(target)
            before = graph.apply(operation, *operands)
            graph.apply(operation, *operands, graph.apply(change, before, expressions.operand(amount)))

    def _if(self, node: ast.If) -> None:
        graph = self._graph
        then, otherwise = graph.label(), graph.label()
        after = graph.label() if node.orelse else otherwise
        self._expressions.branch(node.test, then, otherwise)
        graph.start(then)
        self.block(node.body)
        if node.orelse:
            graph.jump(after)
            graph.start(otherwise)
            self.block(node.orelse)
        graph.start(after)

    def _loop_body(self, statements: list[ast.stmt], loop: _Loop) -> None:
        self._loops.append(loop)
        self.block(statements)
        self._loops.pop()

    def _while(self, node: ast.While) -> None:
        graph = self._graph
        test, body, otherwise, after = (graph.label() for _ in range(4))
        graph.start(test)
        self._expressions.branch(node.test, body, otherwise)
        graph.start(body)
        self._loop_body(node.body, _Loop(test, after))
        graph.jump(test)
        graph.start(otherwise)
        self.block(node.orelse)
        graph.start(after)

    def _for(self, node: ast.For) -> None:
        graph, after = self._graph, self._graph.label()

        def consume(item: Value) -> None:
            next_item = graph.label()
            graph.move_to(self._expressions.file, node.lineno)
            self._assign(node.target, item)
            self._loop_body(node.body, _Loop(next_item, after))
            graph.start(next_item)

        self._iterate(node.iter, consume)
        self.block(node.orelse)
        graph.start(after)

    def _iterate(self, iterable: ast.expr, consume: Consumer) -> None:
        graph, expressions = self._graph, self._expressions
        if isinstance(iterable, ast.Call):
            callee = expressions.value(iterable.func)
            if isinstance(callee, Macro):
                return self._expand(callee, iterable, consume)
            if callee == Builtin("range") and 1 <= len(iterable.args) <= 3 and not iterable.keywords:
                bounds = [graph.snapshot(expressions.operand(argument)) for argument in iterable.args]
                start, stop, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
                return self._count(start, stop, step, iterable, consume)
            if callee == Builtin("enumerate") and len(iterable.args) == 1 and not iterable.keywords:
                return self._enumerate(iterable.args[0], consume)
        sequence = graph.snapshot(expressions.value(iterable))
        if isinstance(sequence, tuple):
            if not sequence:
                return None
            length = len(sequence)
        else:
            length = graph.apply(intrinsics.ON_VALUES["len"], expressions.as_operand(sequence, iterable))
        return self._count(0, length, 1, iterable, lambda index: consume(expressions.item(sequence, index, iterable)))

    def _count(self, start: Operand, stop: Operand, step: Operand, node: ast.expr, consume: Consumer) -> None:
        graph = self._graph
        test, body, after, counter = graph.label(), graph.label(), graph.label(), graph.variable()
        graph.assign(counter, start)
        graph.start(test)
        within = graph.apply(arithmetic.within_range, counter, stop, step)
        graph.branch(within, body, after, self._expressions.site(node))
        graph.start(body)
        consume(counter)
        graph.apply(arithmetic.binary("+"), counter, step, into=counter)
        graph.jump(test)
        graph.start(after)

    def _enumerate(self, iterable: ast.expr, consume: Consumer) -> None:
        counter = self._graph.variable()
        self._graph.assign(counter, 0)

        def numbered(item: Value) -> None:
            consume((counter, item))
            self._graph.apply(arithmetic.binary("+"), counter, 1, into=counter)

        self._iterate(iterable, numbered)

    def _expand(self, macro: Macro, node: ast.Call, consume: Consumer) -> None:
        graph, exhausted = self._graph, self._graph.label()
        signature = self._job.bodies[macro.symbol][0].signature
        operands = self._expressions.arguments(node, signature)
        path = f"{self._expressions.path} {ast.unparse(node)}"
        inner = _Body(graph, macro.symbol, self._job, _Expansion(consume, exhausted, path))
        for name, kind, operand in zip(signature.names, signature.kinds, operands, strict=True):
            operation = calls.passing(kind, f"argument '{name}' of {macro.symbol}")
            graph.apply(operation, operand, into=inner._expressions.local(name))
        inner.block(inner.tree.body)
        graph.start(exhausted)
