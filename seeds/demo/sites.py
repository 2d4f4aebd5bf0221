"""The demo sites, and which entries each of them has."""

from seeds.demo.catalogue import Catalogue, Entry, read_entries
from seeds.demo.dealer import dealer
from seeds.demo.server import Site

FILMS = read_entries("films.csv")
PROJECTS = read_entries("projects.csv")


def _most_of(entries: list[Entry], gap: int) -> list[Entry]:
    """Four entries in five, so that sites overlap without being the same."""
    return [entry for position, entry in enumerate(entries) if position % 5 != gap]


SITES: dict[str, Site] = {
    "cinedex": Catalogue("cinedex", _most_of(FILMS, 1), "/film/{slug}-{year}.html"),
    "reelguide": Catalogue("reelguide", _most_of(FILMS, 4), "/movie.php?id={id}"),
    "telona": Catalogue("telona", _most_of(FILMS, 3), "/filmes/{id}-{slug}", "iso-8859-1"),
    "codeharbor": Catalogue("codeharbor", _most_of(PROJECTS, 0), "/projects/{slug}"),
    "libreshelf": Catalogue("libreshelf", _most_of(PROJECTS, 2), "/software/{slug}.html"),
    "motorlot": dealer,
}
PORTS = {name: port for port, name in enumerate(SITES, start=8101)}
