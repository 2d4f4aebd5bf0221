"""The Scrapy components and settings that each kind of source needs."""

from __future__ import annotations

import shutil
from collections.abc import Collection, Mapping
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from redundancy_spiders.errors import UserError, require_extra
from redundancy_spiders.pages.decoding import MAX_PAGE_BYTES

STORED_SLOT = "stored"

_OURS = "redundancy_spiders.crawling"
_DOWNLOADING = f"{_OURS}.downloading"
_REPLAY = f"{_DOWNLOADING}.replay.ReplayHandler"
_ONLY_FOR_THE_NETWORK = (
    "defaultheaders downloadtimeout httpauth httpcache httpcompression httpproxy retry stats "
    "useragent"
).split()
_ROWS_AT_ONCE = 16
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]


def configure_live(settings: BaseSettings) -> None:
    if settings.getbool("COOKIES_DEBUG"):
        raise UserError("COOKIES_DEBUG would put credentials in the log. Leave it out.")
    _configure_any(settings)
    _add(
        settings["DOWNLOADER_MIDDLEWARES"],
        {
            f"{_DOWNLOADING}.guards.OnSiteMiddleware": 50,
            f"{_DOWNLOADING}.robots.RobotsMiddleware": 100,
            f"{_OURS}.browser.pressing.PressingMiddleware": 110,
            f"{_DOWNLOADING}.guards.CheckedRefreshes": 580,
            f"{_DOWNLOADING}.guards.CredentialsMiddleware": 950,  # Nearer the site than any cache.
        },
    )
    if settings.getbool("REFUSE_PRIVATE_ADDRESSES"):
        guard = f"{_DOWNLOADING}.private_addresses.PrivateAddressMiddleware"
        _add(settings["DOWNLOADER_MIDDLEWARES"], {guard: 760})  # After the choice of a proxy.
    _add(settings["EXTENSIONS"], {f"{_DOWNLOADING}.pacing.Pacing": 100})  # After AutoThrottle.
    _add(settings["DOWNLOAD_HANDLERS"], {"file": _REPLAY})
    _add(settings["DOWNLOAD_SLOTS"], {STORED_SLOT: {"delay": 0}})
    # Requests that wait in the downloader can no longer be reordered, shared or put off by Ctrl-C.
    concurrent = 2 * settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
    _default(settings, {"CONCURRENT_REQUESTS": concurrent, "DOWNLOAD_MAXSIZE": MAX_PAGE_BYTES})
    if settings.getbool("PLAYWRIGHT_ENABLED"):
        _configure_browser(settings)


def configure_replay(settings: BaseSettings) -> None:
    """No network and no waiting, whatever the command line asks for the live sites beside it."""
    _configure_any(settings)
    _remove(settings, "DOWNLOADER_MIDDLEWARES", _ONLY_FOR_THE_NETWORK)
    _remove(settings, "SPIDER_MIDDLEWARES", ["depth", "metacopy", "urllength"])
    settings["DOWNLOAD_HANDLERS"].setdict(
        dict.fromkeys(("http", "https", "file"), _REPLAY), "cmdline"
    )
    settings.setdict({"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}, "cmdline")
    # There is no wait to hide, and a few trees at a time stay in the processor's cache.
    _default(settings, {"CONCURRENT_REQUESTS": 4, "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 1_000_000})


def configure_sharing(settings: BaseSettings) -> None:
    require_extra("scrapy_redis", "redis", "REDIS_URL")
    if settings["JOBDIR"]:
        raise UserError("A crawl shared through Redis keeps its state there. Leave out JOBDIR.")
    for name in ("SCHEDULER", "DUPEFILTER_CLASS"):
        if (settings.getpriority(name) or 0) > SETTINGS_PRIORITIES["addon"]:
            raise UserError(f"A crawl shared through Redis has its own queue. Leave out {name}.")
    settings.set("SCHEDULER", f"{_OURS}.shared_queue.SharedScheduler", "spider")


def configure_revisiting(settings: BaseSettings) -> None:
    # After the unpacking of the body, and before a browser draws it.
    middleware = "redundancy_spiders.feeds.store.revisiting.RevisitMiddleware"
    _add(settings["DOWNLOADER_MIDDLEWARES"], {middleware: 585})


def configure_pictures(settings: BaseSettings, columns: Collection[str]) -> None:
    if any("ImagesPipeline" in str(name) for name in settings["ITEM_PIPELINES"]):
        return  # The project has set up its own.
    if settings["IMAGES_URLS_FIELD"] not in columns:
        raise UserError(
            "IMAGES_STORE needs the column that holds the pictures' URLs. "
            f"Add -s IMAGES_URLS_FIELD=NAME, with one of {', '.join(columns)}."
        )
    if (result := settings.get("IMAGES_RESULT_FIELD", "images")) in columns:
        raise UserError(f"The column {result} is taken. Add -s IMAGES_RESULT_FIELD=NAME.")
    _add(settings["ITEM_PIPELINES"], {f"{_OURS}.pictures.PicturesPipeline": 800})


def override(settings: BaseSettings, values: Mapping[str, Any]) -> None:
    """Set what one of a command's crawlers must have, whatever the others have."""
    settings.setdict(dict(values), SETTINGS_PRIORITIES["cmdline"] + 1)


def add_component(
    settings: BaseSettings, kind: str, component: type | str, order: int | None
) -> None:
    """Give one of a command's crawlers a component, or with no `order` take one away."""
    settings[kind].set(component, order, "cmdline")
    override(settings, {kind: settings[kind]})


def configure_lists(settings: BaseSettings) -> None:
    """A list's rows then share the turns of the event loop. They keep their order."""
    _default(settings, {"CONCURRENT_ITEMS": _ROWS_AT_ONCE})


def _configure_any(settings: BaseSettings) -> None:
    _remove(settings, "DOWNLOADER_MIDDLEWARES", ["offsite", "cookies", "redirect", "robotstxt"])
    _add(settings["DOWNLOADER_MIDDLEWARES"], {f"{_DOWNLOADING}.guards.CheckedRedirects": 600})
    _remove(settings, "SPIDER_MIDDLEWARES", ["httperror"])  # Reading a page counts its status.
    consoles = {"telnet": "TELNETCONSOLE_ENABLED", "remote_control": "REMOTE_CONTROL_ENABLED"}
    _remove(
        settings, "EXTENSIONS", [name for name in consoles if not settings.getbool(consoles[name])]
    )
    _add(settings["DOWNLOAD_HANDLERS"], dict.fromkeys(("data", "ftp", "s3")))
    if settings["JOBDIR"]:
        _default(settings, {"SCHEDULER": f"{_OURS}.job_files.JobScheduler"})
        _remove(settings, "EXTENSIONS", ["spiderstate"])
        _add(settings["EXTENSIONS"], {f"{_OURS}.job_files.JobState": 0})
    # Scrapy starts this many tasks for each response, and our pipelines never wait.
    _default(settings, {"CONCURRENT_ITEMS": 1})


def _configure_browser(settings: BaseSettings) -> None:
    require_extra("scrapy_playwright", "playwright", "PLAYWRIGHT_ENABLED")
    # After the redirects and the unpacking of the body.
    _add(settings["DOWNLOADER_MIDDLEWARES"], {f"{_OURS}.browser.drawing.BrowserMiddleware": 570})
    handler = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
    _add(settings["DOWNLOAD_HANDLERS"], {"http": handler, "https": handler})
    settings.set("PLAYWRIGHT_LAUNCH_OPTIONS", launch_options(settings), "cmdline")


def launch_options(settings: BaseSettings) -> dict[str, Any]:
    options = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    options["args"] = [*options.get("args", []), *_NO_NETWORK]
    options.setdefault("handle_sigint", False)  # Ctrl-C lets the open pages finish.
    if installed := next(filter(None, map(shutil.which, _BROWSERS)), None):
        options.setdefault("executable_path", installed)
    return options


def _add(components: BaseSettings, ours: Mapping[str, Any]) -> None:
    components.setdict(dict(ours), "spider")


def _remove(settings: BaseSettings, kind: str, modules: Collection[str]) -> None:
    """Leave out the components of these Scrapy modules. One set to None is still imported."""
    built_in = settings[f"{kind}_BASE"]
    for path in list(built_in):
        if str(path).split(".")[-2] in modules:
            del built_in[path]


def _default(settings: BaseSettings, values: Mapping[str, Any]) -> None:
    """Set what neither the project nor the command line has set."""
    settings.setdict(dict(values), "addon")
