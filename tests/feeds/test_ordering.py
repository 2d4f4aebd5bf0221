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


def test_the_work_of_ordering_grows_with_the_rows_and_not_with_their_square(tmp_path):
    def steps(rows):
        spool, counted = Spool(tmp_path), []
        for number in range(rows):
            url = f"http://site.test/{number}"
            spool.sight(url, 0, [b"%d" % number, b"on every page"])
            spool.add(Row({"url": url}, RowOrder()))
        spool._index.set_progress_handler(lambda: counted.append(1), 100)
        assert len(list(spool.in_order())) == rows
        spool.close()
        return len(counted)

    assert steps(1000) < 11 * steps(100)
