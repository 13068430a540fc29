"""Finds where a fault can go, and puts one into the running code. No file is changed."""

import ast
import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
REACHED: set[tuple[str, int]] = set()

_OPPOSITES = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
_ORDERED = (ast.Sub, ast.Div, ast.Pow, ast.MatMult)

Change = Callable[[ast.Module, str], ast.Module]


class Fault(NamedTuple):
    file: str  # from the root
    place: int  # among the expressions of `places`
    line: int
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.before[:90]}  ->  {self.after[:90]}"


def wrong_forms(node: ast.AST) -> Iterator[ast.expr]:
    """A flipped sign, a product for a quotient, a wrong factor or power, or swapped operands."""
    match node:
        case ast.UnaryOp(ast.USub(), operand):
            yield operand
        case ast.Constant("+" | "-" as sign):
            yield ast.Constant("-" if sign == "+" else "+")
        case ast.BinOp(left, operator, right) if type(operator) in (*_OPPOSITES, *_ORDERED):
            if opposite := _OPPOSITES.get(type(operator)):
                yield ast.BinOp(left, opposite(), right)
            if isinstance(operator, _ORDERED):
                yield ast.BinOp(right, operator, left)
            if (number := _number(left)) is not None:
                yield ast.BinOp(ast.Constant(number + 1), operator, right)
            if (number := _number(right)) is not None:
                yield ast.BinOp(left, operator, ast.Constant(number + 1))


def _number(node: ast.AST) -> Any:
    value = node.value if isinstance(node, ast.Constant) else None
    return value if type(value) in (int, float, complex) else None


def places(tree: ast.Module) -> list[ast.expr]:
    patterns = (node for node in ast.walk(tree) if isinstance(node, ast.pattern))
    in_patterns = {id(inner) for pattern in patterns for inner in ast.walk(pattern)}
    return [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.expr) and id(node) not in in_patterns and any(wrong_forms(node))
    ]


def faults_in(file: str) -> Iterator[Fault]:
    for index, node in enumerate(places(ast.parse((ROOT / file).read_bytes()))):
        for wrong in wrong_forms(node):
            yield Fault(file, index, node.lineno, ast.unparse(node), ast.unparse(wrong))


def with_fault(fault: Fault) -> Change:
    def change(tree: ast.Module, file: str) -> ast.Module:
        node = places(tree)[fault.place]
        wrong = next(form for form in wrong_forms(node) if ast.unparse(form) == fault.after)
        return _Replacer({id(node): lambda _: wrong}).visit(tree)

    return change


def with_markers(tree: ast.Module, file: str) -> ast.Module:
    """Each place adds itself to REACHED when it is evaluated."""

    def marked(index: int) -> Callable[[ast.expr], ast.expr]:
        mark = ast.parse(f"_REACHED.add({(file, index)})", mode="eval").body
        return lambda node: ast.BoolOp(ast.Or(), [mark, node])

    return _Replacer({id(node): marked(i) for i, node in enumerate(places(tree))}).visit(tree)


class _Replacer(ast.NodeTransformer):
    def __init__(self, new: dict[int, Callable[[ast.expr], ast.expr]]) -> None:
        self.new = new

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        return self.new[id(node)](node) if id(node) in self.new else node


@cache
def functions() -> dict[str, list[FunctionType]]:
    """All that have been imported, by their files."""
    found = defaultdict(list)
    for function in gc.get_objects():
        if type(function) is FunctionType:
            found[function.__code__.co_filename].append(function)
    return found


@contextmanager
def installed(files: set[str], change: Change) -> Iterator[None]:
    """Inside, the functions of these files have their changed code."""
    sound = {}
    for file in files:
        tree = change(ast.parse((ROOT / file).read_bytes()), file)
        module = compile(ast.fix_missing_locations(tree), ROOT / file, "exec")
        changed = {_whereabouts(code): code for code in _codes_in(module)}
        for function in functions()[str(ROOT / file)]:
            sound[function] = code = function.__code__
            function.__code__ = changed.get(_whereabouts(code), code)
            function.__globals__["_REACHED"] = REACHED
    yield
    for function, code in sound.items():
        function.__code__ = code


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and inner.co_name != "<lambda>":  # two may share a line
            yield inner
            yield from _codes_in(inner)


def _whereabouts(code: CodeType) -> tuple[str, int]:
    return code.co_qualname, code.co_firstlineno
