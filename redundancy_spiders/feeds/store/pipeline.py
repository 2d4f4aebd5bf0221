"""The pipeline that writes items to the SQL store."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import CallLaterResult, call_later

from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.job import UNSTORED
from redundancy_spiders.crawling.outcome import abort, fail, wrapper_of, write_now
from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.store.coverage import coverage_of, is_complete
from redundancy_spiders.pages.sessions import lasting_link
from redundancy_spiders.wrappers.identity import ItemKeys
from redundancy_spiders.wrappers.model import Wrapper, unit_column

if TYPE_CHECKING:
    from redundancy_spiders.feeds.store.rows import Store

_ITEMS_A_TRANSACTION = 200
_SECONDS_AN_ITEM_WAITS = 1


class StorePipeline(Component):
    """Writes any spider's items to the database in STORE, a batch at a time."""

    def __init__(self, crawler: Crawler) -> None:
        if not (location := crawler.settings["STORE"]):
            raise NotConfigured
        from redundancy_spiders.feeds.store.database import connect  # SQLAlchemy is slow to import.

        super().__init__(crawler)
        self._engine = connect(str(location))
        self._store: Store | None = None
        self._started = datetime.now(UTC)  # A resumed job stores its earlier items again.
        self._keys = ItemKeys()
        self._batch: dict[str, dict[str, Any]] = {}
        self._timer: CallLaterResult | None = None
        crawler.signals.connect(self.write, write_now)
        crawler.signals.connect(self.engine_stopped, signals.engine_stopped)

    def process_item(self, item: Any) -> Any:
        values = ItemAdapter(item).asdict()
        self.add(self._keys.key(values, wrapper_of(self._crawler)), values)
        return item

    def add(self, key: str, values: dict[str, Any]) -> None:
        wrapper = wrapper_of(self._crawler)
        self._batch[key] = _without_unread(values, wrapper) if wrapper else values
        if len(self._batch) >= _ITEMS_A_TRANSACTION:
            self.write()
        elif self._timer is None:
            self._timer = call_later(_SECONDS_AN_ITEM_WAITS, self._on_time)

    def close_spider(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.write()

    def engine_stopped(self) -> None:
        """By now the crawl has been judged, and its feeds are in place."""
        coverage = coverage_of(self._crawler)
        try:
            if self._store and coverage and is_complete(self._crawler):
                gone = self._store.mark_gone(self._started, coverage.trained_site)
                self._crawler.stats.set_value("store/gone", gone)
        except UserError as error:
            fail(self._crawler, str(error))
        finally:
            self._engine.dispose()

    def write(self) -> None:
        batch, self._batch = self._batch, {}
        if not batch or self._crawler.stats.get_value(UNSTORED):
            return
        try:
            self._store = self._store or self._open_store()
            self._store.write(batch)
        except Exception as error:  # Whatever the cause, these items are not in the store.
            self._crawler.stats.set_value(UNSTORED, True)
            cause = f"The store cannot be written ({type(error).__name__}: {error})."
            abort(self._crawler, str(error) if isinstance(error, UserError) else cause)
        else:
            self._crawler.stats.set_value("store/table", self._store.table_name)
            self._crawler.stats.inc_value("store/items", len(batch))

    def _on_time(self) -> None:
        self._timer = None
        self.write()

    def _open_store(self) -> Store:
        """Not before the first item: a spider may learn its wrapper as it goes."""
        from redundancy_spiders.feeds.store.matching import Matcher
        from redundancy_spiders.feeds.store.rows import Store

        spider = self._crawler.spider
        assert spider
        if not (wrapper := wrapper_of(self._crawler)):
            return Store(self._engine, spider.name)
        coverage = coverage_of(self._crawler)
        source = coverage.source if coverage else ""
        matcher = Matcher(wrapper, source, self._started, self._plain_url)
        return Store(self._engine, wrapper.table or wrapper.domain, wrapper, source, matcher)

    def _plain_url(self, url: str) -> str:
        """Earlier releases stored URLs with the start address's key."""
        if credentials := getattr(self._crawler.spider, "credentials", None):
            url = credentials.address_keys.taken_from(url)
        return lasting_link(url)


def _without_unread(values: dict[str, Any], wrapper: Wrapper) -> dict[str, Any]:
    """A row whose own page failed keeps in the store what that page gave before."""
    if not wrapper.follow or any(values.get(name) is not None for name in wrapper.followed):
        return values
    units = [unit_column(name, wrapper.attributes[name]) for name in wrapper.followed]
    return {name: v for name, v in values.items() if name not in (*wrapper.followed, *units)}
