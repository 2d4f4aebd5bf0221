"""The `Link` header (RFC 8288)."""

import re

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_LINK = re.compile(rf'<([^<>]*+)>((?:{_QUOTED}|[^<"])*+)')
_PARAMETER = re.compile(rf";\s*+([^\s=;,]++)\s*+=\s*+({_QUOTED}|'[^']*+'|[^\s;,]*+)")


def relations(header: str) -> dict[str, str]:
    """The URL of each relation, such as `next`."""
    found: dict[str, str] = {}
    for url, parameters in _LINK.findall(header):
        names = (value for key, value in _PARAMETER.findall(parameters) if key.lower() == "rel")
        for relation in next(names, "").strip("\"'").lower().split():
            found.setdefault(relation, url.strip())
    return found
