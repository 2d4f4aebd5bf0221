"""Reading a knowledge base in XML, where nesting shows what depends on what.

    <make name="Ford"><model>Fusion</model><model>Focus</model></make>

gives two records, and says that a model implies its make.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.text import Element
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.tables.domains.seeds import (
    attribute_name,
    distinct,
    with_table,
    with_values,
)
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import ColumnHeader, Row, Table
from redundancy_spiders.tables.reading import read_bytes

_OWN_VALUE = ("name", "value")
_SYNONYMS = ("synonym", "synonyms")
_NOT_COLUMNS = (*_OWN_VALUE, *_SYNONYMS, "id", "mandatory")


def with_knowledge_base(domain: Domain, path: Path) -> Domain:
    reader = _Reader(domain)
    rows = [row for child in _section(path, domain.name) for row in reader.rows(child, {})]
    if not rows:
        raise UserError(f"{path} holds no values. Nest them like <make name=…><model>…</model>.")
    records = [row for row in rows if len(row) > 1]
    names = dict.fromkeys(name for row in rows for name in row)
    domain = with_table(domain, Table(tuple(map(ColumnHeader, names)), records), from_seeds=True)
    for name in names:
        if name in domain.attributes:
            alone = (value for row in rows if len(row) == 1 for value in row.get(name, ()))
            domain = with_values(domain, name, alone)
    attributes = {name: reader.described(known) for name, known in domain.attributes.items()}
    return replace(domain, attributes=attributes)


def _section(path: Path, domain_name: str) -> Element:
    """The element that holds one domain. A file may hold several."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(read_bytes(path).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(f"Cannot read {path}: {error.msg}. Correct the XML.") from error
    etree.strip_elements(root, etree.Entity, with_tail=False)
    sections = {
        column_name(child.get("name", "")) if _tag(child) == "domain" else _tag(child): child
        for child in root
    }
    named = [name for name, section in sections.items() if _tag(section) == "domain"]
    if len(sections.get(column_name(domain_name), ())):
        return sections[column_name(domain_name)]
    if len(named) > 1:
        raise UserError(f"{path} has no domain {domain_name}. Choose from {', '.join(named)}.")
    return sections[named[0]] if named else root


class _Reader:
    """Walks the elements, and notes what they say about the attributes themselves."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._synonyms: dict[str, list[str]] = {}
        self._mandatory: set[str] = set()
        self._implied_by: dict[str, str] = {}

    def rows(self, element: Element, outer: Row) -> Iterator[Row]:
        """The records under an element. Each has the values of the elements around it."""
        name, own = self._name(element), self._own_values(element)
        self._note(name, element)
        row = dict(outer)
        if own:
            row[name] = own
        row |= _columns(element)
        children = [child for child in element if not self._is_about_parent(child)]
        if own and outer and name not in outer:
            self._implied_by.setdefault(next(reversed(outer)), name)
        fields = dict.fromkeys(self._fields(children, bool(row)))
        nested = [child for child in children if child not in fields]
        for field in fields:
            self._note(self._name(field), field)
            if values := self._own_values(field):
                row[self._name(field)] = row.get(self._name(field), ()) + values
        for child in nested:
            yield from self.rows(child, row)
        if row and not nested:
            yield row

    def described(self, attribute: Attribute) -> Attribute:
        return replace(
            attribute,
            labels=distinct([*attribute.labels, *self._synonyms.get(attribute.name, ())]),
            mandatory=attribute.mandatory or attribute.name in self._mandatory,
            implied_by=attribute.implied_by or self._implied_by.get(attribute.name),
        )

    def _fields(self, children: list[Element], has_row: bool) -> list[Element]:
        """The leaves that describe one record together, rather than being a record each."""
        leaves = [child for child in children if all(map(self._is_about_parent, child))]
        counts = Counter(map(self._name, leaves))
        if len(children) > max(counts.values(), default=0) and 1 in counts.values():
            return leaves
        lists = {name for name, known in self._domain.attributes.items() if known.is_list}
        return [leaf for leaf in leaves if has_row and self._name(leaf) in lists]

    def _is_about_parent(self, child: Element) -> bool:
        parent = child.getparent()
        is_known = parent is not None and self._name(parent) in self._domain.attributes
        return _tag(child) in (*_SYNONYMS, "value") or (_tag(child) == "name" and is_known)

    def _own_values(self, element: Element) -> tuple[str, ...]:
        inner = (c for c in element if _tag(c) in _OWN_VALUE and self._is_about_parent(c))
        given = [element.get("name"), element.get("value"), element.text, *(c.text for c in inner)]
        return distinct(filter(None, given))

    def _note(self, name: str, element: Element) -> None:
        if element.get("mandatory", "").lower() in ("true", "yes", "1"):
            self._mandatory.add(name)
        written = [text for c in element if _tag(c) in _SYNONYMS for text in c.itertext()]
        listed = element.get("synonyms", element.get("synonym", "")).replace(",", "|").split("|")
        self._synonyms.setdefault(name, []).extend([*written, *listed])

    def _name(self, element: Element) -> str:
        return attribute_name(self._domain, _tag(element))


def _columns(element: Element) -> Row:
    """The values in an element's XML attributes, as in `<book title="…" year="…"/>`."""
    given = {column_name(key): value for key, value in element.items() if "{" not in key}
    return {key: (value,) for key, value in given.items() if value and key not in _NOT_COLUMNS}


def _tag(element: Element) -> str:
    return column_name(etree.QName(element).localname)
