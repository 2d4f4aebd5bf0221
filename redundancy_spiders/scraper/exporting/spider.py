"""A wrapper as the source of a spider."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from redundancy_spiders import settings
from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.exporting import plain
from redundancy_spiders.scraper.exporting.literals import comment, entry, laid_out, literal
from redundancy_spiders.sites.sources.passwords import keys_in
from redundancy_spiders.sites.urls import site_of
from redundancy_spiders.wrappers.files import format_wrapper
from redundancy_spiders.wrappers.model import Wrapper

PACKAGE = "redundancy-spiders"
MOST_LINES = 200

_MANNERS = """USER_AGENT ROBOTSTXT_OBEY DOWNLOAD_DELAY AUTOTHROTTLE_ENABLED
    DOWNLOAD_VERIFY_CERTIFICATES TELNETCONSOLE_ENABLED REMOTE_CONTROL_ENABLED
    FEED_EXPORT_ENCODING""".split()
# These tell how a wrapper was learned, and change no item.
_NOTES_OF_A_WRAPPER = "missing baseline examples corrections left_out lists doubts".split()
_NOTES_OF_A_FIELD = ("confidence", "evidence")

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(literal=literal, comment=comment)


class Exported(NamedTuple):
    source: str
    libraries: Sequence[str]
    reasons: Sequence[str] = ()
    """What made it import the package, unless that was asked for."""

    @property
    def stands_alone(self) -> bool:
        return PACKAGE not in self.libraries


def exported_spider(wrapper: Wrapper, with_package: bool | None = None) -> Exported:
    """A module with a spider and `extract(html, url)`.

    Unless told, it imports the package if the plain template cannot say the wrapper briefly.
    """
    document = _document(wrapper)
    reasons = plain.beyond_the_template(wrapper, document)
    if reasons and with_package is False:
        raise UserError(f"This spider needs the package for: {', '.join(reasons)}.")
    if not reasons and not with_package:
        spider = _plain_spider(wrapper)
        if with_package is False or (lines := spider.source.count("\n")) <= MOST_LINES:
            return spider
        reasons = [f"brevity (--no-package writes {lines} lines that need no package)"]
    return _importing_spider(wrapper, document, reasons)


def start_url(wrapper: Wrapper) -> str | None:
    """Where the wrapper was trained, unless that was a folder or a file, or needs a key."""
    location = wrapper.source.location
    return location if location and site_of(location) and not keys_in(location) else None


def _document(wrapper: Wrapper) -> dict[str, Any]:
    """The keys of the wrapper's file that bear on a crawl."""
    document: dict[str, Any] = json.loads(format_wrapper(wrapper))
    for key in _NOTES_OF_A_WRAPPER:
        document.pop(key, None)
    fields = list(document["attributes"].values())
    for field in fields + [inner for each in fields for inner in each.get("fields", {}).values()]:
        for key in _NOTES_OF_A_FIELD if field.get("notation") else (*_NOTES_OF_A_FIELD, "notation"):
            field.pop(key, None)
    if not start_url(wrapper):
        document.get("source", {}).pop("location", None)
    return document


def _plain_spider(wrapper: Wrapper) -> Exported:
    helpers = plain.helpers_of(wrapper)
    libraries = ["scrapy", "price-parser"] if "prices" in helpers else ["scrapy"]
    source = _TEMPLATES.get_template("plain.py.jinja").render(
        **_names(wrapper),
        site=wrapper.site,
        source=wrapper.source,
        records=wrapper.records,
        pages=plain.needed_page_test(wrapper),
        follow=wrapper.follow,
        libraries=libraries,
        helpers=helpers,
        selectors=plain.selectors_body(wrapper),
        own_page_selectors=plain.selectors_body(wrapper, own_page=True),
        steps={step["step"]: plain.STEPS[step["step"]] for step in plain.steps_of(wrapper)},
        as_seen=any(rule.as_seen for rule in plain.rules_of(wrapper)),
        guessed=any(field.guessed for field in plain.typed_fields(wrapper)),
        day_first=next(iter(plain.day_orders(wrapper)), None),
        start_url=start_url(wrapper),
        allow="|".join(filter(None, wrapper.source.allow)),
        deny="|".join(filter(None, wrapper.source.deny)),
        manners={name: getattr(settings, name) for name in _MANNERS},
        laid_out=laid_out,
    )
    return Exported(source, libraries)


def _importing_spider(wrapper: Wrapper, document: dict[str, Any], reasons: list[str]) -> Exported:
    source = _TEMPLATES.get_template("importing.py.jinja").render(
        **_names(wrapper),
        reasons=reasons,
        attributes=document.pop("attributes"),
        others=document,
        doubtful=wrapper.doubtful,
        entry=entry,
    )
    return Exported(source, ["scrapy", PACKAGE], reasons)


def _names(wrapper: Wrapper) -> dict[str, str]:
    words = "".join(map(str.capitalize, re.findall("[A-Za-z]+", wrapper.site)[:3]))
    is_taken = words in ("", "Sitemap", "Exported")  # With `Spider`, the file imports it.
    return {"name": wrapper.site or "site", "class_name": f"{'Site' if is_taken else words}Spider"}
