"""The parts of a URL that differ between two visits to one page."""

import re
from functools import lru_cache

LINKS_REMEMBERED = 4096
"""A site's menus repeat on every page, so what was worked out for a link is worth keeping."""

TOKEN = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
"""What may be a session's id, under any name."""

# `sid` or `session_id` may be a record's own key, so those count only with a long token.
_SESSION_PARAMETER = re.compile(
    r"(?:phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid|utm_\w+|fbclid|gclid)=.*"
    r"|sess(?:ion)?[_-]?(?:id|key|token)?=(?:[\w%.-]*[a-z\d]{16}[\w%.-]*|(?=.*[a-f])[a-f\d-]{8,})"
    r"|s(?:id)?=[a-f\d]{16,}|sid=[a-z\d]{20,}",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\(S\(\w+\)\)", re.IGNORECASE
)


@lru_cache(LINKS_REMEMBERED)
def without_session(url: str) -> str:
    """The URL without its fragment, session id and tracking tags, which name no other page."""
    address, _, query = url.partition("#")[0].partition("?")
    address = _SESSION_IN_PATH.sub("", address)
    kept = [field for field in query.split("&") if not _SESSION_PARAMETER.fullmatch(field)]
    return f"{address}?{'&'.join(kept)}" if any(kept) else address


def lasting_link(url: str) -> str:
    """A record's link as it is compared. Its fragment stays, since that may name the record."""
    if "?" not in url and ";" not in url and "(" not in url:
        return url
    return without_session(url) + "".join(url.partition("#")[1:])
