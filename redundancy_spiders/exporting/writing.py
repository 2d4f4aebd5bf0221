"""Writing pieces from many modules as one."""

from __future__ import annotations

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import deepcopy
from textwrap import dedent, indent

from redundancy_spiders import crawling
from redundancy_spiders.exporting.gathering import Gatherer, Piece
from redundancy_spiders.exporting.modules import Module, NameUse, Symbol, load

_INDENT = "    "
_EMPTY_DICTIONARY = "dataclasses.field(default_factory=dict)"
_TYPE_IGNORE = re.compile(r"  # type: ignore.*")


class Bundle:
    """One module: `head`, then the helpers, each after those that it needs at import."""

    def __init__(self, head: Module, gatherer: Gatherer) -> None:
        self._head, self._gatherer = head, gatherer
        pieces = gatherer.gather(head)
        order = [head.name, *_import_order(head, {head.name})]
        pieces.sort(key=lambda p: (order.index(p.module.name), p.original.node.lineno))
        self._pieces = pieces
        self._parts = [part for piece in pieces for part in (piece, *gatherer.members(piece))]
        self._names = self._chosen_names()

    def source(self) -> str:
        """Valid Python, which a formatter has yet to lay out."""
        lines = [f'"""{self._head.docstring}\n"""', "from __future__ import annotations"]
        lines += self._imports()
        module = self._head
        for piece in self._pieces:
            if piece.module is not module:
                module = piece.module
                lines.append(f"\n\n# --- {module.docstring.splitlines()[0]}\n")
            lines.append(self._class_text(piece) if piece.members else self._text(piece))
        return "\n".join(lines) + "\n"

    def _references(self) -> Iterator[NameUse]:
        return (reference for part in self._parts for reference in part.references)

    def _chosen_names(self) -> dict[Symbol, str]:
        """A name that is taken, or hidden where it is used, gets its module's in front."""
        hidden: defaultdict[Symbol, set[str]] = defaultdict(set)
        for reference in self._references():
            hidden[reference.symbol] |= reference.local
        foreign = sorted(symbol for symbol in hidden if not symbol.is_ours)
        ours = [Symbol(p.module.name, name) for p in self._pieces for name in p.original.names]
        names: dict[Symbol, str] = {}
        taken = {*dir(builtins), "dataclasses"}
        for symbol in [*foreign, *ours]:
            name = symbol.name or symbol.module.partition(".")[0]
            prefixes = symbol.module.split(".")
            while symbol.name and (name in taken or name in hidden[symbol]):
                name = _prefixed(name, prefixes.pop())
            taken.add(name)
            names[symbol] = name
        return names

    def _imports(self) -> list[str]:
        at_once = {
            reference.symbol
            for part in self._parts
            for reference in part.references
            if reference.symbol in part.module.imported_first.values()
        }
        lines = ["import dataclasses", "from dataclasses import dataclass"]
        for_annotations: list[str] = []
        for symbol, name in self._names.items():
            if not symbol.is_ours:
                (lines if symbol in at_once else for_annotations).append(_import(symbol, name))
        if for_annotations:
            lines += ["from typing import TYPE_CHECKING", "if TYPE_CHECKING:"]
            lines += [_INDENT + line for line in for_annotations]
        return list(dict.fromkeys(lines))

    def _class_text(self, piece: Piece) -> str:
        heading = ast.unparse(self._renamed(piece)).removesuffix(f"{_INDENT}pass")
        members = []
        for member in self._gatherer.members(piece):
            text = self._text(member, is_member=True)
            if piece.is_struct:
                text = re.sub(r"(?m)^(\w+: .*) = \{\}$", rf"\1 = {_EMPTY_DICTIONARY}", text)
            members.append(indent(text, _INDENT))
        decorator = "@dataclass(frozen=True)\n" if piece.is_struct else ""
        return decorator + heading + ("\n".join(members) or f"{_INDENT}pass")

    def _text(self, piece: Piece, is_member: bool = False) -> str:
        """The text as it was written, with its comments, if new names are all that it needs."""
        wanted = self._renamed(piece, is_member)
        text = _TYPE_IGNORE.sub("", dedent(piece.original.text))
        for old, new in self._new_names(piece, is_member).items():
            text = re.sub(rf"(?<![\w.]){re.escape(old)}\b", new, text)
        if _meaning(ast.parse(text).body[0]) != _meaning(wanted):
            text = ast.unparse(ast.fix_missing_locations(wanted))
        return "\n".join(filter(None, [text, dedent(piece.original.docstring)]))

    def _new_names(self, piece: Piece, is_member: bool) -> dict[str, str]:
        names = {ast.unparse(each.node): self._names[each.symbol] for each in piece.references}
        for name in () if is_member else piece.original.names:
            names[name] = self._names[Symbol(piece.module.name, name)]
        return {old: new for old, new in names.items() if old != new}

    def _renamed(self, piece: Piece, is_member: bool = False) -> ast.stmt:
        # `deepcopy` puts what its memo has for an object in that object's place.
        memo: dict[int, object] = {
            id(each.node): ast.Name(self._names[each.symbol], ast.Load())
            for each in piece.references
        }
        node = deepcopy(piece.node, memo)
        if not is_member:
            _rename_definition(node, self._new_names(piece, is_member))
        return node


def _rename_definition(node: ast.stmt, names: Mapping[str, str]) -> None:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        node.name = names.get(node.name, node.name)
        return
    for each in ast.walk(node):
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
            each.id = names.get(each.id, each.id)


def _meaning(node: ast.stmt) -> str:
    """The same for two statements that differ only in how far a docstring is indented."""
    return re.sub(r"\n +", "\n", ast.unparse(ast.fix_missing_locations(node)))


def _import_order(module: Module, seen: set[str]) -> Iterator[str]:
    """The package's modules that a module needs, each after those that it needs itself."""
    symbols = filter(None, map(module.resolve, module.imported))
    names = [symbol.module for symbol in symbols if symbol.is_ours]
    # Reading a page comes first, so that those who follow links in their own way can cut the end.
    for name in sorted(names, key=lambda name: name.startswith(crawling.__name__)):
        if name not in seen:
            seen.add(name)
            yield from _import_order(load(name), seen)
            yield name


def _prefixed(name: str, prefix: str) -> str:
    bare = name.lstrip("_")
    if bare.isupper():
        prefixed = f"{prefix.upper()}_{bare}"
    elif bare[0].isupper():
        prefixed = prefix.title().replace("_", "") + bare
    else:
        prefixed = f"{prefix}_{bare}"
    return name.removesuffix(bare) + prefixed


def _import(symbol: Symbol, name: str) -> str:
    if not symbol.name:
        return f"import {symbol.module}"
    statement = f"from {symbol.module} import {symbol.name}"
    return statement if name == symbol.name else f"{statement} as {name}"
