"""An effect's `count`, `tally`, `move` and `flag` are its own. Everything else calls an accessor."""

import ast
import re
from pathlib import Path

import vecbattle

ROOT = Path(vecbattle.__file__).parent
FIELDS = {"count", "tally", "move", "flag"}
# Dynamax is an effect that the engine itself plays.
OWNERS = ("effects/", "mods/", "engine/state/accessors.py", "engine/state/gimmicks.py", "engine/gimmicks/dynamax.py")
TREES = {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text("utf-8")) for path in ROOT.rglob("*.py")}


def functions(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def is_state_type(annotation):
    return isinstance(annotation, ast.Name) and annotation.id == "EffectState"


FINDERS = {each.name for tree in TREES.values() for each in functions(tree) if is_state_type(each.returns)}


def is_state(node, names):
    match node:
        case ast.Name(name):
            return name in names
        case ast.Attribute(attr=name):
            return name in ("ability_state", "item_state", "status_state")
        case ast.Subscript(ast.Attribute(attr="conditions")):
            return True
        case ast.Call(ast.Name(name)):
            return name in FINDERS
    return False


def bindings(function):
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                yield from zip(targets, values, strict=True)
            case ast.Assign([target], value) | ast.NamedExpr(target, value):
                yield target, value
            case ast.For(target, iterated):
                yield target, ast.Subscript(iterated, ast.Constant(0))


def private_uses(tree):
    """Each use of a private field, with the expression that gave the state."""
    for function in functions(tree):
        names = {each.arg: "" for each in function.args.args if is_state_type(each.annotation)}
        for target, value in bindings(function):
            if isinstance(target, ast.Name) and is_state(value, names):
                names[target.id] = ast.unparse(value)
        for node in ast.walk(function):
            if isinstance(node, ast.Attribute) and node.attr in FIELDS and is_state(node.value, names):
                yield node.lineno, names.get(ast.unparse(node.value), ast.unparse(node.value))


def test_only_effects_and_their_accessors_use_private_fields():
    found = [
        f"{name}:{line}"
        for name, tree in TREES.items()
        if not name.startswith(OWNERS)
        for line, _ in private_uses(tree)
    ]
    assert found == []


def conditions_in(text):
    return set(re.findall(r"Cond\.\w+", text))


def test_an_effect_does_not_use_the_states_of_another_file():
    answered = {
        name: conditions_in(" ".join(ast.unparse(on) for each in functions(tree) for on in each.decorator_list))
        for name, tree in TREES.items()
        if name.startswith(("effects/", "mods/"))
    }
    found, uses = [], 0
    for name, own in answered.items():
        others = set().union(*answered.values()) - own
        for line, origin in private_uses(TREES[name]):
            uses += 1
            if origin.endswith("_state") or conditions_in(origin) & others:
                found.append(f"{name}:{line}")
    assert found == []
    assert uses > 50
