"""A wrapper as the source of a spider."""

from __future__ import annotations

import re
import subprocess
import sys
from inspect import getsource

from ruff import find_ruff_bin

from redundancy_spiders import settings
from redundancy_spiders.crawling.urls import site_of
from redundancy_spiders.exporting import template
from redundancy_spiders.exporting.facts import Facts
from redundancy_spiders.exporting.gathering import Gatherer
from redundancy_spiders.exporting.literals import Literals
from redundancy_spiders.exporting.modules import Module
from redundancy_spiders.exporting.writing import Bundle
from redundancy_spiders.pages.page import JSON
from redundancy_spiders.wrappers.model import Wrapper

_BLANK = re.compile(r"(?:(?<== )|(?<=return ))[^=\n]*  # Filled in: (\w+)$", re.MULTILINE)
_MANNERS = """USER_AGENT ROBOTSTXT_OBEY DOWNLOAD_DELAY CONCURRENT_REQUESTS_PER_DOMAIN
    AUTOTHROTTLE_ENABLED DOWNLOAD_VERIFY_CERTIFICATES TELNETCONSOLE_ENABLED REMOTE_CONTROL_ENABLED
    FEED_EXPORT_ENCODING""".split()
_IMPORT = re.compile(
    r"""(?:^ *from (?=\S+ import )|^ *import (?=\S+(?:$|  #))|import_module\(f?")(\w+)""",
    re.MULTILINE,
)
_WITH_SCRAPY = {"lxml", "scrapy", "w3lib"}
_LINE_LENGTH = 100
# Fixes that ruff makes only when asked. A cut may leave a variable unused, or only returned.
_SAFE_HERE = ["F841", "ISC004", "RET504"]
_LINT_NOTE = (
    "# Selectors are long, pages are in every script, and lists of words read best as one string.\n"
    "# ruff: noqa: E501, RUF001, RUF002, RUF003, RUF100, SIM905\n"
)


def spider_source(wrapper: Wrapper) -> str:
    """A module with a Scrapy spider and `extract(html, url)`, which imports nothing of ours.

    It is `template.py` with the wrapper filled in, followed by the package's own definitions
    that this reaches. So no step has a second copy, and a change to one carries over. A branch
    that none of the wrapper's rules can take is cut first, with all that only it needs.
    """
    return _formatted(unformatted_source(wrapper))


def unformatted_source(wrapper: Wrapper) -> str:
    gatherer = Gatherer(Facts(wrapper))
    while True:  # A field that the code reads may hold a step, whose code reads more fields.
        fields = set(gatherer.fields)
        bundle = Bundle(_head(wrapper, fields), gatherer)
        if gatherer.fields == fields:
            return bundle.source()


def start_url(wrapper: Wrapper) -> str | None:
    """Where the wrapper was trained, unless that was a folder or a file."""
    location = wrapper.source.location
    return location if location and site_of(location) else None


def libraries_of(source: str) -> list[str]:
    """What to install for a spider: Scrapy, and the libraries that do not come with it."""
    imported = {match[1] for match in _IMPORT.finditer(source)}
    others = imported - sys.stdlib_module_names - _WITH_SCRAPY
    return ["scrapy", *sorted(name.replace("_", "-") for name in others)]


def _head(wrapper: Wrapper, fields: set[str]) -> Module:
    values = {
        "selectors": wrapper,
        "name": wrapper.site or "site",
        "source": start_url(wrapper),
        "allow": wrapper.source.allow,
        "deny": wrapper.source.deny,
        "shapes": wrapper.source.url_shapes,
        "settings": {name: getattr(settings, name) for name in _MANNERS},
    }
    literals = Literals(fields)
    text = _BLANK.sub(lambda blank: literals.write(values[blank[1]]), getsource(template))
    imports = sorted(f"from {kind.__module__} import {kind.__name__}" for kind in literals.classes)
    head = Module(template.__name__, "\n".join([text, *imports]))
    is_list = wrapper.source.paged or (wrapper.records and wrapper.records.data == JSON)
    other = template.SiteSpider if is_list else template.ListSpider
    head.definitions.remove(head.defined[other.__name__])
    return head


def _formatted(source: str) -> str:
    source = source.replace("\nfrom __future__", f"\n{_LINT_NOTE}\nfrom __future__", 1)
    fixes = "--extend-select=I,RET,UP", f"--config=lint.extend-safe-fixes={_SAFE_HERE}"
    source = _ruff(source, "check", "--fix-only", *fixes)
    return _ruff(source, "format", f"--line-length={_LINE_LENGTH}")


def _ruff(source: str, *arguments: str) -> str:
    options = "--isolated", "--no-cache", "--target-version=py311"
    command = [find_ruff_bin(), *arguments, *options, "-"]
    done = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=True)
    return done.stdout
