"""Telling the receivers of `item_scraped` without a turn of the event loop."""

from __future__ import annotations

import logging
from typing import Any

from pydispatch.dispatcher import getAllReceivers, liveReceivers  # type: ignore[import-untyped]
from pydispatch.robustapply import robustApply  # type: ignore[import-untyped]
from scrapy import signals
from scrapy.signalmanager import SignalManager
from scrapy.utils.defer import ensure_awaitable

logger = logging.getLogger(__name__)


class ItemSignals(SignalManager):
    """Scrapy starts a task for each receiver of each item, which costs more than reading the row.

    Here an item's receivers take turns, and only one that has something to wait for is awaited.
    """

    async def send_catch_log_async(self, signal: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        if signal is not signals.item_scraped:
            return await super().send_catch_log_async(signal, **kwargs)
        named, results = {"signal": signal, "sender": self.sender, **kwargs}, []
        for receiver in list(liveReceivers(getAllReceivers(named["sender"], signal))):
            try:
                if (result := robustApply(receiver, **named)) is not None:
                    result = await ensure_awaitable(result)
            except Exception as error:
                logger.exception("Error caught on signal handler: %s", receiver)
                result = error
            results.append((receiver, result))
        return results
