"""`scrapy crawl forge -a site=NAME`."""

from redundancy_spiders.spiders.domain import DomainSpider


class ForgeSpider(DomainSpider):
    """The software projects of a site that `scrapy train forge` has learned."""

    name = "forge"
