"""A blocking and an asynchronous client. Each keeps a connection pool, so create one for each process."""

from datetime import timedelta

import httpx2

from stillyou._messages import Guard, Identity, Request, Response
from stillyou._protocol import Call, Result, build_client_options, build_endpoint_call, build_guard_call

# Longer than the service waits for its store, so that its own response to an outage arrives.
DEFAULT_TIMEOUT_SECONDS = 6.0

# The other transport errors mean an invalid URL or request, and are raised.
OUTAGE_ERRORS = (httpx2.NetworkError, httpx2.TimeoutException, httpx2.RemoteProtocolError)


class Client:
    """Calls `stillyou-server` at `url`, with its `STILLYOU_SERVICE_TOKEN`. Threads can share it."""

    def __init__(self, url: str, token: str, *, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS) -> None:
        self._http = httpx2.Client(**build_client_options(url, token, timeout_seconds))

    def run_guard(
        self,
        guard: Guard,
        identity: Identity | None,
        request: Request,
        recognized_within: timedelta | None = None,
    ) -> Response | None:
        """Returns None if the request may proceed, or else the response to send."""
        return self._send_call(build_guard_call(guard, identity, request, recognized_within))

    def forward_request(self, identity: Identity | None, request: Request, body: bytes) -> Response:
        """Forwards a request of the page to the service's endpoint, and returns the response to send."""
        return self._send_call(build_endpoint_call(identity, request, body))

    def close(self) -> None:
        """Closes the connection pool."""
        self._http.close()

    def _send_call(self, call: Call[Result]) -> Result:
        try:
            return call.read_response(self._http.request(**call.arguments))
        except OUTAGE_ERRORS as error:
            return call.report_outage(repr(error))


class AsyncClient:
    """`Client`, for one asyncio event loop."""

    def __init__(self, url: str, token: str, *, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS) -> None:
        self._http = httpx2.AsyncClient(**build_client_options(url, token, timeout_seconds))

    async def run_guard(
        self,
        guard: Guard,
        identity: Identity | None,
        request: Request,
        recognized_within: timedelta | None = None,
    ) -> Response | None:
        """See `Client.run_guard`."""
        return await self._send_call(build_guard_call(guard, identity, request, recognized_within))

    async def forward_request(self, identity: Identity | None, request: Request, body: bytes) -> Response:
        """See `Client.forward_request`."""
        return await self._send_call(build_endpoint_call(identity, request, body))

    async def close(self) -> None:
        """Closes the connection pool."""
        await self._http.aclose()

    async def _send_call(self, call: Call[Result]) -> Result:
        try:
            return call.read_response(await self._http.request(**call.arguments))
        except OUTAGE_ERRORS as error:
            return call.report_outage(repr(error))
