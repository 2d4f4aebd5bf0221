"""The add-on that gives any spider the items of a wrapper."""

from scrapy.settings import BaseSettings

_COMPONENTS = {
    "SPIDER_MIDDLEWARES": {"redundancy_spiders.middlewares.RecordMiddleware": 950},
    "ITEM_PIPELINES": {
        "redundancy_spiders.pipelines.WrapperPipeline": 0,  # Other pipelines see whole items.
        "redundancy_spiders.feeds.store.pipeline.StorePipeline": 900,
        "redundancy_spiders.pipelines.DriftPipeline": 1000,  # It sees no item that is dropped.
    },
    "EXTENSIONS": {"redundancy_spiders.crawling.outcome.Outcome": 100},
}


class Addon:
    """Finds records, reads them, stores them if `STORE` is set, and notices a redesign.

    It leaves the project's own fetching and feeds as they are.
    """

    def update_settings(self, settings: BaseSettings) -> None:
        for name, components in _COMPONENTS.items():
            for component, order in components.items():
                if component not in settings[name]:
                    settings[name].set(component, order, "addon")
