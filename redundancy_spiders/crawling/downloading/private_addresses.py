"""Keeping a crawl away from this machine and its network, wherever a site's links lead."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred, succeed
from twisted.internet.error import DNSLookupError
from twisted.internet.interfaces import IResolverSimple
from zope.interface import implementer

from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.sites.urls import site_of


class PrivateAddressMiddleware(Component):
    """Refuses a request for an address that is not public, unless `PRIVATE_HOSTS` has its host."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        hosts = crawler.settings.getlist("PRIVATE_HOSTS")
        self._allowed = {site_of(f"http://{host}") for host in hosts} - {None}

    async def process_request(self, request: Request) -> None:
        if not (site := site_of(request.url)):
            return  # A stored page.
        host = urlsplit(request.url).hostname or ""
        if site in self._allowed or site_of(f"http://{host}") in self._allowed:
            return
        try:
            address = await _address_of(host)
        except DNSLookupError as error:
            if request.meta.get("proxy"):
                return  # Behind a proxy, public names may be known to it alone.
            raise CannotResolveHostError(str(error)) from None
        if not is_public(address):
            raise Missed(MissReason.PRIVATE, f"{site} is not among the private hosts allowed")


def is_public(address: str) -> bool:
    """The reserved ranges include IPv6's spellings of an IPv4 address."""
    parsed = ip_address(address)
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved)


@implementer(IResolverSimple)
class PinningResolver:
    """A name keeps its first address, so the one that was checked is the one that is called."""

    def __init__(self, resolver: Any) -> None:
        self._resolver = resolver
        self._addresses: dict[str, str] = {}

    def getHostByName(self, name: str, timeout: Sequence[int] = (1, 3, 11, 45)) -> Deferred[str]:  # noqa: N802
        if (key := name.lower()) in self._addresses:
            return succeed(self._addresses[key])
        asked: Deferred[str] = self._resolver.getHostByName(name, timeout)
        return asked.addCallback(lambda address: self._addresses.setdefault(key, address))


async def _address_of(host: str) -> str:
    if ":" in host:  # An IPv6 address, which Scrapy's resolver does not take.
        return host
    reactor: Any = import_module("twisted.internet.reactor")  # The one that was installed.
    if not isinstance(reactor.resolver, PinningResolver):
        reactor.installResolver(PinningResolver(reactor.resolver))
    return str(await maybe_deferred_to_future(reactor.resolver.getHostByName(host)))
