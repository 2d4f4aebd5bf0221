"""`scrapy crawl movies -a site=NAME`."""

from redundancy_spiders.spiders.domain import DomainSpider


class MoviesSpider(DomainSpider):
    """The films of a site that `scrapy train movies` has learned."""

    name = "movies"
