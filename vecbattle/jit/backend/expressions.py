"""Translates expressions into numba's IR. Globals are resolved here, so numba sees only numbers and pointers."""

import ast
import inspect
from typing import Any

from numba.core import ir

from vecbattle.jit.backend import arithmetic, calls, intrinsics, memory
from vecbattle.jit.backend.graph import Graph, Operand
from vecbattle.jit.backend.profiling import site_of
from vecbattle.jit.definitions import Builtin, Callee, Dispatch, Namespace, Signature, Static, Unusable, Value
from vecbattle.jit.intrinsics import wrap64
from vecbattle.jit.kinds import StructKind

SIGNS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}


class Expressions:
    """Translates within one function body. `suffix` keeps the locals of an expanded generator apart.

    `path` is the function's symbol, followed by the calls of any generators that lead to this body.
    """

    def __init__(
        self,
        graph: Graph,
        tree: ast.FunctionDef,
        file: str,
        scope: dict[str, Value],
        path: str,
        suffix: str,
        boundscheck: bool,
    ) -> None:
        self.graph, self.file, self.boundscheck = graph, file, boundscheck
        self._scope, self.path, self._suffix = scope, path, suffix
        nodes = [node for statement in tree.body for node in ast.walk(statement)]
        self._locals = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        self._locals.update(node.arg for node in (*tree.args.posonlyargs, *tree.args.args, *tree.args.kwonlyargs))
        self._rebound_midway = {node.target.id for node in nodes if isinstance(node, ast.NamedExpr)}

    def local(self, name: str) -> Any:
        return self.graph.variable(name + self._suffix)

    def site(self, node: ast.expr) -> int:
        """What a profile knows a call or a test by."""
        return site_of(f"{self.path} {ast.unparse(node)}")

    def unsupported(self, node: ast.AST) -> Exception:
        return self.graph.error(f"compiled code does not support `{ast.unparse(node).splitlines()[0]}`")

    def operand(self, node: ast.expr) -> Operand:
        return self.as_operand(self.value(node), node)

    def as_operand(self, value: Value, node: ast.AST) -> Operand:
        if value is None or isinstance(value, ir.Var | bool | float):
            return value
        if isinstance(value, int):
            return wrap64(value)
        if isinstance(value, Static):
            return self.graph.apply(memory.static(value))
        if isinstance(value, tuple) and (layout := memory.tuple_layout(value)):
            return self.graph.apply(memory.constant_array(value, layout))
        raise self.graph.error(f"`{ast.unparse(node)}` is not a number, a struct or an array")

    def value(self, node: ast.expr) -> Value:
        """An operand, or something that exists only while compiling, such as a function or a tuple."""
        outer = self.graph.loc
        self.graph.move_to(self.file, node.lineno)
        value = self._value(node)
        if isinstance(value, Unusable):
            raise self.graph.error(f"compiled code cannot use `{ast.unparse(node)}`: {value.reason}")
        self.graph.loc = outer
        return value

    def _value(self, node: ast.expr) -> Value:
        graph = self.graph
        match node:
            case ast.Name(name) if name in self._locals:
                return graph.snapshot(self.local(name)) if name in self._rebound_midway else self.local(name)
            case ast.Name(name):
                return self._scope.get(name, Unusable("it is not defined"))
            case ast.Constant(constant) if constant is None or isinstance(constant, int | float):
                return constant
            case ast.Attribute(owner_node, name):
                owner = self.value(owner_node)
                if isinstance(owner, Namespace):
                    return owner.members.get(name, Unusable(f"{owner.name} has no such member"))
                return graph.apply(memory.field(name), self.as_operand(owner, owner_node))
            case ast.Subscript(sequence, index):
                return self.item(self.value(sequence), self.operand(index), sequence)
            case ast.Call():
                return self._call(node)
            case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                return graph.apply(arithmetic.binary(SIGNS[type(sign)]), self.operand(left), self.operand(right))
            case ast.UnaryOp(ast.USub(), inner):
                operand = self.operand(inner)
                return -operand if isinstance(operand, int | float) else graph.apply(arithmetic.negative, operand)
            case ast.UnaryOp(ast.UAdd(), inner):
                return graph.apply(arithmetic.binary("*"), self.operand(inner), 1)
            case ast.UnaryOp(ast.Invert(), inner):
                return graph.apply(arithmetic.inverse, self.operand(inner))
            case ast.Compare(left, [sign], [right]):
                return self._compare(self.operand(left), sign, self.value(right), right)
            case ast.Compare() | ast.UnaryOp():
                return self._either(
                    node, ast.Constant(True, lineno=node.lineno), ast.Constant(False, lineno=node.lineno)
                )
            case ast.IfExp(test, if_true, if_false):
                return self._either(test, if_true, if_false)
            case ast.BoolOp():
                return self._deciding_operand(node)
            case ast.Tuple(items):
                return tuple(graph.snapshot(self.value(item)) for item in items)
            case ast.NamedExpr(ast.Name(name), inner):
                operand = graph.snapshot(self.operand(inner))
                graph.assign(self.local(name), operand)
                return operand
        raise self.unsupported(node)

    def item(self, sequence: Value, index: Operand, node: ast.AST) -> Value:
        if isinstance(sequence, tuple):
            if not sequence or (isinstance(index, int) and not -len(sequence) <= index < len(sequence)):
                raise self.graph.error("the index is outside the tuple")
            if isinstance(index, int):
                return sequence[index]
            if memory.tuple_layout(sequence) is None:
                if all(isinstance(row, tuple) and len(row) == len(sequence[0]) for row in sequence):
                    return tuple(self.item(column, index, node) for column in zip(*sequence, strict=True))
                items = [self.as_operand(item, node) for item in sequence]
                return self.graph.apply(memory.choice(self.boundscheck), index, *items)
        return self.graph.apply(memory.element(self.boundscheck), self.as_operand(sequence, node), index)

    def branch(self, node: ast.expr, if_true: int, if_false: int) -> None:
        """Jumps on the truth of an expression, evaluating no more of it than Python does."""
        graph = self.graph
        graph.move_to(self.file, node.lineno)
        match node:
            case ast.UnaryOp(ast.Not(), inner):
                self.branch(inner, if_false, if_true)
            case ast.BoolOp(sign, [*leading, last]):
                for inner in leading:
                    undecided = graph.label()
                    self.branch(inner, *((undecided, if_false) if isinstance(sign, ast.And) else (if_true, undecided)))
                    graph.start(undecided)
                self.branch(last, if_true, if_false)
            case ast.Compare(first, signs, others):
                left = self.operand(first)
                for comparison, other in zip(signs[:-1], others, strict=False):
                    undecided, right = graph.label(), self.operand(other)
                    graph.branch(self._compare(left, comparison, right, other), undecided, if_false, self.site(other))
                    graph.start(undecided)
                    left = right
                holds = self._compare(left, signs[-1], self.value(others[-1]), others[-1])
                graph.branch(holds, if_true, if_false, self.site(node))
            case _:
                self._branch_on(self.operand(node), node, if_true, if_false)

    def _branch_on(self, operand: Operand, node: ast.expr, if_true: int, if_false: int) -> None:
        if isinstance(operand, ir.Var):
            self.graph.branch(self.graph.apply(arithmetic.truth, operand), if_true, if_false, self.site(node))
        else:
            self.graph.jump(if_true if operand else if_false)

    def _compare(self, left: Operand, sign: ast.cmpop, right: Value, node: ast.expr) -> Operand:
        if type(sign) in SIGNS:
            return self.graph.apply(arithmetic.comparison(SIGNS[type(sign)]), left, self.as_operand(right, node))
        if isinstance(sign, ast.Is | ast.IsNot):
            raise self.graph.error("compiled code has no `is`: structs compare by address with ==")
        if not isinstance(right, tuple):
            raise self.graph.error("`in` needs a tuple")
        found = self.graph.apply(arithmetic.membership, left, *[self.as_operand(item, node) for item in right])
        return found if isinstance(sign, ast.In) else self.graph.apply(arithmetic.binary("^"), found, True)

    def _either(self, test: ast.expr, *arms: ast.expr) -> Operand:
        graph = self.graph
        result, labels, done = graph.variable(), (graph.label(), graph.label()), graph.label()
        self.branch(test, *labels)
        for label, arm in zip(labels, arms, strict=True):
            graph.start(label)
            graph.assign(result, self.operand(arm))
            graph.jump(done)
        graph.start(done)
        return result

    def _deciding_operand(self, node: ast.BoolOp) -> Operand:
        graph = self.graph
        result, done = graph.variable(), graph.label()
        for inner in node.values[:-1]:
            undecided, operand = graph.label(), self.operand(inner)
            graph.assign(result, operand)
            labels = (undecided, done) if isinstance(node.op, ast.And) else (done, undecided)
            self._branch_on(operand, inner, *labels)
            graph.start(undecided)
        graph.assign(result, self.operand(node.values[-1]))
        graph.start(done)
        return result

    def _call(self, node: ast.Call) -> Value:
        callee = self.value(node.func)
        if isinstance(callee, Callee):
            operands = self.arguments(node, callee.signature)
            return self.graph.apply(calls.direct_call(callee), *operands, site=self.site(node))
        if node.keywords:
            raise self.unsupported(node)
        if isinstance(callee, Dispatch):
            return self.graph.apply(calls.table_call(callee, self.boundscheck), *map(self.operand, node.args))
        if isinstance(callee, Namespace) and callee.makes_ints:
            callee = Builtin("int")
        if isinstance(callee, Builtin) and callee.name in intrinsics.ON_VALUES | intrinsics.ON_CLASSES:
            return self._builtin(callee.name, node)
        raise self.graph.error(f"`{ast.unparse(node.func)}` cannot be called here")

    def _builtin(self, name: str, node: ast.Call) -> Value:
        values = [self.value(argument) for argument in node.args]
        if name == "len" and len(values) == 1 and isinstance(values[0], tuple):
            return len(values[0])
        if values and isinstance(values[0], StructKind) and name in intrinsics.ON_CLASSES:
            operation = intrinsics.ON_CLASSES[name](values.pop(0))
        elif name in intrinsics.ON_VALUES:
            operation = intrinsics.ON_VALUES[name]
        else:
            raise self.graph.error(f"{name} takes a Struct class first")
        code = operation.__code__
        if len(values) < code.co_argcount or (
            len(values) > code.co_argcount and not code.co_flags & inspect.CO_VARARGS
        ):
            raise self.graph.error(f"{name} does not take {len(node.args)} arguments here")
        return self.graph.apply(operation, *[self.as_operand(value, node) for value in values])

    def arguments(self, node: ast.Call, signature: Signature) -> list[Operand]:
        """A call's operands in the order of the parameters, evaluated in the order they are written."""
        name = ast.unparse(node.func) if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "it")
        if len(node.args) > signature.positional:
            raise self.graph.error(f"{name} takes {signature.positional} positional arguments, not {len(node.args)}")
        given = dict(zip(signature.names, map(self.operand, node.args), strict=False))
        for keyword in node.keywords:
            if keyword.arg is None or keyword.arg in given or keyword.arg not in signature.names:
                raise self.graph.error(f"{name} got an unexpected or repeated argument '{keyword.arg}'")
            given[keyword.arg] = self.operand(keyword.value)
        for parameter in signature.names:
            if parameter not in given:
                if parameter not in signature.defaults:
                    raise self.graph.error(f"{name} is missing the argument '{parameter}'")
                given[parameter] = self.as_operand(signature.defaults[parameter], node)
        return [given[parameter] for parameter in signature.names]
