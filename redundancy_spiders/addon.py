"""The add-on that gives any spider the items of a wrapper."""

from scrapy.settings import BaseSettings


class Addon:
    """Enables the middleware that finds records and the pipeline that reads them."""

    def update_settings(self, settings: BaseSettings) -> None:
        middlewares, pipelines = settings["SPIDER_MIDDLEWARES"], settings["ITEM_PIPELINES"]
        middlewares.set("redundancy_spiders.middlewares.RecordMiddleware", 950, "addon")
        pipelines.set("redundancy_spiders.pipelines.WrapperPipeline", 0, "addon")
