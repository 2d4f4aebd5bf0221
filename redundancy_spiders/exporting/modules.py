"""This package's source, as definitions and the names that they use."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from inspect import getsource
from types import ModuleType
from typing import NamedTuple

PACKAGE = __name__.partition(".")[0]

_SCOPES = (
    ast.FunctionDef
    | ast.AsyncFunctionDef
    | ast.Lambda
    | ast.ListComp
    | ast.SetComp
    | ast.DictComp
    | ast.GeneratorExp
)


class Symbol(NamedTuple):
    """A name at the top of a module. An empty name stands for the module itself."""

    module: str
    name: str

    @property
    def is_ours(self) -> bool:
        return self.module.partition(".")[0] == PACKAGE


@dataclass(frozen=True, eq=False)
class Definition:
    """A statement of a module or a class, with its text from the comments above it on."""

    node: ast.stmt
    text: str
    docstring: str = ""
    """The one that follows an assignment."""

    @property
    def names(self) -> list[str]:
        if isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            return [self.node.name]
        if isinstance(self.node, ast.AnnAssign):
            return stored_names(self.node.target)
        if isinstance(self.node, ast.Assign):
            return [name for target in self.node.targets for name in stored_names(target)]
        return []


class Module:
    def __init__(self, name: str, source: str) -> None:
        self.name, self.namespace = name, vars(import_module(name))
        self._lines = source.split("\n")
        tree = ast.parse(source)
        self.docstring = ast.get_docstring(tree) or ""
        self.definitions = [each for each in self.statements(tree.body) if each.names]
        self.defined = {name: each for each in self.definitions for name in each.names}
        self.imported = dict(_imports(tree))
        self.imported_first = dict(each for node in tree.body for each in _bound_by(node))
        """Without the imports inside functions or for type checkers."""

    def statements(self, body: list[ast.stmt]) -> list[Definition]:
        found: list[Definition] = []
        for node in body:
            text = self._text_of(node)
            if is_docstring(node) and found:
                found[-1] = Definition(found[-1].node, found[-1].text, text)
            else:
                found.append(Definition(node, text))
        return found

    def _text_of(self, node: ast.stmt) -> str:
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())]) - 1
        while first and self._lines[first - 1].lstrip().startswith("#"):
            first -= 1
        return "\n".join(self._lines[first : node.end_lineno])

    def resolve(self, name: str) -> Symbol | None:
        """Where a global name of this module is defined. None for a built-in."""
        if name in self.defined:
            return Symbol(self.name, name)
        symbol = self.imported.get(name)
        if symbol is None or not symbol.is_ours:
            return symbol
        thing = getattr(import_module(symbol.module), symbol.name, None)
        if thing is None or isinstance(thing, ModuleType):
            return Symbol(f"{symbol.module}.{symbol.name}", "")
        return load(symbol.module).resolve(symbol.name)

    def references(self, node: ast.AST, local: frozenset[str] = frozenset()) -> Iterator[NameUse]:
        """Each use of a global name under a node. `urls.digest` is one use, of `digest`."""
        if symbol := self._named_by(node, local):
            yield NameUse(node, symbol, local)
            return
        inner = local | local_names(node) if isinstance(node, _SCOPES) else local
        for child in ast.iter_child_nodes(node):
            is_outside = child is getattr(node, "returns", None)
            yield from self.references(child, local if is_outside else inner)

    def _named_by(self, node: ast.AST, local: frozenset[str]) -> Symbol | None:
        match node:
            case ast.Name(name, ast.Load()) if name not in local:
                return self.resolve(name)
            case ast.Attribute(ast.Name() as owner, attribute):
                outer = self._named_by(owner, local)
                if outer and outer.is_ours and not outer.name:
                    return load(outer.module).resolve(attribute)
        return None


class NameUse(NamedTuple):
    node: ast.AST
    symbol: Symbol
    local: frozenset[str]
    """The names that would hide the symbol there."""


@cache
def load(name: str) -> Module:
    return Module(name, getsource(import_module(name)))


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def stored_names(node: ast.AST) -> list[str]:
    """Each name that is bound under a node, as often as it is."""
    names = []
    for each in ast.walk(node):
        match each:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                names.append(name)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                names.append(name)
            case ast.FunctionDef(name) if each is not node:
                names.append(name)
    return names


def local_names(node: ast.AST) -> set[str]:
    foreign = (name for name, symbol in _imports(node) if not symbol.is_ours)
    return {*stored_names(node), *foreign}


def _imports(tree: ast.AST) -> Iterator[tuple[str, Symbol]]:
    for node in ast.walk(tree):
        yield from _bound_by(node)


def _bound_by(node: ast.AST) -> Iterator[tuple[str, Symbol]]:
    if isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield alias.asname or alias.name, Symbol(node.module or "", alias.name)
    elif isinstance(node, ast.Import):
        for alias in node.names:
            yield alias.asname or alias.name.partition(".")[0], Symbol(alias.name, "")
