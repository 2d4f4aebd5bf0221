"""Finding the pages of a wrapper that was loaded from its file."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.sampling.visits import read_stored
from redundancy_spiders.learning.training.correcting.fixing import Correction
from redundancy_spiders.learning.training.correcting.kept import KeptSample, source_of
from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.pages.page import Page
from redundancy_spiders.scraper.fetchers.interface import Fetcher, SampleOrder
from redundancy_spiders.scraper.sample import Sample
from redundancy_spiders.sites.sources import Archive, LiveSite, UrlList, locate
from redundancy_spiders.sites.sources.passwords import masked, with_secrets_of
from redundancy_spiders.wrappers.engine import extract
from redundancy_spiders.wrappers.model import Wrapper

_MOST_LINKED = 24
_LINKED_FOR_A_RULE = 12


def kept_sample(wrapper: Wrapper, fetcher: Fetcher, typed_url: str = "") -> KeptSample:
    """It makes no request. A URL that the user typed may hold the site's password or key."""
    source = source_of(wrapper)
    if not isinstance(source, LiveSite | UrlList):
        return KeptSample(wrapper, source, None)
    with fetcher.session() as session:
        cache = session.cache_of(with_secrets_of(wrapper.source.location or "", typed_url))
    return KeptSample(wrapper, source, cache)


def sample_of(wrapper: Wrapper, kept: KeptSample) -> Sample:
    pages = kept.pages(wrapper)
    linked: dict[str, Page] = {}
    if wrapper.follow or any(each.own_page is not None for each in wrapper.left_out.values()):
        for link in (str(row["link"] or "") for page in pages for row in extract(wrapper, page)):
            if link and len(linked) < _MOST_LINKED and (own_page := kept.page(link)):
                linked[link] = own_page
    return Sample(pages, linked)


def fetch_sample(wrapper: Wrapper, location: str, fetcher: Fetcher) -> Sample:
    """The sample of a live site whose cache is gone. Nothing is learned."""
    kept = kept_sample(wrapper, fetcher, location)
    for url, page in _visit(location, kept.lacking(), fetcher).items():
        kept.add(url, page)
    return sample_of(wrapper, kept)


def with_own_pages(
    sample: Sample, wrapper: Wrapper, first: str, location: str, fetcher: Fetcher
) -> Sample:
    """The sample with the page behind a record's link, and enough others to try a rule on."""
    source = locate(location)
    is_readable = TrainingSite(wrapper.site, location, source, (), wrapper.source.deny).may_follow
    if not is_readable(first):
        raise UserError(f"{masked(first)} is no page of this source, so a crawl would not read it.")
    links = (str(row.item["link"]) for row in sample.rows(wrapper) if row.item["link"])
    others = islice(filter(is_readable, links), max(_LINKED_FOR_A_RULE - len(sample.linked), 0))
    wanted = [link for link in dict.fromkeys([first, *others]) if link not in sample.linked]
    if isinstance(source, Archive):
        pages = {link: each.parsed() for link in wanted if (each := read_stored(source, link))}
    else:
        pages = _visit(location, wanted, fetcher)
    if first not in pages:
        raise UserError(f"{masked(first)} gave no page. Try another record.")
    return Sample(sample.pages, {**sample.linked, **pages})


def _visit(location: str, urls: Sequence[str], fetcher: Fetcher) -> dict[str, Page]:
    """The pages that these URLs give. They join the cached sample."""
    with fetcher.session() as session:
        session.open_sample(SampleOrder(location))
        visits = zip(urls, session.visit(urls), strict=True)
        pages = {url: each.parsed() for url, (each, *_) in visits if each}
        if not pages and (obstacle := session.obstacle()):
            raise UserError(obstacle)
        with suppress(UserError):  # Without a cache they are only fetched again next time.
            session.save_cache()
    return pages


def page_to_correct(
    location: str, kept: KeptSample, correction: Correction, fetcher: Fetcher
) -> Page:
    """The page, fetched with what the sample lacks. A cached copy may be older than the values."""
    url = kept.url_of(location)
    page = kept.page(url)
    wanted = [each for each in kept.lacking() if each != url]
    is_old = page and kept.is_cached(url) and not correction.is_shown_on(page)
    if not url.startswith("file:") and (not page or is_old):
        obstacle = _fetch(location, [url, *wanted], kept, fetcher)
        if not (page := kept.page(url)):
            raise UserError(obstacle or f"{masked(location)} gave no page. Check the URL.")
    elif page and wanted:
        _fetch(with_secrets_of(wanted[0], location), wanted, kept, fetcher)
    if not page:
        raise UserError(f"{location} is not HTML that can be read. Give a saved web page.")
    return page


def _fetch(start: str, urls: Sequence[str], kept: KeptSample, fetcher: Fetcher) -> str | None:
    """Add the pages to the sample, and say what stood in the way. The first is at `start`."""
    with fetcher.session() as session:
        entries = session.open_sample(SampleOrder(start, seed_urls=urls[1:], fresh=True))
        visits = session.visit([entries.start or start, *entries.examples])
        for url, (fetched, *_) in zip([urls[0], *entries.examples], visits, strict=True):
            if fetched:
                kept.add(url, fetched.parsed())
        return session.obstacle()
