"""What a `scrapy` run loads before it does anything, loaded once in the process that forks them."""

import gc
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest  # noqa: F401 - A fork imports the main module.
from scrapy.utils.misc import walk_modules_iter

from redundancy_spiders.scraper.core import Scraper

_PACKAGES = [
    *(f"scrapy.{name}" for name in ("commands", "downloadermiddlewares", "spidermiddlewares")),
    *(f"redundancy_spiders.{name}" for name in ("commands", "feeds", "scraper.report", "spiders")),
]
_MODULES = [
    "scrapy.cmdline",
    "scrapy.core.downloader.handlers.http11",
    "scrapy.pqueues",
    "scrapy.squeues",
    "sqlalchemy.dialects.sqlite",
]
_CARD = """<div class="walk"><h2><a href="/walk/{0}">Ridge walk {0}</a></h2>
<p>{0} May 2021</p><p>Leader: Guide {0}</p><b>${0}.50</b></div>"""

for package in _PACKAGES:
    list(walk_modules_iter(package))
for module in _MODULES:
    import_module(module)

with TemporaryDirectory() as folder:  # Learning once loads the weights and the word lists.
    (page := Path(folder, "walks.html")).write_text("".join(map(_CARD.format, range(1, 9))))
    Scraper.learn(page)

gc.freeze()  # Or each fork's collector would touch, and so copy, all of it.
