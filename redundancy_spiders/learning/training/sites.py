"""A site to train on, as the user names it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.sources import Archive, LiveSite, Source, locate
from redundancy_spiders.sites.sources.passwords import masked, without_password
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wrappers.model import Wrapper

_HOST = re.compile(r"(?i)https?://(?:[^/?#]*@)?(?:www\.)?([^/?#]+)")
_NAMED = re.compile(r"(?P<name>[\w.-]+)=(?P<location>.*)", re.DOTALL)


@dataclass(frozen=True, eq=False)
class TrainingSite:
    name: str
    location: str | None
    source: Source
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    corrected: tuple[str, ...] = ()
    """The pages of the user's corrections, which every sample takes in."""

    @property
    def title(self) -> str:
        return site_title(self.name, self.location)

    def admits(self, url: str) -> bool:
        """Whether the site's patterns let a URL in."""
        if any(re.search(pattern, url) for pattern in self.deny):
            return False
        return not self.allow or any(re.search(pattern, url) for pattern in self.allow)


def name_and_location(argument: str, domain: Domain) -> tuple[str, str | None]:
    """The two parts of a SITE argument. The bare name of a profile has no location."""
    if argument in domain.profiles:
        return argument, None
    if (named := _NAMED.fullmatch(argument)) and not Path(argument).exists():
        return named["name"], named["location"]
    return _name_for(argument), argument


def open_site(
    name: str,
    location: str | None,
    domain: Domain,
    allow: Iterable[str] = (),
    deny: Iterable[str] = (),
    labels: Mapping[str, str] | None = None,
) -> TrainingSite:
    """The site at a location or, without one, the site of the domain's profile of that name."""
    allow, deny, labels = tuple(allow), tuple(deny), dict(labels or {})
    if location is None:
        profile = domain.profiles[name]
        location = profile.start_url
        allow, deny = allow or profile.allow, (*profile.deny, *deny)
        labels = {**profile.labels, **labels}
    for pattern in (*allow, *deny):
        try:
            re.compile(pattern)
        except re.error as error:
            raise UserError(
                f"{pattern!r} is not a regular expression ({error}). Correct --allow or --deny."
            ) from None
    if not location:
        raise UserError(f"No location follows {name}=. Add a URL, a folder or a file.")
    try:
        return TrainingSite(name, location, locate(location), allow, deny, labels)
    except UserError as error:
        if domain.profiles and re.fullmatch(r"[\w-]+", location) and not Path(location).exists():
            raise UserError(f"{error} Or name a profile: {', '.join(domain.profiles)}.") from None
        raise


def with_corrected_pages(site: TrainingSite, earlier: Wrapper | None) -> TrainingSite:
    """Those of a live site that are saved files, or on another site, are left out."""
    urls = [answer.url for answer in earlier.corrections] if earlier else []
    if isinstance(site.source, Archive):
        return replace(site, corrected=tuple(url for url in urls if url in site.source))
    starts = [site.source.start_url] if isinstance(site.source, LiveSite) else site.source.urls
    hosts = {urlsplit(without_password(url)).netloc for url in starts}
    return replace(site, corrected=tuple(url for url in urls if urlsplit(url).netloc in hosts))


def lasting_location(location: str) -> str:
    """A location as a wrapper remembers it: good from any folder, and with no secret."""
    return masked(location) if "://" in location else str(Path(location).resolve())


def site_title(name: str, location: str | None) -> str:
    """What messages call a site. A name that was made of its host is spelled for a file system."""
    host = _HOST.match(location or "")
    return host[1].lower() if host and name == _name_for(host[0]) else name


def title_of(wrapper: Wrapper) -> str:
    return site_title(wrapper.site, wrapper.source.location)


def _name_for(location: str) -> str:
    if host := _HOST.match(location):
        name = host[1].lower()
    else:
        path = Path(location).resolve()
        name = path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    return re.sub(r"[^\w.-]+", "_", name).strip("._") or "site"
