"""WARC files, such as `wget --warc-file` writes."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Iterable, Iterator
from email.message import Message
from io import BytesIO
from pathlib import Path
from typing import IO, Any, cast

from redundancy_spiders.errors import UserError, require_extra
from redundancy_spiders.files import unreadable
from redundancy_spiders.sites.sources.files import read_limited
from redundancy_spiders.sites.sources.index import Entry, IndexedArchive, resolved

logger = logging.getLogger(__name__)

WARC_SUFFIXES = (".warc", ".warc.gz")


class Warc(IndexedArchive):
    def __init__(self, paths: Iterable[Path]) -> None:
        super().__init__()
        for path in paths:
            try:
                for entry in _entries(path.absolute()):
                    self._add(entry)
            except OSError as error:
                raise unreadable(path, error) from error

    def _read(self, entry: Entry) -> bytes:
        path = Path(entry.file or "")
        try:
            with path.open("rb") as file:
                file.seek(entry.offset or 0)
                return _body(next(_records(file)), entry.url)
        except OSError as error:
            raise unreadable(path, error) from error


def is_warc(head: bytes) -> bool:
    """Whether these are the first bytes of a WARC file, gzipped or not."""
    try:
        return zlib.decompressobj(wbits=31).decompress(head, 5) == b"WARC/"
    except zlib.error:
        return head.startswith(b"WARC/")


def _records(file: IO[bytes]) -> Any:
    require_extra("warcio", "warc", "Reading a WARC file")
    from warcio.archiveiterator import ArchiveIterator

    return ArchiveIterator(file)


def _body(record: Any, url: str) -> bytes:
    """A record holds the body as it was sent. warcio unpacks only gzip and deflate."""
    body = read_limited(record.content_stream(), url)
    coding = record.http_headers and record.http_headers.get_header("Content-Encoding")
    if not coding or coding.lower() in ("gzip", "x-gzip", "deflate"):
        return body
    from urllib3 import HTTPResponse
    from urllib3.exceptions import DecodeError

    packed = HTTPResponse(BytesIO(body), {"Content-Encoding": coding}, preload_content=False)
    try:
        return read_limited(cast("IO[bytes]", packed), url)
    except DecodeError:  # Some archivers unpack the body and keep the header.
        return body


def _entries(path: Path) -> Iterator[Entry]:
    """The responses in a file, up to where it is cut short or damaged."""
    with path.open("rb") as file:
        records = _records(file)
        try:
            for record in records:
                entry = _entry(record)
                offset = records.get_record_offset()  # This reads to the record's end.
                if getattr(record.raw_stream, "limit", 0):
                    raise EOFError
                if entry:
                    yield entry._replace(file=str(path), offset=offset)
        except OSError:
            raise
        except Exception as error:  # warcio has no one exception for a damaged file.
            if "non-chunked gzip" in str(error):
                raise UserError(
                    f"{path} is gzipped as a whole, not record by record. Unpack it with gunzip."
                ) from error
            logger.warning("%s is cut short or damaged; reading the pages before that.", path)


def _entry(record: Any) -> Entry | None:
    url = record.rec_headers.get_header("WARC-Target-URI")
    if record.rec_type == "resource" and url:
        return Entry(url, 200, *_type_and_charset(record.content_type))
    http = record.http_headers
    if record.rec_type != "response" or not url or not http or not http.get_statuscode().isdigit():
        return None
    return Entry(
        url,
        int(http.get_statuscode()),
        *_type_and_charset(http.get_header("Content-Type")),
        resolved(url, http.get_header("Location")),
    )


def _type_and_charset(header: str | None) -> tuple[str | None, str | None]:
    if not header:
        return None, None
    message = Message()
    message["Content-Type"] = header
    return message.get_content_type(), message.get_content_charset()
