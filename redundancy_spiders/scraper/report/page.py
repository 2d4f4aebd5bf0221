"""The report: one HTML page that needs nothing else, and in which page text stays text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files
from itertools import islice
from pathlib import Path

import msgspec
from jinja2 import Environment, StrictUndefined

from redundancy_spiders.learning.methods.base import Failed, RunnerUp
from redundancy_spiders.learning.training.correcting.questions import (
    Question,
    RuleResult,
    questions,
)
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.scraper.report.context import Excerpt, excerpt
from redundancy_spiders.scraper.report.corrections import fix_command
from redundancy_spiders.scraper.report.findings import Finding, findings, objections, sample_line
from redundancy_spiders.wording import as_text, shortened
from redundancy_spiders.wrappers.engine import read_field, record_nodes
from redundancy_spiders.wrappers.model import Wrapper

_EXAMPLES = 3
_RECORDS_TRIED = 20
_PREVIEW_ROWS = 8
_RUNNERS_UP = 3
_LONGEST_LIST = 120


@dataclass(frozen=True)
class Alternative:
    runner_up: RunnerUp
    values: list[str]
    pin: str
    """The JSON that makes it the attribute's rule for good."""


@dataclass(frozen=True)
class AttributeView:
    finding: Finding
    examples: list[tuple[str, Excerpt]]
    """Values in their context, each after the URL of its page."""
    alternatives: list[Alternative]


@dataclass(frozen=True)
class QuestionView:
    url: str
    readings: dict[str, list[Excerpt | None]]
    """Each attribute's competing values in their context, the wrapper's first. None is no value."""
    command: str


@dataclass(frozen=True)
class SiteView:
    trained: Trained
    sample: str
    attributes: dict[str, AttributeView]
    preview: list[list[str]]
    objections: list[str]
    questions: list[QuestionView]


def render_report(
    domain: str, outcomes: Mapping[str, Trained | Failed], folder: Path = Path()
) -> str:
    """`folder` is where the wrappers are."""
    sites = {
        name: _site(each, folder / f"{name}.json")
        for name, each in outcomes.items()
        if isinstance(each, Trained)
    }
    wrappers = [site.trained.wrapper for site in sites.values()]
    names = [name for wrapper in wrappers for name in wrapper.attributes]
    names += [name for wrapper in wrappers for name in wrapper.missing]
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["shortened"] = shortened
    package = files("redundancy_spiders.scraper.report")
    return environment.from_string((package / "report.html.jinja").read_text("utf-8")).render(
        style=(package / "report.css").read_text("utf-8"),
        domain=domain,
        sites=sites,
        failures={name: each.reason for name, each in outcomes.items() if isinstance(each, Failed)},
        names=list(dict.fromkeys(names)),
    )


def _site(trained: Trained, path: Path) -> SiteView:
    wrapper = trained.wrapper
    located = ((page, node) for page in trained.items for node in record_nodes(wrapper, page))
    listed = list(islice(located, _RECORDS_TRIED))
    own = [(page, page.root) for page in islice(trained.linked.values(), _RECORDS_TRIED)]
    records = {name: own if name in wrapper.followed else listed for name in wrapper.attributes}
    attributes = {
        finding.name: AttributeView(
            finding,
            list(islice(_examples(finding, records[finding.name]), _EXAMPLES)),
            [
                _alternative(runner_up, records[finding.name])
                for runner_up in trained.runners_up.get(finding.name, ())[:_RUNNERS_UP]
            ],
        )
        for finding in findings(trained)
    }
    items = islice((item for found in trained.items.values() for item in found), _PREVIEW_ROWS)
    preview = [[as_text(item[name]) for name in wrapper.attributes] for item in items]
    asked = [_question(question, wrapper, path) for question in questions(trained)]
    checks = list(objections(trained))
    return SiteView(trained, sample_line(trained), attributes, preview, checks, asked)


def _question(question: Question, wrapper: Wrapper, path: Path) -> QuestionView:
    page, node = question.record.page, question.record.node

    def in_context(reading: RuleResult) -> Excerpt | None:
        if not (found := read_field(reading.field, page, node)):
            return None
        first = excerpt(found.rule, node)
        every = shortened(" | ".join(reading.texts), _LONGEST_LIST)
        return Excerpt(first.before, every, "") if len(reading.texts) > 1 else first

    readings = {name: list(map(in_context, each)) for name, each in question.readings.items()}
    return QuestionView(page.url, readings, fix_command(question, wrapper, path))


def _examples(
    finding: Finding, records: list[tuple[Page, Element]]
) -> Iterator[tuple[str, Excerpt]]:
    for page, node in records:
        if found := read_field(finding.field, page, node):
            yield page.url, excerpt(found.rule, node)


def _alternative(runner_up: RunnerUp, records: list[tuple[Page, Element]]) -> Alternative:
    found = filter(None, (runner_up.rule.apply(node) for _, node in records))
    pinned = msgspec.json.encode(msgspec.structs.replace(runner_up.rule, pinned=True))
    pin = msgspec.json.format(pinned, indent=0).decode()
    return Alternative(runner_up, [as_text(values) for values in islice(found, _EXAMPLES)], pin)
