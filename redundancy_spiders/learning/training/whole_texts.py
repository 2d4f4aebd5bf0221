"""A column that is asked for as `body` or `content` is the whole text, not a part of it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from statistics import fmean

from msgspec.structs import replace

from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.prose import main_texts
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.segment.records import page_scopes
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.paths import literal
from redundancy_spiders.pages.text import text_of
from redundancy_spiders.tables.domains.lexicon import terms_for
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.rules import Rule, select_elements

_LONGEST_PHRASE = 25  # Characters.
_AMONG_PARAGRAPHS = (
    "self::blockquote or self::pre or (self::ul or self::ol) and li[not(.//a)] "
    "or (self::h2 or self::h3 or self::h4) and following-sibling::p"
)


def whole_text_names(domain: Domain) -> list[str]:
    """The attributes whose names mean the main text. An example would say how much is wanted."""
    shown = {name for record in domain.examples for name in record.values}
    meaning = (name for name in domain.attributes if terms_for(name)[:1] == terms_for("text")[:1])
    return [name for name in meaning if name not in shown]


def is_running_text(texts: Collection[str]) -> bool:
    """A car's `body` is none."""
    return bool(texts) and fmean(map(len, texts)) > _LONGEST_PHRASE


def with_whole_texts(
    wrapper: Wrapper, pages: Sequence[Page], domain: Domain, teased: Collection[str] = ()
) -> Wrapper:
    """A wrapper of detail pages. Lists have shown that the `teased` attributes are running text."""
    fields = dict(wrapper.attributes)
    for name in whole_text_names(domain):
        field = fields.get(name, Field())
        if field.is_pinned or field.type != "text" or name in wrapper.corrected:
            continue
        rules = tuple(filter(None, (_with_all_paragraphs(rule, pages) for rule in field.rules)))
        if (rules or name in teased) and (rules := _or_main_text(rules, pages)):
            fields[name] = replace(field, rules=rules, is_list=False)
    return replace(wrapper, attributes=fields)


def _with_all_paragraphs(rule: Rule, pages: Sequence[Page]) -> Rule | None:
    """None if the rule reads no running text."""
    if rule.paragraphs or rule.data:
        return rule if is_running_text(_texts([rule], pages)) else None
    elements = [each for page in pages for each in select_elements(rule.xpath, page.root)]
    if not is_running_text(list(map(text_of, elements))):
        return None
    if any(each.tag != "p" for each in elements):
        return Rule(rule.xpath, paragraphs=True)
    classes = sorted({each.get("class", "") for each in elements} - {""})
    alike = " or ".join(["not(@class)", *(f"@class={literal(name)}" for name in classes)])
    return Rule(f"{rule.xpath}/../*[self::p[{alike}] or {_AMONG_PARAGRAPHS}]", paragraphs=True)


def _or_main_text(rules: tuple[Rule, ...], pages: Sequence[Page]) -> tuple[Rule, ...]:
    """The rules, unless the pages' main text is much longer than what they read."""
    site = Site(page_scopes(pages, PARAMETERS.most_pages), None)
    main = tuple(column.rule for column in main_texts(site)[:1])
    read, whole = (sum(map(len, _texts(each, pages))) for each in (rules, main))
    return rules if read >= PARAMETERS.usual * whole else main


def _texts(rules: Sequence[Rule], pages: Sequence[Page]) -> list[str]:
    return [text for page in pages for rule in rules for text in rule.apply(page.root)]
