"""A site to train on, as the user names it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.scope import CrawlScope
from redundancy_spiders.sites.sources import Archive, Source, locate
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

    @cached_property
    def scope(self) -> CrawlScope:
        starts = () if isinstance(self.source, Archive) else self.source.urls
        return CrawlScope(starts, self.allow, self.deny)

    def may_follow(self, link: str) -> bool:
        """Whether a crawl would request a record's link."""
        source, scope = self.source, self.scope
        is_inside = link in source if isinstance(source, Archive) else scope.is_on_site(link)
        return is_inside and scope.lets_rows_lead_to(link)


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
    CrawlScope((), allow, deny)  # A pattern with a mistake is refused at once.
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
    hosts = {urlsplit(without_password(url)).netloc for url in site.source.urls}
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
