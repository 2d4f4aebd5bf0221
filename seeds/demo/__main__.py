"""Serve the demo sites at the addresses that their mirrors were made from, until Ctrl-C."""

import sys
from contextlib import ExitStack, suppress
from threading import Event

from seeds.demo import PORTS, SITES, DemoServer

with ExitStack() as servers, suppress(KeyboardInterrupt):
    for name, port in PORTS.items():
        try:
            server = servers.enter_context(DemoServer(SITES[name], port))
        except OSError as error:
            sys.exit(f"Cannot serve {name} on port {port}: {error.strerror}. Is the demo running?")
        print(f"{name:<12}{server.url}", flush=True)
    Event().wait()
