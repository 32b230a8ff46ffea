"""stillyou for FastAPI: the page's endpoint, and the guards as dependencies."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Annotated, Any

import fastapi
from fastapi import Depends, FastAPI, HTTPException

from stillyou import AsyncClient, Guard, Identity, Request, Response

__all__ = ["StillYou"]

# Above the largest upload that the service accepts.
MAX_BODY_BYTES = 1024 * 1024


class GuardRefusalError(HTTPException):
    """Carries a guard's response out of a dependency."""

    def __init__(self, response: Response) -> None:
        super().__init__(response.status, headers=response.headers)
        self.response = response


class StillYou:
    """`identify` is a FastAPI dependency that returns an `Identity`, or None when nobody is signed in."""

    def __init__(self, client: AsyncClient, identify: Callable[..., Any]) -> None:
        self._client = client
        self._identify = identify
        self.require_owner = self._create_dependency("require-owner")
        """A dependency that passes a fresh authentication or a proof of `owner`."""
        self.reject_intruder = self._create_dependency("reject-intruder")
        """A dependency that passes all but a session latched as `intruder`."""

    def require_recent_owner(self, within: timedelta) -> Callable[..., Awaitable[None]]:
        """Returns `require_owner` for a route that accepts a recognition as old as `within`."""
        return self._create_dependency("require-owner", within)

    def mount(self, app: FastAPI, path: str = "/stillyou") -> None:
        """Adds the page's endpoint under `path`, and an exception handler for the guards' responses."""

        @app.api_route(f"{path}/{{route}}", methods=["GET", "POST", "OPTIONS"], include_in_schema=False)
        async def forward_request(
            request: fastapi.Request, identity: Annotated[Identity | None, Depends(self._identify)]
        ) -> fastapi.Response:
            body = await read_body(request)
            return convert_response(
                await self._client.forward_request(identity, convert_request(request), body)
            )

        @app.exception_handler(GuardRefusalError)
        async def send_refusal(_request: fastapi.Request, error: GuardRefusalError) -> fastapi.Response:
            return convert_response(error.response)

    def _create_dependency(
        self, guard: Guard, within: timedelta | None = None
    ) -> Callable[..., Awaitable[None]]:
        async def run_guard(
            request: fastapi.Request, identity: Annotated[Identity | None, Depends(self._identify)]
        ) -> None:
            if response := await self._client.run_guard(guard, identity, convert_request(request), within):
                raise GuardRefusalError(response)

        return run_guard


async def read_body(request: fastapi.Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, f"The body exceeds {MAX_BODY_BYTES} bytes.")
    return bytes(body)


def convert_request(request: fastapi.Request) -> Request:
    return Request(
        method=request.method,
        path=request.url.path,
        query=request.url.query,
        headers=request.headers,
        cookies=request.cookies,
    )


def convert_response(response: Response) -> fastapi.Response:
    return fastapi.Response(response.body, response.status, response.headers)
