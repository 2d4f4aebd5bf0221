"""The first request to a live site, which the user may have copied from a browser."""

from __future__ import annotations

import re
import warnings

from scrapy import Request

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.pagination.turns import Turn
from redundancy_spiders.sites.sources import LiveSite
from redundancy_spiders.sites.sources.curl import COPY_AGAIN
from redundancy_spiders.sites.sources.locating import Source

_THE_BROWSERS_OWN = re.compile(
    r"Accept-Encoding|Cache-Control|Connection|Content-.*|Host|If-.*|Pragma|Priority|Sec-.*|Te"
    r"|Upgrade-.*|User-Agent"
)


def first_turn(source: Source, url: str) -> Turn:
    if not (request := _copied(source)) or request.method == "GET":
        return Turn(url)
    kind = request.headers.get("Content-Type") or b"application/x-www-form-urlencoded"
    return Turn(url, request.body, kind.decode("latin-1"))


def copied_headers(source: Source) -> dict[str, str]:
    """Those of a copied request, cookies too. They are kept as the user's other credentials are."""
    if not (request := _copied(source)):
        return {}
    given = ((str(name).title(), text) for name, text in request.headers.to_unicode_dict().items())
    headers = {name: text for name, text in given if not _THE_BROWSERS_OWN.fullmatch(name)}
    if isinstance(request.cookies, dict) and request.cookies:
        headers["Cookie"] = "; ".join(f"{k!s}={v!s}" for k, v in request.cookies.items())
    return headers


def _copied(source: Source) -> Request | None:
    if not isinstance(source, LiveSite) or not source.command:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # It would print the unknown options.
            request = Request.from_curl(source.command)
    except ValueError:
        raise UserError(f"The curl command cannot be read. {COPY_AGAIN}.") from None
    if request.method not in ("GET", "POST"):
        raise UserError(f"The curl command is a {request.method}. Only GET and POST read a list.")
    return request
