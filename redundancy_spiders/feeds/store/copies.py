"""The store's table of pages as they were last downloaded. It may be dropped at any time."""

from __future__ import annotations

from typing import NamedTuple

import sqlalchemy as sql
from sqlalchemy.dialects import mysql

from redundancy_spiders.feeds.store.database import explained
from redundancy_spiders.feeds.store.schema import changing_schema
from redundancy_spiders.wrappers.identity import KEY_LENGTH, digest

_PAGES_A_TRANSACTION = 50

_TABLE = sql.Table(
    "_page_copies",
    sql.MetaData(),
    sql.Column("url_digest", sql.String(KEY_LENGTH), primary_key=True),
    sql.Column("crawl", sql.String(KEY_LENGTH)),
    sql.Column("headers", sql.JSON()),
    sql.Column("variant", sql.String(KEY_LENGTH)),
    sql.Column("body", sql.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql", "mariadb")),
)


class Copy(NamedTuple):
    crawl: str
    """The identity of the crawl that made it: its source, patterns and wrapper."""
    headers: dict[str, str]
    variant: str
    """A digest of the request's headers that the page's `Vary` names."""
    body: bytes
    """Compressed."""


class Copies:
    """One copy for each URL. Its methods raise `UserError` if the database fails."""

    def __init__(self, engine: sql.Engine) -> None:
        self._engine = engine
        self._waiting: dict[str, Copy | None] = {}
        with explained(engine.url, "open"):
            self._has_table = sql.inspect(engine).has_table(_TABLE.name)
            if self._has_table and not _is_current(engine):
                with changing_schema(engine) as connection:
                    if not _is_current(connection):
                        _TABLE.drop(connection)
                        _TABLE.create(connection)

    def get(self, url: str) -> Copy | None:
        if not self._has_table:
            return None
        query = sql.select(*_TABLE.c[Copy._fields]).where(_TABLE.c.url_digest == digest(url))
        with explained(self._engine.url, "read"), self._engine.connect() as connection:
            row = connection.execute(query).first()
        return None if row is None else Copy(*row)

    def put(self, url: str, copy: Copy | None) -> None:
        """With None, any earlier copy is deleted."""
        if copy or self._has_table:
            self._waiting[digest(url)] = copy
        if len(self._waiting) >= _PAGES_A_TRANSACTION:
            self.write()

    def write(self) -> None:
        waiting, self._waiting = self._waiting, {}
        if not waiting:
            return
        rows = [copy._asdict() | {"url_digest": key} for key, copy in waiting.items() if copy]
        # Under the lock that workers take in turn, so that two cannot insert one URL.
        with explained(self._engine.url, "write to"), changing_schema(self._engine) as connection:
            _TABLE.create(connection, checkfirst=True)
            connection.execute(_TABLE.delete().where(_TABLE.c.url_digest.in_(list(waiting))))
            if rows:
                connection.execute(_TABLE.insert(), rows)
        self._has_table = True


def _is_current(database: sql.Engine | sql.Connection) -> bool:
    """An earlier layout may hold pages from behind a login, and does not say how they vary."""
    return any(each["name"] == "variant" for each in sql.inspect(database).get_columns(_TABLE.name))
