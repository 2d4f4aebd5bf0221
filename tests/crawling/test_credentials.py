import base64
import datetime
import ipaddress
import ssl

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from scrapy import Request

from redundancy_spiders.crawling.credentials import Credentials
from redundancy_spiders.errors import UserError
from tests.crawling.films import crawl, film, film_site, numbers_in, page
from tests.support.runner import error_of
from tests.support.server import Reply

START = "https://www.example.com/"


def cookies_file(folder, *lines):
    path = folder / "cookies.txt"
    path.write_text("\r\n".join(line.replace(" ", "\t") for line in lines), "utf-8-sig")
    return str(path)


def sent(credentials, url):
    request = Request(url)
    credentials.sign(request)
    return dict(request.headers.to_unicode_dict())


def test_a_browsers_file_gives_the_cookies_that_the_browser_would_send(tmp_path):
    path = cookies_file(
        tmp_path,
        "#HttpOnly_.example.com TRUE / TRUE 0 session a",
        "www.example.com FALSE / FALSE 4102444800.5 theme b",
        "www.example.com FALSE /admin FALSE 0 admin c",
        "www.example.com FALSE / FALSE 1 expired d",
        ".example.org TRUE / FALSE 0 bank e",
    )
    credentials = Credentials([START], path, None)
    assert sorted(sent(credentials, START)["Cookie"].split("; ")) == ["session=a", "theme=b"]
    assert sent(credentials, "http://www.example.com/") == {"Cookie": "theme=b"}
    assert sent(credentials, "https://example.org/") == {}
    assert sent(credentials, "https://cdn.example.com/") == {}


def test_cookies_reach_a_host_without_a_dot(tmp_path):
    path = cookies_file(tmp_path, "localhost FALSE / FALSE 0 session a")
    url = "http://localhost:8000/"
    assert sent(Credentials([url], path, None), url) == {"Cookie": "session=a"}


def test_headers_go_to_the_first_site_alone_and_never_in_the_clear():
    credentials = Credentials([START, "https://example.org/"], None, "X-Key: k\ncookie: a=1")
    assert sent(credentials, "https://example.com/x") == {"X-Key": "k", "Cookie": "a=1"}
    for url in ("https://example.org/", "http://www.example.com/", "https://example.com:8443/"):
        assert sent(credentials, url) == {}


@pytest.mark.parametrize(
    ("line", "words"),
    [("session=hunter2", "Line 1"), (".example.org TRUE / FALSE 0 a hunter2", "no cookie for")],
)
def test_a_useless_file_is_refused_without_quoting_it(tmp_path, line, words):
    with pytest.raises(UserError, match=words) as refusal:
        Credentials([START], cookies_file(tmp_path, line), None)
    assert "hunter2" not in str(refusal.value)


def test_a_login_is_used_and_kept_out_of_the_log_the_feed_and_the_job(tmp_path, serve):
    basic = base64.b64encode(b"ann:secret-password").decode()
    pages = film_site(3) | {
        "/": page('<a href="/bye">Sign out</a>', links=["/film/0", "/film/1", "/again"]),
        "/again": Reply(status=500),
    }

    def members_only(visit):
        given = [visit.headers[name] for name in ("Cookie", "X-Key", "Authorization")]
        is_member = given == ["session=secret-cookie", "secret-key", f"Basic {basic}"]
        return pages.get(visit.path) if is_member else Reply(status=403)

    server = serve(members_only)
    cookies = cookies_file(tmp_path, "127.0.0.1 FALSE / FALSE 0 session secret-cookie")
    result = crawl(
        tmp_path,
        server.url.replace("//", "//ann:secret-password@"),
        *("-a", f"cookies={cookies}", "-a", "headers=X-Key: secret-key", "-L", "DEBUG"),
        # It stops with a retry, which is a copy of a signed request, in the job's queue.
        *("-s", "JOBDIR=job", "-s", "RETRY_TIMES=1000", "-s", "CLOSESPIDER_ITEMCOUNT=2"),
    )
    assert numbers_in(tmp_path / "items.jsonl") == [0, 1]
    assert "/bye" not in server.paths
    files = [tmp_path / "items.jsonl", *(tmp_path / "job").rglob("*")]
    written = b"".join(path.read_bytes() for path in files if path.is_file())
    assert b"retry_times" in written
    for secret in ("secret-", basic):
        assert secret not in written.decode("latin-1") + result.stderr


def test_the_proxy_variables_are_used(tmp_path, serve):
    site, proxy = serve({}), serve({"/": film(1)})
    crawl(tmp_path, site.url + "/", env={"http_proxy": proxy.url.replace("//", "//ann:pw@")})
    assert numbers_in(tmp_path / "items.jsonl") == [1]
    assert site.visits == []
    assert all(visit.headers["Proxy-Authorization"] == "Basic YW5uOnB3" for visit in proxy.visits)


def test_a_certificate_must_be_trusted(tmp_path, serve):
    pem = tmp_path / "self-signed.pem"
    pem.write_bytes(self_signed_certificate())
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    server = serve({"/": film(1)}, tls=tls)
    assert "SSL_CERT_FILE" in error_of(crawl(tmp_path, server.url))
    assert server.visits == []
    assert crawl(tmp_path, server.url, env={"SSL_CERT_FILE": str(pem)}).returncode == 0


def self_signed_certificate():
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=loopback")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([address]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + builder.sign(key, hashes.SHA256()).public_bytes(pem)
