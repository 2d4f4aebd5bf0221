"""`hts-cache/new.zip`, which holds the original responses.

HTTrack keeps a response's headers in its local ZIP header, which `zipfile` does not show. Reading
those in turn also needs no central directory, which an interrupted run does not write, and which
may stop counting at 65,535 entries.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from redundancy_spiders.pages.decoding import MAX_PAGE_BYTES
from redundancy_spiders.sites.sources.files import too_large
from redundancy_spiders.sites.sources.httrack.marks import decode_url
from redundancy_spiders.sites.sources.index import Entry, resolved

_LOCAL_HEADER = struct.Struct("<4s4xH4xIIIHH")
_ENTRY_MARK, _DIRECTORY_MARK = b"PK\x03\x04", b"PK\x01\x02"


class _Header(NamedTuple):
    is_deflated: bool
    checksum: int
    packed_size: int
    size: int
    fields: bytes


def cached_entries(cache: Path) -> Iterator[Entry]:
    """Each whole entry in turn. One whose body is only in its saved file has no offset."""
    with cache.open("rb") as file:
        offset = 0
        while header := _read_header(file, offset):
            end = file.seek(header.packed_size, 1)
            if file.read(4) not in (_ENTRY_MARK, _DIRECTORY_MARK):
                return
            if entry := _entry(header, offset):
                yield entry
            offset = end


def cached_body(cache: Path, entry: Entry) -> bytes | None:
    """The body as the server sent it, or None if it is damaged."""
    with cache.open("rb") as file:
        header = _read_header(file, entry.offset or 0)
        if header is None:
            return None
        if max(header.size, header.packed_size) > MAX_PAGE_BYTES:
            raise too_large(entry.url)
        body = file.read(header.packed_size)
    try:
        if header.is_deflated:
            body = zlib.decompressobj(-zlib.MAX_WBITS).decompress(body, header.size + 1)
    except zlib.error:
        return None
    return body if zlib.crc32(body) == header.checksum else None


def _read_header(file: IO[bytes], offset: int) -> _Header | None:
    """The header at an offset. The file is left at the entry's data."""
    file.seek(offset)
    fixed = file.read(_LOCAL_HEADER.size)
    if len(fixed) < _LOCAL_HEADER.size or not fixed.startswith(_ENTRY_MARK):
        return None
    _, method, checksum, packed_size, size, name_size, extra_size = _LOCAL_HEADER.unpack(fixed)
    file.seek(name_size, 1)
    return _Header(method == zlib.DEFLATED, checksum, packed_size, size, file.read(extra_size))


def _entry(header: _Header, offset: int) -> Entry | None:
    lines = (line.partition(": ") for line in decode_url(header.fields).split("\r\n"))
    fields = {name: value for name, _, value in lines}
    address, status = fields.get("X-Addr"), fields.get("X-StatusCode", "")
    if not address or not status.isdecimal() or len(status) != 3:  # A failed download has -1.
        return None
    url = (address if "://" in address else f"http://{address}") + fields.get("X-Fil", "/")
    return Entry(
        url,
        int(status),
        _word(fields.get("Content-Type")),
        _word(fields.get("X-Charset")),
        resolved(url, fields.get("Location")),
        fields.get("X-Save", "").replace("\\", "/") or None,
        offset if fields.get("X-In-Cache") == "1" else None,
    )


def _word(value: str | None) -> str | None:
    return value if value and value.isascii() else None
