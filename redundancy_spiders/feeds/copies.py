"""The store's table of pages as they were last downloaded. It may be dropped at any time."""

from __future__ import annotations

from datetime import UTC, datetime
from hashlib import blake2b
from typing import NamedTuple

import sqlalchemy as sql
from sqlalchemy.dialects import mysql

from redundancy_spiders.feeds.database import explained
from redundancy_spiders.feeds.identity import KEY_LENGTH
from redundancy_spiders.feeds.schema import changing_schema

_PAGES_A_TRANSACTION = 50

_TABLE = sql.Table(
    "_page_copies",
    sql.MetaData(),
    sql.Column("url_digest", sql.String(KEY_LENGTH), primary_key=True),
    sql.Column("crawl", sql.String(KEY_LENGTH)),
    sql.Column("headers", sql.JSON()),
    sql.Column("lastmod", sql.Text()),
    sql.Column("checked", sql.DateTime()),
    sql.Column("body", sql.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql", "mariadb")),
)


class Copy(NamedTuple):
    crawl: str
    """The identity of the crawl that made it: its source, patterns and wrapper."""
    headers: dict[str, str]
    lastmod: str | None
    """What the sitemap said of the page then."""
    checked: datetime
    """When the site last gave or confirmed it."""
    body: bytes
    """Compressed."""


class Copies:
    """One copy for each URL. Its methods raise `UserError` if the database fails."""

    def __init__(self, engine: sql.Engine) -> None:
        self._engine = engine
        self._waiting: dict[str, Copy | None] = {}
        with explained(engine.url, "open"):
            self._has_table = sql.inspect(engine).has_table(_TABLE.name)

    def get(self, url: str) -> Copy | None:
        if not self._has_table:
            return None
        query = sql.select(*_TABLE.c[Copy._fields]).where(_TABLE.c.url_digest == _digest(url))
        with explained(self._engine.url, "read"), self._engine.connect() as connection:
            row = connection.execute(query).first()
        return None if row is None else Copy(*row)._replace(checked=row.checked.replace(tzinfo=UTC))

    def put(self, url: str, copy: Copy | None) -> None:
        """With None, any earlier copy is deleted."""
        if copy or self._has_table:
            self._waiting[_digest(url)] = copy
        if len(self._waiting) >= _PAGES_A_TRANSACTION:
            self.write()

    def write(self) -> None:
        waiting, self._waiting = self._waiting, {}
        if not waiting:
            return
        rows = [
            copy._asdict() | {"url_digest": digest, "checked": copy.checked.replace(tzinfo=None)}
            for digest, copy in waiting.items()
            if copy
        ]
        # Under the lock that workers take in turn, so that two cannot insert one URL.
        with explained(self._engine.url, "write to"), changing_schema(self._engine) as connection:
            _TABLE.create(connection, checkfirst=True)
            connection.execute(_TABLE.delete().where(_TABLE.c.url_digest.in_(list(waiting))))
            if rows:
                connection.execute(_TABLE.insert(), rows)
        self._has_table = True


def _digest(url: str) -> str:
    return blake2b(url.encode(errors="replace"), digest_size=KEY_LENGTH // 2).hexdigest()
