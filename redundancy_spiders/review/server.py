"""The review's two servers: one for its page, and one for the site's styles and pictures.

The site's page may reach only the second, which changes nothing. That one waits for a polite
crawler, and a browser keeps few connections to one port, so it must not hold up the first.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from http import HTTPStatus
from importlib import import_module, resources
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from twisted.internet.error import CannotListenError
from twisted.web.server import Site

from redundancy_spiders.errors import UserError
from redundancy_spiders.review import steps
from redundancy_spiders.review.guards import LOOPBACK, Asked, Guarded, Reply, as_json, refusal
from redundancy_spiders.review.jobs import Job
from redundancy_spiders.review.session import OpenScraper
from redundancy_spiders.review.state import ReviewState
from redundancy_spiders.review.styles import AssetLinks
from redundancy_spiders.scraper.files import short_digest

_HTML = "text/html; charset=utf-8"
_TYPES = {".html": _HTML, ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PAGE_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
# The frame keeps our origin so that our script can mark it. No script runs inside it.
_FRAME_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline' {0}; "
    "img-src data: {0}; font-src data: {0}; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'self'"
)
_KEPT_BY_THE_BROWSER = {"Cache-Control": "private, max-age=3600"}


class _Query(msgspec.Struct):
    path: str = ""
    """The wrapper's, which names an open scraper."""
    sample: str = ""
    page: int = 0
    job: int = 0
    number: int = 0
    format: str = ""


class _Address(msgspec.Struct):
    """In the body, since it may hold a password."""

    location: str


async def serve(state: ReviewState, port: int) -> str:
    """Start listening, and give the page's address."""
    routes = _Routes(state)
    reactor: Any = import_module("twisted.internet.reactor")  # The one that was installed.
    for resource, wanted in ((routes.page, port), (routes.assets, 0)):
        site: Any = Site(resource)  # type: ignore[no-untyped-call]
        site.log = lambda request: None  # Every address holds the token.
        try:
            resource.port = reactor.listenTCP(wanted, site, interface=LOOPBACK).getHost().port
        except CannotListenError as error:
            raise UserError(
                f"Cannot listen on port {wanted} ({error.socketError.strerror}). "
                "Choose another, or leave out --port."
            ) from None
        resource.page_port = routes.page.port
    return routes.page.address


class _Routes:
    def __init__(self, state: ReviewState) -> None:
        self._state = state
        self.page, self.assets = Guarded(self._for_page), Guarded(self._for_frame)
        folder = resources.files(__package__) / "static"
        self._static = {file.name: file.read_bytes() for file in folder.iterdir()}

    async def _for_page(self, asked: Asked) -> Reply:
        if (name := asked.route or "index.html") in self._static:
            policy = {"Content-Security-Policy": _PAGE_POLICY}
            return Reply(self._static[name], _TYPES[Path(name).suffix], headers=policy)
        query = msgspec.convert(asked.query, _Query, strict=False)
        if not (work := self._work_for(query, asked.body).get(f"{asked.method} {asked.route}")):
            return refusal(HTTPStatus.NOT_FOUND)
        result = await asyncio.to_thread(work)
        return result if isinstance(result, Reply) else as_json(result)

    def _work_for(self, query: _Query, body: bytes) -> dict[str, Callable[[], object]]:
        state = self._state

        def session() -> OpenScraper:
            return state.opened(query.path).session

        def location() -> str:
            return msgspec.json.decode(body, type=_Address).location

        def step() -> object:
            session().take(msgspec.json.decode(body, type=steps.Step))
            return state.opened(query.path).table()

        def started(work: Callable[[Job], object]) -> object:
            return state.start(work).as_json()

        return {
            "GET home": state.home,
            "POST open": lambda: state.open(location()).as_json(),
            "GET job": lambda: state.job(query.job).as_json(),
            "POST stop": lambda: state.job(query.job).stop.set(),
            "GET table": lambda: state.opened(query.path).table(),
            "GET revision": lambda: session().revision,
            "GET frame": lambda: self._frame(query),
            "GET marks": lambda: session().marks(query.sample, query.page),
            "POST point": lambda: session().point(msgspec.json.decode(body, type=steps.Point)),
            "POST step": step,
            "POST list": lambda: started(
                lambda job: session().choose_list(query.number, job.tell_or_stop)
            ),
            "POST own-page": lambda: started(lambda job: session().open_own_page(location())),
            "POST crawl": lambda: state.crawl(query.path).as_json(),
            "GET download": lambda: self._download(query),
        }

    def _frame(self, query: _Query) -> Reply:
        frame = self._state.opened(query.path).session.frame(query.sample, query.page)
        html = frame.html(self._links(query.path)).encode(errors="replace")
        headers = {
            "Content-Security-Policy": _FRAME_POLICY.format(self.assets.address),
            "Referrer-Policy": "no-referrer",
        }
        return Reply(html, _HTML, headers=headers)

    def _download(self, query: _Query) -> Reply:
        crawl = self._state.opened(query.path).crawl
        files = crawl.result["files"] if crawl and isinstance(crawl.result, dict) else {}
        if not (file := Path(files.get(query.format, ""))).is_file():
            raise UserError("That file is not there. Crawl again.")
        name = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
        return Reply(file.read_bytes(), "application/octet-stream", headers=name)

    async def _for_frame(self, asked: Asked) -> Reply:
        key, _, kind = asked.route.partition("/")
        path = next((path for path in self._state.paths if short_digest(path) == key), "")
        if not (asset := await self._state.opened(path).assets.get(asked.query.get("url", ""))):
            return Reply(b"", "text/plain", HTTPStatus.NOT_FOUND, _KEPT_BY_THE_BROWSER)
        # A font needs this. The guard has checked who asks.
        headers = {"Access-Control-Allow-Origin": "*", **_KEPT_BY_THE_BROWSER}
        if kind != "style":
            is_svg = "svg" in (asset.content_type or "")  # A browser tells the others by itself.
            return Reply(asset.body, "image/svg+xml" if is_svg else "image/png", headers=headers)
        css = self._links(path).in_css(asset.body.decode(errors="surrogateescape"), asset.url)
        return Reply(css.encode(errors="surrogateescape"), "text/css", headers=headers)

    def _links(self, path: str) -> AssetLinks:
        return AssetLinks(f"{self.assets.address}{short_digest(path)}/")
