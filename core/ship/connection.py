"""Drop a client that keeps the server waiting. uvicorn does so only between two requests."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

CLIENT_SECONDS = 30.0  # to read the last answer, and send a whole request
SHUTDOWN_SECONDS = 3.0


class TimedConnection(H11Protocol):
    _is_stopping = False
    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._restart_timer()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._restart_timer()

    def shutdown(self) -> None:
        super().shutdown()
        self._is_stopping = True
        self._restart_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._timer:
            self._timer.cancel()

    def _restart_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        seconds = SHUTDOWN_SECONDS if self._is_stopping else CLIENT_SECONDS
        self._timer = self.loop.call_later(seconds, self._expire)

    def _expire(self) -> None:
        has_request = self.cycle and not self.cycle.more_body and not self.cycle.response_complete
        if has_request and not self.flow.write_paused:  # the wait is for the model
            self._restart_timer()
        else:
            self.transport.abort()  # closing would wait for the client to read
