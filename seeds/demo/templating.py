"""Rendering the pages in templates/."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)


def render(site: str, template: str, **context: object) -> str:
    """A page in a site's layout, from the site's own template or else the shared one."""
    found = _TEMPLATES.select_template([f"{site}/{template}.html", f"{template}.html"])
    return found.render(layout=f"{site}/layout.html", **context)
