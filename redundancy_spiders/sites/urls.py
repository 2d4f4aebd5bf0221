"""What a URL shows without being requested."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import unquote, urlsplit

from redundancy_spiders.pages.sessions import LINKS_REMEMBERED
from redundancy_spiders.wrappers.recognition import url_shape

shape_of = lru_cache(LINKS_REMEMBERED)(url_shape)

_DEFAULT_PORTS = {"http": 80, "https": 443}

_LOG_OUT = (
    r"(?:log|sign)[-_ ]?(?:out|off)|abmelden|ausloggen|(?:se[-_ ])?d[eé]connecter|d[eé]connexion"
    r"|cerrar[-_ ]?sesi[oó]n|terminar[-_ ]sess[aã]o|salir|sair|esci|uitloggen"
    r"|wyloguj(?:[-_ ]si[eę])?|logga[-_ ]?ut|выйти|выход|ログアウト|退出登录|로그아웃"
)
_LOG_IN = (
    r"(?:log|sign)[-_]?(?:in|on)|wp-login|sso|oauth2?|authorize|authenticate|anmelden|anmeldung"
    r"|connexion|iniciar[-_]?sesi[oó]n|entrar|accedi|inloggen|logowanie|zaloguj"
)
_WHOLE_PART = r"(?:^|[/?&=:;.])(?:do|user|account|member)?[-_]?(?:{})(?:$|[/?&=;.])"
_LOG_OUT_URL = re.compile(_WHOLE_PART.format(_LOG_OUT), re.IGNORECASE)
_LOG_OUT_TEXT = re.compile(rf"\W*(?:{_LOG_OUT})\s*(?:[(\[].*[)\]])?\W*", re.IGNORECASE)
_LOG_IN_URL = re.compile(_WHOLE_PART.format(_LOG_IN), re.IGNORECASE)

# Not `.js`, `.md` or the like: pages about software often end so.
_FILE_ENDINGS = tuple(
    f".{ending}"
    for ending in "7z apk avi avif bmp bz2 deb dmg doc docx epub exe flac gif gz ico iso jar jpeg "
    "jpg mkv mov mp3 mp4 mpeg msi odt ogg pdf png ppt pptx rar rpm svg tar tgz tif tiff wav webm "
    "webp whl wmv woff woff2 xls xlsx xz zip".split()
)


@lru_cache(LINKS_REMEMBERED)
def site_of(url: str) -> str | None:
    """The host without `www.`, with any unusual port. None for what is not a web address."""
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
        return None
    host = _in_ascii(parts.hostname).removeprefix("www.")
    return host if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{host}:{port}"


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def address_of(url: str) -> str:
    return url.partition("?")[0]


def fields_of(url: str) -> set[str]:
    """The fields of the query as they are written, such as `page=2`."""
    return set(url.partition("?")[2].split("&")) - {""}


def keys_of(url: str, wanted: Callable[[str], bool] = bool) -> set[str]:
    return {field.partition("=")[0] for field in fields_of(url) if wanted(field)}


def without_keys(url: str, keys: Container[str]) -> str:
    """The URL without these parameters, and with the others in a fixed order."""
    kept = sorted(field for field in fields_of(url) if field.partition("=")[0] not in keys)
    return f"{address_of(url)}?{'&'.join(kept)}" if kept else address_of(url)


def digest(*texts: str) -> bytes:
    """A short stand-in, for remembering many URLs or texts."""
    return blake2b("\n".join(texts).encode(errors="replace"), digest_size=8).digest()


def logs_out(url: str) -> bool:
    return bool(_LOG_OUT_URL.search(_after_host(url)))


def says_log_out(text: str) -> bool:
    return bool(_LOG_OUT_TEXT.fullmatch(text))


def logs_in(url: str) -> bool:
    return bool(_LOG_IN_URL.search(_after_host(url)))


@lru_cache(LINKS_REMEMBERED)
def names_a_file(url: str) -> bool:
    """Whether the URL is plainly that of a picture, a document or a download."""
    return _after_host(url.partition("?")[0]).lower().endswith(_FILE_ENDINGS)


def _after_host(url: str) -> str:
    return unquote(re.sub(r"^\w+://[^/?]*", "", url))


def _in_ascii(host: str) -> str:
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host
