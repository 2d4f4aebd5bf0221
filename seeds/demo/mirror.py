"""Copy the demo sites into seeds/mirrors/ with HTTrack: `make mirrors`."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from seeds.demo import PORTS, SITES, DemoServer

MIRRORS = Path(__file__).parents[1] / "mirrors"
OPTIONS = ["--quiet", "-I0", "-c1"]  # No index page of its own, and one connection.
# HTTrack fills in no form, so it gets the dealer's result pages by their address.
STARTS = {"motorlot": ["search", "-*", "+*/search?*"]}


def mirror(name: str, folder: Path) -> None:
    start, *filters = STARTS.get(name, [""])
    with DemoServer(SITES[name], PORTS[name]) as server:
        # A relative output path keeps this machine's folders out of HTTrack's logs.
        command = ["httrack", server.url + start, "-O", name, *OPTIONS, *filters]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    if not shutil.which("httrack"):
        sys.exit("HTTrack is not installed. On Debian or Ubuntu: apt install httrack")
    with TemporaryDirectory() as scratch:
        for name in SITES:
            mirror(name, Path(scratch))
            shutil.rmtree(MIRRORS / name, ignore_errors=True)
            shutil.copytree(Path(scratch, name), MIRRORS / name)
            print(f"Mirrored {name}")


if __name__ == "__main__":
    main()
