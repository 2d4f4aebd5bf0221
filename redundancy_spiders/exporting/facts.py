"""What one wrapper settles about the code that applies it."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from types import UnionType
from typing import Any, get_args

from msgspec.structs import astuple

from redundancy_spiders.exporting.modules import Module, stored_names
from redundancy_spiders.pages import data
from redundancy_spiders.values import types
from redundancy_spiders.wrappers.model import Wrapper
from redundancy_spiders.wrappers.part import Part


class Facts:
    """A function that takes a `Rule` will only ever be given one of this wrapper's rules."""

    def __init__(self, wrapper: Wrapper) -> None:
        self._parts = list(_parts_in(wrapper))
        self.type_names = sorted({getattr(part, "type", "text") for part in self._parts})
        sources = {getattr(part, "data", None) for part in self._parts}
        # Two parameters take a part's value, and not the part itself.
        self._arguments: dict[tuple[str, str], list[Any]] = {
            (types.__name__, "type_name"): self.type_names,
            (data.__name__, "source"): [name for name in sources if name and data.is_source(name)],
        }

    def instances(self, kind: object) -> list[Any] | None:
        """The wrapper's parts of a class or a union. None if that holds other things too."""
        kinds = get_args(kind) if isinstance(kind, UnionType) else (kind,)
        if not all(isinstance(each, type) and issubclass(each, Part) for each in kinds):
            return None
        return [part for part in self._parts if isinstance(part, kinds)]

    def arguments(self, function: ast.stmt, module: Module, owner: object) -> dict[str, list[Any]]:
        """The values that each parameter can have, where they are known."""
        known = {}
        for parameter in function.args.args if isinstance(function, ast.FunctionDef) else ():
            name, annotation = parameter.arg, parameter.annotation
            kind = module.namespace.get(annotation.id) if isinstance(annotation, ast.Name) else None
            parts = self.instances(owner if name == "self" else kind)
            if values := parts or self._arguments.get((module.name, name)):
                known[name] = values
        return known


class Locals:
    """The values that a function's variables can have, as far as they come from the wrapper."""

    def __init__(
        self, function: ast.FunctionDef, module: Module, arguments: Mapping[str, list[Any]]
    ) -> None:
        self._namespace = module.namespace
        self._stores = Counter(stored_names(function))
        self.known = {name: values for name, values in arguments.items() if self._stores[name] == 1}
        while self._learn(function):
            pass

    def values(self, expression: ast.expr) -> list[Any] | None:
        """Every value that an expression can have, or None if that depends on a page."""
        used = {node.id for node in ast.walk(expression) if isinstance(node, ast.Name)}
        names = list(used.intersection(self._stores).difference(stored_names(expression)))
        if not names or not all(name in self.known for name in names):
            return None
        # What runs is this package's own code. The wrapper only gives values to its variables.
        code = compile(ast.unparse(expression).join("()"), "<export>", "eval")
        try:
            return [
                eval(code, self._namespace | dict(zip(names, given, strict=True)))
                for given in product(*(self.known[name] for name in names))
            ]
        except (AttributeError, LookupError, NameError, TypeError, ValueError):
            return None  # An earlier test keeps some of the values away from it.

    def _learn(self, function: ast.FunctionDef) -> bool:
        """Adds the variables that only ever take what a known one holds."""
        bindings = [each for node in ast.walk(function) for each in self._bindings(node)]
        counts = Counter(name for name, _ in bindings)
        new = [n for n in counts if counts[n] == self._stores[n] and n not in self.known]
        for name in new:
            self.known[name] = [value for n, values in bindings if n == name for value in values]
        return bool(new)

    def _bindings(self, node: ast.AST) -> Iterator[tuple[str, list[Any]]]:
        match node:
            case ast.Assign([ast.Name(name)], ast.Attribute() as value):
                if values := self.values(value):
                    yield name, values
            case ast.Assign([ast.Name(name)], ast.Subscript(ast.Attribute() as table)):
                tables = self.values(table)
                if tables and all(isinstance(each, dict) for each in tables):
                    yield name, [value for each in tables for value in each.values()]
            case ast.For(target, source) | ast.comprehension(target, source):
                members = [member for each in self.values(source) or () for member in each or ()]
                yield from _unpacked(target, members)


def _unpacked(target: ast.expr, values: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    if values and isinstance(target, ast.Name):
        yield target.id, values
    elif isinstance(target, ast.Tuple):
        for place, each in enumerate(target.elts):
            yield from _unpacked(each, [value[place] for value in values])


def _parts_in(value: object) -> Iterator[Part]:
    if isinstance(value, Part):
        yield value
        value = astuple(value)
    if isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, tuple | list):
        for member in value:
            yield from _parts_in(member)
