"""Keeping Python's garbage collector out of the way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Learning makes millions of objects and frees few. Collecting took a fifth of its time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def kept_until_exit() -> Iterator[None]:
    """For a command that learns once. No later collection looks at what was made in here."""
    with seldom_collecting():
        yield
        gc.freeze()
