import random

from redundancy_spiders.feeds.ordering import Spool
from redundancy_spiders.items import Row, RowOrder


def test_a_lists_pages_stand_together_and_in_turn(tmp_path):
    paths = [
        *("/blog/", "/blog/page/2/", "/blog/page/10/"),
        *("/films?sort=a", "/films?page=2&sort=a", "/films?sort=b", "/films?page=2&sort=b"),
        *("/list.html", "/list-2.html", "/list-10.html"),
    ]
    rows = [
        Row({"url": f"http://site.test{path}", "position": position}, RowOrder(0, position))
        for path in paths
        for position in (9, 10)
    ]
    spool = Spool(tmp_path)
    for row in random.Random(1).sample(rows, len(rows)):
        spool.add(row)
    assert list(spool.in_order()) == rows
    spool.close()
