"""Cookies, headers and keys: reading the user's, and sending them to the start site alone."""

from __future__ import annotations

import os
import re
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from http.cookiejar import Cookie
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from w3lib.http import basic_auth_header

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode
from redundancy_spiders.sites.sources.address_keys import AddressKeys
from redundancy_spiders.sites.urls import site_of

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):\s*(.*)", re.ASCII)
_NO_LOGIN = re.compile(r"Accept(-.*)?|User-Agent|Referer|Origin|Dnt|Sec-.*|X-Requested-With")
_VALUES_REMEMBERED = 8
_EXPORT_AGAIN = "Log in with a browser, and export its cookies as cookies.txt"


class Credentials:
    """A crawl's cookie jars, one a site, and the headers for its first start URL's site.

    No message quotes a cookie or a header's value.
    """

    def __init__(
        self,
        starts: Sequence[str],
        cookies: str | None,
        headers: str | None,
        copied: Mapping[str, str] | None = None,
    ) -> None:
        self._jars: defaultdict[str | None, CookieJar] = defaultdict(CookieJar)
        self._shown: defaultdict[tuple[str, str, str], deque[str | None]] = defaultdict(
            lambda: deque(maxlen=_VALUES_REMEMBERED)
        )
        self.keeps_cookies = True
        self._start = starts[0] if starts else ""
        self._headers = {**(copied or {}), **(_read_headers(headers) if headers else {})}
        given = list(_read_cookies(cookies)) if cookies else []
        self.address_keys = AddressKeys(starts)
        self.secrets: set[tuple[str, str]] = set()
        """The names and values that the user gave and that may be a login."""
        for name, value in self._headers.items():
            if not _NO_LOGIN.fullmatch(name) and name != "Cookie":
                self.secrets.add((name, value.rpartition(" ")[2]))
        self.secrets.update(("key", field) for field in self.address_keys.fields)
        if not starts:
            return
        start = urlsplit(self._start)
        if start.username:
            login = unquote(start.username), unquote(start.password or "")
            self.secrets.add(("password", login[1]))
            self._headers["Authorization"] = basic_auth_header(*login, "utf-8").decode()
        if cookies:
            self._keep(given, starts, cookies)
        for pair in filter(None, map(str.strip, self._headers.pop("Cookie", "").split(";"))):
            name, _, value = pair.partition("=")
            host = (start.hostname or "").removeprefix("www.")
            self._keep([_cookie(f".{host}", "/", start.scheme == "https", name, value)], starts[:1])

    @property
    def account(self) -> str:
        """All that the user gave, since any of it may change what the site answers."""
        return ascii((sorted(self.secrets), sorted(self._headers.items())))

    @property
    def has_cookies(self) -> bool:
        return any(len(jar) for jar in self._jars.values())

    def sign(self, request: Request) -> None:
        self._jars[site_of(request.url)].add_cookie_header(request)
        if self._may_have_headers(request.url):
            request.headers.update(self._headers)

    def unsign(self, request: Request) -> None:
        for name in ("Cookie", *self._headers):
            request.headers.pop(name, None)

    def take_cookies(self, request: Request, response: Response) -> None:
        if "Set-Cookie" in response.headers:
            if self.keeps_cookies:
                self._jars[site_of(request.url)].extract_cookies(response, request)
            del response.headers["Set-Cookie"]

    def cookies_for_scripts(self, url: str) -> list[dict[str, Any]]:
        """The site's cookies that the browser has not been shown yet, as Playwright takes them."""
        host, news = urlsplit(url).hostname or "", []
        for cookie in self._jars[site_of(url)]:
            key = host, cookie.path, cookie.name
            is_hidden = any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "HTTPOnly")))
            if not is_hidden and cookie.value not in list(self._shown[key])[-1:]:
                self._shown[key].append(cookie.value)
                place = {"domain": host, "path": cookie.path, "secure": cookie.secure}
                news.append({"name": cookie.name, "value": cookie.value or "", **place})
        return news

    def take_from_scripts(self, url: str, cookies: Sequence[dict[str, Any]]) -> None:
        """Keep those of the browser's cookies that the site's scripts have set or changed."""
        if not self.keeps_cookies:
            return
        host, jar = urlsplit(url).hostname or "", self._jars[site_of(url)]
        for given in cookies:
            domain, path, name, value = (given[k] for k in ("domain", "path", "name", "value"))
            cookie = _cookie(domain, path, given["secure"], name, value)
            # Not the last one shown alone: the browser may be a moment behind.
            if _is_for(cookie, host) and value not in self._shown[host, path, name]:
                self._shown[host, path, name].append(value)
                for old in [each for each in jar if (each.path, each.name) == (path, name)]:
                    jar.clear(old.domain, path, name)
                jar.set_cookie(cookie)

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
            self.secrets.add((cookie.name, cookie.value or ""))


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
        is_hidden = line.startswith("#HttpOnly_")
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
            cookie = _cookie(domain.lower(), folder, secure.upper() == "TRUE", name, "".join(value))
            if is_hidden:
                cookie.set_nonstandard_attr("HttpOnly", "")
            yield cookie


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
