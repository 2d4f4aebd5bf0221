"""Cutting from a definition what one wrapper never reaches."""

from __future__ import annotations

import ast
from copy import deepcopy
from typing import Any, cast

from redundancy_spiders.exporting.facts import Facts, Locals
from redundancy_spiders.exporting.modules import PACKAGE, Module, stored_names
from redundancy_spiders.values import types

_JUMPS = (ast.Return, ast.Raise, ast.Continue, ast.Break)
_UNUSED = ast.Name("object", ast.Load())  # In an annotation, for a class that is left out.


def pruned(node: ast.stmt, module: Module, facts: Facts, owner: object = None) -> ast.stmt:
    """A copy without the branches, classes and types that the wrapper does not use.

    `owner` is the class that the statement stands in.
    """
    node = cast(ast.stmt, _Declarations(module, facts).visit(deepcopy(node)))
    if not isinstance(node, ast.FunctionDef):
        return node
    variables = Locals(node, module, facts.arguments(node, module, owner))
    shorter: ast.stmt = _Branches(variables, module, facts).visit(deepcopy(node))
    # A test that went may have bound a name, with `:=`, that is still needed.
    unbound = set(stored_names(node)).difference(stored_names(shorter))
    return node if unbound & _loaded_names(shorter) else shorter


class _Declarations(ast.NodeTransformer):
    """Unions, annotations, imports of our own, and the table of types."""

    def __init__(self, module: Module, facts: Facts) -> None:
        self._namespace, self._facts = module.namespace, facts

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.BitOr):
            return self.generic_visit(node)
        sides = self._annotation(node.left), self._annotation(node.right)
        used = [side for side in sides if side is not _UNUSED] or [_UNUSED]
        return used[0] if len(used) == 1 else ast.BinOp(used[0], node.op, used[1])

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node:
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([kind, *_])):
                return self._annotation(kind)  # The rest is for checking a wrapper's file.
            case ast.Subscript(slice=ast.Tuple() as members):
                members.elts = list(map(self._annotation, members.elts))
            case ast.Subscript(slice=ast.Name()):
                node.slice = self._annotation(node.slice)
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = node.annotation and self._annotation(_unquoted(node.annotation))
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = node.returns and self._annotation(_unquoted(node.returns))
        return self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if (node.module or "").startswith(PACKAGE) else node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node:
            case ast.Assign([ast.Name(name)], ast.Dict() as table):
                if self._namespace.get(name) is types.TYPES:
                    rows = dict(zip(types.TYPES, table.values, strict=True))
                    used = [name for name in rows if name in self._facts.type_names]
                    table.keys = [ast.Constant(name) for name in used]
                    table.values = [rows[name] for name in used]
        return self.generic_visit(node)

    def _annotation(self, node: ast.expr) -> ast.expr:
        if _is_unused(node, self._namespace, self._facts):
            return _UNUSED
        visited: ast.expr = self.visit(node)
        return visited


class _Branches(ast.NodeTransformer):
    """Tests that come out the same for all of the wrapper's parts, and what those leave idle."""

    def __init__(self, variables: Locals, module: Module, facts: Facts) -> None:
        self._variables, self._namespace, self._facts = variables, module.namespace, facts

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        body = self._block(node.body)
        used = {name for statement in body for name in _loaded_names(statement)}
        node.body = [each for each in body if not _is_idle(each, used)] or [ast.Pass()]
        return node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        test = self._settled(node.test)
        if isinstance(test, bool):
            return self._block(node.body if test else node.orelse)
        return ast.If(test, self._block(node.body) or [ast.Pass()], self._block(node.orelse))

    def visit_For(self, node: ast.For) -> ast.AST | list[ast.stmt]:
        never_runs = self._outcomes(node.iter) == {False}
        node.body = [] if never_runs else self._block(node.body)
        node.iter, node.orelse = self.visit(node.iter), self._block(node.orelse)
        return node if node.body else node.orelse

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        test = self._settled(node.test)
        if isinstance(test, bool):
            return self.visit(node.body if test else node.orelse)
        return ast.IfExp(test, self.visit(node.body), self.visit(node.orelse))

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        if any(self._settled(test) is False for each in node.generators for test in each.ifs):
            return ast.List([], ast.Load())
        return self.generic_visit(node)

    def visit_List(self, node: ast.List) -> ast.AST:
        members: list[ast.expr] = []
        for member in map(self.visit, node.elts):
            is_spread = isinstance(member, ast.Starred) and isinstance(member.value, ast.List)
            members += member.value.elts if is_spread else [member]
        return ast.List(members, node.ctx)

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block: list[ast.stmt] = []
        for statement in statements:
            match self.visit(statement):
                case ast.AugAssign(op=ast.Add(), value=ast.List([])):
                    pass
                case visited:
                    block += visited if isinstance(visited, list) else [visited]
            if block and isinstance(block[-1], _JUMPS):
                break
        return block

    def _settled(self, test: ast.expr) -> ast.expr | bool:
        """A test's outcome, or what is left of it to find out."""
        if len(outcomes := self._outcomes(test)) == 1:
            return outcomes.pop()
        match test:
            case ast.Call(ast.Name("isinstance"), [_, kind]):
                return not _is_unused(kind, self._namespace, self._facts) and test
            case ast.BoolOp(operator, operands):
                decisive = isinstance(operator, ast.Or)
                settled = list(map(self._settled, operands))
                if decisive in settled:
                    return decisive
                left = [each for each in settled if not isinstance(each, bool)]
                if len(left) > 1:
                    return ast.BoolOp(operator, left)
                return left[0] if left else not decisive
        return test

    def _outcomes(self, test: ast.expr) -> set[bool]:
        return set(map(bool, self._variables.values(test) or ()))


def _is_unused(node: ast.expr, namespace: dict[str, Any], facts: Facts) -> bool:
    """Whether a name is that of a class of parts of which the wrapper has none."""
    return isinstance(node, ast.Name) and facts.instances(namespace.get(node.id)) == []


def _is_idle(statement: ast.stmt, used: set[str]) -> bool:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name not in used
    return False


def _unquoted(annotation: ast.expr) -> ast.expr:
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        return ast.parse(annotation.value, mode="eval").body
    return annotation


def _loaded_names(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Load)}
