"""A key in the start address, such as `?api_key=…`, which only the download itself gets to see."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from urllib.parse import quote, unquote, urlsplit

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.sources import passwords
from redundancy_spiders.sites.urls import site_of

_AND = rb"(?:&amp;|&#0*38;|\\u0026|&)"


class AddressKeys:
    """Each site's keys. A field whose value differs between a site's URLs names pages instead."""

    def __init__(self, starts: Sequence[str]) -> None:
        found: defaultdict[str | None, dict[str, None]] = defaultdict(dict)
        for url in starts:
            found[site_of(url)].update(dict.fromkeys(passwords.keys_in(url)))
        self._by_site = {site: _constant(list(fields)) for site, fields in found.items()}
        self._in_the_clear = {site_of(url) for url in starts if not url.startswith("https:")}
        self.fields = sorted({field for fields in self._by_site.values() for field in fields})
        for name, _, value in (field.partition("=") for field in self.fields):
            if value == passwords.MASK:
                raise UserError(
                    f"The address needs its {name}, which no wrapper keeps. Give the whole "
                    f"address, in a crawl as -a 'source={passwords.masked(starts[0])}' "
                    "with the key in place of the dots."
                )

    def taken_from(self, url: str) -> str:
        return passwords.without_fields(url, self.fields)

    def added_to(self, url: str) -> str:
        site = site_of(url)
        is_downgrade = not url.startswith("https:") and site not in self._in_the_clear
        if is_downgrade or not self._by_site.get(site) or urlsplit(url).path == "/robots.txt":
            return url
        return passwords.with_fields(url, self._by_site[site])

    def scrubbed(self, text: bytes) -> bytes:
        """A header or a body without the keys. Its links stay valid, and get them when sent."""
        for name, _, value in (field.partition("=") for field in self.fields):
            spellings = {value, unquote(value), quote(unquote(value), safe="")}
            key = b"(?:%b)" % b"|".join(re.escape(each.encode()) for each in sorted(spellings))
            field = re.escape(name.encode()) + b"=" + key + rb"(?![\w%])"
            text = re.sub(rb"(?<=\?)" + field + _AND, b"", text)
            text = re.sub(rb"(?:\?|" + _AND + b")" + field, b"", text)
            if passwords.looks_like_token(value):
                text = re.sub(key, b"", text)
        return text


def _constant(fields: list[str]) -> list[str]:
    counts = Counter(field.partition("=")[0] for field in fields)
    return [field for field in fields if counts[field.partition("=")[0]] == 1]
