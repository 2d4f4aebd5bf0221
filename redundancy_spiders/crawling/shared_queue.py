"""One crawl shared by several workers, through scrapy-redis."""

from __future__ import annotations

import logging
import pickle
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from redis import RedisError
from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.request import request_from_dict
from scrapy_redis.connection import get_redis_from_settings

from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.job import SPOILED, UNSTORED, crawl_identity
from redundancy_spiders.crawling.outcome import FAILURE, LIMITS, abort, write_now
from redundancy_spiders.errors import UserError

logger = logging.getLogger(__name__)

SILENT_SECONDS = 15
"""A worker that has not been heard from for this long is taken for dead."""

# A script is one step for Redis, so a worker killed at any moment leaves nothing half done.
_PUSH = """
local queue, seen = unpack(KEYS)
if ARGV[1] ~= '' and redis.call('SADD', seen, ARGV[1]) == 0 then return 0 end
redis.call('ZADD', queue, ARGV[2], ARGV[3])
return 1
"""
_TAKE = """
local queue, taken, busy, holding = unpack(KEYS)
local request, score = unpack(redis.call('ZPOPMIN', queue))
if not request then return nil end
redis.call('ZADD', taken, score, request)
redis.call('SADD', busy, ARGV[1])
redis.call('SADD', holding, ARGV[1])
return request
"""
_FINISH = """
local queue, seen, busy, has_items, holding, taken, claims = unpack(KEYS)
if redis.call('ZCARD', queue) + redis.call('SCARD', busy) > 0 then return 0 end
redis.call('DEL', taken)
redis.call('SREM', holding, ARGV[1])
if redis.call('SCARD', holding) > 0 then return 0 end
redis.call('DEL', seen, claims)
redis.call('EXPIRE', has_items, 60)
return 1
"""


class SharedScheduler(Component, BaseScheduler):
    """A queue in Redis, with what a shared crawl needs in order to end, and to end whole.

    A worker stays while another is busy, since that one may yet find links. It holds each request
    that it takes until the page's items are safe: in the store, or in a feed at the crawl's end.
    The requests that a dead or failed worker holds go back in the queue.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._worker = uuid.uuid4().hex
        self._prefix = f"redundancy-spiders:{crawl_identity(crawler)}"
        self._heart = create_looping_call(self._beat)
        self._is_cut_off = False
        self._has_feeds = bool(crawler.settings.getdict("FEEDS"))
        try:
            self._redis = get_redis_from_settings(crawler.settings)
            self._redis.ping()
        except (RedisError, ValueError) as error:
            raise UserError(_unreachable(error)) from None
        self._push, self._take, self._finish = map(
            self._redis.register_script, (_PUSH, _TAKE, _FINISH)
        )
        crawler.signals.connect(self.spider_idle, signals.spider_idle)

    def open(self, spider: Spider) -> None:
        if not self._redis.exists(self._key("seen")):
            self._redis.delete(self._key("has_items"))
        self._beat()
        self._redis.sadd(self._key("busy"), self._worker)
        self._heart.start(SILENT_SECONDS / 5, now=False)

    def close(self, reason: str) -> None:
        self._heart.stop()
        with self._connected():
            is_feed_kept = reason in LIMITS and not self._crawler.stats.get_value(FAILURE)
            if self._is_all_stored() and (is_feed_kept or not self._has_feeds):
                self._let_go()
            self._go_idle(is_leaving=True)
            has_items = bool(self._redis.exists(self._key("has_items")))
            self._crawler.stats.set_value("sharing/has_items", has_items)

    def enqueue_request(self, request: Request) -> bool:
        fingerprinter = self._crawler.request_fingerprinter
        fingerprint = b"" if request.dont_filter else fingerprinter.fingerprint(request)
        arguments = fingerprint, -request.priority, self._encode(request)
        with self._connected():
            return bool(self._push(self._keys("queue", "seen"), arguments))
        return False

    def next_request(self) -> Request | None:
        keys = self._keys("queue", f"taken:{self._worker}", "busy", "holding")
        request: Request | None = None
        with self._connected():
            if not self._is_cut_off and (encoded := self._take(keys, [self._worker])):
                request = request_from_dict(pickle.loads(encoded), spider=self._crawler.spider)
        return request

    def has_pending_requests(self) -> bool:
        with self._connected():
            return bool(self._redis.zcard(self._key("queue")))
        return True

    def claim(self, key: bytes, owner: bytes) -> bytes:
        """Give a key to an owner unless any worker has, and return the owner that it then has."""
        claims = self._key("claims")
        with self._connected():
            step = self._redis.pipeline().hsetnx(claims, key, owner).hget(claims, key)
            return bytes(step.execute()[1])
        return owner

    def spider_idle(self) -> None:
        self._crawler.signals.send_catch_log(write_now)
        with self._connected():
            if self._is_all_stored():
                if not self._has_feeds:
                    self._let_go()
                self._go_idle()
                self._take_back_from_the_dead()
                names = "queue seen busy has_items holding".split()
                keys = self._keys(*names, f"taken:{self._worker}", "claims")
                if self._finish(keys, [self._worker]):
                    return
        raise DontCloseSpider

    def _encode(self, request: Request) -> bytes:
        return pickle.dumps(request.to_dict(spider=self._crawler.spider))

    def _is_all_stored(self) -> bool:
        return not any(map(self._crawler.stats.get_value, (UNSTORED, SPOILED)))

    def _let_go(self) -> None:
        """The pages that this worker has taken are done."""
        step = self._redis.pipeline().delete(self._key(f"taken:{self._worker}"))
        step.srem(self._key("holding"), self._worker).execute()

    def _go_idle(self, is_leaving: bool = False) -> None:
        if self._crawler.stats.get_value("item_scraped_count"):
            self._redis.set(self._key("has_items"), 1)
        if is_leaving:
            self._put_back(self._worker)
            self._redis.delete(self._key(f"alive:{self._worker}"))
        self._redis.srem(self._key("busy"), self._worker)

    def _take_back_from_the_dead(self) -> None:
        for worker in map(bytes.decode, self._redis.sunion(self._keys("busy", "holding"))):
            if not self._redis.exists(self._key(f"alive:{worker}")):
                repeated = self._put_back(worker)
                self._crawler.stats.inc_value("sharing/repeated", repeated)
                logger.warning("A worker has died. Its %d requests will be made again.", repeated)

    def _put_back(self, worker: str) -> int:
        queue, taken, busy, holding = self._keys("queue", f"taken:{worker}", "busy", "holding")
        step = self._redis.pipeline().zcard(taken).zunionstore(queue, [queue, taken], "MIN")
        repeated, *_ = step.delete(taken).srem(busy, worker).srem(holding, worker).execute()
        return int(repeated)

    def _beat(self) -> None:
        with self._connected():
            self._redis.set(self._key(f"alive:{self._worker}"), 1, ex=SILENT_SECONDS)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except RedisError as error:
            self._is_cut_off = True
            abort(self._crawler, _unreachable(error))

    def _key(self, name: str) -> str:
        return f"{self._prefix}:{name}"

    def _keys(self, *names: str) -> list[str]:
        return list(map(self._key, names))


def _unreachable(error: Exception) -> str:
    reason = str(error).rstrip(".")
    return f"Redis cannot be used ({reason}). Check REDIS_URL, and that the server is running."
