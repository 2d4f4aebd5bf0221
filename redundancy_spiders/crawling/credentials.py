"""Cookies and extra headers: reading the user's, and sending them to the start site alone."""

from __future__ import annotations

import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from http.cookiejar import Cookie
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from w3lib.http import basic_auth_header

from redundancy_spiders.crawling.fetching import spider_of
from redundancy_spiders.crawling.urls import site_of
from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):\s*(.*)", re.ASCII)
_EXPORT_AGAIN = "Log in with a browser, and export its cookies as cookies.txt"


class Credentials:
    """A crawl's cookie jars, one a site, and the headers for its first start URL's site.

    No message quotes a cookie or a header's value.
    """

    def __init__(self, starts: Sequence[str], cookies: str | None, headers: str | None) -> None:
        self._jars: defaultdict[str | None, CookieJar] = defaultdict(CookieJar)
        self._start = starts[0] if starts else ""
        self._headers = _read_headers(headers) if headers else {}
        given = list(_read_cookies(cookies)) if cookies else []
        self.secrets = set(self._headers.values())
        """What the user gave, for those who must blank it where a page repeats it."""
        self.secrets.update(value.rpartition(" ")[2] for value in self._headers.values())
        if not starts:
            return
        start = urlsplit(self._start)
        if start.username:
            login = unquote(start.username), unquote(start.password or "")
            self.secrets.add(login[1])
            self._headers["Authorization"] = basic_auth_header(*login, "utf-8").decode()
        if cookies:
            self._keep(given, starts, cookies)
        for pair in filter(None, map(str.strip, self._headers.pop("Cookie", "").split(";"))):
            name, _, value = pair.partition("=")
            host = (start.hostname or "").removeprefix("www.")
            self._keep([_cookie(f".{host}", "/", start.scheme == "https", name, value)], starts[:1])

    def sign(self, request: Request) -> None:
        self._jars[site_of(request.url)].add_cookie_header(request)
        if self._may_have_headers(request.url):
            request.headers.update(self._headers)

    def unsign(self, request: Request) -> None:
        for name in ("Cookie", *self._headers):
            request.headers.pop(name, None)

    def take_cookies(self, request: Request, response: Response) -> None:
        if "Set-Cookie" in response.headers:
            self._jars[site_of(request.url)].extract_cookies(response, request)
            del response.headers["Set-Cookie"]

    def _may_have_headers(self, url: str) -> bool:
        is_downgrade = self._start.startswith("https:") and not url.startswith("https:")
        return site_of(url) == site_of(self._start) and not is_downgrade

    def _keep(self, cookies: list[Cookie], starts: Sequence[str], file: str | None = None) -> None:
        hosts = {site_of(url): urlsplit(url).hostname or "" for url in starts}
        kept = [(site, c) for site, host in hosts.items() for c in cookies if _is_for(c, host)]
        if file and not kept:
            raise UserError(
                f"{file} holds no cookie for {site_of(starts[0])} that is still valid. "
                f"{_EXPORT_AGAIN}."
            )
        for site, cookie in kept:
            self._jars[site].set_cookie(cookie)
            self.secrets.add(cookie.value or "")


class CredentialsMiddleware:
    """Signs a request at the last moment and wipes it at the first.

    So no retry, redirect, job folder, queue or cache holds a secret. It stands in for Scrapy's
    cookie middleware, which downloads the public suffix list; a jar for each site needs none.
    """

    def __init__(self, credentials: Credentials) -> None:
        self._credentials = credentials

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(spider_of(crawler).credentials)

    def process_request(self, request: Request) -> None:
        self._credentials.sign(request)

    def process_response(self, request: Request, response: Response) -> Response:
        self._credentials.take_cookies(request, response)
        self._wipe(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._wipe(request)

    def _wipe(self, request: Request) -> None:
        self._credentials.unsign(request)
        if request.meta.pop("_scheme_proxy", None):  # Scrapy takes it from the environment again.
            request.headers.pop("Proxy-Authorization", None)
            request.meta.pop("_auth_proxy", None)
            request.meta.pop("proxy", None)


def _read_headers(given: str) -> dict[str, str]:
    """Lines of `Name: value`, given as they are or in a file."""
    is_inline = _HEADER.match(given) and not os.path.exists(given)  # noqa: PTH110 (Path raises on long text)
    lines = given.splitlines() if is_inline else _read_lines(given, "headers")
    headers = {}
    for number, line in enumerate(map(str.strip, lines), start=1):
        if match := _HEADER.fullmatch(line):
            headers[match[1].title()] = match[2]
        elif line and not line.startswith("#"):
            raise UserError(f"Line {number} of the headers is no header. Write it as Name: value.")
    return headers


def _read_cookies(path: str) -> Iterator[Cookie]:
    """The unexpired cookies of a cookies.txt.

    `MozillaCookieJar` refuses a file without its heading, and quotes the line that it fails on.
    """
    for number, line in enumerate(_read_lines(path, "cookies"), start=1):
        line = line.removeprefix("#HttpOnly_")
        if not line.strip() or line.startswith("#"):
            continue
        try:
            domain, subdomains, folder, secure, expiry, name, *value = line.split("\t", 6)
            expires = float(expiry or 0)
        except ValueError:
            raise UserError(
                f"Line {number} of {path} is not seven fields with tabs between. {_EXPORT_AGAIN}."
            ) from None
        if subdomains.upper() == "TRUE":
            domain = "." + domain.removeprefix(".")
        if not 0 < expires < time.time():  # Browsers write 0 for a cookie of the session.
            yield _cookie(domain.lower(), folder, secure.upper() == "TRUE", name, "".join(value))


def _read_lines(path: str, argument: str) -> list[str]:
    try:
        return decode(Path(path).expanduser().read_bytes(), "utf-8").splitlines()
    except OSError as error:
        # What was given may be the secret itself.
        name = "" if "=" in path or " " in path else f" {path}"
        raise UserError(
            f"The {argument} file{name} cannot be read ({error.strerror}). "
            f"Give its path as -a {argument}=FILE."
        ) from None


def _is_for(cookie: Cookie, host: str) -> bool:
    domain = cookie.domain.removeprefix(".").removeprefix("www.").removesuffix(".local")
    return f".{host}".endswith(f".{domain}")


def _cookie(domain: str, path: str, secure: bool, name: str, value: str) -> Cookie:
    bare = domain.removeprefix(".")
    if "." not in bare:
        domain = f"{bare}.local"  # What http.cookiejar calls a host such as localhost.
    elif bare.replace(".", "").isdigit():
        domain = bare
    is_wide = domain.startswith(".")
    return Cookie(
        0, name, value, None, False, domain, is_wide, is_wide, path, True, secure, None, True,
        None, None, {},
    )  # fmt: skip
