"""The commands that a user is shown to paste. A log may keep them, so they hold no secret."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from redundancy_spiders.program import command_line
from redundancy_spiders.sites.sources.passwords import keys_in, masked, shown_setting

_SECRET_ARGUMENTS = ("cookies", "headers")


def shown_options(arguments: Mapping[str, str], settings: Iterable[str]) -> Iterator[str]:
    """The user's -a and -s."""
    for name, value in arguments.items():
        is_secret = name in _SECRET_ARGUMENTS and not os.path.isfile(value)  # noqa: PTH113 - It may be very long.
        yield from ("-a", f"{name}={'...' if is_secret else value}")
    for setting in settings:
        yield from ("-s", shown_setting(setting))


def crawl_command(wrapper: Path, location: str, options: Iterable[str]) -> str:
    """No wrapper keeps the key in an address, so such a one is named again."""
    source = ["-a", f"source={masked(location)}"] if keys_in(location) else []
    return command_line("crawl", "site", "-a", f"wrapper={wrapper}", *source, *options)
