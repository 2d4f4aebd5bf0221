"""Finding the definitions, methods and fields that a spider needs."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field

import msgspec

from redundancy_spiders import wrappers
from redundancy_spiders.exporting.facts import Facts
from redundancy_spiders.exporting.modules import Definition, Module, NameUse, load
from redundancy_spiders.exporting.pruning import pruned
from redundancy_spiders.wrappers.part import Part

# A wrapper was checked when it was read, and a spider does not print its rules.
_FOR_FILES_ONLY = frozenset({"__post_init__", "__str__"})


@dataclass(eq=False)
class Piece:
    """A definition as the spider has it. A class has its heading as `node`, and `members`."""

    module: Module
    original: Definition
    node: ast.stmt
    members: list[Piece] = field(default_factory=list)
    is_struct: bool = False
    takes_parts: bool = False

    def __post_init__(self) -> None:
        self.references: list[NameUse] = list(self.module.references(self.node))
        nodes = ast.walk(self.node)
        self.attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}


class Gatherer:
    """Follows the names that a spider uses through the package.

    Nothing says which class `x.apply` is looked up in, so a method stays if its name is used at
    all. A field of a part stays if its name is used by a function that may be given parts.
    """

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._pieces: dict[Definition, Piece] = {}
        self._attributes: set[str] = set()
        self.fields: set[str] = set()

    def gather(self, head: Module) -> list[Piece]:
        """The pieces of `head`, and all that they need, in no order."""
        while True:
            known = len(self._attributes), len(self.fields)
            pieces = self._reached(head)
            if known == (len(self._attributes), len(self.fields)):
                return pieces

    def members(self, piece: Piece) -> list[Piece]:
        return [member for member in piece.members if self._is_needed(member, piece)]

    def _reached(self, head: Module) -> list[Piece]:
        pieces = {each: Piece(head, each, each.node) for each in head.definitions}
        waiting = list(pieces.values())
        while waiting:
            piece = waiting.pop()
            self._attributes |= piece.attributes
            if piece.takes_parts:
                self.fields |= piece.attributes
            waiting += self.members(piece)
            for module, definition in _needs(piece, head):
                if definition not in pieces:
                    if definition not in self._pieces:
                        self._pieces[definition] = self._piece(module, definition)
                    pieces[definition] = self._pieces[definition]
                    waiting.append(pieces[definition])
        return list(pieces.values())

    def _piece(self, module: Module, definition: Definition, owner: object = None) -> Piece:
        node = definition.node
        if not isinstance(node, ast.ClassDef):
            takes_parts = bool(self._facts.arguments(node, module, owner)) or (
                module.name.startswith(wrappers.__name__) and not _takes_only_text(node)
            )
            node = pruned(node, module, self._facts, owner)
            return Piece(module, definition, node, takes_parts=takes_parts)
        owner = module.namespace[node.name]
        members = [self._piece(module, each, owner) for each in module.statements(node.body)]
        heading = copy(node)
        heading.body = [ast.Pass()]
        if is_struct := isinstance(owner, type) and issubclass(owner, msgspec.Struct):
            # It becomes a dataclass, so that the spider does without msgspec.
            roots = ("Part", "msgspec.Struct")
            heading.bases = [base for base in node.bases if ast.unparse(base) not in roots]
            heading.keywords = []
        return Piece(module, definition, heading, members, is_struct)

    def _is_needed(self, member: Piece, owner: Piece) -> bool:
        node = member.node
        if isinstance(node, ast.FunctionDef):
            if node.name.startswith("__"):
                return not (owner.is_struct and node.name in _FOR_FILES_ONLY)
            return node.name in self._attributes
        kind = owner.module.namespace[owner.original.names[0]]
        if isinstance(node, ast.AnnAssign) and issubclass(kind, Part):
            return member.original.names[0] in self.fields
        return True


def _takes_only_text(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    return all(each.annotation and ast.unparse(each.annotation) == "str" for each in node.args.args)


def _needs(piece: Piece, head: Module) -> Iterator[tuple[Module, Definition]]:
    for reference in piece.references:
        symbol = reference.symbol
        if symbol.is_ours and symbol.module != head.name:
            module = load(symbol.module)
            yield module, module.defined[symbol.name]
