"""The `redundancy-spiders` command: `scrapy` with this project's settings, from any folder."""

import os
import sys

from scrapy.cmdline import execute

from redundancy_spiders.program import INSTALLED


def main() -> None:
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "redundancy_spiders.settings")
    sys.argv[0] = INSTALLED  # However it was started, hints then name it.
    execute()


if __name__ == "__main__":
    main()
