"""Where pages come from: a live site, a list of URLs, a folder, an HTTrack mirror or a WARC."""

from redundancy_spiders.sites.sources.archive import Archive, StoredResponse
from redundancy_spiders.sites.sources.locating import LiveSite, Source, locate
from redundancy_spiders.sites.sources.url_list import UrlList

__all__ = ["Archive", "LiveSite", "Source", "StoredResponse", "UrlList", "locate"]
