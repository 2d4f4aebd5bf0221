"""Learning list plus detail: what a list lacks is learned from the pages that it links to.

The method is called twice. The second time its sample is the linked pages, and each example has
the URL of its record's link. The two wrappers then become one, with `follow`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import chain

from lxml import etree
from msgspec import structs

from redundancy_spiders.learning.methods.base import Failed, Learned, Method, Sample
from redundancy_spiders.learning.sampling.details import Division, ranked_templates
from redundancy_spiders.learning.sampling.quotas import Quotas
from redundancy_spiders.learning.sampling.related import without_related
from redundancy_spiders.learning.sampling.sampler import Sampler
from redundancy_spiders.learning.training.baseline import joined_rows, measure_baseline
from redundancy_spiders.learning.training.correcting.fixing import own_page_part
from redundancy_spiders.learning.training.correcting.reapplying import with_answers
from redundancy_spiders.learning.training.finishing import (
    Trained,
    left_out_of,
    with_page_test,
    with_pins,
)
from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.learning.training.trainer import LIST_METHODS, Training
from redundancy_spiders.learning.training.types import with_types_settled
from redundancy_spiders.learning.training.whole_texts import (
    is_running_text,
    whole_text_names,
    with_whole_texts,
)
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain, Record
from redundancy_spiders.tables.domains.names import KnownNames
from redundancy_spiders.values.shares import is_majority
from redundancy_spiders.values.spelling import name_key
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers.engine import Item, extract_record
from redundancy_spiders.wrappers.model import Field, Follow, Wrapper
from redundancy_spiders.wrappers.recognition import PageTest
from redundancy_spiders.wrappers.shaping import free_name

LINKED = 24
"""How many of the records' own pages are read, unless the user says."""

_ROUND = 12
_REPEATS = 0.8
"""A column repeats another if they agree in this share of the rows that have it."""


class LinkedSampler(Sampler):
    """Reads the given pages, and no others."""

    def __init__(self, urls: Sequence[str], domain: Domain) -> None:
        quotas = Quotas(len(urls), spare=0, budget=len(urls), round=_ROUND)
        super().__init__(domain, KnownNames.of_domain(domain), quotas, "")
        self._urls = urls

    def needs_sitemaps(self) -> bool:
        return False

    def wanted(self) -> list[str]:
        return [url for url in self._urls if url not in self.read][:_ROUND]


class Following:
    """The second half of one site's training. Feed a sampler of its `links`, then `learn`."""

    def __init__(self, listed: Trained, domain: Domain, earlier: Wrapper | None) -> None:
        self._held = _held_part(earlier) if earlier and earlier.follow else None
        self._listed = listed
        self._rows = [row for rows in listed.items.values() for row in rows if row["link"]]
        self._keys_by_link = {
            str(row["link"]): {name: _keys(row[name]) for name in listed.wrapper.attributes}
            for row in self._rows
        }
        lacking = [name for name in domain.attributes if _is_lacking(listed.wrapper, name)]
        lacking += self._held.attributes if self._held else ()
        # What a list shows of a long text is its teaser, however sure the rule.
        self._teased = [
            name
            for name in whole_text_names(domain)
            if is_running_text([str(row[name]) for row in self._rows if row.get(name)])
            if name not in listed.wrapper.corrected
            and not listed.wrapper.attributes[name].is_pinned
        ]
        lacking += self._teased
        self._domain = replace(
            domain,
            # The name of an entity is how the domain's own records find their pages.
            attributes={n: a for n, a in domain.attributes.items() if n in lacking or a.identifies},
            records=tuple(map(self._at_its_link, domain.records)),
        )
        self._lacking = lacking

    def links(self) -> list[str]:
        """The examples' pages, the first rows', which a preview shows, and then a spread."""
        if not self._lacking and not self._domain.is_open:
            return []
        links = list(dict.fromkeys(str(row["link"]) for row in self._rows))
        examples = [each.url for each in self._domain.examples if each.url]
        examples += [each.url for each in self._held.corrections] if self._held else ()
        spread = links[:: max(2 * len(links) // LINKED, 1)]
        return list(dict.fromkeys([*examples, *links[: LINKED // 2], *spread, *links]))

    def learn(self, method: Method, sampler: Sampler, labels: Mapping[str, str]) -> Trained:
        """The list's wrapper with what the linked pages add, which may be nothing."""
        lists = {page.url for page in self._listed.items}
        linked = {url: p for url, p in sampler.read.items() if p and p.url not in lists}
        pages, site = list(dict.fromkeys(linked.values())), self._listed.wrapper.site
        if not pages:
            return self._listed
        domain = self._domain_on(linked)
        shown = without_related(pages, pages, records=self._keys_by_link)
        if _shown_examples(shown, domain) != _shown_examples(pages, domain):
            shown = pages  # The user wants what is in such a box.
        learned = method.learn([Sample(site, shown, labels)], domain)[site]
        if not isinstance(learned, Learned):
            learned = Learned(Wrapper(site, domain.name, method.name, {}))
        if self._held:
            learned = replace(
                learned, wrapper=with_pins(learned.wrapper, self._held, domain, pages)
            )
        learned = with_answers(learned, self._held, domain, pages)
        detail = with_whole_texts(learned.wrapper, pages, domain, self._teased)
        detail = with_types_settled(detail, pages, domain)
        own = {page: extract_record(detail, page, page.root) for page in pages}
        rows = ((row, linked.get(str(row["link"]))) for row in self._rows)
        pairs = [(row, own[page]) for row, page in rows if page]
        if not (names := dict(self._additions(detail, pairs))):
            return self._listed
        templates = ranked_templates([*pages, *self._listed.items], {}, pages, domain)
        main = max(templates, key=lambda each: sum(page in own for page in each.template.pages))
        test = with_page_test(detail, Division.around(main, templates), domain).pages
        combined = self._combined(learned, detail, names, test)
        left_out = dict(combined.left_out)
        for name, each in left_out_of(learned, pages, domain).items():
            left_out[free_name(name, left_out)] = structs.replace(each, own_page=test)
        return with_rows_joined(replace(combined, left_out=left_out), linked)

    def _at_its_link(self, record: Record) -> Record:
        """A seed with the link of the one row that shows most of its values."""
        if not record.from_seeds or record.url in self._keys_by_link:
            return record
        if record.url and all(record.url != page.url for page in self._listed.items):
            return record  # The user gave its own page.
        fields = self._listed.wrapper.attributes
        typed = {n: _typed_keys(fields[n], v) for n, v in record.values.items() if n in fields}
        shared = {
            link: sum(not keys.isdisjoint(shown[n]) for n, keys in typed.items())
            for link, shown in self._keys_by_link.items()
        }
        most = max(shared.values(), default=0)
        best = [link for link in shared if shared[link] == most]
        is_found = is_majority(most, len(typed)) and len(best) == 1
        return replace(record, url=best[0] if is_found else None)

    def _domain_on(self, linked: Mapping[str, Page]) -> Domain:
        """Each record with only the values that are sought, and its URL after any redirect."""
        sought = self._domain.attributes
        moved: dict[str | None, str] = {link: page.url for link, page in linked.items()}
        records = (
            replace(
                record,
                url=moved.get(record.url, record.url),
                values={name: v for name, v in record.values.items() if name in sought},
                groups={name: g for name, g in record.groups.items() if name in sought},
            )
            for record in self._domain.records
        )
        return replace(self._domain, records=tuple(r for r in records if r.values or r.groups))

    def _additions(
        self, detail: Wrapper, pairs: Sequence[tuple[Item, Item]]
    ) -> Iterator[tuple[str, str]]:
        """The detail page's attributes that the row gains by, each with its name in the row."""
        listed = self._listed.wrapper.attributes
        taken = {*listed, *detail.attributes, "link"}
        for name, field in detail.attributes.items():
            if self._held and name in self._held.attributes:
                yield name, name
            elif name in self._teased:
                if (
                    sum(len(str(own[name] or "")) - len(str(row[name] or "")) for row, own in pairs)
                    > 0
                ):
                    yield name, name
            elif name in self._lacking:
                if name not in listed or _confidence(field) > _confidence(listed[name]):
                    yield name, name
            elif name in self._domain.attributes or not self._domain.is_open:
                continue
            elif not any(_repeats(name, other, pairs) for other in (*listed, "link")):
                yield name, free_name(name, taken) if name in (*listed, "link") else name

    def _combined(
        self, learned: Learned, detail: Wrapper, names: Mapping[str, str], test: PageTest
    ) -> Trained:
        listed, followed = self._listed, tuple(names.values())
        wrapper = structs.replace(
            listed.wrapper,
            attributes=listed.wrapper.attributes | {names[n]: detail.attributes[n] for n in names},
            missing={n: why for n, why in listed.wrapper.missing.items() if n not in followed},
            follow=Follow(followed, test),
            examples=(*listed.wrapper.examples, *detail.examples),
        )
        runners_up = {new: learned.runners_up.get(name, ()) for name, new in names.items()}
        contradictions = [each for each in listed.contradictions if each.attribute not in followed]
        contradictions += [each for each in learned.contradictions if each.attribute in names]
        return replace(
            listed,
            wrapper=wrapper,
            runners_up={**listed.runners_up, **runners_up},
            contradictions=contradictions,
        )


def learn_lists(
    training: Training, earlier: Mapping[str, Wrapper]
) -> tuple[dict[str, Trained | Failed], dict[TrainingSite, Following]]:
    """Each site's first outcome, and the second half of the training where one is called for.

    Seeds call for it if they have a column that the list lacks. If they have one that the detail
    pages lack and a list shows, the site is learned again from its lists.
    """
    domain = training.domain
    outcomes, followings = training.learn(earlier), {}
    for site in training.samplers:
        outcome = outcomes[site.name]
        if isinstance(outcome, Failed):
            continue
        lacking = _lacking_in_seeds(outcome.wrapper, domain)
        absent = [name for name in lacking if name not in outcome.wrapper.attributes]
        may_switch = not outcome.wrapper.records and training.method.name in LIST_METHODS
        if may_switch and _show(training.samplers[site].division.list_pages, absent, domain):
            listed = training.learn_from_lists(site, earlier)
            if isinstance(listed, Trained) and _fills(listed.wrapper, absent):
                outcomes[site.name] = outcome = listed
        before = earlier.get(site.name)
        is_wanted = lacking or training.options.follow or (before and before.follow)
        if is_wanted and _has_links(outcome.wrapper):
            followings[site] = Following(outcome, domain, before)
    return outcomes, followings


def why_unjoined(outcome: Trained | Failed, sampler: Sampler | None) -> str | None:
    if isinstance(outcome, Failed) or outcome.wrapper.follow:
        return None
    if not outcome.wrapper.records:
        return "No list was found, so each row comes from its own page."
    if sampler is None:
        return "The list's records have no links."
    if not sampler.pages:
        return "The list has every column, or none of the linked pages is to be had."
    return "The linked pages show none that the list lacks."


def _fills(wrapper: Wrapper, names: Iterable[str]) -> bool:
    return _has_links(wrapper) and not all(_is_lacking(wrapper, name) for name in names)


def _has_links(wrapper: Wrapper) -> bool:
    return wrapper.records is not None and wrapper.records.link is not None


def _lacking_in_seeds(wrapper: Wrapper, domain: Domain) -> list[str]:
    """The attributes that the user's seeds have values of, and that were not surely learned."""
    typed = {n for r in domain.records if r.from_seeds for n in (*r.values, *r.groups)}
    return [name for name in domain.attributes if name in typed and _is_lacking(wrapper, name)]


def _show(pages: Sequence[Page], names: Iterable[str], domain: Domain) -> bool:
    """Whether the pages show what an example has for one of these attributes."""
    typed = [text for name in names for r in domain.examples for text in r.values.get(name, ())]
    shown = (" ".join(node.text for node in page.texts) for page in pages)
    return bool(typed) and any(text in page for page in shown for text in typed)


def _shown_examples(pages: Sequence[Page], domain: Domain) -> set[tuple[str, str]]:
    """Each text of an example that its page shows, with that page's URL."""
    markup = {page.url: etree.tostring(page.root, encoding="unicode") for page in pages}
    return {
        (url, text)
        for example in domain.examples
        for values in (example.values, *chain.from_iterable(example.groups.values()))
        for text in chain.from_iterable(values.values())
        for url in ([example.url] if example.url else markup)
        if escape(text, quote=False) in markup.get(url, "")
    }


def with_rows_joined(trained: Trained, linked: Mapping[str, Page]) -> Trained:
    """The sample's rows and the baseline, as they are with the records' own pages."""
    wrapper = trained.wrapper
    items = {page: rows for page in trained.items if (rows := joined_rows(wrapper, page, linked))}
    if not items:
        return trained
    baseline = structs.replace(
        measure_baseline(wrapper, items, ()), url_shapes=wrapper.baseline.url_shapes
    )
    return replace(
        trained, wrapper=structs.replace(wrapper, baseline=baseline), items=items, linked=linked
    )


def _held_part(earlier: Wrapper) -> Wrapper:
    """What the user has pinned or corrected on the records' own pages, as a wrapper of those."""
    part = own_page_part(earlier)
    said = tuple(
        each for each in part.corrections if not each.values.keys().isdisjoint(part.attributes)
    )
    held = {n: f for n, f in part.attributes.items() if f.is_pinned or n in part.corrected}
    return structs.replace(part, attributes=held, corrections=said)


def _is_lacking(wrapper: Wrapper, name: str) -> bool:
    return name not in wrapper.attributes or wrapper.attributes[name].is_doubtful


def _confidence(field: Field) -> float:
    return 1 if field.confidence is None else field.confidence


def _repeats(name: str, other: str, pairs: Sequence[tuple[Item, Item]]) -> bool:
    agreements = [_keys(own[name]) == _keys(row[other]) for row, own in pairs if own[name]]
    return sum(agreements) >= _REPEATS * len(agreements)


def _typed_keys(field: Field, texts: Iterable[str]) -> set[str]:
    readings = (read(field.type, text, field.notation) for text in texts)
    return _keys([reading.value for reading in readings if reading])


def _keys(value: object) -> set[str]:
    values = value if isinstance(value, list) else [value]
    return {name_key(str(each)) for each in values if each is not None}
