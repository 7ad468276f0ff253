"""What every request passes before it reaches a route."""

import asyncio
import logging
import traceback
from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seamline.server.limits import BODY_PAUSE_SECONDS, MAX_JSON_BYTES, MAX_REQUESTS

_RESPONSE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    """Refuses foreign, oversized and surplus requests, and keeps texts out of the error log."""

    def __init__(self, app: ASGIApp, *, loopback: bool, body_limits: Mapping[str, int]) -> None:
        self._app = app
        self._loopback = loopback
        self._room = MAX_REQUESTS
        self._body_limits = body_limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        try:
            self._require_own_site(scope)
            await self._admit(scope, receive, send_with_headers)
        except HTTPException as refusal:
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await answer(scope, receive, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            # An exception's message may quote the text, so only its type and place are logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("uvicorn.error").error("%s\n%s", type(error).__name__, frames)
            detail = "Seamline failed on this request. The server's terminal shows where."
            await JSONResponse({"detail": detail}, 500)(scope, receive, send_with_headers)
        return None

    def _require_own_site(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if self._loopback and not is_loopback(_host_name(host)):
            raise HTTPException(403, "This server answers only at localhost or 127.0.0.1.")
        origin = headers.get("origin")
        foreign = origin is not None and origin.lower().partition("://")[2] != host
        # A link from elsewhere may open the page; nothing else may come from another site.
        opens_page = scope["method"] == "GET" and headers.get("sec-fetch-mode") == "navigate"
        if headers.get("sec-fetch-site") in ("cross-site", "same-site") and not opens_page:
            foreign = True
        if foreign:
            raise HTTPException(403, "This server refuses requests from other sites' pages.")

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            return await self._app(scope, receive, send)
        limit = self._body_limits.get(scope["path"], MAX_JSON_BYTES)
        _require_size(int(Headers(scope=scope).get("content-length", 0)), limit)
        if not self._room:
            detail = "The server is busy with other texts. Try again in a moment."
            raise HTTPException(503, detail, {"Retry-After": "1"})
        self._room -= 1
        try:
            return await self._app(scope, _limited(receive, limit), send)
        finally:
            self._room += 1


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _limited(receive: Receive, limit: int) -> Receive:
    """Counts the body as it arrives, since a chunked one declares no length."""
    size = 0

    async def receive_within_limit() -> Message:
        nonlocal size
        try:
            async with asyncio.timeout(BODY_PAUSE_SECONDS):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, "The request's body stopped arriving.") from None
        size += len(message.get("body", b""))
        _require_size(size, limit)
        return message

    return receive_within_limit


def _require_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(
            413,
            f"The request is over the limit of {limit / 1e6:.0f} MB. "
            "Send less, or use the command: seamline check FILE.",
        )
