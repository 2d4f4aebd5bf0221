"""Keeping the password or the key in an address out of wrappers, items and messages."""

import re
from collections.abc import Container
from urllib.parse import unquote, urlsplit

MASK = "..."

_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
_BETWEEN_WORDS = re.compile(r"[\W_]+")
_KEY_NAME = re.compile(
    r".*(?:api(?:key|token|secret)|(?:access|auth|private|bearer)token|password|passwd"
    r"|(?:access|app|auth|consumer|secret|subscription)key|(?:app|client|consumer)secret)|pwd"
)
# These may as well name a record, a sort order or an author, so the value has to tell.
_POSSIBLE_KEY_NAME = re.compile(
    r"(?:client|dev|developer|licen[cs]e|private|service|user|ws)?key|auth|authorization|appid"
    r"|jwt|sig|pass|.*(?:signature|credential|secret)"
    r"|(?!.*(?:page|paging|pagination|next|cursor|continu|resum|scroll)).*token"
)
_SECRET_SETTING = re.compile(r"^\w*(?:PASS|SECRET|TOKEN|KEY|HEADERS)|:.*@", re.DOTALL)
PASSWORD_FIELD = re.compile(r"(?:pass(?:wo?r?d)?|pwd|secret|token|key)[\"']?\s*[=:]", re.IGNORECASE)
_SHORTEST_TOKEN = 10
_PLAIN_PIECE = re.compile(r"[A-Z]?[a-z]{0,15}|[A-Z]{1,8}|\d{1,5}|[^\x00-\x7f]+")


def without_password(url: str) -> str:
    return _LOGIN.sub("", url, count=1)


def keys_in(address: str) -> list[str]:
    """The fields of a start address that are credentials, as written: `api_key=k9f3`."""
    return [field for field in _parts(address)[1] if _is_key(field)]


def bare(address: str) -> str:
    """The URL that a start address's page has in rows and reports."""
    return without_fields(without_password(address), keys_in(address))


def masked(address: str) -> str:
    """An address as it is shown and kept. It still says which key it needs."""
    keys = keys_in(address)
    start, fields, fragment = _parts(without_password(address))
    shown = [f"{each.partition('=')[0]}={MASK}" if each in keys else each for each in fields]
    return _joined(start, shown, fragment) if keys else without_password(address)


def shown_setting(setting: str) -> str:
    """A `NAME=VALUE` of the command line, for printing. A password may stand anywhere in a URL."""
    name, _, value = setting.partition("=")
    is_secret = _SECRET_SETTING.search(setting) or PASSWORD_FIELD.search(unquote(value))
    return f"{name}={MASK}" if is_secret else setting


def with_secrets_of(address: str, other: str) -> str:
    """An address, with the login and the keys that the user typed in another URL of its site."""
    if urlsplit(without_password(address)).netloc != urlsplit(without_password(other)).netloc:
        return address
    if keys := keys_in(other):
        start, fields, fragment = _parts(address)
        given = {key.partition("=")[0]: key for key in keys}
        fields = [given.get(field.partition("=")[0], field) for field in fields]
        address = with_fields(_joined(start, fields, fragment), keys)
    login = _LOGIN.search(other)
    return without_password(address).replace("://", f"://{login[0]}", 1) if login else address


def without_fields(url: str, unwanted: Container[str]) -> str:
    start, fields, fragment = _parts(url)
    kept = [field for field in fields if field not in unwanted]
    return url if kept == fields else _joined(start, kept, fragment)


def with_fields(url: str, wanted: list[str]) -> str:
    """The URL with those of the fields that it lacks, or leaves empty as a form may."""
    empty = [f"{field.partition('=')[0]}=" for field in wanted]
    start, fields, fragment = _parts(without_fields(url, empty))
    names = {field.partition("=")[0] for field in fields}
    lacking = [field for field in wanted if field.partition("=")[0] not in names]
    return _joined(start, [*fields, *lacking], fragment)


def looks_like_token(value: str) -> bool:
    """Whether a machine made it up, unlike `english`, `Europe/Berlin` or `red-orchard-1962`."""
    pieces = _BETWEEN_WORDS.split(unquote(value))
    return len(value) >= _SHORTEST_TOKEN and not all(map(_PLAIN_PIECE.fullmatch, pieces))


def _is_key(field: str) -> bool:
    name, _, value = field.partition("=")
    name = _BETWEEN_WORDS.sub("", unquote(name)).lower()
    if _KEY_NAME.fullmatch(name):
        return bool(value)
    return bool(_POSSIBLE_KEY_NAME.fullmatch(name)) and (value == MASK or looks_like_token(value))


def _parts(url: str) -> tuple[str, list[str], str]:
    address, mark, fragment = url.partition("#")
    start, _, query = address.partition("?")
    return start, query.split("&") if query else [], mark + fragment


def _joined(start: str, fields: list[str], fragment: str) -> str:
    return f"{start}?{'&'.join(fields)}{fragment}" if fields else start + fragment
