"""Six small websites to try the project on. See README.md in this folder."""

from seeds.demo.server import DemoServer
from seeds.demo.sites import PORTS, SITES

__all__ = ["PORTS", "SITES", "DemoServer"]
