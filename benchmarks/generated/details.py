"""Sites with a page for each record."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from benchmarks.generated.facts import LABELLED, UNLABELLED, as_data, blocks, script
from benchmarks.generated.frame import Frame
from benchmarks.generated.template import Record, Template


def detail_pages(site: Template, has_ledger: bool = False) -> Iterator[tuple[str, list[Record]]]:
    layout = _DetailLayout(site)
    if has_ledger:
        layout.add_ledger()
    for record in site.records(site.random.randint(14, 20)):
        yield layout.page(record), [record]


class _DetailLayout:
    def __init__(self, site: Template) -> None:
        self.site, choice = site, site.random.choice
        hidden = choice(site.fields)
        places = ["linked", "script"] + ([] if hidden.is_list else ["attribute", "meta"])
        if site.chance(0.4):
            hidden.place = choice(places)
        # Data in scripts often repeats what the page shows.
        self._data = {
            place: [site.title, *(f for f in site.fields if f.place == place or site.chance(0.6))]
            for place in ("linked", "script")
            if hidden.place == place or site.chance(0.15)
        }
        self._carrier = choice(["next", "next", "state"])
        shown = [field for field in site.fields if field.place in ("text", "attribute")]
        self._blocks = blocks(site, shown, LABELLED * 2 + UNLABELLED)
        self._frame = Frame(site)
        self._heading = choice(["h1", "h1", "h1", "h2", "div"])
        self._has_trail, self._has_open_graph = site.chance(0.6), site.chance(0.4)
        self._extras = site.random.sample(["related", "reviews", "credits"], choice([0, 1, 2, 3]))
        self._related_first = site.chance(0.2)

    def add_ledger(self) -> None:
        """A long table about the record itself, such as its daily takings or its versions."""
        first = self.site.random.choice(["date", "version", "year", "code"])
        others = self.site.random.sample(["count", "large", "price", "sum", "few", "date"], 3)
        self._ledger = [first, *others[: self.site.random.randint(1, 3)]]
        self._extras = ["ledger", *self._extras[:1]]

    def page(self, record: Record) -> str:
        site, tag = self.site, self.site.tag
        name = site.name_of(record)
        trail = [tag("a", "", escape(site.writer.word(k)), href="/") for k in ("menu", "category")]
        extras = {role: self._extra(role) for role in self._extras if site.chance(0.85)}
        return self._frame.page(
            name,
            tag("nav", "breadcrumb", " › ".join([*trail, escape(name)])) if self._has_trail else "",
            extras.pop("related", "") if self._related_first else "",
            tag(
                "article",
                "record",
                tag("div", "notice", site.writer.text("sentence")) if site.chance(0.1) else "",
                tag(self._heading, site.title.key, escape(name)),
                *(block.html(record) for block in self._blocks),
            ),
            *extras.values(),
            head="".join(self._head(record)),
        )

    def _head(self, record: Record) -> Iterator[str]:
        site = self.site
        if self._has_open_graph:
            yield site.tag("meta", "", property="og:title", content=site.name_of(record))
        for field in site.fields:
            if field.place == "meta" and field.name in record:
                content = record[field.name][0].plain
                yield site.tag("meta", "", property=f"page:{field.key}", content=content)
        if fields := self._data.get("linked"):
            thing = {"@context": "https://schema.org", "@type": "Thing"}
            yield script(site, "linked", thing | as_data(fields, record, schema=True))
        if fields := self._data.get("script"):
            similar = [as_data(fields[:3], other) for other in site.records(2)]
            yield script(site, self._carrier, {"similar": similar, "item": as_data(fields, record)})

    def _extra(self, role: str) -> str:
        tag, writer = self.site.tag, self.site.writer
        count = self.site.random.randint(2, 5)
        if role == "related":
            return self._frame.other_records(role, count)
        if role == "ledger":
            head = tag("tr", "", *(tag("th", "", kind.title()) for kind in self._ledger))
            rows = (
                tag("tr", "", *(tag("td", "", writer.value(kind).shown) for kind in self._ledger))
                for _ in range(count * 12)
            )
            return tag("table", role, head, *rows)
        kinds = {"reviews": ["person", "date", "rating", "sentence"], "credits": ["person", "noun"]}
        rows = [
            tag("li", "entry", *(tag("div", k, escape(writer.value(k).shown)) for k in kinds[role]))
            for _ in range(count)
        ]
        return tag("section", role, tag("h3", "", writer.phrases[role]), tag("ul", "", *rows))
