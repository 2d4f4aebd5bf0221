"""Sites whose pages list many records."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from benchmarks.generated.facts import LABELLED, UNLABELLED, as_data, blocks, script, value_html
from benchmarks.generated.frame import Frame
from benchmarks.generated.template import Record, Template

_LAYOUTS = ["cards"] * 3 + ["table"] * 2 + ["definitions", "two_rows", "grid", "grouped", "script"]
_CLIPPED_LENGTH = 22
_PER_GROUP = 4
_PAGE_BYTES = 11_000


def result_pages(site: Template) -> Iterator[tuple[str, list[Record]]]:
    layout = _ResultLayout(site)
    size = max(6, min(site.random.randint(6, 30), layout.records_that_fit()))
    count = site.random.randint(1, 4)
    records = site.records(size * count)
    for number in range(count):
        listed = records[number * size :][:size]
        yield layout.page(listed, number + 1, count), listed


class _ResultLayout:
    def __init__(self, site: Template) -> None:
        self.site, choice = site, site.random.choice
        self._layout = choice(_LAYOUTS)
        self._carrier = choice(["next", "state"])
        if self._layout == "script":
            for field in site.fields:
                field.place = "script"
        elif self._layout != "table" and not site.fields[-1].is_list and site.chance(0.15):
            site.fields[-1].place = "attribute"
        self._blocks = blocks(site, site.fields, LABELLED[1:] + UNLABELLED * 2)
        self._frame = Frame(site)
        self._box, self._card = choice([("ul", "li"), ("div", "div"), ("section", "article")])
        self._heading = choice(["h2", "h3", "div"])
        self._across = choice([2, 3, 4])
        self._is_clipped, self._is_ranked = site.chance(0.15), site.chance(0.3)
        self._has_pictures, self._has_buttons = site.chance(0.5), site.chance(0.4)
        self._has_banners, self._has_featured = site.chance(0.3), site.chance(0.3)
        self._has_related, self._has_sections = site.chance(0.25), site.chance(0.5)

    def records_that_fit(self) -> int:
        sample = self.site.records(10)
        return _PAGE_BYTES * len(sample) // len(self._list(sample).encode())

    def page(self, records: list[Record], number: int, count: int) -> str:
        site, tag, phrases = self.site, self.site.tag, self.site.writer.phrases
        title = f"{len(records) * count} {phrases['results']}"
        if self._layout == "script":
            fields = [site.title, *site.fields]
            items = [as_data(fields, record) | {"url": site.link(record)} for record in records]
            menu = [{"label": text, "url": "/"} for text in site.writer.all("menu")]
            data = {"menu": menu, "search": {"page": number, "hits": items}}
            return self._frame.shell(
                title, '<div id="app"></div>' + script(site, self._carrier, data)
            )
        pages = [(str(n), n) for n in range(1, count + 1) if n != number]
        pages += [(phrases["next"], number + 1)] * (number < count)
        return self._frame.page(
            title,
            tag("h1", "", title),
            self._frame.other_records("featured", 1) if self._has_featured else "",
            self._list(records),
            tag(
                "nav", "pager", *(tag("a", "", text, href=f"{n - 1:04}.html") for text, n in pages)
            ),
            self._frame.other_records("related", 3) if self._has_related else "",
        )

    def _list(self, records: list[Record]) -> str:
        tag = self.site.tag
        match self._layout:
            case "table":
                return self._table(records)
            case "definitions":
                runs = [
                    tag("dt", "", self._name(r)) + tag("dd", "", self._facts(r)) for r in records
                ]
                return tag("dl", "results", *runs)
            case "two_rows":
                rows = [
                    tag("tr", "item", tag("td", "rank", f"{n}."), tag("td", "", self._name(r)))
                    + tag("tr", "", tag("td", ""), tag("td", "subtext", self._facts(r)))
                    for n, r in enumerate(records, 1)
                ]
                return tag("table", "results", *self._with_banner(rows, "tr"))
            case "grid":
                rows = [tag(self._box, "line", *row) for row in self._cards(records, self._across)]
                return tag("div", "results", *rows)
            case "grouped":
                groups = [
                    tag("h2", "group", escape(self.site.writer.word("menu")))
                    + tag(self._box, "items", *cards)
                    for cards in self._cards(records, _PER_GROUP)
                ]
                if self._has_sections:
                    groups = [tag("div", "section", group) for group in groups]
                return tag("div", "results", *groups)
        [cards] = self._cards(records, len(records))
        return tag(self._box, "results", *self._with_banner(cards, self._card))

    def _table(self, records: list[Record]) -> str:
        site, tag = self.site, self.site.tag
        labels = ["#"] * self._is_ranked + [f.labels[-1] for f in [site.title, *site.fields]]
        header = tag("tr", "", *(tag("th", "", escape(label)) for label in labels))
        rows = []
        for rank, record in enumerate(records, 1):
            cells = [str(rank)] * self._is_ranked + [self._name(record)]
            cells += [value_html(site, field, record) for field in site.fields]
            rows.append(tag("tr", ["odd", "even"][rank % 2], *(tag("td", "", c) for c in cells)))
        rows = self._with_banner(rows, "tr")
        if self._has_sections:
            return tag("table", "results", tag("thead", "", header), tag("tbody", "", *rows))
        return tag("table", "results", header, *rows)

    def _cards(self, records: list[Record], size: int) -> list[list[str]]:
        cards = [self._card_html(record) for record in records]
        return [cards[start : start + size] for start in range(0, len(cards), size)]

    def _card_html(self, record: Record) -> str:
        site, tag, link = self.site, self.site.tag, self.site.link(record)
        return tag(
            self._card,
            "item",
            tag("img", "thumb", src=f"/img{link}.jpg", alt="") if self._has_pictures else "",
            tag("span", "badge", site.writer.all("menu")[2]) if site.chance(0.12) else "",
            tag(self._heading, site.title.key, self._name(record)),
            self._facts(record),
            tag("a", "button", site.writer.phrases["more"], href=link) if self._has_buttons else "",
        )

    def _name(self, record: Record) -> str:
        name = shown = self.site.name_of(record)
        if self._is_clipped and len(name) > _CLIPPED_LENGTH:
            shown = name[:_CLIPPED_LENGTH].rstrip() + "…"
        whole = name if self._is_clipped else None
        return self.site.tag("a", "", escape(shown), href=self.site.link(record), title=whole)

    def _facts(self, record: Record) -> str:
        return "".join(block.html(record) for block in self._blocks)

    def _with_banner(self, rows: list[str], element: str) -> list[str]:
        if not self._has_banners:
            return rows
        site, tag = self.site, self.site.tag
        text = f"{site.writer.phrases['advert']}: {site.writer.text('firm')}"
        banner = tag("a", "", escape(text), href="/out")
        if element == "tr":
            banner = tag("td", "", banner, colspan=len(site.fields) + 1)
        place = site.random.randrange(1, len(rows))
        return [*rows[:place], tag(element, "banner", banner), *rows[place:]]
