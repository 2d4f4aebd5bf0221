"""Keeping the password in an address out of wrappers, items and messages."""

import re

_LOGIN = re.compile(r"(?<=://)[^/?#]*@")


def without_password(url: str) -> str:
    return _LOGIN.sub("", url, count=1)
