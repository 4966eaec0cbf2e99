"""Turn away a request for the wrong host, without the token, or of too great a size."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 1_000_000
TOO_LARGE = f"The request is larger than the limit of {MAX_BODY_BYTES:,} bytes; send fewer texts."


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


class AccessCheck:
    """ASGI middleware. Only POST needs the token: GET serves just the health check and docs."""

    def __init__(self, app: ASGIApp, address: str, hosts: Iterable[str], token: str | None) -> None:
        self._app, self._token = app, token
        self._is_local = is_loopback(address)
        own = [] if self._is_local else [address, socket.gethostname()]
        self._hosts = {host.lower() for host in (*own, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (refusal := self._refusal(Request(scope))):
            status, detail = refusal
            headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
            await JSONResponse({"detail": detail}, status, headers)(scope, receive, send)
            return
        received = 0

        async def counting() -> Message:  # a chunked body does not announce its size
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, TOO_LARGE)
            return message

        await self._app(scope, counting, send)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        if not self._is_ours(request.headers.get("host", "")):
            return 400, "The Host header names another server; allow it with --allow-host NAME."
        if request.method == "POST" and self._token:
            bearer = request.headers.get("authorization", "").partition(" ")[2]
            given = bearer or request.query_params.get("token", "")  # Rasa's clients use the query
            if not compare_digest(given.encode(), self._token.encode()):
                return 401, "The token is missing or wrong; send “Authorization: Bearer TOKEN”."
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return 413, TOO_LARGE
        return None

    def _is_ours(self, header: str) -> bool:
        host = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
        if is_loopback(host) or host.lower() in self._hosts:
            return True
        with suppress(ValueError):  # load balancers check by address; DNS rebinding needs a name
            return bool(ip_address(host)) and not self._is_local
        return False
