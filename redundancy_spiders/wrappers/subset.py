"""The XPath that a wrapper may use: XPath 1.0, less whatever looks beyond the page's own tree.

The checker follows the grammar of the XPath 1.0 recommendation and tracks which expressions are
node-sets, so an expression that passes cannot fail later, on some page, for its form.
"""

from __future__ import annotations

import re
from functools import lru_cache

from lxml import etree

MAX_LENGTH = 10_000
MAX_NESTING = 30

AXES = frozenset(
    "ancestor ancestor-or-self attribute child descendant descendant-or-self following "
    "following-sibling parent preceding preceding-sibling self".split()
)
# Each function with the fewest and the most arguments that it takes.
FUNCTIONS = {
    **dict.fromkeys("last position true false".split(), (0, 0)),
    **dict.fromkeys("name local-name namespace-uri string number".split(), (0, 1)),
    **dict.fromkeys("string-length normalize-space".split(), (0, 1)),
    **dict.fromkeys("count sum boolean not lang floor ceiling round".split(), (1, 1)),
    **dict.fromkeys("starts-with contains substring-before substring-after".split(), (2, 2)),
    "substring": (2, 3),
    "translate": (3, 3),
    "concat": (2, MAX_LENGTH),
}
_FUNCTIONS_OF_NODES = frozenset("count sum name local-name namespace-uri".split())
_FUNCTIONS_OF_PLACE = frozenset({"last", "position"})
_NODE_TYPES = frozenset({"text", "node", "comment", "processing-instruction"})
_OPERATORS = frozenset("or and = != < <= > >= + - * div mod".split())

_NAME = re.compile(r"[^\W\d][\w.-]*")
_VALUE = re.compile(r"""'[^']*'|"[^"]*"|[0-9]+(?:\.[0-9]*)?|\.[0-9]+""")
_TOKEN = re.compile(rf"{_VALUE.pattern}|{_NAME.pattern}|//|::|\.\.|[!<>]=|[^ \t\r\n]")
_END = ""


@lru_cache(maxsize=1024)
def check_xpath(xpath: str) -> None:
    """Raise ValueError, with the cause, unless the expression is in the subset."""
    try:
        if len(xpath) > MAX_LENGTH:
            raise ValueError(f"is longer than {MAX_LENGTH} characters")
        _Checker(xpath).whole()
    except ValueError as error:
        raise ValueError(f"the XPath {xpath[:200]!r} {error}") from None
    try:
        etree.XPath(xpath, regexp=False)(etree.Element("html"))
    except (etree.XPathError, ValueError) as error:
        raise ValueError(f"the XPath {xpath[:200]!r} is not valid: {error}") from None


class _Checker:
    """A method reads one production, and says whether that gives a node-set where it matters."""

    def __init__(self, xpath: str) -> None:
        self._tokens = [_END, _END, *reversed(_TOKEN.findall(xpath))]
        self._nesting = 0
        self._open_predicates = 0

    def whole(self) -> None:
        self._expression()
        self._expect(_END)

    def _expression(self) -> bool:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise ValueError(f"is nested more than {MAX_NESTING} deep")
        is_nodes = self._operand()
        while self._take(*_OPERATORS):
            self._operand()
            is_nodes = False
        self._nesting -= 1
        return is_nodes

    def _operand(self) -> bool:
        is_negated = False
        while self._take("-"):
            is_negated = True
        paths = [self._path()]
        while self._take("|"):
            paths.append(self._path())
        if len(paths) > 1 and not all(paths):
            raise ValueError("joins with | something that is not a set of nodes")
        return paths[0] and not is_negated

    def _path(self) -> bool:
        if root := self._take("/", "//"):
            if self._open_predicates:
                raise ValueError("has an absolute path inside a predicate; start it with a dot")
            if root == "/" and not self._at_step():
                raise ValueError("selects the document itself; write /html")
            self._step()
        elif self._at_step():
            self._step()
        elif self._primary():
            self._predicates()
        else:
            return False
        while self._take("/", "//"):
            self._step()
        return True

    def _at_step(self) -> bool:
        token = self._next
        if _NAME.fullmatch(token):
            return self._tokens[-2] != "(" or token in _NODE_TYPES
        return token in (".", "..", "@", "*")

    def _step(self) -> None:
        if self._take(".", ".."):
            return
        if self._tokens[-2] == "::":
            if not self._take(*AXES):
                raise ValueError(f"uses the axis {self._next}::, which a wrapper may not")
            self._expect("::")
        else:
            self._take("@")
        if not self._take("*") and self._name() in _NODE_TYPES and self._take("("):
            self._expect(")")
        self._predicates()

    def _predicates(self) -> None:
        while self._take("["):
            self._open_predicates += 1
            self._expression()
            self._open_predicates -= 1
            self._expect("]")

    def _primary(self) -> bool:
        if self._take("("):
            is_nodes = self._expression()
            self._expect(")")
            return is_nodes
        if _VALUE.fullmatch(self._next):
            self._tokens.pop()
        else:
            self._call(self._name())
        return False

    def _call(self, function: str) -> None:
        if function not in FUNCTIONS:
            raise ValueError(f"calls {function}(), which a wrapper may not")
        if function in _FUNCTIONS_OF_PLACE and not self._open_predicates:
            raise ValueError(f"calls {function}() outside a predicate")
        self._expect("(")
        arguments = [] if self._next == ")" else [self._expression()]
        while self._take(","):
            arguments.append(self._expression())
        self._expect(")")
        fewest, most = FUNCTIONS[function]
        if not fewest <= len(arguments) <= most:
            raise ValueError(f"gives {function}() the wrong number of arguments")
        if function in _FUNCTIONS_OF_NODES and not all(arguments):
            raise ValueError(f"gives {function}() something that is not a set of nodes")

    def _name(self) -> str:
        if not _NAME.fullmatch(self._next):
            raise self._unexpected()
        name = self._tokens.pop()
        if self._next == ":":
            raise ValueError(f"uses the prefix {name}:, and a wrapper may use none")
        return name

    @property
    def _next(self) -> str:
        return self._tokens[-1]

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.pop() if self._next in wanted else None

    def _expect(self, wanted: str) -> None:
        if self._take(wanted) is None:
            raise self._unexpected()

    def _unexpected(self) -> ValueError:
        if self._next == "$":
            return ValueError("uses a variable, which a wrapper may not")
        return ValueError(f"is not valid at {self._next!r}" if self._next else "ends too early")
