"""Scrapy's images pipeline, for a wrapper's column and under the crawl's rules."""

from __future__ import annotations

from typing import Any

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.http.request import NO_CALLBACK
from scrapy.pipelines.images import ImagesPipeline
from scrapy.utils.misc import arg_to_iter

from redundancy_spiders.crawling.components import spider_of
from redundancy_spiders.crawling.downloading.auxiliary import AUXILIARY, PICTURE, sites_named
from redundancy_spiders.crawling.misses import note
from redundancy_spiders.crawling.outcome import NO_PICTURE
from redundancy_spiders.sites.urls import site_of


class PicturesPipeline(ImagesPipeline):
    """Takes one URL or a list, and gives the files' paths, which a cell can hold."""

    def get_media_requests(self, item: Any, info: Any) -> list[Request]:
        meta = {AUXILIARY: True, PICTURE: True}
        wanted = filter(self._may_request, self._urls_of(item))
        return [Request(url, callback=NO_CALLBACK, meta=meta) for url in wanted]

    def item_completed(self, results: list[Any], item: Any, info: Any) -> Any:
        files = iter(results)
        paths = []
        for url in self._urls_of(item):
            is_saved, file = next(files) if self._may_request(url) else (False, None)
            if is_saved and file:
                paths.append(file["path"])
            else:
                note(self.crawler, NO_PICTURE, url)
        ItemAdapter(item)[self.images_result_field] = paths
        return item

    def _urls_of(self, item: Any) -> list[str]:
        return list(map(str, arg_to_iter(ItemAdapter(item).get(self.images_urls_field))))

    def _may_request(self, url: str) -> bool:
        scope = spider_of(self.crawler).scope
        other_sites = sites_named(self.crawler.settings.getlist("IMAGES_ALLOWED_HOSTS"))
        is_in_bounds = scope.is_on_site(url) or site_of(url) in other_sites
        return is_in_bounds and not scope.denies(url) and not scope.acts(url)
