"""Who may ask the review's servers, and how a request is answered."""

from __future__ import annotations

import asyncio
import json
import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict, dataclass, field
from http import HTTPStatus
from typing import Any, NamedTuple, TypeAlias

import msgspec
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from redundancy_spiders.errors import UserError
from redundancy_spiders.review.jobs import explained

LOOPBACK = "127.0.0.1"

_LARGEST_REQUEST = 1 << 20
_ALWAYS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


class Asked(NamedTuple):
    method: str
    route: str
    """The path after the token."""
    query: Mapping[str, str]
    body: bytes


@dataclass(frozen=True)
class Reply:
    body: bytes
    content_type: str
    status: int = HTTPStatus.OK
    headers: Mapping[str, str] = field(default_factory=dict)


Handler: TypeAlias = Callable[[Asked], Awaitable[Reply]]


def as_json(value: object, status: int = HTTPStatus.OK) -> Reply:
    return Reply(json.dumps(value, default=asdict).encode(), "application/json", status)


def refusal(status: HTTPStatus, words: str = "") -> Reply:
    return Reply((words or status.phrase).encode(), "text/plain; charset=utf-8", status)


class Guarded(Resource):
    """Answers only under its random token, at its own address, and to the review's own page."""

    isLeaf = True  # noqa: N815

    def __init__(self, handler: Handler) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.token = secrets.token_urlsafe(24)
        self.port = 0
        self.page_port = 0
        """Where the review's page comes from."""
        self._handler = handler
        self._tasks: set[asyncio.Future[None]] = set()

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/{self.token}/"

    def render(self, request: Any) -> int:
        task = asyncio.ensure_future(self._respond(request))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        request.notifyFinish().addErrback(lambda _: task.cancel())
        return NOT_DONE_YET

    async def _respond(self, request: Any) -> None:
        answer = self._refusal(request) or await self._answer(request)
        request.setResponseCode(answer.status)
        sized = {"Content-Type": answer.content_type, "Content-Length": str(len(answer.body))}
        for name, value in {**_ALWAYS, **sized, **answer.headers}.items():
            request.setHeader(name, value)
        request.write(answer.body)
        request.finish()

    def _refusal(self, request: Any) -> Reply | None:
        # Another site can make its own name lead here, but cannot choose the Host header.
        if request.getHeader("Host") not in _hosts(self.port):
            return refusal(HTTPStatus.FORBIDDEN, f"This server answers only as {LOOPBACK}.")
        if not secrets.compare_digest(b"".join(request.postpath[:1]), self.token.encode()):
            return refusal(HTTPStatus.FORBIDDEN, "Open the whole address that the terminal shows.")
        origin = request.getHeader("Origin")
        is_own = origin in (f"http://{host}" for host in _hosts(self.page_port))
        if not is_own and (origin or request.method != b"GET"):
            return refusal(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        if len(request.postpath) == 1:
            return Reply(b"", "text/plain", HTTPStatus.FOUND, {"Location": f"/{self.token}/"})
        return None

    async def _answer(self, request: Any) -> Reply:
        if len(body := request.content.read(_LARGEST_REQUEST + 1)) > _LARGEST_REQUEST:
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        query = {_text(name): _text(values[0]) for name, values in request.args.items()}
        route = _text(b"/".join(request.postpath[1:]))
        try:
            return await self._handler(Asked(_text(request.method), route, query, body))
        except msgspec.DecodeError as error:
            return as_json({"error": f"The request is malformed: {error}"}, HTTPStatus.BAD_REQUEST)
        except Exception as error:
            is_foreseen = isinstance(error, UserError)
            status = HTTPStatus.CONFLICT if is_foreseen else HTTPStatus.INTERNAL_SERVER_ERROR
            return as_json({"error": explained(error)}, status)


def _hosts(port: int) -> list[str]:
    return [f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")
