"""Builds calls to the service and interprets its responses. It does no I/O, so both clients share it."""

import json
import logging
import string
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any, Generic, TypedDict, TypeVar
from urllib.parse import quote

import httpx2

from stillyou._messages import PROOF_NAME, Guard, Identity, Request, Response, ServiceError

logger = logging.getLogger("stillyou")

# The app's own cookies and credentials are not among these: the service is told the identity instead.
FORWARDED_HEADERS = ("origin", "accept", "sec-fetch-mode", "content-type", "access-control-request-headers")
# These describe the service's connection and the encoded body, and the app sends the decoded one.
TRANSPORT_HEADERS = frozenset(
    {"connection", "content-encoding", "content-length", "date", "keep-alive", "transfer-encoding"}
)
# From the service if its store fails, or from a load balancer that reaches no replica.
OUTAGE_STATUSES = (502, 503, 504)
MAX_HEADER_LENGTH = 4096

Result = TypeVar("Result")


class RequestArguments(TypedDict):
    """The arguments of an HTTP client's `request` method."""

    method: str
    url: str
    headers: dict[str, str]
    content: bytes


@dataclass(frozen=True)
class Call(Generic[Result]):
    """A request to the service, and the functions that turn its response or its failure into a result."""

    arguments: RequestArguments
    read_response: Callable[[httpx2.Response], Result]
    report_outage: Callable[[str], Result]


def build_client_options(url: str, token: str, timeout_seconds: float) -> dict[str, Any]:
    headers = {"authorization": f"Bearer {token}"}
    # With `trust_env`, HTTP_PROXY would receive the service token and every identity.
    return {"base_url": url, "headers": headers, "timeout": timeout_seconds, "trust_env": False}


def build_guard_call(
    guard: Guard, identity: Identity | None, request: Request, recognized_within: timedelta | None
) -> Call[Response | None]:
    url = f"/guard/{guard}"
    if recognized_within is not None:
        url += f"/recognized-within/{recognized_within // timedelta(milliseconds=1)}"
    headers = {
        "x-forwarded-method": request.method,
        "x-forwarded-uri": append_query(request.path, request.query),
    }
    if proof := request.headers.get(PROOF_NAME) or request.form_proof:
        headers[PROOF_NAME] = proof
    if cookie := request.cookies.get(PROOF_NAME):
        headers["cookie"] = f"{PROOF_NAME}={cookie}"
    headers = build_headers(identity, request, headers)
    arguments = RequestArguments(method="POST", url=url, headers=headers, content=b"")
    return Call(arguments, partial(read_guard_response, guard), partial(report_guard_outage, guard))


def build_endpoint_call(identity: Identity | None, request: Request, body: bytes) -> Call[Response]:
    # Only the last segment is forwarded, with its dots escaped, so that no path leads out of the endpoint.
    route = quote(request.path.rstrip("/").rpartition("/")[2], safe="").replace(".", "%2E")
    url = append_query(f"/stillyou/{route}", sanitize_value(request.query).replace("#", "%23"))
    headers = build_headers(identity, request, {})
    arguments = RequestArguments(method=request.method, url=url, headers=headers, content=body)
    return Call(arguments, read_response, report_outage)


def build_headers(identity: Identity | None, request: Request, extra: dict[str, str]) -> dict[str, str]:
    forwarded = {name: request.headers[name] for name in FORWARDED_HEADERS if name in request.headers}
    headers = {name: sanitize_value(value) for name, value in (forwarded | extra).items()}
    return headers | {"stillyou-identity": encode_identity(identity)}


def sanitize_value(value: str) -> str:
    """Makes the browser's text a valid header value. A failed call would let `reject-intruder` pass."""
    return quote(value, safe=f"{string.punctuation} ", errors="replace")[:MAX_HEADER_LENGTH].strip()


def append_query(path: str, query: str) -> str:
    return f"{path}?{query}" if query else path


def encode_identity(identity: Identity | None) -> str:
    if identity is None:
        return "null"
    return json.dumps(
        {
            "userId": str(identity.user_id),
            "sessionId": identity.session_id,
            "authenticatedAt": identity.authenticated_at and identity.authenticated_at.isoformat(),
        }
    )


def read_response(result: httpx2.Response) -> Response:
    if result.status_code in (400, 403) and result.headers.get("content-type") == "application/json":
        refusal = result.json()
        if refusal.get("error") in ("invalid_identity", "invalid_service_token"):
            raise ServiceError(refusal["message"])
    headers = {name: value for name, value in result.headers.items() if name not in TRANSPORT_HEADERS}
    return Response(result.status_code, headers, result.content)


def read_guard_response(guard: Guard, result: httpx2.Response) -> Response | None:
    response = read_response(result)
    if response.status == 204:
        return None
    if response.status == 401 and "location" in response.headers:
        return Response(303, {"location": response.headers["location"], "cache-control": "no-store"}, b"")
    if response.status == 401:
        return response
    if response.status in OUTAGE_STATUSES:
        return report_guard_outage(guard, f"{result.url} answered {response.status}")
    raise ServiceError(f"{result.url} answered {response.status}. Is that the URL of stillyou-server?")


def report_outage(cause: str) -> Response:
    logger.error("stillyou-server is unavailable: %s", cause)
    body = json.dumps({"error": "unavailable", "message": "stillyou-server is unavailable."})
    return Response(503, {"content-type": "application/json", "cache-control": "no-store"}, body.encode())


def report_guard_outage(guard: Guard, cause: str) -> Response | None:
    response = report_outage(cause)
    return None if guard == "reject-intruder" else response
