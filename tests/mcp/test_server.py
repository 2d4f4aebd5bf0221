"""`scrapy mcp`, as the official client sees it."""

import json
import sys
import time
from contextlib import asynccontextmanager

import anyio
from mcp import Client, StdioServerParameters

from redundancy_spiders.mcp.server import make_server
from redundancy_spiders.mcp.workspace import Workspace
from tests.scraper.board import board, job
from tests.support.runner import ROOT
from tests.support.server import redirect

SETTINGS = {
    "DOWNLOAD_DELAY": 0,
    "AUTOTHROTTLE_ENABLED": 0,
    "HTTPPROXY_ENABLED": 0,
    "TWISTED_DNS_RESOLVER": "tests.mcp.resolver.Loopback",
}


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, on_progress=None, **arguments):
        result = await self.client.call_tool(tool, arguments, progress_callback=on_progress)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@asynccontextmanager
async def over_stdio(folder):
    settings = [part for name, value in SETTINGS.items() for part in ("-s", f"{name}={value}")]
    command = ["-m", "redundancy_spiders", "mcp", str(folder), *settings]
    server = StdioServerParameters(
        command=sys.executable, args=command, env={"PYTHONPATH": str(ROOT)}
    )
    async with Client(server) as client:
        yield Agent(client)


@asynccontextmanager
async def in_process(*private_hosts):
    async with Client(make_server(Workspace(SETTINGS, private_hosts))) as client:
        yield Agent(client)


def name_of(columns, value):
    return next(column["name"] for column in columns if value in column["values"])


def test_an_agent_learns_changes_crawls_reads_and_cancels(serve, tmp_path):
    pages = {"last": 3, "pause": 0}

    def listing(visit):
        if visit.path != "/jobs" or (number := int(visit.fields.get("page", 1))) > pages["last"]:
            return None
        time.sleep(pages["pause"])
        further = f'<a rel="next" href="/jobs?page={number + 1}">Next</a>'
        return board(range(12 * number - 12, 12 * number)) + further * (number < pages["last"])

    site = serve(listing)
    (tmp_path / "scrapy.cfg").write_text("")  # The cache would go beside it.
    (folder := tmp_path / "work").mkdir()

    async def work(agent):
        tools = (await agent.client.list_tools()).tools
        assert [tool.name for tool in tools] == ["table", "columns", "correct", "crawl", "rows"]
        assert all(tool.output_schema and tool.description for tool in tools)

        table = await agent.call("table", location=f"{site.url}/jobs?api_key=hush-4711")
        assert "hush" not in str(table)
        wrapper, row = table["wrapper"], table["rows"][1]
        title, town = (name_of(table["columns"], job(0)[name]) for name in ("title", "town"))
        assert "nothing" in await agent.error(
            "columns", wrapper=wrapper, drop=[town], keep=["nothing"]
        )
        table = await agent.call(
            "columns", wrapper=wrapper, rename={town: "at"}, keep=[title, "at"]
        )
        assert [column["name"] for column in table["columns"]] == [title, "at"]
        values = {"at": job(1)["company"]}
        done = await agent.call(
            "correct", wrapper=wrapper, url=row["url"], link=row["link"], values=values
        )
        assert done["changes"][0]["after"] == job(0)["company"]

        assert (await agent.call("crawl", wrapper=wrapper, file="jobs.csv"))["rows"] == 36
        page = await agent.call("rows", file="jobs.csv", offset=30, limit=5, columns=["at"])
        assert page["rows"] == [{"at": job(number)["company"]} for number in range(30, 35)]
        assert (page["total"], page["next_offset"]) == (36, 35)

        pages.update(last=1000, pause=0.1)
        with anyio.fail_after(60), anyio.CancelScope() as scope:

            async def cancel_midway(progress, total, message):
                if "rows: " in message and "rows: 0" not in message:
                    scope.cancel()

            await agent.call("crawl", cancel_midway, wrapper=wrapper, file="jobs.csv")
        await agent.call("columns", wrapper=wrapper)  # It waits for the crawl to stop.
        assert 0 < (await agent.call("rows", file="jobs.partial.csv"))["total"] < 12_000
        assert (await agent.call("rows", file="jobs.csv"))["total"] == 36

    async def main():
        async with over_stdio(folder) as agent:
            await work(agent)

    anyio.run(main)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["scrapy.cfg", "work"]


def test_files_outside_the_folder_and_secrets_inside_it_are_refused(tmp_path, monkeypatch):
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    for page in (tmp_path / "outside.html", folder / "jobs.html"):
        page.write_text(board(), "utf-8")
    (folder / "link").symlink_to(tmp_path)
    (folder / "list.txt").write_text(str(tmp_path / "outside.html"))
    (folder / "cookies.txt").write_text("shop.test\tTRUE\t/\tFALSE\t0\tid\thush/4711\n")
    (folder / "keys").mkdir()
    keys = json.dumps([{"name": f"key {n}", "secret": f"hush-{n}"} for n in range(9)])
    (folder / "keys/all.json").write_text(keys)

    async def main():
        async with in_process() as agent:
            outside = ["../outside.html", "link/outside.html", (tmp_path / "outside.html").as_uri()]
            for location in outside:
                assert "outside the folder" in await agent.error("table", location=location)
            for location in ("list.txt", "cookies.txt", "keys", "keys/all.json"):
                assert "is not HTML" in (error := await agent.error("table", location=location))
                assert "hush" not in error
            assert "is not a feed" in await agent.error("rows", file="keys/all.json")

            wrapper = (await agent.call("table", location="jobs.html"))["wrapper"]
            for file in ("../a.csv", "link/a.csv", ".mcp.json", "a.py", "keys/all.json", wrapper):
                assert file in await agent.error("crawl", wrapper=wrapper, file=file)
            assert "outside the folder" in await agent.error(
                "correct", wrapper=wrapper, url=outside[2], values={"title": "A"}
            )
            text = (folder / wrapper).read_text("utf-8")
            (folder / wrapper).write_text(text.replace("work/jobs.html", "outside.html"), "utf-8")
            assert "outside the folder" in await agent.error("crawl", wrapper=wrapper)

    anyio.run(main)
    assert (folder / "keys/all.json").read_text() == keys


def test_no_site_leads_it_to_a_private_address(serve, tmp_path, monkeypatch):
    """`shop.test` plays the public site. Every address here is one of the test's own servers."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    inner = serve({"/": board()})
    by_name = inner.url.replace("127.0.0.1", "inner.test")
    robots = f"Sitemap: {by_name}/map.xml\nSitemap: {inner.url}/map.xml\nSitemap: /moved.xml"
    shop = serve({"/": "<h1>Welcome</h1>", "/robots.txt": robots, "/moved.xml": redirect(by_name)})
    shop_url = shop.url.replace("127.0.0.1", "shop.test")

    async def main():
        async with in_process("shop.test") as agent:
            await agent.error("table", location=shop_url)
            assert "/moved.xml" in shop.paths
            shop.site = {"/robots.txt": redirect(f"{inner.url}/")}
            for location in (shop.url, by_name):
                assert "private address" in await agent.error("table", location=location)
        assert inner.visits == []
        async with in_process(by_name.removeprefix("http://")) as agent:
            assert (await agent.call("table", location=by_name))["sampled_rows"] == 12

    anyio.run(main)
