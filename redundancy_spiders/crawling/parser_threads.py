"""Parsing pages in other threads. lxml parses and runs XPaths without the GIL."""

from __future__ import annotations

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeAlias

from scrapy.utils.asyncio import is_asyncio_available

from redundancy_spiders.pages.page import Page

ReadAhead: TypeAlias = Callable[[Page], object]
"""Work on a page that is remembered, and that is done later if it was not done ahead."""

_WORTH_A_THREAD = range(20_000, 1_000_000)  # Characters. Larger trees should not linger.
_THREADS = 2  # One parses while the other waits for the GIL. Scrapy cannot keep more busy.
_TREES_HELD = 2


class _Lately(threading.local):
    """A thread lets go of its trees last: another would fight it for the allocator's lock."""

    def __init__(self) -> None:
        self.pages: deque[Page] = deque(maxlen=_TREES_HELD)


_parsers = ThreadPoolExecutor(_THREADS, thread_name_prefix="parser")
_lately = _Lately()
_in_turn = asyncio.Lock()


async def parsed(url: str, html: str, read_ahead: ReadAhead | None = None) -> Page:
    """The crawl goes on while a large page is parsed. Such pages come back in their order."""
    if len(html) not in _WORTH_A_THREAD or not is_asyncio_available():
        return Page.shared(url, html)
    parsing = asyncio.wrap_future(_parsers.submit(_parse_aside, url, html, read_ahead))
    async with _in_turn:
        return await parsing


def _parse_aside(url: str, html: str, read_ahead: ReadAhead | None) -> Page:
    page = Page.shared(url, html)
    _lately.pages.append(page)
    if read_ahead:
        with suppress(Exception):  # It is raised again where the work is due, and reported there.
            read_ahead(page)
    return page
