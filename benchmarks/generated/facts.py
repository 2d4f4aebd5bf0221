"""The ways in which sites lay out a record's facts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from html import escape

from benchmarks.generated.template import Field, Record, Template

LABELLED = ["table", "definitions", "lines", "spans"]
UNLABELLED = ["icons", "bare", "separated", "sentence"]

_COUNTED = {"few", "count", "large"}
_MONTHS_TO_PAY = 48


class Block:
    """Some of a record's fields, in one layout."""

    def __init__(self, site: Template, fields: Sequence[Field], layouts: Sequence[str]) -> None:
        choice = site.random.choice
        self.site, self.fields, self.layout = site, fields, choice(layouts)
        self._label = choice(["b", "strong", "span"])
        self._head = choice(["th", "td"])
        self._box, self._row = choice([("ul", "li"), ("div", "div"), ("div", "p")])
        self._separator = choice([" · ", " | ", " • ", " – "])
        self._names_rows = site.chance(0.5)
        for field in fields:
            # A list element cannot stand inside a paragraph.
            if field.joint == "li" and self.layout not in ("table", "definitions"):
                field.joint = " "

    def html(self, record: Record) -> str:
        tag = self.site.tag
        fields = [f for f in self.fields if f.name in record or self._keeps_place(f)]
        rows = [self._row_html(field, record) for field in fields]
        if not rows:
            return ""
        match self.layout:
            case "table":
                return tag("table", "facts", *rows)
            case "definitions":
                return tag("dl", "facts", *rows)
            case "lines":
                return tag("p", "info", "<br>".join(rows))
            case "separated":
                return tag("div", "meta", self._separator.join(rows))
            case "sentence":
                return tag("p", "byline", " ".join(rows) + ".")
        return tag(self._box, "details", *rows)

    def _keeps_place(self, field: Field) -> bool:
        return bool(field.placeholder) and self.layout in LABELLED

    def _row_html(self, field: Field, record: Record) -> str:
        site, tag = self.site, self.site.tag
        value, word = value_html(site, field, record), escape(field.label(record))
        label, role = word + site.colon, field.key if self._names_rows else "row"
        match self.layout:
            case "table":
                return tag("tr", role, tag(self._head, "label", label), tag("td", "value", value))
            case "definitions":
                return tag("dt", "", label) + tag("dd", role, value)
            case "lines" if self._label == "span":
                return f"{word}: {value}"
            case "lines":
                return f"{tag(self._label, '', word + ':')} {value}"
            case "spans":
                return tag(self._row, role, f"{tag(self._label, 'label', label)} {value}")
            case "icons":
                icon = tag("i", f"icon-{field.key}", title=word if self._names_rows else None)
                return tag(self._row, "row", f"{icon} {value}")
        if field.kind in _COUNTED:
            value = f"{value} {word.lower()}"
        elif self.layout == "sentence":
            value = f"{site.writer.phrases.get(field.kind, word.lower())} {value}"
        return tag(self._row, field.key, value) if self.layout == "bare" else value


def value_html(site: Template, field: Field, record: Record) -> str:
    """A field's values, with whatever the site puts beside them."""
    if field.name not in record:
        return field.placeholder or ""
    tag, values = site.tag, record[field.name]
    if field.place == "attribute":
        return tag("span", field.key, **{f"data_{field.key}": values[0].plain})
    texts = [escape(value.shown) for value in values]
    if field.decoy == "cents":
        whole, mark, cents = texts[0].rpartition(site.writer.words["marks"][1])
        texts = [f"{whole}<sup>{mark}{cents[:2]}</sup>{cents[2:]}"]
    if field.is_list and field.joint == "li":
        return tag("ul", field.key, *(tag("li", "", text) for text in texts))
    if element := field.element or ("span" if field.is_list and field.joint == " " else ""):
        itemprop = field.schema_name if site.has_microdata else None
        marks: dict[str, object] = {"itemprop": itemprop}
        if element == "time":
            marks["datetime"] = values[0].plain
        elif element == "a":
            marks["href"] = f"/{field.key}/{site.random.randrange(1000)}"
        texts = [tag(element, field.key, text, **marks) for text in texts]
    return _with_decoy(site, field, record, field.joint.join(texts))


def _with_decoy(site: Template, field: Field, record: Record, html: str) -> str:
    tag, writer, plain = site.tag, site.writer, record[field.name][0].plain
    match field.decoy:
        case "struck" if site.chance(0.4):
            more = site.random.randint(2, 30)
            old = plain + more * 500 if isinstance(plain, int) else float(plain) + more
            return f"{tag('del', 'old', writer.money(old).shown)} {html}"
        case "monthly":
            rate = writer.money(int(plain) // _MONTHS_TO_PAY).shown
            note = f"{rate} {writer.phrases['monthly']}"
        case "shipping":
            note = f"+ {writer.money(site.random.randint(2, 7) + 0.95).shown} "
            note += writer.phrases["shipping"]
        case "updated" if site.chance(0.6):
            later = max((writer.value("date") for _ in range(8)), key=lambda day: day.plain)
            note = f"({writer.phrases['updated']} {later.shown})"
        case "footnote" if site.chance(0.3):
            number = site.random.randint(1, 4)
            return html + tag("sup", "note", tag("a", "", f"[{number}]", href=f"#note-{number}"))
        case _:
            return html
    return f"{html} {tag('small', 'hint', note)}"


def blocks(site: Template, fields: Sequence[Field], layouts: Sequence[str]) -> list[Block]:
    """The fields in up to three blocks. Prose stands alone, and a price often does."""
    alone = [f for f in fields if f.kind == "sentence" or (f.kind == "price" and site.chance(0.6))]
    rest = [field for field in fields if field not in alone]
    cut = site.random.choice([0, site.random.randint(0, len(rest))])
    made = [Block(site, part, layouts) for part in (rest[:cut], rest[cut:]) if part]
    made += [Block(site, [field], ["bare", "bare", "spans"]) for field in alone]
    site.random.shuffle(made)
    return made


def as_data(fields: Sequence[Field], record: Record, *, schema: bool = False) -> dict[str, object]:
    data: dict[str, object] = {}
    for field in fields:
        values: list[object] = [value.plain for value in record.get(field.name, ())]
        if field.kind in ("person", "firm") and field.element == "a":
            values = [{"name": value} for value in values]
        if values:
            data[field.schema_name if schema else field.key] = (
                values if field.is_list else values[0]
            )
    return data


def script(site: Template, carrier: str, data: object) -> str:
    text = json.dumps(data, ensure_ascii=site.language == "fr")
    return {
        "linked": f'<script type="application/ld+json">{text}</script>',
        "next": '<script id="__NEXT_DATA__" type="application/json">'
        f'{{"props": {{"pageProps": {text}}}, "buildId": "b7"}}</script>',
        "state": f"<script>window.__STATE__ = {text};</script>",
    }[carrier]
