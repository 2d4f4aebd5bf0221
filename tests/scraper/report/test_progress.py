import sys
from queue import Queue
from types import SimpleNamespace

from redundancy_spiders.program import with_program
from redundancy_spiders.scraper.report.progress import ProgressDisplay


def test_a_log_hears_of_the_progress_while_the_work_holds_the_main_thread(monkeypatch):
    lines = Queue()
    monkeypatch.setattr(sys, "stderr", SimpleNamespace(isatty=lambda: False, write=lines.put))
    progress = ProgressDisplay()
    progress.show("shop", "pages read: 12; 9 with a record each")
    with progress.shown():
        assert lines.get(timeout=30).startswith("shop: pages read: 12; 9 with a record each (")


def test_hints_name_the_installed_command_and_a_path_stays_as_it_is(monkeypatch):
    message = "There is no wrapper at my scrapy site. Make one with `scrapy train`."
    assert with_program(message) == message
    monkeypatch.setattr(sys, "argv", ["redundancy-spiders", "crawl"])
    assert with_program(message) == message.replace("`scrapy", "`redundancy-spiders")
