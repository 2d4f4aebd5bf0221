from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.pointing import Pointer
from tests.scraper.board import board, job


def test_a_column_that_was_pointed_at_outlives_learning_again(tmp_path):
    (pages := tmp_path / "pages").mkdir()
    (pages / "1.html").write_text(f"<meta charset=utf-8>{board()}", "utf-8")
    scraper = Scraper.learn(pages, path=tmp_path / "jobs.json")
    pointer, (page,) = Pointer(scraper), scraper.pages
    aspect = pointer.aspects(page, page.root.xpath("//li/h3/a")[2])[0]
    first_word = job(2)["title"].split()[0]

    pointer.add(pointer.offers(page, 2, aspect, first_word)[0], "word")
    scraper.move("word", before=scraper.columns[0].name).save()

    again = Scraper.learn(pages, path=tmp_path / "jobs.json")
    assert [column.name for column in again.columns] == [each.name for each in scraper.columns]
    assert [row["word"] for row in again.rows] == [job(n)["title"].split()[0] for n in range(12)]
