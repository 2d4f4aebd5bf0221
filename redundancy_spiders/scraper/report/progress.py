"""Saying what a long command is doing, and what it has found so far."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread

from redundancy_spiders.scraper.progress import OnProgress, Progress

_FIRST_LINE_SECONDS = 0.5
_LINE_SECONDS = 5
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_FRAMES_A_SECOND = 8
_BAR_CELLS = 20


class ProgressDisplay:
    """A line for each site. A terminal redraws them, and a log gets them every few seconds."""

    def __init__(self) -> None:
        self._states: dict[str, str] = {}
        self._started = time.monotonic()
        self._due = self._started + _FIRST_LINE_SECONDS
        self._display: ExitStack | None = None

    def show(self, site: str, state: str) -> None:
        self._states = self._states | {site: state}  # Another thread may be reading the old one.

    def start(self) -> None:
        if self._display is None:
            self._display = ExitStack()
            self._display.enter_context(self._drawn() if sys.stderr.isatty() else self._logged())

    def stop(self) -> None:
        """Clear the lines, to make way for other output."""
        display, self._display, self._states = self._display, None, {}
        if display:
            display.close()

    @contextmanager
    def shown(self, on_note: Callable[[str], object] | None = None) -> Iterator[OnProgress]:
        """Gives a scraper's callback. Notes go to `on_note`, or else to standard error."""

        def on_progress(progress: Progress) -> None:
            if not progress.is_note:
                self.show(progress.site, _bar(progress) + progress.message)
                return
            states = self._states
            self.stop()
            (on_note or _to_standard_error)(f"{progress.site}: {progress.message}")
            self._states = states
            self.start()

        self.start()
        try:
            yield on_progress
        finally:
            self.stop()

    def _lines(self) -> Iterator[str]:
        seconds = time.monotonic() - self._started
        for site, state in self._states.items():
            yield f"{site}: {state} ({seconds:.0f} s)"

    @contextmanager
    def _drawn(self) -> Iterator[None]:
        from rich.console import Console  # Slow to load, and of no use to a log.
        from rich.live import Live
        from rich.text import Text

        def frame() -> Text:
            spinner = _SPINNER[int(time.monotonic() * _FRAMES_A_SECOND) % len(_SPINNER)]
            return Text("\n".join(f"{spinner} {line}" for line in self._lines()), no_wrap=True)

        with Live(
            get_renderable=frame,
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=_FRAMES_A_SECOND,
            redirect_stdout=False,
        ):
            yield

    @contextmanager
    def _logged(self) -> Iterator[None]:
        is_over = Event()

        def write() -> None:
            while not is_over.wait(self._due - time.monotonic()):
                self._due = time.monotonic() + _LINE_SECONDS
                sys.stderr.write("".join(f"{line}\n" for line in self._lines()))

        writer = Thread(target=write, daemon=True)
        writer.start()
        try:
            yield
        finally:
            is_over.set()
            writer.join()


def _bar(progress: Progress) -> str:
    if not progress.stated_total or not sys.stderr.isatty():
        return ""
    done = min(_BAR_CELLS * progress.rows // progress.stated_total, _BAR_CELLS)
    return f"{'█' * done:░<{_BAR_CELLS}} "


def _to_standard_error(line: str) -> None:
    print(line, file=sys.stderr)
