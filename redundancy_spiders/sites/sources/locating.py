"""Telling what a LOCATION is."""

from __future__ import annotations

import os
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import unreadable
from redundancy_spiders.pages.decoding import SNIFFED_BYTES, decode, is_json, looks_like_html
from redundancy_spiders.sites.sources.archive import Archive
from redundancy_spiders.sites.sources.curl import is_command, read_command
from redundancy_spiders.sites.sources.files import HTML_SUFFIXES, FileTree, path_in_uri
from redundancy_spiders.sites.sources.folder import Files, Folder
from redundancy_spiders.sites.sources.httrack.mirror import Mirror, is_mirror
from redundancy_spiders.sites.sources.index import escaped
from redundancy_spiders.sites.sources.passwords import masked
from redundancy_spiders.sites.sources.url_list import UrlList, advice, lists_urls, read_url_list
from redundancy_spiders.sites.sources.warc import WARC_SUFFIXES, Warc, is_warc

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+)://", re.IGNORECASE)
_AUTHORITY = re.compile(r"\w+://(?:[^/?#]*@)?(?:[^\s:/?#]+|\[[\w:.]+\])(?::\d*)?(?:[/?#]|$)")
_KINDS = "Give a URL, an HTTrack mirror, a folder of HTML files, a WARC file or a file of URLs."


class LiveSite(NamedTuple):
    start_url: str
    command: str = ""
    """The curl command that the user gave for the first request, if any."""

    @property
    def urls(self) -> tuple[str, ...]:
        """Where a crawl starts, as for a `UrlList`."""
        return (self.start_url,)


Source: TypeAlias = LiveSite | UrlList | Archive


def locate(location: str) -> Source:
    """The source at a URL or a path. Raises UserError if no page is to be had there."""
    location = location.strip()
    if not location:
        raise UserError(f"The source is empty. {_KINDS}")
    if is_command(location):
        raise UserError("Save the curl command in a file, and give that. It may hold a login.")
    path = path_in_uri(location)
    if path is None and (scheme := _SCHEME.match(location)):
        return _live_site(location, scheme[1].lower())
    path = path or Path(os.path.expanduser(location))  # noqa: PTH111 - It spares an unknown ~name.
    try:
        if not path.exists():
            raise UserError(
                f"There is no file or folder at {location}. {advice(location) or _KINDS}"
            )
        source = _in_folder(path) if path.is_dir() else _in_file(path)
    except OSError as error:
        raise unreadable(path, error) from error
    if isinstance(source, Archive) and not any(source.urls()):
        raise UserError(f"{location} holds no HTML page. {_KINDS}")
    return source


def only_page(source: Source, location: str) -> tuple[Archive, str]:
    """A source that the user gave as one saved page, and that page's URL."""
    if not isinstance(source, Archive) or len(urls := list(islice(source.urls(), 2))) != 1:
        raise UserError(f"{location} is not one page. Give a URL or an HTML file.")
    return source, urls[0]


def _live_site(url: str, scheme: str) -> LiveSite:
    if scheme not in ("http", "https"):
        raise UserError(f"Cannot fetch {scheme}:// URLs. {_KINDS}")
    url = scheme + url[len(scheme) :]
    if not escaped(url) or not _AUTHORITY.match(url):
        raise UserError(f"{masked(url)} is not a valid URL. Check its host and port.")
    return LiveSite(url)


def _in_folder(root: Path) -> Archive:
    if is_mirror(root):
        return Mirror(root)
    folder = Folder(root)
    if any(folder.urls()):
        return folder
    warcs = [root / name for name in FileTree(root).names() if name.endswith(WARC_SUFFIXES)]
    return Warc(warcs) if warcs else Folder(root, of_json=True)


def _in_file(path: Path) -> Source:
    if not path.is_file():
        raise UserError(f"{path} is a pipe or a device. Save it to a file first.")
    with path.open("rb") as file:
        head = file.read(SNIFFED_BYTES)
    if is_command(decode(head, "utf-8")):
        url, command = read_command(path)
        return _live_site(url, url.partition(":")[0])._replace(command=command)
    if is_warc(head):
        return Warc([path])
    if path.name.lower().endswith(HTML_SUFFIXES) or looks_like_html(head):
        return Files([path])
    if is_json(head) and not lists_urls(path):
        return Files([path])
    listed = read_url_list(path)
    return listed.files if listed.files and not listed.urls else listed
