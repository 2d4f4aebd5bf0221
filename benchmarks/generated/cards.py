"""Lists of cards whose labels are complete: all that a reader takes for a value, and no control."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

from benchmarks.generated.facts import LABELLED, UNLABELLED, Block, blocks
from benchmarks.generated.frame import Frame
from benchmarks.generated.template import Record, Template

Truth = dict[str, list[str | list[str]]]

_BADGES = ["New", "Sale", "Featured", "Top rated", "Last few", "Verified", "Members only", "Urgent"]
_BUTTONS = ["Add to cart", "Buy now", "Select options", "Apply", "Book", "Contact", "Download"]
_ACTIONS = ["Show details", "Get directions", "Notify me", "Visit site", "Listen", "Compare"]
_UNITS = ["comments", "replies", "views", "votes", "photos", "stars", "sold", "beds", "baths"]
_MEASURES = ["km", "kg", "m²", "hp", "GB"]
_OPTIONS = {
    "finish": ["Matt", "Gloss"],
    "term": ["Permanent", "Fixed term", "Seasonal"],
    "level": ["Beginner", "Advanced"],
    "format": ["Boxed", "Digital", "Loose"],
}
_FIGURES = ["Floors", "Seats", "Comfort", "Staff", "Value", "Capacity"]
_NOTICES = ["Collect in store today", "Replies within a day", "Price may vary by season"]
_LINES = ["title", "sentence", "firm", "person"]
_CLASSES = ["Kind", "Series", "Suitable for", "Section"]
_CAPTIONS = ["Latest activity", "Details", "Overview", "At a glance", "EUR", "Map"]
_LEADS = ["Posted by", "Sold by", "Hosted by", "Started by", "by", "Ref.", "Published by"]


class Piece(NamedTuple):
    html: str = ""
    truth: Truth = {}


Part = Callable[[Record], Piece]


def card_pages(site: Template) -> Iterator[tuple[str, list[Truth]]]:
    cards, frame = _Cards(site), Frame(site)
    records = site.records(site.random.randint(8, 36))
    pieces = list(map(cards.card, records))
    listing = site.tag(cards.box, "results", *(piece.html for piece in pieces))
    yield frame.page("Results", site.tag("h1", "", "Results"), listing), [p.truth for p in pieces]


def _facts(block: Block) -> Part:
    return lambda record: Piece(block.html(record))


class _Cards:
    """Each method that gives a `Part` first makes the site's choices for it."""

    def __init__(self, site: Template) -> None:
        self.site, self.tag, self.writer, self.random = site, site.tag, site.writer, site.random
        self.box, self._card = self.random.choice(
            [("ul", "li"), ("div", "div"), ("div", "article")]
        )
        site.fields = site.fields[: self.random.randint(1, 4)]
        for field in site.fields:
            field.decoy = field.placeholder = None
        values = [
            self._badge, self._prices, self._moment, self._age, self._tags, self._bullets,
            self._counts, self._measure, self._place, self._byline, self._stars, self._excerpt,
            self._range, self._paragraphs, self._options, self._figures, self._notice, self._town,
            self._subtitle, self._labelled_line,
        ]  # fmt: skip
        junk = [
            self._button, self._action, self._read_more, self._initial, self._page_numbers,
            self._copy, self._tooltip, self._hook, self._microdata, self._caption,
        ]  # fmt: skip
        chosen = self.random.sample(values, self.random.randint(1, 6))
        chosen += self.random.sample(junk, self.random.randint(1, 3))
        parts = [make() for make in chosen]
        parts += map(_facts, blocks(site, site.fields, LABELLED[1:] + UNLABELLED * 2))
        self.random.shuffle(parts)
        parts.insert(self.random.choice([0, 0, 1]), self._title())
        self._parts, self._cut = parts, self.random.randrange(len(parts))

    def card(self, record: Record) -> Piece:
        pieces = [part(record) for part in self._parts]
        truth = self.site.truth(record) | {"link": [self.site.link(record)]}
        for piece in pieces:
            truth |= piece.truth
        top, rest = ([p.html for p in some] for some in (pieces[: self._cut], pieces[self._cut :]))
        return Piece(self.tag(self._card, "item", *top, self.tag("div", "body", *rest)), truth)

    def _sometimes(self, part: Part, shares: tuple[float, ...] = (0.25, 0.4, 0.7)) -> Part:
        share = self.random.choice(shares)
        return lambda record: part(record) if self.site.chance(share) else Piece()

    def _title(self) -> Part:
        heading, is_marked = self.random.choice(["h2", "h3", "div"]), self.site.chance(0.2)

        def part(record: Record) -> Piece:
            first, space, rest = escape(self.site.name_of(record)).partition(" ")
            first = f"<em>{first}</em>" if is_marked and self.site.chance(0.6) else first
            link = self.tag("a", "", first + space + rest, href=self.site.link(record))
            return Piece(self.tag(heading, "title", link))

        return part

    def _badge(self) -> Part:
        words = self.random.sample(_BADGES, self.random.choice([1, 1, 3]))
        element = self.random.choice(["span", "div"])

        def part(_: Record) -> Piece:
            word = self.random.choice(words)
            return Piece(self.tag(element, "badge", word), {"badge": [word]})

        return self._sometimes(part)

    def _prices(self) -> Part:
        struck, is_parted = self.random.choice(["del", "s", "span"]), self.site.chance(0.3)
        lead = self.random.choice(["", "", "Was ", "RRP "])
        parted = self.random.choice([r"\1\2</span><span>\3", r"<strong>\1</strong><sup>\2\3</sup>"])

        def part(_: Record) -> Piece:
            amount = self.random.randint(5, 900) + 0.99
            now, was = (self.writer.money(amount + more).shown for more in (0, 20))
            shown = re.sub(r"(\d+)([.,])(99)", parted, now) if is_parted else now
            html, truth = self.tag("span", "now", f"<span>{shown}</span>"), {"amount": [now]}
            if self.site.chance(0.35):
                html += f" {self.tag('span', 'old_price', lead + self.tag(struck, 'was', was))}"
                truth["old_price"] = [was]
            return Piece(self.tag("div", "prices", html), dict(truth))

        return part

    def _moment(self) -> Part:
        joint = self.random.choice([" ", ", ", " at "])
        clock = self.random.choice(["{:02}:{:02}", "{}:{:02} PM"])

        def part(_: Record) -> Piece:
            day = self.writer.value("date").shown
            time = clock.format(self.random.randint(1, 12), self.random.randrange(60))
            html = self.tag("div", "when", day + joint + self.tag("span", "time", time))
            return Piece(html, {"date_time": [day + joint + time]})

        return part

    def _age(self) -> Part:
        element = self.random.choice(["span", "time", "div"])

        def part(_: Record) -> Piece:
            unit = self.random.choice(["hours", "days", "days", "weeks"])
            age, day = f"{self.random.randint(2, 9)} {unit} ago", self.writer.value("date").plain
            html = self.tag(element, "age", age, datetime=day if element == "time" else None)
            return Piece(self.tag("div", "foot", html), {"posted_ago": [[age, str(day)]]})

        return self._sometimes(part, (0.5, 1, 1))

    def _tags(self) -> Part:
        box, entry = self.random.choice([("ul", "li"), ("div", "a"), ("div", "span")])
        joint = self.random.choice(["", " ", ", "]) if entry != "li" else ""
        most, counts_the_rest = self.random.choice([2, 3, 5]), self.site.chance(0.3)

        def part(_: Record) -> Piece:
            words = self.random.sample(self.writer.all("noun"), self.random.randint(1, most))
            html = joint.join(self.tag(entry, "chip", escape(word)) for word in words)
            if counts_the_rest and len(words) == most:
                html += self.tag("small", "rest", f"+{self.random.randint(1, 9)}")
            return Piece(self.tag(box, "chips", html), {"labels": list(words)})

        return self._sometimes(part, (0.7, 1, 1))

    def _bullets(self) -> Part:
        least, kind = self.random.choice([2, 3, 4]), self.random.choice(["title", "sentence"])

        def part(_: Record) -> Piece:
            lines = [self.writer.text(kind) for _ in range(self.random.randint(least, 4))]
            html = self.tag("ul", "points", *(self.tag("li", "", escape(line)) for line in lines))
            return Piece(html, {"features": list(lines)})

        return part

    def _counts(self) -> Part:
        units = self.random.sample(_UNITS, self.random.randint(1, 3))
        form = self.random.choice(["{} {}", "<b>{}</b> {}", "<span>{}</span> <span>{}</span>"])
        entry, joint = self.random.choice([("li", ""), ("span", " · "), ("div", "")])
        presence = self.random.choice([1, 1, 0.7])

        def part(_: Record) -> Piece:
            shown = (unit for unit in units if self.site.chance(presence))
            counts = {unit: str(self.random.randint(2, 80)) for unit in shown}
            entries = (self.tag(entry, "count", form.format(n, u)) for u, n in counts.items())
            html = self.tag("ul" if entry == "li" else "div", "counts", joint.join(entries))
            return Piece(html, {f"number_of_{unit}": [n] for unit, n in counts.items()})

        return part

    def _measure(self) -> Part:
        unit = self.random.choice(_MEASURES)
        form = self.random.choice(["{} {}", "{} <small>{}</small>", "<b>{}</b> {}"])

        def part(_: Record) -> Piece:
            amount = str(self.random.randint(12, 990))
            html = self.tag("div", "measure", form.format(amount, unit))
            return Piece(html, {"size": [f"{amount} {unit}"]})

        return self._sometimes(part, (0.6, 1))

    def _place(self) -> Part:
        form = self.random.choice(["{}<br>{}", "<a>{}</a>, <a>{}</a>", "<span>{}</span>, {}"])

        def part(_: Record) -> Piece:
            street = f"{self.random.randint(1, 300)} {self.writer.word('noun').title()} Road"
            town = self.writer.word("city")
            html = self.tag("p", "where", form.format(escape(street), escape(town)))
            return Piece(html, {"address": [f"{street}{' ' if '<br>' in form else ', '}{town}"]})

        return part

    def _byline(self) -> Part:
        lead, is_linked = self.random.choice(_LEADS), self.site.chance(0.4)
        kind = "code" if lead == "Ref." else self.random.choice(["person", "firm"])
        mark = self.random.choice(["", "", " »"]) * is_linked

        def part(_: Record) -> Piece:
            name = self.writer.text(kind)
            shown = self.tag("a", "", escape(name), href="/by") if is_linked else escape(name)
            return Piece(self.tag("div", "credit", f"{lead} {shown}{mark}"), {"credit": [name]})

        return self._sometimes(part, (0.5, 1, 1))

    def _stars(self) -> Part:
        form = self.random.choice(["({})", "{} reviews", "({} ratings)"])

        def part(_: Record) -> Piece:
            score, count = f"{self.random.randint(20, 50) / 10}", str(self.random.randint(2, 700))
            spans = self.tag("span", "score", score), self.tag("span", "votes", form.format(count))
            return Piece(self.tag("div", "stars", *spans), {"score": [score], "raters": [count]})

        return self._sometimes(part, (0.4, 0.7, 1))

    def _excerpt(self) -> Part:
        inline = self.random.choice(["b", "a", "em"])

        def part(_: Record) -> Piece:
            words = " ".join(self.writer.text("sentence") for _ in range(2)).split()
            shown, at = list(map(escape, words)), self.random.randrange(len(words))
            shown[at] = f"<{inline}>{shown[at]}</{inline}>" if self.site.chance(0.6) else shown[at]
            return Piece(self.tag("p", "excerpt", " ".join(shown)), {"excerpt": [" ".join(words)]})

        return part

    def _range(self) -> Part:
        period = self.random.choice(["", " a year", " per month"])

        def part(_: Record) -> Piece:
            low = self.random.randint(20, 90) * 500
            text = " - ".join(self.writer.money(low + more).shown for more in (0, 4000)) + period
            return Piece(self.tag("div", "pay", text), {"pay": [text]})

        return self._sometimes(part)

    def _paragraphs(self) -> Part:
        def part(_: Record) -> Piece:
            texts = [
                " ".join(self.writer.text("sentence") for _ in range(2))
                for _ in range(self.random.randint(1, 3))
            ]
            html = self.tag("div", "entry", *(f"<p>{escape(text)}</p> " for text in texts))
            return Piece(html, {"body_text": [" ".join(texts)]})

        return part

    def _options(self) -> Part:
        """Facts in a row, with no label and few values, one of which most records have."""
        names = self.random.sample(sorted(_OPTIONS), self.random.randint(1, 3))
        box, entry = self.random.choice([("ul", "li"), ("div", "span"), ("div", "p")])

        def part(_: Record) -> Piece:
            said = {n: self.random.choice([_OPTIONS[n][0]] * 4 + _OPTIONS[n]) for n in names}
            html = self.tag(box, "specs", *(self.tag(entry, "spec", v) for v in said.values()))
            return Piece(html, {name: [value] for name, value in said.items()})

        return part

    def _figures(self) -> Part:
        labels = self.random.sample(_FIGURES, self.random.randint(2, 4))
        form = self.random.choice(
            ["<span>{0}</span> <b>{1}</b>", "<div>{1}</div><div>{0}</div>", "<p>{0}</p><p>{1}</p>"]
        )
        presence, least = self.random.choice([1, 0.7]), self.random.choice([1, 7])

        def part(_: Record) -> Piece:
            shown = (label for label in labels if self.site.chance(presence))
            said = {label: str(self.random.randint(least, 10)) for label in shown}
            entries = (self.tag("div", "figure", form.format(*pair)) for pair in said.items())
            truth: Truth = {f"figure_{label.lower()}": [n] for label, n in said.items()}
            return Piece(self.tag("div", "figures", *entries), truth)

        return part

    def _notice(self) -> Part:
        text = self.random.choice(_NOTICES)
        return self._sometimes(lambda _: Piece(self.tag("div", "notice", text), {"notice": [text]}))

    def _town(self) -> Part:
        form = self.random.choice(["{0} {1}", "{1}, {2} {0}", "{1} - {2}", "{2}, {1}"])

        def part(_: Record) -> Piece:
            code, district = self.random.randint(10000, 10009), self.writer.word("noun").title()
            text = form.format(code, self.writer.word("city"), district)
            return Piece(self.tag("div", "area", escape(text)), {"neighborhood": [text]})

        return part

    def _subtitle(self) -> Part:
        """A line of plain words, with no label and no telling markup."""
        element, kind = self.random.choice(["p", "div", "span"]), self.random.choice(_LINES)

        def part(_: Record) -> Piece:
            text = self.writer.text(kind)
            return Piece(f"<div><{element}>{escape(text)}</{element}></div>", {"line": [text]})

        return self._sometimes(part, (0.4, 0.7, 1, 1))

    def _labelled_line(self) -> Part:
        """All that follows a label is its value, whatever marks it has."""
        label, joint = self.random.choice(_CLASSES), self.random.choice([" - ", " / ", " (", "; "])
        form = self.random.choice(["{}: {}", "<b>{}:</b> {}"])

        def part(_: Record) -> Piece:
            words = [self.writer.word("noun").title() for _ in range(2)]
            text = joint.join(words) + ")" * ("(" in joint)
            return Piece(f"<p>{form.format(label, escape(text))}</p>", {"class": [text]})

        return part

    def _button(self) -> Part:
        words, element = self.random.sample(_BUTTONS, 2), self.random.choice(["button", "a"])
        return lambda _: Piece(self.tag(element, "button", words[self.site.chance(0.25)]))

    def _caption(self) -> Part:
        """The template's own words, which a few records lack."""
        word, element = self.random.choice(_CAPTIONS), self.random.choice(["span", "div", "dt"])
        return self._sometimes(lambda _: Piece(self.tag(element, "caption", word)), (0.85, 0.92))

    def _action(self) -> Part:
        word = self.random.choice(_ACTIONS)
        return self._sometimes(
            lambda record: Piece(self.tag("a", "action", word, href=f"{self.site.link(record)}/go"))
        )

    def _read_more(self) -> Part:
        form = self.random.choice(["{} – {}", "{} <span>{}</span>", '{} <i class="sr-only">{}</i>'])

        def part(record: Record) -> Piece:
            text = form.format(self.writer.phrases["more"], escape(self.site.name_of(record)))
            return Piece(self.tag("a", "more", text, href=self.site.link(record)))

        return part

    def _initial(self) -> Part:
        return self._sometimes(
            lambda _: Piece(self.tag("a", "avatar", self.writer.word("given")[0]))
        )

    def _page_numbers(self) -> Part:
        def part(record: Record) -> Piece:
            numbers, link = range(2, self.random.randint(3, 5)), self.site.link(record)
            links = (self.tag("a", "", str(n), href=f"{link}?page={n}") for n in numbers)
            return Piece(self.tag("span", "jump", " ".join(links)))

        return self._sometimes(part)

    def _copy(self) -> Part:
        """For another screen, or for a screen reader."""
        style, size = (
            self.random.choice(["d-none", "mobile", "hidden"]),
            self.random.choice([18, 99]),
        )

        def part(record: Record) -> Piece:
            name = self.site.name_of(record)
            text = escape(name if len(name) <= size else f"{name[:size]}…")
            return Piece(f'<div class="{style}">{text}</div>')

        return self._sometimes(part, (0.5, 1))

    def _tooltip(self) -> Part:
        def part(record: Record) -> Piece:
            text = f"Save {escape(self.site.name_of(record))} to your list"
            return Piece(f'<div class="tooltip"><span>{text}</span></div>')

        return part

    def _hook(self) -> Part:
        def part(_: Record) -> Piece:
            number, state = self.random.randrange(10**6), self.random.choice(["on", "off", "idle"])
            data = f'{{"id": {number}, "slot": "{state}"}}'
            return Piece(self.tag("i", f"hook-{state}", data_id=number, data_track=data))

        return part

    def _microdata(self) -> Part:
        """What is said to search engines alone."""

        def part(_: Record) -> Piece:
            said = {
                "sku": self.random.randrange(10**6),
                "validFrom": self.writer.value("date").plain,
            }
            return Piece("".join(f'<meta itemprop="{n}" content="{v}">' for n, v in said.items()))

        return self._sometimes(part, (0.7, 1))
