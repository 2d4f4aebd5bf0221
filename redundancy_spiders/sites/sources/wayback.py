"""Taking the Wayback Machine's additions out of a capture."""

import re

_SCRIPTS_END = b"<!-- End Wayback Rewrite JS Include -->"
_SCRIPTS_START = re.compile(rb"<script|<!-- Start Wayback Rewrite", re.IGNORECASE)
_HEAD = re.compile(rb"<head[\s>]", re.IGNORECASE)
_TOOLBAR_START = b"<!-- BEGIN WAYBACK TOOLBAR INSERT -->"
_TOOLBAR_END = b"<!-- END WAYBACK TOOLBAR INSERT -->"


def without_toolbar(body: bytes) -> bytes:
    """The page without the toolbar and the archive's scripts. Other pages come back as they are."""
    if (end := body.find(_TOOLBAR_END)) >= 0 and (start := body.find(_TOOLBAR_START, 0, end)) >= 0:
        body = body[:start] + body[end + len(_TOOLBAR_END) :]
    if (end := body.find(_SCRIPTS_END)) >= 0:
        head = _HEAD.search(body, 0, end)  # The archive puts its scripts first in it.
        if scripts := _SCRIPTS_START.search(body, head.end() if head else 0, end):
            body = body[: scripts.start()] + body[end + len(_SCRIPTS_END) :]
    return body
