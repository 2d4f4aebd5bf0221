"""Connecting to the database that STORE names, without ever showing its password."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy.exc import ArgumentError

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.sources.passwords import PASSWORD_FIELD

# Each scheme's dialect, which is also the name of its extra, and the driver in that extra.
_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
}
_SECONDS_TO_WAIT_FOR_A_LOCK = 60
_SECONDS_TO_CONNECT = 15


def connect(location: str) -> sql.Engine:
    """An engine for a database URL or an SQLite file's path. It has been seen to work."""
    url = _parse(location)
    backend = url.get_backend_name()
    if backend == "sqlite":
        options = {"timeout": _SECONDS_TO_WAIT_FOR_A_LOCK}
    else:
        options = {} if "connect_timeout" in url.query else {"connect_timeout": _SECONDS_TO_CONNECT}
    with explained(url, "open"):
        try:
            engine = sql.create_engine(url, connect_args=options, pool_pre_ping=True)
        except ImportError as error:
            raise UserError(
                f"STORE needs the driver {error.name}. "
                f"Try: pip install 'redundancy-spiders[{backend}]'"
            ) from None
        if backend == "sqlite" and url.database:
            Path(url.database).parent.mkdir(parents=True, exist_ok=True)
        sql.inspect(engine).get_table_names()
    return engine


@contextmanager
def explained(url: sql.URL, action: str) -> Iterator[None]:
    """Turns a database's error into one line."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # SQLAlchemy passes on some of a driver's errors as they are.
        cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
        fields = url.normalized_query.items()
        given = [each for name, values in fields if _names_a_secret(name) for each in values]
        for secret in filter(None, [url.password, *given]):
            cause = cause.replace(secret, "***")
        raise UserError(
            f"Cannot {action} the {url.get_backend_name()} store {url.database or ''}: "
            f"{cause.rstrip('.')}. Check STORE, and that you may write there."
        ) from None


def _names_a_secret(name: str) -> bool:
    return bool(PASSWORD_FIELD.search(f"{name}="))


def _has_stray_password(url: sql.URL) -> bool:
    """Whether some of a password has slipped into a part of the URL that errors quote."""
    options = [f"{values}" for name, values in url.query.items() if not _names_a_secret(name)]
    quoted = " ".join([url.username or "", url.host or "", url.database or "", *options])
    has_rest = "@" in f"{url.host}{url.database if url.host else ''}"
    return has_rest or bool(PASSWORD_FIELD.search(quoted))


def _parse(location: str) -> sql.URL:
    has_login = ("@" in location and ":" in location) or PASSWORD_FIELD.search(location)
    if "://" not in location and not has_login:
        return sql.URL.create("sqlite", database=location)
    try:
        url = sql.make_url(location)
    except (ArgumentError, ValueError):
        url = None
    if url is None or _has_stray_password(url):
        raise UserError(
            "STORE is not a database URL. Write it like sqlite:///output/items.db or "
            "postgresql://USER:PASSWORD@HOST/DATABASE, with %40 for an @ in the password."
        )
    if url.get_backend_name() not in _DRIVERS:
        raise UserError(
            f"STORE names a {url.get_backend_name()} database. Use sqlite, postgresql or mysql."
        )
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise UserError("STORE names no file. Write it like sqlite:///output/items.db.")
    return url.set(drivername=_DRIVERS.get(url.drivername, url.drivername))
