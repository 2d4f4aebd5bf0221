"""A stand-in for DNS, in which every name is this machine's. Nothing is looked up."""

from scrapy.resolver import CachingThreadedResolver
from twisted.internet.defer import succeed


class Loopback(CachingThreadedResolver):
    def getHostByName(self, name, timeout=()):  # noqa: N802
        return succeed("127.0.0.1")
