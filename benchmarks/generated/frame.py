"""What surrounds a page's records: its head, menus, filters, boxes of other records and footer."""

from __future__ import annotations

from html import escape

from benchmarks.generated.facts import UNLABELLED, Block
from benchmarks.generated.template import Template

_STYLE = "".join(
    f".m-{n}{{margin:{n * 4}px}}.p-{n}{{padding:{n * 4}px}}.w-{n}{{width:{n * 4}%}}"
    for n in range(25)
)


class Frame:
    def __init__(self, site: Template) -> None:
        self.site, tag, writer = site, site.tag, site.writer
        self._main = site.random.choice(["main", "div"])
        self._depth = site.random.randint(0, 2)
        self._title = site.random.choice(["{0} | {1}", "{1}: {0}", "{0} - {1}", "{0}", "{1}"])
        menu = writer.all("menu")
        logo = tag("a", "logo", escape(site.name), href="/")
        self._header = tag("header", "top", logo, tag("nav", "menu", self._links(menu[:6])))
        self._footer = tag(
            site.random.choice(["footer", "div"]),
            "footer",
            self._links(menu[4:] + writer.all("city")[:4]),
            tag("p", "", escape(f"© 2024 {site.name}, {writer.word('city')}")),
            tag("p", "", writer.text("phone")),
        )
        self._filters = self._filter_box() if site.chance(0.5) else ""
        self._teaser = Block(site, [f for f in site.fields if f.place == "text"][:2], UNLABELLED)

    def page(self, title: str, *content: str, head: str = "") -> str:
        tag = self.site.tag
        main = tag(self._main, "content", *content)
        for level in range(self._depth):
            main = tag("div", f"wrap-{level}", main)
        return self.shell(title, self._header + self._filters + main + self._footer, head)

    def shell(self, title: str, body: str, head: str = "") -> str:
        title = escape(self._title.format(title, self.site.name))
        return (
            f'<!DOCTYPE html>\n<html lang="{self.site.language}"><head><meta charset="utf-8">'
            f"<title>{title}</title>{head}<style>{_STYLE}</style></head>\n"
            f"<body>{body}</body></html>\n"
        )

    def other_records(self, role: str, count: int) -> str:
        """A box with the names and a few facts of records that are not the page's own."""
        site, tag = self.site, self.site.tag
        teasers = [
            tag("div", "teaser", tag("a", "", escape(site.name_of(other)), href=site.link(other)),
                self._teaser.html(other))
            for other in site.records(count)
        ]  # fmt: skip
        return tag("section", role, tag("h3", "", site.writer.phrases[role]), *teasers)

    def _filter_box(self) -> str:
        site, tag = self.site, self.site.tag
        boxes = []
        for kind in [f.kind for f in site.fields if f.kind in site.writer.words] or ["category"]:
            choices = [f"{word} ({site.random.randint(1, 99)})" for word in site.writer.all(kind)]
            boxes.append(self._links(choices[:7], f"?{kind}="))
        return tag("aside", "filters", *boxes[:2])

    def _links(self, texts: list[str], path: str = "/page/") -> str:
        tag = self.site.tag
        links = [tag("a", "", escape(text), href=f"{path}{n}") for n, text in enumerate(texts)]
        return tag("ul", "links", *(tag("li", "", link) for link in links))
