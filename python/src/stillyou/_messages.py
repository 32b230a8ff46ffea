"""The values that the clients take and return, independent of any framework."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from uuid import UUID

Guard = Literal["require-owner", "reject-intruder"]

PROOF_NAME = "stillyou-proof"
"""The name of the header, the form field and the cookie that carry a proof."""


class ServiceError(Exception):
    """The service rejected a call as invalid, which means that the app is misconfigured."""


@dataclass(frozen=True, kw_only=True)
class Identity:
    """Who is signed in."""

    user_id: str | int | UUID
    session_id: str
    """Names this sign-in. The server must choose it, and a token refresh must not change it."""
    authenticated_at: datetime | None
    """When the person last proved their presence in this session, or None if they have not."""

    def __post_init__(self) -> None:
        if not isinstance(self.user_id, str | int | UUID):
            raise TypeError(f"user_id must be a str, an int or a UUID, not {self.user_id!r}")
        if self.authenticated_at is not None and self.authenticated_at.utcoffset() is None:
            raise ValueError(f"authenticated_at must have a time zone, and {self.authenticated_at} has none")


@dataclass(frozen=True, kw_only=True)
class Request:
    """The parts of the browser's request that the service needs."""

    method: str
    path: str
    query: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    """Looked up by lower-case name."""
    cookies: Mapping[str, str] = field(default_factory=dict)
    form_proof: str | None = None
    """The value of the form field `stillyou-proof`."""


@dataclass(frozen=True)
class Response:
    """A response to send to the browser."""

    status: int
    headers: dict[str, str]
    body: bytes
