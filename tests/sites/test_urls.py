import pytest

from redundancy_spiders.pages.sessions import without_session
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.scope import CrawlScope

SITE = "https://example.com"
TOKEN = "0123456789abcdef0123456789abcdef"


@pytest.mark.parametrize(
    ("url", "is_on_site"),
    [
        ("http://www.EXAMPLE.com:80/a", True),
        ("https://example.com:8443/", False),
        ("https://example.com.example.org/", False),
        ("https://example.com@example.org/", False),
        ("https://m.example.com/", False),
        ("ftp://example.com/", False),
        ("file://example.com/a.html", False),
        ("https://example.com:port/", False),
    ],
)
def test_what_belongs_to_a_site(url, is_on_site):
    assert CrawlScope([SITE], (), ()).is_on_site(url) is is_on_site


def test_a_host_is_the_same_in_its_own_script_and_in_punycode():
    assert urls.site_of("https://bücher.example/") == urls.site_of("https://xn--bcher-kva.example/")


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ("/a?id=1&PHPSESSID=x#top", "/a?id=1"),
        ("/a;jsessionid=A1.node?b", "/a?b"),
        ("/(S(abc123))/a.aspx", "/a.aspx"),
        (f"/a?sid={TOKEN}&utm_source=mail", "/a"),
        ("/story?sid=1234", "/story?sid=1234"),
        ("/talk?session_id=17", "/talk?session_id=17"),
        ("/talk?session=keynote-2020", "/talk?session=keynote-2020"),
        ("/bills?session=20232024", "/bills?session=20232024"),
        ("/?s=alien", "/?s=alien"),
    ],
)
def test_session_ids_go_and_keys_of_records_stay(given, plain):
    assert without_session(SITE + given) == SITE + plain


@pytest.mark.parametrize(
    ("path", "logs_out"),
    [
        ("/users/sign_out", True),
        ("/index.php?action=logout&t=1", True),
        ("/wiki/Special:UserLogout", True),
        ("/compte/d%C3%A9connexion", True),
        ("/project/django-logout-view/", False),
        ("/film/signing-off", False),
    ],
)
def test_ways_to_log_out(path, logs_out):
    assert urls.logs_out(SITE + path) is logs_out
