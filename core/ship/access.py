"""Turn away a request for the wrong host, without the token, or of too great a size."""

import json
import socket
from collections.abc import Iterable
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RASA_PATH = "/model/parse"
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
        server_names = [] if self._is_local else [address, socket.gethostname()]
        self._hosts = {host.lower() for host in (*server_names, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        try:
            body = await self._admit(Request(scope, receive))
        except HTTPException as error:
            refusal = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            await refusal(scope, receive, send)
            return
        except ClientDisconnect:
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send)

    async def _admit(self, request: Request) -> bytes:
        """Return the body of a request that may go on."""
        if not self._is_ours(request.headers.get("host", "")):
            raise HTTPException(
                400, "The Host header names another server; allow it with --allow-host NAME."
            )
        if request.method != "POST" or not self._token:
            return await _read_body(request)
        bearer = request.headers.get("authorization", "").partition(" ")[2]
        given = bearer or request.query_params.get("token", "")
        if given or request.scope["path"] != RASA_PATH:
            _require_token(given, self._token)
            return await _read_body(request)
        body = await _read_body(request)  # Rasa itself sends the token there
        _require_token(_token_in(body), self._token)
        return body

    def _is_ours(self, header: str) -> bool:
        host = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
        if is_loopback(host) or host.lower() in self._hosts:
            return True
        with suppress(ValueError):  # load balancers check by address; DNS rebinding needs a name
            return bool(ip_address(host)) and not self._is_local
        return False


async def _read_body(request: Request) -> bytes:
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise HTTPException(413, TOO_LARGE)
    body = bytearray()
    async for chunk in request.stream():  # a chunked body does not announce its size
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, TOO_LARGE)
    return bytes(body)


def _token_in(body: bytes) -> str:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        if isinstance(token := json.loads(body)["token"], str):
            return token
    return ""


def _require_token(given: str, token: str) -> None:
    if not compare_digest(given.encode(errors="surrogatepass"), token.encode()):
        raise HTTPException(
            401,
            "The token is missing or wrong; send “Authorization: Bearer TOKEN”.",
            {"WWW-Authenticate": "Bearer"},
        )
