"""Nothing here makes a connection. The crawls are among the MCP server's tests."""

from twisted.internet.defer import succeed

from redundancy_spiders.crawling.downloading.private_addresses import PinningResolver, is_public


def test_which_addresses_are_public():
    private = "127.0.0.2 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1"
    private += " ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1"
    assert not any(map(is_public, private.split()))
    assert all(map(is_public, ["172.32.0.1", "2a00::1"]))


def test_a_name_cannot_move_to_another_address_after_it_was_checked():
    class Moving:
        answers = iter(["first", "second"])

        def getHostByName(self, name, timeout):  # noqa: N802
            return succeed(next(self.answers))

    resolver = PinningResolver(Moving())
    assert [resolver.getHostByName(name).result for name in ("a.test", "A.test")] == ["first"] * 2
